package gen

import (
	"slices"
	"strings"
)

// maxFeatures may be raised by any multiple of 64: neither the API nor a saved run depends on it.
const maxFeatures = 256

// FeatureSet is a set of idioms, disturbances and types. Any set is valid, and the zero value is empty.
// Features.Widen and WideMixOf make one.
type FeatureSet struct{ words [maxFeatures / 64]uint64 }

// Features is a set of the features numbered below 64, one to a bit. Any set is valid.
// FeatureSet can hold every feature.
type Features uint64

// The calls of feature fill these while the package is initialized, so no other variable may be derived from them.
var (
	featureNames []string // by number
	allFeatures  FeatureSet
)

// noFeatures is what an idiom needs if every mix allows it.
var noFeatures FeatureSet

// feature declares a feature, and returns the set that holds it alone.
func feature(number int, name string) FeatureSet {
	if allFeatures.Has(number) {
		panic("gen: " + name + " has the number of " + featureNames[number])
	}
	for len(featureNames) <= number {
		featureNames = append(featureNames, "")
	}
	featureNames[number] = name
	allFeatures = union(allFeatures, only(number))
	return only(number)
}

// FeatureNames returns the name of each feature, indexed by its number.
func FeatureNames() []string { return slices.Clone(featureNames) }

// Widen returns the same features as a FeatureSet.
func (f Features) Widen() FeatureSet {
	var s FeatureSet
	s.words[0] = uint64(f)
	return s
}

// String lists the features by name, with commas between.
func (f Features) String() string { return f.Widen().String() }

// String lists the features by name, with commas between.
func (s FeatureSet) String() string {
	var names []string
	for number, name := range featureNames {
		if s.Has(number) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Has reports whether s holds the feature that has this index in FeatureNames.
func (s FeatureSet) Has(number int) bool {
	return number >= 0 && number < maxFeatures && s.words[number/64]>>(number%64)&1 != 0
}

func (s FeatureSet) hasAll(other FeatureSet) bool { return other.without(s) == noFeatures }

func (s FeatureSet) hasAny(other FeatureSet) bool { return s.intersect(other) != noFeatures }

func only(number int) FeatureSet {
	var s FeatureSet
	s.words[number/64] = 1 << (number % 64)
	return s
}

func union(sets ...FeatureSet) FeatureSet {
	var all FeatureSet
	for _, s := range sets {
		for i, word := range s.words {
			all.words[i] |= word
		}
	}
	return all
}

func (s FeatureSet) intersect(other FeatureSet) FeatureSet {
	for i, word := range other.words {
		s.words[i] &= word
	}
	return s
}

func (s FeatureSet) without(other FeatureSet) FeatureSet {
	for i, word := range other.words {
		s.words[i] &^= word
	}
	return s
}

// halfOf keeps each feature of s with a chance of one half. It rolls the dice once however many
// features there are, so that adding one does not change which of the others are kept.
func (d *dice) halfOf(s FeatureSet) FeatureSet {
	kept := d.bits()
	for i := range s.words {
		s.words[i] &= kept
		kept = hash(kept)
	}
	return s
}
