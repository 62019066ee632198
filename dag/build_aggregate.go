package dag

import (
	"slices"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
)

func lowerType(layout *ir.Layout, t ir.Type) ir.Type {
	if t.IsPtr() {
		return t.WithLane(layout.IntPtr())
	}
	return t
}

// parts is value for any type: the DAG has no aggregates.
func (u *builder) parts(v *ir.Value) []Value {
	if !v.Type.IsAggregate() {
		return []Value{u.value(v)}
	}
	parts, ok := u.aggregates[v]
	switch {
	case ok || lower.CountParts(v.Type) == 0:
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
	parts := make([]Value, lower.CountParts(v.Type))
	for i := range parts {
		parts[i] = u.b.CopyFromReg(int(first) - 1 + i)
	}
	return parts
}

// aggregateOperation builds a pure instruction that takes or gives an aggregate.
func (u *builder) aggregateOperation(v *ir.Value) {
	parts := slices.Clone(u.parts(v.Args[0]))
	switch v.Op {
	case ir.OpExtractValue:
		parts = parts[lower.FirstPart(v.Args[0].Type, v.Args[1:]):][:lower.CountParts(v.Type)]
	case ir.OpInsertValue:
		copy(parts[lower.FirstPart(v.Type, v.Args[2:]):], u.parts(v.Args[1]))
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
