package gen

import "github.com/memfuzz/memfuzz/ir"

// form is a pair of masked or VP operations that find their lanes in the same way.
type form struct{ load, store ir.Op }

var (
	maskedForm   = form{ir.OpMaskedLoad, ir.OpMaskedStore}
	gatherForm   = form{ir.OpGather, ir.OpScatter}
	compressForm = form{ir.OpExpandLoad, ir.OpCompressStore}
	vpForm       = form{ir.OpVPLoad, ir.OpVPStore}
	vpGatherForm = form{ir.OpVPGather, ir.OpVPScatter}
	stridedForm  = form{ir.OpStridedLoad, ir.OpStridedStore}
)

// predicate says which lanes of an access are active.
type predicate struct {
	mask   *ir.Value
	length *ir.Value // nil unless the operation is VP
	reach  int       // no lane from this one on is active
}

// masked makes a few accesses of one form, which often share their place and their mask.
func (b *builder) masked(f form) {
	t := b.maskedType(f)
	active := b.activeLanes(f, t)
	lanes := b.spread(f, t, active.reach)
	for range pick(&b.dice, 1, 1, 1, 2, 2, 3) {
		switch b.below(5) {
		case 0, 1:
			b.storeLanes(f.store, b.storedVector(t), lanes, active)
		case 2, 3:
			b.useLanes(b.loadLanes(f.load, t, lanes, active), active)
		default:
			v := b.loadLanes(f.load, t, lanes, active)
			if b.oneIn(2) {
				lanes = b.spread(f, t, active.reach)
			}
			b.storeLanes(f.store, v, lanes, active)
		}
		switch b.below(4) {
		case 2:
			lanes = b.spread(f, t, active.reach)
		case 3:
			if other := b.activeLanes(f, t); other.reach <= active.reach {
				active = other
			}
		}
	}
}

func (b *builder) maskedType(f form) ir.Type {
	// Without 64-bit lanes there are no scalable vectors of 64-bit pointers either.
	if b.has(scalable) && f != compressForm && (canScale(b.target, ir.I64) || f != gatherForm && f != vpGatherForm) && !b.oneIn(3) {
		if t := b.scalableType(); b.size(t) <= 64 {
			return t
		}
	}
	t := b.vectorOf(b.laneType())
	if t.Lanes() > 8 && !b.oneIn(4) {
		return ir.Vector(8, t.Lane()) // where the target has no such operation, each lane costs a branch
	}
	return t
}

// otherWidth returns a vector of t's shape with other integer lanes, if that is not too large.
func (b *builder) otherWidth(t ir.Type) ir.Type {
	if other := t.WithLane(b.machineInt()); t.IsInt() && b.size(other) <= 64 && (!t.IsScalable() || canScale(b.target, other.Lane())) {
		return other
	}
	return t
}

func (b *builder) storedVector(t ir.Type) *ir.Value {
	if t.IsInt() && b.oneIn(2) {
		return b.resize(b.variable(b.otherWidth(t)), t)
	}
	return b.value(t)
}

func (b *builder) loadLanes(op ir.Op, t ir.Type, lanes spread, active predicate) *ir.Value {
	last := active.length
	if last == nil {
		last = ir.Zero(t)
		if b.oneIn(2) {
			last = b.value(t)
		}
	}
	pointer := b.lanePointers(lanes)
	if op == ir.OpStridedLoad {
		return b.touchLanes(b.emit(op, t, pointer, lanes.stride, active.mask, last), 0, lanes)
	}
	return b.touchLanes(b.emit(op, t, pointer, active.mask, last), 0, lanes)
}

func (b *builder) storeLanes(op ir.Op, v *ir.Value, lanes spread, active predicate) {
	if op == ir.OpStridedStore && lanes.overlapping && !b.target.IsBuiltIn() {
		return // RISC-V does not promise the order of the lanes
	}
	args := []*ir.Value{v, b.lanePointers(lanes)}
	if op == ir.OpStridedStore {
		args = append(args, lanes.stride)
	}
	args = append(args, active.mask)
	if op.IsVP() {
		args = append(args, active.length)
	}
	b.touchLanes(b.emit(op, ir.Void, args...), 1, lanes)
}

