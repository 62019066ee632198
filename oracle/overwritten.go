package oracle

import (
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// A device sees each volatile write, and another thread may see each atomic one. So their values
// matter even where a later write leaves no sign of them in the outcome.

func (s *step) isSeenAtOnce() bool {
	return s.flags&ir.Volatile != 0 || s.ordering.AtLeast(ir.Monotonic)
}

// noteStored keeps what such a step has just written.
func (m *machine) noteStored(accesses []Access) {
	if len(accesses) == 0 || m.stopped != nil || m.intruder != nil { // the two sides meet a second thread at different times
		return
	}
	a := &accesses[len(accesses)-1]
	if !a.Write || a.stack {
		return
	}
	bytes, unknown := m.read(m.lastWritten)
	a.Stored = &Object{Bytes: slices.Clone(bytes), Unknown: slices.Clone(unknown)}
	if m.placements != nil {
		for address := range m.placements.within(a) {
			at := int(address - a.Address)
			a.Stored.makePoison(at, at+1)
		}
	}
}

// owedByte is a value that a write of the original puts at an address, and a later one replaces.
type owedByte struct {
	address uint64
	value   Word
	write   *Access
	isPaid  bool
}

// overwrittenBytes lists them in their order, for the writes that must be made.
func overwrittenBytes(trace []Access, mustBeMade func(*Access) bool) (owed []owedByte) {
	first := slices.IndexFunc(trace, func(a Access) bool { return a.Stored != nil })
	var writtenLater byteSet
	for i := len(trace) - 1; first >= 0 && i >= first; i-- {
		a := &trace[i]
		if !a.Write {
			continue
		}
		if a.Stored != nil && !a.unchanged && !a.undefined && writtenLater.intersects(a) && mustBeMade(a) {
			for at := a.Size - 1; at >= 0; at-- {
				address, value := a.Address+uint64(at), a.Stored.byteAt(at)
				if writtenLater.has(address) && value.Unknown != ir.Ones(8) {
					owed = append(owed, owedByte{address: address, value: value, write: a})
				}
			}
		}
		writtenLater = writtenLater.with(a.Address, a.end())
	}
	slices.Reverse(owed)
	return owed
}

// checkOverwritten sees that each byte takes the values that it is owed, in their order. It goes by bytes, since
// a write may be made in pieces or as part of a wider word. The other rules see to the shapes.
func (run *Run) checkOverwritten(got []Access, mustBeMade func(*Access) bool) *Failure {
	owed := overwrittenBytes(run.Outcome.Trace, mustBeMade)
	if len(owed) == 0 {
		return nil
	}
	queues := map[uint64][]*owedByte{}
	for i := range owed {
		queues[owed[i].address] = append(queues[owed[i].address], &owed[i])
	}
	for i := range got {
		a := &got[i]
		for at := 0; a.Stored != nil && at < a.Size; at++ {
			address := a.Address + uint64(at)
			if queue := queues[address]; len(queue) > 0 && a.mayStore(at, queue[0].value) {
				queue[0].isPaid, queues[address] = true, queue[1:]
			}
		}
	}
	for _, b := range owed {
		if !b.isPaid {
			return &Failure{Rule: WrongWrite, Detail: fmt.Sprintf("the %s should set the byte at %s to %s before that is overwritten",
				run.Outcome.Describe(*b.write), run.Outcome.Place(b.address), b.value)}
		}
	}
	return nil
}

// mayStore reports whether no known bit of one byte of a write differs from a value.
func (a *Access) mayStore(at int, value Word) bool {
	own := a.Stored.byteAt(at)
	return own.Bits.Xor(value.Bits).AndNot(own.Unknown.Or(value.Unknown)).IsZero()
}
