package ir

import (
	"regexp"
	"slices"
	"strings"
)

// droppedIntrinsics have no result, and no effect on a run that is defined.
// A trap counts as the unreachable that follows it.
var droppedIntrinsics = []string{
	"dbg.value", "dbg.declare", "dbg.addr", "dbg.assign", "dbg.label", "donothing",
	"sideeffect", "prefetch", "var.annotation", "pseudoprobe", "fake.use", "trap", "ubsantrap",
}

var typeSuffixes = regexp.MustCompile(`\.(nx)?(v\d+)?(i|f|bf|p)\d.*`)

// call is one as it is written.
type call struct {
	externalCall
	callee token
	flags  Flags
	attrs  *Attrs // of the result
	site   CallSite
	// bundled holds the operands of an assumption's bundles.
	bundled []*Value
}

// call reads what follows the keyword and its flags.
func (p *parser) call(isTail bool, flags Flags) *Value {
	p.callingConvention()
	c := &call{flags: flags, attrs: p.withoutNoAlias(p.resultAttributes()), site: CallSite{Tail: isTail}}
	c.result, _ = p.resultType()
	switch at := p.tok; {
	case p.is("asm"):
		refuse(at.start, "inline assembly", "")
	case at.kind == localToken || at.kind == wordToken && !p.atKeyword():
		refuse(at.start, "indirect call", "")
	}
	c.callee = p.take(globalToken, "a function's name")
	if name, ok := strings.CutPrefix(c.callee.text, "llvm."); ok {
		return p.intrinsicCall(c, typeSuffixes.ReplaceAllString(name, ""))
	}
	s, body := p.symbols[c.callee.text], libraryBodies[c.callee.text]
	if c.result == Void && s != nil && s.fn == nil && body == "" && p.precedesUnreachable() {
		// A panic or an abort: like a trap, it only marks inputs that prove nothing.
		p.skipCall()
		return nil
	}
	callee := p.use(c.callee).fn
	if callee != nil || body != "" {
		p.arguments(c)
	}
	if callee == nil && body != "" {
		callee = p.standIn(c.callee.text, c.externalCall, body)
	}
	if callee == nil {
		refuse(c.callee.start, "call to an external function", "@"+c.callee.text)
	}
	return p.emit(c.to(callee))
}

func (c *call) to(callee *Func) Value {
	return Value{Op: OpCall, Type: c.result, Flags: c.flags, Args: c.args, Callee: callee, Attrs: c.promises()}
}

// promises returns the Attrs of the instruction. How values are passed is left to the callee.
func (c *call) promises() *Attrs {
	onlyPromises := func(a *Attrs) Attrs {
		if a == nil {
			return Attrs{}
		}
		kept := *a
		if kept.ByVal != Void {
			kept.Align = 0
		}
		kept.ZeroExt, kept.SignExt, kept.InReg, kept.ByVal, kept.StructRet = false, false, false, Void, Void
		return kept
	}
	site := c.site
	site.Args = nil
	for i, attrs := range c.site.Args {
		if kept := onlyPromises(attrs).orNil(); kept != nil {
			if site.Args == nil {
				site.Args = make([]*Attrs, len(c.site.Args))
			}
			site.Args[i] = kept
		}
	}
	result := onlyPromises(c.attrs)
	if site.Args != nil || len(site.Attributes) > 0 || site.Tail || len(site.Bundles) > 0 {
		result.Call = &site
	}
	return result.orNil()
}

// precedesUnreachable reports whether the next line holds an unreachable.
func (p *parser) precedesUnreachable() bool {
	ahead := lexer{src: p.src, tok: p.tok}
	for n := 0; !ahead.tok.startsLine && n < 256; n++ {
		ahead.next()
	}
	return ahead.tok.kind == wordToken && ahead.tok.text == "unreachable"
}

// arguments reads them with their attributes, and the rest of the call.
func (p *parser) arguments(c *call) {
	p.expect("(")
	p.list(")", func() {
		if p.accept("metadata") {
			c.metadata = append(c.metadata, p.metadataString(c.callee))
			return
		}
		t := p.typ()
		c.site.Args = append(c.site.Args, p.valueAttributes())
		c.args = append(c.args, p.value(t))
	})
	var attributes []string
	for p.atCallAttribute() {
		switch {
		case p.tok.kind == hashToken:
			attributes = append(attributes, p.attributeGroup(p.next())...)
		case p.is("[") && c.name == "assume":
			c.bundled = p.assumedBundles(&c.site)
		case p.is("["):
			p.drop("an operand bundle")
			p.skipItem()
		default:
			attributes = p.appendFunctionAttribute(attributes)
		}
	}
	c.site.Attributes = slices.DeleteFunc(attributes, func(a string) bool { return !isPromise(a) })
}

func (p *parser) metadataString(callee token) string {
	if !p.accept("!") || p.tok.kind != stringToken {
		refuse(callee.start, "unsupported intrinsic", "@"+callee.text)
	}
	return string(appendQuoted([]byte("!"), p.next().text))
}

