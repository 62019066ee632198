package gen

import (
	"iter"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// configs returns every built-in target, and every named one at an old, a middle and the newest release.
func configs(tb testing.TB) []Config {
	tb.Helper()
	var all []Config
	for _, t := range target.BuiltIn() {
		all = append(all, Config{Target: t, Inputs: 6})
	}
	for _, t := range target.All() {
		for _, release := range []int{ir.OldestRelease, 18, ir.NewestRelease} {
			t.Release = release
			t.HasVP, t.HasStrided = t.HasVP && release > 15, t.HasStrided && release > 15
			all = append(all, Config{Target: t, Inputs: 6})
		}
	}
	return all
}

func programs(cfg Config, seed uint64, count int) iter.Seq[ir.Case] {
	return func(yield func(ir.Case) bool) {
		for i := range uint64(count) {
			if !yield(Program(cfg, MixOf(cfg, seed, i), seed, i)) {
				return
			}
		}
	}
}

func TestProgramsVerifyOnTheirRelease(t *testing.T) {
	for seed, cfg := range configs(t) {
		for c := range programs(cfg, uint64(seed), 600) {
			if err := ir.Verify(c.Func); err != nil {
				t.Fatalf("%s: %v\n%s", cfg.Target.Name, err, c.Func)
			}
			if need := c.Func.MinRelease(); need > release(&cfg.Target) {
				t.Fatalf("release %d was given a program that needs %d:\n%s", cfg.Target.Release, need, c.Func)
			}
		}
	}
}

func BenchmarkChains(b *testing.B) {
	cfg := Config{Target: target.BuiltIn()[0], Families: []Family{Chains}, Inputs: 4}
	b.ReportAllocs()
	for i := uint64(0); b.Loop(); i++ {
		Program(cfg, MixOf(cfg, 1, i), 1, i)
	}
}

func TestProgramsAreDefinedOnEveryInput(t *testing.T) {
	for seed, cfg := range configs(t) {
		for c := range programs(cfg, uint64(seed), 600) {
			p, err := oracle.FromIR(c.Func, cfg.Target)
			for i := 0; err == nil && i < len(c.Inputs); i++ {
				_, err = p.Run(c.Inputs[i])
			}
			if err != nil {
				t.Fatalf("%s, release %d: %v\n%s", cfg.Target.Name, cfg.Target.Release, err, c.Func)
			}
		}
	}
}
