package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
)

// FromMIR prepares verified machine IR. The error is an *Undecided.
//
// Bits that machine IR leaves undefined, such as the upper ones of G_ANYEXT, are given junk values:
// a legalizer computes with them and then masks them off, which undef bits would not survive.
func FromMIR(f *mir.Func) (*Program, error) {
	l, params := newLowering(f.Source, f.Target)
	b := mirBody{lowering: l, f: f, regs: l.scratch.regs.Take(f.NumRegs())}
	b.bindRegisters(params)
	b.firstBlock = label(len(l.labels))
	for range f.Blocks {
		l.newLabel()
	}
	for _, block := range f.Blocks {
		l.place(b.labelOf(block))
		for _, in := range block.Instrs {
			if b.err == nil {
				b.instruction(block, in)
			}
		}
	}
	return l.finish()
}

type mirBody struct {
	*lowering
	f          *mir.Func
	regs       []reg
	firstBlock label
	// incoming holds the register in which predecessors leave each phi's next value.
	incoming map[*mir.Instr]reg
}

// bindRegisters gives every virtual register its words. Arguments, constants and addresses need no step.
func (b *mirBody) bindRegisters(params []reg) {
	arguments, slots := b.scratch.regs.Take(len(params))[:0], b.scratch.regs.Take(len(b.f.Frame))[:0]
	for _, p := range params {
		arguments = b.appendLeaves(arguments, p)
	}
	for _, slot := range b.f.Frame {
		slots = append(slots, b.newReg(ir.Ptr))
		s := b.emit(ir.OpAlloca, slots[len(slots)-1])
		s.imm, s.align = int64(slot.Size), int32(slot.Align)
	}
	for in := range b.f.Instrs() {
		for _, r := range in.Defs {
			switch t := b.f.Type(r); in.Op {
			case mir.Argument:
				b.regs[r] = b.view(arguments[in.Imm.Lo], t)
			case mir.Constant:
				if b.regs[r] = b.newReg(t); b.err == nil {
					b.words[b.regs[r].at].Bits = in.Imm
				}
			case mir.FrameIndex:
				b.regs[r] = slots[in.Imm.Lo]
			case mir.GlobalValue:
				b.regs[r] = b.immediate(t, ir.U128(b.globals.address(b.lowering, in.Global)))
			default:
				b.regs[r] = b.newReg(t)
			}
		}
	}
}

// view returns r's words as another type with the same lanes.
func (b *mirBody) view(r reg, t ir.Type) reg { return b.part(r, 0, t) }

func (b *mirBody) asFloat(r reg) reg { return b.view(r, mir.FloatType(r.typ)) }

func (b *mirBody) labelOf(block *mir.Block) label { return b.firstBlock + label(block.Index()) }

func (b *mirBody) incomingOf(phi *mir.Instr) reg {
	if b.incoming == nil {
		b.incoming = map[*mir.Instr]reg{}
	}
	if _, ok := b.incoming[phi]; !ok {
		b.incoming[phi] = b.newReg(b.regs[phi.Defs[0]].typ)
	}
	return b.incoming[phi]
}

func (b *mirBody) instruction(block *mir.Block, in *mir.Instr) {
	var dst reg
	if len(in.Defs) > 0 {
		dst = b.regs[in.Defs[0]]
	}
	args := make([]reg, 0, 4)
	for _, r := range in.Uses {
		args = append(args, b.regs[r])
	}
	switch op := in.Op; {
	case op.IR() != ir.OpInvalid:
		b.likeIR(in, dst, args)
	case op == mir.Argument, op == mir.Constant, op == mir.FrameIndex, op == mir.GlobalValue:
	case op == mir.ImplicitDef:
		b.emit(ir.OpFreeze, dst, b.constant(ir.Undef(dst.typ)))
	case op == mir.Copy:
		b.emit(opMove, dst, args[0])
	case op == mir.Phi:
		b.emit(opMove, dst, b.incomingOf(in))
	case op.IsArithmetic():
		b.arithmetic(in, dst, args)
	case op.IsRegrouping():
		b.regroup(in, dst, args)
	case op.IsTerminator():
		b.terminator(block, in, args)
	default:
		b.memoryStep(in, dst, args)
	}
}

