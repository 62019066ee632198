package gen

import (
	"slices"
	"strings"
)

// BlockSize is the number of consecutive programs that share a Mix.
const BlockSize = 8

// Mix is what a block of programs may be made of. Leaving most features out of each block
// makes the others meet more often, and keeps one that crashes llc from hiding the rest.
type Mix struct {
	Family   Family
	Features Features
}

func (m Mix) String() string { return string(m.Family) + ": " + m.Features.String() }

// Features is a set of idioms, disturbances and types, one to a bit. Any set is valid.
type Features uint64

const (
	// Idioms of store/load chains.
	constantRuns Features = 1 << iota
	splitValues
	joinedValues
	extracts
	copies
	combinedLoads
	narrowedLoads
	bitUpdates
	forwarding
	deadStores
	selects
	longChains
	kernels
	laneUpdates
	conversions
	packedBits
	bulkMemory
	aggregates
	discardedPoison

	// Idioms of the other families.
	integerRMW
	floatRMW
	conditionalRMW
	compareExchange
	contiguous
	gathers
	compression
	strides

	// Types beside i8 to i64.
	floats
	halves
	bfloats
	pointers
	oddInts
	wideInts
	vectors
	oddLanes
	singleLanes
	scalable
	wideAtomics
	vectorAtomics

	// Disturbances.
	volatiles
	orderings
	barriers
	intrusions
	gaps
	repeats
	reordering
	otherPointer
	runtimeIndices
	recasts
	extraUses
	addressUses
	nonTemporal
	undefs
	stackSlots
	dynamicStack
	globals
	farOffsets
	calls
	branches
	loops

	// Properties of the whole function.
	promises
	signatures
	attributes

	endOfFeatures
)

var featureNames = strings.Fields(`
	constant-runs split-values joined-values extracts copies combined-loads narrowed-loads
	bit-updates forwarding dead-stores selects long-chains kernels lane-updates conversions
	packed-bits bulk-memory aggregates discarded-poison
	integer-rmw float-rmw conditional-rmw compare-exchange contiguous gathers compression strides
	floats halves bfloats pointers odd-ints wide-ints vectors odd-lanes single-lanes scalable
	wide-atomics vector-atomics
	volatiles orderings barriers intrusions gaps repeats reordering other-pointer runtime-indices
	recasts extra-uses address-uses non-temporal undefs stack-slots dynamic-stack globals
	far-offsets calls branches loops promises signatures attributes`)

// String lists the features by name, with commas between.
func (f Features) String() string {
	var names []string
	for i, name := range featureNames {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// MixOf returns the mix of the block that holds the program of that index.
func MixOf(cfg Config, seed, index uint64) Mix {
	return rollMix(&cfg, newDice(index/BlockSize+1, seed))
}

// occasional features are switched on half as often as the others: they cost llc much time,
// or keep the common transformations from firing.
const occasional = longChains | aggregates | halves | bfloats | pointers | scalable | vectorAtomics |
	dynamicStack | globals | farOffsets | calls | branches | loops | nonTemporal | promises | attributes | singleLanes

func rollMix(cfg *Config, d dice) Mix {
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
	on := Features(d.bits()) & (Features(d.bits()) | ^occasional)
	if d.oneIn(3) {
		on &= Features(d.bits()) | vectors
	}
	return Mix{family, withoutHazards(&cfg.Target, on&supported(&cfg.Target), &d)}
}
