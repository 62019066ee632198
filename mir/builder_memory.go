package mir

import (
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

func (b *Builder) attach(m Access) *Access {
	attached := b.Func.storage.accesses.New()
	*attached = m
	return attached
}

func (b *Builder) plainAccess(t ir.Type, ptr memop.PointerInfo, align int, flags memop.Flags) Access {
	size := b.Func.Target.Layout.StoreSize(t)
	return Access{memop.Operand{Flags: flags, Size: size, BaseAlign: align, Ptr: ptr}, t}
}

// Load emits a G_LOAD of a whole t and makes its memory operand. The flags must not include memop.Store.
func (b *Builder) Load(t ir.Type, addr Reg, ptr memop.PointerInfo, align int, flags memop.Flags) Reg {
	return b.LoadInstr(Load, t, addr, b.plainAccess(t, ptr, align, flags|memop.Load))
}

// LoadInstr emits a Load, SExtLoad or ZExtLoad with the given memory operand.
func (b *Builder) LoadInstr(op Opcode, t ir.Type, addr Reg, m Access) Reg {
	return b.define(Instr{Op: op, Mem: b.attach(m)}, t, addr)
}

// LoadFromOffset emits a G_LOAD of a t that lies offset bytes from base, whose memory operand is m.
func (b *Builder) LoadFromOffset(t ir.Type, base Reg, m memop.Operand, offset int64) Reg {
	derived := m.At(offset, b.Func.Target.Layout.StoreSize(t))
	return b.LoadInstr(Load, t, b.Offset(base, offset), Access{derived, t})
}

// Store emits a G_STORE of the whole value and makes its memory operand. The flags must not include memop.Load.
func (b *Builder) Store(value, addr Reg, ptr memop.PointerInfo, align int, flags memop.Flags) {
	b.StoreInstr(value, addr, b.plainAccess(b.Func.Type(value), ptr, align, flags|memop.Store))
}

// StoreInstr emits a G_STORE with the given memory operand. It truncates a value that is wider than the memory.
func (b *Builder) StoreInstr(value, addr Reg, m Access) {
	b.Emit(Instr{Op: Store, Mem: b.attach(m)}, nil, value, addr)
}

// AtomicCmpXchg emits a strong compare-and-exchange and returns the old value.
func (b *Builder) AtomicCmpXchg(addr, expected, replacement Reg, m memop.Operand) Reg {
	t := b.Func.Type(expected)
	return b.define(Instr{Op: AtomicCmpXchg, Mem: b.attach(Access{m, t})}, t, addr, expected, replacement)
}

// AtomicCmpXchgWithSuccess is AtomicCmpXchg that also returns an s1: whether the value was replaced.
func (b *Builder) AtomicCmpXchgWithSuccess(addr, expected, replacement Reg, m memop.Operand) (old, ok Reg) {
	t := b.Func.Type(expected)
	old, ok = b.Func.NewReg(t), b.Func.NewReg(ir.I1)
	in := Instr{Op: AtomicCmpXchgWithSuccess, Mem: b.attach(Access{m, t})}
	if b.Emit(in, []Reg{old, ok}, addr, expected, replacement) == nil {
		return NoReg, NoReg
	}
	return old, ok
}

// Fence emits a G_FENCE.
func (b *Builder) Fence(ordering ir.Ordering, singleThread bool) {
	m := memop.Operand{Ordering: ordering, SingleThread: singleThread}
	b.Emit(Instr{Op: Fence, Mem: b.attach(Access{Operand: m})}, nil)
}

// AtomicRMW emits an atomic read-modify-write and returns the old value.
func (b *Builder) AtomicRMW(op ir.RMW, addr, value Reg, m memop.Operand) Reg {
	t := b.Func.Type(value)
	return b.define(Instr{Op: AtomicRMW, RMW: op, Mem: b.attach(Access{m, t})}, t, addr, value)
}
