package oracle

import (
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// The language reference ("Volatile Memory Accesses") fixes the number and the order of volatile
// operations, and forbids a backend to split or merge those that the target has an instruction for.
// Any other must be done in pieces, whose sizes and order are open, but which move each byte once.
// It leaves the accesses of a volatile memcpy, memmove or memset open, so those may overlap.

// volatileOp is one execution of a volatile instruction of the original.
type volatileOp struct {
	// parts are its accesses: a copy has a read and a write, and an aggregate one for each member.
	parts []Access
	// whole says that it must stay one access of the same size.
	whole bool
}

// startsVolatileOp reports whether an access of the original belongs to a volatile instruction that
// is not atomic. The write that makes the padding of an aggregate undef does, though it is not owed.
func startsVolatileOp(a *Access) bool { return a.Instr.Has(ir.Volatile) && !a.isAtomic() }

// volatileOpAt returns the operation whose first access is want[i].
func (c *traceCheck) volatileOpAt(i int) volatileOp {
	end := i + 1
	for end < len(c.want) && continuesOp(&c.want[end-1], &c.want[end]) {
		end++
	}
	return volatileOp{parts: c.want[i:end], whole: c.run.movesWhole(&c.want[i])}
}

// continuesOp tells the next part of an operation from the next turn of a loop.
func continuesOp(last, next *Access) bool {
	return next.Instr == last.Instr && (next.step > last.step || last.Read && next.Write)
}

func isBulk(a *Access) bool {
	return a.Instr.Op != ir.OpLoad && a.Instr.Op != ir.OpStore && !a.isAtomic()
}

// movesWhole reports whether the target has one instruction for an access of the original.
func (run *Run) movesWhole(a *Access) bool {
	p := run.program
	return !isBulk(a) && p.target.MovesWhole(a.Instr.AccessType(), int(p.steps[a.step].align), run.attributesAt(a))
}

// attributesAt returns those of the function that made an access of the original.
func (run *Run) attributesAt(a *Access) (attributes []string) {
	p := run.program
	for _, r := range p.routines {
		if p.labels[r.entry] <= a.step {
			attributes = r.fn.Attributes
		}
	}
	return attributes
}

// overlappingBlock returns the size of the aligned blocks by which an unaligned access may be done, or 0.
// MIPS's lwl and lwr each read a whole word, as AltiVec's lvx does a vector, and at an address that
// happens to be aligned both of a pair move the same bytes.
func (run *Run) overlappingBlock(a *Access) int {
	p := run.program
	align, word := int(p.steps[a.step].align), p.target.Layout.PtrBits/8
	if isBulk(a) && a.Read {
		align = a.Instr.SourceAlign
	}
	const altiVec = 16
	switch arch := p.target.Arch; {
	case strings.HasPrefix(arch, "mips") && a.Size >= 4 && (align < min(a.Size, word) || a.Size&(a.Size-1) != 0):
		return word
	case strings.HasPrefix(arch, "ppc") && a.Read && a.Size >= altiVec && align < altiVec && !isBulk(a):
		// From POWER8 on, a vector that can be moved whole when aligned can be so anywhere.
		if t := a.Instr.AccessType(); t.IsVector() && !p.target.MovesWhole(ir.Vector(4, ir.I32), altiVec, run.attributesAt(a)) {
			return altiVec
		}
	}
	return 0
}

// reachOf returns the bytes that the pieces of one access may touch.
func (run *Run) reachOf(a *Access) Access {
	reach := *a
	if slack := run.overlappingBlock(a) - 1; a.Read && slack > 0 {
		reach.Address, reach.Size = a.Address-uint64(slack), a.Size+2*slack
	}
	return reach
}

// pieces collects the accesses that carry out an operation which need not stay whole.
type pieces struct {
	// owed holds the parts from the first that is not yet fully moved.
	owed           []Access
	reach          [2]Access // of the reads, and of the writes
	moved          [2]byteSet
	movedByteTwice bool
}

func direction(a *Access) int {
	if a.Write {
		return 1
	}
	return 0
}

func (run *Run) newPieces(op volatileOp) *pieces {
	p := &pieces{owed: op.parts}
	for i := range op.parts {
		reach, all := run.reachOf(&op.parts[i]), &p.reach[direction(&op.parts[i])]
		if all.Size > 0 {
			reach = *hull([]Access{*all, reach})
		}
		*all = reach
	}
	p.dropMoved()
	return p
}

// add takes an access as a piece, unless it touches bytes that the operation does not.
func (p *pieces) add(a *Access) (taken bool) {
	d := direction(a)
	if !p.reach[d].contains(*a) {
		return false
	}
	p.movedByteTwice = p.movedByteTwice || p.moved[d].intersects(a)
	p.moved[d] = p.moved[d].with(a.Address, a.end())
	p.dropMoved()
	return true
}

func (p *pieces) dropMoved() {
	for len(p.owed) > 0 {
		part := &p.owed[0]
		if _, missing := p.moved[direction(part)].firstOutside(part); missing && part.Volatile {
			return
		}
		p.owed = p.owed[1:]
	}
}

func (p *pieces) complete() bool { return len(p.owed) == 0 }
