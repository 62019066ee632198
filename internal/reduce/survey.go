package reduce

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// A survey is what the stages know of the case for which they list edits. They do not change it.
type survey struct {
	*draft
	target target.Target
	words  map[*ir.Value][]oracle.Word
}

func newSurvey(c ir.Case, t target.Target) *survey {
	return &survey{draft: newDraft(c, t.Layout), target: t, words: map[*ir.Value][]oracle.Word{}}
}

// firstValue returns the first value that v has when the case runs, or nil if it has none.
func (s *survey) firstValue(v site) []oracle.Word {
	if v.f != s.Func || v.Type == ir.Void || v.Op.IsConstant() {
		return nil
	}
	words, ok := s.words[v.Value]
	if !ok {
		if out := firstOutcome(s.returning(v), s.target); out != nil {
			words = out.Result
		}
		s.words[v.Value] = words
	}
	return words
}

// isIndefinite reports whether some of the bits of v's first value are undef or poison.
func (s *survey) isIndefinite(v site) bool { return slices.ContainsFunc(s.firstValue(v), isUnknown) }

// observe is firstValue, but returns nil for one that is indefinite.
func (s *survey) observe(v site) []oracle.Word {
	if s.isIndefinite(v) {
		return nil
	}
	return s.firstValue(v)
}

// returning makes a copy of the case that returns v as soon as it has it.
func (s *survey) returning(v site) ir.Case {
	d := newDraft(s.Case, s.layout)
	copied, _ := d.find(v.ref())
	for ret := range d.Func.Instrs() {
		if ret.Op == ir.OpRet {
			ret.Op, ret.Args = ir.OpUnreachable, nil
		}
	}
	b, end := d.Func.Blocks[0], 0
	if v.Op != ir.OpParam {
		b, end = copied.position()
		for end++; b.Instrs[end].Op == ir.OpPhi; {
			end++
		}
	}
	b.Instrs = b.Instrs[:end]
	b.Append(ir.OpRet, ir.Void, copied.Value)
	d.Func.Result, d.Func.ResultAttrs = v.Type, nil
	repairFlow(d.Func)
	return d.Case
}

// constant returns the constant that v was, or nil if none can stand for it.
func (s *survey) constant(v site) *ir.Value {
	words := s.observe(v)
	if words == nil {
		return nil
	}
	return constantOf(v.Type, words, s.layout)
}

// standIn returns a constant for v: its own value if possible.
func (s *survey) standIn(v site) *ir.Value {
	if c := s.constant(v); c != nil {
		return c
	}
	return ir.Zero(v.Type)
}

func constantOf(t ir.Type, words []oracle.Word, layout ir.Layout) *ir.Value {
	if t.IsPtr() || t.LaneBits() > 128 {
		return nil
	}
	if !t.IsAggregate() && !slices.ContainsFunc(words, func(w oracle.Word) bool { return w != words[0] }) {
		return ir.Const(t, words[0].Bits)
	}
	if t.IsScalable() {
		return nil
	}
	var members []*ir.Value
	for len(words) > 0 {
		member := t.Lane()
		if t.IsAggregate() {
			member = t.Member(len(members))
		}
		n := layout.Words(member)
		c := constantOf(member, words[:n], layout)
		if c == nil {
			return nil
		}
		members, words = append(members, c), words[n:]
	}
	return ir.Aggregate(t, members...)
}

// distance returns how many bytes pointer lies past base when the case runs.
func (s *survey) distance(pointer, base *ir.Value, f *ir.Func) (int64, bool) {
	to, from := s.observe(site{pointer, f}), s.observe(site{base, f})
	if to == nil || from == nil || pointer.Type != base.Type || pointer.Type.IsVector() {
		return 0, false
	}
	n := int64(to[0].Bits.Lo - from[0].Bits.Lo)
	return n, -ir.MaxObjectSize <= n && n <= ir.MaxObjectSize
}
