package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// mergeLoads is mergeFront for stores of loaded values: it widens the loads too.
func (m *storeMerge) mergeLoads(run []storeLink) int {
	inStep, reversed := m.matchLoads(run)
	lowest := run[0].value.Node
	if reversed {
		lowest = run[1].value.Node
	}
	if inStep == 2 && m.hooks.PairedLoads && m.isLegalInt(8*m.size) && lowest.Mem.Align() >= m.size {
		return inStep
	}
	asInt, asVector := m.widest(inStep, run[0].store, lowest)
	group := run[:max(asInt, asVector)]
	if len(group) < 2 {
		return 1
	}
	if !m.areIndependent(group) {
		return len(group)
	}
	size := m.size * len(group)
	t, memType := m.registerFor(8*size), ir.Int(8*size)
	if asVector > asInt {
		t, memType = m.vectorOf(len(group)), m.vectorOf(len(group))
	}
	loads := append(make([]*dag.Node, 0, 17), lowest)
	for _, link := range group {
		loads = append(loads, link.value.Node)
	}
	mem := mergedOperand(size, loads)
	mem.AliasTags = nil
	wide := m.must(m.ExtLoad(dag.AnyExt, t, memType, lowest.In(), lowest.Operand(dag.Pointer), mem))
	for _, link := range group {
		m.Replace(link.value.Out(), wide.Out())
	}
	value := wide.Value()
	if reversed {
		value = m.Compute(ir.OpFShl, t, value, value, m.ConstInt(t, int64(8*m.size)))
	}
	m.replaceStores(group, value, memType)
	return len(group)
}

// matchLoads returns how many members, from the first on, load neighbouring bytes from one state of
// memory. The loads ascend with the stores, unless they are a reversed pair that the target can rotate.
func (m *storeMerge) matchLoads(run []storeLink) (n int, reversed bool) {
	first := run[0]
	run = run[:leading(run, func(link storeLink) bool { return link.value.In() == first.value.In() })]
	if len(run) >= 2 && first.loadOffset-run[1].loadOffset == int64(m.size) && m.hooks.Rotate && m.isLegalInt(16*m.size) {
		return 2, true
	}
	return leading(run, func(link storeLink) bool { return link.loadOffset-first.loadOffset == link.offset-first.offset }), false
}
