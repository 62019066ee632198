package ir

import (
	"regexp"
	"slices"
	"strings"
)

// droppedIntrinsics have no result, and no effect on a run that is defined.
// A trap counts as the unreachable that follows it.
var droppedIntrinsics = []string{
	"dbg.value", "dbg.declare", "dbg.addr", "dbg.assign", "dbg.label", "experimental.noalias.scope.decl", "donothing",
	"sideeffect", "prefetch", "var.annotation", "pseudoprobe", "fake.use", "trap", "ubsantrap",
}

var typeSuffixes = regexp.MustCompile(`\.(nx)?(v\d+)?(i|f|bf|p)\d.*`)

// call reads what follows the keyword.
func (p *parser) call() *Value {
	p.callingConvention()
	p.resultAttributes()
	result, _ := p.resultType()
	callee := p.tok
	switch {
	case p.is("asm"):
		refuse(callee.start, "inline assembly", "")
	case callee.kind == localToken || callee.kind == wordToken && !p.atKeyword():
		refuse(callee.start, "indirect call", "")
	}
	p.take(globalToken, "a function's name")
	if name, ok := strings.CutPrefix(callee.text, "llvm."); ok {
		return p.intrinsicCall(callee, typeSuffixes.ReplaceAllString(name, ""), result)
	}
	if result == Void && p.symbols[callee.text] != nil && p.symbols[callee.text].fn == nil && p.precedesUnreachable() {
		// A panic or an abort: like a trap, it only marks inputs that prove nothing.
		p.skipArguments()
		p.skipCallAttributes()
		return nil
	}
	s := p.use(callee)
	if s.fn == nil {
		refuse(callee.start, "call to an external function", "@"+callee.text)
	}
	args, _ := p.arguments()
	return p.emit(Value{Op: OpCall, Type: result, Args: args, Callee: s.fn})
}

// precedesUnreachable reports whether the next line holds an unreachable.
func (p *parser) precedesUnreachable() bool {
	ahead := lexer{src: p.src, tok: p.tok}
	for n := 0; !ahead.tok.startsLine && n < 256; n++ {
		ahead.next()
	}
	return ahead.tok.kind == wordToken && ahead.tok.text == "unreachable"
}

// arguments reads them, with the alignment that each one's attributes state, and the rest of the call.
func (p *parser) arguments() (args []*Value, aligns []int) {
	p.expect("(")
	p.list(")", func() {
		t, align := p.typ(), 0
		if attrs := p.valueAttributes(); attrs != nil {
			align = attrs.Align
		}
		args, aligns = append(args, p.value(t)), append(aligns, align)
	})
	p.skipCallAttributes()
	return args, aligns
}

// skipCallAttributes also passes operand bundles.
func (p *parser) skipCallAttributes() {
	for !p.tok.startsLine && (p.atKeyword() || p.tok.kind == hashToken || p.tok.kind == stringToken || p.is("=") || p.is("(") || p.is("[")) {
		p.skipItem()
	}
}

func (p *parser) intrinsicCall(callee token, name string, result Type) *Value {
	if slices.Contains(droppedIntrinsics, name) {
		p.skipArguments()
		p.skipCallAttributes()
		return nil
	}
	op, rewrite := intrinsics[name], rewriteOf(name)
	if op == OpInvalid && rewrite == nil {
		refuse(callee.start, "unsupported intrinsic", "@"+callee.text)
	}
	args, aligns := p.arguments()
	if rewrite != nil {
		v := rewrite(rewriter{p}, args, result)
		if v == nil || v.Type != result {
			refuse(callee.start, "unsupported intrinsic", "@"+callee.text+" with these types")
		}
		return v
	}
	v := Value{Op: op, Type: result, Args: args}
	if strings.HasSuffix(name, ".inline") {
		v.Flags = Inline
	}
	if !v.absorbOperands(aligns) {
		fail(callee.start, "%s has the wrong operands", excerpt("@"+callee.text))
	}
	return p.emit(v)
}

// absorbOperands moves what a call spells as operands and attributes into v's fields.
func (v *Value) absorbOperands(aligns []int) (ok bool) {
	count, _ := v.Op.operandCounts()
	hasExtra := len(v.Args) == count+1
	switch {
	case v.Op.IsBulk():
		if !hasExtra || v.Args[count].Op != OpConst {
			return false
		}
		if !v.Args[count].isZero() {
			v.Flags |= Volatile
		}
		v.Args, v.Align, v.SourceAlign = v.Args[:count], aligns[0], aligns[1]
	case hasExtra && (v.Op == OpLifetimeStart || v.Op == OpLifetimeEnd):
		v.Args = v.Args[1:]
	case hasExtra && v.Op.has(hadAlignOperand):
		i := v.Op.indexOf(pointerArg) + 1
		align := v.Args[i]
		v.Args, v.Align = slices.Delete(v.Args, i, i+1), int(align.Bits.Lo)
		if v.Align == 0 { // that of a lane; no target needs more than its size
			v.Align = 1 << log2Ceil(max(v.AccessType().LaneBits(), 8)/8)
		}
		return align.Op == OpConst
	case v.Op.IsMasked() && len(v.Args) == count:
		v.Align = aligns[v.Op.indexOf(pointerArg)]
	}
	return len(v.Args) == count
}