func (b *mirBody) terminator(from *mir.Block, in *mir.Instr, args []reg) {
	switch {
	case in.Op == mir.Unreachable:
		b.emit(ir.OpUnreachable, reg{})
	case in.Op == mir.Return && len(args) > 1:
		b.emit(ir.OpRet, reg{}, b.compute(opMove, b.f.Source.Result, args...))
	case in.Op == mir.Return:
		b.emit(ir.OpRet, reg{}, args...)
	default:
		targets := make([]label, len(in.Targets))
		for i, to := range in.Targets {
			targets[i] = b.labelOf(to)
			for k := 0; to.Instrs[k].Op == mir.Phi; k++ {
				phi := to.Instrs[k]
				b.emit(opMove, b.incomingOf(phi), b.regs[phi.Uses[slices.Index(phi.Targets, from)]])
			}
		}
		b.emit(ir.OpBr, reg{}, args...).targets = targets
	}
}

func (b *mirBody) memoryStep(in *mir.Instr, dst reg, args []reg) {
	claim := &in.Mem.Operand
	switch in.Op {
	case mir.Load, mir.SExtLoad, mir.ZExtLoad:
		b.loadInto(dst, in, args[0])
	case mir.Store:
		b.access(ir.OpStore, claim, reg{}, b.narrowed(args[0], in.Mem.Type), args[1])
	case mir.AtomicRMW:
		value := b.narrowed(args[1], in.Mem.Type)
		if in.RMW.IsFloat() {
			value = b.asFloat(value)
		}
		old := b.newReg(value.typ)
		b.access(ir.OpAtomicRMW, claim, old, args[0], value).rmw = in.RMW
		b.convert(dst, old, opAnyExtend)
	case mir.AtomicCmpXchg, mir.AtomicCmpXchgWithSuccess:
		expected, replacement := b.narrowed(args[1], in.Mem.Type), b.narrowed(args[2], in.Mem.Type)
		both := b.newReg(ir.Vector(2, expected.typ))
		b.access(ir.OpCmpXchg, claim, both, args[0], expected, replacement)
		// The targets that widen a cmpxchg's registers compare its result as zero-extended.
		b.convert(dst, b.view(both, expected.typ), ir.OpZExt)
		if len(in.Defs) > 1 {
			b.emit(opMove, b.regs[in.Defs[1]], b.part(both, 1, ir.I1))
		}
	case mir.MemCpy:
		b.access(ir.OpMemCpy, claim, reg{}, args...)
	case mir.MemMove:
		b.access(ir.OpMemMove, claim, reg{}, args...)
	case mir.MemSet:
		b.access(ir.OpMemSet, claim, reg{}, args...)
	default:
		b.access(ir.OpFence, claim, reg{})
	}
}

// heldType returns the type as which memory of the given type is moved to or from r.
// Where the register is wider, the two have the same lane count or the same lanes.
func (b *mirBody) heldType(r reg, memory ir.Type) ir.Type {
	switch {
	case memory == r.typ, b.layout.Bits(memory) == b.layout.Bits(r.typ):
		return r.typ
	case !r.typ.IsVector():
		return ir.Int(b.layout.Bits(memory))
	case memory.Lanes() != r.typ.Lanes() && memory.Lane() != r.typ.Lane():
		b.unsupported("a vector access whose memory has other lanes than its register")
	}
	return memory
}

func (b *mirBody) loadInto(dst reg, in *mir.Instr, address reg) {
	held := b.heldType(dst, in.Mem.Type)
	if held == dst.typ {
		b.access(ir.OpLoad, &in.Mem.Operand, dst, address)
		return
	}
	loaded := b.newReg(held)
	b.access(ir.OpLoad, &in.Mem.Operand, loaded, address)
	switch {
	case held.Lanes() != dst.typ.Lanes():
		b.emit(ir.OpFreeze, dst, b.constant(ir.Undef(dst.typ)))
		b.emit(opMove, b.view(dst, held), loaded)
	case in.Op == mir.SExtLoad:
		b.convert(dst, loaded, ir.OpSExt)
	case in.Op == mir.ZExtLoad:
		b.convert(dst, loaded, ir.OpZExt)
	default:
		b.convert(dst, loaded, opAnyExtend)
	}
}

// narrowed returns the part of a register that goes to memory of the given type.
func (b *mirBody) narrowed(r reg, memory ir.Type) reg {
	held := b.heldType(r, memory)
	if held.Lanes() != r.typ.Lanes() {
		return b.view(r, held)
	}
	return b.resized(r, held, opAnyExtend)
}
