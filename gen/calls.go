package gen

import "github.com/memfuzz/memfuzz/ir"

// callChain calls a function with many arguments, which may pass them on to a second, and that to a third.
// The callees are compiled by the compiler under test, so both sides of each call are its work.
func (b *builder) callChain() {
	b.endPart(0)
	proto := b.anyPrototype()
	callee := b.newCallee(proto, pick(&b.dice, 1, 0, 1, 1, 2))
	held := b.value(b.anyType())
	call := b.call(callee, proto, nil)
	if b.has(tailCalls) && b.oneIn(4) && !proto.hasSRet() {
		markTail(call, false) // without effect, unless nothing follows it
	}
	b.showMembers(call)
	if !held.Op.IsConstant() {
		b.show(held) // it needs a register that the callee saves
	}
}

// showMembers shows a value that may be void or an aggregate.
func (b *builder) showMembers(v *ir.Value) {
	switch t := v.Type; {
	case t.IsAggregate():
		for i := range t.Len() {
			b.show(b.emit(ir.OpExtractValue, t.Member(i), v, b.number(ir.I32, i)))
		}
	case t != ir.Void:
		b.show(v)
	}
}

// argument returns a new value of any type that can be passed.
func (b *builder) argument(t ir.Type) *ir.Value {
	if t.IsAggregate() || t.LaneBits() > 128 {
		return b.load(t, b.placeFor(t))
	}
	return b.value(t)
}

// call emits a call. An argument that given lacks is made here.
func (b *builder) call(callee *ir.Func, proto *prototype, given []*ir.Value) *ir.Value {
	args := make([]*ir.Value, len(proto.params))
	copy(args, given)
	for i, p := range proto.params {
		switch {
		case p.isP:
			args[i] = b.p.address
		case args[i] == nil && p.pointee() == ir.Void:
			args[i] = b.argument(p.t)
		}
	}
	if b.has(indirectCalls) && b.oneIn(3) {
		args, callee = append(args, b.hiddenAddress(callee)), proto.signature()
	}
	v := b.emit(ir.OpCall, callee.Result, args...)
	v.Callee = callee
	for i, p := range proto.params {
		if args[i] != nil {
			continue
		}
		// The initial bytes of a private place serve as a byval argument, and a result there is part of the outcome.
		size := b.size(p.pointee())
		b.touch(v, i, b.private((size+15)&-16), size).minAlign = p.attrs.Align
	}
	return v
}

// hiddenAddress returns a pointer to f that the compiler cannot see through.
func (b *builder) hiddenAddress(f *ir.Func) *ir.Value {
	cell := place{object: b.newSlot(ir.Ptr), private: true}
	b.store(f.Address(), cell)
	return b.load(ir.Ptr, b.opaque(cell))
}

// newCallee defines a function that calls up to depth others in turn. While it is made it is the builder's
// function, with its own name for p, so any idiom can be part of it.
func (b *builder) newCallee(proto *prototype, depth int) *ir.Func {
	f := &ir.Func{
		Name: b.newName(), Result: proto.result, CallingConv: proto.convention,
		Linkage: pick(&b.dice, "dso_local", "internal", ""), Attributes: []string{"noinline", "nounwind"},
	}
	outer, outerP := b.functionState, b.p.address
	b.functionState = functionState{f: f, block: f.AddBlock(""), q: b.p}
	for _, p := range proto.params {
		v := f.AddParam("", p.t)
		switch v.Attrs = p.attrs; {
		case p.isP:
			b.p.address = v
		case isScalarInt(p.t):
			b.pool = append(b.pool, v)
		}
	}
	b.chooseFrameAttributes()
	b.calleeBody(proto, depth)
	b.finishFrameAttributes()
	b.functionState, b.p.address = outer, outerP
	return f
}

func (b *builder) calleeBody(proto *prototype, depth int) {
	if b.has(argumentSlots) && (depth == 0 || b.oneIn(2)) {
		b.keepArgumentsInSlots(proto)
	}
	if b.oneIn(6) {
		b.chooseIdiom(chainIdioms).emit(b)
		b.endPart(b.fewDisturbances())
	}
	// The last callee shows all its arguments. The others may be bare enough to need no frame.
	showOneIn := pick(&b.dice, 100, 100, 4)
	for i, p := range proto.params {
		if depth == 0 || b.oneIn(showOneIn) {
			b.useParameter(p, b.f.Params[i])
		}
	}
	b.endPart(0)
	var result *ir.Value
	if depth > 0 {
		result = b.passOn(proto, depth-1)
	}
	switch {
	case proto.result == ir.Void:
		b.emit(ir.OpRet, ir.Void)
	case result != nil:
		b.emit(ir.OpRet, ir.Void, result)
	default:
		b.emit(ir.OpRet, ir.Void, b.parameterOrNew(proto, parameter{t: proto.result}))
	}
	b.commit()
}

