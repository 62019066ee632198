package gen

import "github.com/memfuzz/memfuzz/ir"

// fromBits is ir.Const, with fewer allocations.
func (b *builder) fromBits(t ir.Type, bits ir.Uint128) *ir.Value {
	if t.IsVector() {
		return ir.Const(t, bits)
	}
	if len(b.constants) == 0 {
		b.constants = make([]ir.Value, 8)
	}
	v := &b.constants[0]
	b.constants = b.constants[1:]
	v.Op, v.Type, v.Bits = ir.OpConst, t, bits.Trunc(t.LaneBits())
	return v
}

// smallNumbers holds the offsets and shift counts that every program needs.
var smallNumbers = func() (table [4][256]ir.Value) {
	for i := range table {
		for n := range table[i] {
			table[i][n] = *ir.ConstInt(ir.Int(8<<i), int64(n-128))
		}
	}
	return table
}()

func (b *builder) number(t ir.Type, n int) *ir.Value {
	if n >= -128 && n < 128 {
		for i := range smallNumbers {
			if v := &smallNumbers[i][n+128]; v.Type == t {
				return v
			}
		}
	}
	return b.fromBits(t, ir.U128(uint64(n)).SignExtend(64))
}

func (d *dice) wideBits() ir.Uint128 { return ir.Uint128{Lo: d.bits(), Hi: d.bits()} }

// boundary returns an integer at which arithmetic of the given width changes its behaviour.
func (d *dice) boundary(width int) ir.Uint128 {
	one := ir.U128(1)
	return pick(d, ir.Uint128{}, one, ir.Ones(width), one.Shl(width-1), ir.Ones(width-1),
		one.Shl(width-1).Add(one), ir.Ones(width).Sub(one), one.Shl(d.below(width)), ir.U128(uint64(d.below(17)))).Trunc(width)
}

// floatBits returns a zero, an infinity, a NaN, a subnormal or an everyday number, of either sign.
func (d *dice) floatBits(t ir.Type) uint64 {
	width := t.LaneBits()
	fraction := [...]int{ir.HalfKind: 10, ir.BFloatKind: 7, ir.FloatKind: 23, ir.DoubleKind: 52}[t.Kind()]
	infinity := (uint64(1)<<(width-1) - 1) >> fraction << fraction
	one, quiet := infinity>>1&infinity, uint64(1)<<(fraction-1)
	ordinary := one + d.bits()>>(62-fraction)
	return pick(d, 0, 0, one, ordinary, ordinary, ordinary, infinity, infinity|quiet, infinity|quiet|5, infinity|1, 1, infinity-1) |
		uint64(d.below(2))<<(width-1)
}

// constant returns a constant of any type without aggregates. Most have no two bytes alike,
// since equal bytes hide mistakes of order.
func (b *builder) constant(t ir.Type) *ir.Value {
	switch {
	case t.IsPtr(), t.IsVector() && b.oneIn(4):
		return ir.Zero(t)
	case t.IsScalable() || t.IsVector() && b.oneIn(4):
		return ir.Const(t, b.constant(t.Lane()).Bits)
	case t.IsVector():
		return b.constantVector(t, func(int) *ir.Value { return b.constant(t.Lane()) })
	case t.IsFloat():
		return b.fromBits(t, ir.U128(b.floatBits(t)))
	case b.oneIn(3):
		return b.fromBits(t, b.boundary(t.LaneBits()))
	}
	return b.fromBits(t, b.wideBits())
}

func (b *builder) constantVector(t ir.Type, lane func(i int) *ir.Value) *ir.Value {
	lanes := make([]*ir.Value, t.Lanes())
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return ir.Aggregate(t, lanes...)
}

// word returns an integer that is known only at run time.
func (b *builder) word() *ir.Value {
	if len(b.pool) == 0 {
		return b.load(ir.I32, b.placeFor(ir.I32))
	}
	return pick(&b.dice, b.pool...)
}

// variable returns a value of type t that is known only at run time.
func (b *builder) variable(t ir.Type) *ir.Value {
	bits := b.layout.Bits(t)
	switch {
	case t.IsVector() && !b.avoidFallback && b.oneIn(6):
		return b.splat(b.variable(t.Lane()), t)
	case b.layout.LaneBits(t)%8 == 0 && (bits > 128 || t.IsScalable() || (bits > 64 || t.IsVector()) && !b.oneIn(4) || b.oneIn(8)):
		return b.load(t, b.placeFor(t))
	case t.IsVector() && (bits > 128 || t.IsScalable() || t.IsPtr()):
		return b.resize(b.variable(t.WithLane(ir.I8)), t)
	}
	v := b.word()
	if b.oneIn(4) {
		v = b.emit(pick(&b.dice, ir.OpAdd, ir.OpXor, ir.OpSub), v.Type, v, b.wordBeside(v))
	}
	return b.convert(v, t)
}

