package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Signature returns a key that two functions share if the same caller serves both.
func Signature(f *ir.Func) string {
	var key strings.Builder
	key.WriteString(f.CallingConv + " " + resultOf(f))
	for _, p := range f.Params {
		key.WriteByte(',')
		key.WriteString(parameterOf(p))
	}
	key.WriteString(fmt.Sprint(f.Variadic) + abiAttributes(f))
	return key.String()
}

// abiAttributes returns those of f's attributes that decide where its arguments go.
func abiAttributes(f *ir.Func) string {
	keys := []string{`"target-cpu"`, `"target-features"`, `"min-legal-vector-width"`, `"prefer-vector-width"`, `"use-soft-float"`}
	var text string
	for _, attribute := range f.Attributes {
		if key, _, _ := strings.Cut(attribute, "="); slices.Contains(keys, key) || strings.HasPrefix(key, "vscale_range") {
			text += " " + attribute
		}
	}
	return text
}

func resultOf(f *ir.Func) string {
	return strings.TrimSpace(passing(f.ResultAttrs) + " " + spell(f.Result))
}

func parameterOf(p *ir.Value) string { return parameterType(p) + passing(p.Attrs) }

func parameterType(p *ir.Value) string {
	switch {
	case p.Attrs.IsByVal():
		return spell(p.Attrs.ByVal) + "*"
	case p.Attrs != nil && p.Attrs.StructRet != ir.Void:
		return spell(p.Attrs.StructRet) + "*"
	}
	return spell(p.Type)
}

// passing returns the attributes that affect the calling convention, each after a space.
func passing(a *ir.Attrs) string {
	if a == nil {
		return ""
	}
	var text string
	addIf := func(present bool, attribute string) {
		if present {
			text += " " + attribute
		}
	}
	addIf(a.ZeroExt, "zeroext")
	addIf(a.SignExt, "signext")
	addIf(a.InReg, "inreg")
	addIf(a.Register != "", a.Register)
	addIf(a.StructRet != ir.Void, "sret("+spell(a.StructRet)+")")
	addIf(a.ByVal != ir.Void, "byval("+spell(a.ByVal)+")")
	addIf(a.ByVal != ir.Void && a.Align != 0, fmt.Sprint("align ", a.Align))
	return text
}

func spell(t ir.Type) string {
	text := t.String()
	for before, after, found := strings.Cut(text, "ptr addrspace("); found; before, after, found = strings.Cut(text, "ptr addrspace(") {
		text = before + "i8 addrspace(" + strings.Replace(after, ")", ")*", 1)
	}
	return strings.ReplaceAll(text, "ptr", "i8*")
}

// Caller returns the definition of a function that calls one of f's signature. It takes the
// arguments from the mailbox and leaves the result there, in slots of 64 bits. They move a
// lane at a time and as integers, which leaves a backend little to get wrong; but see MayMisread.
func Caller(l ir.Layout, name string, f *ir.Func) []byte {
	c := caller{layout: l}
	c.text = fmt.Appendf(nil, "define void @%s(%s %%address, i64* %%mailbox) nounwind%s {\n", name, l.IntPtr(), abiAttributes(f))
	types, arguments := make([]string, len(f.Params)), make([]string, len(f.Params))
	for i, p := range f.Params {
		value := c.load(p.Type)
		if types[i] = parameterType(p); types[i] != spell(p.Type) {
			value = c.define(fmt.Sprintf("bitcast %s %s to %s", spell(p.Type), value, types[i]))
		}
		arguments[i] = parameterOf(p) + " " + value
	}
	if f.Variadic {
		types = append(types, "...")
	}
	parameters := "(" + strings.Join(types, ", ") + ")"
	callee := c.define(fmt.Sprintf("inttoptr %s %%address to %s %s*", l.IntPtr(), spell(f.Result), parameters))
	call := fmt.Sprintf("call %s %s %s %s(%s)", f.CallingConv, resultOf(f), parameters, callee, strings.Join(arguments, ", "))
	if f.Result == ir.Void {
		c.emit(call)
	} else {
		c.slots = 0
		c.store(f.Result, c.define(call))
	}
	return append(c.text, "  ret void\n}\n"...)
}

