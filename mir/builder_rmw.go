package mir

import (
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// AtomicRMWXchg is AtomicRMW for an exchange.
func (b *Builder) AtomicRMWXchg(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWXchg, addr, value, m)
}

// AtomicRMWAdd is AtomicRMW for an addition.
func (b *Builder) AtomicRMWAdd(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWAdd, addr, value, m)
}

// AtomicRMWSub is AtomicRMW for a subtraction.
func (b *Builder) AtomicRMWSub(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWSub, addr, value, m)
}

// AtomicRMWAnd is AtomicRMW for old & value.
func (b *Builder) AtomicRMWAnd(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWAnd, addr, value, m)
}

// AtomicRMWNand is AtomicRMW for ^(old & value).
func (b *Builder) AtomicRMWNand(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWNand, addr, value, m)
}

// AtomicRMWOr is AtomicRMW for old | value.
func (b *Builder) AtomicRMWOr(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWOr, addr, value, m)
}

// AtomicRMWXor is AtomicRMW for old ^ value.
func (b *Builder) AtomicRMWXor(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWXor, addr, value, m)
}

// AtomicRMWMax is AtomicRMW for the signed maximum.
func (b *Builder) AtomicRMWMax(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWMax, addr, value, m)
}

// AtomicRMWMin is AtomicRMW for the signed minimum.
func (b *Builder) AtomicRMWMin(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWMin, addr, value, m)
}

// AtomicRMWUMax is AtomicRMW for the unsigned maximum.
func (b *Builder) AtomicRMWUMax(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWUMax, addr, value, m)
}

// AtomicRMWUMin is AtomicRMW for the unsigned minimum.
func (b *Builder) AtomicRMWUMin(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWUMin, addr, value, m)
}

// AtomicRMWFAdd is AtomicRMW for a floating-point addition.
func (b *Builder) AtomicRMWFAdd(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWFAdd, addr, value, m)
}

// AtomicRMWFSub is AtomicRMW for a floating-point subtraction.
func (b *Builder) AtomicRMWFSub(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWFSub, addr, value, m)
}

// AtomicRMWFMax is AtomicRMW for the maximum that ignores a NaN.
func (b *Builder) AtomicRMWFMax(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWFMax, addr, value, m)
}

// AtomicRMWFMin is AtomicRMW for the minimum that ignores a NaN.
func (b *Builder) AtomicRMWFMin(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWFMin, addr, value, m)
}

// AtomicRMWFMaximum is AtomicRMW for the maximum that keeps a NaN.
func (b *Builder) AtomicRMWFMaximum(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWFMaximum, addr, value, m)
}

// AtomicRMWFMinimum is AtomicRMW for the minimum that keeps a NaN.
func (b *Builder) AtomicRMWFMinimum(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWFMinimum, addr, value, m)
}

// AtomicRMWUSubCond is AtomicRMW for a subtraction that is left out if it would borrow.
func (b *Builder) AtomicRMWUSubCond(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWUSubCond, addr, value, m)
}

// AtomicRMWUSubSat is AtomicRMW for a subtraction that stops at 0.
func (b *Builder) AtomicRMWUSubSat(addr, value Reg, m memop.Operand) Reg {
	return b.AtomicRMW(ir.RMWUSubSat, addr, value, m)
}

// rmwShorthands has no entry for uinc_wrap and udec_wrap, which have no shorthand in LLVM either.
var rmwShorthands = [...]func(*Builder, Reg, Reg, memop.Operand) Reg{
	ir.RMWXchg:     (*Builder).AtomicRMWXchg,
	ir.RMWAdd:      (*Builder).AtomicRMWAdd,
	ir.RMWSub:      (*Builder).AtomicRMWSub,
	ir.RMWAnd:      (*Builder).AtomicRMWAnd,
	ir.RMWNand:     (*Builder).AtomicRMWNand,
	ir.RMWOr:       (*Builder).AtomicRMWOr,
	ir.RMWXor:      (*Builder).AtomicRMWXor,
	ir.RMWMax:      (*Builder).AtomicRMWMax,
	ir.RMWMin:      (*Builder).AtomicRMWMin,
	ir.RMWUMax:     (*Builder).AtomicRMWUMax,
	ir.RMWUMin:     (*Builder).AtomicRMWUMin,
	ir.RMWFAdd:     (*Builder).AtomicRMWFAdd,
	ir.RMWFSub:     (*Builder).AtomicRMWFSub,
	ir.RMWFMax:     (*Builder).AtomicRMWFMax,
	ir.RMWFMin:     (*Builder).AtomicRMWFMin,
	ir.RMWFMaximum: (*Builder).AtomicRMWFMaximum,
	ir.RMWFMinimum: (*Builder).AtomicRMWFMinimum,
	ir.RMWUSubCond: (*Builder).AtomicRMWUSubCond,
	ir.RMWUSubSat:  (*Builder).AtomicRMWUSubSat,
}
