package ir

import (
	"cmp"
	"math"
	"strings"
)

// Print returns one module with funcs and the globals, callees and declarations that they use,
// as an LLVM release spells it; 0 means LLVM 22, whose spelling 23 and 24 read too. Flags and attributes
// that the release lacks are left out. The module has no triple and no data layout: llc's flags supply them.
//
// Where symbols share a name, the first keeps it and the others get a suffix.
func Print(release int, funcs ...*Func) []byte {
	cases := make([]Case, len(funcs))
	for i, f := range funcs {
		cases[i].Func = f
	}
	return PrintCases(release, cases...)
}

// PrintCases is Print with each function's inputs before it, as comments that Parse reads back.
func PrintCases(release int, cases ...Case) []byte {
	p := printer{release: cmp.Or(release, defaultRelease)}
	p.typed, p.sizesLifetimes = p.release < opaquePointersSince, p.release < bareLifetimeSince
	return p.cases(cases...)
}

func (p *printer) cases(cases ...Case) []byte {
	u := &uses{funcs: make([]*Func, len(cases)), budget: math.MaxInt}
	for i, c := range cases {
		u.funcs[i] = c.Func
	}
	u.close()
	p.nameSymbols(u)

	const bytesPerValue = 48
	size := 0
	for _, f := range u.funcs {
		size += (f.NumValues() + 2) * bytesPerValue
	}
	p.buf = make([]byte, 0, size)

	for _, g := range u.globals {
		p.global(g)
	}
	for i, f := range u.funcs {
		p.blankLine()
		p.locals.assign(f)
		if i < len(cases) {
			for _, in := range cases[i].Inputs {
				p.input(f, in)
			}
		}
		p.function(f)
	}
	for _, f := range u.externals {
		if !f.isIntrinsic() && !f.Indirect && f.asm == "" {
			p.declareOnce(p.funcNames[f], func() { p.declaration(f) })
		}
	}
	if len(p.declarations) > 0 {
		p.blankLine()
		p.buf = append(p.buf, p.declarations...)
	}
	p.metadataDefinitions()
	return p.buf
}

// String returns f and what it uses as a module, in the newest spelling.
func (f *Func) String() string { return string(Print(0, f)) }

type printer struct {
	buf     []byte
	release int
	// typed tells whether pointers have a pointee. All are then i8*, and are cast where they are used.
	typed bool
	// sizesLifetimes tells whether lifetime markers have a size operand.
	sizesLifetimes bool

	funcNames   map[*Func]string
	globalNames map[*Global]string
	locals      locals
	block       *Block // being written

	declared     map[string]bool
	declarations []byte
	operands     []operand // reused from call to call
	metadata     metadataTable
}

func (p *printer) text(s string) { p.buf = append(p.buf, s...) }
func (p *printer) int(n int)     { p.buf = appendInt(p.buf, n) }
func (p *printer) typ(t Type)    { p.buf = t.appendTo(p.buf, p.typed) }
func (p *printer) comma(i int)   { p.buf = appendComma(p.buf, i) }
func (p *printer) local(l local) { p.buf = l.appendTo(append(p.buf, '%')) }

func (p *printer) symbol(name string) { p.buf = appendName(append(p.buf, '@'), name) }

// wordIf writes a word that carries its own spacing.
func (p *printer) wordIf(present bool, word string) {
	if present {
		p.text(word)
	}
}

// words writes s and a space, unless s is empty.
func (p *printer) words(s string) {
	if s != "" {
		p.buf = append(append(p.buf, s...), ' ')
	}
}

func (p *printer) blankLine() { p.wordIf(len(p.buf) > 0, "\n") }

func (p *printer) nameSymbols(u *uses) {
	var symbols namespace
	p.funcNames = make(map[*Func]string, len(u.funcs))
	for _, f := range u.externals {
		if !f.IsOpaque() && f.asm == "" {
			p.funcNames[f] = f.Name
			symbols.claim(f.Name) // so that no definition takes its place
		}
	}
	for _, f := range u.funcs {
		if f.Personality != "" {
			symbols.claim(f.Personality)
		}
	}
	for _, f := range u.funcs {
		p.funcNames[f] = symbols.claim(cmp.Or(f.Name, "f"))
	}
	p.globalNames = make(map[*Global]string, len(u.globals))
	for _, g := range u.globals {
		p.globalNames[g] = symbols.claim(cmp.Or(g.Name, "g"))
	}
	shared := map[[2]string]string{} // equal declarations are one
	for _, f := range u.externals {
		if f.IsOpaque() && !f.Indirect {
			key := [2]string{f.Name, f.Declaration()}
			if shared[key] == "" {
				shared[key] = symbols.claim(cmp.Or(f.Name, "external"))
			}
			p.funcNames[f] = shared[key]
		}
	}
}

