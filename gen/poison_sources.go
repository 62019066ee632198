package gen

import "github.com/memfuzz/memfuzz/ir"

// poisonSource is one way in which integer arithmetic gives poison. From any x, emit computes a
// value v and an i1 that is true only if v is not poison and below 1<<bits. Where it can, it keeps
// v in range by nothing but the promise whose breach gives the poison: a backend that trusts the
// promise then drops its own bounds.
type poisonSource struct {
	since int // the first release that has it
	emit  func(b *builder, x *ir.Value, bits int) (v, valid *ir.Value)
}

var poisonSources = []poisonSource{
	{0, (*builder).wrappingSub},
	{0, (*builder).wrappingAdd},
	{0, (*builder).wrappingScale},
	{19, (*builder).lossyTrunc},
	{0, (*builder).inexactShift},
	{0, (*builder).oversizedShift},
	{0, (*builder).zerosOfZero},
	{18, (*builder).overlappingOr},
	{18, (*builder).negativeZExt},
	{20, (*builder).mixedSignCompare},
}

// maybePoison returns an integer that is poison on some inputs, and an i1 that is true only if it
// is not poison and is below limit.
func (b *builder) maybePoison(limit int) (v, valid *ir.Value) {
	source := pick(&b.dice, poisonSources...)
	if source.since > release(b.target) {
		source = poisonSources[0]
	}
	x := b.convert(b.word(), pick(&b.dice, ir.I32, ir.I64, b.machineInt()))
	bits := ir.U128(uint64(limit)).Len() - 1
	v, valid = source.emit(b, x, max(bits, 1))
	if bits == 0 {
		v = b.withConstant(ir.OpLShr, v, 1)
	}
	return v, valid
}

func flagged(v *ir.Value, flags ir.Flags) *ir.Value {
	v.Flags = flags
	return v
}

// fitsIn returns whether x, taken as unsigned, has no more than the given bits.
func (b *builder) fitsIn(x *ir.Value, bits int) *ir.Value {
	return b.compare(ir.ULT, x, b.number(x.Type, 1<<bits))
}

func (b *builder) lowBits(x *ir.Value, bits int) *ir.Value {
	return b.withConstant(ir.OpAnd, x, 1<<bits-1)
}

// lacksBits returns whether x has none of the bits of mask.
func (b *builder) lacksBits(x *ir.Value, mask int) *ir.Value {
	return b.compare(ir.EQ, b.withConstant(ir.OpAnd, x, mask), ir.Zero(x.Type))
}

func (b *builder) wrappingSub(x *ir.Value, bits int) (v, valid *ir.Value) {
	v = b.emit(ir.OpSub, x.Type, b.number(x.Type, 1<<bits-1), x)
	return flagged(v, pick(&b.dice, ir.NUW, ir.NUW, ir.NUW|ir.NSW)), b.fitsIn(x, bits)
}

// wrappingAdd moves x up against the largest unsigned or signed integer, and returns the distance that is left.
func (b *builder) wrappingAdd(x *ir.Value, bits int) (v, valid *ir.Value) {
	t := x.Type
	largest, flag := ir.Ones(t.LaneBits()), ir.NUW
	if b.oneIn(2) {
		largest, flag = ir.Ones(t.LaneBits()-1), ir.NSW
	}
	sum := flagged(b.emit(ir.OpAdd, t, x, b.fromBits(t, largest.Sub(ir.Ones(bits)))), flag)
	return b.emit(ir.OpXor, t, sum, b.fromBits(t, largest)), b.fitsIn(x, bits)
}

// wrappingScale moves x to the top of its word, by a shift or a product, and back.
func (b *builder) wrappingScale(x *ir.Value, bits int) (v, valid *ir.Value) {
	t := x.Type
	spare, flag, back := t.LaneBits()-bits, ir.NUW, ir.OpLShr
	if b.oneIn(3) {
		spare, flag, back = spare-1, ir.NSW, ir.OpAShr
	}
	if b.oneIn(3) {
		v = b.emit(ir.OpMul, t, x, b.fromBits(t, ir.U128(1).Shl(spare)))
	} else {
		v = b.withConstant(ir.OpShl, x, spare)
	}
	return b.withConstant(back, flagged(v, flag), spare), b.fitsIn(x, bits)
}

func (b *builder) lossyTrunc(x *ir.Value, bits int) (v, valid *ir.Value) {
	if b.oneIn(3) {
		return flagged(b.emit(ir.OpTrunc, ir.Int(bits+1), x), ir.NSW), b.fitsIn(x, bits)
	}
	return flagged(b.emit(ir.OpTrunc, ir.Int(bits), x), ir.NUW), b.fitsIn(x, bits)
}

func (b *builder) inexactShift(x *ir.Value, bits int) (v, valid *ir.Value) {
	count := b.between(1, 2)
	v = flagged(b.withConstant(pick(&b.dice, ir.OpLShr, ir.OpAShr), x, count), ir.Exact)
	return b.lowBits(v, bits), b.lacksBits(x, 1<<count-1)
}

func (b *builder) oversizedShift(x *ir.Value, bits int) (v, valid *ir.Value) {
	t := x.Type
	v = b.emit(pick(&b.dice, ir.OpLShr, ir.OpAShr), t, b.number(t, 1<<bits-1), x)
	return v, b.compare(ir.ULT, x, b.number(t, t.LaneBits()))
}

func (b *builder) zerosOfZero(x *ir.Value, bits int) (v, valid *ir.Value) {
	v = b.emit(pick(&b.dice, ir.OpCtTz, ir.OpCtLz), x.Type, x, b.number(ir.I1, 1))
	return b.lowBits(v, bits), b.compare(ir.NE, x, ir.Zero(x.Type))
}

func (b *builder) overlappingOr(x *ir.Value, bits int) (v, valid *ir.Value) {
	bit := 1 << b.below(bits)
	return flagged(b.withConstant(ir.OpOr, b.lowBits(x, bits), bit), ir.Disjoint), b.lacksBits(x, bit)
}

func (b *builder) negativeZExt(x *ir.Value, bits int) (v, valid *ir.Value) {
	withSign := b.emit(ir.OpTrunc, ir.Int(bits+1), x)
	return flagged(b.emit(ir.OpZExt, x.Type, withSign), ir.NonNeg), b.lacksBits(x, 1<<bits)
}

func (b *builder) mixedSignCompare(x *ir.Value, bits int) (v, valid *ir.Value) {
	v = b.emit(ir.OpZExt, x.Type, flagged(b.fitsIn(x, bits), ir.SameSign))
	return v, b.compare(ir.SGE, x, ir.Zero(x.Type))
}
