package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// knownZero returns bits that are clear in the scalar integer v unless it is poison.
// Those above its width count as clear.
func (g *graph) knownZero(v dag.Value, depth int) ir.Uint128 {
	const maxDepth = 6
	above := ir.Ones(v.Type().LaneBits()).Not()
	switch {
	case depth == maxDepth || v.Result != dag.Data:
		return above
	case v.Op == ir.OpConst:
		return v.Bits.Not()
	case v.Ext == dag.ZeroExt:
		return ir.Ones(v.Mem.Type.LaneBits()).Not()
	case v.Kind != dag.Compute:
		return above.Or(ir.U128(uint64(max(g.knownAlign(v), 1) - 1)))
	}
	switch v.Op {
	case ir.OpZExt:
		return g.knownZero(v.Arg(0), depth+1)
	case ir.OpAnd:
		return g.knownZero(v.Arg(0), depth+1).Or(g.knownZero(v.Arg(1), depth+1))
	case ir.OpOr, ir.OpXor:
		return g.knownZero(v.Arg(0), depth+1).And(g.knownZero(v.Arg(1), depth+1))
	case ir.OpShl:
		if amount, ok := shiftAmount(v); ok {
			return above.Or(g.knownZero(v.Arg(0), depth+1).Shl(amount)).Or(ir.Ones(amount))
		}
	}
	return above
}

// knownAlign returns the alignment that is stated for an address, or 0.
func (g *graph) knownAlign(v dag.Value) int {
	switch {
	case v.Kind == dag.StackSlot:
		return g.Func.Slots[v.Number].Align
	case v.Op == ir.OpGlobal:
		return v.Global.Variable().Align
	case v.Kind == dag.CopyFromReg:
		if p := g.Func.Registers[v.Number].Source; p.Op == ir.OpParam && p.Attrs != nil {
			return p.Attrs.Align
		}
	}
	return 0
}

// shiftAmount returns the amount of a scalar shift, if it is constant and in range.
func shiftAmount(shift dag.Value) (int, bool) {
	c := shift.Arg(1)
	return int(c.Bits.Lo), c.Op == ir.OpConst && c.Bits.Less(ir.U128(uint64(c.Type().LaneBits())))
}
