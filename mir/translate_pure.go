package mir

import (
	"slices"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
)

func (tr *translator) pure(v *ir.Value) {
	t := registerType(v.Type)
	switch v.Op {
	case ir.OpExtractValue:
		first := lower.FirstPart(v.Args[0].Type, v.Args[1:])
		tr.set(v, tr.parts(v.Args[0])[first:first+lower.CountParts(v.Type)]...)
	case ir.OpInsertValue:
		tr.set(v, tr.parts(v.Args[0])...)
		copy(tr.values[v.ID()][lower.FirstPart(v.Type, v.Args[2:]):], tr.parts(v.Args[1]))
	case ir.OpSelect:
		condition, chosen := tr.reg(v.Args[0]), slices.Clone(tr.parts(v.Args[1]))
		for i, other := range tr.parts(v.Args[2]) {
			chosen[i] = tr.Select(condition, chosen[i], other)
		}
		tr.set(v, chosen...)
	case ir.OpFreeze:
		tr.set(v, tr.parts(v.Args[0])...)
		for i, part := range tr.values[v.ID()] {
			tr.values[v.ID()][i] = tr.Compute(Like(v.Op), tr.Func.Type(part), part)
		}
	case ir.OpBitcast:
		tr.set(v, tr.Cast(t, tr.reg(v.Args[0])))
	case ir.OpGEP:
		tr.set(v, tr.elementPointer(v))
	case ir.OpPtrMask:
		mask := tr.Resize(ir.OpZExt, tr.layout.IntPtr(), tr.reg(v.Args[1]))
		tr.set(v, tr.Binary(v.Op, tr.reg(v.Args[0]), mask))
	case ir.OpShuffleVector:
		tr.set(v, tr.define(Instr{Op: ShuffleVector, Mask: shuffleMask(v.Args[2])}, t, tr.reg(v.Args[0]), tr.reg(v.Args[1])))
	case ir.OpAbs, ir.OpCtLz, ir.OpCtTz:
		tr.set(v, tr.Compute(Like(v.Op), t, tr.reg(v.Args[0])))
	default:
		if !hasOpcodeLike(v.Op) {
			tr.unsupported(v.Op.String())
			return
		}
		if v.Op != ir.OpExtractElement && v.Op != ir.OpInsertElement {
			tr.refuseBFloat(v.Type)
			tr.refuseBFloat(v.Args[0].Type)
		}
		var room [3]Reg
		tr.set(v, tr.define(Instr{Op: Like(v.Op), Pred: v.Pred}, t, tr.regs(room[:0], v.Args)...))
	}
}

// refuseBFloat fails on arithmetic in bfloat: an s16 would be taken for a half.
func (tr *translator) refuseBFloat(t ir.Type) {
	if t.Kind() == ir.BFloatKind {
		tr.unsupported("bfloat arithmetic")
	}
}

func shuffleMask(constant *ir.Value) []int {
	mask := make([]int, constant.Type.Lanes())
	for i := range mask {
		mask[i] = -1
		if lane := constant.Member(i); lane.Op == ir.OpConst {
			mask[i] = int(lane.Bits.Lo)
		}
	}
	return mask
}

func (tr *translator) elementPointer(v *ir.Value) Reg {
	ptr := tr.splat(v.Type, tr.reg(v.Args[0]))
	offset := lower.Indices(tr.layout, v, func(index *ir.Value, stride int64) {
		bytes := tr.splat(v.Type, tr.Resize(ir.OpSExt, tr.layout.IntPtr(), tr.reg(index)))
		if stride != 1 {
			bytes = tr.Binary(ir.OpMul, bytes, tr.Int(tr.Func.Type(bytes), stride))
		}
		ptr = tr.Compute(PtrAdd, v.Type, ptr, bytes)
	})
	return tr.Offset(ptr, offset)
}
