package gen

import (
	"os"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/target"
)

// releasedFeatures names the bits of Features in the first release, the lowest first.
const releasedFeatures = `
	constant-runs split-values joined-values extracts copies combined-loads narrowed-loads bit-updates forwarding
	dead-stores selects long-chains kernels lane-updates conversions packed-bits bulk-memory aggregates
	discarded-poison integer-rmw float-rmw conditional-rmw compare-exchange contiguous gathers compression
	strides floats halves bfloats pointers odd-ints wide-ints vectors odd-lanes single-lanes scalable
	wide-atomics vector-atomics volatiles orderings barriers intrusions gaps repeats reordering other-pointer
	runtime-indices recasts extra-uses address-uses non-temporal undefs stack-slots dynamic-stack globals
	far-offsets calls branches loops promises signatures attributes`

func TestReleasedFeaturesKeepTheirBits(t *testing.T) {
	for bit, want := range strings.Fields(releasedFeatures) {
		if got := (Features(1) << bit).String(); got != want {
			t.Errorf("bit %d is %q, and was released as %q", bit, got, want)
		}
	}
}

func TestEveryFeatureIsNamedAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../docs/generators.md")
	if err != nil {
		t.Fatal(err)
	}
	for number, name := range FeatureNames() {
		if name == "" || !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("feature %d, %q, is not in docs/generators.md", number, name)
		}
	}
	if got, want := union(attributes, constantRuns, vectors).String(), "constant-runs,vectors,attributes"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSetsHoldFeaturesBeyondTheFirstWord(t *testing.T) {
	low, high := only(3), only(maxFeatures-1)
	both := union(low, high)
	if !both.Has(maxFeatures-1) || both.Has(63) || both.Has(maxFeatures) || both.Has(-1) {
		t.Errorf("%x has the wrong members", both.words)
	}
	if !both.hasAll(high) || low.hasAll(both) || low.hasAny(high) || both.without(low) != high {
		t.Error("set operations miss the last word")
	}
}

func TestFeaturesInDifferentWordsAreDrawnIndependently(t *testing.T) {
	const draws = 4000
	three := union(only(5), only(64+5), only(128+5))
	counts := map[FeatureSet]int{}
	d := newDice(1, 1)
	for range draws {
		counts[d.halfOf(three)]++
	}
	for set, n := range counts {
		if n < draws/10 || n > draws/6 {
			t.Errorf("%x is drawn %d times in %d, want about an eighth", set.words, n, draws)
		}
	}
}

func TestAMixIsTheFirstWordOfTheWideMix(t *testing.T) {
	cfg := Config{Target: target.BuiltIn()[0]}
	for index := uint64(0); index < 50*BlockSize; index += BlockSize {
		wide := WideMixOf(cfg, 1, index)
		wide.Features = wide.Features.intersect((^Features(0)).Widen())
		got, want := Program(cfg, MixOf(cfg, 1, index), 1, index), WideProgram(cfg, wide, 1, index)
		if got.String() != want.String() {
			t.Fatalf("program %d is\n%s\nwant\n%s", index, got, want)
		}
	}
}
