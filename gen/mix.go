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

// familyWeights gives chains the most turns: they have the most shapes and compile fastest.
func familyWeights(cfg *Config) map[Family]int {
	if t := &cfg.Target; t.IsBuiltIn() || t.HasStrided || cfg.Passes != "" {
		return usualWeights
	}
	return weightsWithoutVP
}

var (
	usualWeights = map[Family]int{Chains: 10, Atomics: 3, Masked: 3, VP: 3, Calls: 3, Frames: 1, Loops: 2}
	// Other backends than RISC-V's first turn VP operations into masked ones, which are dear and have their own turns.
	weightsWithoutVP = map[Family]int{Chains: 10, Atomics: 3, Masked: 3, VP: 1, Calls: 4, Frames: 2, Loops: 2}
)

func rollFamily(cfg *Config, d *dice) Family {
	families := familiesFor(cfg.families(), cfg.Require)
	var turns []Family
	for _, family := range families {
		for range max(familyWeights(cfg)[family], 1) {
			turns = append(turns, family)
		}
	}
	family := pick(d, turns...)
	// GlobalISel falls back on most masked and VP programs, and on atomics except for AArch64.
	fallsBack := family == Masked || family == VP || family == Atomics && cfg.Target.Arch != "aarch64"
	if fallsBack && !d.oneIn(fallbackOneIn(&cfg.Target)) && slices.Contains(families, Chains) {
		return Chains
	}
	return family
}

func rollMix(cfg *Config, d dice) WideMix {
	family := rollFamily(cfg, &d)
	on := d.halfOf(supported(&cfg.Target))
	on = union(on.without(occasional), d.halfOf(on))
	if d.oneIn(3) {
		on = union(on.intersect(vectors), d.halfOf(on))
	}
	on = union(on, d.halfOf(family.favourites().intersect(supported(&cfg.Target))))
	on = forPasses(cfg.Passes, on, &d)
	if cfg.Passes == "" { // the hazards are the backends'
		on = withoutHazards(&cfg.Target, on, &d)
	}
	on = union(on, cfg.Require)
	if required := cfg.requiredIdioms(family); len(required) > 0 {
		on = union(on, pick(&d, required...).needs)
	}
	return WideMix{family, on}
}
