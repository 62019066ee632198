package oracle

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// wideOps are the operations that the machine can do on integers of several words.
var wideOps = []ir.Op{
	ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr,
	ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpICmp, ir.OpFShl, ir.OpFShr,
	ir.OpBSwap, ir.OpCtPop, ir.OpTrunc, ir.OpZExt, ir.OpSExt,
}

// operation returns what a step does, whatever its width.
func (s *step) operation() ir.Op {
	if s.op == opWide {
		return s.instr.Op
	}
	return s.op
}

// wideInt is a Word of any width. Neither number is negative, and neither is changed once made.
type wideInt struct {
	bits, unknown *big.Int
	width         int
}

func wideOnes(width int) *big.Int {
	limit := new(big.Int).Lsh(big.NewInt(1), uint(width))
	return limit.Sub(limit, big.NewInt(1))
}

func wideOf(n *big.Int, width int) wideInt {
	return wideInt{new(big.Int).And(n, wideOnes(width)), new(big.Int), width}
}

func widePoison(width int) wideInt { return wideInt{wideOnes(width), wideOnes(width), width} }

func (w wideInt) isKnown() bool   { return w.unknown.Sign() == 0 }
func (w wideInt) hasPoison() bool { return new(big.Int).And(w.bits, w.unknown).Sign() != 0 }

func (w wideInt) value(signed bool) *big.Int {
	if signed && w.bits.Bit(w.width-1) == 1 {
		return new(big.Int).Or(w.bits, new(big.Int).Not(wideOnes(w.width)))
	}
	return w.bits
}

// moved applies an operation that only moves bits about to the known and the unknown ones alike.
func (w wideInt) moved(width int, move func(wideInt) *big.Int) wideInt {
	mask := wideInt{bits: w.unknown, width: w.width}
	return wideInt{wideOf(move(w), width).bits, wideOf(move(mask), width).bits, width}
}

func (r reg) wordsPerLane() int32 { return (r.bits + 127) / 128 }

func (m *machine) wideLane(r reg, lane int32) wideInt {
	w := wideInt{new(big.Int), new(big.Int), int(r.bits)}
	for _, word := range slices.Backward(m.reg(r)[lane*r.wordsPerLane():][:r.wordsPerLane()]) {
		w.bits.Lsh(w.bits, 128).Or(w.bits, toBig(word.Bits, 128, false))
		w.unknown.Lsh(w.unknown, 128).Or(w.unknown, toBig(word.Unknown, 128, false))
	}
	return w
}

func (m *machine) setWideLane(r reg, lane int32, w wideInt) {
	for i := range r.wordsPerLane() {
		part := func(n *big.Int) ir.Uint128 { return fromBig(new(big.Int).Rsh(n, 128*uint(i))) }
		m.words[r.at+lane*r.wordsPerLane()+i] = Word{part(w.bits), part(w.unknown)}
	}
}

func (m *machine) wideLanes(s *step) {
	for lane := range s.dst.n / s.dst.wordsPerLane() {
		var args []wideInt
		for _, r := range s.args {
			args = append(args, m.wideLane(r, lane))
		}
		m.fuel -= args[0].width / 256
		m.setWideLane(s.dst, lane, m.wideResult(s, args))
	}
}

func (m *machine) wideResult(s *step, args []wideInt) wideInt {
	op, width, last := s.operation(), int(s.dst.bits), args[len(args)-1]
	isKnown := !slices.ContainsFunc(args, func(w wideInt) bool { return !w.isKnown() })
	hasPoison := slices.ContainsFunc(args, wideInt.hasPoison)
	switch {
	case op.IsDivision() && !mayDivide(op, args[0], last):
		m.undefined("division by zero, or one that overflows")
		return widePoison(width)
	case op.IsShift() && (!last.isKnown() || last.bits.Cmp(big.NewInt(int64(width))) >= 0):
		return widePoison(width)
	case m.strict && !isKnown && (hasPoison || s.flags != 0):
		return widePoison(width)
	case isKnown && s.flags != 0 && breaksWideFlags(s, args):
		return widePoison(width)
	}
	if result, ok := regroupWide(op, width, args); ok {
		return result
	}
	if !isKnown {
		return wideInt{new(big.Int), wideOnes(width), width}
	}
	signed := op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpSMin || op == ir.OpSMax ||
		op == ir.OpICmp && s.pred >= ir.SGT
	return wideOf(exactWide(s, args[0].value(signed), last.value(signed)), width)
}

func mayDivide(op ir.Op, a, b wideInt) bool {
	overflows := b.value(true).Cmp(big.NewInt(-1)) == 0 &&
		(!a.isKnown() || int(a.bits.TrailingZeroBits()) == a.width-1)
	return b.isKnown() && b.bits.Sign() != 0 && (!overflows || op == ir.OpUDiv || op == ir.OpURem)
}

