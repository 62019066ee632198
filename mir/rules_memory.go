package mir

import (
	"errors"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

const loadAndStore = memop.Load | memop.Store

func isPowerOfTwo(n int) bool { return n > 0 && n&(n-1) == 0 }

// checkAccess checks what all loads, stores and atomic updates have in common.
func (f *Func) checkAccess(in *Instr, register ir.Type, direction memop.Flags) error {
	m := in.Mem
	switch {
	case !isPointer(f.Type(in.Address())):
		return errors.New("the address must be a single pointer")
	case m == nil || in.From != nil:
		return errors.New("it must have exactly one memory operand")
	case m.Flags&loadAndStore != direction:
		return errors.New("the memory operand has the wrong direction")
	case !isRegisterType(m.Type) || m.Size != (f.bits(m.Type)+7)/8:
		return errors.New("the memory operand's size must be that of its type")
	case !isPowerOfTwo(m.BaseAlign):
		return errors.New("the alignment must be a power of two")
	case m.Size > (f.bits(register)+7)/8:
		return errors.New("the memory must not be wider than the register")
	}
	return nil
}

func loads(f *Func, in *Instr) error {
	t := f.result(in)
	if err := f.checkAccess(in, t, memop.Load); err != nil {
		return err
	}
	if in.Op != Load && f.bits(in.Mem.Type) >= f.bits(t) {
		return errors.New("an extending load must widen")
	}
	return require(canOrderLoad(in.Mem.Ordering), "a load cannot release")
}

func canOrderLoad(o ir.Ordering) bool { return o != ir.Release && o != ir.AcqRel }

func stores(f *Func, in *Instr) error {
	if err := f.checkAccess(in, f.operand(in, 0), memop.Store); err != nil {
		return err
	}
	return require(in.Mem.Ordering != ir.Acquire && in.Mem.Ordering != ir.AcqRel, "a store cannot acquire")
}

func updates(f *Func, in *Instr) error {
	t := f.result(in)
	if err := f.checkAccess(in, t, loadAndStore); err != nil {
		return err
	}
	switch {
	case !f.allAre(t, in.Uses[1:]):
		return errors.New("the old value and the operands must have one type")
	case !in.RMW.IsValid() || in.RMW.IsFloat() && FloatType(t) == ir.Void || in.RMW != ir.RMWXchg && t.IsPtr():
		return errors.New("the operation does not suit the type")
	}
	return require(in.Mem.Ordering.AtLeast(ir.Monotonic), "the memory operand must be atomic, and monotonic or stronger")
}

func exchanges(f *Func, in *Instr) error {
	if err := updates(f, in); err != nil {
		return err
	}
	if f.result(in).IsVector() || len(in.Defs) > 1 && !isScalar(f.Type(in.Defs[1])) {
		return errors.New("the results must be scalars")
	}
	return require(in.Mem.Failure.AtLeast(ir.Monotonic) && canOrderLoad(in.Mem.Failure), "the failure ordering must be monotonic, acquire or seq_cst")
}

func fills(f *Func, in *Instr) error {
	copies := in.Op != MemSet
	if in.Mem == nil || copies != (in.From != nil) {
		return errors.New("it must have one memory operand for each address")
	}
	if !in.Mem.Has(memop.Store) || copies && !in.From.Has(memop.Load) {
		return errors.New("a memory operand has the wrong direction")
	}
	if !isPowerOfTwo(in.Mem.BaseAlign) || copies && !isPowerOfTwo(in.From.BaseAlign) {
		return errors.New("the alignment must be a power of two")
	}
	source := f.operand(in, 1)
	return require(isPointer(f.operand(in, 0)) && (copies && isPointer(source) || !copies && isScalar(source)) && isScalar(f.operand(in, 2)),
		"it takes a pointer, a pointer or byte, and a scalar length")
}

func fences(_ *Func, in *Instr) error {
	return require(in.Mem != nil && in.Mem.Ordering > ir.Monotonic && in.Mem.Ordering <= ir.SeqCst, "a fence must acquire or release")
}
