package combine

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// foldExtension makes a truncating store of a store of a truncated integer,
// and extending loads of a load that is only used extended.
func (g *graph) foldExtension(n *dag.Node) bool {
	if !n.IsPlain() || !isScalarInt(n.Mem.Type) {
		return false
	}
	if n.Kind == dag.Load {
		return n.Ext == dag.NoExt && g.extendLoad(n)
	}
	v := n.Operand(dag.Stored)
	if v.Op != ir.OpTrunc || !g.isLegalInt(v.Arg(0).Type().LaneBits()) {
		return false
	}
	g.Replace(n.Out(), g.must(g.TruncStore(n.Mem.Type, n.In(), v.Arg(0), n.Operand(dag.Pointer), n.Mem.Operand)).Out())
	return true
}

func (g *graph) extendLoad(load *dag.Node) bool {
	extensions := make([]*dag.Node, 0, 4)
	for user := range load.Value().Users() {
		if user.Op != ir.OpZExt && user.Op != ir.OpSExt || !g.isLegalInt(user.Type.LaneBits()) {
			return false
		}
		extensions = append(extensions, user)
	}
	if len(extensions) == 0 {
		return false
	}
	chains := make([]dag.Value, 0, 4)
	for _, user := range extensions {
		ext := dag.ZeroExt
		if user.Op == ir.OpSExt {
			ext = dag.SignExt
		}
		extended := g.must(g.ExtLoad(ext, user.Type, load.Type, load.In(), load.Operand(dag.Pointer), load.Mem.Operand))
		g.Replace(user.Value(), extended.Value())
		chains = append(chains, extended.Out())
	}
	g.Replace(load.Out(), g.join(chains))
	return true
}
