package dag

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// maxParts bounds the scalars and vectors of one aggregate, each of which becomes a node.
const maxParts = 1024

// part is a scalar or vector inside a value. The DAG has no aggregates.
type part struct {
	typ    ir.Type
	offset int // in memory
}

func lowerType(layout *ir.Layout, t ir.Type) ir.Type {
	if t.IsPtr() {
		return t.WithLane(layout.IntPtr())
	}
	return t
}

func appendParts(parts []part, layout *ir.Layout, t ir.Type, offset int) []part {
	switch {
	case countParts(t) == 0:
		return parts
	case !t.IsAggregate():
		return append(parts, part{lowerType(layout, t), offset})
	}
	for i := range t.Len() {
		parts = appendParts(parts, layout, t.Member(i), offset+layout.Offset(t, i))
	}
	return parts
}

// countParts returns how many parts t has, or some number above maxParts.
func countParts(t ir.Type) int {
	switch t.Kind() {
	case ir.VoidKind:
		return 0
	case ir.ArrayKind:
		return min(t.Len(), maxParts+1) * min(countParts(t.Member(0)), maxParts+1)
	case ir.StructKind:
		return partsBefore(t, t.Len())
	}
	return 1
}

func partsBefore(t ir.Type, member int) int {
	count := 0
	for i := range member {
		count += countParts(t.Member(i))
	}
	return count
}

// parts is value for any type.
func (u *builder) parts(v *ir.Value) []Value {
	if !v.Type.IsAggregate() {
		return []Value{u.value(v)}
	}
	parts, ok := u.aggregates[v]
	switch {
	case ok || countParts(v.Type) == 0:
	case v.Op.IsConstant():
		for i := range v.Type.Len() {
			parts = append(parts, u.parts(v.Member(i))...)
		}
	default:
		parts = u.readRegisters(v, u.known[v.ID()].register)
	}
	return parts
}

func (u *builder) defineParts(v *ir.Value, parts []Value) {
	if !v.Type.IsAggregate() {
		u.define(v, parts[0])
		return
	}
	if u.aggregates == nil {
		u.aggregates = map[*ir.Value][]Value{}
	}
	u.aggregates[v] = parts
}

func (u *builder) readRegisters(v *ir.Value, first int32) []Value {
	parts := make([]Value, countParts(v.Type))
	for i := range parts {
		parts[i] = u.b.CopyFromReg(int(first) - 1 + i)
	}
	return parts
}

// firstPart returns where the member that indices lead to starts among the parts of t.
func firstPart(t ir.Type, indices []*ir.Value) int {
	first := 0
	for _, index := range indices {
		first += partsBefore(t, int(index.Bits.Lo))
		t = t.Member(int(index.Bits.Lo))
	}
	return first
}

// aggregateOperation builds a pure instruction that takes or gives an aggregate.
func (u *builder) aggregateOperation(v *ir.Value) {
	parts := slices.Clone(u.parts(v.Args[0]))
	switch v.Op {
	case ir.OpExtractValue:
		parts = parts[firstPart(v.Args[0].Type, v.Args[1:]):][:countParts(v.Type)]
	case ir.OpInsertValue:
		copy(parts[firstPart(v.Type, v.Args[2:]):], u.parts(v.Args[1]))
	case ir.OpFreeze:
		for i, p := range parts {
			parts[i] = u.b.Compute(ir.OpFreeze, p.Type(), p)
		}
	case ir.OpSelect:
		condition, others := parts[0], u.parts(v.Args[2])
		parts = slices.Clone(u.parts(v.Args[1]))
		for i, p := range parts {
			parts[i] = u.b.Compute(ir.OpSelect, p.Type(), condition, p, others[i])
		}
	}
	u.defineParts(v, parts)
}
