package combine

import (
	"cmp"
	"slices"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// storedPiece is a store of some bits of a wider integer.
type storedPiece struct {
	store  *dag.Node
	shift  int   // the lowest of those bits
	offset int64 // from the newest store of the chain
}

// mergeTruncStores replaces a chain of stores that ends in last, and that writes one integer piece by piece.
func (g *graph) mergeTruncStores(last *dag.Node) bool {
	const maxBits = 64
	t := last.Mem.Type
	if t != ir.I8 && t != ir.I16 && t != ir.I32 {
		return false
	}
	whole, _ := pieceOf(last)
	if whole.Type().LaneBits() < 2*t.LaneBits() {
		return false
	}
	origin := g.locate(last)
	pieces := make([]storedPiece, 0, maxBits/8)
	for n := last; len(pieces)*t.LaneBits() < maxBits && n.Kind == dag.Store && n.IsPlain() && n.Mem.Type == t; n = n.In().Node {
		source, shift := pieceOf(n)
		at := g.locate(n)
		offset, known := g.distance(&origin, &at)
		if source != whole || !known || n != last && n.Out().OnlyUser() == nil {
			break
		}
		pieces = append(pieces, storedPiece{n, shift, offset})
	}
	for n := len(pieces); n >= 2; n-- {
		if isMachineWidth(n*t.LaneBits()) && g.storeWhole(whole, pieces[:n]) {
			return true
		}
	}
	return false
}

// pieceOf returns the value of which an integer store writes unaltered bits, and the lowest of them.
func pieceOf(store *dag.Node) (whole dag.Value, shift int) {
	width := store.Mem.Type.LaneBits()
	for v := store.Operand(dag.Stored); ; v = v.Arg(0) {
		amount, ok := 0, v.Op == ir.OpTrunc || v.Op == ir.OpZExt || v.Op == ir.OpSExt
		if v.Op == ir.OpLShr || v.Op == ir.OpAShr {
			amount, ok = shiftAmount(v)
		}
		// Bits that a shift or an extension brings in are not the operand's.
		if !ok || shift+amount+width > v.Arg(0).Type().LaneBits() || !isScalarInt(v.Arg(0).Type()) {
			return v, shift
		}
		shift += amount
	}
}

// storeWhole merges a chain of pieces, the newest first, if they are in either byte order.
func (g *graph) storeWhole(whole dag.Value, chain []storedPiece) bool {
	pieces := append(make([]storedPiece, 0, 8), chain...)
	slices.SortFunc(pieces, func(a, b storedPiece) int { return cmp.Compare(a.offset, b.offset) })
	lowest, size := pieces[0], pieces[0].store.Mem.Size
	total, low := len(pieces)*size, min(lowest.shift, pieces[len(pieces)-1].shift)
	native, opposite := true, true
	stores := make([]*dag.Node, 0, 8)
	for i, p := range pieces {
		if p.offset-lowest.offset != int64(i*size) {
			return false
		}
		place := g.placeOf(i*size, size, total)
		native = native && p.shift-low == 8*place
		opposite = opposite && p.shift-low == 8*(total-size-place)
		stores = append(stores, p.store)
	}
	swap, rotate := opposite && size == 1, opposite && len(pieces) == 2
	if !native && !swap && !rotate || !g.isFast(total, &lowest.store.Mem.Operand) {
		return false
	}
	t := ir.Int(8 * total)
	value := g.extractBits(whole, low, t)
	switch {
	case swap:
		value = g.Compute(ir.OpBSwap, t, value)
	case rotate:
		value = g.Compute(ir.OpFShl, t, value, value, g.ConstInt(t, int64(8*size)))
	}
	newest, oldest := chain[0].store, chain[len(chain)-1].store
	wide := g.must(g.Store(oldest.In(), value, lowest.store.Operand(dag.Pointer), mergedOperand(total, stores)))
	g.Replace(newest.Out(), wide.Out())
	return true
}

// extractBits returns the bits of the integer v from shift on, as the integer type t, which is no wider.
func (g *graph) extractBits(v dag.Value, shift int, t ir.Type) dag.Value {
	if shift != 0 {
		v = g.Compute(ir.OpLShr, v.Type(), v, g.ConstInt(v.Type(), int64(shift)))
	}
	return g.Resize(v, t, ir.OpZExt)
}
