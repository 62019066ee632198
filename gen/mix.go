package gen

import "slices"

// BlockSize is the number of consecutive programs that share a Mix.
const BlockSize = 8

// Mix is what a block of programs may be made of. Leaving most features out of each block
// makes the others meet more often, and keeps one that crashes llc from hiding the rest.
type Mix struct {
	Family   Family
	Features Features
}

func (m Mix) String() string { return string(m.Family) + ": " + m.Features.String() }

// WideMix is a Mix that can hold every feature.
type WideMix struct {
	Family   Family
	Features FeatureSet
}

func (m WideMix) String() string { return string(m.Family) + ": " + m.Features.String() }

// WideMixOf returns the mix of the block that holds the program of that index.
func WideMixOf(cfg Config, seed, index uint64) WideMix {
	return rollMix(&cfg, newDice(index/BlockSize+1, seed))
}

// MixOf is WideMixOf without the features that a Mix cannot hold.
func MixOf(cfg Config, seed, index uint64) Mix {
	wide := WideMixOf(cfg, seed, index)
	return Mix{wide.Family, Features(wide.Features.words[0])}
}

func rollMix(cfg *Config, d dice) WideMix {
	families := cfg.Families
	if len(families) == 0 {
		families = Families(cfg.Target)
	}
	// Chains have the most shapes and compile fastest, so they get more turns.
	family := pick(&d, families...)
	// GlobalISel falls back on most programs of the other families, except AArch64's atomics.
	selectable := family == Atomics && cfg.Target.Arch == "aarch64"
	if (d.oneIn(3) || !selectable && !d.oneIn(fallbackOneIn(&cfg.Target))) && slices.Contains(families, Chains) {
		family = Chains
	}
	on := d.halfOf(supported(&cfg.Target))
	on = union(on.without(occasional), d.halfOf(on))
	if d.oneIn(3) {
		on = union(on.intersect(vectors), d.halfOf(on))
	}
	on = forPasses(cfg.Passes, on, &d)
	return WideMix{family, withoutHazards(&cfg.Target, on, &d)}
}
