package gen

import "github.com/memfuzz/memfuzz/ir"

// doubtful returns an integer that is poison on some inputs, and an i1 that is true only if
// it is not. While it is not poison, it is below limit.
func (b *builder) doubtful(limit int) (v, valid *ir.Value) {
	x := b.convert(b.word(), pick(&b.dice, ir.I32, ir.I64))
	narrow := ir.Int(max(ir.U128(uint64(limit)).Len()-1, 1))
	switch b.below(3) {
	case 0:
		v = b.emit(ir.OpSub, x.Type, b.number(x.Type, limit-1), x)
		v.Flags = ir.NUW
	case 1:
		if release(b.target) >= 19 && limit > 1 {
			limit = 1 << narrow.LaneBits()
			v = b.emit(ir.OpTrunc, narrow, x)
			v.Flags = ir.NUW
			break
		}
		fallthrough
	default:
		spare := x.Type.LaneBits() - narrow.LaneBits()
		limit = min(limit, 1<<narrow.LaneBits())
		v = b.withConstant(ir.OpShl, x, spare)
		v.Flags = ir.NUW
		v = b.withConstant(ir.OpLShr, v, spare)
	}
	return v, b.compare(ir.ULT, x, b.number(x.Type, limit))
}

// discardPoison lets poison choose a lane or a load, and throws the result away. The program
// is defined, but a backend that turns the choice into an address may fault.
func (b *builder) discardPoison() {
	var v, valid *ir.Value
	switch {
	case b.has(vectors) && b.oneIn(3):
		b.wildLaneUpdate()
		return
	case b.has(vectors) && b.oneIn(2):
		t := b.vectorType()
		var index *ir.Value
		index, valid = b.doubtful(t.Lanes())
		v = b.emit(ir.OpExtractElement, t.Lane(), b.load(t, b.placeFor(t)), index)
	default:
		var choice *ir.Value
		choice, valid = b.doubtful(2)
		x, y := b.alternatives()
		v = b.emit(ir.OpSelect, x.Type, b.resize(choice, ir.I1), x, y)
	}
	b.show(b.emit(ir.OpSelect, v.Type, valid, v, b.constant(v.Type)))
}

// wildLaneUpdate inserts at an index that may be out of range. That poisons the vector, and
// nothing beside it.
func (b *builder) wildLaneUpdate() {
	t := b.vectorType()
	at := b.private(b.size(t))
	lane, index := b.value(t.Lane()), b.word()
	if b.oneIn(3) {
		index, _ = b.doubtful(t.Lanes())
	}
	b.store(b.emit(ir.OpInsertElement, t, b.load(t, at), lane, index), at)
}

// partialVector defines only some lanes of a vector, and moves them on as another type, or as
// part of an integer.
func (b *builder) partialVector() {
	t, asWord := b.vectorOf(b.machineInt()), b.oneIn(2)
	if asWord {
		lane := pick(&b.dice, ir.I32, ir.I32, ir.I16, ir.I8)
		t = ir.Vector(max(2, pick(&b.dice, 64, 64, 32, 128)/lane.LaneBits()), lane)
	}
	v := ir.Undef(t)
	for range b.between(1, 2) {
		lane := pick(&b.dice, 0, b.below(t.Lanes()))
		v = b.emit(ir.OpInsertElement, t, v, b.variable(t.Lane()), b.number(ir.I32, lane))
	}
	if asWord {
		v = b.reinterpret(v, ir.Int(b.layout.Bits(t)))
		v = b.shift(ir.OpLShr, v, t.LaneBits()*b.below(t.Lanes()))
	} else if other := b.sameSize(t); !other.IsPtr() && !other.IsFloat() {
		v = b.reinterpret(v, other)
	}
	b.export(v)
}
