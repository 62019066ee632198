// Package memop is the memory operand that the DAG and the machine IR attach to an access.
//
// An operand never determines the address. It is a set of promises that later passes trust,
// so a false one is a bug even when no byte changes. Promising less is always sound;
// losing Volatile or an ordering is not.
package memop

import "github.com/memfuzz/memfuzz/ir"

// Flags say what kind of access an operand describes.
type Flags uint16

// An atomic update has both Load and Store.
const (
	Load Flags = 1 << iota
	Store
	Volatile
	NonTemporal
	Dereferenceable // the access cannot trap
	Invariant       // the bytes never change
	TargetFlag1
	TargetFlag2
	TargetFlag3
	TargetFlag4
)

// UnknownSize is the Size of an access whose extent is not known, such as a masked one.
const UnknownSize = -1

// BaseKind says what a PointerInfo is relative to.
type BaseKind uint8

// The kinds of base.
const (
	NoBase BaseKind = iota
	IRValue
	StackSlot
	ConstantPool
)

// PointerInfo promises that an access starts Offset bytes from a base, inside the base's object.
type PointerInfo struct {
	Kind BaseKind
	// Base is the pointer in the source function; for a stack slot, its alloca.
	// It is nil where llc names one that the source lacks.
	Base      *ir.Value
	Offset    int64
	AddrSpace int
}

// Operand describes one memory access.
type Operand struct {
	Flags        Flags
	Ordering     ir.Ordering
	Failure      ir.Ordering // cmpxchg only
	SingleThread bool
	Size         int // in bytes, or UnknownSize
	// BaseAlign is the alignment of the address minus Ptr.Offset.
	BaseAlign int
	Ptr       PointerInfo
	AliasTags []ir.Hint
	Ranges    []ir.Range // of the loaded value
}

// Has reports whether any of the flags is set.
func (m *Operand) Has(flags Flags) bool { return m.Flags&flags != 0 }

// IsAtomic reports whether the access has any ordering, even unordered.
func (m *Operand) IsAtomic() bool { return m.Ordering != ir.NotAtomic }

// IsSimple reports whether the access is neither volatile nor atomic.
func (m *Operand) IsSimple() bool { return !m.Has(Volatile) && !m.IsAtomic() }

// Align returns the alignment of the access itself.
func (m *Operand) Align() int { return CommonAlign(m.BaseAlign, m.Ptr.Offset) }

// CommonAlign returns the alignment that remains offset bytes from an address aligned to align.
func CommonAlign(align int, offset int64) int {
	both := int64(align) | offset
	return int(both & -both)
}

// At derives the operand for size bytes that start offset bytes into m's access.
func (m *Operand) At(offset int64, size int) Operand {
	derived := *m
	derived.Size, derived.Ranges = size, nil
	derived.Ptr.Offset += offset
	if m.Ptr.Kind == NoBase {
		derived.BaseAlign = CommonAlign(m.BaseAlign, offset)
	}
	return derived
}
