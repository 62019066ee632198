package oracle

import (
	"math/big"
	"math/bits"

	"github.com/memfuzz/memfuzz/ir"
)

func (m *machine) integerLanes(s *step) {
	width := int(s.args[0].bits)
	for i := range s.dst.n {
		a, result := m.words[s.args[0].at+i], &m.words[s.dst.at+i]
		switch {
		case s.op.IsBinary():
			*result = m.binary(s.op, s.flags, width, a, m.lane(s.args[1], i))
		case s.op == ir.OpICmp:
			*result = compareInts(s.pred, s.flags, width, a.trunc(width), m.lane(s.args[1], i).trunc(width))
		case s.op == ir.OpFShl || s.op == ir.OpFShr:
			*result = m.funnelShift(s.op, width, a, m.lane(s.args[1], i), m.lane(s.args[2], i))
		default:
			edgeIsPoison := len(s.args) > 1 && m.words[s.args[1].at] == boolWord(true)
			*result = unary(s.op, width, a, edgeIsPoison)
		}
	}
}

func (m *machine) binary(op ir.Op, flags ir.Flags, width int, a, b Word) Word {
	if op.IsDivision() {
		return m.divide(op, flags, width, a, b)
	}
	if !a.isKnown() || !b.isKnown() {
		if m.strict && (flags != 0 || a.hasPoison() || b.hasPoison()) {
			return poisonWord(width)
		}
		return unknownBinary(op, width, a, b).trunc(width)
	}
	// Outside IR an operand may be a pointer, whose origin must not get into the sum.
	x, y := a.Bits.Trunc(width), b.Bits
	if !op.IsShift() {
		y = y.Trunc(width)
	} else if !y.Less(ir.U128(uint64(width))) {
		return poisonWord(width)
	}
	result := knownBinary(op, width, x, y).Trunc(width)
	if flags != 0 && breaksFlags(op, flags, width, x, y, result) {
		return poisonWord(width)
	}
	return known(result)
}

func knownBinary(op ir.Op, width int, a, b ir.Uint128) ir.Uint128 {
	switch op {
	case ir.OpAdd:
		return a.Add(b)
	case ir.OpSub:
		return a.Sub(b)
	case ir.OpMul:
		return a.Mul(b)
	case ir.OpAnd:
		return a.And(b)
	case ir.OpOr:
		return a.Or(b)
	case ir.OpXor:
		return a.Xor(b)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shift(op, width, a, int(b.Lo))
	case ir.OpSMin, ir.OpSMax:
		return pick(signedLess(a, b, width) == (op == ir.OpSMin), a, b)
	case ir.OpUMin, ir.OpUMax:
		return pick(a.Less(b) == (op == ir.OpUMin), a, b)
	case ir.OpUAddSat:
		return pick(a.Add(b).Trunc(width).Less(a), ir.Ones(width), a.Add(b))
	case ir.OpUSubSat:
		return pick(a.Less(b), ir.Uint128{}, a.Sub(b))
	case ir.OpSAddSat, ir.OpSSubSat:
		return saturateSigned(op, width, a, b)
	}
	panic("oracle: no meaning for " + op.String())
}

func saturateSigned(op ir.Op, width int, a, b ir.Uint128) ir.Uint128 {
	plain := ir.OpAdd
	if op == ir.OpSSubSat {
		plain = ir.OpSub
	}
	result := knownBinary(plain, width, a, b).Trunc(width)
	limit := pick(a.Bit(width-1), signBit(width), ir.Ones(width-1))
	return pick(breaksFlags(plain, ir.NSW, width, a, b, result), limit, result)
}

func pick(first bool, a, b ir.Uint128) ir.Uint128 {
	if first {
		return a
	}
	return b
}

func signBit(width int) ir.Uint128 { return ir.U128(1).Shl(width - 1) }

func signedLess(a, b ir.Uint128, width int) bool {
	return a.Xor(signBit(width)).Less(b.Xor(signBit(width)))
}

