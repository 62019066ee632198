package oracle

import (
	"cmp"
	"slices"

	"github.com/memfuzz/memfuzz/internal/aliashint"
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
		if p.Attrs.IsByVal() {
			m.copyArgument(pointer, p)
			m.followCopy(r.params[i])
		}
		if p.Attrs != nil {
			m.noteWritable(*pointer, p.Attrs)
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

func (m *machine) noteWritable(pointer Word, attrs *ir.Attrs) {
	size := 0
	if attrs.Use.Writable {
		size = max(attrs.Dereferenceable, attrs.DereferenceableOrNull)
	}
	if attrs.StructRet != ir.Void {
		size = max(size, m.layout.StoreSize(attrs.StructRet))
	}
	if size > 0 && pointer.isKnown() {
		m.writable = m.writable.with(pointer.Bits.Lo, pointer.Bits.Lo+uint64(size))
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
func (m *machine) copyArgument(pointer *Word, param *ir.Value) {
	attrs, copying := param.Attrs, &step{instr: param}
	size, align := m.layout.Stride(attrs.ByVal), max(attrs.Align, m.layout.Align(attrs.ByVal))
	copied := m.allocate(uint64(size), align)
	if from, ok := m.reach(copying, *pointer, size, align, true, false); ok && m.stopped == nil {
		to, _ := m.reach(copying, copied, size, 1, false, true)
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
	if m.depth > 0 || m.trial != nil {
		return
	}
	for i, other := range r.params {
		shares := func(w Word) bool { return m.origin(w) == object }
		if i != param && other.typ.IsPtr() && slices.ContainsFunc(m.reg(other), shares) {
			m.undefined("a noalias pointer shares its object")
		}
	}
}

// promisesOf returns those that an opKeep, an opKeepResult or an opKeepAtCall checks.
func (m *machine) promisesOf(s *step) *ir.Attrs {
	switch s.op {
	case opKeepResult:
		return m.routine.fn.ResultAttrs
	case opKeepAtCall:
		return s.promises
	}
	return s.instr.Attrs
}

// lastReleaseWithUndefinedLoads is the last LLVM that may take a load which breaks its metadata as undefined.
const lastReleaseWithUndefinedLoads = 16

// keepPromises passes a parameter, argument, result or loaded value on, as poison if it breaks a promise.
func (m *machine) keepPromises(s *step, attrs *ir.Attrs) {
	words := m.reg(s.dst)
	copy(words, m.reg(s.args[0]))
	if m.ignoresPromises() && (m.trial != nil || s.op == opKeepAtCall) {
		return
	}
	for i, w := range words {
		if lane := m.laneOf(s.dst, attrs); !w.hasPoison() {
			if broken := m.brokenBy(w, lane, attrs); broken != "" {
				m.breakValuePromise(s, broken)
				words[i] = poisonWord(int(lane.bits))
			}
		}
		isDefined := words[i].isKnown() || !words[i].hasPoison() && m.isFrozen(s.args[0].at+int32(i))
		if (attrs.NoUndef || attrs.Dereferenceable > 0 || attrs.DereferenceableOrNull > 0) && !isDefined {
			m.notePromise("a noundef value is undef or poison")
			m.undefined("a noundef value is undef or poison")
		}
	}
	if s.dst.typ != ir.Ptr {
		return
	}
	if isResult := s.op == opKeepResult || s.op == opKeepAtCall && attrs == s.instr.Attrs; isResult && attrs.NoAlias {
		m.checkFresh(words[0])
	}
	m.checkDereferenceable(s, words[0], attrs.Dereferenceable)
	if words[0].Bits.Lo != 0 {
		m.checkDereferenceable(s, words[0], attrs.DereferenceableOrNull)
	}
	if attrs.StructRet != ir.Void {
		// The callee may assume that it can load and store the whole structure.
		m.checkDereferenceable(s, words[0], m.layout.StoreSize(attrs.StructRet))
		if !m.isAligned(words[0], cmp.Or(attrs.Align, m.layout.Align(attrs.StructRet))) {
			m.undefined("an sret pointer is misaligned")
		}
	}
}

// laneOf returns a register whose lanes are like the words of r. An aggregate with nofpclass has floats of one type.
func (m *machine) laneOf(r reg, attrs *ir.Attrs) reg {
	for attrs.NoFPClass != 0 && r.typ.Len() > 0 {
		r.typ = r.typ.Member(0)
		r.bits = int32(m.layout.LaneBits(r.typ))
	}
	return r
}

// breakValuePromise is called for a value that becomes poison.
func (m *machine) breakValuePromise(s *step, promise string) {
	m.notePromise("a value breaks " + promise)
	isMetadata := s.op != opKeepResult && s.instr.Op != ir.OpParam && promise != "nofpclass"
	if release := m.target.Release; m.feedsOptimizer && isMetadata && release != 0 &&
		release <= lastReleaseWithUndefinedLoads {
		m.undefined("a value breaks " + promise)
	}
}

func (m *machine) checkDereferenceable(s *step, pointer Word, size int) {
	if size == 0 || m.stopped != nil {
		return
	}
	need := Access{Address: pointer.Bits.Lo, Size: size, Read: true, Instr: s.instr}
	i := m.origin(pointer)
	if !pointer.isKnown() || !m.bothWithin(i, need.Address, need.end()) || m.objects[i].returned {
		m.breakPromise("a dereferenceable pointer is not")
		m.stopped.Access = &need
	}
}

func (m *machine) isAligned(pointer Word, align int) bool {
	return align <= 1 || pointer.most().Lo%uint64(align) == 0 && !m.exceedsSlotAlign(m.origin(pointer), align)
}

// brokenBy names a promise that a word does not keep, or returns "".
func (m *machine) brokenBy(w Word, r reg, attrs *ir.Attrs) string {
	switch {
	case r.typ.IsPtr() && !m.isAligned(w, attrs.Align):
		return "align"
	case r.typ.IsPtr() && attrs.NonNull && w.least().Lo == 0:
		return "nonnull"
	case r.typ.IsFloat() && formatOf(r).mayBeIn(w, attrs.NoFPClass):
		return "nofpclass"
	case r.typ.IsInt() && len(attrs.Ranges) > 0 && !isAlwaysIn(w, attrs.Ranges, int(r.bits)):
		return "range"
	}
	return ""
}

// isAlwaysIn reports whether an integer is in one of the ranges, whatever its undef bits are.
func isAlwaysIn(w Word, ranges []ir.Range, bits int) bool {
	holdsAll := func(in ir.Range) bool {
		first, last := w.least().Sub(in.Lo).Trunc(bits), w.most().Sub(in.Lo).Trunc(bits)
		return !last.Less(first) && last.Less(in.Hi.Sub(in.Lo).Trunc(bits))
	}
	if slices.ContainsFunc(ranges, holdsAll) {
		return true
	}
	if w.isKnown() {
		return false
	}
	lower, upper := w.halves()
	return isAlwaysIn(lower, ranges, bits) && isAlwaysIn(upper, ranges, bits)
}

func (a *Access) isInvariant() bool { return a.Instr != nil && a.Instr.Has(ir.Invariant) }

func (a *Access) hasImmutableType() bool {
	return a.Instr != nil && a.Read && aliashint.IsImmutable(a.Instr)
}

func (m *machine) checkInvariantLoads() {
	mayHaveAny := m.hasInvariantLoads || m.hasHints && m.involvesOptimizer()
	if !m.strict || !mayHaveAny || m.trial != nil && m.trial.ignoresPromises {
		return
	}
	written := bytesOf(m.trace, isWrite)
	for i := range m.trace {
		a := &m.trace[i]
		if (a.isInvariant() || m.involvesOptimizer() && a.hasImmutableType()) && written.intersects(a) {
			m.at = a.step
			m.breakPromiseAt(i, nil, "a write to invariant memory")
		}
	}
}
