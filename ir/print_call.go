package ir

import (
	"slices"
	"strings"
)

func (p *printer) call(v *Value) {
	callee := v.Callee
	p.operands = p.operands[:0]
	for i, arg := range v.Arguments() {
		attrs := v.Site().Arg(i)
		if i < len(callee.Params) {
			attrs = atCall(attrs, callee.Params[i].Attrs)
		}
		o := p.pointerTo(arg, attrs.pointee())
		o.attrs = attrs
		p.operands = append(p.operands, o)
	}
	var cast local
	if callee.Indirect && p.typed {
		cast = p.locals.fresh()
		p.assign(cast)
		p.text("bitcast ")
		p.typedValue(v.Args[len(v.Args)-1])
		p.text(" to ")
		p.functionType(callee)
		p.text("*\n")
	}
	invoke := p.block.invokeOf(v)
	p.beginCall(v, invoke != nil)
	p.words(callee.CallingConv)
	p.attributes(atCall(v.Attrs, callee.ResultAttrs), v.Type)
	start := len(p.buf)
	if callee.Variadic {
		p.functionType(callee)
	} else {
		p.typ(v.Type)
	}
	p.text(" ")
	p.callee(v, cast)
	if p.text("("); callee.isIntrinsic() {
		p.declare(start, len(callee.metadataArgs))
	}
	p.arguments(v, callee.metadataArgs)
	if invoke != nil {
		p.text(" to ")
		p.label(0, invoke.Targets[0])
		p.text(" unwind ")
		p.label(0, invoke.Targets[1])
	}
}

// callee writes what is called. cast names the pointer of an indirect call, if that had to be given a type.
func (p *printer) callee(v *Value, cast local) {
	switch f := v.Callee; {
	case cast != local{}:
		p.local(cast)
	case f.Indirect:
		p.value(v.Args[len(v.Args)-1])
	case f.asm != "":
		p.text(f.asm)
	case f.isIntrinsic():
		p.symbol(p.intrinsicName(f.Name))
	default:
		p.symbol(p.funcNames[f])
	}
}

// intrinsicName respells the pointer among an intrinsic's suffixes for the release.
func (p *printer) intrinsicName(name string) string {
	stem, suffixes, hasPointer := strings.Cut(name, ".p0")
	switch {
	case !hasPointer:
		return name
	case strings.HasPrefix(stem, "llvm.va_") || strings.HasPrefix(stem, "llvm.stack") || stem == "llvm.eh.typeid.for":
		return stem // it was not overloaded at first, and later releases add the suffix themselves
	case p.typed && suffixes == "":
		return name + "i8"
	}
	return name
}

func (p *printer) beginCall(v *Value, isInvoke bool) {
	p.begin(v)
	switch site := v.Site(); {
	case isInvoke:
		p.text("invoke ")
		return
	case site.MustTail:
		p.text("musttail ")
	case site.Tail:
		p.text("tail ")
	case site.NoTail:
		p.text("notail ")
	}
	p.text("call ")
	p.poisonFlags(v)
}

// arguments writes p.operands, and the rest of a call.
func (p *printer) arguments(v *Value, metadata []string) {
	for i, o := range p.operands {
		p.comma(i)
		p.operand(o)
	}
	for i, text := range metadata {
		p.comma(len(p.operands) + i)
		p.text("metadata " + text)
	}
	p.text(")")
	p.functionAttributes(v.Site().Attributes)
	if v.Op == OpAssume {
		p.bundles(v)
	}
}

func (p *printer) intrinsic(v *Value) {
	if scopes := v.Site().Scopes; scopes != nil {
		p.scopeDeclaration(scopes)
		return
	}
	p.intrinsicOperands(v)
	p.beginCall(v, false)
	p.attributes(v.Attrs, v.Type)
	start := len(p.buf)
	p.typ(v.Type)
	p.text(" @llvm.")
	p.wordIf(v.Op == OpStepVector && p.release < stepVectorSince, "experimental.")
	p.text(v.Op.String())
	p.wordIf(v.Has(Inline), ".inline")
	p.overloads(v)
	p.text("(")
	p.declare(start, 0)
	p.arguments(v, nil)
}

var boolConstants = map[bool]*Value{false: Zero(I1), true: ConstInt(I1, 1)}

