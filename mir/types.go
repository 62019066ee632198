package mir

import (
	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
)

// registerType returns the type of the register that holds a scalar or vector of the IR type t.
func registerType(t ir.Type) ir.Type {
	if t.IsFloat() {
		return t.WithLane(ir.Int(t.LaneBits()))
	}
	return t
}

// FloatType returns the type as which a floating-point opcode reads a register of type t,
// or ir.Void if no float has that width.
//
// Not for users: it is exported for memfuzz's own packages.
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

// parts lists the scalars and vectors of an IR type, each of which takes a register.
func (f *Func) parts(t ir.Type) []lower.Part {
	return f.partsIn(make([]lower.Part, 0, 2), t) // on the caller's stack, since this is inlined
}

func (f *Func) partsIn(buffer []lower.Part, t ir.Type) []lower.Part {
	parts := lower.AppendParts(buffer, f.Target.Layout, t, 0)
	for i := range parts {
		parts[i].Type = registerType(parts[i].Type)
	}
	return parts
}

func isRegisterType(t ir.Type) bool {
	return !t.IsScalable() && (t.IsPtr() || t.IsInt() && t.LaneBits() > 0)
}

func isScalar(t ir.Type) bool { return t.IsInt() && !t.IsVector() }

func isPointer(t ir.Type) bool { return t.IsPtr() && !t.IsVector() }

func sameShape(a, b ir.Type) bool { return a.WithLane(ir.I1) == b.WithLane(ir.I1) }
