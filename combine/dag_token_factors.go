package combine

import (
	"slices"

	"github.com/memfuzz/memfuzz/dag"
)

const (
	maxJoinOperands = 2048
	maxPruneSteps   = 1024
	// basePruneSteps, and one for each operand, keep the many joins of a long block from each searching far.
	basePruneSteps = 24
)

// join returns a chain that follows all of chains, which it may reorder.
func (g *graph) join(chains []dag.Value) dag.Value { return g.TokenFactor(canonicalChains(chains)...) }

// canonicalChains sorts chains and drops duplicates, so that equal joins share one node.
func canonicalChains(chains []dag.Value) []dag.Value {
	slices.SortFunc(chains, func(a, b dag.Value) int { return a.ID() - b.ID() })
	return slices.Compact(chains)
}

// simplifyTokenFactor shrinks a join while keeping the side effects that precede it.
func (g *graph) simplifyTokenFactor(n *dag.Node) bool {
	if n.NumArgs() == 2 {
		for i := range 2 {
			descendant, ancestor := n.Arg(i), n.Arg(1-i)
			if descendant.Kind.TakesOneChain() && descendant.In() == ancestor {
				g.Replace(n.Out(), descendant)
				return true
			}
		}
	}
	// A join inside another is flattened into that one.
	if user := n.Out().OnlyUser(); user != nil && user.Kind == dag.TokenFactor || n.NumArgs() > maxJoinOperands {
		return false
	}
	simpler := g.TokenFactor(g.dropAncestors(canonicalChains(flattenJoin(n, make([]dag.Value, 0, 32))))...)
	if simpler == n.Out() {
		return false
	}
	g.Replace(n.Out(), simpler)
	return true
}

// flattenJoin appends the operands of a join, and in place of a join that only it uses, that one's.
func flattenJoin(join *dag.Node, chains []dag.Value) []dag.Value {
	nested := append(make([]*dag.Node, 0, 16), join)
	total := join.NumArgs()
	for i := 0; i < len(nested); i++ {
		for k := range nested[i].NumArgs() {
			switch chain := nested[i].Arg(k); {
			case chain.Kind == dag.EntryToken:
			case chain.Kind == dag.TokenFactor && chain.OnlyUser() != nil && total+chain.NumArgs()-1 <= maxJoinOperands:
				nested, total = append(nested, chain.Node), total+chain.NumArgs()-1
			default:
				chains = append(chains, chain)
			}
		}
	}
	return chains
}

// dropAncestors removes the chains that another of them is found to follow.
func (g *graph) dropAncestors(chains []dag.Value) []dag.Value {
	if len(chains) < 2 {
		return chains
	}
	g.reached.clear()
	queue := make([]*dag.Node, 0, 64)
	for _, chain := range chains {
		queue = g.enqueueInputs(queue, chain.Node)
	}
	for i := 0; i < min(len(queue), maxPruneSteps, basePruneSteps+len(chains)); i++ {
		queue = g.enqueueInputs(queue, queue[i])
	}
	return slices.DeleteFunc(chains, func(chain dag.Value) bool { return g.reached.has(chain.Node) })
}

// enqueueInputs appends the input chains of n that the search has not reached yet.
func (g *graph) enqueueInputs(queue []*dag.Node, n *dag.Node) []*dag.Node {
	for i := 0; i < n.NumArgs() && n.Arg(i).Result == dag.Chain; i++ {
		if input := n.Arg(i).Node; g.reached.add(input) {
			queue = append(queue, input)
		}
	}
	return queue
}
