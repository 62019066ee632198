package mir

import (
	"fmt"

	"github.com/memfuzz/memfuzz/ir"
)

// Builder appends instructions to a block. One that breaks an operand rule is not appended:
// its method returns NoReg, nothing more is appended, and Err says what was wrong.
type Builder struct {
	Func *Func
	// Block is where instructions go. To rewrite a block, take its Instrs, and Keep those that stay.
	Block *Block
	err   error
}

// Err returns the first broken operand rule, or nil.
func (b *Builder) Err() error { return b.err }

// Keep appends an instruction that was emitted before.
func (b *Builder) Keep(in *Instr) { b.Block.Instrs = append(b.Block.Instrs, in) }

// Emit appends a copy of in with the given Defs and Uses, and returns the copy, or nil on an error.
func (b *Builder) Emit(in Instr, defs []Reg, uses ...Reg) *Instr {
	if b.err != nil {
		return nil
	}
	f := b.Func
	regs := f.storage.operands.Take(len(defs) + len(uses))
	n := copy(regs, defs)
	copy(regs[n:], uses)
	made := f.storage.instrs.New()
	*made = in
	made.Defs, made.Uses = regs[:n:n], regs[n:]
	if err := f.checkOperands(made); err != nil {
		b.err = fmt.Errorf("%s: %w", f.format(made), err)
		return nil
	}
	for _, r := range defs {
		f.regs[r].def = made
	}
	b.Keep(made)
	return made
}

// define emits an instruction with one new result of type t.
func (b *Builder) define(in Instr, t ir.Type, uses ...Reg) Reg {
	r := b.Func.NewReg(t)
	if b.Emit(in, []Reg{r}, uses...) == nil {
		return NoReg
	}
	return r
}

// Compute emits an instruction that needs only registers and has one result, of type t.
func (b *Builder) Compute(op Opcode, t ir.Type, uses ...Reg) Reg {
	return b.define(Instr{Op: op}, t, uses...)
}

// Binary emits x op y, which has x's type.
func (b *Builder) Binary(op ir.Op, x, y Reg) Reg { return b.Compute(Like(op), b.Func.Type(x), x, y) }

// Constant emits a scalar or pointer with as many of the bits as it holds, or a vector with them in every lane.
func (b *Builder) Constant(t ir.Type, bits ir.Uint128) Reg {
	return b.splat(t, b.define(Instr{Op: Constant, Imm: bits.Trunc(b.Func.laneBits(t))}, t.Lane()))
}

// Int is Constant for a signed integer.
func (b *Builder) Int(t ir.Type, n int64) Reg {
	return b.Constant(t, ir.U128(uint64(n)).SignExtend(64))
}

// splat gives x the shape of t, repeating it if it is one lane.
func (b *Builder) splat(t ir.Type, x Reg) Reg {
	lane := b.Func.Type(x)
	if !t.IsVector() || lane.IsVector() {
		return x
	}
	lanes := make([]Reg, t.Lanes())
	for i := range lanes {
		lanes[i] = x
	}
	return b.Compute(BuildVector, t.WithLane(lane), lanes...)
}

// Compare emits an integer or floating-point comparison, as the predicate says.
func (b *Builder) Compare(pred ir.Pred, x, y Reg) Reg {
	op := ir.OpICmp
	if pred <= ir.FTrue {
		op = ir.OpFCmp
	}
	return b.define(Instr{Op: Like(op), Pred: pred}, b.Func.Type(x).WithLane(ir.I1), x, y)
}

// Select emits a choice between x, if the condition holds, and y.
func (b *Builder) Select(condition, x, y Reg) Reg {
	return b.Compute(Like(ir.OpSelect), b.Func.Type(x), condition, x, y)
}

// Resize returns x with lanes as wide as t's: as it is, truncated, or extended by ir.OpZExt or ir.OpSExt.
func (b *Builder) Resize(extend ir.Op, t ir.Type, x Reg) Reg {
	from := b.Func.Type(x)
	switch {
	case from.LaneBits() == t.LaneBits():
		return x
	case from.LaneBits() > t.LaneBits():
		extend = ir.OpTrunc
	}
	return b.Compute(Like(extend), from.WithLane(t.Lane()), x)
}

// Cast returns the bits of x as the type t, which has their size.
func (b *Builder) Cast(t ir.Type, x Reg) Reg {
	op := ir.OpBitcast
	switch from := b.Func.Type(x); {
	case from == t:
		return x
	case from.IsPtr() && t.IsInt() && sameShape(from, t):
		op = ir.OpPtrToInt
	case from.IsInt() && t.IsPtr() && sameShape(from, t):
		op = ir.OpIntToPtr
	}
	return b.Compute(Like(op), t, x)
}

// Offset returns the pointer that lies some bytes from base. For 0 it emits nothing.
func (b *Builder) Offset(base Reg, bytes int64) Reg {
	if bytes == 0 {
		return base
	}
	t := b.Func.Type(base)
	return b.Compute(PtrAdd, t, base, b.Int(t.WithLane(b.Func.Target.Layout.IntPtr()), bytes))
}

// Br ends the block with a jump.
func (b *Builder) Br(to *Block) { b.Emit(Instr{Op: Br, Targets: []*Block{to}}, nil) }

// BrCond ends the block with a jump to one of two.
func (b *Builder) BrCond(condition Reg, ifTrue, ifFalse *Block) {
	b.Emit(Instr{Op: BrCond, Targets: []*Block{ifTrue, ifFalse}}, nil, condition)
}
