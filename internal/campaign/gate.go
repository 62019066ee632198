package campaign

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/codediff"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// comparison is what comparing a program's code with the baseline's has shown. Of several, the greatest counts.
type comparison uint8

const (
	notCompared comparison = iota
	sameCode
	otherCode
)

// noteIn counts the patch among the transforms of a verdict.
func (c comparison) noteIn(v *oracle.Verdict) {
	if c != notCompared && !slices.Contains(v.Probed, corpus.ThePatch) {
		v.Probed = append(slices.Clip(v.Probed), corpus.ThePatch)
	}
	if c == otherCode && !slices.Contains(v.Changed, corpus.ThePatch) {
		v.Changed = append(slices.Clip(v.Changed), corpus.ThePatch)
	}
}

// compareCode returns a comparison for each verdict.
func (r *Recorder) compareCode(
	ctx context.Context, t *triage.Triager, s triage.Subject, cases []ir.Case, verdicts []oracle.Verdict,
) []comparison {
	programs := make([]*ir.Func, len(verdicts))
	for i, v := range verdicts {
		if v.Failure == nil || v.Failure.Rule != oracle.CompilerHang { // that would cost its time limit again
			programs[i] = cases[i].Func
		}
	}
	return r.noteDifferences(ctx, t, s, cases, verdicts, r.codeOf(ctx, t, s, programs, codediff.Whole))
}

// codeOf returns a result for each program. One that is nil is not compared.
func (r *Recorder) codeOf(
	ctx context.Context, t *triage.Triager, s triage.Subject, programs []*ir.Func, extent codediff.Extent,
) []codediff.Result {
	results := make([]codediff.Result, len(programs))
	r.whileComparing(ctx, func() error {
		compared, err := t.CompareCode(ctx, s, programs, extent)
		copy(results, compared)
		return err
	})
	return results
}

// whileComparing makes what goes wrong an error of the run's, which leaves the verdicts standing.
func (r *Recorder) whileComparing(ctx context.Context, work func() error) {
	var err error
	if fault := guard(func() { err = work() }); fault != nil {
		r.failOnPanic(fault)
	} else if err != nil && ctx.Err() == nil {
		r.Fail(err)
	}
}

// noteDifferences returns a comparison for each verdict, and keeps the smallest differences as examples.
func (r *Recorder) noteDifferences(
	ctx context.Context, t *triage.Triager, s triage.Subject,
	cases []ir.Case, verdicts []oracle.Verdict, results []codediff.Result,
) []comparison {
	r.whileComparing(ctx, func() error { return t.ExplainSkips(ctx, s, cases, verdicts, results) })
	comparisons := make([]comparison, len(verdicts))
	var examples []corpus.Difference
	for i, result := range results {
		switch {
		case result.Diff != "":
			comparisons[i] = otherCode
			example := corpus.Difference{Target: s.Name(), Program: cases[i].Func.String(), Diff: result.Diff}
			if reason, found := strings.CutPrefix(verdicts[i].Skip, corpus.OnlyOnBaseline); found {
				example.Skip = reason
			}
			examples = append(examples, example)
		case result.Compared:
			comparisons[i] = sameCode
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.run.Differences = corpus.SmallestDifferences(append(examples, r.run.Differences...))
	return comparisons
}

// Differences returns the examples of programs that the baseline compiles differently.
func (r *Recorder) Differences() []corpus.Difference {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.run.Differences)
}

// isGate reports whether the run spends its time on what the baseline compiles differently.
func (c *Campaign) isGate() bool { return c.Plan.Count == 0 && c.Triager.HasBaseline(c.Subjects[0]) }

// The reasons under which a gate counts the programs that it does not judge.
const (
	skipBothStop   = "the baseline does not compile it either"
	skipAfterStall = "the patched build stalled on another program of its batch"
)

// judgeDifferences is judge for a gate. The programs that differ get every check. The others are right
// if the baseline is, so they count as checked; but now and then s judges them all the same.
func (c *Campaign) judgeDifferences(ctx context.Context, s triage.Subject, b batch, g *generated) ([]oracle.Verdict, error) {
	programs := make([]*ir.Func, len(g.cases))
	for i := range programs {
		programs[i] = g.cases[i].Func
	}
	tested, verdicts := c.Subjects[b.Subject], make([]oracle.Verdict, len(programs))
	results := c.Recorder.codeOf(ctx, c.Triager, tested, programs, codediff.UpToStall)
	isAudit := c.schedule.isAudit(b.Subject)
	var differing, audited []int
	for i, result := range results {
		switch {
		case result.IsLeftOut:
			verdicts[i].Skip = skipAfterStall
		case result.BothStop:
			verdicts[i].Skip = skipBothStop
		case result.Diff != "" || !result.Compared:
			differing = append(differing, i)
		case isAudit || c.reach != nil: // an aim is measured on every program
			audited = append(audited, i)
		}
	}
	check := func(s triage.Subject, positions []int) error {
		cases := make([]ir.Case, len(positions))
		for n, i := range positions {
			cases[n] = g.cases[i]
		}
		judged, err := checkGuarded(ctx, s, cases, func(n int, fault error) {
			c.failProgram(b.Subject, g.indices[positions[n]], fault)
		})
		for n, v := range judged {
			verdicts[positions[n]] = v
		}
		return cmp.Or(err, ctx.Err())
	}
	if err := check(s, audited); err != nil {
		return nil, err
	}
	if err := check(s.Thorough(), differing); err != nil {
		return nil, err
	}
	g.comparisons = c.Recorder.noteDifferences(ctx, c.Triager, tested, g.cases, verdicts, results)
	if slices.Contains(g.comparisons, otherCode) {
		c.schedule.noteDifference(b.Subject)
	}
	return verdicts, nil
}

// compareCode notes a comparison in each verdict of a batch.
func (fc *FileCheck) compareCode(ctx context.Context, b *fileBatch) {
	var judgements []*Judgement
	var cases []ir.Case
	var verdicts []oracle.Verdict
	for _, t := range b.trials {
		for i, j := range t.judgements {
			if j.Panic == nil {
				judgements = append(judgements, &t.judgements[i])
				cases, verdicts = append(cases, j.Case), append(verdicts, j.Verdict)
			}
		}
	}
	for i, compared := range fc.Recorder.compareCode(ctx, fc.Triager, b.subject, cases, verdicts) {
		compared.noteIn(&verdicts[i])
		judgements[i].Verdict = verdicts[i]
	}
}

// comparisonOf sums up a function's comparisons under all of its file's configurations.
func comparisonOf(verdicts []oracle.Verdict) (greatest comparison) {
	for _, v := range verdicts {
		switch {
		case slices.Contains(v.Changed, corpus.ThePatch):
			return otherCode
		case slices.Contains(v.Probed, corpus.ThePatch):
			greatest = sameCode
		}
	}
	return greatest
}
