package gen

import "github.com/memfuzz/memfuzz/ir"

// deviceAccesses makes volatile accesses of any type, as to the registers of a device. Many of them
// would be dropped, narrowed or merged if they were ordinary: they repeat, touch their neighbours,
// or load what nothing uses. makeVolatile alone seldom meets such an access of a rare type.
func (b *builder) deviceAccesses() {
	t := pick(&b.dice, b.anyType(), b.laneType(), b.machineInt())
	if b.has(floats) && b.oneIn(3) {
		t = b.floatType()
	}
	size := b.size(t)
	first := b.somewhere(2, size)
	for range b.between(2, 4) {
		at := first.plus(b.below(2) * size)
		switch {
		case b.has(bulkMemory) && b.oneIn(4):
			b.copyOrFill(at, size)
		case b.oneIn(2):
			b.store(b.value(t), at)
		default:
			b.useSomeOf(b.load(t, at))
		}
		b.lastAccess().instr.Flags |= ir.Volatile
		if b.has(orderings) && b.oneIn(4) {
			b.makeAtomic(b.lastAccess())
		}
	}
}

func (b *builder) copyOrFill(at place, size int) {
	if b.oneIn(3) {
		b.fill(at, size)
		return
	}
	b.transfer(ir.OpMemCpy, at, b.private(size), size, b.number(b.layout.IntPtr(), size))
}

// useSomeOf uses all of v, a part of it, or nothing. It makes no access.
func (b *builder) useSomeOf(v *ir.Value) {
	switch use := b.below(3); {
	case use == 0:
	case use == 1 && v.Type.IsVector():
		b.show(b.emit(ir.OpExtractElement, v.Type.Lane(), v, b.number(ir.I32, b.below(v.Type.Lanes()))))
	case use == 1 && isScalarInt(v.Type):
		b.show(b.cutOut(v))
	default:
		b.show(v)
	}
}
