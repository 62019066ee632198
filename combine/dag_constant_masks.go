package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// foldConstantMask removes a masked or VP access that has no active lane,
// and makes an ordinary one of a contiguous access whose lanes are all active.
func (g *graph) foldConstantMask(n *dag.Node) bool {
	if !n.Mem.IsSimple() || n.Indexing != dag.Unindexed {
		return false
	}
	lanes, length := g.layout.Lanes(n.Mem.Type), n.Operand(dag.Length)
	if maskIs(n, 0) || length.Node != nil && isConstant(length, 0) {
		if passThru := n.Operand(dag.PassThru); passThru.Node != nil {
			g.Replace(n.Value(), passThru)
		} else if n.Kind == dag.MaskedLoad {
			g.Replace(n.Value(), g.Poison(n.Type))
		}
		g.bypass(n)
		return true
	}
	if n.Operand(dag.Index).Node != nil || !hasByteLanes(n.Mem.Type) {
		return false
	}
	if !maskIs(n, 1) || length.Node != nil && !isConstant(length, lanes) {
		return false
	}
	ptr := n.Operand(dag.Pointer)
	if n.Kind == dag.MaskedStore {
		g.Replace(n.Out(), g.must(g.TruncStore(n.Mem.Type, n.In(), n.Operand(dag.Stored), ptr, n.Mem.Operand)).Out())
		return true
	}
	load := g.must(g.ExtLoad(n.Ext, n.Type, n.Mem.Type, n.In(), ptr, n.Mem.Operand))
	g.Replace(n.Value(), load.Value())
	g.Replace(n.Out(), load.Out())
	return true
}

func maskIs(n *dag.Node, bit int) bool {
	return allLanes(n.Operand(dag.Mask), func(lane dag.Value) bool { return isConstant(lane, bit) })
}

func isConstant(v dag.Value, n int) bool { return v.Op == ir.OpConst && v.Bits == ir.U128(uint64(n)) }
