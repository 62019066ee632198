package triage

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// A standing is what the baseline makes of a failure. The later ones excuse it more.
type standing uint8

const (
	noBaseline standing = iota
	baselinePasses
	baselineCannotJudge
	baselineFailsOtherwise
	baselineFails
)

func standingOf(failure *oracle.Failure, onBaseline oracle.Verdict) standing {
	theirs, kind := onBaseline.Failure, failure.Rule.Kind()
	switch {
	case theirs != nil && fingerprint.Symptom(theirs) == fingerprint.Symptom(failure):
		return baselineFails
	case theirs != nil && !kind.Outranks(theirs.Rule.Kind()):
		return baselineFailsOtherwise
	case onBaseline.Skip != "":
		return baselineCannotJudge
	case len(onBaseline.Unchecked) > 0 && (kind.NeedsTrace() || kind == oracle.MemoryOperand):
		return baselineCannotJudge
	}
	return baselinePasses
}

func (s standing) record(f *corpus.Finding) {
	switch s {
	case baselinePasses:
		f.Baseline = corpus.BaselinePasses
	case baselineCannotJudge:
		f.Baseline = corpus.BaselineCannotJudge
	case baselineFails:
		f.PreExisting = true
	}
}

// A baseline is the second build of a tool, with the flags of a subject.
type baseline struct{ subject Subject }

// HasBaseline reports whether s is compared with a baseline. Go code never is.
func (t *Triager) HasBaseline(s Subject) bool { return t.opts.Baseline != "" && toolOf(s) != "" }

func toolOf(s Subject) string { return s.Describe().Class.Tool() }

// baselineFor returns nil if s is not compared with a baseline.
func (t *Triager) baselineFor(ctx context.Context, s Subject) (*baseline, error) {
	if !t.HasBaseline(s) {
		return nil, nil
	}
	t.baselineMu.Lock()
	defer t.baselineMu.Unlock()
	key := toolOf(s) + " " + strings.Join(s.Flags(), " ")
	if t.baselines[key] == nil {
		opened, err := s.Baseline(ctx, t.opts.Baseline)
		if err != nil {
			return nil, fmt.Errorf("the baseline %s: %w", toolOf(s), err)
		}
		t.baselines[key] = opened
	}
	return &baseline{t.baselines[key]}, nil
}

// standings has one element for each failure, even with an error.
func (t *Triager) standings(ctx context.Context, s Subject, failures []Failing) ([]standing, error) {
	if len(failures) == 0 {
		return nil, nil
	}
	b, err := t.baselineFor(ctx, s)
	if b != nil {
		var standings []standing
		if standings, err = b.judge(ctx, failures); err == nil {
			return standings, nil
		}
	}
	if err != nil {
		return slices.Repeat([]standing{baselineCannotJudge}, len(failures)), err
	}
	return make([]standing, len(failures)), nil
}

// judge compiles the failures in one batch. An older bug that shows on another input excuses
// nothing, so such cases go into a second batch with only the input on which they failed.
func (b *baseline) judge(ctx context.Context, failures []Failing) ([]standing, error) {
	cases := make([]ir.Case, len(failures))
	for i, f := range failures {
		cases[i] = f.Case
	}
	verdicts, err := b.check(ctx, cases)
	if err != nil {
		return nil, err
	}
	standings := make([]standing, len(failures))
	var doubtful []int
	var narrowed []ir.Case
	for i, f := range failures {
		standings[i] = standingOf(f.Failure, verdicts[i])
		if onAnotherInput(f.Failure, verdicts[i].Failure) {
			c := f.Case
			c.Inputs = []ir.Input{*f.Failure.Input}
			doubtful, narrowed = append(doubtful, i), append(narrowed, c)
		}
	}
	verdicts, err = b.check(ctx, narrowed)
	for j, v := range verdicts {
		standings[doubtful[j]] = standingOf(failures[doubtful[j]].Failure, v)
	}
	return standings, err
}

func onAnotherInput(a, b *oracle.Failure) bool {
	return b != nil && a.Input != nil && b.Input != nil && !reflect.DeepEqual(a.Input, b.Input)
}

func (b *baseline) check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	verdicts, err := b.subject.Check(ctx, cases)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s: %w", toolOf(b.subject), err)
	}
	return verdicts, nil
}

