package combine

import (
	"cmp"
	"slices"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

const (
	maxClimbSteps  = 18
	maxClimbFanOut = 16
	// maxParallelStores keeps the work for each store bounded, and its siblings within reach of merge-stores.
	maxParallelStores = 256
)

// improveChain hangs a load or store on only the accesses that it must follow.
func (g *graph) improveChain(n *dag.Node) bool {
	if g.settled.has(n) || !isMovable(n) {
		return false
	}
	if n.Kind == dag.Store && g.parallelizeStores(n) {
		return true
	}
	old := n.In()
	better := g.betterChain(n, old)
	if better == old {
		return false
	}
	g.SetArg(n, 0, better)
	// Whatever followed n must still follow what n has skipped.
	g.Replace(n.Out(), g.TokenFactor(old, n.Out()))
	return true
}

// isMovable reports whether n is a load or store that orders nothing but the accesses that it may alias.
func isMovable(n *dag.Node) bool {
	return (n.Kind == dag.Load || n.Kind == dag.Store) && n.Mem.Ordering <= ir.Unordered
}

// betterChain returns the least chain that n needs in place of from.
func (g *graph) betterChain(n *dag.Node, from dag.Value) dag.Value {
	subject := g.extentOf(n)
	kept, complete := g.dependencies(subject, from, make([]dag.Value, 0, 8))
	if !complete {
		return from
	}
	return g.join(kept)
}

// dependencies climbs from a chain, and appends to kept the nearest node on each path that subject must follow.
func (g *graph) dependencies(subject *extent, from dag.Value, kept []dag.Value) (_ []dag.Value, complete bool) {
	g.reached.clear()
	paths := append(make([]*dag.Node, 0, 32), from.Node)
	for steps := 0; len(paths) > 0; {
		n := paths[len(paths)-1]
		paths = paths[:len(paths)-1]
		switch {
		case n.Kind == dag.EntryToken || !g.reached.add(n):
			continue
		case n.Kind == dag.TokenFactor && n.NumArgs() <= maxClimbFanOut:
			for i := range n.NumArgs() {
				paths = append(paths, n.Arg(i).Node)
			}
		case g.canPass(subject, n):
			paths = append(paths, n.In().Node)
		default:
			kept = append(kept, n.Out())
			continue
		}
		if steps++; steps > maxClimbSteps {
			return kept, false
		}
	}
	return kept, true
}

func (g *graph) canPass(subject *extent, n *dag.Node) bool {
	if n.Kind != dag.Lifetime && !isMovable(n) {
		return false
	}
	if isSimpleLoad(subject.node) && isSimpleLoad(n) {
		return true
	}
	other := g.extentOf(n)
	return !g.mustKeepOrder(subject, other)
}

func isSimpleLoad(n *dag.Node) bool { return n.Kind == dag.Load && n.Mem.IsSimple() }

// parallelizeStores makes siblings of the disjoint stores that directly follow each other from first on.
func (g *graph) parallelizeStores(first *dag.Node) bool {
	run := g.disjointRun(first, make([]dag.Value, 0, 17))
	if len(run) < 2 {
		return false
	}
	input, last := first.In(), run[len(run)-1]
	inputKept := false
	for _, store := range run {
		chain := g.betterChain(store.Node, input)
		g.SetArg(store.Node, 0, chain)
		g.settled.add(store.Node)
		inputKept = inputKept || chain == input
	}
	if !inputKept {
		run = append(run, input)
	}
	g.Replace(last, g.TokenFactor(run...))
	return true
}

// disjointRun appends the chains of first and of the plain stores after it, for as long as
// each is the only user of the one before and is known to overlap none of them.
func (g *graph) disjointRun(first *dag.Node, run []dag.Value) []dag.Value {
	type span struct{ start, end int64 }
	written := make([]span, 0, 16) // ascending
	origin := g.locate(first)
	for n := first; n != nil && n.Kind == dag.Store && n.IsPlain() && len(run) < maxParallelStores; n = n.Out().OnlyUser() {
		at := g.locate(n)
		d, known := g.distance(&origin, &at)
		bytes := span{d, d + int64(n.Mem.Size)}
		i, _ := slices.BinarySearchFunc(written, d, func(s span, start int64) int { return cmp.Compare(s.start, start) })
		if !known || i > 0 && written[i-1].end > bytes.start || i < len(written) && written[i].start < bytes.end {
			break
		}
		written, run = slices.Insert(written, i, bytes), append(run, n.Out())
	}
	return run
}
