package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
)

// convert moves each lane of source into dst, truncated or widened by extend.
func (b *mirBody) convert(dst, source reg, extend ir.Op) {
	switch {
	case dst.bits == source.bits:
		b.emit(opMove, dst, source)
	case dst.bits < source.bits:
		b.emit(ir.OpTrunc, dst, source)
	case extend == opAnyExtend:
		b.emit(extend, dst, source)
		b.emit(ir.OpFreeze, dst, dst)
	default:
		b.emit(extend, dst, source)
	}
}

// resized is convert into a new register of type t, unless none is needed.
func (b *mirBody) resized(r reg, t ir.Type, extend ir.Op) reg {
	if int(r.bits) == b.layout.LaneBits(t) {
		return r
	}
	dst := b.newReg(t)
	b.convert(dst, r, extend)
	return dst
}

// giveBool widens a condition as the targets do: to 1 in a scalar, and to all ones in a lane.
func (b *mirBody) giveBool(dst, condition reg) {
	if dst.typ.IsVector() {
		b.convert(dst, condition, ir.OpSExt)
	} else {
		b.convert(dst, condition, ir.OpZExt)
	}
}

func (b *mirBody) number(t ir.Type, n int) reg { return b.immediate(t, ir.U128(uint64(n))) }

// likeIR lowers an opcode that has the meaning of an operation of the IR.
func (b *mirBody) likeIR(in *mir.Instr, dst reg, args []reg) {
	op := in.Op.IR()
	if op.ReadsFloat() {
		for i, arg := range args {
			args[i] = b.asFloat(arg)
		}
	}
	switch {
	case op == ir.OpICmp, op == ir.OpFCmp:
		condition := b.newReg(dst.typ.WithLane(ir.I1))
		b.emit(op, condition, args...).pred = in.Pred
		b.giveBool(dst, condition)
	case op == ir.OpCtPop, op == ir.OpAbs, op == ir.OpCtLz, op == ir.OpCtTz:
		if op != ir.OpCtPop {
			args = append(args, b.number(ir.I1, 0))
		}
		b.convert(dst, b.compute(op, args[0].typ, args...), ir.OpZExt)
	case op.GivesFloat():
		b.emit(op, b.asFloat(dst), args...)
	default:
		b.emit(op, dst, args...)
	}
}

// arithmetic lowers the integer opcodes that the IR lacks to those that it has.
func (b *mirBody) arithmetic(in *mir.Instr, dst reg, args []reg) {
	t, width := dst.typ, int(dst.bits)
	switch in.Op {
	case mir.PtrAdd:
		b.emit(ir.OpGEP, dst, args...).imm = 1
	case mir.AnyExt:
		b.convert(dst, args[0], opAnyExtend)
	case mir.SExtInReg:
		b.convert(dst, b.resized(args[0], t.WithLane(ir.Int(int(in.Imm.Lo))), ir.OpZExt), ir.OpSExt)
	case mir.RotL:
		b.emit(ir.OpFShl, dst, args[0], args[0], args[1])
	case mir.RotR:
		b.emit(ir.OpFShr, dst, args[0], args[0], args[1])
	case mir.UBFX, mir.SBFX:
		spare := b.compute(ir.OpSub, t, b.number(t, width), b.resized(args[2], t, ir.OpZExt))
		atTop := b.compute(ir.OpShl, t, b.compute(ir.OpLShr, t, args[0], args[1]), spare)
		if in.Op == mir.SBFX {
			b.emit(ir.OpAShr, dst, atTop, spare)
		} else {
			b.emit(ir.OpLShr, dst, atTop, spare)
		}
	case mir.UMulH, mir.SMulH:
		double, extend := t.WithLane(ir.Int(2*width)), ir.OpZExt
		if in.Op == mir.SMulH {
			extend = ir.OpSExt
		}
		product := b.compute(ir.OpMul, double, b.resized(args[0], double, extend), b.resized(args[1], double, extend))
		b.emit(ir.OpTrunc, dst, b.compute(ir.OpLShr, double, product, b.number(double, width)))
	default:
		b.withCarry(in, dst, args)
	}
}

