package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// checkMachineTrace judges a trace of real instructions. That does not say which accesses are
// volatile or atomic, so wherever several readings are possible it takes the most lenient.
func (c *traceCheck) checkMachineTrace() *Failure {
	if failure := c.findVolatiles(); failure != nil {
		return failure
	}
	if failure := c.findAtomics(); failure != nil {
		return failure
	}
	// Any atomic access may rewrite the word that holds it, even a load or a failed cmpxchg.
	var words byteSet
	for i := range c.want {
		if a := &c.want[i]; a.isAtomic() && !a.isFence() {
			word := c.blockAround(*a, 4)
			words = words.with(word.Address, word.end())
		}
	}
	inWord := func(a *Access) bool {
		_, outside := words.firstOutside(a)
		return !outside
	}
	if failure := c.checkWrites(c.run.written, inWord); failure != nil {
		return failure
	}
	if len(words) == 0 {
		return nil // only an atomic access can carry a barrier
	}
	c.got = slices.Clone(c.got)
	for i := range c.got {
		if inWord(&c.got[i]) {
			c.got[i].Ordering = ir.Monotonic
		}
	}
	if failure := c.checkSide(c.findBarriers(false), false); failure != nil {
		return failure
	}
	return c.checkSide(c.findBarriers(true), true)
}

// blockAround returns the bytes that may share an aligned block of that size with an access.
// A global lies elsewhere on a real machine, so there the block may start anywhere.
func (c *traceCheck) blockAround(a Access, size uint64) Access {
	from, to := a.Address&^(size-1), alignUp(a.end(), size)
	if _, _, isInput := c.run.Input.Locate(a.Address); !isInput && uint64(a.Size) < size {
		from, to = a.end()-size, a.Address+size
	}
	return Access{Address: from, Size: int(to - from)}
}

// findVolatiles looks for each native volatile access, in order.
func (c *traceCheck) findVolatiles() *Failure {
	counts := func(a *Access) bool { return a.Volatile && !a.isAtomic() && c.run.isNative(a) }
	next := 0
	for i := range c.want {
		want := &c.want[i]
		if !counts(want) {
			continue
		}
		found := slices.IndexFunc(c.got[next:], want.sameShape)
		if found >= 0 {
			next += found + 1
			continue
		}
		instead := slices.IndexFunc(c.got[next:], func(a Access) bool { return a.overlaps(*want) && a.Write == want.Write })
		if instead >= 0 {
			return c.fail(VolatileChanged, "there is a %s where the %s should be", c.got[next+instead], *want)
		}
		return c.fail(VolatileChanged, "the %s is missing, or out of order", *want)
	}
	return c.findRepeatedVolatile(counts)
}

// findRepeatedVolatile counts the accesses to bytes that nothing but one kind of volatile access touches.
func (c *traceCheck) findRepeatedVolatile(counts func(*Access) bool) *Failure {
	for i := range c.want {
		want := &c.want[i]
		if !counts(want) || count(c.got, want.sameShape) <= count(c.want, want.sameShape) {
			continue
		}
		// A neighbour's read or atomic update may take these bytes in too.
		others := bytesOf(c.want, func(a *Access) bool { return !a.isFence() && !counts(a) })
		if block := c.blockAround(*want, 8); !others.intersects(&block) {
			return c.fail(VolatileChanged, "the %s is repeated", *want)
		}
	}
	return nil
}

func count(trace []Access, matches func(Access) bool) (n int) {
	for _, a := range trace {
		if matches(a) {
			n++
		}
	}
	return n
}

// isInline reports whether an atomic access is one that the target does without a library call.
func (c *traceCheck) isInline(a Access) bool {
	p := c.run.program
	return a.isAtomic() && !a.isFence() && 8*a.Size <= p.target.Layout.PtrBits && int(p.steps[a.step].align) >= a.Size
}

// carriesOut reports whether an instruction's access can be the one that commits an atomic access.
func carriesOut(got, want Access) bool {
	if want.Write && !want.unchanged {
		return got.Write && got.contains(want)
	}
	return got.contains(want) && (got.Read || !want.Read)
}

// findAtomics sees that each atomic access is made, and not torn.
func (c *traceCheck) findAtomics() *Failure {
	for _, want := range c.want {
		found := !c.isInline(want) || slices.ContainsFunc(c.got, func(a Access) bool { return carriesOut(a, want) })
		if found || c.run.mayVanish(want) {
			continue
		}
		if part := slices.IndexFunc(c.got, func(a Access) bool { return a.overlaps(want) && a.Write == want.Write }); part >= 0 {
			return c.fail(AtomicChanged, "the %s is torn: there is a %s", want, c.got[part])
		}
		return c.fail(AtomicChanged, "the %s is missing", want)
	}
	return nil
}

// findBarriers places each acquire at the earliest access that can be it, or each release at the
// latest. A fence leaves no trace, so its duty passes to the nearest atomic access that it orders.
func (c *traceCheck) findBarriers(releases bool) []pair {
	var barriers []pair
	for i, want := range c.want {
		carrier := c.carrier(i, releases)
		if carrier < 0 || !c.isInline(c.want[carrier]) || !want.isFence() && c.run.mayVanish(want) {
			continue
		}
		found := -1
		for j, got := range c.got {
			if carriesOut(got, c.want[carrier]) && (found < 0 || releases) {
				found = j
			}
		}
		if found >= 0 && (carrier == i || !c.run.mayVanish(c.want[carrier])) {
			barriers = append(barriers, pair{i, found})
		}
	}
	// Whatever may not cross one barrier may not cross those behind it either.
	for n := 1; n < len(barriers); n++ {
		if k := len(barriers) - 1 - n; releases {
			barriers[k].got = min(barriers[k].got, barriers[k+1].got)
		} else {
			barriers[n].got = max(barriers[n].got, barriers[n-1].got)
		}
	}
	return barriers
}

// carrier returns the atomic access through which want[i] releases or acquires, or -1.
func (c *traceCheck) carrier(i int, release bool) int {
	direction, orders := -1, c.want[i].acquires()
	if release {
		direction, orders = 1, c.want[i].releases()
	}
	for ; orders && i >= 0 && i < len(c.want); i += direction {
		if a := c.want[i]; a.Ordering.AtLeast(ir.Monotonic) && (release && a.Write || !release && a.Read) {
			return i
		}
	}
	return -1
}
