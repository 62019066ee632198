package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// A volatile or atomic access may not be repeated, and an unordered one may not be torn, though it may
// vanish (LLVM's Atomics guide, "Unordered"). An ordinary access may be split and repeated at will,
// so these checks look only at instructions that touch nothing of an ordinary one.

// findRepeats sees that no byte is moved more often than the volatile and atomic accesses ask.
func (c *traceCheck) findRepeats() *Failure {
	if failure := c.findRepeatsOf(true); failure != nil {
		return failure
	}
	return c.findRepeatsOf(false)
}

const anyNumber = -1

// timesMoved returns how often the instructions for an access may write, or read, each byte of its footprint.
func (c *traceCheck) timesMoved(a, footprint *Access, write bool) int {
	switch {
	case !a.isAtomic() && !a.Volatile && a.Write && c.run.program.target.IsX86():
		return anyNumber // to save space, a constant may be stored by "and $0" or "or $-1", which read too
	case !a.isAtomic() && a.Write != write:
		return 0
	case !a.isAtomic() && (!a.Volatile || isBulk(a)):
		return anyNumber
	case !a.isAtomic() && c.run.overlappingBlock(a) > 0 && write:
		return 2
	case !a.isAtomic() && c.run.overlappingBlock(a) > 0:
		return 5 // its own pair, the pair of a neighbouring piece, and a byte with which QEMU probes the address
	case !a.isAtomic():
		return 1
	case write && !footprint.Write:
		return 0
	case !write && footprint.Write:
		return anyNumber // a loop reads first, and QEMU reports a read for an exchange or a store-conditional
	case footprint.Read && footprint.Write && c.run.Outcome.hasUnknownBits():
		return anyNumber // a loop's first guess may be undef, and then its first attempt fails
	}
	return 1
}

func (o *Outcome) hasUnknownBits() bool {
	return slices.ContainsFunc(o.Memory, func(object Object) bool { return object.Unknown != nil })
}

func (c *traceCheck) findRepeatsOf(write bool) *Failure {
	var unlimited byteSet
	type allowance struct {
		left int
		of   *Access
	}
	allowed := map[uint64]allowance{}
	for i := range c.want {
		want := &c.want[i]
		if want.isFence() {
			continue
		}
		footprint := &c.footprints[i]
		reach := c.run.reachOf(footprint)
		times := c.timesMoved(want, footprint, write)
		if times == anyNumber || !write && c.isStoredByRoutine(want) {
			unlimited = unlimited.with(reach.Address, reach.end())
		}
		for at := reach.Address; times > 0 && at < reach.end(); at++ {
			allowed[at] = allowance{allowed[at].left + times, want}
		}
	}
	for i := 0; i < len(c.got) && len(allowed) > 0; i++ {
		got := &c.got[i]
		if got.Write != write || unlimited.intersects(got) || !write && c.mayBeOtherRead(got) {
			continue
		}
		for at := got.Address; at < got.end(); at++ {
			a, counted := allowed[at]
			switch {
			case !counted:
			case a.left > 0:
				allowed[at] = allowance{a.left - 1, a.of}
			case a.of.Volatile:
				return c.fail(VolatileChanged, "the %s is repeated", *a.of)
			default:
				return c.fail(AtomicChanged, "the %s is repeated", *a.of)
			}
		}
	}
	return nil
}

// isStoredByRoutine reports whether a library routine has made some of an ordinary store. A routine such as frexp
// returns through a pointer, which may be the store's own, and other users of the result then read it back.
func (c *traceCheck) isStoredByRoutine(want *Access) bool {
	return want.Write && !want.Volatile && !want.isAtomic() && !isBulk(want) &&
		slices.ContainsFunc(c.got, func(got Access) bool { return got.Write && got.InLibrary && want.contains(got) })
}

// mayBeOtherRead reports whether a read may serve no access of the original's trace. A library
// routine reads as it likes, and a masked load may read lanes that are not active, if they cannot trap.
func (c *traceCheck) mayBeOtherRead(got *Access) bool {
	return got.InLibrary || slices.ContainsFunc(c.run.program.steps, func(s step) bool {
		return s.op.IsMasked() && s.op.IsLoad() && (got.Size == s.dst.size() || got.Size > 8)
	})
}

// findTornUnordered looks for the parts of an unordered access. A load may shrink to the bytes
// that are used, but then it is still one access; a store may not.
func (c *traceCheck) findTornUnordered() *Failure {
	for i := range c.want {
		want := &c.want[i]
		if want.Ordering != ir.Unordered || want.Size == 1 {
			continue
		}
		parts := 0
		for j := range c.got {
			got := &c.got[j]
			isPart := got.Write == want.Write && got.overlaps(*want) && !got.contains(*want) && !got.InLibrary
			if !isPart || c.servesAnother(got, i) {
				continue
			}
			if parts++; want.Write || parts > 1 {
				return c.fail(AtomicChanged, "the %s is torn: there is a %s", *want, *got)
			}
		}
	}
	return nil
}

// servesAnother reports whether got may be a part of the work for any access but want[i]. A load that is
// wider than a register may be a loop, and so serves its own guess.
func (c *traceCheck) servesAnother(got *Access, i int) bool {
	for k := range c.want {
		other := &c.want[k]
		footprint := &c.footprints[k]
		switch reach := c.run.reachOf(footprint); {
		case other.isFence() || !reach.overlaps(*got):
		case k == i:
			if got.Read && footprint.Write && slices.ContainsFunc(c.got, func(a Access) bool { return a.Write && a.contains(*other) }) {
				return true
			}
		case got.Write && footprint.Write && (!other.isAtomic() || got.contains(*other)), got.Read && footprint.Read:
			return true
		case got.Read && other.Ordering == ir.SeqCst && c.run.program.target.IsX86() && other.contains(*got):
			return true // the store is an exchange, which reads
		}
	}
	return got.Read && c.mayBeOtherRead(got)
}