// withCarry adds or subtracts with one more bit, which is then the carry or the borrow.
func (b *mirBody) withCarry(in *mir.Instr, dst reg, args []reg) {
	op := ir.OpAdd
	if in.Op == mir.USubO || in.Op == mir.USubE {
		op = ir.OpSub
	}
	wider, bit := dst.typ.WithLane(ir.Int(int(dst.bits)+1)), dst.typ.WithLane(ir.I1)
	sum := b.compute(op, wider, b.resized(args[0], wider, ir.OpZExt), b.resized(args[1], wider, ir.OpZExt))
	if len(args) > 2 {
		sum = b.compute(op, wider, sum, b.resized(b.resized(args[2], bit, ir.OpZExt), wider, ir.OpZExt))
	}
	b.emit(ir.OpTrunc, dst, sum)
	carry := b.compute(ir.OpLShr, wider, sum, b.number(wider, int(dst.bits)))
	b.giveBool(b.regs[in.Defs[1]], b.resized(carry, bit, ir.OpZExt))
}

// regroup lowers the opcodes that join registers or take them apart.
func (b *mirBody) regroup(in *mir.Instr, dst reg, args []reg) {
	switch in.Op {
	case mir.MergeValues:
		// A bitcast takes the most significant piece first on a big-endian target.
		if b.layout.BigEndian {
			slices.Reverse(args)
		}
		b.emit(ir.OpBitcast, dst, b.compute(opMove, ir.Vector(len(args), args[0].typ), args...))
	case mir.UnmergeValues:
		b.unmerge(in.Defs, args[0])
	case mir.Extract:
		whole := b.asInteger(args[0])
		shifted := b.compute(ir.OpLShr, whole.typ, whole, b.number(whole.typ, int(in.Imm.Lo)))
		b.emit(ir.OpBitcast, dst, b.resized(shifted, ir.Int(b.layout.Bits(dst.typ)), ir.OpZExt))
	case mir.Insert:
		whole, piece, at := b.asInteger(args[0]), b.asInteger(args[1]), int(in.Imm.Lo)
		t := whole.typ
		kept := b.compute(ir.OpAnd, t, whole, b.immediate(t, ir.Ones(int(piece.bits)).Shl(at).Not()))
		placed := b.compute(ir.OpShl, t, b.resized(piece, t, ir.OpZExt), b.number(t, at))
		b.emit(ir.OpBitcast, dst, b.compute(ir.OpOr, t, kept, placed))
	case mir.ShuffleVector:
		b.shuffle(dst, args, in.Mask)
	default:
		for i, arg := range args {
			args[i] = b.resized(arg, dst.typ.Lane(), ir.OpZExt)
		}
		b.emit(opMove, dst, args...)
	}
}

func (b *mirBody) asInteger(r reg) reg {
	if r.typ.IsVector() && b.layout.BigEndian {
		b.unsupported("a field of a big-endian vector")
	}
	return b.compute(ir.OpBitcast, ir.Int(b.layout.Bits(r.typ)), r)
}

func (b *mirBody) unmerge(defs []mir.Reg, whole reg) {
	piece := ir.Int(b.layout.Bits(b.f.Type(defs[0])))
	pieces := b.compute(ir.OpBitcast, ir.Vector(len(defs), piece), whole)
	for i, r := range defs {
		if b.layout.BigEndian && !whole.typ.IsVector() {
			i = len(defs) - 1 - i
		}
		b.emit(ir.OpBitcast, b.regs[r], b.part(pieces, i*b.layout.Words(piece), piece))
	}
}

func (b *mirBody) shuffle(dst reg, args []reg, lanes []int) {
	mask := b.newReg(dst.typ.WithLane(ir.I32))
	if b.err != nil {
		return
	}
	for i, lane := range lanes {
		if b.words[int(mask.at)+i] = undefWord(32); lane >= 0 {
			b.words[int(mask.at)+i] = known(ir.U128(uint64(lane)))
		}
	}
	b.emit(ir.OpShuffleVector, dst, args[0], args[1], mask)
	if slices.Min(lanes) < 0 {
		b.emit(ir.OpFreeze, dst, dst)
	}
}
