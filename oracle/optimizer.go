package oracle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// The reasons for which an optimizer's output is judged only in part, or not at all.
const (
	otherSignature  = "the optimizer changed the function's signature"
	knowsAllCallers = "an internal function differs, which the optimizer may have fitted to its callers"
	noInputLeft     = "every input is undefined under the rules for an optimizer"
)

// NewOptimizerReference is NewReference for an original that goes into an optimizer. Inputs that break
// its alias metadata, or set an internal global, are dropped.
// Judge derives such a reference from any other when it is given OptimizerOutput.
func NewOptimizerReference(c ir.Case, t target.Target) (*Reference, error) {
	p, err := FromIR(c.Func, t)
	if err != nil {
		return nil, err
	}
	p.feedsOptimizer, p.followsAddresses = true, p.mayExposeAddresses()
	return newReference(p, c.Inputs, len(c.Inputs))
}

// forOptimizer returns r, or its like under the rules for an optimizer if those differ for its program.
// It returns nil if they leave no input.
func (r *Reference) forOptimizer() *Reference {
	p := r.program
	runsAlike := len(p.globals.list) == 0 && !p.hasMetadata && !p.mayExposeAddresses() && !p.hasMachineFloats()
	if p.feedsOptimizer || runsAlike {
		return r
	}
	if r.optimizer == nil {
		c := ir.Case{Func: p.source}
		for _, run := range r.runs {
			c.Inputs = append(c.Inputs, run.Input)
		}
		r.optimizer, _ = NewOptimizerReference(c, p.target) // the caller counts a failure
	}
	return r.optimizer
}

// involvesOptimizer reports whether the program goes into an optimizer, or has come out of one.
func (m *machine) involvesOptimizer() bool { return m.feedsOptimizer || m.trial != nil }

// optimization is an optimizer's output, paired with its original.
type optimization struct {
	before, after *Program
	globals       []globalPair
	// followsNoAlias is set only for a new promise: LLVM speculates loads without regard to the old ones.
	followsNoAlias bool
}

func (r *Reference) judgeOptimized(after *Program) *Failure {
	own := r.forOptimizer()
	switch {
	case !after.isIR():
		panic("oracle: OptimizerOutput is for programs made by FromIR")
	case own == nil:
		r.program.doubt(noInputLeft)
		return nil
	case !haveSameSignature(r.program.source, after.source):
		r.program.doubt(otherSignature)
		return nil
	}
	o := optimization{before: own.program, after: withPreferredAlignment(after)}
	if o.callsNewFunction() {
		r.program.doubt("the optimizer's output has a new call of a function whose meaning is not known")
		return nil
	}
	o.followsNoAlias = o.addsNoAlias()
	o.pairGlobals()
	o.countUncheckedPromises()
	failure := o.judge(own.runs)
	for _, reason := range own.program.doubts {
		r.program.doubt(reason)
	}
	if failure != nil && isLocal(after.source.Linkage) {
		r.program.doubt(knowsAllCallers)
		return nil
	}
	return failure
}

func (o *optimization) callsNewFunction() bool {
	if !o.after.callsOpaque {
		return false
	}
	known := o.before.source.Externals()
	return slices.ContainsFunc(o.after.source.Externals(), func(f *ir.Func) bool {
		hasName := func(old *ir.Func) bool { return old.Name == f.Name }
		return f.IsOpaque() && !f.Indirect && !slices.ContainsFunc(known, hasName)
	})
}

func haveSameSignature(a, b *ir.Func) bool {
	sameType := func(x, y *ir.Value) bool { return x.Type == y.Type }
	return a.Result == b.Result && slices.EqualFunc(a.Params, b.Params, sameType)
}

// judge returns the gravest failure. One that users may accept as a known weakness hides no other.
func (o *optimization) judge(runs []Run) *Failure {
	var gravest, weakness *Failure
	for i := range runs {
		switch failure := o.judgeInput(runs[i].complete(), i); {
		case failure == nil:
		case failure.Rule == UndefToPoison || failure.Rule == PoisonSpread:
			weakness = graver(weakness, failure)
		case failure.Rule.Kind() == WrongCode:
			return failure
		default:
			gravest = graver(gravest, failure)
		}
	}
	if gravest != nil {
		return gravest
	}
	return weakness
}

