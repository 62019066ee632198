package gen

import (
	"slices"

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

// supported returns the features that t's verifier accepts and its backend claims to compile.
func supported(t *target.Target) Features {
	all := ^Features(0)
	if t.Release == 0 {
		return all &^ (scalable | vectorAtomics | dynamicStack)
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

// hazard is a set of features on which some compilers are known to crash or hang. Each such
// program costs a restart of llc, so they are made rare. They are never left out: the next
// release may fail in another way.
type hazard struct {
	features Features
	oneIn    int // blocks that keep them
	applies  func(t *target.Target) bool
}

var hazards = []hazard{
	// The legalizer never ends on many vectors.
	{vectors, 64, func(t *target.Target) bool { return t.Arch == "x86_64" && slices.Contains(t.Flags, "-global-isel") }},
}

// withheld returns the hazardous features that one block goes without.
func withheld(t *target.Target, d *dice) Features {
	var off Features
	for _, h := range hazards {
		if t.Release != 0 && h.applies(t) && !d.oneIn(h.oneIn) {
			off |= h.features
		}
	}
	return off
}
