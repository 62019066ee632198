package oracle

import "github.com/memfuzz/memfuzz/ir"

// rearrange performs the pure steps that pick and move whole words.
func (m *machine) rearrange(s *step) {
	dst := m.reg(s.dst)
	switch s.op {
	case opMove:
		for _, arg := range s.args {
			dst = dst[copy(dst, m.reg(arg)):]
		}
	case ir.OpInsertElement:
		copy(dst, m.reg(s.args[0]))
		if at, ok := laneIndex(m.words[s.args[2].at], s.dst); ok {
			dst[at] = m.words[s.args[1].at]
			return
		}
		for i := range dst {
			dst[i] = poisonWord(int(s.dst.bits))
		}
	default:
		for i := range s.dst.n {
			dst[i] = m.pickWord(s, i)
		}
	}
}

func laneIndex(index Word, vector reg) (lane int32, ok bool) {
	return int32(index.Bits.Lo), index.isKnown() && index.Bits.Less(ir.U128(uint64(vector.n)))
}

// pickWord returns the i'th word of a step's result.
func (m *machine) pickWord(s *step, i int32) Word {
	switch s.op {
	case ir.OpSelect:
		return m.selectWord(s, i)
	case ir.OpFreeze:
		// For the original any value must be allowed; a transformed program may be given one.
		w := m.words[s.args[0].at+i]
		if m.against != nil {
			return m.settle(w)
		}
		return Word{w.least(), w.Unknown}
	case ir.OpExtractElement:
		if at, ok := laneIndex(m.words[s.args[1].at], s.args[0]); ok {
			return m.words[s.args[0].at+at]
		}
	case ir.OpShuffleVector:
		index := m.words[s.args[2].at+i]
		if index.isKnown() {
			at, n := int32(index.Bits.Lo), s.args[0].n
			return m.words[s.args[at/n].at+at%n]
		}
		if m.trial != nil && !index.hasPoison() { // LLVM 16 and older, where such a lane is undef
			return undefWord(int(s.dst.bits))
		}
	case ir.OpPtrMask:
		pointer := m.words[s.args[0].at+i]
		masked := m.binary(ir.OpAnd, 0, m.layout.PtrBits, pointer, m.lane(s.args[1], i))
		masked.Bits.Hi = pointer.Bits.Hi
		return masked
	case ir.OpVScale:
		return known(ir.U128(uint64(max(1, m.layout.VScale))))
	case ir.OpStepVector:
		return known(ir.U128(uint64(i)).Trunc(int(s.dst.bits)))
	default:
		panic("oracle: no meaning for " + s.op.String())
	}
	return poisonWord(int(s.dst.bits))
}

func (m *machine) selectWord(s *step, i int32) Word {
	// Outside IR a condition may be wider than one bit, of which the lowest counts.
	condition := m.lane(s.args[0], i).trunc(1)
	a, b := m.words[s.args[1].at+i], m.words[s.args[2].at+i]
	switch {
	case condition == boolWord(true):
		return a
	case condition.isKnown():
		return b
	case s.dst.typ.IsAggregate():
		m.stop("unsupported: a select of aggregates by undef or poison")
		return Word{}
	}
	width := s.dst.wordBits(int(i))
	if condition.hasPoison() {
		return poisonWord(width)
	}
	return withUnknown(a.Bits, a.Bits.Xor(b.Bits).Or(a.Unknown).Or(b.Unknown), a, b).trunc(width)
}
