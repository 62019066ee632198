package gen

import "github.com/memfuzz/memfuzz/ir"

// bulkSize returns a length that backends expand into a few accesses, some of them overlapping.
func (d *dice) bulkSize() int {
	return pick(d, 16, d.between(1, 16), d.between(1, 40), 8*d.between(1, 8), 16*d.between(1, 6), d.between(33, 96))
}

// length returns a memory intrinsic's length of at most size bytes.
func (b *builder) length(size int) *ir.Value {
	if b.has(runtimeIndices) && b.oneIn(8) {
		return b.resizeWith(ir.OpZExt, b.numberBelow(size+1), b.layout.IntPtr())
	}
	return b.number(b.layout.IntPtr(), size)
}

func (b *builder) fill(at place, size int) {
	filler := b.number(ir.I8, 0)
	if b.oneIn(2) {
		filler = b.value(ir.I8)
	}
	b.touch(b.emit(ir.OpMemSet, ir.Void, nil, filler, b.length(size)), 0, at, size)
}

func (b *builder) transfer(op ir.Op, to, from place, size int, length *ir.Value) {
	v := b.emit(op, ir.Void, nil, nil, length)
	b.touch(v, 0, to, size)
	b.touch(v, 1, from, size)
}

// bulk is a memset, memcpy or memmove, with ordinary accesses to its bytes before and after.
func (b *builder) bulk() {
	size := b.bulkSize()
	to := b.somewhere(1, size)
	t := b.anyType()
	field := b.near(to, size, b.size(t))
	var saved *ir.Value
	switch b.below(3) {
	case 1:
		saved = b.load(t, field)
	case 2:
		b.store(b.value(t), field)
	}
	if b.oneIn(2) {
		from, op := b.somewhere(1, size), ir.OpMemMove
		if b.oneIn(3) {
			from = b.near(to, size, size)
		}
		// Only places in one object are known not to overlap.
		if from.object == to.object && (from.offset+size <= to.offset || to.offset+size <= from.offset) {
			op = ir.OpMemCpy
		} else if b.oneIn(2) {
			op, from = ir.OpMemCpy, b.private(size)
		}
		b.transfer(op, to, from, size, b.length(size))
	} else {
		b.fill(to, size)
	}
	switch {
	case saved != nil && !b.oneIn(3):
		b.store(saved, field)
	case saved != nil:
		b.show(saved)
	case b.oneIn(2):
		b.show(b.load(t, b.near(to, size, b.size(t))))
	}
}
