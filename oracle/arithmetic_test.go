package oracle

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"github.com/memfuzz/memfuzz/ir"
)

func randomBits(random *rand.Rand, width int) ir.Uint128 {
	choices := []ir.Uint128{{}, ir.U128(1), ir.Ones(width), signBit(width), ir.Ones(width - 1), ir.U128(random.Uint64N(uint64(width)))}
	if i := random.IntN(2 * len(choices)); i < len(choices) {
		return choices[i].Trunc(width)
	}
	return ir.Uint128{Lo: random.Uint64(), Hi: random.Uint64()}.Trunc(width)
}

// exactly computes an operation on unbounded integers.
func exactly(op ir.Op, a, b *big.Int) *big.Int {
	z := new(big.Int)
	switch op {
	case ir.OpAdd, ir.OpUAddSat, ir.OpSAddSat:
		return z.Add(a, b)
	case ir.OpSub, ir.OpUSubSat, ir.OpSSubSat:
		return z.Sub(a, b)
	case ir.OpMul:
		return z.Mul(a, b)
	case ir.OpShl:
		return z.Lsh(a, uint(b.Uint64()))
	case ir.OpLShr, ir.OpAShr:
		return z.Rsh(a, uint(b.Uint64()))
	case ir.OpUMin, ir.OpSMin:
		return map[bool]*big.Int{true: a, false: b}[a.Cmp(b) < 0]
	}
	return map[bool]*big.Int{true: a, false: b}[a.Cmp(b) > 0]
}

func TestIntegersAgreeWithMathBig(t *testing.T) {
	tests := []struct {
		op                ir.Op
		flags             ir.Flags
		signed, saturates bool
	}{
		{op: ir.OpAdd}, {op: ir.OpSub}, {op: ir.OpMul}, {op: ir.OpShl}, {op: ir.OpLShr}, {op: ir.OpAShr, signed: true},
		{op: ir.OpUMin}, {op: ir.OpUMax}, {op: ir.OpSMin, signed: true}, {op: ir.OpSMax, signed: true},
		{ir.OpAdd, ir.NUW, false, false}, {ir.OpSub, ir.NUW, false, false}, {ir.OpMul, ir.NUW, false, false}, {ir.OpShl, ir.NUW, false, false},
		{ir.OpAdd, ir.NSW, true, false}, {ir.OpSub, ir.NSW, true, false}, {ir.OpMul, ir.NSW, true, false}, {ir.OpShl, ir.NSW, true, false},
		{ir.OpUAddSat, 0, false, true}, {ir.OpUSubSat, 0, false, true}, {ir.OpSAddSat, 0, true, true}, {ir.OpSSubSat, 0, true, true},
	}
	m, random := &machine{strict: true}, rand.New(rand.NewPCG(1, 2))
	for range 30000 {
		test, width := tests[random.IntN(len(tests))], 1+random.IntN(128)
		a, b := randomBits(random, width), randomBits(random, width)
		shifts := test.op.IsShift()
		want := poisonWord(width)
		if !shifts || b.Less(ir.U128(uint64(width))) {
			exact := exactly(test.op, toBig(a, width, test.signed), toBig(b, width, test.signed && !shifts))
			wrapped := fromBig(exact).Trunc(width)
			switch fits := toBig(wrapped, width, test.signed).Cmp(exact) == 0; {
			case fits || test.flags == 0 && !test.saturates:
				want = known(wrapped)
			case test.saturates && test.signed:
				want = known(pick(exact.Sign() < 0, signBit(width), ir.Ones(width-1)))
			case test.saturates:
				want = known(pick(exact.Sign() < 0, ir.Uint128{}, ir.Ones(width)))
			}
		}
		if got := m.binary(test.op, test.flags, width, known(a), known(b)); got != want {
			t.Fatalf("%s (flags %d) i%d %s, %s = %s, want %s", test.op, test.flags, width, a, b, got, want)
		}
	}
}

