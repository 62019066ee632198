package fuzz

import (
	"context"
	"fmt"
	"testing"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/fuzzbytes"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Search checks the first count programs of a seed, from the given families or else from all.
// If one fails it returns a *Finding, reduced and exported.
func Search(ctx context.Context, s Subject, seed uint64, count int, families ...gen.Family) error {
	if err := validate(s); err != nil {
		return err
	}
	const batchSize = 256
	config := configFor(s, families)
	checked, lastSkip := false, "no program was generated"
	for first := 0; first < count; first += batchSize {
		cases := make([]ir.Case, min(batchSize, count-first))
		for i := range cases {
			index := uint64(first + i)
			cases[i] = gen.WideProgram(config, gen.WideMixOf(config, seed, index), seed, index)
		}
		verdicts, err := s.Check(ctx, cases)
		if err != nil {
			return err
		}
		for i, v := range verdicts {
			if v.Failure != nil {
				return export(ctx, s, cases[i], v.Failure)
			}
			checked, lastSkip = checked || v.Skip == "", v.Skip
		}
	}
	if !checked {
		return fmt.Errorf("%s: nothing could be checked: %s", s.Name(), lastSkip)
	}
	return nil
}

// Test fails tb unless s is right on 2,000 generated programs, the same ones each time.
func Test(tb testing.TB, s Subject, families ...gen.Family) {
	tb.Helper()
	if err := Search(tb.Context(), s, 1, 2000, families...); err != nil {
		tb.Fatal(err)
	}
}

// Fuzz is the body of a go test -fuzz target, in which coverage of the subject guides the generator.
// Pass -fuzzminimizetime=0: memfuzz reduces the program, which works better than cutting the bytes.
func Fuzz(f *testing.F, s Subject, families ...gen.Family) {
	f.Helper()
	if err := validate(s); err != nil {
		f.Fatal(err)
	}
	for _, seed := range fuzzbytes.Seeds(32) {
		f.Add(seed)
	}
	cases := gen.Cases(configFor(s, families))
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := Check(t.Context(), s, fuzzbytes.Decode(t, cases, data)); err != nil {
			t.Fatal(err)
		}
	})
}

// Check checks one case, such as a rapid property draws from gen.Cases. If it fails, the error is
// a *Finding, reduced and exported. A case that cannot be judged passes.
func Check(ctx context.Context, s Subject, c ir.Case) error {
	if err := validate(s); err != nil {
		return err
	}
	v, err := checkOne(ctx, s, c)
	if v.Failure != nil {
		return export(ctx, s, c, v.Failure)
	}
	return err
}

// Replay fails tb unless s is right on each function of an IR file, given as text.
// Inputs recorded in the text are tried first. Exported regression tests call it.
func Replay(tb testing.TB, s Subject, text string) {
	tb.Helper()
	if err := validate(s); err != nil {
		tb.Fatal(err)
	}
	file, err := ir.Parse("case", []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	if len(file.Skipped) > 0 {
		tb.Fatalf("@%s cannot be checked: %s", file.Skipped[0].Name, file.Skipped[0].Reason)
	}
	if len(file.Cases) == 0 {
		tb.Fatal("the text defines no function")
	}
	for _, c := range file.Cases {
		if err := replay(tb.Context(), s, c); err != nil {
			tb.Errorf("%s, on @%s: %v", s.Name(), c.Func.Name, err)
		}
	}
}

func replay(ctx context.Context, s Subject, c ir.Case) (err error) {
	if c.Inputs, err = inputs.Find(c, s.Target(), 1, 32); err != nil {
		return err
	}
	v, err := checkOne(ctx, s, c)
	switch {
	case v.Failure != nil:
		return v.Failure
	case v.Skip != "":
		return &oracle.Undecided{Reason: v.Skip, Detail: v.SkipDetail}
	}
	return err
}

func checkOne(ctx context.Context, s Subject, c ir.Case) (oracle.Verdict, error) {
	verdicts, err := s.Check(ctx, []ir.Case{c})
	if err != nil {
		return oracle.Verdict{}, err
	}
	return verdicts[0], nil
}

func configFor(s Subject, families []gen.Family) gen.Config {
	return gen.Config{Target: s.Target(), Families: families, Passes: inDetail(s).Describe().Pipeline}
}
