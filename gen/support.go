package gen

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// release returns the LLVM release whose IR t takes.
func release(t *target.Target) int {
	if t.Release == 0 {
		return ir.NewestRelease
	}
	return t.Release
}

// mentions reports whether one of t's llc flags contains one of the words.
func mentions(t *target.Target, words ...string) bool {
	for _, word := range words {
		if slices.ContainsFunc(t.Flags, func(flag string) bool { return strings.Contains(flag, word) }) {
			return true
		}
	}
	return false
}

// supported returns the features that t's verifier accepts and its backend claims to compile.
func supported(t *target.Target) Features {
	all := endOfFeatures - 1
	if t.Release == 0 {
		return all &^ (scalable | vectorAtomics | dynamicStack | calls)
	}
	if t.Layout.VScale == 0 {
		all &^= scalable
	}
	if !t.HasStrided {
		all &^= strides
	}
	if t.Release < 19 {
		all &^= vectorAtomics
	}
	return all
}

// canScale reports whether t has scalable vectors of the given lanes. Unlike fixed ones, they
// cannot be taken apart into scalars when it has not.
func canScale(t *target.Target, lane ir.Type) bool {
	switch {
	case lane == ir.BFloat:
		return mentions(t, "+bf16", "+zvfbf")
	case t.Arch == "aarch64":
		return true
	case lane == ir.Half:
		return mentions(t, "+zvfh")
	case lane == ir.Double:
		return !mentions(t, "+zve32", "+zve64x", "+zve64f")
	case lane == ir.Float:
		return !mentions(t, "+zve32x", "+zve64x")
	}
	return t.Layout.LaneBits(lane) <= 32 || !mentions(t, "+zve32")
}

// hazard is a feature on which some compilers are known to crash or hang. Each such program
// costs a restart of llc, so the feature is made rare there. It is never left out: it may
// fail in other ways too.
type hazard struct {
	feature Features
	with    Features // if not empty, only beside one of these
	oneIn   int      // of the blocks that drew the feature keep it

	arches       string // prefixes of Target.Arch; empty for all
	flags        string // words, one of which must be in the llc flags; empty for any
	since, until int    // releases; 0 for no bound
}

var hazards = []hazard{
	// Type legalization knows only a few shapes of atomic vectors.
	{feature: vectorAtomics, oneIn: 24},
	// Instruction selection lacks patterns for bfloat.
	{feature: bfloats, oneIn: 48, arches: "ppc s390x mips"},
	{feature: bfloats, oneIn: 48, arches: "x86 i386", until: 14},
	{feature: bfloats, oneIn: 48, arches: "aarch64 arm riscv loongarch", until: 16},
	{feature: bfloats, oneIn: 4, arches: "aarch64", since: 17, until: 19},
	{feature: bfloats, oneIn: 4, arches: "aarch64", flags: "+sve", since: 17},
	// The wrapping and conditional updates reach instruction selection unexpanded.
	{feature: conditionalRMW, oneIn: 24, arches: "mips s390x"},
	{feature: conditionalRMW, oneIn: 24, arches: "aarch64", flags: "+lse +outline-atomics", until: 21},
	// So do floating-point ones.
	{feature: floatRMW, oneIn: 48, arches: "s390x", until: 17},
	// Some updates of an i128 have no expansion.
	{feature: wideAtomics, with: integerRMW, oneIn: 12, arches: "ppc64"},
	{feature: wideAtomics, oneIn: 8, arches: "aarch64", flags: "-global-isel", until: 16},
	// A non-temporal load that feeds a select.
	{feature: nonTemporal, with: selects | discardedPoison, oneIn: 24, arches: "x86 i386", since: 22},
	// Masked and VP operations on one lane, or on floats that the vector unit lacks, are not scalarized.
	{feature: singleLanes, oneIn: 8, flags: "+v +zve +sve"},
	{feature: halves, oneIn: 8, arches: "riscv", flags: "+v +zve"},
	{feature: bfloats, oneIn: 8, arches: "riscv", flags: "+v +zve"},
	{feature: scalable, oneIn: 24, until: 14},
	// The legalizer never ends on many vectors.
	{feature: vectors, oneIn: 64, arches: "x86 i386", flags: "-global-isel"},
}

func (h *hazard) applies(t *target.Target, on Features) bool {
	if on&h.feature == 0 || h.with != 0 && on&h.with == 0 || t.Release < max(h.since, 1) || h.until != 0 && t.Release > h.until {
		return false
	}
	isArch := func(prefix string) bool { return strings.HasPrefix(t.Arch, prefix) }
	return (h.arches == "" || slices.ContainsFunc(strings.Fields(h.arches), isArch)) &&
		(h.flags == "" || mentions(t, strings.Fields(h.flags)...))
}

// withoutHazards mostly takes the hazardous features out of a set.
func withoutHazards(t *target.Target, on Features, d *dice) Features {
	for i := range hazards {
		if h := &hazards[i]; h.applies(t, on) && !d.oneIn(h.oneIn) {
			on &^= h.feature
		}
	}
	return on
}
