// Package fingerprint extracts what failures with one cause have in common: the symptom, and the
// shape of the program.
package fingerprint

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Shape is a sorted set of traits: the features of a program that could select one path through
// a compiler over another. Widths, offsets, constants and ordinary arithmetic are not traits.
// The reducer removes every trait that it can, so those of a reduced program are needed.
type Shape []string

// Traits that nearly every program has. They tell small programs apart, but trigger nothing alone.
const (
	traitLoad   = "load"
	traitStores = "three-stores"
	traitMany   = "five-accesses"
)

// ShapeOf returns the traits of f and of the functions that it calls.
func ShapeOf(f *ir.Func) Shape {
	funcs, _ := f.Uses()
	var traits []string
	loads, stores := 0, 0
	for _, f := range funcs {
		for v := range f.Instrs() {
			traits = appendTraits(traits, v)
			if v.Op == ir.OpLoad {
				loads++
			}
			if v.Op == ir.OpStore {
				stores++
			}
		}
	}
	for trait, has := range map[string]bool{traitLoad: loads > 0, traitStores: stores >= 3, traitMany: stores >= 3 && loads+stores >= 5} {
		if has {
			traits = append(traits, trait)
		}
	}
	return newShape(traits)
}

// ParseShape reads what String prints, in any order.
func ParseShape(text string) Shape { return newShape(strings.Fields(text)) }

func newShape(traits []string) Shape {
	slices.Sort(traits)
	return slices.Compact(traits)
}

func (s Shape) String() string { return strings.Join(s, " ") }

// Covers reports whether s has all the traits of other.
func (s Shape) Covers(other Shape) bool {
	return !slices.ContainsFunc(other, func(trait string) bool { return !slices.Contains(s, trait) })
}

// Common returns the traits that both s and other have.
func (s Shape) Common(other Shape) Shape {
	return slices.DeleteFunc(slices.Clone(s), func(trait string) bool { return !slices.Contains(other, trait) })
}

// Core returns the traits that say most about a cause. Reduction often cannot remove the others,
// because they steer scheduling or register allocation, or follow from a stronger trait.
func (s Shape) Core() Shape {
	core := slices.DeleteFunc(slices.Clone(s), func(trait string) bool {
		return slices.Contains(commonTraits, trait) ||
			len(s.Common(outshoneBy[trait])) > 0 ||
			(trait == "vector" || trait == "bool") && slices.ContainsFunc(s, isMaskedTrait)
	})
	if len(core) == 0 {
		return s.Common(Shape{traitLoad, traitStores, traitMany, "global"})
	}
	return core
}

var (
	commonTraits = Shape{traitLoad, traitStores, traitMany, "global", "negative-offset", "shufflevector"}
	outshoneBy   = map[string]Shape{
		"i128":           {"odd-width", "bool"},
		"odd-width":      {"bool", "variable-lane"},
		"select":         {"variable-lane"},
		"masked.load":    {"vp.load"},
		"masked.store":   {"vp.store"},
		"masked.gather":  {"vp.gather"},
		"masked.scatter": {"vp.scatter"},
		"float":          {"half", "bfloat"},
		"vector":         {"odd-lanes", "scalable"},
	}
)

// Within reports whether s has no telling trait beyond those allowed.
func (s Shape) Within(allowed Shape) bool {
	return slices.Concat(allowed, commonTraits).Covers(s.Core())
}

func isMaskedTrait(trait string) bool {
	return strings.HasPrefix(trait, "masked.") || strings.HasPrefix(trait, "vp.")
}

func isUpdateTrait(trait string) bool { return trait == "atomicrmw" || trait == "cmpxchg" }

// Lowered returns the traits that tell apart crashes which have one message. The others belong
// to whatever feeds the operation that llc cannot handle.
func (s Shape) Lowered() Shape {
	return slices.DeleteFunc(s.Core(), func(trait string) bool {
		return !isMaskedTrait(trait) && !isUpdateTrait(trait) && !slices.Contains(Shape{"atomic", "bfloat", "half", "i128", "scalable"}, trait)
	})
}

// Family returns the little that is left to go by in a program that was not reduced.
func (s Shape) Family() Shape {
	switch {
	case slices.ContainsFunc(s, isMaskedTrait):
		return Shape{"masked", "unreduced"}
	case slices.ContainsFunc(s, isUpdateTrait):
		return Shape{"atomics", "unreduced"}
	}
	return Shape{"unreduced"}
}
