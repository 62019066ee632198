package oracle

import (
	"fmt"
	"slices"
)

// volatileMatcher walks the volatile accesses of a transformed program that says which they are.
type volatileMatcher struct {
	*traceCheck
	next int // the first access of got that is not accounted for
}

// matchVolatiles sees that the volatile operations are those of the original, in their order.
// The atomics have been matched.
func (c *traceCheck) matchVolatiles() *Failure {
	m, atomics := volatileMatcher{traceCheck: c}, c.atomics
	for i := 0; i < len(c.want); i++ {
		var failure *Failure
		switch want := &c.want[i]; {
		case len(atomics) > 0 && atomics[0].want == i && c.how != SameAtomics:
			if want.Volatile {
				failure = m.passAtomic(atomics[0])
			}
			atomics = atomics[1:]
		case c.how == CompilerOutput && startsVolatileOp(want):
			op := c.volatileOpAt(i)
			failure = m.matchOp(op)
			i += len(op.parts) - 1
		case want.Volatile:
			failure = m.matchWhole(*want)
		}
		if failure != nil {
			return failure
		}
	}
	if extra := m.takeUpTo(len(c.got), nil); extra != nil {
		return c.fail(VolatileChanged, "a %s is added", *extra)
	}
	return nil
}

// takeUpTo returns the next volatile access before got[end], or nil. It passes over expanded atomics,
// and over the load that starts the loop of a volatile update, unless that load has the shape wanted.
func (m *volatileMatcher) takeUpTo(end int, wanted *Access) *Access {
	for m.next < end {
		i, a := m.next, &m.got[m.next]
		m.next++
		if !a.Volatile || a.isAtomic() && m.how != SameAtomics {
			continue
		}
		if update := m.updateAfterGuess(i); update == nil || !update.Volatile || wanted != nil && a.sameShape(*wanted) {
			return a
		}
	}
	return nil
}

// passAtomic sees that a volatile atomic access has kept its place among the other volatile ones.
func (m *volatileMatcher) passAtomic(p pair) *Failure {
	if p.got < m.next || m.takeUpTo(p.got, nil) != nil {
		return m.fail(VolatileChanged, "the %s is out of order", m.want[p.want])
	}
	return nil
}

func (m *volatileMatcher) matchWhole(want Access) *Failure {
	switch got := m.takeUpTo(len(m.got), &want); {
	case got == nil:
		return m.fail(VolatileChanged, "the %s is missing", want)
	case !got.sameShape(want):
		return m.fail(VolatileChanged, "there is a %s where the %s should be", *got, want)
	}
	return nil
}

func (m *volatileMatcher) matchOp(op volatileOp) *Failure {
	if op.whole {
		return m.matchWhole(op.parts[0])
	}
	mayOverlap := slices.ContainsFunc(op.parts, func(a Access) bool { return isBulk(&a) })
	for p := m.run.newPieces(op); !p.complete(); {
		owed := p.owed[0]
		switch got := m.takeUpTo(len(m.got), &owed); {
		case got == nil:
			return m.fail(VolatileChanged, "the %s is missing, or a part of it", owed)
		case !p.add(got):
			return m.fail(VolatileChanged, "there is a %s where the %s should be", *got, owed)
		case p.movedByteTwice && !mayOverlap:
			return m.fail(VolatileChanged, "the %s is repeated", owed)
		}
	}
	return nil
}

// updateAfterGuess returns the update whose cmpxchg loop got[i] may start, or nil. The loop
// checks the value that this load guesses, so the load itself owes nothing.
func (c *traceCheck) updateAfterGuess(i int) *Access {
	load := &c.got[i]
	if !c.how.expandsAtomics() || load.Write || !load.Read {
		return nil
	}
	for k := i + 1; k < len(c.got); k++ {
		next := &c.got[k]
		if next.isFence() {
			continue
		}
		if next.isAtomic() && next.Read && next.Address == load.Address && next.Size == load.Size {
			return next
		}
		break
	}
	return nil
}

// countStackVolatiles compares how many bytes of stack slots volatile accesses read and write.
// Their addresses cannot be compared, since a compiler lays the stack out in its own way.
func (c *traceCheck) countStackVolatiles() *Failure {
	total := func(trace []Access) (bytes [2]int) {
		for i := range trace {
			if a := &trace[i]; a.stack && a.Volatile && !a.isAtomic() {
				bytes[direction(a)] += a.Size
			}
		}
		return bytes
	}
	want, got := total(c.want), total(c.got)
	// A volatile copy may overlap itself, and the loop of a volatile update starts with a load.
	mayAdd := slices.ContainsFunc(c.want, func(a Access) bool { return a.stack && a.Volatile && (a.isAtomic() || isBulk(&a)) })
	for d, verb := range []string{"read", "write"} {
		if got[d] < want[d] || got[d] > want[d] && !mayAdd {
			detail := fmt.Sprintf("volatile accesses %s %d bytes of stack slots, and should %[1]s %[3]d", verb, got[d], want[d])
			return &Failure{Rule: VolatileChanged, Detail: detail}
		}
	}
	return nil
}
