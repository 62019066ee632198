package mir

import "github.com/memfuzz/memfuzz/ir"

// registerType returns the type of the register that holds a scalar or vector of the IR type t.
func registerType(t ir.Type) ir.Type {
	if t.IsFloat() {
		return t.WithLane(ir.Int(t.LaneBits()))
	}
	return t
}

// FloatType returns the type as which a floating-point opcode reads a register of type t,
// or ir.Void if no float has that width.
func FloatType(t ir.Type) ir.Type {
	switch t.Lane() {
	case ir.I16:
		return t.WithLane(ir.Half)
	case ir.I32:
		return t.WithLane(ir.Float)
	case ir.I64:
		return t.WithLane(ir.Double)
	}
	return ir.Void
}

// partTypes returns the types of the registers that together hold a value of the IR type t:
// one for each scalar or vector in it, in order.
func partTypes(t ir.Type) []ir.Type { return appendParts(nil, t) }

func appendParts(parts []ir.Type, t ir.Type) []ir.Type {
	if t == ir.Void {
		return parts
	}
	if !t.IsAggregate() {
		return append(parts, registerType(t))
	}
	for i := range t.Len() {
		parts = appendParts(parts, t.Member(i))
	}
	return parts
}

// argumentTypes returns the parts of all of source's parameters, which Argument counts through.
func argumentTypes(source *ir.Func) []ir.Type {
	parts := make([]ir.Type, 0, len(source.Params))
	for _, p := range source.Params {
		parts = appendParts(parts, p.Type)
	}
	return parts
}

// countParts is len(partTypes(t)), without the work of listing a large array.
func countParts(t ir.Type) int {
	switch t.Kind() {
	case ir.VoidKind:
		return 0
	case ir.ArrayKind:
		return t.Len() * countParts(t.Member(0))
	case ir.StructKind:
		n := 0
		for i := range t.Len() {
			n += countParts(t.Member(i))
		}
		return n
	}
	return 1
}

// appendOffsets appends where in memory each part of a t at base starts.
func appendOffsets(offsets []int64, t ir.Type, base int, layout ir.Layout) []int64 {
	if !t.IsAggregate() {
		return append(offsets, int64(base))
	}
	for i := range t.Len() {
		offsets = appendOffsets(offsets, t.Member(i), base+layout.Offset(t, i), layout)
	}
	return offsets
}

func isRegisterType(t ir.Type) bool {
	return !t.IsScalable() && (t.IsPtr() || t.IsInt() && t.LaneBits() > 0)
}

func isScalar(t ir.Type) bool { return t.IsInt() && !t.IsVector() }

func isPointer(t ir.Type) bool { return t.IsPtr() && !t.IsVector() }

func sameShape(a, b ir.Type) bool { return a.WithLane(ir.I1) == b.WithLane(ir.I1) }
