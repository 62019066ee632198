package ir

// operand is a value as an instruction or a call uses it.
type operand struct {
	value *Value
	// pointee is what a typed pointer must point to here; Void if i8 will do.
	pointee Type
	// cast names the value as cast to that pointer type, if an instruction had to do so.
	cast  local
	attrs *Attrs
	align int
}

func (p *printer) needsCast(pointee Type) bool { return p.typed && pointee != Void && pointee != I8 }

// pointerTo prepares ptr for a use that accesses pointee. It may write an instruction.
func (p *printer) pointerTo(ptr *Value, pointee Type) operand {
	o := operand{value: ptr, pointee: pointee}
	if !p.needsCast(pointee) || ptr.Op.IsConstant() {
		return o
	}
	o.cast = p.locals.fresh()
	p.assign(o.cast)
	p.text("bitcast ")
	p.typedValue(ptr)
	p.text(" to ")
	p.pointerType(ptr.Type, pointee)
	p.text("\n")
	return o
}

// castResult defines v, an i8*, from the pointer to pointee that its instruction gave.
func (p *printer) castResult(v *Value, from local, pointee Type) {
	p.assign(p.locals.values[v.id])
	p.text("bitcast ")
	p.operand(operand{value: v, pointee: pointee, cast: from})
	p.text(" to ")
	p.typ(v.Type)
	p.text("\n")
}

func (p *printer) operand(o operand) {
	p.pointerType(o.value.Type, o.pointee)
	p.text(" ")
	p.attributes(o.attrs, o.value.Type)
	p.alignAttribute(o.align)
	switch {
	case o.cast != local{}:
		p.local(o.cast)
	case !p.needsCast(o.pointee):
		p.value(o.value)
	case o.value.Op == OpGlobal:
		p.globalAs(o.value.Global, o.pointee)
	default:
		p.text("bitcast (")
		p.typedValue(o.value)
		p.text(" to ")
		p.pointerType(o.value.Type, o.pointee)
		p.text(")")
	}
}

// pointerType writes t, a pointer or a vector of them, as pointing to pointee.
func (p *printer) pointerType(t, pointee Type) {
	if !p.needsCast(pointee) {
		p.typ(t)
		return
	}
	if t.IsVector() {
		p.buf = t.appendShape(p.buf)
	}
	p.typ(pointee)
	p.buf = append(t.appendAddrSpace(p.buf), '*')
	p.wordIf(t.IsVector(), ">")
}

// globalAs writes the address of g as a pointer to pointee.
func (p *printer) globalAs(g *Global, pointee Type) {
	if !p.typed || g.Type == pointee {
		p.symbol(p.globalNames[g])
		return
	}
	p.text("bitcast (")
	p.pointerType(Ptr, g.Type)
	p.text(" ")
	p.symbol(p.globalNames[g])
	p.text(" to ")
	p.pointerType(Ptr, pointee)
	p.text(")")
}

// indexedType returns the type that the result of a valid getelementptr points to.
func (v *Value) indexedType() Type {
	t := v.Elem
	for _, index := range v.Args[min(2, len(v.Args)):] {
		field, _ := index.uniformInt() // only a structure's members differ in type
		t = t.memberOrLane(field)
	}
	return t
}

// uniformInt returns the value of a constant integer, or of a vector that has it in every lane.
func (v *Value) uniformInt() (n int, ok bool) {
	switch v.Op {
	case OpConst:
		return int(v.Int64()), v.Type.IsInt()
	case OpZero:
		return 0, v.Type.IsInt()
	case OpSplat, OpAggregate:
		for i, lane := range v.Args {
			if lane.Op != OpConst || i > 0 && lane.Bits != v.Args[0].Bits {
				return 0, false
			}
		}
		if v.Type.IsInt() {
			return v.Args[0].uniformInt()
		}
	}
	return 0, false
}
