package triage

import (
	"context"
	"slices"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/oracle"
)

// A pass that overlooks a barrier, or that an access is volatile or atomic, runs the same blocks as if there were
// nothing to see. So no marks show what it did, and the marks of two such failures are only those of their other operations.

func isOverlooked(rule oracle.Rule) bool {
	return rule.Kind() == oracle.Ordering ||
		rule == oracle.VolatileChanged || rule == oracle.AtomicChanged || rule == oracle.BarrierCrossed
}

// recognizeByPass names f after a cause in which the same small pass of this llc overlooks the same thing.
func (q *inquiry) recognizeByPass(ctx context.Context, f *corpus.Finding) (isSettled bool, err error) {
	if !f.Subject.Class.MakesMachineCode() || !isOverlooked(f.Rule) || !passname.HasOneJob(f.Blame.Pass) {
		return false, nil
	}
	isAlike := func(other *oracle.Failure) bool {
		return fingerprint.Symptom(other) == fingerprint.Symptom(q.best.Failure) && fingerprint.SameManner(other, q.best.Failure)
	}
	for _, c := range f.Candidates(q.opts.Known) {
		if !c.IsInSamePass {
			continue
		}
		// The pass is the same code under any flags. A build may lack the reproducer's backend, which is no error.
		failures, _ := q.replayed(ctx, c.Bug, c.Bug.Flags)
		if slices.ContainsFunc(failures, isAlike) {
			f.Label(c.Bug)
			return true, nil
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.earlier {
		if e.pass == f.Blame.Pass && e.standing == q.standing && isAlike(e.failure) {
			f.Signature = e.signature
			return true, nil
		}
	}
	return false, ctx.Err()
}
