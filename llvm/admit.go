package llvm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/subtarget"
	"github.com/memfuzz/memfuzz/ir"
)

// traits are what one pass over a function and its callees finds.
type traits struct {
	funcs   []*ir.Func
	globals []*ir.Global
	size    int // in instructions
	// elements counts the parts into which llc splits the instructions' large types.
	elements int
	// hash depends on the operations alone, and not on names or on the batch.
	hash                      uint64
	ordered                   bool // it has volatile or atomic accesses
	atomic                    bool // it has atomic accesses or fences
	masked, scalable, strided bool
	usesOpaque, x87Type       bool
}

func mix(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func traitsOf(f *ir.Func) traits {
	var t traits
	t.funcs, t.globals = f.Uses()
	isX87 := func(t ir.Type) bool { return t.Kind() == ir.X86FP80Kind }
	mayUseOpaque := len(t.globals) > 0
	for _, used := range t.funcs {
		t.x87Type = t.x87Type || slices.ContainsFunc(used.Params, func(p *ir.Value) bool { return p.Type.Holds(isX87) })
		t.scalable = t.scalable || slices.ContainsFunc(used.Params, func(p *ir.Value) bool { return p.Type.IsScalable() })
		for v := range used.Instrs() {
			t.size++
			t.elements += largeElements(v)
			t.hash = mix(t.hash, uint64(v.Op)<<32|uint64(v.Type.LaneBits()))
			t.ordered = t.ordered || v.Has(ir.Volatile) || v.Ordering != ir.NotAtomic
			t.atomic = t.atomic || v.Ordering != ir.NotAtomic
			t.masked = t.masked || v.Op.IsMasked()
			t.strided = t.strided || v.Op == ir.OpStridedLoad || v.Op == ir.OpStridedStore
			t.scalable = t.scalable || v.Type.IsScalable() || v.Op == ir.OpVScale || v.Elem.IsScalable()
			t.x87Type, mayUseOpaque = t.x87Type || v.Type.Holds(isX87), mayUseOpaque || v.Op == ir.OpCall
			for _, arg := range v.Args {
				t.x87Type = t.x87Type || arg.Type.Holds(isX87)
				mayUseOpaque = mayUseOpaque || arg.Op == ir.OpFunction || arg.Op == ir.OpAggregate || arg.Op == ir.OpSplat
				t.hash = mix(t.hash, arg.Bits.Lo)
				t.scalable = t.scalable || arg.Type.IsScalable()
			}
		}
	}
	t.usesOpaque = mayUseOpaque && slices.ContainsFunc(f.Externals(), (*ir.Func).IsOpaque)
	return t
}

// cannotExpress says why llc must not be given f at all: its failing would be no bug.
func (c *Compiler) cannotExpress(f *ir.Func, t traits) (reason, detail string) {
	switch {
	case c.target.Release < ir.NewestRelease && f.MinRelease() > c.target.Release:
		return "needs a newer LLVM", fmt.Sprint("LLVM ", f.MinRelease())
	case c.target.AllocaSpace != 0 && slices.ContainsFunc(t.funcs, hasAlloca):
		return "the target's stack is in another address space", ""
	case t.x87Type && !c.target.IsX86():
		return "the target has no x86_fp80", ""
	case t.strided && !c.target.HasStrided:
		return "the target has no strided operations", ""
	case t.scalable && c.target.Layout.VScale == 0 && !enablesSVE(f):
		return "the flags enable no scalable vectors", ""
	}
	return "", ""
}

// enablesSVE reports whether f asks for SVE itself. The emulator then runs it with a vscale of 1.
func enablesSVE(f *ir.Func) bool {
	return slices.ContainsFunc(f.Attributes, func(attribute string) bool {
		return strings.HasPrefix(attribute, `"target-features"`) && strings.Contains(attribute, "+sve")
	})
}

// cannotRun says why running j's code would prove nothing.
func (b *batch) cannotRun(j *job) (reason, detail string) {
	for _, f := range j.traits.funcs {
		if excluding := b.excludesVectorLength(f); excluding != "" {
			return "its vscale_range excludes the emulator's vector length", excluding
		}
		// The emulator's CPU follows from the flags, so a function's own wish for one is not met.
		if b.needsMProfile(f.Attributes) && !b.needsMProfile(nil) {
			return "needs an M-profile processor, which is not emulated", ""
		}
	}
	if b.target.Arch == "s390x" && slices.ContainsFunc(slices.Concat(j.traits.funcs, j.fn.Externals()), takesByValue) {
		return "the target has no byval arguments", "" // its ABI leaves the copy to the front end
	}
	return b.knownEmulatorFault(j)
}

func (c *Compiler) needsMProfile(attributes []string) bool {
	return c.target.Arch == "arm" && subtarget.Of(c.target.SpeltOut(), attributes).NeedsMProfile()
}

// excludesVectorLength returns the attribute or feature by which f promises another vector length than
// the emulator's, or "". With such a promise, fixed vectors too may live in scalable registers.
func (c *Compiler) excludesVectorLength(f *ir.Func) string {
	const riscvBitsPerVScale = 64
	shortest := map[string]int{"aarch64": 1, "riscv32": 2, "riscv64": 2}[c.target.Arch]
	if shortest == 0 || len(f.Attributes) == 0 {
		return ""
	}
	own, vscale := subtarget.Of(nil, f.Attributes), max(shortest, c.target.Layout.VScale)
	mayAskForVectors := own.CPU != "" || own.Enables("sve", "sme", "v", "zv")
	if c.target.Layout.VScale == 0 && !mayAskForVectors {
		return ""
	}
	for _, attribute := range f.Attributes {
		least, most := 0, 0
		if n, _ := fmt.Sscanf(strings.ReplaceAll(attribute, " ", ""), "vscale_range(%d,%d)", &least, &most); n == 1 {
			most = least
		}
		if vscale < least || most != 0 && vscale > most {
			return attribute
		}
	}
	for _, feature := range own.Enabled() {
		var bits int
		if _, err := fmt.Sscanf(feature, "zvl%db", &bits); err == nil && bits > vscale*riscvBitsPerVScale {
			return "+" + feature
		}
	}
	return ""
}

func takesByValue(f *ir.Func) bool {
	return slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return p.Attrs.IsByVal() })
}

