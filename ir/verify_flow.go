package ir

// flowGraph holds a function's edges and dominator tree. Blocks are numbered by position.
type flowGraph struct {
	index        map[*Block]int32
	preds, succs [][]int32
	// A block dominates those whose enter lies in [enter, leave). Both are 0 for an unreachable block.
	enter, leave []int32
}

func newFlowGraph(f *Func) (*flowGraph, *fault) {
	n := len(f.Blocks)
	g := &flowGraph{index: make(map[*Block]int32, n), preds: make([][]int32, n), succs: make([][]int32, n)}
	for i, b := range f.Blocks {
		g.index[b] = int32(i)
	}
	for from, b := range f.Blocks {
		for _, target := range b.Terminator().Targets {
			to := g.index[target]
			if to == 0 {
				return nil, &fault{f, b.Terminator(), "a branch must go to a block of the function other than the entry"}
			}
			g.preds[to], g.succs[from] = append(g.preds[to], int32(from)), append(g.succs[from], to)
		}
	}
	g.numberTree(g.dominatorTree())
	return g, nil
}

func (g *flowGraph) isReachable(b int32) bool { return g.leave[b] != 0 }

func (g *flowGraph) dominates(a, b int32) bool {
	return g.enter[a] <= g.enter[b] && g.enter[b] < g.leave[a]
}

// phiFault checks that a phi has one entry for each edge into its block.
func (g *flowGraph) phiFault(phi *Value, block int32) string {
	const mismatch = "a phi needs exactly one entry for each edge into its block"
	if len(phi.Targets) != len(g.preds[block]) || len(phi.Targets) == 0 {
		return mismatch
	}
	edges := map[int32]int{}
	for _, pred := range g.preds[block] {
		edges[pred]++
	}
	values := map[int32]*Value{}
	for i, target := range phi.Targets {
		pred, ok := g.index[target]
		if edges[pred]--; !ok || edges[pred] < 0 {
			return mismatch
		}
		if earlier := values[pred]; earlier != nil && !sameValue(earlier, phi.Args[i]) {
			return "a phi has different values for one block"
		}
		values[pred] = phi.Args[i]
	}
	return ""
}

func sameValue(a, b *Value) bool {
	if a == b || b == nil || !a.Op.IsConstant() {
		return a == b
	}
	if a.Op != b.Op || a.Bits != b.Bits || a.Global != b.Global || len(a.Args) != len(b.Args) {
		return false
	}
	for i := range a.Args {
		if !sameValue(a.Args[i], b.Args[i]) {
			return false
		}
	}
	return true
}

// searchNode is a block's state in Lengauer and Tarjan's algorithm. Its fields are
// depth-first numbers, which start at 1.
type searchNode struct {
	block                  int32
	parent, semi, idom     int32
	ancestor, lowestOnPath int32
	bucket                 []int32
}

type searchTree []searchNode

// eval returns the node with the least semidominator on the linked path above v, and shortens that path.
func (t searchTree) eval(v int32) int32 {
	node := &t[v]
	if above := node.ancestor; above != 0 && t[above].ancestor != 0 {
		if lowest := t.eval(above); t[lowest].semi < t[node.lowestOnPath].semi {
			node.lowestOnPath = lowest
		}
		node.ancestor = t[above].ancestor
	}
	return node.lowestOnPath
}

// dominatorTree returns the blocks that each block immediately dominates.
// The simpler iterative method is quadratic on a long chain of early exits.
func (g *flowGraph) dominatorTree() [][]int32 {
	t, number := g.search()
	for w := int32(len(t) - 1); w > 1; w-- {
		for _, pred := range g.preds[t[w].block] {
			if number[pred] != 0 {
				t[w].semi = min(t[w].semi, t[t.eval(number[pred])].semi)
			}
		}
		t[t[w].semi].bucket = append(t[t[w].semi].bucket, w)
		parent := t[w].parent
		t[w].ancestor = parent
		for _, v := range t[parent].bucket {
			t[v].idom = parent
			if lowest := t.eval(v); t[lowest].semi < t[v].semi {
				t[v].idom = lowest
			}
		}
		t[parent].bucket = nil
	}
	children := make([][]int32, len(g.succs))
	for w := 2; w < len(t); w++ {
		if t[w].idom != t[w].semi {
			t[w].idom = t[t[w].idom].idom
		}
		dominator := t[t[w].idom].block
		children[dominator] = append(children[dominator], t[w].block)
	}
	return children
}

func (g *flowGraph) search() (t searchTree, number []int32) {
	t, number = make(searchTree, 1, len(g.succs)+1), make([]int32, len(g.succs))
	var visit func(block, parent int32)
	visit = func(block, parent int32) {
		n := int32(len(t))
		number[block], t = n, append(t, searchNode{block: block, parent: parent, semi: n, lowestOnPath: n})
		for _, succ := range g.succs[block] {
			if number[succ] == 0 {
				visit(succ, n)
			}
		}
	}
	visit(0, 0)
	return t, number
}

func (g *flowGraph) numberTree(children [][]int32) {
	g.enter, g.leave = make([]int32, len(children)), make([]int32, len(children))
	next := int32(1)
	var visit func(int32)
	visit = func(b int32) {
		g.enter[b] = next
		next++
		for _, child := range children[b] {
			visit(child)
		}
		g.leave[b] = next
	}
	visit(0)
}
