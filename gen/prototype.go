package gen

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// prototype is the type of a callee.
type prototype struct {
	convention string
	result     ir.Type
	params     []parameter
}

type parameter struct {
	t     ir.Type
	attrs *ir.Attrs // may be nil
	// isP marks the parameter that passes p on. Through it the callee shows what it was given.
	isP bool
}

// pointee returns the type in memory of a byval or sret parameter, and Void for any other.
func (p parameter) pointee() ir.Type {
	switch {
	case p.attrs == nil:
		return ir.Void
	case p.attrs.ByVal != ir.Void:
		return p.attrs.ByVal
	}
	return p.attrs.StructRet
}

func (p parameter) isSRet() bool { return p.attrs != nil && p.attrs.StructRet != ir.Void }

func (p *prototype) hasSRet() bool { return slices.ContainsFunc(p.params, parameter.isSRet) }

// signature returns the callee of an indirect call.
func (p *prototype) signature() *ir.Func {
	f := &ir.Func{Result: p.result, CallingConv: p.convention, External: true, Indirect: true}
	for _, param := range p.params {
		if param.isSRet() { // a call does not repeat its callee's alignment of the result
			param.attrs = &ir.Attrs{StructRet: param.attrs.StructRet}
		}
		f.AddParam("", param.t).Attrs = param.attrs
	}
	return f
}

// conventions lists the calling conventions beside the default. One that is listed twice is chosen twice as often.
var conventions = []struct {
	name   string
	arches string // prefixes of Target.Arch; empty for all
	since  int
}{
	{name: "fastcc"},
	{name: "tailcc", arches: "x86 i386 aarch64 arm"},
	{name: "tailcc", arches: "x86 i386 aarch64"},
	{name: "tailcc", arches: "x86 aarch64"},
	{name: "swifttailcc", arches: "x86 aarch64"},
	{name: "swiftcc", arches: "x86 aarch64 arm s390x"},
	{name: "coldcc", arches: "x86 ppc64"},
	{name: "preserve_mostcc", arches: "x86 aarch64", since: 17},
	{name: "preserve_nonecc", arches: "x86 aarch64", since: 19},
	{name: "win64cc", arches: "x86"},
	{name: "x86_stdcallcc", arches: "i386"},
	{name: "x86_fastcallcc", arches: "i386"},
	{name: "aarch64_vector_pcs", arches: "aarch64"},
	{name: "arm_aapcscc", arches: "arm"},
}

// guaranteesTailCalls reports whether a callee pops its arguments, so that a required tail call
// may have any prototype.
func (p *prototype) guaranteesTailCalls() bool { return strings.HasSuffix(p.convention, "tailcc") }

func (b *builder) anyConvention() string {
	if !b.has(callingConventions) || b.oneIn(4) {
		return ""
	}
	var names []string
	for _, c := range conventions {
		if isArch(b.target, c.arches) && b.target.Release >= c.since {
			names = append(names, c.name)
		}
	}
	return pick(&b.dice, names...)
}

func (b *builder) anyPrototype() *prototype {
	p := &prototype{convention: b.anyConvention()}
	p.result = pick(&b.dice, ir.Void, ir.I64, b.machineInt(), b.argumentType())
	p.params = b.anyParameters()
	if p.result == ir.Void && b.has(memoryArguments) && b.oneIn(3) {
		t := b.recordType()
		result := parameter{t: ir.Ptr, attrs: &ir.Attrs{StructRet: t, Align: b.layout.Align(t)}}
		p.params = slices.Insert(p.params, 0, result)
	}
	return p
}

// anyParameters mostly returns a run of one type that uses up its registers, or nearly, and then a few others.
func (b *builder) anyParameters() []parameter {
	filler := parameter{t: pick(&b.dice, b.layout.IntPtr(), b.layout.IntPtr(), ir.I32, b.argumentType())}
	if b.size(filler.t) > 16 {
		filler.t = ir.I64
	}
	count := pick(&b.dice, b.between(3, 9), b.between(3, 9), b.below(3), b.between(8, 17))
	params := slices.Repeat([]parameter{filler}, count)
	var last parameter
	for i := range b.between(1, 4) {
		if i == 0 || !b.oneIn(3) {
			last = b.anyParameter()
		}
		params = slices.Insert(params, pick(&b.dice, len(params), len(params), b.below(len(params)+1)), last)
	}
	return slices.Insert(params, pick(&b.dice, 0, 0, 0, b.below(len(params)+1)), parameter{t: ir.Ptr, isP: true})
}

func (b *builder) anyParameter() parameter {
	if b.has(memoryArguments) && b.oneIn(3) {
		t := b.recordType()
		align := max(b.layout.Align(t), pick(&b.dice, 1, 8, 4, 16))
		return parameter{t: ir.Ptr, attrs: &ir.Attrs{ByVal: t, Align: align}}
	}
	p := parameter{t: b.argumentType()}
	if isScalarInt(p.t) && p.t.LaneBits() <= 32 && b.oneIn(2) {
		signed := b.oneIn(2)
		p.attrs = &ir.Attrs{SignExt: signed, ZeroExt: !signed}
	}
	return p
}

// argumentType favours the types that take several registers or slots, or a part of one.
func (b *builder) argumentType() ir.Type {
	switch n := b.below(9); {
	case n == 8 && b.has(wideInts):
		return ir.Int(pick(&b.dice, 256, 256, 192))
	case n >= 6 && b.has(wideInts):
		return ir.I128
	case n >= 3 && n < 6 && b.has(aggregateArguments):
		member := b.laneType()
		return pick(&b.dice, ir.Struct(false, member, member), ir.Array(b.between(1, 5), member),
			ir.Struct(b.oneIn(4), member, b.laneType()), ir.Struct(false, b.machineInt(), member, b.machineInt()))
	}
	return b.anyType()
}

// recordType returns a type without padding for an argument or a result in memory.
func (b *builder) recordType() ir.Type {
	lane := b.machineInt()
	return ir.Array(pick(&b.dice, b.between(1, 5), b.between(1, 5), b.between(6, 96/b.size(lane)+6)), lane)
}

// canRequireTailCall reports whether the backend takes musttail between two such functions. Where it cannot
// make the call it stops with an error, which costs a restart of llc and tests nothing.
func (b *builder) canRequireTailCall(p *prototype) bool {
	inMemory := slices.ContainsFunc(p.params, func(p parameter) bool { return p.pointee() != ir.Void })
	switch {
	case p.result != ir.Void && (!isScalarInt(p.result) || p.result.LaneBits() > 64):
		return false // it may be returned through a slot of the caller's
	case isArch(b.target, "x86 i386"):
		return true
	case isArch(b.target, "aarch64"):
		return !inMemory && p.convention != "aarch64_vector_pcs"
	}
	return p.guaranteesTailCalls() && !inMemory
}