// judgeAlone gives a crash several chances: one that reads stray memory comes and goes with the tool's addresses.
func (b *baseline) judgeAlone(ctx context.Context, f Failing) (standing, error) {
	const crashTries = 12
	for try := 1; ; try++ {
		standings, err := b.judge(ctx, []Failing{f})
		if err != nil {
			return baselineCannotJudge, err
		}
		if standings[0] != baselinePasses || f.Failure.Rule != oracle.CompilerCrash || try == crashTries {
			return standings[0], nil
		}
		ctx = toolrun.Afresh(ctx)
	}
}

// compareWithBaseline settles the standing of the failure before reduction can change it.
func (q *inquiry) compareWithBaseline(ctx context.Context) error {
	var err error
	if q.baseline, err = q.baselineFor(ctx, q.subject); q.baseline == nil {
		return err
	}
	if q.standing == baselineFails && reflect.DeepEqual(q.best.Failure.Input, q.found.Failure.Input) &&
		subject.SameAs(q.found.Failure)(q.best.Failure) {
		return nil // its batch has shown that
	}
	inBatch := q.standing
	if q.standing, err = q.baseline.judgeAlone(ctx, q.best); q.standing != inBatch {
		q.suspect = nil
	}
	return err
}

// baselineLike returns the baseline with the flags of variant, or nil if it refuses them.
func (q *inquiry) baselineLike(ctx context.Context, variant Subject) *baseline {
	if slices.Equal(variant.Flags(), q.subject.Flags()) {
		return q.baseline
	}
	like, err := q.baseline.subject.With(ctx, variant.Flags())
	if err != nil {
		return nil
	}
	return &baseline{like}
}

// canSlide reports whether reduction could lead from this failure to one that the baseline excuses more.
func (q *inquiry) canSlide() bool { return q.baseline != nil && q.standing != baselineFails }

// slidesTo reports whether a failure with standing s may be an older bug, and not the one found.
func (q *inquiry) slidesTo(s standing) bool {
	// What is left of a program that stops the tool need not have an input on which to judge it.
	kind := q.best.Failure.Rule.Kind()
	return s > q.standing && (s != baselineCannotJudge || kind != oracle.Crash && kind != oracle.Hang)
}

// keepsStanding reports whether f, which fails under the flags of variant, may take the place of the failure.
func (q *inquiry) keepsStanding(ctx context.Context, variant Subject, f Failing) bool {
	if !q.canSlide() {
		return true
	}
	b := q.baselineLike(ctx, variant)
	if b == nil {
		return false
	}
	s, err := b.judgeAlone(ctx, f)
	return err == nil && !q.slidesTo(s)
}

// reviseStanding looks whether reduction has uncovered a regression in a program that the baseline fails on.
func (q *inquiry) reviseStanding(ctx context.Context, variant Subject, f Failing) error {
	if !q.reduced || q.standing < baselineFailsOtherwise {
		return nil
	}
	b := q.baselineLike(ctx, variant)
	if b == nil {
		return nil
	}
	s, err := b.judgeAlone(ctx, f)
	if s == baselinePasses {
		q.standing = s
	}
	return err
}

// guard returns s as the reducer is to see it. It has the flags of q.variant.
func (q *inquiry) guard(ctx context.Context, s reduce.Subject) reduce.Subject {
	s = avoiding{s, q.slidInto}
	if !q.canSlide() {
		return s
	}
	b := cmp.Or(q.baselineLike(ctx, q.variant), q.baseline)
	return guarded{Subject: s, baseline: b, same: subject.SameAs(q.best.Failure), slidesTo: q.slidesTo}
}

// guarded passes the candidates that fail through a bug which the baseline has too.
type guarded struct {
	reduce.Subject
	baseline *baseline
	same     func(*oracle.Failure) bool
	slidesTo func(standing) bool
}

func (g guarded) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	verdicts, err := g.Subject.Check(ctx, cases)
	if err != nil {
		return nil, err
	}
	var failures []Failing
	var positions []int
	for i, v := range verdicts {
		if g.same(v.Failure) {
			failures, positions = append(failures, Failing{Case: cases[i], Failure: v.Failure}), append(positions, i)
		}
	}
	standings, err := g.baseline.judge(ctx, failures)
	for j, s := range standings {
		if g.slidesTo(s) {
			verdicts[positions[j]].Failure = nil
		}
	}
	return verdicts, err
}
