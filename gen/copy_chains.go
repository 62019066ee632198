package gen

import "github.com/memfuzz/memfuzz/ir"

// lengthOfAnyType is length, at times as a narrow integer, in which its top bit may be set.
func (b *builder) lengthOfAnyType(size int) *ir.Value {
	length := b.length(size)
	t := pick(&b.dice, length.Type, length.Type, length.Type, ir.I32, ir.I16, ir.I8)
	if length.Op == ir.OpConst {
		return b.fromBits(t, length.Bits)
	}
	return b.resizeWith(ir.OpZExt, length, t)
}

// copyOfCopy sends bytes through one or two temporaries. Each later copy may take only a part, and
// the source or a temporary may change in between, which forbids copying from the source directly.
func (b *builder) copyOfCopy() {
	size := b.bulkSize()
	source := b.somewhere(1, size)
	if b.oneIn(4) {
		b.fill(source, pick(&b.dice, size, b.between(1, size)))
	}
	from, span := source, size
	for range b.between(1, 2) {
		through := b.temporary(size)
		b.transfer(ir.OpMemCpy, through, from, size, b.number(b.layout.IntPtr(), size))
		switch b.below(6) {
		case 4:
			b.clobber(source, span)
		case 5:
			b.overwritePart(through, size)
		}
		skipped := pick(&b.dice, 0, 0, b.below(size))
		from, size = through.plus(skipped), pick(&b.dice, size-skipped, b.between(1, size-skipped))
	}
	to := b.somewhere(1, size)
	if b.oneIn(3) {
		to = b.near(source, span, size)
	}
	b.transfer(ir.OpMemCpy, to, from, size, b.lengthOfAnyType(size))
	if b.oneIn(3) {
		b.readParts(from, size)
	}
}

// overwrittenBulk sets or copies many bytes, and then writes their start, their end or all of them
// again. The first operation can be trimmed, unless something has read the bytes in between.
func (b *builder) overwrittenBulk() {
	size := pick(&b.dice, b.bulkSize(), b.bulkSize(), b.between(100, 250))
	at := b.aligned(min(size, windowEnd), pick(&b.dice, 16, 8, 1))
	b.writeBulk(at, size)
	if b.oneIn(4) {
		t := b.typeWithin(size)
		b.show(b.load(t, b.within(at, size, t)))
	}
	for range b.between(1, 2) {
		part := pick(&b.dice, min(size, 8), min(size, 16), size, b.between(1, size))
		over := at.plus(pick(&b.dice, 0, 0, size-part, b.below(size-part+1)))
		if part <= 16 && b.oneIn(2) {
			b.store(b.value(ir.Int(8*part)), over)
		} else {
			b.writeBulk(over, part)
		}
	}
}

// writeBulk is a memset, or a memcpy from bytes that nothing else touches.
func (b *builder) writeBulk(at place, size int) {
	length := b.lengthOfAnyType(size)
	if b.oneIn(2) {
		b.transfer(ir.OpMemCpy, at, b.private(size), size, length)
		return
	}
	b.touch(b.emit(ir.OpMemSet, ir.Void, nil, b.value(ir.I8), length), 0, at, size)
}
