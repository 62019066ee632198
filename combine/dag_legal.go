package combine

import (
	"slices"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// maxConstantBits is the width of an ir.Uint128.
const maxConstantBits = 128

// isMachineWidth reports whether bits is a power-of-two number of bytes.
func isMachineWidth(bits int) bool { return bits >= 8 && bits&(bits-1) == 0 }

// isScalarInt reports whether t is an integer that a constant can hold.
func isScalarInt(t ir.Type) bool {
	return t.IsInt() && !t.IsVector() && t.LaneBits() <= maxConstantBits
}

// hasByteLanes reports whether t has a fixed size, and each of its lanes fills whole bytes.
func hasByteLanes(t ir.Type) bool { return !t.IsScalable() && t.LaneBits()%8 == 0 }

func isTruncating(store *dag.Node) bool { return store.Operand(dag.Stored).Type() != store.Mem.Type }

// canAccessInt reports whether one instruction loads or stores such an integer, if need be by extension or truncation.
func (g *graph) canAccessInt(bits int) bool {
	return isMachineWidth(bits) && bits <= g.hooks.MaxIntBits
}

func (g *graph) isLegalInt(bits int) bool { return g.canAccessInt(bits) && bits >= g.hooks.MinIntBits }

// registerFor returns the legal integer type that holds one of the given width.
func (g *graph) registerFor(bits int) ir.Type { return ir.Int(max(bits, g.hooks.MinIntBits)) }

// canUseVector reports whether a combine may introduce a vector of the given width.
func (g *graph) canUseVector(bits int, lane ir.Type) bool {
	const minVectorBits, maxLaneBits = 64, 64
	return isMachineWidth(bits) && bits >= minVectorBits && bits <= g.hooks.VectorBits && lane.LaneBits() <= maxLaneBits &&
		!slices.Contains(g.Func.Source.Attributes, "noimplicitfloat")
}

// isFast reports whether an access of size bytes is allowed and fast at m's alignment.
func (g *graph) isFast(size int, m *memop.Operand) bool {
	return g.hooks.FastUnaligned || m.Align() >= size
}

// placeOf converts between the significance of size bytes within an integer of whole bytes, counted in
// bytes from its low end, and their offset in memory. The conversion is the same both ways.
func (g *graph) placeOf(at, size, whole int) int {
	if g.layout.BigEndian {
		return whole - size - at
	}
	return at
}

// mergedOperand describes one access to size bytes that stands for parts, of which the first lies lowest.
func mergedOperand(size int, parts []*dag.Node) memop.Operand {
	operands := make([]*memop.Operand, 0, 16)
	for _, n := range parts {
		operands = append(operands, &n.Mem.Operand)
	}
	return memop.Merge(size, operands...)
}
