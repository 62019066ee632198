package combine

import (
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
)

// mirAccess is an instruction that touches or orders memory, with its address taken apart.
type mirAccess struct {
	*mir.Instr
	position int // in the block
	base     mirBase
	offset   int64
}

// mirBase is what an address is a constant distance from: a global, or else a register.
type mirBase struct {
	global *ir.Global
	reg    mir.Reg
}

func appendMIRAccesses(accesses []mirAccess, f *mir.Func, block *mir.Block) []mirAccess {
	for i, in := range block.Instrs {
		if in.Mem == nil {
			continue
		}
		a := mirAccess{Instr: in, position: i}
		if addr := in.Address(); addr != mir.NoReg {
			a.base, a.offset = mirSplitAddress(f, addr)
		}
		accesses = append(accesses, a)
	}
	return accesses
}

// mirAddressDepth bounds the additions that are peeled from an address.
const mirAddressDepth = 6

// mirSplitAddress peels constant additions only: a sum with a variable is a base of its own.
func mirSplitAddress(f *mir.Func, addr mir.Reg) (base mirBase, offset int64) {
	for range mirAddressDepth {
		def := f.Def(addr)
		if def.Op != mir.PtrAdd || f.Def(def.Uses[1]).Op != mir.Constant {
			break
		}
		addr, offset = def.Uses[0], offset+int64(f.Def(def.Uses[1]).Imm.Lo)
	}
	offset = int64(ir.U128(uint64(offset)).SignExtend(f.Target.Layout.PtrBits).Lo)
	if def := f.Def(addr); def.Op == mir.GlobalValue {
		return mirBase{global: def.Global.Variable()}, offset
	}
	return mirBase{reg: addr}, offset
}

// isBarrier reports whether no store may sink past a, whatever their addresses.
func (a *mirAccess) isBarrier() bool {
	switch a.Op {
	case mir.Load, mir.SExtLoad, mir.ZExtLoad, mir.Store:
		return !a.Mem.IsSimple()
	}
	return true
}

// isWholeStore reports whether a is a simple store of a scalar in whole bytes, without truncation.
func (a *mirAccess) isWholeStore(f *mir.Func) bool {
	return a.Op == mir.Store && a.Mem.IsSimple() && a.Mem.Type == ir.Int(8*a.Mem.Size) && f.Type(a.Uses[0]) == a.Mem.Type
}

// mirMayAlias reports whether a store and another load or store may touch the same byte.
func mirMayAlias(f *mir.Func, store, other *mirAccess) bool {
	switch {
	case other.Mem.Has(memop.Invariant):
		return false
	case store.base == other.base:
		distance := other.offset - store.offset
		return distance < int64(store.Mem.Size) && distance > -int64(other.Mem.Size)
	case store.base.global != nil || other.base.global != nil:
		return store.base.global == nil || other.base.global == nil
	}
	x, y := f.Def(store.base.reg), f.Def(other.base.reg)
	if x.Op == mir.FrameIndex && y.Op == mir.FrameIndex {
		return x.Imm == y.Imm
	}
	return !f.Target.Hooks.IRAliasAnalysis || !mirInDistinctObjects(store.Mem.Ptr, other.Mem.Ptr)
}

// mirInDistinctObjects reports whether the IR shows that one pointer leads into an alloca, and the other does not.
func mirInDistinctObjects(a, b memop.PointerInfo) bool {
	x, y := a.Object(), b.Object()
	return x != nil && y != nil && (x.Op == ir.OpAlloca || y.Op == ir.OpAlloca) && sourceSeparates(x, y)
}

// mirWideAccess returns the operand for one store of all the members' bytes, which start at lowest.
func mirWideAccess(lowest *mirAccess, members []mirAccess) mir.Access {
	size := len(members) * lowest.Mem.Size
	wide := mir.Access{Operand: lowest.Mem.At(0, size), Type: ir.Int(8 * size)}
	wide.AliasTags = nil
	for _, m := range members {
		wide.Flags &= m.Mem.Flags
	}
	return wide
}
