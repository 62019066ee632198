package llvm

import (
	"context"
	"regexp"
	"slices"

	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/oracle"
)

// genericStage matches the canonical names of the passes after which generic machine IR is judged.
var genericStage = regexp.MustCompile(`^(irtranslator|\w*prelegalizercombiner|loadstoreopt|legalizer)$`)

// genericStages returns those of the stages that the pipeline has, in order and in llc's spelling.
func (c *Compiler) genericStages(ctx context.Context) ([]string, error) {
	if !c.target.GlobalISel() {
		return nil, nil
	}
	passes, err := c.tools.pipeline(ctx, c.Flags())
	var stages []string
	for _, pass := range passes {
		if genericStage.MatchString(passname.Canonical(pass)) && !slices.Contains(stages, pass) {
			stages = append(stages, pass)
		}
	}
	return stages, err
}

// Stages returns the passes after which machine IR is checked, as a verdict's Unchecked names them.
func (c *Compiler) Stages(ctx context.Context) ([]string, error) {
	stages, err := c.genericStages(ctx)
	for i, stage := range stages {
		stages[i] = passname.InSignature(stage)
	}
	return append(stages, afterSelection), err
}

func (b *batch) leaveStageOut(jobs []*job, stage string) {
	b.tools.notifyMissing("pass "+stage+" in its pipeline", "the machine IR after it is not checked")
	for _, j := range jobs {
		j.leaveUnchecked(stage, "llc has no such pass")
	}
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
	for _, essential := range []string{"irtranslator", "legalizer"} {
		if _, found := passname.Find(stages, essential); !found {
			b.leaveStageOut(jobs, essential)
		}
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
