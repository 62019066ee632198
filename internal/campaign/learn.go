package campaign

import (
	"sync/atomic"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/oracle"
)

// learner knows, for each family, how much better than average a program does when its mix
// has a feature. It only ever chooses among mixes that the generator might have drawn, and leaves
// one block in exploreEvery alone, so no feature dies out.
type learner map[gen.Family]*experience

// experience is what the recent programs of one family were worth.
type experience struct {
	Mean float32 `json:"mean"`
	// Loss is the part of the mean that is due to repeats and skips.
	Loss float32  `json:"loss"`
	All  sample   `json:"all"`
	With []sample `json:"with"` // the programs whose mix had a feature, by its number
}

// sample is a count of programs and the sum of their excess. A program's excess is its worth minus
// the mean when it ran; that mean falls during a run, as new output gets rare.
type sample struct {
	Programs float32 `json:"programs"`
	Excess   float32 `json:"excess"`
}

const (
	exploreEvery     = 4    // one block in this many keeps the mix that the generator drew
	candidates       = 8    // mixes that are compared for each of the other blocks
	meanSpan         = 200  // recent programs that the means average over
	memorySpan       = 8000 // programs after which the samples count half
	priorPrograms    = 100  // average programs added to each sample, so that a small one says little
	switchFamilyLoss = -0.2 // the Loss at which other families compete: one repeat in ten programs
)

// choose returns the most promising of a few mixes for the block that starts at index.
func (l learner) choose(config gen.Config, seed, index uint64) gen.WideMix {
	best := gen.WideMixOf(config, seed, index)
	e, random := l[best.Family], newRandom(^seed, index)
	if e == nil || random.IntN(exploreEvery) == 0 {
		return best
	}
	// Families are not rated against each other, unless one keeps repeating a finding.
	if e.Loss > switchFamilyLoss {
		config.Families = []gen.Family{best.Family}
	}
	for range candidates - 1 {
		if other := gen.WideMixOf(config, random.Uint64(), index); l.predict(other) > l.predict(best) {
			best = other
		}
	}
	return best
}

// predict estimates the worth of a program of that mix: the family's mean plus the effect of each feature.
func (l learner) predict(mix gen.WideMix) float32 {
	e := l[mix.Family]
	if e == nil {
		return 0
	}
	sum := e.Mean
	e.coverAllFeatures()
	for feature, alike := range e.With {
		if !mix.Features.Has(feature) {
			alike = sample{e.All.Programs - alike.Programs, e.All.Excess - alike.Excess}
		}
		sum += alike.average() - e.All.average()
	}
	return sum
}

var featureCount = len(gen.FeatureNames())

// coverAllFeatures gives an empty sample to each feature that has none, as in a run saved before it was added.
func (e *experience) coverAllFeatures() {
	for len(e.With) < featureCount {
		e.With = append(e.With, sample{})
	}
}

func (s sample) average() float32 { return s.Excess / (s.Programs + priorPrograms) }

func (s *sample) add(excess float32) { s.Programs, s.Excess = s.Programs+1, s.Excess+excess }

func (s *sample) halve() { s.Programs, s.Excess = s.Programs/2, s.Excess/2 }

// teach notes what a program of that mix was worth.
func (l learner) teach(mix gen.WideMix, worth float32) {
	e := l[mix.Family]
	if e == nil {
		e = &experience{Mean: worth}
		l[mix.Family] = e
	}
	excess := worth - e.Mean
	e.All.add(excess)
	e.coverAllFeatures()
	for feature := range e.With {
		if mix.Features.Has(feature) {
			e.With[feature].add(excess)
		}
	}
	var loss float32
	if worth <= skipWorth {
		loss = worth
	}
	span := min(e.All.Programs, meanSpan)
	e.Mean, e.Loss = e.Mean+excess/span, e.Loss+(loss-e.Loss)/span
	if e.All.Programs >= memorySpan {
		e.All.halve()
		for feature := range e.With {
			e.With[feature].halve()
		}
	}
}

// skipWorth is less than that of any program that passes.
const skipWorth = -1

// worth rates what came of a program. One that repeats a finding hides whatever else it would have
// shown and takes time to triage; one that crashes or hangs llc costs a restart too.
func worth(v oracle.Verdict, repeat, novel bool) float32 {
	switch {
	case repeat && v.Failure.Rule.Kind() == oracle.Hang:
		return -12
	case repeat && v.Failure.Rule.Kind() == oracle.Crash:
		return -3
	case repeat:
		return -2
	case v.Failure != nil:
		return 4
	case v.Skip != "":
		return skipWorth
	}
	var score float32
	if novel {
		score++
	}
	// Centred, so that a program does not gain merely by having been traced.
	if len(v.Probed) > 0 {
		score += float32(len(v.Changed))/float32(len(v.Probed)) - 0.5
	}
	return score
}

// seenSet remembers fingerprints in a fixed amount of memory; a collision only makes something look old.
type seenSet [1 << 16]atomic.Uint64

func (s *seenSet) add(fingerprint uint64) (novel bool) {
	mixed := fingerprint * 0x9e3779b97f4a7c15
	bit := uint64(1) << (mixed >> 42 % 64)
	return s[mixed>>48].Or(bit)&bit == 0
}
