package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// mustKeepOrder is alias analysis: it reports whether two loads, stores or lifetime markers
// may touch the same byte, or may not change places for another reason.
func (g *graph) mustKeepOrder(a, b *extent) bool {
	x, y := a.node.Mem, b.node.Mem
	accesses := x != nil && y != nil
	if accesses {
		if x.Has(memop.Volatile) && y.Has(memop.Volatile) || x.IsAtomic() && y.IsAtomic() {
			return true
		}
		if x.Has(memop.Invariant) && y.Has(memop.Store) || y.Has(memop.Invariant) && x.Has(memop.Store) {
			return false
		}
	}
	if d, known := g.distance(&a.location, &b.location); known {
		return d < a.size && -d < b.size
	}
	if areDistinctObjects(a.base, b.base) && a.staysInBase() && b.staysInBase() {
		return false
	}
	if accesses && (alignmentSeparates(x, y) || g.hooks.IRAliasAnalysis && sourceSeparates(x.Ptr.Object(), y.Ptr.Object())) {
		return false
	}
	return true
}

// areDistinctObjects compares the bases of two addresses. Two slots are not distinct
// in this sense, because a merged access may span both.
func areDistinctObjects(a, b dag.Value) bool {
	switch {
	case a.Node == nil || b.Node == nil:
		return false
	case a.Op == ir.OpGlobal && b.Op == ir.OpGlobal:
		return a.Global.Variable() != b.Global.Variable()
	}
	return a.Op == ir.OpGlobal && b.Kind == dag.StackSlot || b.Op == ir.OpGlobal && a.Kind == dag.StackSlot
}

// staysInBase reports whether e lies in its base's object. An index that was added as an integer may lead to any other.
func (e *extent) staysInBase() bool {
	if e.index.Node == nil {
		return true
	}
	object := e.node.Mem.Ptr.Object()
	return object != nil && isRootPointer(object)
}

// alignmentSeparates reports whether two accesses lie in different parts of equally aligned blocks.
func alignmentSeparates(x, y *dag.Memory) bool {
	size, block := int64(x.Size), int64(x.BaseAlign)
	if x.Size != y.Size || x.BaseAlign != y.BaseAlign || block <= size {
		return false
	}
	a, b := x.Ptr.Offset&(block-1), y.Ptr.Offset&(block-1)
	return max(a, b)+size <= block && max(a, b)-min(a, b) >= size
}

// sourceSeparates reports whether the IR promises that two underlying objects differ.
func sourceSeparates(a, b *ir.Value) bool {
	switch {
	case a == nil || b == nil || a == b:
		return false
	case a.Op == ir.OpGlobal && b.Op == ir.OpGlobal:
		return a.Global.Variable() != b.Global.Variable()
	}
	return isPrivate(a) && isRootPointer(b) || isPrivate(b) && isRootPointer(a)
}

// isPrivate reports whether an object is reached only by pointers that the function derives from it.
func isPrivate(object *ir.Value) bool {
	return object.Op == ir.OpAlloca || object.Op == ir.OpParam && object.Attrs != nil && object.Attrs.NoAlias
}

// isRootPointer reports whether a pointer is derived from no other in the function.
func isRootPointer(v *ir.Value) bool {
	return v.Op == ir.OpParam || v.Op == ir.OpAlloca || v.Op == ir.OpGlobal
}
