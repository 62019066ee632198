package dag

import (
	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
)

func (u *builder) pure(v *ir.Value) {
	if v.Op == ir.OpExtractValue || v.Type.IsAggregate() {
		u.aggregateOperation(v)
		return
	}
	u.define(v, u.compute(v, lowerType(u.layout, v.Type)))
}

func (u *builder) compute(v *ir.Value, t ir.Type) Value {
	switch v.Op {
	case ir.OpGEP:
		return u.address(v, t)
	case ir.OpPtrToInt, ir.OpIntToPtr:
		return u.b.Resize(u.value(v.Args[0]), t, ir.OpZExt)
	case ir.OpPtrMask:
		return u.b.Compute(ir.OpAnd, t, u.value(v.Args[0]), u.b.Resize(u.value(v.Args[1]), t, ir.OpZExt))
	case ir.OpBitcast:
		return u.b.Bitcast(u.value(v.Args[0]), t)
	case ir.OpShuffleVector:
		if first, ok := subvectorStart(v); ok {
			return u.b.ExtractSubvector(u.value(v.Args[0]), first, t.Lanes())
		}
	}
	operands := make([]Value, 0, 3)
	for _, arg := range v.Args {
		operands = append(operands, u.value(arg))
	}
	return u.b.ComputeAs(v, t, operands...)
}

// subvectorStart recognizes a shuffle that takes neighbouring lanes of its first operand.
func subvectorStart(shuffle *ir.Value) (first int, ok bool) {
	mask := shuffle.Args[2]
	if mask.Op != ir.OpAggregate {
		return 0, false
	}
	first = int(mask.Args[0].Bits.Lo)
	for i, lane := range mask.Args {
		if lane.Op != ir.OpConst || lane.Int64() != int64(first+i) {
			return 0, false
		}
	}
	return first, first+len(mask.Args) <= shuffle.Args[0].Type.Lanes()
}

// address spells a getelementptr as arithmetic of type t.
func (u *builder) address(gep *ir.Value, t ir.Type) Value {
	sum := u.broadcast(u.value(gep.Args[0]), t)
	offset := lower.Indices(*u.layout, gep, func(index *ir.Value, stride int64) {
		term := u.b.Resize(u.broadcast(u.value(index), t), t, ir.OpSExt)
		if stride != 1 {
			term = u.b.Compute(ir.OpMul, t, term, u.b.ConstInt(t, stride))
		}
		sum = u.b.Compute(ir.OpAdd, t, sum, term)
	})
	return u.b.AddOffset(sum, offset)
}

// broadcast repeats a scalar in every lane if shape is a vector.
func (u *builder) broadcast(v Value, shape ir.Type) Value {
	if shape.IsVector() && !v.Type().IsVector() {
		return u.b.Splat(shape.WithLane(v.Type()), v)
	}
	return v
}
