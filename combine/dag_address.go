package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// location is an address seen as base + index×scale + offset.
// One without a base is at no known distance from any other.
type location struct {
	base, index dag.Value
	extended    bool // index is sign-extended to the width of a pointer
	addrSpace   int32
	scale       int64
	offset      int64
}

// locate returns where a load or store starts.
func (g *graph) locate(n *dag.Node) (at location) {
	g.locateInto(&at, n)
	return at
}

// locateInto fills in a zero location. Copying one that was just written stalls the processor.
func (g *graph) locateInto(at *location, n *dag.Node) {
	step, known := n.PreOffset()
	if !known {
		return
	}
	at.base, at.offset = g.peelConstants(n.Operand(dag.Pointer))
	at.offset += step
	at.addrSpace = int32(n.Mem.Ptr.AddrSpace)
	if at.base.Op == ir.OpAdd {
		g.splitIndex(at)
	}
}

// splitIndex takes apart a base that is a sum.
func (g *graph) splitIndex(at *location) {
	index, scale := at.base.Arg(1), int64(1)
	base, baseOffset := g.peelConstants(at.base.Arg(0))
	if index.Op == ir.OpMul && index.Arg(1).Op == ir.OpConst {
		index, scale = index.Arg(0), index.Arg(1).Int64()
	}
	index, steps := g.peelConstants(index)
	if at.extended = index.Op == ir.OpSExt; at.extended {
		index = index.Arg(0)
		// A narrow sum that may wrap is not the sum of the extended terms.
		if index.Op == ir.OpAdd && index.Flags&ir.NSW != 0 && index.Arg(1).Op == ir.OpConst {
			index, steps = index.Arg(0), steps+index.Arg(1).Int64()
		}
	}
	at.base, at.index, at.scale = base, index, scale
	at.offset += baseOffset + steps*scale
}

// peelConstants writes v as rest + sum.
func (g *graph) peelConstants(v dag.Value) (rest dag.Value, sum int64) {
	const maxTerms = 32
	for range maxTerms {
		switch step, ok := g.constantStep(v); {
		case !ok:
			return v, sum
		case v.Kind == dag.Compute:
			v, sum = v.Arg(0), sum+step
		default:
			v, sum = v.Operand(dag.Pointer), sum+step
		}
	}
	return v, sum
}

// constantStep recognizes a value that adds a constant to another, and returns that constant.
func (g *graph) constantStep(v dag.Value) (step int64, ok bool) {
	switch {
	case (v.Op == ir.OpAdd || v.Op == ir.OpOr) && v.Arg(1).Op == ir.OpConst:
		c := v.Arg(1)
		return c.Int64(), v.Op == ir.OpAdd || v.Flags&ir.Disjoint != 0 || c.Bits.AndNot(g.knownZero(v.Arg(0), 0)).IsZero()
	case v.Result != dag.Extra || v.Indexing == dag.Unindexed || v.Operand(dag.Offset).Op != ir.OpConst:
		return 0, false
	case v.Indexing == dag.PreDec || v.Indexing == dag.PostDec:
		return -v.Operand(dag.Offset).Int64(), true
	}
	return v.Operand(dag.Offset).Int64(), true
}

// distance returns how many bytes to lies after from, if that is known.
func (g *graph) distance(from, to *location) (int64, bool) {
	if from.index != to.index || from.scale != to.scale || from.extended != to.extended {
		return 0, false
	}
	if from.base.Node == nil || to.base.Node == nil || from.addrSpace != to.addrSpace {
		return 0, false
	}
	d := to.offset - from.offset
	switch a, b := from.base, to.base; {
	case a == b && a.Op != ir.OpUndef:
	case a.Kind == dag.StackSlot && b.Kind == dag.StackSlot:
		d += int64(g.Func.Slots[b.Number].Offset - g.Func.Slots[a.Number].Offset)
	case a.Op != ir.OpGlobal || b.Op != ir.OpGlobal || a.Global.Variable() != b.Global.Variable():
		return 0, false
	}
	// Addresses wrap at the width of a pointer.
	spare := 64 - g.layout.PtrBits
	return d << spare >> spare, true
}

// extent is the bytes that a node touches.
type extent struct {
	location
	node *dag.Node
	size int64
}

// extentOf takes a load, a store or a lifetime marker.
func (g *graph) extentOf(n *dag.Node) *extent {
	e := &extent{node: n} // on the caller's stack, since this is inlined
	g.measure(e)
	return e
}

func (g *graph) measure(e *extent) {
	if n := e.node; n.Kind != dag.Lifetime {
		g.locateInto(&e.location, n)
		e.size = int64(n.Mem.Size)
	} else if object := n.Arg(1); object.Kind == dag.StackSlot {
		e.base, e.size = object, int64(g.Func.Slots[object.Number].Size)
	}
}

// contains reports whether outer is known to cover inner, and how far into outer inner starts.
func (g *graph) contains(outer, inner *extent) (int, bool) {
	d, known := g.distance(&outer.location, &inner.location)
	return int(d), known && d >= 0 && d <= outer.size-inner.size
}
