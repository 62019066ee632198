package fingerprint

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// HasTrait reports whether the instruction v by itself gives a program that trait.
func HasTrait(v *ir.Value, trait string) bool { return slices.Contains(appendTraits(nil, v), trait) }

var flagTraits = []struct {
	flags ir.Flags
	trait string
}{
	{ir.NUW | ir.NSW | ir.Exact | ir.Disjoint | ir.NonNeg | ir.InBounds | ir.SameSign, "poison-flag"},
	{ir.Volatile, "volatile"},
	{ir.Weak, "weak"},
	{ir.SingleThread, "singlethread"},
	{ir.NonTemporal, "nontemporal"},
	{ir.Invariant, "invariant"},
}

func appendTraits(traits []string, v *ir.Value) []string {
	add := func(trait string) {
		if trait != "" {
			traits = append(traits, trait)
		}
	}
	add(opTrait(v.Op))
	if masked := v.Op.WithoutLength(); masked != ir.OpInvalid {
		add(opTrait(masked)) // most targets expand it into that
	}
	add(atomicTrait(v))
	if v.Op == ir.OpAtomicRMW && (v.RMW == ir.RMWMax || v.RMW == ir.RMWMin) {
		add("signed") // its operand is extended in another way than an unsigned one's
	}
	add(orderingTrait(v.Ordering))
	add(indexTrait(v))
	for _, f := range flagTraits {
		if v.Has(f.flags) {
			add(f.trait)
		}
	}
	for _, t := range typesOf(v) {
		add(laneTrait(t))
		add(lengthTrait(t))
		if t.IsVector() {
			add("vector")
		}
	}
	for i, arg := range v.Args {
		add(operandTrait(v, i, arg))
	}
	if v.Op == ir.OpCall {
		traits = appendCallTraits(traits, v)
	}
	return traits
}

// appendCallTraits tells apart the ways of calling, each of which a backend lowers with code of its own.
func appendCallTraits(traits []string, call *ir.Value) []string {
	switch convention := call.Callee.CallingConv; {
	case strings.HasSuffix(convention, "tailcc"):
		traits = append(traits, "tailcc") // Swift's differs only in its registers
	case convention != "":
		traits = append(traits, strings.ReplaceAll(convention, " ", ""))
	}
	if site := call.Site(); site.Tail || site.MustTail {
		traits = append(traits, "tail-call")
	}
	for _, p := range call.Callee.Params {
		if p.Attrs.IsByVal() {
			traits = append(traits, "byval")
		}
		if p.Attrs != nil && p.Attrs.StructRet != ir.Void {
			traits = append(traits, "sret")
		}
	}
	return traits
}

func opTrait(op ir.Op) string {
	switch op {
	case ir.OpLoad, ir.OpStore, ir.OpGEP, ir.OpRet, ir.OpUnreachable, ir.OpPhi, ir.OpExtractValue,
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpICmp, ir.OpFAdd, ir.OpFSub, ir.OpFMul,
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpOr, ir.OpXor:
		return ""
	case ir.OpBr, ir.OpSwitch:
		return "branch"
	case ir.OpLifetimeStart, ir.OpLifetimeEnd:
		return "lifetime"
	}
	return strings.TrimPrefix(op.String(), "experimental.")
}

// atomicTrait groups the update operations as backends do when they lower them.
func atomicTrait(v *ir.Value) string {
	switch {
	case v.Ordering != ir.NotAtomic && (v.Op == ir.OpLoad || v.Op == ir.OpStore):
		return "atomic"
	case v.Op != ir.OpAtomicRMW:
		return ""
	}
	switch v.RMW {
	case ir.RMWAdd, ir.RMWSub, ir.RMWFAdd, ir.RMWFSub:
		return ""
	case ir.RMWXchg:
		return "xchg"
	case ir.RMWAnd, ir.RMWNand, ir.RMWOr, ir.RMWXor:
		return "bitwise"
	case ir.RMWUIncWrap, ir.RMWUDecWrap, ir.RMWUSubCond, ir.RMWUSubSat:
		return "wrap-sat"
	}
	return "min-max"
}

func orderingTrait(o ir.Ordering) string {
	if o > ir.Monotonic {
		return o.String()
	}
	return ""
}

func indexTrait(v *ir.Value) string {
	switch {
	case v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement:
		if !v.Args[len(v.Args)-1].Op.IsConstant() {
			return "variable-lane"
		}
	case v.Op != ir.OpGEP || v.Type.IsVector():
	case slices.ContainsFunc(v.Args[1:], func(index *ir.Value) bool { return !index.Op.IsConstant() }):
		return "variable-index"
	case len(v.Args) > 1 && v.Args[1].Op == ir.OpConst && v.Args[1].Int64() < 0:
		return "negative-offset"
	}
	return ""
}

// typesOf lists the types of the data that v works on. Conditions and masks are not data.
func typesOf(v *ir.Value) []ir.Type {
	switch {
	case v.AccessType() != ir.Void:
		return []ir.Type{v.AccessType()}
	case v.Op == ir.OpBitcast, v.Op == ir.OpExtractElement:
		return []ir.Type{v.Type, v.Args[0].Type}
	case v.Type.Lane() == ir.I1:
		return nil
	}
	return []ir.Type{v.Type}
}

func laneTrait(t ir.Type) string {
	switch width := t.LaneBits(); {
	case t.IsAggregate():
		return "aggregate"
	case t.Lane() == ir.Half, t.Lane() == ir.BFloat:
		return t.Lane().String()
	case t.IsFloat():
		return "float"
	case width == 1:
		return "bool"
	case width%8 != 0, width&(width-1) != 0:
		return "odd-width"
	case width > 64:
		return "i128"
	}
	return ""
}

func lengthTrait(t ir.Type) string {
	switch n := t.Lanes(); {
	case !t.IsVector():
		return ""
	case t.IsScalable():
		return "scalable"
	case n == 1 || n&(n-1) != 0:
		return "odd-lanes"
	}
	return ""
}

func operandTrait(v *ir.Value, i int, arg *ir.Value) string {
	switch {
	case arg.Op == ir.OpGlobal && arg.Global.Aliasee != nil:
		return "alias"
	case arg.Op == ir.OpGlobal:
		return "global"
	case v.Op == ir.OpInsertElement && i == 0, v.Op == ir.OpShuffleVector && i == 1:
		return "" // the usual way to start a vector
	case arg.Op == ir.OpUndef || arg.Op == ir.OpPoison:
		return "undef"
	}
	return ""
}