func (p *printer) global(g *Global) {
	p.symbol(p.globalNames[g])
	p.text(" = ")
	p.linkage(g)
	switch {
	case g.Aliasee != nil:
		p.text("alias ")
		p.typ(g.Type)
		p.text(", ")
		p.pointerType(Ptr, g.Type)
		p.text(" ")
		p.globalAs(g.Aliasee, g.Type)
		p.text("\n")
		return
	case g.Constant:
		p.text("constant ")
	default:
		p.text("global ")
	}
	if g.Init == nil {
		p.typ(g.Type)
	} else {
		p.typedValue(g.Init)
	}
	p.align(g.Align)
	p.text("\n")
}

// linkage writes the words of g's linkage that agree with its initializer, or with its having none.
func (p *printer) linkage(g *Global) {
	isDefined := g.Init != nil || g.Aliasee != nil
	p.wordIf(!isDefined, "external ")
	for word := range strings.FieldsSeq(g.Linkage) {
		switch {
		case word == "external" || word == "extern_weak":
		case word == "common" && (g.Init == nil || !g.Init.isZero()):
		default:
			p.words(word)
		}
	}
}

func (p *printer) function(f *Func) {
	p.text("define ")
	p.words(f.Linkage)
	p.words(f.CallingConv)
	p.attributes(f.ResultAttrs, f.Result)
	p.signature(f.Result, p.funcNames[f])
	var recast []operand
	for i, param := range f.Params {
		o := operand{value: param, pointee: param.Attrs.pointee(), attrs: param.Attrs}
		if p.needsCast(o.pointee) {
			o.cast = p.locals.fresh()
			recast = append(recast, o)
		}
		p.comma(i)
		p.operand(o)
	}
	p.endParameters(f)
	p.functionAttributes(f.Attributes)
	p.personality(f)
	p.text(" {\n")
	for i, b := range f.Blocks {
		if len(f.Blocks) > 1 {
			p.wordIf(i > 0, "\n")
			p.buf = append(p.locals.blocks[b].appendTo(p.buf), ":\n"...)
		}
		for _, o := range recast {
			p.castResult(o.value, o.cast, o.pointee)
		}
		recast = nil
		p.block = b
		for _, v := range b.Instrs {
			if v.Op != OpInvoke && !p.inlines(v) {
				p.instruction(v)
			}
		}
	}
	p.text("}\n")
}

// signature writes a function's result and name, up to the opening parenthesis.
func (p *printer) signature(result Type, name string) {
	p.typ(result)
	p.text(" ")
	p.symbol(name)
	p.text("(")
}

func (p *printer) functionAttributes(attributes []string) {
	for _, attribute := range attributes {
		if older, ok := olderAttributes[attribute]; ok && p.release < older.before {
			attribute = older.spelling
		}
		if attribute != "" && !strings.HasPrefix(attribute, "memory(") {
			p.text(" ")
			p.text(attribute)
		}
	}
	p.text(EffectsOf(attributes).spellMemory(p.release))
}

// attributes writes those of a parameter or result of type t, each followed by a space.
func (p *printer) attributes(a *Attrs, t Type) {
	if a == nil {
		return
	}
	p.wordIf(a.ZeroExt, "zeroext ")
	p.wordIf(a.SignExt, "signext ")
	p.wordIf(a.InReg, "inreg ")
	p.wordIf(a.NoAlias, "noalias ")
	p.wordIf(a.NoUndef, "noundef ")
	p.wordIf(a.NonNull, "nonnull ")
	p.typeAttribute("byval(", a.ByVal)
	p.typeAttribute("sret(", a.StructRet)
	p.alignAttribute(a.Align)
	if a.Dereferenceable != 0 {
		p.text("dereferenceable(")
		p.int(a.Dereferenceable)
		p.text(") ")
	}
	if len(a.Ranges) == 1 && p.release >= rangeAttributeSince {
		p.text("range(")
		p.typ(t.Lane())
		p.buf = appendInteger(append(p.buf, ' '), a.Ranges[0].Lo, t.LaneBits())
		p.buf = appendInteger(append(p.buf, ", "...), a.Ranges[0].Hi, t.LaneBits())
		p.text(") ")
	}
	p.words(a.Register)
	if p.release >= elementTypeSince {
		p.typeAttribute("elementtype(", a.ElementType)
	}
	p.promises(a)
}

func (p *printer) typeAttribute(opening string, t Type) {
	if t != Void {
		p.text(opening)
		p.typ(t)
		p.text(") ")
	}
}

func (p *printer) alignAttribute(align int) {
	if align != 0 {
		p.text("align ")
		p.int(align)
		p.text(" ")
	}
}

func (p *printer) align(align int) {
	if align != 0 {
		p.text(", align ")
		p.int(align)
	}
}

// pointee returns the type that a parameter's attributes say it points to, or Void.
func (a *Attrs) pointee() Type {
	if a == nil {
		return Void
	}
	return cmp.Or(a.ByVal, a.StructRet, a.ElementType)
}
