package gen

import (
	"math/bits"
	"testing"

	"github.com/memfuzz/memfuzz/target"
)

func TestEveryFeatureHasItsName(t *testing.T) {
	if want := bits.TrailingZeros64(uint64(endOfFeatures)); len(featureNames) != want {
		t.Errorf("%d names for %d features", len(featureNames), want)
	}
	if got, want := (constantRuns | strides | vectors | volatiles | attributes).String(), "constant-runs,strides,vectors,volatiles,attributes"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMixIsConstantWithinABlock(t *testing.T) {
	cfg := Config{Target: target.BuiltIn()[0]}
	for i := range uint64(20 * BlockSize) {
		if same := MixOf(cfg, 1, i) == MixOf(cfg, 1, i+1); same != ((i+1)%BlockSize != 0) {
			t.Fatalf("programs %d and %d: same mix is %t", i, i+1, same)
		}
	}
}

// share returns the part of all blocks whose mix has the feature.
func share(cfg Config, feature Features) float64 {
	const blocks = 4000
	n := 0
	for block := range uint64(blocks) {
		if MixOf(cfg, 2, block*BlockSize).Features&feature != 0 {
			n++
		}
	}
	return float64(n) / blocks
}

func TestFeaturesAreOnInSomeBlocks(t *testing.T) {
	cfg := Config{Target: target.BuiltIn()[0]}
	for feature := Features(1); feature != endOfFeatures; feature <<= 1 {
		got := share(cfg, feature)
		if supported(&cfg.Target)&feature == 0 {
			if got != 0 {
				t.Errorf("%v is unsupported, but on", feature)
			}
		} else if got < 0.15 || got > 0.6 {
			t.Errorf("%v is on in %.2f of the blocks", feature, got)
		}
	}
}

func TestKnownCrashesAreRareButNotGone(t *testing.T) {
	rare, usual := share(llcConfig(t, "mips"), bfloats), share(llcConfig(t, "x86_64"), bfloats)
	if rare == 0 || rare > usual/10 {
		t.Errorf("bfloat is on in %.3f of the blocks for MIPS, and %.3f for x86-64", rare, usual)
	}
}

func TestOnlyTheGivenFamiliesAreMixed(t *testing.T) {
	cfg := Config{Target: target.BuiltIn()[0], Families: []Family{Atomics, VP}}
	counts := map[Family]int{}
	for block := range uint64(200) {
		counts[MixOf(cfg, 1, block*BlockSize).Family]++
	}
	if len(counts) != 2 || counts[Atomics] < 70 || counts[VP] < 70 {
		t.Errorf("got %v", counts)
	}
}