// atCallAttribute also accepts operand bundles.
func (p *parser) atCallAttribute() bool {
	isPart := p.atKeyword() || p.tok.kind == hashToken || p.tok.kind == stringToken || p.is("=") || p.is("(") ||
		p.is("[")
	return isPart && !p.tok.startsLine
}

// skipCall passes the arguments and the attributes of a call.
func (p *parser) skipCall() {
	for p.skipArguments(); p.atCallAttribute(); {
		p.skipItem()
	}
}

func (p *parser) intrinsicCall(c *call, name string) *Value {
	if slices.Contains(droppedIntrinsics, name) {
		p.skipCall()
		return nil
	}
	if name == "experimental.noalias.scope.decl" {
		return p.scopeDeclaration()
	}
	c.name = strings.TrimPrefix(name, "experimental.")
	op, rewrite := intrinsics[name], rewriteOf(name)
	if op != OpInvalid {
		p.arguments(c)
		return p.intrinsic(c, op)
	}
	if rewrite == nil && !mayHaveStandIn(c.name) {
		refuse(c.callee.start, "unsupported intrinsic", "@"+c.callee.text)
	}
	p.arguments(c)
	if rewrite != nil {
		if v := rewrite(rewriter{p}, c.args, c.result); v != nil && v.Type == c.result {
			p.keepResultPromises(c, v)
			return v
		}
	}
	if body := c.intrinsicBody(); body != "" {
		if callee := p.standIn(c.callee.text, c.externalCall, body); callee != nil {
			return p.emit(c.to(callee))
		}
	}
	refuse(c.callee.start, "unsupported intrinsic", "@"+c.callee.text+" with these operands")
	return nil
}

// keepResultPromises gives those of a call to v, which replaces it.
func (p *parser) keepResultPromises(c *call, v *Value) {
	if slices.ContainsFunc(c.site.Args, (*Attrs).PromisesValue) {
		p.drop("an attribute on the argument of a rewritten intrinsic")
	}
	c.site = CallSite{}
	v.Attrs = c.promises()
}

func (p *parser) scopeDeclaration() *Value {
	scopes := p.peek()
	p.skipCall()
	site := new(CallSite)
	p.attemptAt(scopes.end, func() { site.Scopes = p.tuple() })
	if site.Scopes == nil {
		return nil
	}
	return p.emit(Value{Op: OpAssume, Args: []*Value{boolConstants[true]}, Attrs: &Attrs{Call: site}})
}

func (p *parser) intrinsic(c *call, op Op) *Value {
	v := Value{Op: op, Type: c.result, Flags: c.flags, Args: c.args}
	if strings.HasSuffix(c.name, ".inline") {
		v.Flags |= Inline
	}
	if len(c.metadata) > 0 || !v.absorbOperands(&c.site) {
		fail(c.callee.start, "%s has the wrong operands", excerpt("@"+c.callee.text))
	}
	if op == OpLifetimeStart || op == OpLifetimeEnd {
		c.site = CallSite{} // whatever it says holds for a stack slot
	}
	for _, a := range c.site.Args {
		if a != nil &&
			(a.NoAlias || a.Returned || a.Use.Writable || a.Use.DeadOnReturn != 0 || len(a.Use.Initializes) > 0) {
			p.drop("an attribute that only a function's argument can be held to")
			a.NoAlias, a.Returned, a.Use = false, false, Use{Denied: a.Use.Denied}
		}
	}
	v.Args, v.Attrs = append(v.Args, c.bundled...), c.promises()
	return p.emit(v)
}

// absorbOperands moves what a call spells as operands and attributes into v's fields.
func (v *Value) absorbOperands(site *CallSite) (ok bool) {
	takeAlign := func(i int) (align int) {
		if attrs := site.Args[i]; attrs != nil {
			align, attrs.Align = attrs.Align, 0
		}
		return align
	}
	take := func(i int) *Value {
		operand := v.Args[i]
		v.Args, site.Args = slices.Delete(v.Args, i, i+1), slices.Delete(site.Args, i, i+1)
		return operand
	}
	count, _ := v.Op.operandCounts()
	hasExtra := len(v.Args) == count+1
	switch {
	case v.Op.IsBulk():
		if !hasExtra || v.Args[count].Op != OpConst {
			return false
		}
		if !take(count).isZero() {
			v.Flags |= Volatile
		}
		v.Align, v.SourceAlign = takeAlign(0), takeAlign(1)
	case hasExtra && (v.Op == OpLifetimeStart || v.Op == OpLifetimeEnd):
		take(0)
	case hasExtra && v.Op.has(hadAlignOperand):
		align := take(v.Op.indexOf(pointerArg) + 1)
		v.Align = int(align.Bits.Lo)
		if v.Align == 0 { // that of a lane; no target needs more than its size
			v.Align = 1 << log2Ceil(max(v.AccessType().LaneBits(), 8)/8)
		}
		v.Align = max(v.Align, takeAlign(v.Op.indexOf(pointerArg)))
		return align.Op == OpConst
	case v.Op.IsMasked() && len(v.Args) == count:
		v.Align = takeAlign(v.Op.indexOf(pointerArg))
	}
	return len(v.Args) == count
}