// regroupWide does the operations through which each unknown bit can be followed.
func regroupWide(op ir.Op, width int, args []wideInt) (result wideInt, ok bool) {
	a, last := args[0], args[len(args)-1]
	amount := uint(new(big.Int).Mod(last.bits, big.NewInt(int64(width))).Uint64())
	shiftLeft := func(w wideInt, n uint) wideInt {
		return w.moved(width, func(w wideInt) *big.Int { return new(big.Int).Lsh(w.bits, n) })
	}
	shiftRight := func(w wideInt, n uint) wideInt {
		return w.moved(width, func(w wideInt) *big.Int { return new(big.Int).Rsh(w.value(op == ir.OpAShr), n) })
	}
	switch op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return a.moved(width, func(w wideInt) *big.Int { return w.value(op == ir.OpSExt) }), true
	case ir.OpShl:
		return shiftLeft(a, amount), true
	case ir.OpLShr, ir.OpAShr:
		return shiftRight(a, amount), true
	case ir.OpFShl, ir.OpFShr:
		if op == ir.OpFShr {
			amount = uint(width) - amount
		}
		return bitwiseWide(ir.OpOr, shiftLeft(a, amount), shiftRight(args[1], uint(width)-amount)), last.isKnown()
	case ir.OpBSwap:
		return a.moved(width, func(w wideInt) *big.Int {
			bytes := w.bits.FillBytes(make([]byte, width/8))
			slices.Reverse(bytes)
			return new(big.Int).SetBytes(bytes)
		}), true
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return bitwiseWide(op, a, last), true
	}
	return wideInt{}, false
}

func bitwiseWide(op ir.Op, a, b wideInt) wideInt {
	result := wideInt{new(big.Int), new(big.Int), a.width}
	for at := uint(0); at < uint(a.width); at += 128 {
		word := func(w wideInt) Word {
			return Word{fromBig(new(big.Int).Rsh(w.bits, at)), fromBig(new(big.Int).Rsh(w.unknown, at))}
		}
		w := unknownBinary(op, 128, word(a), word(b))
		result.bits.Or(result.bits, new(big.Int).Lsh(toBig(w.Bits, 128, false), at))
		result.unknown.Or(result.unknown, new(big.Int).Lsh(toBig(w.Unknown, 128, false), at))
	}
	return result
}

// exactWide returns the result of an operation before it is cut to its width.
func exactWide(s *step, a, b *big.Int) *big.Int {
	switch op := s.operation(); op {
	case ir.OpAdd:
		return new(big.Int).Add(a, b)
	case ir.OpSub:
		return new(big.Int).Sub(a, b)
	case ir.OpMul:
		return new(big.Int).Mul(a, b)
	case ir.OpUDiv, ir.OpSDiv:
		return new(big.Int).Quo(a, b)
	case ir.OpURem, ir.OpSRem:
		return new(big.Int).Rem(a, b)
	case ir.OpShl:
		return new(big.Int).Lsh(a, uint(b.Uint64()))
	case ir.OpSMin, ir.OpUMin, ir.OpSMax, ir.OpUMax:
		if (a.Cmp(b) < 0) == (op == ir.OpSMin || op == ir.OpUMin) {
			return a
		}
		return b
	case ir.OpICmp:
		order := known(ir.U128(uint64(a.Cmp(b) + 1)))
		return toBig(compareInts(s.pred, 0, 8, order, known(ir.U128(1))).Bits, 1, false)
	case ir.OpCtPop:
		count := 0
		for _, word := range a.Bits() {
			count += bits.OnesCount(uint(word))
		}
		return big.NewInt(int64(count))
	}
	return a // a trunc
}

func breaksWideFlags(s *step, args []wideInt) bool {
	op, a, b := s.operation(), args[0], args[len(args)-1]
	wraps := func(signed bool) bool {
		exact := exactWide(s, a.value(signed), b.value(signed && op != ir.OpShl))
		return wideOf(exact, int(s.dst.bits)).value(signed).Cmp(exact) != 0
	}
	isNegative := func(w wideInt) bool { return w.value(true).Sign() < 0 }
	switch {
	case s.flags&ir.Exact != 0 && op.IsShift():
		return a.bits.Sign() != 0 && uint64(a.bits.TrailingZeroBits()) < b.bits.Uint64()
	case s.flags&ir.Exact != 0:
		return new(big.Int).Rem(a.value(op == ir.OpSDiv), b.value(op == ir.OpSDiv)).Sign() != 0
	case s.flags&ir.Disjoint != 0:
		return new(big.Int).And(a.bits, b.bits).Sign() != 0
	case s.flags&ir.NonNeg != 0:
		return isNegative(a)
	case s.flags&ir.SameSign != 0:
		return isNegative(a) != isNegative(b)
	}
	return s.flags&ir.NUW != 0 && wraps(false) || s.flags&ir.NSW != 0 && wraps(true)
}