// Whatever value an undef operand takes, the result must be among those that the oracle allows.
func TestUndefCoversEveryValue(t *testing.T) {
	m, random := &machine{strict: true}, rand.New(rand.NewPCG(3, 4))
	ops := []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUMin}
	for range 30000 {
		op, width := ops[random.IntN(len(ops))], 1+random.IntN(128)
		var definite, vague [2]Word
		for i := range definite {
			definite[i] = known(randomBits(random, width))
			unknown := randomBits(random, width).And(randomBits(random, width))
			vague[i] = Word{definite[i].Bits.AndNot(unknown), unknown}
		}
		allowed, got := m.binary(op, 0, width, vague[0], vague[1]), m.binary(op, 0, width, definite[0], definite[1])
		if !refines(allowed, got) {
			t.Fatalf("%s i%d (%s), (%s) allows %s, but %s and %s give %s", op, width, vague[0], vague[1], allowed, definite[0], definite[1], got)
		}
	}
}

func TestFloatsRoundAsGoDoes(t *testing.T) {
	half, single, double := format{5, 10}, format{8, 23}, format{11, 52}
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 100000 {
		// Few set bits make ties, and the exponents reach the subnormals and the overflow of each format.
		x := math.Ldexp(float64(random.Int64N(1<<(1+i%40))-3), random.IntN(400)>>(i%3*2)-240>>(i%3*2))
		if got, want := single.encode(x), uint64(math.Float32bits(float32(x))); got != want {
			t.Fatalf("%g as float is %#x, want %#x", x, got, want)
		}
		if got, want := half.encode(float64(float32(x))), float16.Fromfloat32(float32(x)); got != uint64(want) || half.decode(got) != float64(want.Float32()) {
			t.Fatalf("%g as half is %#x, want %#x", x, got, want.Bits())
		}
		if bits := random.Uint64() >> (i % 64); !double.isNaN(bits) && (double.decode(bits) != math.Float64frombits(bits) || double.encode(double.decode(bits)) != bits) {
			t.Fatalf("the double %#x does not survive decoding", bits)
		}
	}
}

func TestEveryRMW(t *testing.T) {
	const one, two, negativeZero, quietNaN = 0x3c00, 0x4000, 0x8000, 0x7e00
	tests := []struct {
		rmw          ir.RMW
		old, v, want uint64
	}{
		{ir.RMWXchg, 1, 2, 2}, {ir.RMWAdd, 0xffff, 2, 1}, {ir.RMWSub, 1, 2, 0xffff}, {ir.RMWAnd, 6, 3, 2}, {ir.RMWNand, 6, 3, 0xfffd},
		{ir.RMWOr, 6, 3, 7}, {ir.RMWXor, 6, 3, 5}, {ir.RMWMax, 0xffff, 1, 1}, {ir.RMWMin, 0xffff, 1, 0xffff},
		{ir.RMWUMax, 0xffff, 1, 0xffff}, {ir.RMWUMin, 0xffff, 1, 1},
		{ir.RMWUIncWrap, 4, 5, 5}, {ir.RMWUIncWrap, 5, 5, 0}, {ir.RMWUDecWrap, 5, 5, 4}, {ir.RMWUDecWrap, 6, 5, 5}, {ir.RMWUDecWrap, 0, 5, 5},
		{ir.RMWUSubCond, 5, 5, 0}, {ir.RMWUSubCond, 4, 5, 4}, {ir.RMWUSubSat, 6, 5, 1}, {ir.RMWUSubSat, 4, 5, 0},
		{ir.RMWFAdd, one, one, two}, {ir.RMWFAdd, negativeZero, negativeZero, negativeZero}, {ir.RMWFSub, one, one, 0},
		{ir.RMWFMax, one, two, two}, {ir.RMWFMax, quietNaN, one, one}, {ir.RMWFMin, one, quietNaN, one}, {ir.RMWFMin, two, one, one},
		{ir.RMWFMaximum, negativeZero, 0, 0}, {ir.RMWFMinimum, 0, negativeZero, negativeZero}, {ir.RMWFMaximum, one, quietNaN, quietNaN},
	}
	m := &machine{Program: new(Program), strict: true}
	for _, test := range tests {
		got := m.combine(test.rmw, reg{bits: 16}, known(ir.U128(test.old)), known(ir.U128(test.v)))
		if got != known(ir.U128(test.want)) {
			t.Errorf("%s of %#x into %#x writes %s, want %#x", test.rmw, test.v, test.old, got, test.want)
		}
	}
}