func shift(op ir.Op, width int, a ir.Uint128, n int) ir.Uint128 {
	switch op {
	case ir.OpShl:
		return a.Shl(n)
	case ir.OpAShr:
		return a.Shr(n).SignExtend(width - n)
	}
	return a.Shr(n)
}

// breaksFlags reports whether an operation that gave result broke a promise of its flags.
func breaksFlags(op ir.Op, flags ir.Flags, width int, a, b, result ir.Uint128) bool {
	nuw, nsw := flags&ir.NUW != 0, flags&ir.NSW != 0
	signA, signB, sign := a.Bit(width-1), b.Bit(width-1), result.Bit(width-1)
	switch op {
	case ir.OpAdd:
		return nuw && result.Less(a) || nsw && signA == signB && sign != signA
	case ir.OpSub:
		return nuw && a.Less(b) || nsw && signA != signB && sign != signA
	case ir.OpMul:
		wraps := func(signed bool) bool {
			product := new(big.Int).Mul(toBig(a, width, signed), toBig(b, width, signed))
			return product.Cmp(toBig(result, width, signed)) != 0
		}
		return nuw && wraps(false) || nsw && wraps(true)
	case ir.OpShl:
		return nuw && result.Shr(int(b.Lo)) != a || nsw && shift(ir.OpAShr, width, result, int(b.Lo)).Trunc(width) != a
	case ir.OpLShr, ir.OpAShr:
		return flags&ir.Exact != 0 && !a.Trunc(int(b.Lo)).IsZero()
	case ir.OpOr:
		return flags&ir.Disjoint != 0 && !a.And(b).IsZero()
	}
	return false
}

// unknownBinary is a binary operation on operands that are not fully known.
func unknownBinary(op ir.Op, width int, a, b Word) Word {
	either := a.Unknown.Or(b.Unknown)
	var least, unknown ir.Uint128
	switch op {
	case ir.OpAnd:
		least = a.least().And(b.least())
		unknown = a.most().And(b.most()).Xor(least)
	case ir.OpOr:
		least = a.least().Or(b.least())
		unknown = either.AndNot(least)
	case ir.OpXor:
		least, unknown = a.Bits.Xor(b.Bits).AndNot(either), either
	case ir.OpAdd:
		// A carry is known where the smallest and the largest sum agree.
		least = a.least().Add(b.least())
		return withUnknown(least, either.Or(least.Xor(a.most().Add(b.most()))), a, b)
	case ir.OpSub:
		least = a.least().Sub(b.most())
		return withUnknown(least, either.Or(least.Xor(a.most().Sub(b.least()))), a, b)
	case ir.OpMul:
		return withUnknown(a.Bits.Mul(b.Bits), ir.Ones(either.TrailingZeros()).Not(), a, b)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if !b.most().Less(ir.U128(uint64(width))) {
			return poisonWord(width)
		}
		if b.isKnown() {
			return Word{shift(op, width, a.Bits, int(b.Bits.Lo)), shift(op, width, a.Unknown, int(b.Bits.Lo))}
		}
		fallthrough
	default:
		return withUnknown(ir.Uint128{}, ir.Ones(width), a, b)
	}
	// A bitwise operation leaves poison in its place.
	return Word{least.Or(unknown.And(a.poison().Or(b.poison()))), unknown}
}

func (m *machine) divide(op ir.Op, flags ir.Flags, width int, a, b Word) Word {
	signed := op == ir.OpSDiv || op == ir.OpSRem
	switch {
	case b.hasPoison() || b.least().IsZero():
		m.undefined("division by zero")
		return Word{}
	case signed && b.most() == ir.Ones(width) && (!a.isKnown() || a.Bits == signBit(width)):
		m.undefined("division overflows")
		return Word{}
	case (!a.isKnown() || !b.isKnown()) && flags != 0:
		return poisonWord(width)
	case !a.isKnown() || !b.isKnown():
		return withUnknown(ir.Uint128{}, ir.Ones(width), a)
	}
	quotient, remainder := new(big.Int).QuoRem(toBig(a.Bits, width, signed), toBig(b.Bits, width, signed), new(big.Int))
	switch {
	case op == ir.OpURem || op == ir.OpSRem:
		return known(fromBig(remainder).Trunc(width))
	case flags&ir.Exact != 0 && remainder.Sign() != 0:
		return poisonWord(width)
	}
	return known(fromBig(quotient).Trunc(width))
}

