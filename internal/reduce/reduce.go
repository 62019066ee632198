// Package reduce shrinks a failing case to a small one that fails in the same way.
//
// An edit names the values that it changes by ID, so it applies to any later version of the
// program. That lets one round try many edits in one batch, each alone, and the next try
// together those that worked.
package reduce

import (
	"context"
	"crypto/sha256"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// Subject is what the case fails on. Its Check may stop early, and return verdicts for the first cases only.
type Subject interface {
	Target() target.Target
	Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error)
}

// Failing is a case with its failure.
type Failing struct {
	Case    ir.Case
	Failure *oracle.Failure
}

// Options adjust a reduction.
type Options struct {
	// Same tells whether a candidate's failure is the one being reduced.
	Same func(*oracle.Failure) bool
	// Enough, if it is set, ends the reduction at the first improvement that it accepts.
	Enough func(Failing) bool
	// Patient pays for enough hangs to make a reproducer, and not only for enough to recognize one.
	Patient bool
}

// A pace suits the search to what a failing candidate costs. A wrong value costs nothing
// extra, a crash or an endless loop costs a process, and a hang costs the whole time limit.
type pace struct {
	batch  int
	stages []stage
	leaps  bool // edits may be piled up before each has worked alone
	wins   int  // the most improvements to pay for; 0 for no limit
}

func paceFor(rule oracle.Rule, patient bool) pace {
	switch kind := rule.Kind(); {
	case kind == oracle.Hang && patient:
		return pace{batch: 1, stages: []stage{{list: boldCuts}, {list: cutsAndSimplifications}}, wins: 30}
	case kind == oracle.Hang:
		return pace{batch: 1, stages: []stage{{list: boldCuts}}, wins: 2}
	case kind == oracle.Crash, rule == oracle.NeverEnds:
		return pace{batch: 24, stages: allStages, leaps: true}
	}
	return pace{batch: 128, stages: allStages, leaps: true}
}

// A source lists edits of one sort, the most promising first.
type source func(*survey) []edit

type stage struct {
	list        source
	mostlyWorks bool
}

var allStages = []stage{{list: roughCuts}, {list: cutsAndSimplifications}, {list: finishingTouches, mostlyWorks: true}}

// roughCuts stop at a size at which a batch costs little more than its processes. From there on
// it is the number of rounds that counts, and each should try everything.
func roughCuts(s *survey) []edit {
	const small = 20
	if Size(s.Func) <= small {
		return nil
	}
	// These are the cuts, with those first that take most from a large program.
	return editsOf(s, deadCode, slicesOfAccesses, flowCuts, plainerCalls, resultCuts)
}

// boldCuts are for a search that can pay for few improvements: those that remove most come first.
func boldCuts(s *survey) (edits []edit) {
	for _, cut := range slicesOfAccesses(s) {
		edits = append(edits, func(d *draft) { cut(d); removeDeadCode(d) })
	}
	return append(edits, cuts(s)...)
}

func cutsAndSimplifications(s *survey) []edit { return editsOf(s, cuts, simplifications) }

// Reduce returns the smallest case that it finds, which has at most one input. It never changes
// start. With an error, from the subject or from ctx, it still returns the best so far.
func Reduce(ctx context.Context, s Subject, start Failing, opts Options) (Failing, error) {
	r := &reducer{
		Options: opts, pace: paceFor(start.Failure.Rule, opts.Patient), subject: s,
		tried: map[[sha256.Size]byte]*oracle.Failure{},
	}
	r.filter, start.Case = newFilter(start, s.Target())
	r.best = candidate{Failing: start, cost: costOf(start.Case)}
	var err error
	for again := true; again && err == nil; {
		if err = r.search(ctx); err == nil {
			again, err = r.preferOrdinary(ctx)
		}
	}
	if err == nil && !r.done {
		err = r.tidy(ctx)
	}
	return r.best.Failing, err
}

