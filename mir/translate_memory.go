package mir

import (
	"math/bits"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// effect translates an instruction that is neither pure nor a terminator.
func (tr *translator) effect(v *ir.Value) {
	switch v.Op {
	case ir.OpAlloca:
		tr.alloca(v)
	case ir.OpLoad:
		tr.load(v)
	case ir.OpStore:
		tr.store(v)
	case ir.OpAtomicRMW:
		tr.atomicRMW(v)
	case ir.OpCmpXchg:
		addr, expected, replacement := tr.reg(v.Args[0]), tr.reg(v.Args[1]), tr.reg(v.Args[2])
		old, ok := tr.AtomicCmpXchgWithSuccess(addr, expected, replacement, memop.Of(v, tr.layout))
		tr.set(v, old, ok)
	case ir.OpFence:
		tr.Fence(v.Ordering, v.Has(ir.SingleThread))
	case ir.OpMemCpy:
		tr.fill(MemCpy, v)
	case ir.OpMemMove:
		tr.fill(MemMove, v)
	case ir.OpMemSet:
		tr.fill(MemSet, v)
	case ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpAssume:
		// Dropping a promise only makes the program more defined.
	case ir.OpCall:
		tr.unsupported("a call")
	default:
		tr.unsupported("a masked or VP operation")
	}
}

func (tr *translator) alloca(v *ir.Value) {
	size, ok := lower.SlotSize(tr.layout, v)
	if !ok || tr.Block.index != 0 {
		tr.unsupported("an alloca that is not static")
		return
	}
	f := tr.Func
	f.Frame = append(f.Frame, Slot{Size: size, Align: tr.layout.AccessAlign(v), Alloca: v})
	tr.set(v, tr.define(Instr{Op: FrameIndex, Imm: ir.U128(uint64(len(f.Frame) - 1))}, v.Type))
}

// isBare reports whether flags, alignment and pointer info are all that m says.
func isBare(m *memop.Operand) bool { return !m.IsAtomic() && m.AliasTags == nil && m.Ranges == nil }

func (tr *translator) load(v *ir.Value) {
	addr, m, t := tr.reg(v.Args[0]), memop.Of(v, tr.layout), registerType(v.Type)
	switch {
	case t.IsAggregate():
		for _, part := range tr.Func.parts(t) {
			tr.values[v.ID()] = append(tr.values[v.ID()], tr.LoadFromOffset(part.Type, addr, m, int64(part.Offset)))
		}
	case isScalar(t) && t.LaneBits() == 8*m.Size && m.Size < 16 && !isPowerOfTwo(m.Size) && m.IsSimple():
		tr.set(v, tr.loadInPieces(t, addr, m))
	case isBare(&m):
		tr.set(v, tr.Load(t, addr, m.Ptr, m.BaseAlign, m.Flags))
	default:
		tr.set(v, tr.LoadInstr(Load, t, addr, Access{m, t}))
	}
}

// loadInPieces reads an integer of a size that no machine loads, such as an s24, by powers of two.
func (tr *translator) loadInPieces(t ir.Type, addr Reg, m memop.Operand) Reg {
	value := NoReg
	for offset := 0; offset < m.Size; {
		size := 1 << (bits.Len(uint(m.Size-offset)) - 1)
		var piece Reg
		if offset == 0 {
			piece = tr.LoadInstr(ZExtLoad, t, addr, Access{m.At(0, size), ir.Int(8 * size)})
		} else {
			piece = tr.Resize(ir.OpZExt, t, tr.LoadFromOffset(ir.Int(8*size), addr, m, int64(offset)))
		}
		bytesBelow := offset
		if tr.layout.BigEndian {
			bytesBelow = m.Size - offset - size
		}
		if bytesBelow > 0 {
			piece = tr.Binary(ir.OpShl, piece, tr.Int(t, int64(8*bytesBelow)))
		}
		if offset > 0 {
			piece = tr.Binary(ir.OpOr, value, piece)
		}
		value, offset = piece, offset+size
	}
	return value
}

func (tr *translator) store(v *ir.Value) {
	addr, m, t := tr.reg(v.Args[1]), memop.Of(v, tr.layout), registerType(v.Args[0].Type)
	switch {
	case t.IsAggregate():
		values := tr.parts(v.Args[0])
		for i, part := range tr.Func.parts(t) {
			offset := int64(part.Offset)
			tr.StoreInstr(values[i], tr.Offset(addr, offset), Access{m.At(offset, tr.layout.StoreSize(part.Type)), part.Type})
		}
	case isBare(&m):
		tr.Store(tr.reg(v.Args[0]), addr, m.Ptr, m.BaseAlign, m.Flags)
	default:
		tr.StoreInstr(tr.reg(v.Args[0]), addr, Access{m, t})
	}
}

func (tr *translator) atomicRMW(v *ir.Value) {
	if v.RMW.IsFloat() {
		tr.refuseBFloat(v.Type)
	}
	addr, value, m := tr.reg(v.Args[0]), tr.reg(v.Args[1]), memop.Of(v, tr.layout)
	if shorthand := rmwShorthands[v.RMW]; shorthand != nil {
		tr.set(v, shorthand(&tr.Builder, addr, value, m))
		return
	}
	tr.set(v, tr.AtomicRMW(v.RMW, addr, value, m))
}

// fill translates memcpy, memmove and memset.
func (tr *translator) fill(op Opcode, v *ir.Value) {
	access := func(ptr *ir.Value, align int, flags memop.Flags) *Access {
		if v.Has(ir.Volatile) {
			flags |= memop.Volatile
		}
		info := memop.PointerInfo{Kind: memop.IRValue, Base: ptr, AddrSpace: ptr.Type.AddrSpace()}
		return tr.attach(Access{Operand: memop.Operand{Flags: flags, Size: memop.UnknownSize, BaseAlign: max(1, align), Ptr: info}})
	}
	in := Instr{Op: op, Mem: access(v.Args[0], v.Align, memop.Store)}
	if op != MemSet {
		in.From = access(v.Args[1], v.SourceAlign, memop.Load)
	}
	tr.Emit(in, nil, tr.regs(nil, v.Args)...)
}
