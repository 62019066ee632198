package gen

import "github.com/memfuzz/memfuzz/ir"

// temporary returns a fresh stack slot of at least size bytes. Disturbances leave its accesses in
// place, so the idiom alone decides which bytes are defined.
func (b *builder) temporary(size int) place {
	t := ir.Array(size, ir.I8)
	switch lane := b.laneType(); b.below(4) {
	case 1:
		t = ir.Array((size+b.size(lane)-1)/b.size(lane), lane)
	case 2:
		if size <= 16 {
			t = ir.Int(8 * ceilPow2(size))
		}
	case 3:
		t = ir.Struct(false, b.anyType(), ir.Array(size, ir.I8))
	}
	return place{object: b.newSlot(t), private: true}
}

// within chooses a place for a value of type t among size bytes at p, mostly at a multiple of its size.
func (b *builder) within(p place, size int, t ir.Type) place {
	offset := b.below(size - b.size(t) + 1)
	if !b.oneIn(4) {
		offset -= offset % b.size(t)
	}
	return p.plus(offset)
}

// typeWithin returns a type of whole bytes, and at most size of them.
func (b *builder) typeWithin(size int) ir.Type {
	if t := b.anyType(); b.size(t) <= size {
		return t
	}
	return ir.Int(8 * min(ceilPow2(size+1)/2, 8))
}

// define writes each of size bytes at p: by a memset, a copy, or stores of various types.
func (b *builder) define(p place, size int) {
	switch b.below(4) {
	case 0:
		b.touch(b.emit(ir.OpMemSet, ir.Void, nil, b.value(ir.I8), b.number(b.layout.IntPtr(), size)), 0, p, size)
	case 1:
		b.transfer(ir.OpMemCpy, p, b.somewhere(1, size), size, b.number(b.layout.IntPtr(), size))
	default:
		for done := 0; done < size; {
			t := b.typeWithin(size - done)
			b.store(b.value(t), p.plus(done))
			done += b.size(t)
		}
	}
}

// overwritePart stores to, sets or moves some of size bytes at p.
func (b *builder) overwritePart(p place, size int) {
	t := b.typeWithin(size)
	switch at := b.within(p, size, t); b.below(5) {
	case 3:
		b.fill(at, b.size(t))
	case 4:
		b.transfer(ir.OpMemMove, at, b.within(p, size, t), b.size(t), b.length(b.size(t)))
	default:
		b.store(b.value(t), at)
	}
}

// readParts shows some of size bytes at p, as values of various types or by a copy.
func (b *builder) readParts(p place, size int) {
	for range b.between(1, 3) {
		t := b.typeWithin(size)
		b.show(b.load(t, b.within(p, size, t)))
	}
	if b.oneIn(3) {
		b.transfer(ir.OpMemCpy, b.somewhere(1, size), p, size, b.number(b.layout.IntPtr(), size))
	}
}

func (d *dice) slotSize() int { return pick(d, 8, 16, 4, 32, 12, d.between(1, 40)) }

// splitSlot writes and reads overlapping parts of a slot as different types, some of them on one
// side of a branch only. SROA has to cut the slot into pieces and promote each.
func (b *builder) splitSlot() {
	size := b.slotSize()
	slot := b.temporary(size)
	b.define(slot, size)
	for range b.below(4) {
		if b.oneIn(3) {
			b.underCondition(func() { b.overwritePart(slot, size) })
		} else {
			b.overwritePart(slot, size)
		}
	}
	b.readParts(slot, size)
}

// chosenSlot accesses one of two slots through a select of their addresses.
func (b *builder) chosenSlot() {
	t := b.anyType()
	size := b.size(t)
	first, second := b.temporary(size), b.temporary(size)
	b.define(first, size)
	b.define(second, size)
	chosen := b.emit(ir.OpSelect, ir.Ptr, b.condition(), first.object.address, second.object.address)
	if b.oneIn(2) {
		b.emit(ir.OpStore, ir.Void, b.value(t), chosen).Align = 1
	}
	loaded := b.emit(ir.OpLoad, t, chosen)
	loaded.Align = 1
	b.show(loaded)
	b.readParts(first, size)
	b.endPart(0) // these two accesses are not recorded, so nothing may be moved across them
}
