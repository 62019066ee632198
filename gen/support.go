package gen

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// release returns the LLVM release whose IR t takes.
func release(t *target.Target) int {
	if t.IsBuiltIn() {
		return ir.NewestRelease
	}
	return t.Release
}

// mentions reports whether one of t's llc flags, or what its processor implies, contains one of the words.
func mentions(t *target.Target, words ...string) bool {
	flags := t.SpeltOut()
	for _, word := range words {
		if slices.ContainsFunc(flags, func(flag string) bool { return strings.Contains(flag, word) }) {
			return true
		}
	}
	return false
}

// isArch reports whether t.Arch starts with one of the words of prefixes, or there are none.
func isArch(t *target.Target, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(t.Arch, prefix) {
			return true
		}
	}
	return prefixes == ""
}

// supported returns the features that t's verifier accepts and its backend claims to compile.
func supported(t *target.Target) FeatureSet {
	all := allFeatures
	if t.IsBuiltIn() {
		return all.without(union(scalable, vectorAtomics, dynamicStack, calls, Calls.parts()))
	}
	if t.Layout.VScale == 0 {
		all = all.without(scalable)
	}
	if t.AllocaSpace != 0 {
		all = all.without(union(stackSlots, dynamicStack))
	}
	if !t.HasStrided {
		all = all.without(strides)
	}
	if t.Release < 19 {
		all = all.without(vectorAtomics)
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

// lacksScalableLanes reports whether f has scalable vectors of a sort that llc's target lacks, as a test that was
// written for other flags may. llc gives up on those, and that is no bug.
func lacksScalableLanes(cfg *Config, f *ir.Func) bool {
	setsFeatures := func(attribute string) bool { return strings.HasPrefix(attribute, `"target-`) }
	if cfg.Passes != "" || cfg.Target.IsBuiltIn() || cfg.Target.Layout.VScale == 0 || slices.ContainsFunc(f.Attributes, setsFeatures) {
		return false
	}
	isLacking := func(v *ir.Value) bool { return v.Type.IsScalable() && !canScale(&cfg.Target, v.Type.Lane()) }
	for v := range f.Instrs() {
		if isLacking(v) || slices.ContainsFunc(v.Args, isLacking) {
			return true
		}
	}
	return slices.ContainsFunc(f.Params, isLacking)
}
