// Package aliashint says what the alias metadata of two accesses promises about them,
// as the language reference defines !tbaa, !alias.scope and !noalias.
package aliashint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// maxDepth bounds a walk through types, which malformed metadata may join in a circle.
const maxDepth = 64

func hint(v *ir.Value, kind string) *ir.Metadata {
	if v.Attrs != nil {
		for _, h := range v.Attrs.Hints {
			if h.Kind == kind {
				return h.Node
			}
		}
	}
	return nil
}

// isSame compares as LLVM does, which merges equal nodes unless they are distinct or name themselves.
func isSame(a, b *ir.Metadata) bool { return isSameWithin(a, b, maxDepth) }

func isSameWithin(a, b *ir.Metadata, depth int) bool {
	if a == b || a == nil || b == nil || depth == 0 || a.Distinct || b.Distinct || slices.Contains(a.Fields, a) {
		return a == b
	}
	return a.Text == b.Text &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y *ir.Metadata) bool { return isSameWithin(x, y, depth-1) })
}

// tag is a !tbaa attachment: an access of one type, at an offset in another.
type tag struct {
	base, access *ir.Metadata
	offset       int64
	isImmutable  bool
}

func isTuple(m *ir.Metadata) bool { return m.Text == "" }

func integer(m *ir.Metadata) int64 {
	_, digits, _ := strings.Cut(m.Text, " ")
	n, _ := strconv.ParseInt(digits, 10, 64) // anything else counts as 0, as a missing offset does
	return n
}

// tagOf returns false for an access without a tag, or with one in the format whose types have sizes.
func tagOf(v *ir.Value) (t tag, ok bool) {
	node := hint(v, "tbaa")
	switch {
	case node == nil || len(node.Fields) == 0:
		return t, false
	case len(node.Fields) < 3 || !isTuple(node.Fields[0]): // a scalar type stands for itself
		return tag{base: node, access: node, isImmutable: len(node.Fields) > 2 && integer(node.Fields[2]) != 0}, true
	}
	t = tag{base: node.Fields[0], access: node.Fields[1], offset: integer(node.Fields[2])}
	t.isImmutable = len(node.Fields) > 3 && integer(node.Fields[3]) != 0
	return t, len(t.base.Fields) < 3 || !isTuple(t.base.Fields[0])
}

// HasUnknownTag reports whether an access has a !tbaa that this package cannot read.
func HasUnknownTag(v *ir.Value) bool {
	_, ok := tagOf(v)
	return !ok && hint(v, "tbaa") != nil
}

// IsImmutable reports whether an access's !tbaa says that its bytes never change.
func IsImmutable(v *ir.Value) bool {
	t, ok := tagOf(v)
	return ok && t.isImmutable
}

// ancestors returns a scalar type and its parents, the root last.
func ancestors(t *ir.Metadata) []*ir.Metadata {
	chain := []*ir.Metadata{t}
	for len(t.Fields) > 1 && isTuple(t.Fields[1]) && len(chain) < maxDepth {
		t = t.Fields[1]
		chain = append(chain, t)
	}
	return chain
}

// offsetIn follows t from its base type down through members and parents. If it meets
// the wanted type, it returns the offset of the access in that.
func (t tag) offsetIn(wanted *ir.Metadata) (offset int64, found bool) {
	node, offset := t.base, t.offset
	for range maxDepth {
		if isSame(node, wanted) {
			return offset, true
		}
		if len(node.Fields) < 2 {
			break
		}
		member, start := node.Fields[1], int64(0)
		for i := 1; i+1 < len(node.Fields) && integer(node.Fields[i+1]) <= offset; i += 2 {
			member, start = node.Fields[i], integer(node.Fields[i+1])
		}
		node, offset = member, offset-start
	}
	return 0, false
}

// TypesDiffer reports whether the !tbaa tags of two accesses promise that they touch no byte in common.
func TypesDiffer(a, b *ir.Value) bool {
	x, hasX := tagOf(a)
	y, hasY := tagOf(b)
	if !hasX || !hasY {
		return false
	}
	above, aboveOther := ancestors(x.access), ancestors(y.access)
	if !isSame(above[len(above)-1], aboveOther[len(aboveOther)-1]) {
		return false // they belong to different languages
	}
	for _, pair := range [][2]tag{{x, y}, {y, x}} {
		outer, inner := pair[0], pair[1]
		if offset, found := outer.offsetIn(inner.base); found {
			return offset != inner.offset
		}
	}
	return true
}

// SeparatingScopes returns the scopes that promise that two accesses touch no byte in common: one access
// is in those alone of their domain, and the other in none of them. It returns one list for each such domain.
func SeparatingScopes(a, b *ir.Value) [][]*ir.Metadata {
	return append(excluded(hint(a, "alias.scope"), hint(b, "noalias")),
		excluded(hint(b, "alias.scope"), hint(a, "noalias"))...)
}

func excluded(scopes, noAlias *ir.Metadata) (lists [][]*ir.Metadata) {
	if scopes == nil || noAlias == nil {
		return nil
	}
	for _, scope := range scopes.Fields {
		ofDomain := slices.DeleteFunc(slices.Clone(scopes.Fields), func(other *ir.Metadata) bool {
			return !isSame(domainOf(other), domainOf(scope))
		})
		isAllowed := func(s *ir.Metadata) bool {
			return !slices.ContainsFunc(noAlias.Fields, func(other *ir.Metadata) bool { return isSame(s, other) })
		}
		if domainOf(scope) != nil && ofDomain[0] == scope && !slices.ContainsFunc(ofDomain, isAllowed) {
			lists = append(lists, ofDomain)
		}
	}
	return lists
}

func domainOf(scope *ir.Metadata) *ir.Metadata {
	if len(scope.Fields) < 2 {
		return nil
	}
	return scope.Fields[1]
}

// IsOfVersionedLoop reports whether LLVM made a scope for a loop that it guards with a run-time alias check.
func IsOfVersionedLoop(scope *ir.Metadata) bool {
	isName := func(m *ir.Metadata) bool { return m.Text == `!"LVerDomain"` }
	return domainOf(scope) != nil && slices.ContainsFunc(domainOf(scope).Fields, isName)
}
