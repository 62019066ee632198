package target

import (
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// MovesWhole reports whether the machine has one instruction that loads or stores a type at an
// alignment, in a function with the given attributes. It says no wherever the flags leave a doubt.
//
// Not for users: it is exported for memfuzz's own packages.
func (t Target) MovesWhole(typ ir.Type, align int, attributes []string) bool {
	bits := t.Layout.Bits(typ)
	if typ.IsAggregate() || typ.IsScalable() || !isRegisterWidth(bits) {
		return false
	}
	aligned := 8*align >= bits
	if aligned && !typ.IsVector() && bits <= t.Layout.PtrBits {
		return true // through a general register, if in no other way
	}
	o, own := options(t.Flags), optionsOf(attributes)
	if cpu := own.value("-mcpu"); cpu == "" || cpu == o.value("-mcpu") {
		o = t.SpeltOut()
	}
	o = slices.Concat(o, own)
	switch {
	case !aligned && !t.allowsUnaligned(o, typ):
		return false
	case typ.IsVector():
		return t.hasVectorRegister(o, typ)
	case bits <= t.Layout.PtrBits:
		return true
	}
	return typ.IsFloat() && t.hasDoubleRegister(o)
}

func isRegisterWidth(bits int) bool { return bits >= 8 && bits&(bits-1) == 0 }

// optionsOf spells the attributes that change a function's instruction set as llc flags.
func optionsOf(attributes []string) (o options) {
	for _, attribute := range attributes {
		name, quoted, _ := strings.Cut(attribute, "=")
		value, _ := strconv.Unquote(quoted)
		switch name {
		case `"target-features"`:
			o = append(o, "-mattr="+value)
		case `"target-cpu"`:
			o = append(o, "-mcpu="+value)
		case `"use-soft-float"`:
			if value == "true" {
				o = append(o, "-mattr=+soft-float")
			}
		}
	}
	return o
}

// allowsUnaligned reports whether the ordinary instruction for a type works at any address.
func (t Target) allowsUnaligned(o options, typ ir.Type) bool {
	integer := !typ.IsVector() && !typ.IsFloat()
	switch t.Arch {
	case "x86_64", "i386", "s390x":
		return true
	case "aarch64":
		return !o.has("strict-align")
	case "arm": // ldr and ldrh do from ARMv7 on, but vldr does not
		return integer && t.Hooks.MaxAtomicBits >= 64 && !o.has("strict-align")
	case "ppc", "ppc64": // floating-point loads may trap before POWER7, and lvx ignores the low bits
		return integer && !slices.Contains(o, "-disable-ppc-unaligned")
	}
	return false // RISC-V and LoongArch leave it to the implementation, and MIPS needs a pair
}

// lacksFloatRegisters reports whether a flag takes away the floating-point unit, or a part of it.
func lacksFloatRegisters(o options) bool {
	units := []string{"x87", "sse", "sse2", "fp-armv8", "neon", "fpregs", "fp64", "vfp2", "vfp2sp", "d", "f", "hard-float", "fpu"}
	return o.has("soft-float") || o.has("single-float") || o.has("spe") || o.value("-float-abi") == "soft" ||
		slices.ContainsFunc(units, o.disables)
}

// hasDoubleRegister reports whether a 32-bit machine holds a double in one register.
func (t Target) hasDoubleRegister(o options) bool {
	if lacksFloatRegisters(o) {
		return false
	}
	switch t.Arch {
	case "i386":
		return !o.cpuIs("lakemont")
	case "arm":
		return o.has("neon")
	case "riscv32":
		return o.has("d")
	case "ppc":
		return !o.cpuIs("e500", "8548")
	case "mips":
		return !o.cpuIs("mips1") && !slices.Contains(o, "-mno-ldc1-sdc1")
	}
	return false
}

// hasVectorRegister reports whether a vector fills a register that has lanes of its type.
func (t Target) hasVectorRegister(o options, typ ir.Type) bool {
	bits, laneBits := t.Layout.Bits(typ), t.Layout.LaneBits(typ)
	if !isRegisterWidth(laneBits) || laneBits > 64 || typ.IsFloat() && laneBits < 32 || lacksFloatRegisters(o) {
		return false
	}
	// A function's own attributes may take away what the flags gave, and may name a lesser processor.
	asFlags := o.value("-mcpu") == options(t.Flags).value("-mcpu")
	switch t.Arch {
	case "x86_64", "i386":
		wide := asFlags && !o.disables("avx") && !o.disables("avx2")
		return t.Hooks.VectorBits > 0 && (t.Arch == "x86_64" || asFlags) && (bits == 128 || bits == t.Hooks.VectorBits && wide)
	case "aarch64", "arm":
		return t.Hooks.VectorBits > 0 && (bits == 64 || bits == 128)
	case "s390x":
		return t.Hooks.VectorBits > 0 && asFlags && !o.disables("vector") && bits == 128
	case "ppc64":
		power8 := o.has("power8-vector") || o.cpuIs("pwr8", "pwr9", "pwr10", "pwr11")
		return power8 && !o.disables("vsx") && !o.disables("altivec") && bits == 128
	case "riscv32", "riscv64":
		// Earlier releases keep fixed vectors out of vector registers unless they are told a length.
		return o.has("v") && t.Release >= 16 && o.value("-riscv-v-vector-bits-min") != "0" && (bits == 64 || bits == 128)
	}
	return false
}
