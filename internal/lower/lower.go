// Package lower holds what the builders of the DAG and of machine IR both make of the IR: aggregates
// split into parts, addresses as sums, and allocas as slots. The oracle must not import it.
package lower

import "github.com/memfuzz/memfuzz/ir"

// MaxParts bounds the parts of an aggregate that is split, since each takes a node or a register.
const MaxParts = 16384

// Part is a scalar or vector inside a value.
type Part struct {
	Type   ir.Type
	Offset int // in memory
}

// AppendParts appends, in order, the parts of a t that lies at offset.
func AppendParts(parts []Part, layout ir.Layout, t ir.Type, offset int) []Part {
	switch {
	case CountParts(t) == 0:
		return parts
	case !t.IsAggregate():
		return append(parts, Part{t, offset})
	}
	for i, within := range layout.Offsets(t) {
		parts = AppendParts(parts, layout, t.Member(i), offset+within)
	}
	return parts
}

// CountParts returns how many parts t has, or some number above MaxParts.
func CountParts(t ir.Type) int {
	switch t.Kind() {
	case ir.VoidKind:
		return 0
	case ir.ArrayKind:
		return min(t.Len(), MaxParts+1) * min(CountParts(t.Member(0)), MaxParts+1)
	case ir.StructKind:
		return partsBefore(t, t.Len())
	}
	return 1
}

func partsBefore(t ir.Type, member int) int {
	count := 0
	for i := range member {
		count += CountParts(t.Member(i))
	}
	return count
}

// FirstPart returns where the member that constant indices lead to starts among the parts of t.
func FirstPart(t ir.Type, indices []*ir.Value) int {
	first := 0
	for _, index := range indices {
		first += partsBefore(t, int(index.Bits.Lo))
		t = t.Member(int(index.Bits.Lo))
	}
	return first
}

// Indices calls add for each index of a getelementptr that is not a scalar constant, and returns the bytes
// that the others come to. If those are added last, neighbouring elements differ only in their final addition.
func Indices(layout ir.Layout, gep *ir.Value, add func(index *ir.Value, stride int64)) (offset int64) {
	elem := gep.Elem
	for i, index := range gep.Args[1:] {
		var stride int
		switch {
		case i == 0:
			stride = layout.Stride(elem)
		case elem.Kind() == ir.StructKind:
			if index.Type.IsVector() {
				index = index.Member(0)
			}
			field := int(index.Bits.Lo)
			offset, elem = offset+int64(layout.Offset(elem, field)), elem.Member(field)
			continue
		case elem.IsVector():
			stride = layout.LaneStride(elem)
			elem = elem.Lane()
		default:
			elem = elem.Member(0)
			stride = layout.Stride(elem)
		}
		if index.Op == ir.OpConst {
			offset += index.Int64() * int64(stride)
		} else {
			add(index, int64(stride))
		}
	}
	return offset
}

// SlotSize returns the bytes of an alloca, if their number is constant and small enough for a slot in the frame.
func SlotSize(layout ir.Layout, alloca *ir.Value) (size int, ok bool) {
	const maxCount = 1 << 24
	size = layout.Stride(alloca.Elem)
	if len(alloca.Args) == 0 {
		return size, true
	}
	count := alloca.Args[0]
	return size * int(count.Bits.Lo), count.Op == ir.OpConst && count.Bits.Less(ir.U128(maxCount))
}
