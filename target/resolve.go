package target

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Resolve is FromFlags for flags that an llc has the last word on. Where FromFlags refuses them because
// nothing can run their code, it returns a target that is only compiled for; whether the architecture
// exists is for llc to say. implied is what llc has said of the processor, as in Target.Implied, or nil.
func Resolve(flags, implied []string) Target {
	o := parseOptions(flags)
	t, err := derive(o, implied)
	if err != nil {
		return compileOnly(o, implied, t, err)
	}
	return t.withRowName()
}

// unknownArchError is the error for an architecture that has no row in machines.
type unknownArchError struct{ spelling string }

func (e unknownArchError) Error() string {
	names := make([]string, len(machines))
	for i := range machines {
		names[i] = machines[i].name
	}
	return fmt.Sprintf("unknown architecture %q; the architectures are %s", e.spelling, strings.Join(names, ", "))
}

// backends gives one name to the spellings that LLVM compiles with one backend, so that they share their bugs.
var backends = []struct {
	spellings *regexp.Regexp
	arch      string
}{
	{regexp.MustCompile(`^(amdgcn|amdgpu)`), "amdgcn"},
	{regexp.MustCompile(`^(aarch64|arm64)_32`), "aarch64"},
	{regexp.MustCompile(`^bpf`), "bpf"},
	{regexp.MustCompile(`^(ppc|powerpc)`), "ppc"},
	{regexp.MustCompile(`^riscv32`), "riscv32"},
	{regexp.MustCompile(`^riscv64`), "riscv64"},
	{regexp.MustCompile(`^sparc`), "sparc"},
	{regexp.MustCompile(`^spirv`), "spirv"},
}

// modestHooks ask little of a machine that memfuzz knows nothing about.
var modestHooks = Hooks{MinIntBits: 32, MaxIntBits: 32, MinCmpXchgBits: 32, MaxAtomicBits: 32}

// compileOnly returns the target of flags that derive has refused, with what it had made of them by then.
// The triple stays as it was given, since nothing has to be linked.
func compileOnly(o options, implied []string, t Target, refusal error) Target {
	triple := cmp.Or(o.value("-mtriple"), o.value("-march"))
	t.NotRun, t.Emulator, t.Notice, t.Implied = refusal.Error(), nil, "", implied
	if unknown, ok := errors.AsType[unknownArchError](refusal); ok {
		t.Name, t.Arch, t.Hooks = unknown.spelling, backendOf(unknown.spelling), modestHooks
		t.Layout, t.NotRun = ir.Layout{PtrBits: 64}, "memfuzz has no emulator for "+unknown.spelling
		if !strings.HasPrefix(triple, unknown.spelling) {
			triple = unknown.spelling
		}
		if o.globalISel() {
			t.Name += "-gisel"
		}
	} else if o.value("-mtriple") == "" {
		triple = options(t.Flags).value("-mtriple")
	}
	t.Flags = append([]string{"-mtriple=" + triple}, o.without("-mtriple")...)
	if strings.HasPrefix(triple, "amdgcn") && o.value("-mcpu") == "" {
		t.Flags = append(t.Flags, "-mcpu=gfx900")
		t.Notice = "amdgcn is compiled for gfx900, since its default processor may have no flat addresses"
	}
	return t
}

func backendOf(spelling string) string {
	for _, b := range backends {
		if b.spellings.MatchString(spelling) {
			return b.arch
		}
	}
	return spelling
}

// SpeltOut returns t's flags, and after them an -mattr with what the processor implies.
//
// Not for users: it is exported for memfuzz's own packages.
func (t Target) SpeltOut() []string { return options(t.Flags).implying(t.Implied) }

func (o options) implying(features []string) options {
	if len(features) == 0 {
		return o
	}
	return append(slices.Clip(o), "-mattr="+strings.Join(features, ","))
}
