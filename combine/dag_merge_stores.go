package combine

import (
	"slices"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// storeMerge is an attempt to merge the stores around a starting one.
type storeMerge struct {
	*graph
	start  storeLink
	source storeSource
	root   dag.Value // the chain that the candidates have in common
	// origin is the starting store's address, and loadOrigin that of the load whose value it stores.
	origin, loadOrigin location
	elem               ir.Type // the starting store's memory type
	size               int     // of each store, in bytes
	maxMembers         int
	changed            bool
}

// mergeConsecutiveStores replaces unordered stores to neighbouring bytes by wider ones.
func (g *graph) mergeConsecutiveStores(start *dag.Node) bool {
	size, widest := start.Mem.Size, max(g.hooks.MaxIntBits, g.hooks.VectorBits)/8
	if g.settled.has(start) || !isMachineWidth(8*size) || 2*size > widest {
		return false
	}
	source, value := classifyStore(start)
	if source == otherSource {
		return false
	}
	m := storeMerge{
		graph: g, start: storeLink{store: start, value: value}, source: source, root: start.In(),
		origin: g.locate(start), elem: start.Mem.Type, size: size, maxMembers: widest / size,
	}
	if m.root.Kind == dag.Load {
		m.root = m.root.In()
	}
	if source == loadSource {
		m.loadOrigin = g.locate(value.Node)
	}
	links := m.candidates(make([]storeLink, 0, 16))
	for _, link := range links {
		g.settled.add(link.store)
	}
	for len(links) > 1 {
		n := m.consecutive(links)
		for run := links[:n]; len(run) > 1; {
			run = run[m.mergeFront(run[:min(len(run), m.maxMembers)]):]
		}
		links = links[n:]
	}
	return m.changed
}

// mergeFront tries to merge the first stores of a run, and returns how many it is done with.
func (m *storeMerge) mergeFront(run []storeLink) int {
	switch m.source {
	case constantSource:
		return m.mergeConstants(run)
	case extractSource:
		return m.mergeExtracts(run)
	}
	return m.mergeLoads(run)
}

// widest returns the most members, of the first limit, that make a legal integer and a legal
// vector, with accesses that are fast at each of the given nodes. Less than 2 means none.
func (m *storeMerge) widest(limit int, lowest ...*dag.Node) (asInt, asVector int) {
	for n := 2; n <= limit; n++ {
		size := n * m.size
		if slices.ContainsFunc(lowest, func(access *dag.Node) bool { return !m.isFast(size, &access.Mem.Operand) }) {
			break
		}
		if m.canAccessInt(8 * size) {
			asInt = n
		}
		if m.canUseVector(8*size, m.elem) {
			asVector = n
		}
	}
	return asInt, asVector
}

// nextChance returns the first member from which a merge may work, given that none does from the first.
func (m *storeMerge) nextChance(run []storeLink) int {
	for i := 1; i < len(run); i++ {
		if run[i].store.Mem.Align() > run[0].store.Mem.Align() || isZeroStore(run[i]) && !isZeroStore(run[i-1]) {
			return i
		}
	}
	return len(run)
}

// isZeroStore goes by bits, so -0.0 is not zero.
func isZeroStore(link storeLink) bool {
	return allLanes(link.value, func(lane dag.Value) bool { return lane.Op == ir.OpConst && lane.Bits.IsZero() })
}

// leading returns how many members, from the first on, pass a test.
func leading(run []storeLink, test func(storeLink) bool) int {
	n := 0
	for n < len(run) && test(run[n]) {
		n++
	}
	return n
}

func (m *storeMerge) mergeConstants(run []storeLink) int {
	scalars := leading(run, func(link storeLink) bool { return link.value.Op == ir.OpConst })
	zeros := leading(run, isZeroStore)
	cheap := zeros
	if m.hooks.CheapVectorConstants {
		cheap = len(run)
	}
	asInt, _ := m.widest(scalars, run[0].store)
	_, asVector := m.widest(cheap, run[0].store)
	group := run[:max(asInt, asVector)]
	switch {
	case len(group) < 2:
		return m.nextChance(run)
	case !m.areIndependent(group):
	case asInt >= asVector:
		bits := 8 * m.size * len(group)
		m.replaceStores(group, m.Const(m.registerFor(bits), m.packConstants(group)), ir.Int(bits))
	case len(group) <= zeros:
		m.replaceStores(group, m.Const(m.vectorOf(len(group)), ir.Uint128{}), ir.Void)
	default:
		m.replaceStores(group, m.gatherValues(group), ir.Void)
	}
	return len(group)
}

// packConstants returns the integer that has the group's bytes in memory.
func (m *storeMerge) packConstants(group []storeLink) ir.Uint128 {
	var packed ir.Uint128
	for i, link := range group {
		piece := link.value.Bits.Trunc(8 * m.size)
		packed = packed.Or(piece.Shl(8 * m.placeOf(i*m.size, m.size, len(group)*m.size)))
	}
	return packed
}

func (m *storeMerge) mergeExtracts(run []storeLink) int {
	_, n := m.widest(len(run), run[0].store)
	if n < 2 {
		return m.nextChance(run)
	}
	if m.areIndependent(run[:n]) {
		m.replaceStores(run[:n], m.gatherValues(run[:n]), ir.Void)
	}
	return n
}

func (m *storeMerge) vectorOf(members int) ir.Type {
	return ir.Vector(members*m.elem.Lanes(), m.elem.Lane())
}

// gatherValues returns the vector of the group's values. Lane 0 lies lowest in either byte order.
func (m *storeMerge) gatherValues(group []storeLink) dag.Value {
	parts := make([]dag.Value, len(group))
	for i, link := range group {
		v := link.value
		if isTruncating(link.store) {
			v = m.Const(link.store.Mem.Type, v.Bits)
		}
		parts[i] = m.Bitcast(v, m.elem)
	}
	if m.elem.IsVector() {
		return m.ConcatVectors(parts...)
	}
	return m.BuildVector(parts...)
}

// replaceStores puts one store of value in the group's place. A memType other than Void truncates.
func (m *storeMerge) replaceStores(group []storeLink, value dag.Value, memType ir.Type) {
	stores, inputs := make([]*dag.Node, 0, 16), make([]dag.Value, 0, 16)
	for _, link := range group {
		stores, inputs = append(stores, link.store), append(inputs, link.store.In())
	}
	lowest := stores[0].Operand(dag.Pointer)
	wide := m.must(m.TruncStore(memType, m.join(inputs), value, lowest, mergedOperand(m.size*len(group), stores)))
	for _, store := range stores {
		m.Replace(store.Out(), wide.Out())
	}
	m.changed = true
}