func (o *optimization) judgeInput(run *Run, variant int) *Failure {
	t := trial{variant: variant}
	found := o.confirm(run, t)
	if found.failure == nil && len(found.weak) > 0 {
		// A cmpxchg that has been made weak shows only when it fails.
		t.script = append(make([]int, found.weak[variant%len(found.weak)]), 1)
		found = o.confirm(run, t)
	}
	if found.failure == nil {
		return o.judgeRace(run, found.plainReads, variant)
	}
	if found.failure.Rule.Kind() == WrongCode && found.failure.Rule != UndefToPoison {
		o.nameCause(run, t, found)
	}
	return found.failure
}

// nameCause gives wrong code a rule of its own if it goes away without some part of the language.
func (o *optimization) nameCause(run *Run, t trial, found finding) {
	keepsValues := func(t trial) bool {
		other := o.confirm(run, t).failure
		return other == nil || other.Rule.Kind() != WrongCode || other.Rule == UndefToPoison
	}
	trusting, undefLanes, bitwise := t, t, t
	trusting.ignoresPromises, undefLanes.fillsLanesWithUndef, bitwise.keepsPoisonInPlace = true, true, true
	switch failure := found.failure; {
	case found.brokenPromise != "" && keepsValues(trusting):
		failure.Rule = FalsePromise
		if !strings.Contains(failure.Detail, found.brokenPromise) {
			failure.Detail = found.brokenPromise + ", so " + failure.Detail
		}
	case o.before.namesUndef() && keepsValues(undefLanes):
		failure.Rule = UndefToPoison
		failure.Detail = "undef lanes have become poison, so " + failure.Detail
	case !found.hasBadAccess && keepsValues(bitwise): // that trial does not check the addresses of loads
		failure.Rule = PoisonSpread
		failure.Detail = "poison spreads over an integer that holds other values too, so " + failure.Detail
	}
}

// finding is what one trial showed.
type finding struct {
	failure       *Failure
	brokenPromise string  // the first one
	weak          []int   // as in choices
	plainReads    byteSet // of shared memory, if the original has unordered loads
	// isRough says that undef went through an operation whose result the oracle only bounds.
	isRough, stopped bool
	hasBadAccess     bool // it has stopped at a known address that is misaligned or out of bounds
}

// try runs the output once, and holds it to the outcomes of the original.
func (o *optimization) try(run *Run, t trial) finding {
	m := o.execute(run, t)
	defer m.release()
	trace := o.translateTrace(m.trace)
	first := o.translateOutcome(m, trace, run.Outcome)
	failure := run.allows(&first, m.stopped != nil, func(want *Run) *Failure {
		failure := o.compare(want, m, trace)
		if failure != nil {
			failure.Expected = want.Outcome
		}
		return failure
	})
	found := finding{
		brokenPromise: m.trial.brokenPromise, weak: m.choices.weak, isRough: m.trial.isRough,
		stopped: m.stopped != nil, hasBadAccess: m.stopped != nil && m.stopped.Access != nil,
	}
	if failure != nil {
		found.failure = run.blame(failure, first.clone())
	} else if slices.ContainsFunc(run.Outcome.Trace, isUnordered) {
		found.plainReads = bytesOf(trace, func(a *Access) bool { return a.Read && !a.isAtomic() && !a.stack })
	}
	return found
}

func (o *optimization) compare(want *Run, m *machine, trace []Access) *Failure {
	if m.stopped != nil {
		if a := m.stopped.Access; a != nil && !m.trial.hasTranslatedStop {
			*a, m.trial.hasTranslatedStop = o.translateAccess(*a), true
		}
		return m.stopFailure(want)
	}
	got := o.translateOutcome(m, trace, want.Outcome)
	inValues := compareValues(want.Outcome, &got, false)
	if inValues != nil && compareValues(want.Outcome, withUndefForPoison(&got), false) != nil {
		return inValues
	}
	if failure := cmp.Or(want.checkFrozen(&got), want.comparePlaced(want.Outcome, &got, m.locate)); failure != nil {
		return failure
	}
	if m.trial.racing == nil {
		if failure := o.compareTraces(want, trace, m.trial); failure != nil {
			return failure
		}
	}
	if inValues != nil {
		inValues.Rule = UndefToPoison
	}
	return inValues
}