// useParameter shows an argument. It writes to one in memory, which its caller must see only if it is sret.
func (b *builder) useParameter(p parameter, v *ir.Value) {
	size := b.size(p.pointee())
	own := place{object: &object{address: v, align: 1}, private: true}
	first := len(b.accesses)
	switch {
	case p.isP:
	case p.attrs.IsByVal():
		if b.oneIn(3) {
			t := b.typeWithin(size)
			b.store(b.value(t), b.within(own, size, t))
		}
		b.copyBytes(b.private(size), own, size)
	case p.isSRet():
		b.copyBytes(own, b.private(size), size)
	default:
		b.showMembers(v)
	}
	for i := first; i < len(b.accesses); i++ {
		if a := &b.accesses[i]; a.at.object == own.object {
			a.maxAlign, own.object.isArgument = p.attrs.Align, true
		}
	}
}

// keepArgumentsInSlots stores some arguments to stack slots, as unoptimized code does. A backend may then take
// the argument's own place on the stack for the slot, although the slot is overwritten or its address escapes.
func (b *builder) keepArgumentsInSlots(proto *prototype) {
	var slots []place
	for i, p := range proto.params {
		if p.isP || p.pointee() != ir.Void || b.oneIn(2) || i < len(proto.params)-4 && !b.oneIn(4) {
			continue
		}
		slot := place{object: b.newSlot(p.t), private: true}
		slot.object.address.Align = min(b.layout.Align(p.t), pick(&b.dice, 8, 16))
		b.store(b.f.Params[i], slot)
		b.lastAccess().maxAlign = slot.object.address.Align
		slots = append(slots, slot)
	}
	for _, slot := range slots {
		t, first := slot.object.address.Elem, len(b.accesses)
		if b.oneIn(2) {
			b.showMembers(b.callReader(t, slot))
		}
		if b.oneIn(2) {
			b.store(pick(&b.dice, ir.Zero(t), b.argument(t)), slot)
		}
		if b.oneIn(3) {
			b.showMembers(b.load(t, slot))
		}
		for i := first; i < len(b.accesses); i++ {
			if a := &b.accesses[i]; a.at.object == slot.object {
				a.maxAlign = slot.object.address.Align
			}
		}
	}
	if b.oneIn(2) {
		// The arguments' later uses are then in another block.
		b.underCondition(func() { b.clobber(b.placeFor(ir.I8), 1) })
	}
}

// callReader has a new function load a value.
func (b *builder) callReader(t ir.Type, at place) *ir.Value {
	callee := &ir.Func{Name: b.newName(), Result: t, Attributes: []string{"noinline", "nounwind"}}
	body := callee.AddBlock("")
	v := body.Append(ir.OpLoad, t, callee.AddParam("p", ir.Ptr))
	v.Align = 1
	body.Append(ir.OpRet, ir.Void, v)

	call := b.emit(ir.OpCall, t, nil)
	call.Callee = callee
	b.touch(call, 0, at, b.size(t))
	return call
}

// passOn calls the next function, mostly with the current one's arguments, and returns its result if that has
// the right type. Nothing but the return may follow.
func (b *builder) passOn(proto *prototype, depth int) *ir.Value {
	required := b.has(tailCalls) && b.canRequireTailCall(proto) && b.oneIn(2)
	next := proto
	if (!required || proto.guaranteesTailCalls()) && b.oneIn(2) && !proto.hasSRet() {
		next = &prototype{proto.convention, proto.result, b.anyParameters()}
		if !required && b.oneIn(4) {
			next.convention = b.anyConvention()
		}
		required = required && b.canRequireTailCall(next)
	}
	callee := b.newCallee(next, depth)

	args, changeOneIn := make([]*ir.Value, len(next.params)), pick(&b.dice, 4, 2, 8, 100)
	for i, p := range next.params {
		switch {
		case p.isP:
		case next == proto && (p.isSRet() || !b.oneIn(changeOneIn)):
			args[i] = b.f.Params[i]
		default:
			args[i] = b.parameterOrNew(proto, p)
		}
	}
	if i, k := b.below(len(args)), len(args)-1; next.params[i].isLike(next.params[k]) && b.oneIn(2) {
		args[i], args[k] = args[k], args[i]
	}
	call := b.call(callee, next, args)
	if required || b.has(tailCalls) && !b.oneIn(4) {
		markTail(call, required)
	}
	return call
}

// isLike reports whether two parameters can take each other's arguments.
func (p parameter) isLike(other parameter) bool {
	return p.t == other.t && !p.isP && !other.isP && !p.isSRet() && !other.isSRet() &&
		p.pointee() == other.pointee() && (!p.attrs.IsByVal() || p.attrs.Align == other.attrs.Align)
}

// parameterOrNew returns a value for wanted: one of the current function's parameters, or a new one.
// For an argument in memory a new one is nil.
func (b *builder) parameterOrNew(own *prototype, wanted parameter) *ir.Value {
	for _, i := range b.permutation(len(own.params)) {
		if own.params[i].isLike(wanted) && b.oneIn(2) {
			return b.f.Params[i]
		}
	}
	if wanted.pointee() != ir.Void {
		return nil
	}
	return b.argument(wanted.t)
}

func markTail(call *ir.Value, required bool) {
	call.Attrs = &ir.Attrs{Call: &ir.CallSite{Tail: true, MustTail: required}}
}
