package campaign

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// steer returns how much more often a learner picks the marked mixes than the generator does.
func steer(families []gen.Family, marked func(gen.WideMix) bool, worthMarked, worthOther float32) float64 {
	config := gen.Config{Target: target.BuiltIn()[0], Families: families}
	l := learner{}
	var unsteered, steered float64
	for block := range uint64(2000) {
		mix, earned := l.choose(config, 1, block*gen.BlockSize), worthOther
		if marked(mix) {
			earned = worthMarked
			steered++
		}
		if marked(gen.WideMixOf(config, 1, block*gen.BlockSize)) {
			unsteered++
		}
		for range gen.BlockSize {
			l.teach(mix, earned)
		}
	}
	return steered / unsteered
}

func TestLearnerSteersButDropsNothingAltogether(t *testing.T) {
	merging := []string{"merge-stores"}
	var (
		idle   = worth(oracle.Verdict{Probed: merging}, false, false)
		fired  = worth(oracle.Verdict{Probed: merging, Changed: merging}, false, false)
		novel  = worth(oracle.Verdict{Probed: merging}, false, true)
		repeat = worth(oracle.Verdict{Failure: &oracle.Failure{Rule: oracle.WrongMemory}}, true, false)
	)
	volatile := func(mix gen.WideMix) bool { return strings.Contains(mix.Features.String(), "volatile") }
	atomic := func(mix gen.WideMix) bool { return mix.Family == gen.Atomics }
	chains, both := []gen.Family{gen.Chains}, []gen.Family{gen.Chains, gen.Atomics}
	for _, c := range []struct {
		name             string
		got, least, most float64
	}{
		{"a feature that makes a transform fire", steer(chains, volatile, fired, idle), 1.5, 2.2},
		{"a feature that gives new output", steer(chains, volatile, novel, idle), 1.5, 2.2},
		{"a feature that repeats a finding", steer(chains, volatile, repeat, idle), 0.125, 0.5},
		{"a family that repeats a finding", steer(both, atomic, repeat, idle), 0.125, 0.5},
		{"a family in which no transform fires", steer(both, atomic, idle, fired), 1, 1},
	} {
		if c.got < c.least || c.got > c.most {
			t.Errorf("%s gets %.2f times its share, want %v to %v", c.name, c.got, c.least, c.most)
		}
	}
}

func TestLearnerResumesWithFewerFeaturesThanThereAre(t *testing.T) {
	const saved = `{"taste": {"chains": {"all": {"programs": 9}, "with": [{"programs": 5, "excess": 2}]}}}`
	var p subjectProgress
	if err := json.Unmarshal([]byte(saved), &p); err != nil {
		t.Fatal(err)
	}
	const savedFeature, laterFeature = 0, 40
	features := gen.Features(1<<savedFeature | 1<<laterFeature).Widen()
	p.Learner.teach(gen.WideMix{Family: gen.Chains, Features: features}, 1)
	with := p.Learner[gen.Chains].With
	if with[savedFeature] != (sample{6, 3}) || with[laterFeature] != (sample{1, 1}) || with[1] != (sample{}) {
		t.Errorf("the samples are %v", with)
	}
}
