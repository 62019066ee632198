package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// enter applies what the attributes of a function's pointer parameters mean for memory.
func (m *machine) enter(r *routine) {
	if r.fn == nil {
		return
	}
	for i, p := range r.fn.Params {
		if p.Type != ir.Ptr {
			continue
		}
		pointer := &m.words[r.params[i].at]
		if p.Attrs != nil && p.Attrs.ByVal != ir.Void {
			m.copyArgument(pointer, p.Attrs)
		}
		if p.Attrs != nil && p.Attrs.NoAlias {
			m.checkNoAlias(r, i)
		}
		m.notePointer(p, *pointer)
	}
}

// copyArgument gives the callee its own copy of a byval argument.
func (m *machine) copyArgument(pointer *Word, attrs *ir.Attrs) {
	size, align := m.layout.Stride(attrs.ByVal), max(attrs.Align, m.layout.Align(attrs.ByVal))
	copied := m.allocate(uint64(size), align)
	if from, ok := m.reach(&step{}, *pointer, size, align, true, false); ok && m.stopped == nil {
		to, _ := m.reach(&step{}, copied, size, 1, false, true)
		to.write(m.read(from))
		*pointer = copied
	}
}

// checkNoAlias refuses more than the language does, which costs only inputs:
// a noalias pointer may share its object with no other parameter or global.
func (m *machine) checkNoAlias(r *routine, param int) {
	object := m.origin(m.words[r.params[param].at])
	if object < 0 {
		return
	}
	m.objects[object].unshared = true
	for i, other := range r.params {
		shares := func(w Word) bool { return m.origin(w) == object }
		if i != param && other.typ.IsPtr() && slices.ContainsFunc(m.reg(other), shares) {
			m.undefined("a noalias pointer shares its object")
		}
	}
}

// keepPromises passes a parameter, result or loaded value on, as poison if it breaks a promise.
func (m *machine) keepPromises(s *step, attrs *ir.Attrs) {
	words := m.reg(s.dst)
	copy(words, m.reg(s.args[0]))
	for i, w := range words {
		if !m.keeps(w, s.dst, attrs) {
			words[i] = poisonWord(int(s.dst.bits))
		}
		if (attrs.NoUndef || attrs.Dereferenceable > 0) && !words[i].isKnown() {
			m.undefined("a noundef value is undef or poison")
		}
	}
	if attrs.Dereferenceable > 0 && s.dst.typ == ir.Ptr && m.stopped == nil {
		need := Access{Address: words[0].Bits.Lo, Size: attrs.Dereferenceable, Read: true, Instr: s.instr}
		if i := m.origin(words[0]); i < 0 || need.Address < m.objects[i].from || need.end() > m.objects[i].to {
			m.undefined("a dereferenceable pointer is not")
			m.stopped.Access = &need
		}
	}
}

func (m *machine) keeps(w Word, r reg, attrs *ir.Attrs) bool {
	if r.typ.IsPtr() {
		aligned := attrs.Align <= 1 || w.most().Lo%uint64(attrs.Align) == 0
		return aligned && (!attrs.NonNull || w.least().Lo != 0)
	}
	if !r.typ.IsInt() || len(attrs.Ranges) == 0 {
		return true
	}
	bits := int(r.bits)
	return w.isKnown() && slices.ContainsFunc(attrs.Ranges, func(in ir.Range) bool {
		return w.Bits.Sub(in.Lo).Trunc(bits).Less(in.Hi.Sub(in.Lo).Trunc(bits))
	})
}

func (a *Access) isInvariant() bool { return a.Instr != nil && a.Instr.Has(ir.Invariant) }

func (m *machine) checkInvariantLoads() {
	if !m.strict || !m.hasInvariantLoads {
		return
	}
	written := bytesOf(m.trace, isWrite)
	for _, a := range m.trace {
		if a.isInvariant() && written.intersects(&a) {
			m.at = a.step
			m.undefined("a write to invariant memory")
		}
	}
}
