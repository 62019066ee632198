package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// narrowStore makes a store that changes only some bytes of what it has loaded access only those.
func (g *graph) narrowStore(store *dag.Node) bool {
	v := store.Operand(dag.Stored)
	if v.Op != ir.OpAnd && v.Op != ir.OpOr && v.Op != ir.OpXor {
		return false
	}
	if !store.IsPlain() || isTruncating(store) || !isScalarInt(v.Type()) || !hasByteLanes(v.Type()) || v.OnlyUser() == nil {
		return false
	}
	for i := range 2 {
		a, b := v.Arg(i), v.Arg(1-i)
		if v.Op == ir.OpOr && g.replaceField(store, a, b) || b.Op == ir.OpConst && g.narrowUpdate(store, v.Op, a, b.Bits) {
			return true
		}
	}
	return false
}

// replaceField narrows a store of (old AND mask) OR field, where the mask clears the bytes that field can set.
func (g *graph) replaceField(store *dag.Node, kept, field dag.Value) bool {
	whole := store.Mem.Size
	if kept.Op != ir.OpAnd || kept.Arg(1).Op != ir.OpConst || !isCurrentContent(kept.Arg(0), store) {
		return false
	}
	cleared := kept.Arg(1).Bits.Not().Trunc(8 * whole)
	shift := cleared.TrailingZeros()
	bits := cleared.Len() - shift
	if !g.canAccessInt(bits) || bits == 8*whole || shift%bits != 0 || cleared != ir.Ones(bits).Shl(shift) {
		return false
	}
	offset := int64(g.placeOf(shift/8, bits/8, whole))
	mem := store.Mem.At(offset, bits/8)
	if !g.knownZero(field, 0).Or(cleared).Not().IsZero() || !g.isFast(bits/8, &mem) {
		return false
	}
	ptr := g.AddOffset(store.Operand(dag.Pointer), offset)
	narrow := g.must(g.Store(store.In(), g.extractBits(field, shift, ir.Int(bits)), ptr, mem))
	g.Replace(store.Out(), narrow.Out())
	return true
}

// narrowUpdate narrows a store of old AND, OR or XOR a constant, together with the load of old.
func (g *graph) narrowUpdate(store *dag.Node, op ir.Op, old dag.Value, constant ir.Uint128) bool {
	if !g.hooks.NarrowingProfitable || store.In() != old.Out() || old.OnlyUser() == nil || !isCurrentContent(old, store) {
		return false
	}
	whole := store.Mem.Size
	changed := constant
	if op == ir.OpAnd {
		changed = constant.Not().Trunc(8 * whole)
	}
	if changed.IsZero() {
		return false
	}
	low, high := changed.TrailingZeros()/8, (changed.Len()+7)/8
	size := g.hooks.MinIntBits / 8
	for size < high-low {
		size *= 2
	}
	if size >= whole || !g.isLegalInt(8*size) {
		return false
	}
	// The window covers the changed bytes, and stays inside the original access.
	for start := max(0, high-size); start <= min(low, whole-size); start++ {
		offset := int64(g.placeOf(start, size, whole))
		read, written := old.Mem.At(offset, size), store.Mem.At(offset, size)
		if !g.isFast(size, &read) || !g.isFast(size, &written) {
			continue
		}
		t, ptr := ir.Int(8*size), g.AddOffset(store.Operand(dag.Pointer), offset)
		load := g.must(g.Load(t, old.In(), ptr, read))
		updated := g.Compute(op, t, load.Value(), g.Const(t, constant.Shr(8*start)))
		g.Replace(store.Out(), g.must(g.Store(load.Out(), updated, ptr, written)).Out())
		g.Replace(old.Out(), load.Out())
		return true
	}
	return false
}
