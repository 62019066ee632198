package triage

import (
	"context"
	"fmt"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/codediff"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// CompareCode has the baseline compile the programs too, and returns a result for each; none without a baseline.
// A program that is nil is not compared.
func (t *Triager) CompareCode(
	ctx context.Context, s Subject, programs []*ir.Func, extent codediff.Extent,
) ([]codediff.Result, error) {
	if !t.HasBaseline(s) {
		return nil, nil
	}
	var results []codediff.Result
	comparer, err := t.comparerFor(ctx, s.Describe().Command())
	if err == nil {
		results, err = comparer.Compare(ctx, s.Describe(), programs, extent)
	}
	if err != nil {
		return nil, fmt.Errorf("comparing the code with the baseline's: %w", err)
	}
	return results, nil
}

func (t *Triager) comparerFor(ctx context.Context, tested string) (*codediff.Comparer, error) {
	t.baselineMu.Lock()
	defer t.baselineMu.Unlock()
	if t.comparers[tested] == nil {
		opened, err := codediff.Open(ctx, t.opts.Baseline, tested)
		if err != nil {
			return nil, err
		}
		t.comparers[tested] = opened
	}
	return t.comparers[tested], nil
}

// ExplainSkips says in the reason of each skip whether the baseline gets the case through, where their code differs.
func (t *Triager) ExplainSkips(
	ctx context.Context, s Subject, cases []ir.Case, verdicts []oracle.Verdict, results []codediff.Result,
) error {
	var skipped []ir.Case
	var reasons []*string
	for i := range verdicts {
		if results[i].Diff != "" && verdicts[i].Skip != "" {
			skipped, reasons = append(skipped, cases[i]), append(reasons, &verdicts[i].Skip)
		}
	}
	if len(skipped) == 0 {
		return nil
	}
	b, err := t.baselineFor(ctx, s)
	if err != nil {
		return err
	}
	onBaseline, err := b.check(ctx, skipped)
	for n, v := range onBaseline {
		if v.Skip == "" && v.Failure == nil {
			*reasons[n] = corpus.OnlyOnBaseline + *reasons[n]
		}
	}
	return err
}