// value returns a constant or a variable.
func (b *builder) value(t ir.Type) *ir.Value {
	if b.below(3) == 0 {
		return b.constant(t)
	}
	return b.variable(t)
}

// condition returns an i1 that the inputs make go both ways.
func (b *builder) condition() *ir.Value {
	v := b.word()
	switch b.below(4) {
	case 0:
		return b.compare(pick(&b.dice, ir.EQ, ir.NE), v, b.number(v.Type, 0))
	case 1:
		return b.compare(ir.SLT, v, b.number(v.Type, 0))
	case 2:
		return b.emit(ir.OpTrunc, ir.I1, v)
	}
	return b.compare(b.predicate(), v, b.wordBeside(v))
}

// wordBeside returns a second operand for v: never v itself, with which much would fold away.
func (b *builder) wordBeside(v *ir.Value) *ir.Value {
	if other := b.word(); other != v {
		return b.convert(other, v.Type)
	}
	return b.fromBits(v.Type, b.wideBits())
}

func (d *dice) predicate() ir.Pred { return ir.Pred(d.between(int(ir.EQ), int(ir.SLE))) }

func (b *builder) compare(pred ir.Pred, x, y *ir.Value) *ir.Value {
	v := b.emit(ir.OpICmp, x.Type.WithLane(ir.I1), x, y)
	v.Pred = pred
	return v
}

func (b *builder) withConstant(op ir.Op, x *ir.Value, n int) *ir.Value {
	return b.emit(op, x.Type, x, b.number(x.Type, n))
}

// shift is withConstant, but leaves out a shift by nothing.
func (b *builder) shift(op ir.Op, x *ir.Value, count int) *ir.Value {
	if count == 0 {
		return x
	}
	return b.withConstant(op, x, count)
}

// indexParameter returns the parameter that is used as an index as it stands, and has the
// inputs keep it below limit.
func (b *builder) indexParameter(limit int) *ir.Value {
	b.indexLimit = min(b.indexLimit, limit)
	return b.index
}

// numberBelow returns an i32 or i64 from 0 to limit-1 that is known only at run time.
func (b *builder) numberBelow(limit int) *ir.Value {
	if b.index != nil {
		return b.indexParameter(limit)
	}
	v := b.convert(b.word(), pick(&b.dice, b.layout.IntPtr(), ir.I32))
	if limit&(limit-1) != 0 && !b.avoidFallback {
		return b.withConstant(ir.OpUMin, b.withConstant(ir.OpAnd, v, ceilPow2(limit)-1), limit-1)
	}
	return b.withConstant(ir.OpAnd, v, ceilPow2(limit+1)/2-1)
}

// resize truncates or extends an integer, or each lane of a vector of them.
func (b *builder) resize(v *ir.Value, t ir.Type) *ir.Value {
	return b.resizeWith(pick(&b.dice, ir.OpZExt, ir.OpZExt, ir.OpSExt), v, t)
}

func (b *builder) resizeWith(extension ir.Op, v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case t.IsPtr():
		return b.emit(ir.OpIntToPtr, t, b.resizeWith(extension, v, b.asInt(t)))
	case v.Type.LaneBits() > t.LaneBits():
		return b.emit(ir.OpTrunc, t, v)
	}
	return b.emit(extension, t, v)
}

// reinterpret gives v's bits another type of the same size.
func (b *builder) reinterpret(v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Type.IsPtr():
		return b.reinterpret(b.emit(ir.OpPtrToInt, b.asInt(v.Type), v), t)
	case t.IsPtr():
		return b.emit(ir.OpIntToPtr, t, b.reinterpret(v, b.asInt(t)))
	}
	return b.emit(ir.OpBitcast, t, v)
}

// convert turns v into type t by way of integers. Neither may be wider than 128 bits.
func (b *builder) convert(v *ir.Value, t ir.Type) *ir.Value {
	if v.Type == t {
		return v
	}
	v = b.reinterpret(v, ir.Int(b.layout.Bits(v.Type)))
	return b.reinterpret(b.resize(v, ir.Int(b.layout.Bits(t))), t)
}

func (b *builder) splat(lane *ir.Value, t ir.Type) *ir.Value {
	first := b.emit(ir.OpInsertElement, t, ir.Poison(t), lane, b.number(ir.I32, 0))
	return b.emit(ir.OpShuffleVector, t, first, ir.Poison(t), ir.Zero(t.WithLane(ir.I32)))
}

// arithmetic applies an operation that is defined on all integers, or vectors of them.
func (b *builder) arithmetic(x, y *ir.Value) *ir.Value {
	op := pick(&b.dice, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpXor, ir.OpMul, ir.OpUMin, ir.OpSMax)
	// A wide product is a library call.
	if op == ir.OpMul && x.Type.LaneBits() > b.layout.PtrBits || b.avoidFallback && (op == ir.OpUMin || op == ir.OpSMax) {
		op = ir.OpAdd
	}
	if b.oneIn(2) {
		x, y = y, x
	}
	return b.emit(op, x.Type, x, y)
}
