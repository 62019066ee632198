package combine

import (
	"cmp"
	"slices"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

const (
	maxRootUses        = 1024
	maxDependencySteps = 1024
	maxGiveUps         = 10

	// agreedFlags must be the same in all the accesses of one merge.
	agreedFlags = memop.NonTemporal | memop.TargetFlag1 | memop.TargetFlag2 | memop.TargetFlag3 | memop.TargetFlag4
)

// storeSource is where the value of a store comes from. One merge takes stores of one source.
type storeSource uint8

const (
	otherSource storeSource = iota
	constantSource
	extractSource
	loadSource
)

// storeLink is a store that might be merged.
type storeLink struct {
	store *dag.Node
	value dag.Value // what it stores, seen through bitcasts
	// offset is the distance from the starting store; loadOffset, that of a loaded value from the starting store's.
	offset, loadOffset int64
}

// classifyStore returns a store's source, and its value seen through bitcasts.
func classifyStore(store *dag.Node) (storeSource, dag.Value) {
	v, truncating := store.Operand(dag.Stored), isTruncating(store)
	if !store.IsPlain() || !hasByteLanes(store.Mem.Type) || truncating && !isScalarInt(v.Type()) {
		return otherSource, v
	}
	exclusive := v.OnlyUser() != nil
	for v.Op == ir.OpBitcast && !truncating {
		v = v.Arg(0)
		exclusive = exclusive && v.OnlyUser() != nil
	}
	switch {
	case allLanes(v, func(lane dag.Value) bool { return lane.Op == ir.OpConst }):
		return constantSource, v
	case !truncating && (v.Op == ir.OpExtractElement || v.Kind == dag.ExtractSubvector):
		return extractSource, v
	case v.Kind == dag.Load && v.IsPlain() && exclusive && v.Mem.Size == store.Mem.Size && hasByteLanes(v.Mem.Type):
		return loadSource, v
	}
	return otherSource, v
}

// allLanes reports whether test holds for each lane of a vector built from lanes, or else for v itself.
func allLanes(v dag.Value, test func(dag.Value) bool) bool {
	if v.Kind != dag.BuildVector && v.Kind != dag.SplatVector {
		return test(v)
	}
	for i := range v.NumArgs() {
		if !test(v.Arg(i)) {
			return false
		}
	}
	return true
}

// candidates appends the stores that hang on the root, or on a load that does, and that
// could be merged with the starting store. They are sorted by address.
func (m *storeMerge) candidates(links []storeLink) []storeLink {
	examined := 0
	for user := range m.root.Users() {
		if examined++; examined > maxRootUses {
			break
		}
		if user.Kind != dag.Load || m.root == m.start.store.In() {
			links = m.offer(links, user)
			continue
		}
		for dependent := range user.Out().Users() {
			links = m.offer(links, dependent)
		}
	}
	slices.SortFunc(links, func(a, b storeLink) int { return cmp.Compare(a.offset, b.offset) })
	return links
}

// offer appends n if it is a candidate.
func (m *storeMerge) offer(links []storeLink, n *dag.Node) []storeLink {
	first := m.start.store.Mem
	if n.Kind != dag.Store || n.Mem.Size != first.Size || (n.Mem.Flags^first.Flags)&agreedFlags != 0 {
		return links
	}
	if m.source != extractSource && n.Mem.Type != first.Type && !isScalarInt(first.Type) {
		return links
	}
	source, value := classifyStore(n)
	if source != m.source || m.giveUps[[2]*dag.Node{n, m.root.Node}] > maxGiveUps {
		return links
	}
	link, at, known := storeLink{store: n, value: value}, m.locate(n), false
	if link.offset, known = m.distance(&m.origin, &at); !known {
		return links
	}
	if source == loadSource {
		at = m.locate(value.Node)
		link.loadOffset, known = m.distance(&m.loadOrigin, &at)
		if !known || (value.Mem.Flags^m.start.value.Mem.Flags)&agreedFlags != 0 {
			return links
		}
	}
	return append(links, link)
}

// consecutive returns how many of links, from the first on, each start where the one before ends.
func (m *storeMerge) consecutive(links []storeLink) int {
	n := 1
	for n < len(links) && links[n].offset-links[n-1].offset == int64(m.size) {
		n++
	}
	return n
}

// areIndependent reports whether no member of a group depends on another, by chains, values
// or addresses. One node in place of two that do would depend on itself.
func (m *storeMerge) areIndependent(group []storeLink) bool {
	// Every member follows the root, so none is found above it.
	m.reached.clear()
	m.reached.add(m.root.Node)
	if m.root.Kind == dag.TokenFactor {
		for i := range m.root.NumArgs() {
			m.reached.add(m.root.Arg(i).Node)
		}
	}
	queue := make([]*dag.Node, 0, 64)
	for _, link := range group {
		queue = append(queue, link.store)
	}
	for i := 0; i < len(queue); i++ {
		if i == len(group)+maxDependencySteps {
			m.giveUp(group)
			return false
		}
		for k := range queue[i].NumArgs() {
			if operand := queue[i].Arg(k); m.reached.add(operand.Node) {
				queue = append(queue, operand.Node)
			}
		}
	}
	return !slices.ContainsFunc(group, func(link storeLink) bool { return m.reached.has(link.store) })
}

func (m *storeMerge) giveUp(group []storeLink) {
	if m.giveUps == nil {
		m.giveUps = map[[2]*dag.Node]int{}
	}
	for _, link := range group {
		m.giveUps[[2]*dag.Node{link.store, m.root.Node}]++
	}
}