// lifetimeSize returns the operand that a marker has in older releases. Some passes do less for -1, the whole object.
func lifetimeSize(marker *Value) *Value {
	switch slot := marker.Args[0]; {
	case !marker.Bits.IsZero():
		return Const(I64, marker.Bits)
	case slot.Op == OpAlloca && len(slot.Args) == 0 && slot.Elem.kind == ArrayKind && slot.Elem.Member(0) == I8:
		return ConstInt(I64, int64(slot.Elem.Len()))
	}
	return ConstInt(I64, -1)
}

func statesLifetimeSize(f *Func) bool {
	funcs, _ := f.Uses()
	for _, used := range funcs {
		for v := range used.Instrs() {
			if (v.Op == OpLifetimeStart || v.Op == OpLifetimeEnd) && !v.Bits.IsZero() {
				return true
			}
		}
	}
	return false
}

// intrinsicOperands sets p.operands to what the release expects in a call of v's intrinsic.
func (p *printer) intrinsicOperands(v *Value) {
	p.operands = p.operands[:0]
	site := v.Site()
	for i, arg := range v.Args[:len(v.Args)-site.bundleOperands()] {
		p.operands = append(p.operands, operand{value: arg, attrs: site.Arg(i)})
	}
	switch {
	case v.Op.IsBulk():
		p.operands[0].align, p.operands[1].align = v.Align, v.SourceAlign
		p.operands = append(p.operands, operand{value: boolConstants[v.Has(Volatile)]})
	case (v.Op == OpLifetimeStart || v.Op == OpLifetimeEnd) && p.sizesLifetimes:
		p.operands = slices.Insert(p.operands, 0, operand{value: lifetimeSize(v)})
	case v.Op.IsMasked():
		pointee := v.AccessType()
		if v.Op != OpMaskedLoad && v.Op != OpMaskedStore && v.Op != OpVPLoad && v.Op != OpVPStore {
			pointee = pointee.Lane()
		}
		i := v.Op.indexOf(pointerArg)
		p.operands[i] = p.pointerTo(v.Pointer(), pointee)
		p.operands[i].attrs = site.Arg(i)
		if v.Op.has(hadAlignOperand) && p.release < alignAttributeSince {
			p.operands = slices.Insert(p.operands, i+1, operand{value: ConstInt(I32, int64(max(1, v.Align)))})
		} else {
			p.operands[i].align = v.Align
		}
	}
}

// overloads writes the type suffixes of an intrinsic's name.
func (p *printer) overloads(v *Value) {
	for _, r := range opTable[v.Op].suffixes {
		switch i := v.Op.indexOf(r); {
		case r == resultValue:
			p.suffix(v.Type, Void)
		case r == pointerArg && v.Op.IsMasked():
			p.suffix(v.Args[i].Type, p.operands[i].pointee)
		default:
			p.suffix(v.Args[i].Type, Void)
		}
	}
	if (v.Op == OpExpandLoad || v.Op == OpCompressStore) && p.release >= expandPointerSince {
		p.suffix(Ptr, Void)
	}
}

func (p *printer) suffix(t, pointee Type) {
	p.text(".")
	p.mangle(t, pointee)
}

var mangledKinds = [...]string{
	IntKind: "i", HalfKind: "f", BFloatKind: "bf", FloatKind: "f", DoubleKind: "f", PtrKind: "p",
	FP128Kind: "f", X86FP80Kind: "f",
}

func (p *printer) mangle(t, pointee Type) {
	if t.IsVector() {
		p.wordIf(t.IsScalable(), "nx")
		p.text("v")
		p.int(t.Lanes())
	}
	p.text(mangledKinds[t.kind])
	p.int(int(t.bits))
	if t.IsPtr() && p.typed {
		if pointee == Void {
			pointee = I8
		}
		p.mangle(pointee, Void)
	}
}

// declare notes the function whose result type and name were written from start on.
// It takes p.operands, and then that many of metadata.
func (p *printer) declare(start, metadata int) {
	head := p.buf[start:]
	if p.declared[string(head)] {
		return
	}
	p.declareOnce(string(head), func() {
		p.text("declare ")
		p.buf = append(p.buf, head...)
		for i, o := range p.operands {
			p.comma(i)
			p.pointerType(o.value.Type, o.pointee)
		}
		for i := range metadata {
			p.comma(len(p.operands) + i)
			p.text("metadata")
		}
		p.text(")")
	})
}
