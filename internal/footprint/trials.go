package footprint

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// How many programs of each sort a failing one is compared with.
const (
	simplerPrograms  = 24 // one edit simpler, so most just miss the fault
	mutants          = 12 // most still fail, by other ways through the tool
	ordinaryPrograms = 40 // generated, to tell what code is common
)

const trialSeed, trialInputs = 1, 8

func trialConfig(s subject.Subject) gen.Config {
	return gen.Config{Target: s.Target(), Inputs: trialInputs, Passes: s.Describe().Pipeline}
}

// variantsOf returns the same programs each time.
func variantsOf(s subject.Subject, f subject.Failing) []ir.Case {
	variants := slices.Collect(reduce.Candidates(f.Case, s.Target()))
	rand.New(rand.NewPCG(trialSeed, 0)).Shuffle(len(variants), func(i, j int) {
		variants[i], variants[j] = variants[j], variants[i]
	})
	variants = variants[:min(len(variants), simplerPrograms)]
	if f.Failure.Rule == oracle.CompilerHang {
		return variants // most mutants would cost the time limit, and tell nothing
	}
	for seed := range uint64(mutants) {
		variants = append(variants, gen.Mutate(trialConfig(s), f.Case, seed))
	}
	return variants
}

// judgeVariants sorts the variants of a failure by their verdicts, which are given without coverage. It leaves
// out those that are skipped, fail in another way, or stop the tool.
func judgeVariants(ctx context.Context, s subject.Subject, f subject.Failing) (failing, passing []*ir.Func, err error) {
	variants := variantsOf(s, f)
	verdicts, err := s.VariantFor([]*oracle.Failure{f.Failure}).Check(ctx, variants)
	isSame := subject.SameAs(f.Failure)
	for i, v := range verdicts {
		switch {
		case passes(v):
			passing = append(passing, variants[i].Func)
		case isSame(v.Failure) && !stopsTool(v.Failure):
			failing = append(failing, variants[i].Func)
		}
	}
	return failing, passing, err
}

// ordinaryOf returns generated programs that the subject gets right.
func ordinaryOf(ctx context.Context, s subject.Subject) (passing []*ir.Func, err error) {
	config, cases := trialConfig(s), make([]ir.Case, ordinaryPrograms)
	for n := range cases {
		index := uint64(n) * gen.BlockSize // each gets a mix of its own
		cases[n] = gen.WideProgram(config, gen.WideMixOf(config, trialSeed, index), trialSeed, index)
		if n%2 == 1 {
			// Most written functions get unwind tables, so the code that emits those must not seem rare.
			f := cases[n].Func
			f.Attributes = slices.DeleteFunc(slices.Clone(f.Attributes), func(a string) bool { return a == "nounwind" })
		}
	}
	verdicts, err := s.VariantFor(nil).Check(ctx, cases)
	for i, v := range verdicts {
		if passes(v) {
			passing = append(passing, cases[i].Func)
		}
	}
	return passing, err
}

func passes(v oracle.Verdict) bool { return v.Failure == nil && v.Skip == "" }

func stopsTool(f *oracle.Failure) bool {
	return f.Rule.Kind() == oracle.Crash || f.Rule.Kind() == oracle.Hang
}