// Candidates yields the valid, defined cases that are one step simpler than c, large cuts first.
func Candidates(c ir.Case, t target.Target) iter.Seq[ir.Case] {
	return func(yield func(ir.Case) bool) {
		f := filter{target: t}
		f.defined, f.determined = f.meaning(c)
		base, seen := candidate{Failing: Failing{Case: c}, cost: costOf(c)}, map[string]bool{}
		for _, e := range slices.Concat(soleInputs(c), editsOf(newSurvey(c, t), cuts, simplifications, finishingTouches)) {
			next, ok := f.apply(base, e)
			if !ok {
				continue
			}
			if text := next.Case.String(); !seen[text] {
				seen[text] = true
				if !yield(next.Case) {
					return
				}
			}
		}
	}
}

// RandomCut returns c less some stretch of its program, or c itself if a few tries give none that is valid and defined.
func RandomCut(c ir.Case, t target.Target, random *rand.Rand) ir.Case {
	const tries = 4
	f := filter{target: t}
	f.defined, f.determined = f.meaning(c)
	base, edits := candidate{Failing: Failing{Case: c}, cost: costOf(c)}, boldCuts(newSurvey(c, t))
	for range min(tries, len(edits)) {
		if next, ok := f.apply(base, edits[random.IntN(1+random.IntN(len(edits)))]); ok { // the first remove most
			return next.Case
		}
	}
	return c
}

func editsOf(s *survey, sources ...source) []edit {
	var edits []edit
	for _, list := range sources {
		edits = append(edits, list(s)...)
	}
	return edits
}

type candidate struct {
	Failing // Failure is nil unless the case is known to fail in the right way
	cost    cost
	edit    edit // the last one that led here
}

type reducer struct {
	Options
	pace
	filter
	subject Subject
	best    candidate
	tried   map[[sha256.Size]byte]*oracle.Failure
	done    bool
	// isHopeful is set while nearly every edit works.
	isHopeful bool
}

