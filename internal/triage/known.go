package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// A replayKey names a known bug on one compiler with one set of flags. Two bugs may have one name.
type replayKey struct {
	bug                     *corpus.KnownBug
	subject, program, flags string
}

// sign labels f only as a bug that is in force. It leaves f new if ctx ends before that is settled.
func (q *inquiry) sign(ctx context.Context, f *corpus.Finding) error {
	var firstErr error
	f.SignConfirmed(q.opts.Known, q.reduced || q.found.Case.Func.Line != 0, func(bug *corpus.KnownBug) bool {
		if !bug.HasNeedsIn(q.found.Case.String()) {
			q.slidInto = append(q.slidInto, bug)
			return false
		}
		inForce, err := q.inForce(ctx, bug, f)
		if firstErr == nil {
			firstErr = err
		}
		return inForce
	})
	if ctx.Err() != nil {
		if f.KnownBug == "" {
			f.Resembles = nil // they were not ruled out
		}
		return nil //nolint:nilerr // An interrupted triage keeps its finding.
	}
	return firstErr
}

// avoiding passes the candidates that have what one of the bugs needs. Narrowing a type, say, can
// lead from a fresh mistake to a known bug that the program as found could not have met.
type avoiding struct {
	reduce.Subject
	bugs []*corpus.KnownBug
}

func (a avoiding) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	verdicts, err := a.Subject.Check(ctx, cases)
	for i, v := range verdicts {
		meets := func(bug *corpus.KnownBug) bool { return bug.HasNeedsIn(cases[i].String()) }
		if v.Failure != nil && slices.ContainsFunc(a.bugs, meets) {
			verdicts[i].Failure = nil
		}
	}
	return verdicts, err
}

// inForce reports whether the bug's own reproducer fails as f does, on f's compiler and target.
func (q *inquiry) inForce(ctx context.Context, bug *corpus.KnownBug, f *corpus.Finding) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err // the blame that made the bug a candidate may be incomplete
	}
	found := &oracle.Failure{Rule: f.Rule, Detail: f.Detail}
	alike := func(own *oracle.Failure) bool { return fingerprint.SameManner(own, found) }
	for _, flags := range q.subject.ReplayFlags(f, bug) {
		failures, err := q.replayed(ctx, bug, flags)
		if err != nil || slices.ContainsFunc(failures, alike) {
			return err == nil, err
		}
	}
	return false, nil
}

// replayed returns the failures with which the bug's cases break its rule under the flags.
func (q *inquiry) replayed(ctx context.Context, bug *corpus.KnownBug, flags []string) ([]*oracle.Failure, error) {
	key := replayKey{bug, q.subject.Name(), q.subject.Describe().Command(), strings.Join(flags, " ")}
	q.mu.Lock()
	failures, done := q.replays[key]
	q.mu.Unlock()
	if done {
		return failures, nil
	}
	s := q.subject
	var err error
	if !slices.Equal(flags, s.Flags()) {
		if s, err = s.With(ctx, flags); err != nil {
			return nil, err
		}
	}
	if failures, err = replay.Failures(ctx, s.Thorough(), bug); err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.replays[key] = failures
	return failures, nil
}
