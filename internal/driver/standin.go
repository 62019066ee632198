package driver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// StandInDeclarations goes once into each module with stand-ins.
const StandInDeclarations = "declare void @memfuzz.answer(i64)\ndeclare void @llvm.va_start(i8*)\n"

// StandIn is the definition of an opaque function. It hands its arguments to the core, which compares them with its
// cue and does what that says.
type StandIn struct {
	Name   string
	Number int
	// Callee has a parameter for each argument. Fixed counts those that are not variable ones.
	Callee *ir.Func
	Fixed  int
	// Caller has the attributes that decide where arguments go.
	Caller *ir.Func
}

// Key is equal for stand-ins that can take each other's calls.
func (s StandIn) Key() string {
	return s.Callee.Name + s.Callee.Declaration() + abiAttributes(s.Caller)
}

// readsWithVAArg reports whether the target passes variable arguments in other places than fixed ones.
// Elsewhere a stand-in takes them as parameters, since not every backend has the va_arg instruction.
func readsWithVAArg(t target.Target) bool {
	return slices.Contains([]string{"riscv32", "riscv64", "loongarch64", "mips", "mips64"}, t.Arch)
}

// Obstacle says why there can be no such stand-in on a target, or returns "".
func (s StandIn) Obstacle(t target.Target) string {
	words := t.Layout.Words(s.Callee.Result)
	for i, p := range s.Callee.Params {
		words += t.Layout.Words(p.Type)
		isPromoted := slices.Contains([]ir.Type{ir.I32, ir.I64, ir.Ptr, ir.Double}, p.Type) &&
			!p.Attrs.IsByVal()
		if i >= s.Fixed && !isPromoted && !slices.Contains([]string{"x86_64", "i386", "aarch64"}, t.Arch) {
			return "a variable argument that C does not pass so"
		}
	}
	if words > slotsSize/16 {
		return "too many arguments"
	}
	return ""
}

// Source returns the definition.
func (s StandIn) Source(t target.Target) []byte {
	c, f := caller{layout: t.Layout}, s.Callee
	named := len(f.Params)
	if readsWithVAArg(t) {
		named = s.Fixed
	}
	var params []string
	for i, p := range f.Params[:named] {
		params = append(params, fmt.Sprintf("%s %%a%d", parameterOf(p), i))
	}
	if f.Variadic {
		params = append(params, "...")
	}
	c.text = fmt.Appendf(nil, "define %s %s @%s(%s) nounwind%s {\n",
		f.CallingConv, resultOf(f), s.Name, strings.Join(params, ", "), abiAttributes(s.Caller))
	c.emit(fmt.Sprintf("%%mailbox = inttoptr %s %d to i64*", t.Layout.IntPtr(), slotsStart))
	if named < len(f.Params) {
		c.emit("%list = alloca i8*")
		c.emit("call void @llvm.va_start(i8* " + c.define("bitcast i8** %list to i8*") + ")")
	}
	for i, p := range f.Params {
		value := fmt.Sprintf("%%a%d", i)
		if i >= named {
			value = c.define("va_arg i8** %list, " + spell(p.Type))
		} else if own := parameterType(p); own != spell(p.Type) {
			value = c.define(fmt.Sprintf("bitcast %s %s to %s", own, value, spell(p.Type)))
		}
		c.store(p.Type, value)
	}
	c.emit(fmt.Sprintf("call void @memfuzz.answer(i64 %d)", s.Number))
	result := "void"
	if c.slots = 0; f.Result != ir.Void {
		result = spell(f.Result) + " " + c.load(f.Result)
	}
	c.emit("ret " + result)
	return append(c.text, "}\n"...)
}
