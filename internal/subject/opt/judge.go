package opt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// skipUnreadable is the reason for a function whose optimized form is valid, and yet does not parse.
const skipUnreadable = "memfuzz cannot read what opt made of it"

const skipVectorLength = "its vscale_range excludes the inputs' vector length"

// judgeModule gives each job its verdict from opt's output for all of them.
func (b *batch) judgeModule(ctx context.Context, jobs []*job, module []byte) error {
	file, err := ir.Parse("output", module)
	switch {
	case err != nil && len(jobs) > 1:
		return toolrun.InHalves(ctx, jobs, b.settle)
	case err != nil:
		return b.judgeUnreadable(ctx, jobs[0], module, err)
	}
	optimized, given := byName(file), b.asGiven(jobs)
	for _, j := range jobs {
		after := optimized[j.Func.Name]
		skipped := -1
		if after == nil {
			skipped = slices.IndexFunc(file.Skipped, func(s ir.Skipped) bool { return s.Name == j.Func.Name })
		}
		switch {
		case ctx.Err() != nil:
			err = ctx.Err()
		case skipped >= 0:
			j.skip("in opt's output: "+file.Skipped[skipped].Reason, file.Skipped[skipped].Detail)
		case len(jobs) > 1 && (after == nil || b.usesAnotherJob(j, after)):
			err = b.settle(ctx, []*job{j})
		case after == nil:
			b.failAsMalformed(j, "opt's output lacks the function", "")
		default:
			b.judge(j, cmp.Or(given[j.Func.Name], j.Func), after)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func byName(file *ir.File) map[string]*ir.Func {
	funcs := make(map[string]*ir.Func, len(file.Cases))
	for _, c := range file.Cases {
		funcs[c.Func.Name] = c.Func
	}
	return funcs
}

// asGiven returns the jobs' functions as an older release got them: with casts between typed pointers, and
// without the flags that it lacks. Those differences are not opt's work. It returns nil for newer releases.
func (b *batch) asGiven(jobs []*job) map[string]*ir.Func {
	const hasEveryFlagSince = 22
	if b.target.Release >= hasEveryFlagSince {
		return nil
	}
	file, err := ir.Parse("module", b.module(jobs))
	if err != nil {
		return nil // then more functions count as changed, and are judged
	}
	return byName(file)
}

// usesAnotherJob reports whether opt has made j share something, as when it merges equal constants or functions.
func (b *batch) usesAnotherJob(j *job, after *ir.Func) bool {
	isForeign := func(name string) bool { return b.owners[name] != nil && b.owners[name] != j }
	funcs, globals := after.Uses()
	return slices.ContainsFunc(funcs, func(f *ir.Func) bool { return isForeign(f.Name) }) ||
		slices.ContainsFunc(globals, func(g *ir.Global) bool { return isForeign(g.Name) })
}

// judgeUnreadable lets opt say whether its own output is invalid, or only beyond memfuzz's parser.
func (b *batch) judgeUnreadable(ctx context.Context, j *job, module []byte, parseErr error) error {
	_, result, err := b.Run(ctx, b.opt, module, []string{"-S"}, proc.Command{Patience: toolrun.SetupPatience})
	if err != nil {
		return err
	}
	if report := toolrun.ReadFailure("opt", result, 0); !result.OK() && report.Rule == "" && report.Message != "" {
		b.failAsMalformed(j, "opt cannot read its own output: "+report.Message, report.Log)
	} else {
		j.skip(skipUnreadable, parseErr.Error())
	}
	return nil
}

func (b *batch) failAsMalformed(j *job, detail, log string) {
	failure := &oracle.Failure{Rule: oracle.Malformed, Detail: detail, Pass: b.pipeline.solePass(), Log: log}
	j.verdict = oracle.Verdict{Failure: failure}
}

// judge holds after to j's function. One that opt has left as it was is right without being run.
func (b *batch) judge(j *job, before, after *ir.Func) {
	j.verdict = oracle.Verdict{Probed: []string{b.pipeline.label}}
	if isUnchanged(before, after, b.target.Layout) {
		return
	}
	j.verdict.Changed, j.verdict.Fingerprint = j.verdict.Probed, fingerprintOf(before, after)
	if err := b.compare(j, after); err != nil {
		undecided := &oracle.Undecided{Reason: "unsupported", Detail: err.Error()}
		errors.As(err, &undecided)
		j.verdict.Skip, j.verdict.SkipDetail = undecided.Reason, undecided.Detail
	}
}

func (b *batch) compare(j *job, after *ir.Func) error {
	t, err := b.targetFor(j.Func)
	if err != nil {
		return err
	}
	reference, err := oracle.NewOptimizerReference(j.Case, t)
	if err != nil {
		return err
	}
	defer reference.Recycle()
	program, err := oracle.FromIR(after, t)
	if undecided, ok := errors.AsType[*oracle.Undecided](err); ok {
		return &oracle.Undecided{Reason: "in opt's output: " + undecided.Reason, Detail: undecided.Detail}
	} else if err != nil {
		return err
	}
	defer program.Recycle()
	if j.verdict.Failure = reference.Judge(program, oracle.OptimizerOutput); j.verdict.Failure != nil {
		j.verdict.Failure.Pass = b.pipeline.solePass()
	}
	reference.NoteDoubts(&j.verdict)
	return nil
}

// targetFor returns the target with a vscale that f's vscale_range allows, since opt may rely on that.
func (b *batch) targetFor(f *ir.Func) (target.Target, error) {
	t := b.target
	for _, attribute := range f.Attributes {
		if !strings.HasPrefix(attribute, "vscale_range") {
			continue
		}
		least, most := 0, 0
		if n, _ := fmt.Sscanf(strings.ReplaceAll(attribute, " ", ""), "vscale_range(%d,%d)", &least, &most); n == 1 {
			most = least
		}
		if vscale := max(1, t.Layout.VScale); vscale >= least && (most == 0 || vscale <= most) {
			continue
		}
		if slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return p.Type.IsScalable() }) {
			return t, &oracle.Undecided{Reason: skipVectorLength, Detail: attribute}
		}
		t.Layout.VScale = max(1, least)
	}
	return t, nil
}

// fingerprintOf is equal for functions in which the same operations have become more, and the same fewer.
func fingerprintOf(before, after *ir.Func) uint64 {
	var growth [256]int
	for v := range before.Instrs() {
		growth[uint8(v.Op)]--
	}
	for v := range after.Instrs() {
		growth[uint8(v.Op)]++
	}
	hash := uint64(1)
	for op, n := range growth {
		if n != 0 {
			hash = (hash ^ uint64(op*max(-1, min(n, 1)))) * 0x9e3779b97f4a7c15
		}
	}
	return hash
}
