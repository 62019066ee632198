package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

const publishedSlot = "atomic accesses to a stack slot whose address reaches shared memory"

// compareTraces applies the rules for an optimizer. Memory that only the program can see, a stack slot or a
// private global, may be split, merged or kept in registers, so only its volatile accesses are compared.
func (o *optimization) compareTraces(want *Run, got []Access, t *trial) *Failure {
	c := newTraceCheck(want, got, OptimizerOutput)
	defer traceChecks.Put(c)
	allowed := slices.Clone(want.written)
	for _, r := range want.writable {
		allowed = allowed.with(r.from, r.to)
	}
	if failure := o.checkWritable(want, allowed); failure != nil {
		return failure
	}
	if allSimple(c.want) && allSimple(c.got) {
		return c.checkWrites(allowed, func(a *Access) bool { return a.stack })
	}

	c.want = slices.Clone(c.want)
	for i := range c.want {
		if a := &c.want[i]; o.isPrivate(a) {
			if a.stack && a.isAtomic() && want.publishesSlot {
				want.doubt(publishedSlot)
			}
			a.stack = true
		}
	}
	if failure := c.matchOptimizedVolatiles(); failure != nil {
		return failure
	}
	isPrivate := func(a Access) bool { return a.stack }
	c.want, c.got = slices.DeleteFunc(c.want, isPrivate), slices.DeleteFunc(slices.Clone(got), isPrivate)
	if failure := c.matchOrdered(); failure != nil {
		return failure
	}
	if failure := c.checkWrites(allowed, func(*Access) bool { return false }); failure != nil {
		return failure
	}
	if failure := c.checkUnordered(func(a Access) bool { return o.needsValue(want, *t, a) }); failure != nil {
		return failure
	}
	if failure := c.checkOptimizedBarriers(); failure != nil {
		return failure
	}
	return want.checkOverwritten(got, func(a *Access) bool {
		isMonotonicStore := a.Ordering == ir.Monotonic && !a.Read // the next store may stand for it
		return !o.isPrivate(a) && (a.Volatile || !isMonotonicStore)
	})
}

// checkWritable sees that a parameter has become writable only where the original writes.
func (o *optimization) checkWritable(want *Run, allowed byteSet) *Failure {
	for i, param := range o.after.source.Params {
		if param.Attrs == nil || !param.Attrs.Use.Writable || param.Attrs.ByVal != ir.Void {
			continue
		}
		claimed := Access{Address: want.Input.Args[i][0].Lo, Size: param.Attrs.Dereferenceable}
		if address, found := allowed.firstOutside(&claimed); found {
			place := want.Outcome.Place(address)
			return &Failure{Rule: InventedWrite,
				Detail: "writable covers " + place + ", which the program does not write"}
		}
	}
	return nil
}

// needsValue reports whether the output's outcome changes when the value that one of its accesses read does.
func (o *optimization) needsValue(run *Run, t trial, a Access) bool {
	t.poisonedReads = nil
	usual := o.execute(run, t)
	defer usual.release()
	t.spoiled = &o.after.steps[a.step]
	spoiled := o.execute(run, t)
	defer spoiled.release()
	want, got := usual.view(), spoiled.view()
	return spoiled.stopped != nil || compareValues(&want, &got, false) != nil
}

// checkOptimizedBarriers is checkBarriers with unordered accesses as ordinary ones. The Atomics guide's
// "Notes for optimizers" let any access sink below an acquire or rise above a release, and none go the other way.
func (c *traceCheck) checkOptimizedBarriers() *Failure {
	for i := range c.got {
		a := &c.got[i]
		if a.Ordering == ir.Unordered {
			a.Ordering = ir.NotAtomic
		}
		if _, isOutside := c.run.writable.firstOutside(a); a.Write && !a.isAtomic() && !isOutside {
			a.Size = 0 // the original is taken to write these bytes on entry
		}
	}
	return c.checkBarriers()
}

// matchOptimizedVolatiles sees that the volatile accesses keep their count, width and order, and in shared
// memory their address. A volatile memcpy, memmove or memset may be done in pieces: the language reference
// leaves its accesses open, and SROA splits it with its slot.
func (c *traceCheck) matchOptimizedVolatiles() *Failure {
	isPlain := func(a Access) bool { return !a.Volatile }
	want, got := slices.DeleteFunc(slices.Clone(c.want), isPlain), slices.DeleteFunc(slices.Clone(c.got), isPlain)
	for len(want) > 0 {
		parts, used := 1, 1
		if len(want) > 1 && isBulk(&want[0]) && continuesOp(&want[0], &want[1]) {
			parts = 2
		}
		switch {
		case len(got) == 0:
			return c.fail(VolatileChanged, "the %s is missing", want[0])
		case isBulk(&want[0]):
			if used = countPieces(want[:parts], got); used == 0 {
				return c.fail(VolatileChanged, "the %s is missing, or a part of it", want[0])
			}
		case !isSameVolatile(want[0], got[0]):
			return c.fail(VolatileChanged, "there is a %s where the %s should be", got[0], want[0])
		}
		want, got = want[parts:], got[used:]
	}
	if len(got) > 0 {
		return c.fail(VolatileChanged, "a %s is added", got[0])
	}
	return nil
}

func isSameVolatile(want, got Access) bool {
	if want.stack {
		got.Address = want.Address
	}
	return got.sameShape(want)
}

// countPieces returns how many accesses at the start of got carry out the parts of one operation; 0 if none do.
func countPieces(parts, got []Access) int {
	var owed [2]Access // the read and the write
	var moved [2]byteSet
	var left [2]int
	for _, part := range parts {
		owed[direction(&part)], left[direction(&part)] = part, part.Size
	}
	for i := range got {
		a := &got[i]
		d := direction(a)
		if a.Size > left[d] || !owed[d].stack && (!owed[d].contains(*a) || moved[d].intersects(a)) {
			return 0
		}
		left[d] -= a.Size
		moved[d] = moved[d].with(a.Address, a.end())
		if left == [2]int{} {
			return i + 1
		}
	}
	return 0
}
