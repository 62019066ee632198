package llvm

import (
	"context"

	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/mir"
)

// afterSelection is the first stop that both selectors have behind them.
const afterSelection = "finalize-isel"

// auditSelection checks what the memory operands promise once instructions are selected. Later passes
// trust them, so a false one is a finding even while the values are right.
func (b *batch) auditSelection(ctx context.Context, jobs []*job, sources preparedSources) error {
	// Any other failure outranks what the audit can find.
	jobs = filter(jobs, func(j *job) bool { return j.verdict.Failure == nil })
	if len(jobs) == 0 {
		return nil
	}
	passes, err := b.tools.pipeline(ctx, b.target.ABIFlags())
	if err != nil {
		return err
	}
	stage, found := passname.Find(passes, afterSelection)
	if !found {
		b.leaveStageOut(jobs, afterSelection)
		return nil
	}
	return b.eachListing(ctx, jobs, stage, sources, func(j *job, listing *mir.Listing, source *preparedSource) {
		selected, err := listing.Selection(source.fn, b.target.Layout)
		if err != nil {
			j.leaveUnchecked(afterSelection, "a memory operand cannot be read")
			return
		}
		found, untied := source.reference.Audit(selected)
		if j.fail(found); found == nil && untied > 0 {
			j.leaveUnchecked(afterSelection, "some memory operands cannot be tied to an address")
		}
	})
}