// search repeats each stage until it finds nothing more.
func (r *reducer) search(ctx context.Context) error {
	for _, stage := range r.stages {
		r.isHopeful = stage.mostlyWorks
		for before := (cost{}); r.best.cost != before && !r.done; {
			before = r.best.cost
			if err := r.tryAll(ctx, stage.list(newSurvey(r.best.Case, r.target))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reducer) tryAll(ctx context.Context, edits []edit) (err error) {
	for len(edits) > 0 && !r.done && err == nil {
		if r.isHopeful && r.leaps {
			edits, err = r.tryTogether(ctx, edits)
		} else {
			edits, err = r.tryEach(ctx, edits)
		}
	}
	return err
}

// tryEach judges as many of the edits as fill a batch, each alone, and returns the others.
func (r *reducer) tryEach(ctx context.Context, edits []edit) ([]edit, error) {
	// Most of the edits of a large program are wasted once one has worked, so few are tried at a time.
	const mostInstructions = 1000
	var batch []candidate
	for size := 0; len(edits) > 0 && len(batch) < r.batch && size < mostInstructions && ctx.Err() == nil; edits = edits[1:] {
		if c, ok := r.apply(r.best, edits[0]); ok {
			batch, size = append(batch, c), size+Size(c.Case.Func)
		}
	}
	checked, err := r.check(ctx, batch)
	if err != nil {
		return nil, err
	}
	var unchecked []edit
	for _, c := range batch[checked:] {
		unchecked = append(unchecked, c.edit)
	}
	winners := slices.DeleteFunc(batch[:checked], passed)
	r.isHopeful = len(winners) == checked && checked > 0
	return append(unchecked, edits...), r.combine(ctx, winners)
}

// tryTogether piles the next edits up, and judges the pile, its lower half, its lowest quarter and so on.
// It returns the edits above the highest that works.
func (r *reducer) tryTogether(ctx context.Context, edits []edit) ([]edit, error) {
	const highest = 32
	var pile []candidate
	var above [][]edit
	for top, rest := r.best, edits; len(rest) > 0 && len(pile) < highest; rest = rest[1:] {
		if c, ok := r.apply(top, rest[0]); ok {
			pile, above, top = append(pile, c), append(above, rest[1:]), c
		}
	}
	var batch []candidate
	for height := len(pile); height > 0; height /= 2 {
		batch = append(batch, pile[height-1])
	}
	checked, err := r.check(ctx, batch)
	halvings := slices.IndexFunc(batch[:checked], func(c candidate) bool { return !passed(c) })
	if r.isHopeful = halvings >= 0 && len(pile)>>halvings > 1; halvings < 0 {
		return edits, err
	}
	r.adopt(batch[halvings])
	return above[len(pile)>>halvings-1], nil
}

func passed(c candidate) bool { return c.Failure == nil }

// combine adopts the best of winners, and then as many of the others' edits as work with it.
// It piles them up one by one and checks every height of the pile in one batch.
func (r *reducer) combine(ctx context.Context, winners []candidate) error {
	if len(winners) == 0 {
		return nil
	}
	slices.SortStableFunc(winners, func(a, b candidate) int { return a.cost.compare(b.cost) })
	r.adopt(winners[0])
	for rest := winners[1:]; len(rest) > 0 && !r.done; {
		var pile []candidate
		top := r.best
		for _, w := range rest {
			if c, ok := r.apply(top, w.edit); ok {
				pile, top = append(pile, c), c
			}
		}
		if _, err := r.check(ctx, pile); err != nil {
			return err
		}
		height := len(pile)
		for height > 0 && passed(pile[height-1]) {
			height--
		}
		if height == 0 {
			return nil // the next round judges the rest one by one, which takes fewer batches
		}
		r.adopt(pile[height-1])
		rest = pile[min(height+1, len(pile)):]
	}
	return nil
}

func (r *reducer) adopt(c candidate) {
	r.best = c
	r.wins--
	if r.wins == 0 {
		r.best.Case = withNames(c.Case)
	}
	r.done = r.wins == 0 || r.Enough != nil && r.Enough(c.Failing)
}

// check sets the Failure of each candidate that fails in the right way. It returns how many
// candidates, from the first on, the subject has judged.
func (r *reducer) check(ctx context.Context, batch []candidate) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	keys := make([][sha256.Size]byte, len(batch))
	var fresh []ir.Case
	var freshKeys [][sha256.Size]byte
	for i, c := range batch {
		keys[i] = sha256.Sum256([]byte(c.Case.String()))
		if _, ok := r.tried[keys[i]]; !ok && !slices.Contains(freshKeys, keys[i]) {
			fresh, freshKeys = append(fresh, c.Case), append(freshKeys, keys[i])
		}
	}
	if len(fresh) > 0 {
		verdicts, err := r.subject.Check(ctx, fresh)
		if err != nil {
			return 0, err
		}
		for i, v := range verdicts {
			if r.tried[freshKeys[i]] = nil; v.Failure != nil && r.Same(v.Failure) {
				r.tried[freshKeys[i]] = v.Failure
			}
		}
	}
	for i := range batch {
		var judged bool
		if batch[i].Failure, judged = r.tried[keys[i]]; !judged {
			return i, nil
		}
	}
	return len(batch), nil
}

// tidy names and orders the values. Both are checked: order can matter to the failure, and
// its message may quote names.
func (r *reducer) tidy(ctx context.Context) error {
	for _, c := range []ir.Case{withNames(inCanonicalOrder(r.best.Case)), withNames(r.best.Case)} {
		batch := []candidate{{Failing: Failing{Case: c}}}
		if _, err := r.check(ctx, batch); err != nil {
			return err
		}
		if !passed(batch[0]) {
			r.best = batch[0]
			break
		}
	}
	return nil
}
