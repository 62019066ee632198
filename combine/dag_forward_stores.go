package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// forwardStore replaces a load by the value that a store has just written to its bytes.
func (g *graph) forwardStore(load *dag.Node) bool {
	if !load.IsPlain() || load.Ext != dag.NoExt && !isScalarInt(load.Type) {
		return false
	}
	loaded := g.extentOf(load)
	store := g.lastWriter(loaded)
	if store == nil || !store.IsPlain() || isTruncating(store) && !isScalarInt(store.Operand(dag.Stored).Type()) {
		return false
	}
	stored := g.extentOf(store)
	offset, covered := g.contains(stored, loaded)
	from, to := store.Mem.Type, load.Mem.Type
	// The spare bits of a type that is not whole bytes have no defined place.
	reinterprets := hasByteLanes(from) && hasByteLanes(to) && (stored.size == loaded.size || 8*store.Mem.Size <= maxConstantBits)
	if !covered || from != to && !reinterprets {
		return false
	}
	value := g.Resize(store.Operand(dag.Stored), from, ir.OpZExt)
	if stored.size != loaded.size {
		shift := 8 * g.placeOf(offset, load.Mem.Size, store.Mem.Size)
		value = g.extractBits(g.Bitcast(value, ir.Int(8*store.Mem.Size)), shift, ir.Int(8*load.Mem.Size))
	}
	extend := ir.OpZExt
	if load.Ext == dag.SignExt {
		extend = ir.OpSExt
	}
	g.Replace(load.Value(), g.Resize(g.Bitcast(value, to), load.Type, extend))
	g.bypass(load)
	return true
}

// lastWriter returns the store that a load directly follows, or else the only node that it depends on if that is a store.
func (g *graph) lastWriter(load *extent) *dag.Node {
	chain := load.node.In()
	if chain.Kind == dag.TokenFactor {
		// A store among the operands is not enough: one that overwrites it may be hidden behind another.
		kept, complete := g.dependencies(load, chain, make([]dag.Value, 0, 8))
		if !complete || len(kept) != 1 {
			return nil
		}
		chain = kept[0]
	}
	if chain.Kind != dag.Store {
		return nil
	}
	return chain.Node
}
