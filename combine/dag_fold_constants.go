package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// foldConstant evaluates an operation on scalar constants, so that a store of its result can be merged.
func (g *graph) foldConstant(n *dag.Node) bool {
	if n.NumArgs() == 0 || n.Arg(0).Op != ir.OpConst || n.Arg(n.NumArgs()-1).Op != ir.OpConst {
		return false
	}
	bits, ok := evaluate(n)
	if !ok || n.Type.IsVector() || n.Type.LaneBits() > maxConstantBits {
		return false
	}
	g.Replace(n.Value(), g.Const(n.Type, bits))
	return true
}

// evaluate ignores n's flags: where they are broken the result is poison, and any value will do.
func evaluate(n *dag.Node) (bits ir.Uint128, ok bool) {
	a, b, width := n.Arg(0).Bits, n.Arg(n.NumArgs()-1).Bits, n.Arg(0).Type().LaneBits()
	switch n.Op {
	case ir.OpTrunc, ir.OpZExt, ir.OpBitcast:
		return a, true
	case ir.OpSExt:
		return a.SignExtend(width), true
	case ir.OpAdd:
		return a.Add(b), true
	case ir.OpMul:
		return a.Mul(b), true
	case ir.OpAnd:
		return a.And(b), true
	case ir.OpOr:
		return a.Or(b), true
	case ir.OpXor:
		return a.Xor(b), true
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		amount, inRange := shiftAmount(n.Value())
		if !inRange {
			return bits, false
		}
		return shiftConstant(n.Op, a, amount, width), true
	}
	return bits, false
}

func shiftConstant(op ir.Op, a ir.Uint128, amount, width int) ir.Uint128 {
	switch op {
	case ir.OpShl:
		return a.Shl(amount)
	case ir.OpLShr:
		return a.Shr(amount)
	}
	return a.Shr(amount).SignExtend(width - amount)
}
