package combine

import (
	"slices"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// byteOrigin says where one byte of an integer comes from. The zero value is a byte that is zero.
type byteOrigin struct {
	load    *dag.Node
	offset  int8 // in the load's bytes, as they lie in memory
	unknown bool
}

// byteOrigins describes an integer of up to 64 bits, from its least significant byte.
type byteOrigins [8]byteOrigin

// combineLoads replaces an OR that assembles an integer from neighbouring bytes by one load.
func (g *graph) combineLoads(or *dag.Node) bool {
	t := or.Type
	if or.Op != ir.OpOr || t != ir.I16 && t != ir.I32 && t != ir.I64 {
		return false
	}
	var origins byteOrigins
	if !g.traceBytes(or.Value(), 0, &origins) {
		return false
	}
	size := t.LaneBits() / 8
	for size > 0 && origins[size-1] == (byteOrigin{}) {
		size--
	}
	if size < 2 || !g.canAccessInt(8*size) {
		return false
	}
	loads, swap := g.contiguousLoads(origins[:size])
	extends := 8*size < t.LaneBits()
	if loads == nil || swap && extends && !g.hooks.ByteSwap || !g.isFast(size, &loads[0].Mem.Operand) {
		return false
	}
	lowest := loads[0]
	wide := g.must(g.ExtLoad(dag.ZeroExt, t, ir.Int(8*size), lowest.In(), lowest.Operand(dag.Pointer), mergedOperand(size, loads)))
	value := wide.Value()
	if swap && extends {
		value = g.Compute(ir.OpShl, t, value, g.ConstInt(t, int64(t.LaneBits()-8*size)))
	}
	if swap {
		value = g.Compute(ir.OpBSwap, t, value)
	}
	g.Replace(or.Value(), value)
	// An old load may still be of use, so it keeps its place too.
	for _, load := range slices.Compact(loads) {
		if load != wide {
			g.Replace(load.Out(), g.TokenFactor(load.Out(), wide.Out()))
		}
	}
	return true
}

// contiguousLoads returns the load of each byte by ascending address, if the bytes are
// neighbours in one state of memory, and whether their order is opposite to the target's.
func (g *graph) contiguousLoads(origins []byteOrigin) (loads []*dag.Node, swap bool) {
	first := origins[0]
	if slices.ContainsFunc(origins, func(o byteOrigin) bool { return o.load == nil || o.load.In() != first.load.In() }) {
		return nil, false
	}
	origin := g.locate(first.load)
	ascending, descending := true, true
	for i, o := range origins {
		at := g.locate(o.load)
		d, known := g.distance(&origin, &at)
		d += int64(o.offset - first.offset)
		ascending = ascending && known && d == int64(i)
		descending = descending && known && d == int64(-i)
	}
	if descending {
		slices.Reverse(origins)
	}
	if !ascending && !descending || origins[0].offset != 0 {
		return nil, false
	}
	loads = make([]*dag.Node, len(origins))
	for i, o := range origins {
		loads[i] = o.load
	}
	return loads, descending != g.layout.BigEndian
}

// traceBytes fills in the origins of v's bytes, which start out zero, and reports whether it could follow v.
func (g *graph) traceBytes(v dag.Value, depth int, origins *byteOrigins) bool {
	const maxDepth = 10
	bits := v.Type().LaneBits()
	if depth == maxDepth || depth > 0 && v.OnlyUser() == nil || bits%8 != 0 {
		return false
	}
	bytes := origins[:bits/8]
	switch v.Op {
	case ir.OpOr:
		return g.traceOr(v, depth, origins)
	case ir.OpShl:
		amount, ok := shiftAmount(v)
		if !ok || amount%8 != 0 || !g.traceBytes(v.Arg(0), depth+1, origins) {
			return false
		}
		copy(bytes[amount/8:], bytes)
		clear(bytes[:amount/8])
		return true
	case ir.OpZExt, ir.OpSExt:
		extendBytes(bytes, v.Arg(0).Type(), v.Op == ir.OpZExt)
		return g.traceBytes(v.Arg(0), depth+1, origins)
	case ir.OpBSwap:
		ok := g.traceBytes(v.Arg(0), depth+1, origins)
		slices.Reverse(bytes)
		return ok
	case ir.OpExtractElement:
		const maxLanes = 16
		vector, lane := v.Arg(0), v.Arg(1)
		return lane.Op == ir.OpConst && lane.Bits.Less(ir.U128(uint64(min(vector.Type().Lanes(), maxLanes)))) &&
			g.traceLane(vector, int(lane.Bits.Lo), bytes)
	}
	return g.traceLane(v, 0, bytes)
}

func (g *graph) traceOr(v dag.Value, depth int, origins *byteOrigins) bool {
	var others byteOrigins
	if !g.traceBytes(v.Arg(1), depth+1, &others) || !g.traceBytes(v.Arg(0), depth+1, origins) {
		return false
	}
	for i, other := range others[:v.Type().LaneBits()/8] {
		switch {
		case origins[i] == byteOrigin{}:
			origins[i] = other
		case other != byteOrigin{}:
			origins[i] = byteOrigin{unknown: true}
		}
	}
	return true
}

// traceLane is traceBytes for one lane of what may be a load.
func (g *graph) traceLane(v dag.Value, lane int, bytes []byteOrigin) bool {
	if v.Kind != dag.Load || !v.IsPlain() || !hasByteLanes(v.Mem.Type) {
		return false
	}
	size := v.Mem.Type.LaneBits() / 8
	for i := range size {
		bytes[i] = byteOrigin{load: v.Node, offset: int8(lane*size + g.placeOf(i, 1, size))}
	}
	extendBytes(bytes, v.Mem.Type, v.Ext == dag.ZeroExt)
	return true
}

// extendBytes describes the bytes that an extension adds to a narrow type.
func extendBytes(bytes []byteOrigin, narrow ir.Type, zero bool) {
	for i := narrow.LaneBits() / 8; i < len(bytes); i++ {
		bytes[i] = byteOrigin{unknown: !zero}
	}
}
