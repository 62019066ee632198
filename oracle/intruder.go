package oracle

import (
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// intruder is a second thread that changes one byte, once, atomically. In a transformed program
// it strikes just before a chosen cmpxchg, so that a loop has to retry. The original may see that
// write before any of its atomic accesses, or after all of them; the outcome must be one of those.
type intruder struct {
	address uint64
	// countdown is how many cmpxchg steps pass before it strikes; negative in the original.
	countdown int
	done      bool
}

func (t *intruder) beforeAtomic(m *machine, s *step, pointer Word, size int) {
	switch {
	case t == nil || t.done || s.ordering == ir.NotAtomic:
	case t.countdown < 0:
		if t.address-pointer.Bits.Lo < uint64(size) && m.choices.choose(2) == 0 {
			t.finish(m)
		}
	case s.op != ir.OpCmpXchg:
	case t.countdown == 0:
		t.finish(m)
	default:
		t.countdown--
	}
}

// finish makes the write if it has not been made.
func (t *intruder) finish(m *machine) {
	if t == nil || t.done {
		return
	}
	t.done = true
	region := &m.regions[m.objects[m.objectAt(t.address)].region]
	region.Bytes[t.address-region.Address] ^= 0x35
}

// judgeWithIntruder disturbs one of the cmpxchg steps in trace, at each end of its word:
// for a part-word operation one of those is a neighbour.
func (run *Run) judgeWithIntruder(after *Program, how Rules, trace []Access, variant int) *Failure {
	var attempts []Access
	for i := range trace {
		if after.steps[trace[i].step].op == ir.OpCmpXchg {
			attempts = append(attempts, trace[i])
		}
	}
	if len(attempts) == 0 {
		return nil
	}
	// Starting from the last attempt on odd inputs reaches both ends of a long sequence.
	n := variant / 2 % len(attempts)
	if variant%2 == 1 {
		n = len(attempts) - 1 - n
	}
	for _, address := range slices.Compact([]uint64{attempts[n].Address, attempts[n].end() - 1}) {
		if !run.Outcome.canShare(address) {
			continue
		}
		if failure := run.judgeIntrusion(after, how, intruder{address: address, countdown: n}); failure != nil {
			failure.Rule = Interference
			failure.Detail = fmt.Sprintf("when another thread changes %s just before a cmpxchg, %s", run.Outcome.Place(address), failure.Detail)
			return failure
		}
	}
	return nil
}

// canShare reports whether another thread may write a byte without a data race.
func (o *Outcome) canShare(address uint64) bool {
	byteThere := Access{Address: address, Size: 1}
	return slices.ContainsFunc(o.Memory, func(object Object) bool {
		at := address - object.Address
		return at < uint64(len(object.Bytes)) && object.byteAt(int(at)).isKnown()
	}) && !slices.ContainsFunc(o.Trace, func(a Access) bool {
		return a.overlaps(byteThere) && (a.Ordering <= ir.Unordered || a.unshared)
	})
}

func (run *Run) judgeIntrusion(after *Program, how Rules, second intruder) *Failure {
	m := run.start(after, how, 0)
	defer m.release()
	m.intruder = new(second)
	m.run()
	got := m.view()
	second.countdown = -1
	failure, doubt := run.search(&second, func(want *Run) *Failure {
		if !want.Outcome.canShare(second.address) {
			return nil
		}
		failure := m.stopFailure(want)
		if m.stopped == nil {
			failure = compareValues(want.Outcome, &got, true)
		}
		if failure != nil {
			failure.Expected = want.Outcome
		}
		return failure
	})
	if doubt == tooManyOutcomes {
		run.doubt(doubt) // a write that makes the original undefined is merely not one that may happen
	}
	if failure == nil {
		return nil
	}
	return run.blame(failure, m.outcome())
}
