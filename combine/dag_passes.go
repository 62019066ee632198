package combine

import (
	"fmt"
	"sync"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// DAGPass is one transform of the selection DAG.
type DAGPass struct {
	Name string
	Run  func(*dag.Func) (changed bool)
}

// DAGPasses returns the pipeline, in order. Some passes occur more than once.
// Each is correct on any graph; the order only decides how much they find.
func DAGPasses() []DAGPass {
	var (
		foldConstants = dagPass("fold-constants", oldestFirst, (*graph).foldConstant, dag.Compute)
		combineLoads  = dagPass("combine-loads", newestFirst, (*graph).combineLoads, dag.Compute)
		deadLoads     = dagPass("dead-loads", newestFirst, (*graph).removeDeadLoad, dag.Load, dag.MaskedLoad)
		tokenFactors  = dagPass("token-factors", existingOnly, (*graph).simplifyTokenFactor, dag.TokenFactor)
	)
	return []DAGPass{
		foldConstants,
		dagPass("constant-masks", oldestFirst, (*graph).foldConstantMask, dag.MaskedLoad, dag.MaskedStore),
		// These two look for accesses that are still chained as the program wrote them.
		dagPass("merge-trunc-stores", newestFirst, (*graph).mergeTruncStores, dag.Store),
		combineLoads,
		deadLoads,
		dagPass("fold-extensions", oldestFirst, (*graph).foldExtension, dag.Load, dag.Store),
		// The rest need each access to hang on only what it depends on.
		dagPass("improve-chains", operandsFirst, (*graph).improveChain, dag.Load, dag.Store),
		tokenFactors,
		dagPass("forward-stores", oldestFirst, (*graph).forwardStore, dag.Load),
		foldConstants,
		combineLoads,
		dagPass("narrow-stores", oldestFirst, (*graph).narrowStore, dag.Store),
		deadLoads,
		// A removed load leaves joins that keep an overwritten store alive.
		tokenFactors,
		dagPass("dead-stores", oldestFirst, (*graph).removeDeadStore, dag.Store, dag.Lifetime),
		deadLoads,
		dagPass("merge-stores", oldestFirst, (*graph).mergeConsecutiveStores, dag.Store),
		tokenFactors,
	}
}

// visitOrder is the order in which a pass meets the nodes of a block.
type visitOrder uint8

const (
	oldestFirst visitOrder = iota // including the nodes that the pass makes
	existingOnly
	newestFirst
	operandsFirst
)

// graph is a block during one pass.
type graph struct {
	*dag.Block
	pass   string
	layout *ir.Layout
	hooks  *target.Hooks

	// reached holds the nodes that the current search has met; settled, those that the pass is done with.
	reached, settled nodeSet
	// giveUps counts the dependency searches that ran out of steps, by store and root.
	giveUps map[[2]*dag.Node]int
}

// Graphs are reused for the sake of their sets: a campaign runs millions of passes.
var graphs = sync.Pool{New: func() any { return new(graph) }}

// dagPass makes a pass that offers each node of the given kinds to combine, which reports whether it changed the graph.
func dagPass(name string, order visitOrder, combine func(*graph, *dag.Node) bool, kinds ...dag.Kind) DAGPass {
	var wanted dag.KindSet
	for _, kind := range kinds {
		wanted |= 1 << kind
	}
	return DAGPass{Name: name, Run: func(f *dag.Func) (changed bool) {
		g := graphs.Get().(*graph)
		defer graphs.Put(g)
		g.pass, g.layout, g.hooks = name, &f.Target.Layout, &f.Target.Hooks
		for _, b := range f.Blocks {
			g.Block, g.giveUps = b, nil
			g.settled.clear()
			g.visit(order, wanted, func(n *dag.Node) {
				if combine(g, n) {
					changed = true
					b.Tidy()
				}
			})
		}
		return changed
	}}
}

func (g *graph) visit(order visitOrder, wanted dag.KindSet, visit func(*dag.Node)) {
	offer := func(id int) {
		if n := g.Node(id, wanted); n != nil {
			visit(n)
		}
	}
	switch order {
	case oldestFirst:
		for id := 0; id < g.NumNodes(); id++ {
			offer(id)
		}
	case existingOnly:
		for id := range g.NumNodes() {
			offer(id)
		}
	case newestFirst:
		for id := g.NumNodes() - 1; id >= 0; id-- {
			offer(id)
		}
	case operandsFirst:
		sorted, _ := g.Sorted()
		for _, n := range sorted {
			offer(n.ID())
		}
	}
}

// must returns a node that a combine has proven it can make.
func (g *graph) must(n *dag.Node, err error) *dag.Node {
	if err != nil {
		panic(fmt.Sprintf("%s: cannot make node t%d of @%s: %v", g.pass, g.NumNodes(), g.Func.Source.Name, err))
	}
	return n
}

// bypass takes an access out of the chain.
func (g *graph) bypass(n *dag.Node) { g.Replace(n.Out(), n.In()) }

// nodeSet is a set of one block's nodes that is emptied in constant time.
type nodeSet struct {
	stamps  []uint64 // by ID; a member's is above emptied
	emptied uint64
}

func (s *nodeSet) clear() { s.emptied++ }

func (s *nodeSet) has(n *dag.Node) bool {
	return n.ID() < len(s.stamps) && s.stamps[n.ID()] > s.emptied
}

// add reports whether n was not a member yet.
func (s *nodeSet) add(n *dag.Node) bool {
	if s.has(n) {
		return false
	}
	if n.ID() >= len(s.stamps) {
		s.stamps = append(s.stamps, make([]uint64, max(128, n.ID()+1))...)
	}
	s.stamps[n.ID()] = s.emptied + 1
	return true
}
