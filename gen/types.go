package gen

import "github.com/memfuzz/memfuzz/ir"

// machineInt returns one of i8 to i64.
func (b *builder) machineInt() ir.Type { return pick(&b.dice, ir.I32, ir.I8, ir.I16, ir.I64) }

// intType returns an integer type of whole bytes.
func (b *builder) intType() ir.Type {
	switch n := b.below(8); {
	case n >= 6 && b.has(oddInts):
		return ir.Int(pick(&b.dice, 24, 24, 40, 48, 56, 56, 72, 96, 120))
	case n == 5 && b.has(wideInts):
		return ir.I128
	}
	return b.machineInt()
}

// wordType returns an integer type of at least two bytes.
func (b *builder) wordType() ir.Type {
	if t := b.intType(); t != ir.I8 {
		return t
	}
	return pick(&b.dice, ir.I32, ir.I64)
}

// floatType returns a floating-point type; the 16-bit ones only if the mix has them.
func (b *builder) floatType() ir.Type {
	switch n := b.below(4); {
	case n >= 2 && b.has(bfloats) && (n == 3 || !b.has(halves)):
		return ir.BFloat
	case n >= 2 && b.has(halves):
		return ir.Half
	}
	return pick(&b.dice, ir.Float, ir.Double)
}

// laneType returns a scalar type of 1, 2, 4 or 8 bytes.
func (b *builder) laneType() ir.Type {
	switch n := b.below(8); {
	case n >= 5 && (b.has(floats) || b.has(halves) || b.has(bfloats)):
		return b.floatType()
	case n == 4 && b.has(pointers):
		return ir.Ptr
	}
	return b.machineInt()
}

func (b *builder) scalarType() ir.Type {
	if b.oneIn(2) {
		return b.laneType()
	}
	return b.intType()
}

// vectorOf returns a fixed vector of at most 64 bytes, most often one that fills a register.
func (b *builder) vectorOf(lane ir.Type) ir.Type {
	size := b.size(lane)
	lanes := min(max(pick(&b.dice, 16, 16, 16, 16, 8, 8, 8, 4, 32, 32, 64)/ceilPow2(size), 2), 16)
	if b.avoidFallback {
		return ir.Vector(max(pick(&b.dice, 16, 8)/ceilPow2(size), 2), lane)
	}
	if b.has(oddLanes) && b.oneIn(2) {
		lanes = min(pick(&b.dice, 3, 3, 3, 5, 6, 7, b.between(9, 15)), 64/size)
	}
	if b.has(singleLanes) && b.oneIn(6) {
		lanes = 1
	}
	return ir.Vector(lanes, lane)
}

func (b *builder) vectorType() ir.Type {
	if b.has(oddInts) && b.oneIn(16) {
		return ir.Vector(b.between(2, 4), ir.Int(pick(&b.dice, 24, 48, 128)))
	}
	return b.vectorOf(b.laneType())
}

// anyType returns a scalar or vector type of whole bytes.
func (b *builder) anyType() ir.Type {
	if b.has(vectors) && b.oneIn(4) {
		return b.vectorType()
	}
	return b.scalarType()
}

// scalableType returns a scalable vector of at most 32 bytes, unless even two lanes are more.
func (b *builder) scalableType() ir.Type {
	lane := b.laneType()
	if !canScale(b.target, lane) {
		lane = ir.I16
	}
	lanes := max(min(pick(&b.dice, 4, 4, 2, 8, 16), 32/b.layout.VScale/b.size(lane)), 2)
	if b.has(singleLanes) && b.oneIn(3) {
		lanes = 1
	}
	return ir.ScalableVector(lanes, lane)
}

// movedType returns a type for a value that is only loaded and stored.
func (b *builder) movedType() ir.Type {
	if b.has(scalable) && b.oneIn(3) {
		if t := b.scalableType(); b.size(t) <= 64 {
			return t
		}
	}
	return b.anyType()
}

// sameSize returns t, or another type of its size.
func (b *builder) sameSize(t ir.Type) ir.Type {
	if t.IsScalable() {
		return t
	}
	bits := b.layout.Bits(t)
	lane := b.laneType()
	vectorAllowed := b.has(vectors) && (!b.avoidFallback || bits == 64 || bits == 128)
	switch laneBits := b.layout.LaneBits(lane); {
	case laneBits == bits:
		return lane
	case vectorAllowed && bits%laneBits == 0 && !lane.IsPtr() && bits/laneBits <= 32:
		return ir.Vector(bits/laneBits, lane)
	case bits <= 128:
		return ir.Int(bits)
	}
	return t
}

// asInt returns the integer type of t's shape.
func (b *builder) asInt(t ir.Type) ir.Type { return t.WithLane(ir.Int(b.layout.LaneBits(t))) }
