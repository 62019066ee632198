package oracle

import (
	"fmt"
	"slices"
	"sync"

	"github.com/memfuzz/memfuzz/ir"
)

// pair ties an atomic access or fence of the original to its counterpart, by their places in the traces.
type pair struct{ want, got int }

func (a *Access) isAtomic() bool { return a.Ordering != ir.NotAtomic }
func (a *Access) isFence() bool  { return !a.Read && !a.Write }

func (a *Access) sameShape(b Access) bool {
	return a.Address == b.Address && a.Size == b.Size && a.Read == b.Read && a.Write == b.Write
}

func (a *Access) contains(b Access) bool { return a.Address <= b.Address && b.end() <= a.end() }

// compareTraces applies the rules for volatile and atomic accesses, barriers and invented writes.
func (run *Run) compareTraces(got []Access, how Rules) *Failure {
	c := newTraceCheck(run, got, how)
	defer traceChecks.Put(c)
	if how == CompilerOutput {
		if failure := c.countStackVolatiles(); failure != nil {
			return failure
		}
		onStack := func(a Access) bool { return a.stack }
		c.want, c.got = slices.DeleteFunc(slices.Clone(c.want), onStack), slices.DeleteFunc(slices.Clone(got), onStack)
	}
	if allSimple(c.want) && allSimple(c.got) {
		return c.checkWrites(run.written, (*Access).isAtomic)
	}
	if failure := c.matchAtomics(); failure != nil {
		return failure
	}
	if failure := c.matchVolatiles(); failure != nil {
		return failure
	}
	// An expanded atomic may rewrite the word around it; matchAtomics has accounted for each.
	if failure := c.checkWrites(run.written, (*Access).isAtomic); failure != nil {
		return failure
	}
	if failure := c.checkBarriers(); failure != nil {
		return failure
	}
	return run.checkOverwritten(got, func(*Access) bool { return true })
}

func allSimple(trace []Access) bool {
	for i := range trace {
		if trace[i].Volatile || trace[i].Ordering != ir.NotAtomic {
			return false
		}
	}
	return true
}

// traceCheck compares the trace of a transformed program, got, with the original's, want.
type traceCheck struct {
	run       *Run
	want, got []Access
	how       Rules
	atomics   []pair
	gaps      bool // got may lack accesses

	// These are kept for their buffers.
	read, written       byteSet
	visible, footprints []Access
}

var traceChecks = sync.Pool{New: func() any { return new(traceCheck) }}

// newTraceCheck returns a check to put back into traceChecks.
func newTraceCheck(run *Run, got []Access, how Rules) *traceCheck {
	c := traceChecks.Get().(*traceCheck)
	c.run, c.want, c.got, c.how, c.atomics, c.gaps = run, run.Outcome.Trace, got, how, c.atomics[:0], false
	return c
}

func (c *traceCheck) fail(rule Rule, format string, accesses ...Access) *Failure {
	descriptions := make([]any, len(accesses))
	for i, a := range accesses {
		descriptions[i] = c.run.Outcome.Describe(a)
	}
	return &Failure{Rule: rule, Detail: fmt.Sprintf(format, descriptions...)}
}

func (c *traceCheck) checkWrites(allowed byteSet, exempt func(*Access) bool) *Failure {
	for i := range c.got {
		a := &c.got[i]
		if !a.Write {
			continue
		}
		if address, found := allowed.firstOutside(a); found && !exempt(a) {
			detail := fmt.Sprintf("a %s covers %s, which the program does not write", c.run.Outcome.Describe(*a), c.run.Outcome.Place(address))
			return &Failure{Rule: InventedWrite, Detail: detail}
		}
	}
	return nil
}
