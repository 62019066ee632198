package llvm

import (
	"context"
	"regexp"
	"slices"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/oracle"
)

// genericStage matches the passes after which generic machine IR is judged, as -debug-pass=Arguments lists them.
var genericStage = regexp.MustCompile(` -(irtranslator|[\w-]*prelegalizer-combiner|loadstore-opt|legalizer)\b`)

// genericStages returns those of the stages that the pipeline has, in order. It must be asked,
// because llc takes -stop-after for a pass that does not run, and then does not stop.
func (b *batch) genericStages(ctx context.Context) ([]string, error) {
	flags := append(b.Flags(), "-debug-pass=Arguments")
	arguments, err := cached(b.tools.llc, nil, flags, func() ([]byte, error) {
		_, result, err := b.tools.runLLC(ctx, b.tools.llc, nil, flags, proc.Command{Patience: setupPatience})
		if err != nil {
			return nil, err
		}
		return result.Stderr, failure(b.tools.llc, result)
	})
	var stages []string
	for _, match := range genericStage.FindAllSubmatch(arguments, -1) {
		if stage := string(match[1]); !slices.Contains(stages, stage) {
			stages = append(stages, stage)
		}
	}
	return stages, err
}

// checkStages interprets GlobalISel's generic machine IR after each stage, and blames the first that
// disagrees with the IR. That finds faults which later passes hide, and names the pass for those that execution found.
func (b *batch) checkStages(ctx context.Context, jobs []*job, sources preparedSources) error {
	if !b.target.GlobalISel() {
		return nil
	}
	stages, err := b.genericStages(ctx)
	if err != nil {
		return err
	}
	for _, stage := range stages {
		err := b.eachListing(ctx, jobs, stage, sources, func(j *job, listing *mir.Listing, source *preparedSource) {
			found := b.judgeStage(j, listing, source, stage)
			if found == nil {
				return
			}
			found.Pass = stage
			if known := j.verdict.Failure; known != nil && known.Pass == "" && known.Rule.Kind() == found.Rule.Kind() {
				known.Pass = stage
			}
			j.fail(found)
		})
		if err != nil {
			return err
		}
		jobs = filter(jobs, func(j *job) bool { return j.verdict.Failure == nil || j.verdict.Failure.Pass == "" })
	}
	return nil
}

//nolint:nilerr // A listing that memfuzz cannot read or run is not a failure of llc's.
func (b *batch) judgeStage(j *job, listing *mir.Listing, source *preparedSource, stage string) *oracle.Failure {
	f, err := listing.Parse(source.fn, b.target)
	if err != nil {
		j.leaveUnchecked(stage, "it has a call, an instruction of the target's, or an unusual calling convention")
		return nil
	}
	program, err := oracle.FromMIR(f)
	if err != nil {
		j.leaveUnchecked(stage, "the oracle cannot run it")
		return nil
	}
	defer source.reference.NoteDoubts(&j.verdict)
	return source.reference.Judge(program, oracle.CompilerOutput)
}