func toBig(a ir.Uint128, width int, signed bool) *big.Int {
	n := new(big.Int).SetUint64(a.Hi)
	n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(a.Lo))
	if signed && a.Bit(width-1) {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return n
}

// fromBig returns the low 128 bits of n's two's complement.
func fromBig(n *big.Int) ir.Uint128 {
	low := new(big.Int).SetUint64(^uint64(0))
	high := new(big.Int).Rsh(n, 64)
	return ir.Uint128{Hi: high.And(high, low).Uint64(), Lo: low.And(n, low).Uint64()}
}

func compareInts(pred ir.Pred, flags ir.Flags, width int, a, b Word) Word {
	if !a.isKnown() || !b.isKnown() {
		differ := !a.Bits.Xor(b.Bits).AndNot(a.Unknown.Or(b.Unknown)).IsZero()
		switch {
		case flags != 0 || a.hasPoison() || b.hasPoison():
			return poisonWord(1)
		case differ && (pred == ir.EQ || pred == ir.NE):
			return boolWord(pred == ir.NE)
		}
		return undefWord(1)
	}
	if flags&ir.SameSign != 0 && a.Bits.Bit(width-1) != b.Bits.Bit(width-1) {
		return poisonWord(1)
	}
	equal, less := a == b, a.Bits.Less(b.Bits)
	if pred >= ir.SGT {
		less = signedLess(a.Bits, b.Bits, width)
	}
	switch pred {
	case ir.EQ, ir.NE:
		return boolWord(equal == (pred == ir.EQ))
	case ir.ULT, ir.SLT:
		return boolWord(less)
	case ir.ULE, ir.SLE:
		return boolWord(less || equal)
	case ir.UGT, ir.SGT:
		return boolWord(!less && !equal)
	}
	return boolWord(!less)
}

func (m *machine) funnelShift(op ir.Op, width int, high, low, amount Word) Word {
	if !amount.isKnown() || m.strict && (high.hasPoison() || low.hasPoison()) {
		return withUnknown(ir.Uint128{}, ir.Ones(width), high, low, amount)
	}
	n := int(bits.Rem64(amount.Bits.Hi, amount.Bits.Lo, uint64(width)))
	if op == ir.OpFShr {
		n = width - n
	}
	return high.shl(n).join(low.shr(width - n)).trunc(width)
}

func unary(op ir.Op, width int, a Word, edgeIsPoison bool) Word {
	switch op {
	case ir.OpBSwap:
		return reverse(a, bits.ReverseBytes64).shr(128 - width)
	case ir.OpBitReverse:
		return reverse(a, bits.Reverse64).shr(128 - width)
	}
	edge := ir.Uint128{}
	if op == ir.OpAbs {
		edge = signBit(width)
	}
	switch {
	case edgeIsPoison && (!a.isKnown() || a.Bits == edge):
		return poisonWord(width)
	case !a.isKnown():
		return withUnknown(ir.Uint128{}, ir.Ones(width), a)
	case op == ir.OpAbs:
		return known(pick(a.Bits.Bit(width-1), ir.Uint128{}.Sub(a.Bits), a.Bits).Trunc(width))
	}
	var count int
	switch op {
	case ir.OpCtPop:
		count = bits.OnesCount64(a.Bits.Lo) + bits.OnesCount64(a.Bits.Hi)
	case ir.OpCtLz:
		count = width - a.Bits.Len()
	case ir.OpCtTz:
		count = min(width, a.Bits.TrailingZeros())
	default:
		panic("oracle: no meaning for " + op.String())
	}
	return known(ir.U128(uint64(count)))
}

func reverse(w Word, half func(uint64) uint64) Word {
	return Word{
		ir.Uint128{Lo: half(w.Bits.Hi), Hi: half(w.Bits.Lo)},
		ir.Uint128{Lo: half(w.Unknown.Hi), Hi: half(w.Unknown.Lo)},
	}
}
