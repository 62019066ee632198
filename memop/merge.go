package memop

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// optional are the flags that an access may lose. A wide access has one only if all its parts do.
const optional = NonTemporal | Dereferenceable | Invariant | TargetFlag1 | TargetFlag2 | TargetFlag3 | TargetFlag4

// Object returns the pointer from which p's base is derived by offsets and casts alone,
// or nil if the base is not a known IR value.
func (p PointerInfo) Object() *ir.Value {
	if p.Kind != IRValue || p.Base == nil {
		return nil
	}
	v := p.Base
	for v.Op == ir.OpGEP || v.Op == ir.OpBitcast {
		v = v.Args[0]
	}
	return v
}

// sameObject reports whether every operand has an IR base, and all lead to one object.
func sameObject(operands ...*Operand) bool {
	first := operands[0].Ptr.Object()
	return first != nil && !slices.ContainsFunc(operands[1:], func(m *Operand) bool {
		other := m.Ptr.Object()
		return other != first && (other == nil || other.Global == nil || other.Global != first.Global)
	})
}

// Merge returns the operand for one access of size bytes that replaces the simple accesses
// of parts. The first part is the one at the lowest address.
func Merge(size int, parts ...*Operand) Operand {
	lowest := parts[0]
	wide := lowest.At(0, size)
	for _, part := range parts[1:] {
		wide.Flags &^= optional &^ part.Flags
		wide.AliasTags = commonTags(wide.AliasTags, part.AliasTags)
	}
	// Neighbouring objects, such as two stack slots, have no base in common.
	if !sameObject(parts...) {
		wide.Ptr, wide.BaseAlign = PointerInfo{AddrSpace: lowest.Ptr.AddrSpace}, lowest.Align()
	}
	return wide
}

// Share makes m stand for other too, which describes an access to the same bytes:
// it keeps the better alignment, and only the hints that both give.
func (m *Operand) Share(other *Operand) {
	if other.Align() > m.Align() {
		m.BaseAlign, m.Ptr = other.BaseAlign, other.Ptr
	}
	m.AliasTags = commonTags(m.AliasTags, other.AliasTags)
	if !slices.Equal(m.Ranges, other.Ranges) {
		m.Ranges = nil
	}
}

func commonTags(a, b []ir.Hint) []ir.Hint {
	var common []ir.Hint
	for _, tag := range a {
		if slices.Contains(b, tag) {
			common = append(common, tag)
		}
	}
	return common
}