// MayMisread reports whether a caller cannot be trusted with a result, or a member of one, of type t.
// A result that is too large for registers comes back in memory, and llc, up to LLVM 22 at least, can
// misplace the lanes of a vector that it loads if they are neither bits nor whole bytes.
func MayMisread(t ir.Type) bool { return t.IsVector() && t.LaneBits() > 1 && t.LaneBits()%8 != 0 }

type caller struct {
	layout        ir.Layout
	text          []byte
	values, slots int
}

func (c *caller) emit(instruction string) { c.text = fmt.Appendf(c.text, "  %s\n", instruction) }

func (c *caller) define(instruction string) string {
	c.values++
	name := fmt.Sprintf("%%v%d", c.values)
	c.emit(name + " = " + instruction)
	return name
}

func (c *caller) nextSlot() string {
	c.slots++
	return c.define(fmt.Sprintf("getelementptr i64, i64* %%mailbox, i32 %d", c.slots-1))
}

func (c *caller) resize(value string, from, to int) string {
	return c.define(fmt.Sprintf("%s i%d %s to i%d", cast("zext", from, to), from, value, to))
}

func (c *caller) load(t ir.Type) string {
	value := "undef"
	switch {
	case t.IsAggregate():
		for i := range t.Len() {
			value = c.define(fmt.Sprintf("insertvalue %s %s, %s %s, %d", spell(t), value, spell(t.Member(i)), c.load(t.Member(i)), i))
		}
		return value
	case t.IsVector() && t.IsFloat():
		raw := t.WithLane(ir.Int(t.LaneBits()))
		return c.define(fmt.Sprintf("bitcast %s %s to %s", raw, c.load(raw), t))
	case t.IsVector():
		for i := range c.layout.Lanes(t) {
			value = c.define(fmt.Sprintf("insertelement %s %s, %s %s, i32 %d", spell(t), value, spell(t.Lane()), c.load(t.Lane()), i))
		}
		return value
	}
	bits := c.layout.LaneBits(t)
	value = "0"
	for low := 0; low < bits; low += 64 {
		piece := c.resize(c.define("load volatile i64, i64* "+c.nextSlot()+", align 8"), 64, bits)
		piece = c.define(fmt.Sprintf("shl i%d %s, %d", bits, piece, low))
		value = c.define(fmt.Sprintf("or i%d %s, %s", bits, value, piece))
	}
	if t.IsPtr() {
		return c.define(fmt.Sprintf("inttoptr i%d %s to %s", bits, value, spell(t)))
	}
	return c.define(fmt.Sprintf("bitcast i%d %s to %s", bits, value, t))
}

func (c *caller) store(t ir.Type, value string) {
	switch {
	case t.IsAggregate():
		for i := range t.Len() {
			c.store(t.Member(i), c.define(fmt.Sprintf("extractvalue %s %s, %d", spell(t), value, i)))
		}
		return
	case t.IsVector() && t.IsFloat():
		raw := t.WithLane(ir.Int(t.LaneBits()))
		c.store(raw, c.define(fmt.Sprintf("bitcast %s %s to %s", t, value, raw)))
		return
	case t.IsVector():
		for i := range c.layout.Lanes(t) {
			c.store(t.Lane(), c.define(fmt.Sprintf("extractelement %s %s, i32 %d", spell(t), value, i)))
		}
		return
	}
	bits, convert := c.layout.LaneBits(t), "bitcast"
	if t.IsPtr() {
		convert = "ptrtoint"
	}
	value = c.define(fmt.Sprintf("%s %s %s to i%d", convert, spell(t), value, bits))
	for low := 0; low < bits; low += 64 {
		piece := c.resize(c.define(fmt.Sprintf("lshr i%d %s, %d", bits, value, low)), bits, 64)
		c.emit(fmt.Sprintf("store volatile i64 %s, i64* %s, align 8", piece, c.nextSlot()))
	}
}

// slotsOf appends, for each of t's words (see ir.Layout.Words), whether it takes two slots.
func slotsOf(double []bool, l ir.Layout, t ir.Type) []bool {
	if t.IsAggregate() {
		for i := range t.Len() {
			double = slotsOf(double, l, t.Member(i))
		}
		return double
	}
	for range l.Lanes(t) {
		for bits := l.LaneBits(t); bits > 0; bits -= 128 {
			double = append(double, bits > 64)
		}
	}
	return double
}
