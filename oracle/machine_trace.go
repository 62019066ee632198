package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// checkMachineTrace judges a trace of real instructions. That does not say which accesses are
// volatile or atomic, so it fails only if no way of matching it to the original's is right.
func (c *traceCheck) checkMachineTrace() *Failure {
	if allSimple(c.want) {
		return c.checkWrites(c.run.written, func(*Access) bool { return false })
	}
	if failure := c.findInOrder(); failure != nil {
		return failure
	}
	c.footprints = c.footprints[:0]
	for i := range c.want {
		c.footprints = append(c.footprints, c.footprint(&c.want[i]))
	}
	if failure := c.findTornUnordered(); failure != nil {
		return failure
	}
	if failure := c.findRepeats(); failure != nil {
		return failure
	}
	mayWrite := slices.Clone(c.run.written).withAll(c.footprints, isWrite)
	if failure := c.checkWrites(mayWrite, func(*Access) bool { return false }); failure != nil {
		return failure
	}
	if failure := c.checkSide(c.footprints, c.findBarriers(false), false); failure != nil {
		return failure
	}
	return c.checkSide(c.footprints, c.findBarriers(true), true)
}

// footprint returns what the instructions that carry out an access of the original may touch.
// That is the access itself, unless it is atomic and the target has to do it in another way:
//
//   - A compare-and-swap that fails may write the old value back, as x86's does.
//   - A load may be a compare-and-swap where no load is atomic: above the width of a register,
//     and on Arm before ARMv7, which leaves atomics to the kernel.
//   - An update works on the word around it where the target's atomic instructions have no less.
func (c *traceCheck) footprint(a *Access) Access {
	footprint := *a
	if !a.isAtomic() || a.isFence() {
		return footprint
	}
	t := &c.run.program.target
	oldArm := t.Arch == "arm" && t.Hooks.MaxAtomicBits < 64
	if !isUpdate(a) {
		if oldArm || 8*a.Size > t.Layout.PtrBits {
			footprint.Read, footprint.Write = true, true
		}
		return footprint
	}
	footprint.Write = true
	if oldArm || t.Hooks.MinCmpXchgBits > 8 {
		word := c.wordAround(a)
		footprint.Address, footprint.Size = word.Address, word.Size
	}
	return footprint
}

// isUpdate reports whether an access of the original is an atomicrmw or a cmpxchg, even one that failed.
func isUpdate(a *Access) bool { return a.Instr.Op == ir.OpAtomicRMW || a.Instr.Op == ir.OpCmpXchg }

// wordAround returns the bytes that may share an aligned 32-bit word with an access.
// A global lies elsewhere on a real machine, so there the word may start anywhere.
func (c *traceCheck) wordAround(a *Access) Access {
	const size = 4
	from, to := a.Address&^(size-1), alignUp(a.end(), size)
	if _, _, isInput := c.run.Input.Locate(a.Address); !isInput && a.Size < size {
		from, to = a.end()-size, a.Address+size
	}
	return Access{Address: from, Size: int(to - from)}
}

// carriesOut reports whether an instruction's access can be the one that commits an atomic access.
// An update that changes nothing needs no write. A library routine is atomic by its contract,
// whatever its instructions are, so any part of its work will do.
func carriesOut(got, want *Access) bool {
	if !got.contains(*want) && (!got.InLibrary || !got.overlaps(*want)) {
		return false
	}
	if want.Write && !want.unchanged {
		return got.Write
	}
	return got.Read || !want.Read
}

// findBarriers places each acquire at the earliest access that can be it, or each release at the
// latest. A fence leaves no trace, so its duty passes to the nearest atomic access that it orders.
func (c *traceCheck) findBarriers(releases bool) []pair {
	var barriers []pair
	var places map[int]int
	for i := range c.want {
		carrier := c.carrier(i, releases)
		if carrier < 0 {
			continue
		}
		if places == nil {
			places = c.placeAtomics(releases)
		}
		if found, ok := places[carrier]; ok {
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

// placeAtomics maps each atomic access that must be made to the earliest access that can be it, or to
// the latest. Those of one address keep their order.
func (c *traceCheck) placeAtomics(latest bool) map[int]int {
	first, firstGot, step := 0, 0, 1
	if latest {
		first, firstGot, step = len(c.want)-1, len(c.got)-1, -1
	}
	places, lastAt := map[int]int{}, map[uint64]int{}
	for i := first; i >= 0 && i < len(c.want); i += step {
		want := &c.want[i]
		if !want.isAtomic() || want.isFence() || c.run.mayVanish(*want) {
			continue
		}
		j := firstGot
		if last, ok := lastAt[want.Address]; ok {
			j = last + step
		}
		for ; j >= 0 && j < len(c.got); j += step {
			if carriesOut(&c.got[j], want) {
				places[i], lastAt[want.Address] = j, j
				break
			}
		}
	}
	return places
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
