package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// removeDeadLoad removes a simple load, masked or not, whose results nothing uses.
func (g *graph) removeDeadLoad(load *dag.Node) bool {
	if !load.Mem.IsSimple() || load.Value().IsUsed() || (dag.Value{Node: load, Result: dag.Extra}).IsUsed() {
		return false
	}
	g.bypass(load)
	return true
}

// removeDeadStore removes the store n if it changes nothing, or else the stores that n,
// a store or a lifetime marker, keeps anything from reading.
func (g *graph) removeDeadStore(n *dag.Node) bool {
	if n.Kind == dag.Lifetime {
		return n.Op == ir.OpLifetimeEnd && g.removeStoresToDying(n)
	}
	if !n.IsPlain() {
		return false
	}
	if op := n.Operand(dag.Stored).Op; op == ir.OpUndef || op == ir.OpPoison || writesBack(n) || repeats(n) {
		g.bypass(n)
		return true
	}
	return g.removeOverwritten(n)
}

// sameBytes reports whether two plain accesses have one pointer and one memory type.
func sameBytes(a, b *dag.Node) bool {
	return a.Operand(dag.Pointer) == b.Operand(dag.Pointer) && a.Mem.Type == b.Mem.Type && a.Mem.Ptr.AddrSpace == b.Mem.Ptr.AddrSpace
}

// writesBack reports whether a store writes what its bytes are known to hold.
func writesBack(store *dag.Node) bool { return isCurrentContent(store.Operand(dag.Stored), store) }

// isCurrentContent reports whether v is a load of the bytes that store is about to replace.
func isCurrentContent(v dag.Value, store *dag.Node) bool {
	const maxDepth = 2
	return v.Kind == dag.Load && v.IsPlain() && sameBytes(v.Node, store) && noWriteSince(v.Node, store.In(), maxDepth)
}

// noWriteSince reports whether chain follows load, with nothing between them that could change its bytes.
func noWriteSince(load *dag.Node, chain dag.Value, depth int) bool {
	switch {
	case chain == load.Out():
		return true
	case depth == 0:
		return false
	case isSimpleLoad(chain.Node):
		return noWriteSince(load, chain.In(), depth-1)
	case chain.Kind != dag.TokenFactor:
		return false
	case load.Out().OnlyUser() == chain.Node:
		// A later write of those bytes follows the load, and can do so only through this join.
		return true
	}
	for i := range chain.NumArgs() {
		if !noWriteSince(load, chain.Arg(i), depth-1) {
			return false
		}
	}
	return true
}

// repeats reports whether a store directly follows one that does the same.
func repeats(store *dag.Node) bool {
	earlier := store.In().Node
	return earlier.Kind == dag.Store && earlier.IsPlain() && sameBytes(earlier, store) && earlier.Operand(dag.Stored) == store.Operand(dag.Stored)
}

// removeOverwritten removes the store that store directly follows and covers.
func (g *graph) removeOverwritten(store *dag.Node) bool {
	earlier := store.In()
	// Another user might read the bytes first.
	if earlier.Kind != dag.Store || !earlier.IsPlain() || earlier.OnlyUser() == nil {
		return false
	}
	later, overwritten := g.extentOf(store), g.extentOf(earlier.Node)
	if _, covered := g.contains(later, overwritten); !covered {
		return false
	}
	g.bypass(earlier.Node)
	return true
}

// removeStoresToDying removes stores into an object that nothing follows but the end of its lifetime.
func (g *graph) removeStoresToDying(end *dag.Node) (changed bool) {
	const maxSteps = 64
	object := g.extentOf(end)
	paths := append(make([]dag.Value, 0, 16), end.In())
	for i := 0; i < min(len(paths), maxSteps); i++ {
		switch chain := paths[i]; {
		case chain.OnlyUser() == nil:
		case chain.Kind == dag.TokenFactor:
			for k := range chain.NumArgs() {
				paths = append(paths, chain.Arg(k))
			}
		case chain.Kind == dag.Lifetime:
			paths = append(paths, chain.In())
		case chain.Kind == dag.Store && chain.IsPlain():
			stored := g.extentOf(chain.Node)
			if _, inside := g.contains(object, stored); inside {
				g.bypass(chain.Node)
				g.Tidy()
				changed = true
			}
			paths = append(paths, chain.In())
		}
	}
	return changed
}
