package gen

import (
	"testing"

	"github.com/memfuzz/memfuzz/target"
)

func TestMixIsConstantWithinABlock(t *testing.T) {
	cfg := Config{Target: target.BuiltIn()[0]}
	for i := range uint64(20 * BlockSize) {
		if same := WideMixOf(cfg, 1, i) == WideMixOf(cfg, 1, i+1); same != ((i+1)%BlockSize != 0) {
			t.Fatalf("programs %d and %d: same mix is %t", i, i+1, same)
		}
	}
}

// share returns the part of all blocks whose mix has the feature.
func share(cfg Config, feature FeatureSet) float64 {
	const blocks = 4000
	n := 0
	for block := range uint64(blocks) {
		if WideMixOf(cfg, 2, block*BlockSize).Features.hasAny(feature) {
			n++
		}
	}
	return float64(n) / blocks
}

func TestFeaturesAreOnInSomeBlocks(t *testing.T) {
	cfg := Config{Target: target.BuiltIn()[0]}
	for number := range featureNames {
		feature := only(number)
		got := share(cfg, feature)
		if optimizerFeatures.hasAny(feature) {
			got = share(Config{Target: cfg.Target, Passes: "default<O3>"}, feature)
		}
		if !supported(&cfg.Target).hasAny(feature) {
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
		counts[WideMixOf(cfg, 1, block*BlockSize).Family]++
	}
	if len(counts) != 2 || counts[Atomics] < 70 || counts[VP] < 70 {
		t.Errorf("got %v", counts)
	}
}
