package gen

import (
	"math"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// leastStackAlign is what every target's stack has without being realigned.
const leastStackAlign = 8

const noRealignment = `"no-realign-stack"`

// chooseFrameAttributes may give the function an attribute that changes how its frame is laid out.
func (b *builder) chooseFrameAttributes() {
	if !b.has(frameAttributes) || b.oneIn(3) {
		return
	}
	attribute := pick(&b.dice, noRealignment, noRealignment, `"frame-pointer"="all"`, `"stackrealign"`,
		"alignstack(32)", "noredzone", "sspstrong")
	b.f.Attributes = append(b.f.Attributes, attribute)
}

func (b *builder) mayRealign() bool { return !slices.Contains(b.f.Attributes, noRealignment) }

// finishFrameAttributes allows realignment after all if a slot or a byval copy needs it. Backends would give the slot
// less alignment than it asks for, which is not their mistake.
func (b *builder) finishFrameAttributes() {
	if b.mayRealign() {
		return
	}
	for v := range b.f.Instrs() {
		if needsRealignment(v) {
			b.f.Attributes = slices.DeleteFunc(b.f.Attributes, func(a string) bool { return a == noRealignment })
			return
		}
	}
}

func needsRealignment(v *ir.Value) bool {
	if v.Op != ir.OpCall {
		return v.Op == ir.OpAlloca && v.Align > leastStackAlign
	}
	return slices.ContainsFunc(v.Callee.Params, func(p *ir.Value) bool {
		return p.Attrs.IsByVal() && p.Attrs.Align > leastStackAlign
	})
}

// local is a stack slot with a lifetime. Only a few fields of it are ever used, however large it is.
type local struct {
	fields  []place
	t       ir.Type // of each field
	written []bool
	marked  bool // by lifetime.start and lifetime.end
	// born and died number the events that began and ended its latest lifetime.
	born, died int
	// cell holds its address from its latest lifetime, if that was noted.
	cell *place
	// zero is an index that the compiler cannot know, with which a load is not forwarded from its store.
	// A volatile load would do too, but those from the stack cannot be traced.
	zero *index
}

func (l *local) address() *ir.Value { return l.fields[0].object.address }

func (l *local) isLive() bool { return l.died == math.MaxInt }

func (b *builder) newLocal(zero *index) *local {
	l := &local{zero: zero, t: b.anyType(), marked: !b.oneIn(5)}
	size := b.size(l.t)
	count := pick(&b.dice, 1, 1, 2, b.between(1, 12))
	if b.has(largeSlots) && b.oneIn(4) {
		// Beyond the reach of an immediate offset, so that it takes a spare register to address the frame.
		count = (pick(&b.dice, 256, 512, 2048, 4096, 4096, 32768, 65536)+b.between(-32, 32))/size + 1
	}
	slot := b.newSlot(ir.Array(count*size, ir.I8))
	if b.has(alignedSlots) && b.mayRealign() && b.oneIn(3) {
		slot.address.Align = pick(&b.dice, 32, 64, 16, 128, 256, 4096)
	}
	for _, i := range slices.Compact([]int{0, b.below(count), count - 1}) {
		l.fields = append(l.fields, place{object: slot, offset: i * size, private: true})
	}
	l.written = make([]bool, len(l.fields))
	if !l.marked {
		l.died = math.MaxInt
	}
	return l
}

// slotLives begins, uses and ends the lifetimes of several slots in a random order. Slots may share their
// bytes only where their lifetimes do not overlap.
func (b *builder) slotLives() {
	locals := make([]*local, pick(&b.dice, 2, 2, 3, 4, b.between(4, 12)))
	zero := b.opaque(place{}).index
	for i := range locals {
		locals[i] = b.newLocal(zero)
	}
	if b.has(dynamicStack) && b.oneIn(2) {
		b.growStack()
	}
	for event := range len(locals) * b.between(3, 6) {
		switch l := pick(&b.dice, locals...); {
		case !l.isLive():
			b.emit(ir.OpLifetimeStart, ir.Void, l.address())
			l.born, l.died, l.cell = event, math.MaxInt, nil
			clear(l.written)
		case l.marked && b.oneIn(4):
			b.endLifetime(l)
			l.died = event
		case b.has(addressUses) && b.oneIn(2):
			b.useAddressOf(l, pick(&b.dice, locals...))
		default:
			b.useLocal(l)
		}
	}
	for _, l := range locals {
		if l.isLive() && l.marked {
			b.endLifetime(l)
		} else if l.isLive() {
			b.readLocal(l)
		}
	}
}

func (b *builder) endLifetime(l *local) {
	b.readLocal(l)
	if b.oneIn(4) {
		b.store(b.value(l.t), pick(&b.dice, l.fields...)) // a dead store
	}
	b.emit(ir.OpLifetimeEnd, ir.Void, l.address())
}

func (b *builder) useLocal(l *local) {
	i := b.below(len(l.fields))
	at := l.fields[i]
	switch n := b.below(6); {
	case l.written[i] && n < 2:
		b.readLocal(l)
	case l.written[i] && n == 2 && b.has(branches):
		b.underCondition(func() { b.store(b.value(l.t), at) })
	case n == 3 && b.has(calls):
		b.callWriter(at, b.value(l.t))
	case n == 4:
		b.store(b.value(l.t), at.indexed(l.zero))
	default:
		b.store(b.value(l.t), at)
	}
	l.written[i] = true
}

func (b *builder) readLocal(l *local) {
	for i, at := range l.fields {
		if l.written[i] {
			b.show(b.load(l.t, pick(&b.dice, at, at.indexed(l.zero))))
		}
	}
}

// useAddressOf compares l's address with one that was noted, if the two slots have been live together.
// Otherwise it notes l's address, or shows its low bits, which its alignment fixes.
func (b *builder) useAddressOf(l, other *local) {
	switch align := l.address().Align; {
	case other.cell != nil && max(l.born, other.born) < other.died:
		b.show(b.compare(ir.EQ, b.load(ir.Ptr, *other.cell), l.address()))
	case align > leastStackAlign && b.oneIn(2):
		b.note(l)
		b.show(b.withConstant(ir.OpAnd, b.reinterpret(b.load(ir.Ptr, *l.cell), b.layout.IntPtr()), align-1))
	default:
		b.note(l)
	}
}

// note stores a slot's address to another slot, where the compiler loses track of it.
func (b *builder) note(l *local) {
	cell := place{object: b.newSlot(ir.Ptr), private: true}
	b.store(l.address(), cell)
	l.cell = new(cell.indexed(l.zero))
}

// manyLiveValues keeps more values than there are registers, across some other code, so that they are spilled.
func (b *builder) manyLiveValues() {
	types := [2]ir.Type{pick(&b.dice, b.layout.IntPtr(), b.anyType()), b.anyType()}
	values := make([]*ir.Value, pick(&b.dice, b.between(6, 18), b.between(14, 36)))
	source := b.aligned(16, 16)
	at := source
	for i := range values {
		t := types[pick(&b.dice, 0, 0, 0, 1)]
		if at.offset > maxArraySize {
			at = source.plus(b.below(16))
		}
		values[i], at = b.load(t, at), at.plus(b.size(t))
		if t.IsInt() && b.oneIn(4) {
			values[i] = b.resize(values[i], t.WithLane(b.machineInt()))
		}
	}
	// No load can sink below a write that may be to any of their bytes.
	if b.has(calls) && b.oneIn(2) {
		b.callWriter(source, b.value(ir.I8))
	} else {
		b.store(b.value(ir.I8), b.opaque(source))
	}
	b.chooseIdiom(pick(&b.dice, chainIdioms, chainIdioms, slotLifeIdioms, atomicIdioms, nestIdioms)).emit(b)
	for _, i := range b.order(len(values)) {
		if b.size(values[i].Type) <= 64 {
			b.show(values[i])
		}
	}
}

// indexedVector takes or replaces a lane of a vector in a register at a run-time index. Most backends do
// so in a stack slot of their own, which may ask for more alignment than the stack has.
func (b *builder) indexedVector() {
	lane := b.machineInt()
	t := ir.Vector(min(pick(&b.dice, 32, 16, 64)/b.size(lane), 32), lane)
	v, index := b.computedVector(t), b.numberBelow(t.Lanes())
	if b.oneIn(2) {
		b.show(b.emit(ir.OpExtractElement, lane, v, index))
	} else {
		b.show(b.emit(ir.OpInsertElement, t, v, b.value(lane), index))
	}
}