// admit gives j its function for llc: the original, or a clone that can share
// a module and a program with the cases before it.
func (b *batch) admit(j *job) {
	f := j.original
	mustChange := func(g *ir.Global) bool { return !b.names.IsFree(g.Name) || withSymbol(g.Linkage) != g.Linkage }
	if len(j.traits.funcs) == 1 && b.names.IsFree(f.Name) && f.Linkage == "" && !j.traits.usesOpaque &&
		!slices.ContainsFunc(j.traits.globals, mustChange) {
		j.fn, j.symbols, j.globals = f, []string{b.names.Claim(f.Name)}, j.traits.globals
		for _, g := range j.globals {
			b.names.Claim(g.Name)
		}
		return
	}
	j.fn, j.newNames = f.Clone(), map[string]string{}
	rename := func(name, linkage *string) {
		free := b.names.Claim(*name)
		j.newNames[*name] = free
		*name, *linkage = free, withSymbol(*linkage)
	}
	var funcs []*ir.Func
	funcs, j.globals = j.fn.Uses()
	for _, used := range funcs {
		rename(&used.Name, &used.Linkage)
		j.symbols = append(j.symbols, used.Name)
	}
	for _, g := range j.globals {
		rename(&g.Name, &g.Linkage)
	}
	if j.traits.usesOpaque {
		b.admitStandIns(j)
	}
}

// nameOf returns the name that llc gets for a symbol of the original.
func (j *job) nameOf(original string) string { return cmp.Or(j.newNames[original], original) }

// renamedInputs returns j's inputs for j.fn.
func (j *job) renamedInputs() []ir.Input {
	inputs := slices.Clone(j.inputs)
	for i, in := range inputs {
		inputs[i] = in.WithGlobalNames(j.newNames)
	}
	return inputs
}

// withSymbol changes a linkage that would leave nothing in the program's symbol table.
var withSymbol = strings.NewReplacer("private", "internal", "available_externally", "weak_odr").Replace
