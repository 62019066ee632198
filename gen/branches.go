package gen

import "github.com/memfuzz/memfuzz/ir"

// An idiom that spans several blocks is made in parts. Each part is disturbed and committed by
// itself, and the last is left to the step, like any other idiom.

// endPart commits the code so far, after up to that many disturbances. Its results are observed at
// once, since later blocks may not have them.
func (b *builder) endPart(disturbances int) {
	b.applyDisturbances(disturbances)
	b.commitIn(b.block)
	b.commit()
}

func (d *dice) fewDisturbances() int { return pick(d, 0, 0, 0, 1, 1, 2) }

// leaveBy ends the current block with a branch, which takes the condition if there are two targets.
func (b *builder) leaveBy(condition *ir.Value, targets ...*ir.Block) {
	if len(targets) == 1 {
		b.jump(targets[0])
	} else {
		b.emit(ir.OpBr, ir.Void, condition).Targets = targets
	}
	b.commit()
}

// underCondition gives what emit makes a block of its own, which some inputs skip.
func (b *builder) underCondition(emit func()) { b.whenever(b.condition(), emit) }

func (b *builder) whenever(condition *ir.Value, emit func()) {
	b.endPart(b.fewDisturbances())
	body, join := b.f.AddBlock(""), b.f.AddBlock("")
	b.leaveBy(condition, body, join)
	b.block = body
	emit()
	b.endPart(b.fewDisturbances())
	b.leaveBy(nil, join)
	b.block = join
}

// shareAddress has later accesses to a place use one pointer, which is all that some passes compare.
func (b *builder) shareAddress(at place) {
	address := b.step(at.object.address, at.offset, ir.I8, 0)
	b.endPart(0)
	b.sharedPlace, b.sharedAddress = at, address
}

// commitValue returns a value that is computed in the current block, for later blocks to use.
func (b *builder) commitValue(t ir.Type) *ir.Value {
	v := b.value(t)
	b.endPart(0)
	return v
}

// diamond accesses the same places on both sides of a branch, and again where they join. The
// accesses can be hoisted or sunk, and the last load is then redundant on one side or on both.
func (b *builder) diamond() {
	t := b.anyType()
	at, source := b.placeFor(t), b.placeFor(t)
	if b.oneIn(2) {
		b.shareAddress(at)
	}
	values := [2]*ir.Value{b.commitValue(t), b.commitValue(t)}
	sides, join := []*ir.Block{b.f.AddBlock(""), b.f.AddBlock("")}, b.f.AddBlock("")
	b.leaveBy(b.condition(), sides...)

	// With the same dice both sides come out alike, down to their disturbances and addresses.
	loads, alike, shared := b.oneIn(3), !b.oneIn(4), newDice(b.bits(), 0)
	after := b.dice
	for i, side := range sides {
		if b.block = side; alike {
			b.dice = shared
		}
		if loads {
			values[i] = b.load(t, source)
		}
		b.store(values[i], at)
		b.endPart(b.fewDisturbances())
		b.leaveBy(nil, join)
	}
	b.dice, b.block = after, join
	if b.oneIn(2) {
		b.show(b.load(t, pick(&b.dice, at, at, source, b.near(at, b.size(t), b.size(t)))))
	}
}

// conditionalStores stores to one place under one condition after another. They may become one
// store of a select, but only if the place is written on every path, or under some condition.
func (b *builder) conditionalStores() {
	t := b.scalarType()
	at := b.placeFor(t)
	ordering := ir.NotAtomic
	if size := b.size(t); b.has(orderings) && b.oneIn(3) && size == ceilPow2(size) && size <= 8 {
		at, ordering = b.aligned(size, size), pick(&b.dice, ir.Unordered, ir.Unordered, ir.Monotonic)
	}
	b.shareAddress(at)
	store := func(value *ir.Value) {
		if b.store(value, at).Ordering = ordering; ordering != ir.NotAtomic {
			b.lastAccess().minAlign = b.size(t)
		}
	}
	switch b.below(3) {
	case 1:
		store(b.value(t))
	case 2:
		b.show(b.load(t, at))
	}
	values := [2]*ir.Value{b.value(t), b.value(t)}
	b.endPart(0)
	for _, value := range values[:pick(&b.dice, 2, 2, 1)] {
		b.underCondition(func() { store(value) })
	}
	if b.oneIn(3) {
		store(b.value(t))
	}
}

// compareChain compares two records field by field, and stops at the first that differs. If both
// can be read whole, neighbouring fields become one memcmp.
func (b *builder) compareChain() {
	b.readsAhead = true
	offsets, types := []int{0}, make([]ir.Type, b.between(2, 5))
	for i := range types {
		types[i] = b.machineInt()
		offsets = append(offsets, offsets[i]+b.size(types[i])+pick(&b.dice, 0, 0, 0, 0, 0, 0, 1, 4))
	}
	left := place{object: b.p, offset: 8 * b.below(4)}
	right := place{object: b.q, offset: pick(&b.dice, left.offset, left.offset, left.offset, 8*b.below(8))}

	blocks := make([]*ir.Block, len(types)+1)
	for i := range blocks {
		blocks[i] = b.f.AddBlock("")
	}
	b.leaveBy(nil, blocks[0])
	join, results := blocks[len(types)], make([]*ir.Value, len(types))
	for i, field := range b.order(len(types)) {
		b.block, results[i] = blocks[i], ir.Zero(ir.I1)
		t, offset := types[field], offsets[field]
		equal := b.compare(ir.EQ, b.load(t, left.plus(offset)), b.load(t, right.plus(offset)))
		b.endPart(pick(&b.dice, 0, 0, 0, 0, 0, 1))
		if blocks[i+1] == join {
			results[i] = equal
			b.leaveBy(nil, join)
		} else {
			b.leaveBy(equal, blocks[i+1], join)
		}
	}
	b.block = join
	all := b.emit(ir.OpPhi, ir.I1, results...)
	all.Targets = blocks[:len(types):len(types)]
	b.commit()
	b.show(b.emit(ir.OpZExt, ir.I8, all))
}
