package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// noAliasScopes applies the rule for noalias parameters: while the function runs, a byte that is
// written at all is accessed only through pointers based on the parameter, or only through others.
// A pointer's mark is the number of the latest scope that it is based on, from 1.
type noAliasScopes struct {
	shadow
	scopes []*noAliasScope
	open   []*noAliasScope
}

// noAliasScope is one noalias parameter in one call.
type noAliasScope struct {
	mark, argument mark // the parameter is also based on whatever its argument was
	depth          int
	based, others  footprint
}

type footprint struct{ accessed, written byteSet }

func (f *footprint) conflictsWith(a *Access) bool {
	return f.written.intersects(a) || a.Write && f.accessed.intersects(a)
}

func (f *footprint) add(a *Access) {
	f.accessed = f.accessed.with(a.Address, a.end())
	if a.Write {
		f.written = f.written.with(a.Address, a.end())
	}
}

func isNoAlias(param *ir.Value) bool {
	return param.Type == ir.Ptr && param.Attrs != nil && param.Attrs.NoAlias
}

// mayBreakNoAlias reports whether a noalias parameter's bytes can be reached in a way that
// checkNoAlias, which compares the parameters of the function under test, does not see.
func (p *Program) mayBreakNoAlias() bool {
	hasNoAlias := func(r routine) bool { return slices.ContainsFunc(r.fn.Params, isNoAlias) }
	promises := slices.ContainsFunc(p.routines, hasNoAlias)
	for i := 0; promises && i < len(p.steps); i++ {
		s := &p.steps[i]
		yieldsPointers := s.dst.typ.IsPtr() || s.dst.typ.IsAggregate()
		if s.op == ir.OpCall || yieldsPointers && s.op != ir.OpGEP && s.op != ir.OpAlloca && s.op != opKeep && s.op != opKeepAtCall {
			return true
		}
	}
	return false
}

func (n *noAliasScopes) enter(r *routine) {
	for i, param := range r.fn.Params {
		if isNoAlias(param) {
			word := &n.words[r.params[i].at]
			scope := &noAliasScope{mark: mark(len(n.scopes) + 1), argument: *word, depth: n.m.depth}
			n.scopes, n.open = append(n.scopes, scope), append(n.open, scope)
			*word = scope.mark
		}
	}
}

func (n *noAliasScopes) leave(reg) {
	n.open = slices.DeleteFunc(n.open, func(scope *noAliasScope) bool { return scope.depth == n.m.depth })
}

func (n *noAliasScopes) access(a *Access, pointer mark) {
	for _, scope := range n.open {
		basis := pointer
		for basis > scope.mark { // an argument is older than its parameter
			basis = n.scopes[basis-1].argument
		}
		n.accessIn(scope, a, basis)
	}
}

// accessIn takes a mixed pointer to be both based on the parameter and not.
func (n *noAliasScopes) accessIn(scope *noAliasScope, a *Access, pointer mark) {
	isBased, isOther := pointer == scope.mark || pointer == mixed, pointer != scope.mark
	if isBased && scope.others.conflictsWith(a) || isOther && scope.based.conflictsWith(a) {
		n.m.breakPromise("the bytes behind a noalias pointer are also reached another way")
	}
	if isBased {
		scope.based.add(a)
	}
	if isOther {
		scope.others.add(a)
	}
}

func (n *noAliasScopes) follow(s *step, accesses []Access) {
	if n.carry(s, accesses) {
		return
	}
	sources := s.args
	switch s.op {
	case ir.OpICmp:
		sources = nil
	case ir.OpGEP, ir.OpPtrMask:
		sources = s.args[:1]
	}
	for i := range s.dst.n {
		basis := unmarked
		for _, source := range sources {
			if k := n.lane(source, i); basis == unmarked {
				basis = k
			} else if k != unmarked {
				basis = basis.join(k)
			}
		}
		n.words[s.dst.at+i] = basis
	}
}
