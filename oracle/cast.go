package oracle

import (
	"math"
	"math/big"

	"github.com/memfuzz/memfuzz/ir"
)

func (m *machine) cast(s *step) {
	source := s.args[0]
	if s.op == ir.OpBitcast {
		m.bitcast(s.dst, source)
		return
	}
	for i := range s.dst.n {
		a, result := m.words[source.at+i].trunc(int(source.bits)), &m.words[s.dst.at+i]
		switch {
		case !a.isKnown() && m.strict && (s.flags != 0 || a.hasPoison()):
			*result = poisonWord(int(s.dst.bits))
		case s.op.ReadsFloat(), s.op.GivesFloat():
			*result = m.convertFloat(s, a)
		default:
			*result = resize(s, a)
		}
	}
}

func (m *machine) bitcast(dst, source reg) {
	if dst.bits == source.bits && dst.typ.IsPtr() == source.typ.IsPtr() {
		copy(m.reg(dst), m.reg(source))
		return
	}
	bytes, unknown := m.buffers(source.size())
	pack(source, m.reg(source), bytes, unknown, m.layout.BigEndian)
	unpack(dst, m.reg(dst), bytes, unknown, m.layout.BigEndian)
	m.spreadPoison(dst, m.reg(dst))
}

// resize is a cast between integers, or between an integer and a pointer.
func resize(s *step, a Word) Word {
	from, to := int(s.args[0].bits), int(s.dst.bits)
	result := a.trunc(to)
	switch s.op {
	case ir.OpSExt:
		result = a.signExtend(from).trunc(to)
	case opAnyExtend:
		result.Unknown = result.Unknown.Or(ir.Ones(to).AndNot(ir.Ones(from)))
	}
	if s.flags&ir.NonNeg != 0 && a.Bits.Bit(from-1) ||
		s.flags&ir.NUW != 0 && result.Bits != a.Bits ||
		s.flags&ir.NSW != 0 && result.Bits.SignExtend(to) != a.Bits.SignExtend(from) {
		return poisonWord(to)
	}
	return result
}

func (m *machine) convertFloat(s *step, a Word) Word {
	width := int(s.dst.bits)
	toInt := s.op == ir.OpFPToUI || s.op == ir.OpFPToSI
	switch {
	case !a.isKnown() && toInt:
		return poisonWord(width)
	case !a.isKnown():
		return withUnknown(ir.Uint128{}, ir.Ones(width), a)
	case toInt:
		return floatToInt(formatOf(s.args[0]).decode(a.Bits.Lo), width, s.op == ir.OpFPToSI)
	case s.flags&ir.NonNeg != 0 && a.Bits.Bit(int(s.args[0].bits)-1):
		return poisonWord(width)
	}
	to := formatOf(s.dst)
	if s.op == ir.OpUIToFP || s.op == ir.OpSIToFP {
		n := toBig(a.Bits, int(s.args[0].bits), s.op == ir.OpSIToFP)
		x, _ := new(big.Float).SetPrec(uint(to.fraction + 1)).SetInt(n).Float64()
		return known(ir.U128(to.encode(x)))
	}
	from := formatOf(s.args[0])
	if from.isNaN(a.Bits.Lo) {
		payload := a.Bits.Lo << (64 - from.fraction) >> (64 - to.fraction)
		return m.someNaN(to, to.infinity()|payload)
	}
	return known(ir.U128(to.encode(from.decode(a.Bits.Lo))))
}

func floatToInt(x float64, width int, signed bool) Word {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return poisonWord(width)
	}
	n, _ := big.NewFloat(x).Int(nil)
	bits := fromBig(n).Trunc(width)
	if toBig(bits, width, signed).Cmp(n) != 0 {
		return poisonWord(width)
	}
	return known(bits)
}
