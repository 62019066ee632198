package reduce

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// A filter keeps candidates as meaningful as the case that they came from.
type filter struct {
	target     target.Target
	defined    bool // some input runs without undefined behaviour
	determined bool // and leaves no undef or poison in the result or in memory
}

// newFilter also narrows the case to one input: the failing one, or else the first that is defined.
func newFilter(start Failing, t target.Target) (filter, ir.Case) {
	f, inputs := filter{target: t}, start.Case.Inputs
	if start.Failure.Input != nil {
		inputs = []ir.Input{*start.Failure.Input}
	}
	for _, in := range inputs {
		c := ir.Case{Func: start.Case.Func, Inputs: []ir.Input{in}}
		if f.defined, f.determined = f.meaning(c); f.defined {
			f.determined = f.determined && start.Failure.Rule != oracle.VolatileChanged // for which no value matters
			return f, c
		}
	}
	return f, ir.Case{Func: start.Case.Func, Inputs: inputs[:min(1, len(inputs))]}
}

// apply returns what e makes of base, if that is simpler, valid and still meaningful.
func (f filter) apply(base candidate, e edit) (candidate, bool) {
	c := edited(base.Case, f.target.Layout, e)
	next := candidate{Failing: Failing{Case: c}, cost: costOf(c), edit: e}
	return next, next.cost.compare(base.cost) < 0 && f.admits(c)
}

func (f filter) admits(c ir.Case) bool {
	if ir.Verify(c.Func) != nil {
		return false
	}
	if !f.defined {
		return true
	}
	defined, determined := f.meaning(c)
	return defined && (determined || !f.determined)
}

func (f filter) meaning(c ir.Case) (defined, determined bool) {
	out := firstOutcome(c, f.target)
	if out == nil {
		return false, false
	}
	open := slices.ContainsFunc(out.Result, isUnknown) || slices.ContainsFunc(out.Memory, func(o oracle.Object) bool {
		return slices.ContainsFunc(o.Unknown, func(b byte) bool { return b != 0 })
	})
	return true, !open
}

func isUnknown(w oracle.Word) bool { return !w.Unknown.IsZero() }

// firstOutcome runs c on its first defined input. It returns nil if there is none.
func firstOutcome(c ir.Case, t target.Target) *oracle.Outcome {
	program, err := oracle.FromIR(c.Func, t)
	if err != nil {
		return nil
	}
	for _, in := range c.Inputs {
		if out, err := program.Run(in); err == nil {
			return out
		}
	}
	return nil
}
