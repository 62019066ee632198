package oracle

import (
	"cmp"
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
			m.followCopy(r.params[i])
		}
		if isNoAlias(p) {
			m.checkNoAlias(r, i)
		}
		m.notePointer(p, *pointer)
	}
	for _, f := range m.followers {
		if m.stopped == nil {
			f.enter(r)
		}
	}
}

// followCopy shows the followers the copy that has just been made for a byval parameter.
func (m *machine) followCopy(param reg) {
	if m.stopped != nil {
		return
	}
	from, to := &m.trace[len(m.trace)-2], &m.trace[len(m.trace)-1]
	for _, f := range m.followers {
		sh := f.marks()
		f.access(from, sh.words[param.at])
		sh.copyBytes(to, from)
		sh.markAll(param, unmarked)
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

// checkNoAlias refuses more than the language does, which costs only inputs: a noalias pointer
// of the function under test may share its object with no other parameter. See also noAliasScopes.
func (m *machine) checkNoAlias(r *routine, param int) {
	object := m.origin(m.words[r.params[param].at])
	if object < 0 {
		return
	}
	if !m.objects[object].unshared {
		m.objects[object].unshared = true
		m.unshared = append(m.unshared, object)
	}
	if m.depth > 0 {
		return
	}
	for i, other := range r.params {
		shares := func(w Word) bool { return m.origin(w) == object }
		if i != param && other.typ.IsPtr() && slices.ContainsFunc(m.reg(other), shares) {
			m.undefined("a noalias pointer shares its object")
		}
	}
}

// promisesOf returns those that an opKeep or an opKeepResult checks.
func (m *machine) promisesOf(s *step) *ir.Attrs {
	if s.op == opKeepResult {
		return m.routine.fn.ResultAttrs
	}
	return s.instr.Attrs
}

// keepPromises passes a parameter, result or loaded value on, as poison if it breaks a promise.
func (m *machine) keepPromises(s *step, attrs *ir.Attrs) {
	words := m.reg(s.dst)
	copy(words, m.reg(s.args[0]))
	for i, w := range words {
		if !m.keeps(w, s.dst, attrs) {
			words[i] = poisonWord(int(s.dst.bits))
		}
		isDefined := words[i].isKnown() || !words[i].hasPoison() && m.isFrozen(s.args[0].at+int32(i))
		if (attrs.NoUndef || attrs.Dereferenceable > 0) && !isDefined {
			m.undefined("a noundef value is undef or poison")
		}
	}
	if s.dst.typ != ir.Ptr {
		return
	}
	m.checkDereferenceable(s, words[0], attrs.Dereferenceable)
	if attrs.StructRet != ir.Void {
		// The callee may assume that it can load and store the whole structure.
		m.checkDereferenceable(s, words[0], m.layout.StoreSize(attrs.StructRet))
		if !m.isAligned(words[0], cmp.Or(attrs.Align, m.layout.Align(attrs.StructRet))) {
			m.undefined("an sret pointer is misaligned")
		}
	}
}

func (m *machine) checkDereferenceable(s *step, pointer Word, size int) {
	if size == 0 || m.stopped != nil {
		return
	}
	need := Access{Address: pointer.Bits.Lo, Size: size, Read: true, Instr: s.instr}
	i := m.origin(pointer)
	if !pointer.isKnown() || !m.bothWithin(i, need.Address, need.end()) || m.objects[i].returned {
		m.undefined("a dereferenceable pointer is not")
		m.stopped.Access = &need
	}
}

func (m *machine) isAligned(pointer Word, align int) bool {
	return align <= 1 || pointer.most().Lo%uint64(align) == 0 && !m.exceedsSlotAlign(m.origin(pointer), align)
}

func (m *machine) keeps(w Word, r reg, attrs *ir.Attrs) bool {
	if r.typ.IsPtr() {
		return m.isAligned(w, attrs.Align) && (!attrs.NonNull || w.least().Lo != 0)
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
