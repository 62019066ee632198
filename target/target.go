// Package target is the table of machines that memfuzz tests: how each holds data, which
// accesses it has, and how llc and QEMU are told about it.
package target

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Target is one configuration of a machine.
type Target struct {
	Name   string
	Arch   string   // the instruction set, whatever its byte order: "aarch64", "mips64"
	Flags  []string // for llc, starting with -mtriple
	Layout ir.Layout
	// Emulator is the qemu-user command that runs the code, with its options.
	Emulator []string
	// Release is the major version of the LLVM under test. See also IsBuiltIn.
	Release int
	// HasVP tells whether llc compiles vp.load, vp.store, vp.gather and vp.scatter;
	// HasStrided, the strided VP operations too.
	HasVP, HasStrided bool
	Hooks             Hooks
	// Notice tells the user where Flags depart from the flags that FromFlags was given.
	Notice string
	// NotRun says why the code is only compiled. It is empty for a target whose code is run.
	NotRun string
	// Implied has switches such as "+sve" and "-lse" for what llc has shown of the processor that Flags name.
	Implied []string
	// AllocaSpace is the address space of stack slots, as the llc under test reports it.
	AllocaSpace int
}

// IsBuiltIn reports whether Go code works for t: the built-in backend or a user's pass, and no release of LLVM.
func (t Target) IsBuiltIn() bool { return t.Release == 0 }

// IsX86 reports whether t is x86, of either width.
func (t Target) IsX86() bool { return t.Arch == "x86_64" || t.Arch == "i386" }

// Hooks are what the built-in backend asks of a target. The oracle also takes from them
// which accesses are native.
type Hooks struct {
	// MinIntBits to MaxIntBits are the legal integer types, in powers of two.
	// Narrower integers are loaded by extension and stored by truncation.
	MinIntBits, MaxIntBits int
	VectorBits             int  // of the widest legal vector; 0 if there is none
	FastUnaligned          bool // an access below its natural alignment is allowed and fast
	PairedLoads            bool // two neighbouring loads are one instruction anyway
	CheapVectorConstants   bool // storing any constant vector is cheap, not only zero
	NarrowingProfitable    bool
	Rotate, ByteSwap       bool
	IRAliasAnalysis        bool

	MinCmpXchgBits int // narrower atomics work on the word that holds them
	MaxAtomicBits  int // wider atomics are library calls
	// NativeRMW lists the operations that need no cmpxchg loop.
	NativeRMW []ir.RMW
	// FencedAtomics tells whether orderings are implemented by fences around monotonic accesses.
	FencedAtomics bool
}

// All returns every named configuration.
func All() []Target { return slices.Clone(table) }

// Named returns the configuration of that name.
func Named(name string) (Target, error) {
	names := make([]string, len(table))
	for i, t := range table {
		if t.Name == name {
			return t, nil
		}
		names[i] = t.Name
	}
	return Target{}, fmt.Errorf("unknown target %q; the targets are %s", name, strings.Join(names, ", "))
}

// BuiltIn returns the targets on which the built-in backend is tested: both byte orders
// at both pointer widths, with every hook set both ways.
func BuiltIn() []Target {
	names := []string{"x86_64", "aarch64_be", "armv7", "mips", "aarch64", "s390x", "riscv64", "ppc"}
	targets := make([]Target, len(names))
	for i, name := range names {
		targets[i] = table[slices.IndexFunc(table, func(t Target) bool { return t.Name == name })]
	}
	return targets
}