// useLanes observes a masked load, often through a cast or a select that can fold into it.
func (b *builder) useLanes(v *ir.Value, active predicate) {
	poisoned := v.Op.IsVP()
	if !poisoned && b.oneIn(6) {
		// What the inactive lanes hold no longer matters.
		v.Args[len(v.Args)-1] = pick(&b.dice, ir.Poison(v.Type), ir.Undef(v.Type))
		b.export(b.emit(ir.OpSelect, v.Type, active.mask, v, b.value(v.Type)))
		return
	}
	if v.Type.IsInt() && b.oneIn(2) {
		v = b.resize(v, b.otherWidth(v.Type))
	}
	if poisoned {
		b.export(v)
	} else {
		b.consume(v)
	}
}

func (b *builder) activeLanes(f form, t ir.Type) predicate {
	n := b.layout.Lanes(t)
	p := predicate{reach: n}
	if !f.load.IsVP() {
		p.mask, p.reach = b.mask(t.WithLane(ir.I1))
		return p
	}
	p.mask = b.number(t.WithLane(ir.I1), 1)
	if !b.oneIn(3) {
		p.mask, p.reach = b.mask(p.mask.Type)
	}
	limit := pick(&b.dice, n, n, n-1, b.below(n+1))
	p.length, p.reach = b.number(ir.I32, limit), min(p.reach, limit)
	if b.oneIn(2) {
		p.length = b.resize(b.numberBelow(limit+1), ir.I32)
	}
	return p
}

// mask returns a mask of type t, and the lane from which on none is set.
func (b *builder) mask(t ir.Type) (mask *ir.Value, reach int) {
	n := b.layout.Lanes(t)
	switch style := b.below(10); {
	case style < 3 && !t.IsScalable():
		return b.constantMask(t)
	case style == 3:
		mask = b.splat(b.condition(), t)
	case style == 4 && !t.IsScalable():
		mask = b.convert(b.word(), t)
	case style == 5:
		reach = b.between(1, n)
		counts := t.WithLane(ir.I32)
		return b.compare(ir.ULT, b.laneNumbers(counts), b.splat(b.resize(b.numberBelow(reach+1), ir.I32), counts)), reach
	default:
		mask = b.comparedLanes(b.otherWidth(t.WithLane(ir.I8)))
	}
	if !t.IsScalable() && b.oneIn(5) {
		limit, reach := b.constantMask(t)
		return b.emit(ir.OpAnd, t, mask, limit), reach
	}
	return mask, n
}

// constantMask has all lanes set, one, the first few, any, or none.
func (b *builder) constantMask(t ir.Type) (mask *ir.Value, reach int) {
	n := t.Lanes()
	all := uint64(1)<<n - 1
	set := pick(&b.dice, all, 1<<b.below(n), 1<<b.below(n), all>>b.below(n), all>>1, b.bits()&all, b.bits()&all, b.bits()&all, 0)
	return b.constantVector(t, func(i int) *ir.Value { return b.number(ir.I1, int(set>>i&1)) }), ir.U128(set).Len()
}

// comparedLanes returns a mask that depends on a vector of type t in memory.
func (b *builder) comparedLanes(t ir.Type) *ir.Value {
	v := b.load(t, b.placeFor(t))
	switch b.below(5) {
	case 0, 1:
		return b.compare(pick(&b.dice, ir.NE, ir.EQ), v, ir.Zero(t))
	case 2:
		return b.compare(ir.SLT, v, ir.Zero(t))
	case 3:
		return b.emit(ir.OpTrunc, t.WithLane(ir.I1), v)
	}
	return b.compare(b.predicate(), v, b.value(t))
}

// laneNumbers returns <0, 1, 2, ...>.
func (b *builder) laneNumbers(t ir.Type) *ir.Value {
	if t.IsScalable() {
		return b.emit(ir.OpStepVector, t)
	}
	return b.constantVector(t, func(i int) *ir.Value { return b.number(t.Lane(), i) })
}
