package campaign

import (
	"math/bits"
	"sync/atomic"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/oracle"
)

// learner knows, for each family, how much better than average a program does when its mix
// has a feature. It only ever chooses among mixes that the generator might have drawn, and leaves
// one block in exploreEvery alone, so no feature dies out.
type learner map[gen.Family]*weights

type weights struct {
	Mean    float32     `json:"mean"`
	Feature [64]float32 `json:"feature"`
}

const (
	exploreEvery = 4
	candidates   = 4
	learningRate = 0.004
	saturated    = -0.1 // a mean worth that takes about one repeat in ten programs
)

// choose returns the most promising of a few mixes for the block that starts at index.
func (l learner) choose(config gen.Config, seed, index uint64) gen.Mix {
	best := gen.MixOf(config, seed, index)
	w, random := l[best.Family], newRandom(^seed, index)
	if w == nil || random.IntN(exploreEvery) == 0 {
		return best
	}
	// Families are not rated against each other, unless one keeps repeating a finding.
	if w.Mean > saturated {
		config.Families = []gen.Family{best.Family}
	}
	for range candidates - 1 {
		if other := gen.MixOf(config, random.Uint64(), index); l.predict(other) > l.predict(best) {
			best = other
		}
	}
	return best
}

func (l learner) predict(mix gen.Mix) float32 {
	if w := l[mix.Family]; w != nil {
		return w.predict(mix.Features)
	}
	return 0
}

func (w *weights) predict(features gen.Features) float32 {
	sum := w.Mean
	for rest := uint64(features); rest != 0; rest &= rest - 1 {
		sum += w.Feature[bits.TrailingZeros64(rest)]
	}
	return sum
}

// teach takes one step of gradient descent toward what a program of that mix was worth.
func (l learner) teach(mix gen.Mix, worth float32) {
	w := l[mix.Family]
	if w == nil {
		w = &weights{Mean: worth}
		l[mix.Family] = w
	}
	step := learningRate * (worth - w.predict(mix.Features))
	w.Mean += 4 * step
	for rest := uint64(mix.Features); rest != 0; rest &= rest - 1 {
		w.Feature[bits.TrailingZeros64(rest)] += step
	}
}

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
		return -1
	}
	var score float32
	if novel {
		score++
	}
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
