package opt

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Isolate returns the guilty pass alone, with the IR that goes into it. If the pass does not fail
// on that, as when it relies on an analysis that an earlier one left stale, the pipeline stays.
func (o *optimizer) Isolate(
	ctx context.Context, f subject.Failing, accept subject.Accept,
) (subject.Subject, subject.Failing) {
	if o.pipeline.solePass() != "" {
		return o, f
	}
	pass, stepsBefore := o.bisect(ctx, f)
	if pass == "" {
		return o, f
	}
	input, ok := o.caseAfter(ctx, f.Case, stepsBefore)
	if !ok {
		return o, f
	}
	parts := o.split(o.flags)
	common := slices.Concat(parts.target, subject.WithoutFlags(parts.other, "-"+bisectOption))
	for _, spelling := range o.spellings(ctx, pass) {
		alone, v := subject.Try(ctx, o, append(slices.Clip(common), "-passes="+spelling), input)
		isolated := subject.Failing{Case: input, Failure: v.Failure}
		if isAsGrave(v.Failure, f.Failure) && accept(ctx, alone, isolated) {
			return alone, isolated
		}
	}
	return o, f
}

// isAsGrave reports whether got, which may be nil, can be what found began as. One mistake may break
// different rules on its way through a pipeline: a false promise first, a wrong value later.
func isAsGrave(got, found *oracle.Failure) bool {
	return got != nil && !found.Rule.Kind().Outranks(got.Rule.Kind())
}

// bisect returns the first pass after which the case fails, and how many steps come before that one.
// The pass is empty if none is found.
func (o *optimizer) bisect(ctx context.Context, f subject.Failing) (pass string, stepsBefore int) {
	out, err := o.runAlone(ctx, f.Case, true)
	steps := stepsIn(out.result.Stderr, math.MaxInt)
	if err != nil || len(steps) == 0 {
		return "", 0
	}
	failsAfter := func(n int) bool {
		_, v := subject.Try(ctx, o, o.limitedTo(n), f.Case)
		return isAsGrave(v.Failure, f.Failure)
	}
	guilty := len(steps) // counted from 1; it is the last one if opt did not get past that
	if f.Failure.Rule != oracle.CompilerCrash && f.Failure.Rule != oracle.CompilerHang {
		guilty = sort.Search(len(steps), failsAfter)
	}
	if guilty == 0 || ctx.Err() != nil {
		return "", 0
	}
	return o.passName(steps[guilty-1].pass), guilty - 1
}

func limitFlag(steps int) string { return fmt.Sprintf("-%s=%d", bisectOption, steps) }

// limitedTo returns the flags that stop the pipeline after so many steps.
func (o *optimizer) limitedTo(steps int) []string {
	return overriding(o.flags, []string{limitFlag(steps)})
}

func (o *optimizer) runAlone(ctx context.Context, c ir.Case, showProgress bool) (outcome, error) {
	b := o.newBatch()
	return b.runOpt(ctx, []*job{b.newJob(c)}, showProgress)
}

// moduleAfter returns what opt makes of c in so many steps, or nil if it fails.
func (o *optimizer) moduleAfter(ctx context.Context, c ir.Case, steps int) []byte {
	limited := o.experiment()
	limited.flags = o.limitedTo(steps)
	out, _ := limited.runAlone(ctx, c, false)
	return out.module
}

// caseAfter returns c as it is after so many steps.
func (o *optimizer) caseAfter(ctx context.Context, c ir.Case, steps int) (ir.Case, bool) {
	file, err := ir.Parse("output", o.moduleAfter(ctx, c, steps))
	if err != nil {
		return c, false
	}
	name := o.newBatch().newJob(c).Func.Name
	i := slices.IndexFunc(file.Cases, func(other ir.Case) bool { return other.Func.Name == name })
	if i < 0 {
		return c, false
	}
	after := file.Cases[i].Func
	after.Name, after.Line = c.Func.Name, c.Func.Line // a generated function stays one, and so gets plain names
	return ir.Case{Func: after, Inputs: c.Inputs}, true
}

// spellings lists the ways to run a pass alone: by its name, and then with each set of parameters
// that it has in the pipeline.
func (o *optimizer) spellings(ctx context.Context, pass string) []string {
	// The expanded pipeline goes to standard output. LLVM 13 lacks the flag, and has few parameters.
	args := slices.Concat([]string{o.opt.Path, "-print-pipeline-passes", "-disable-output"}, o.flags)
	result, _ := proc.Run(ctx, proc.Command{Args: args, Dir: o.Dir(), Stdin: []byte{}, Patience: toolrun.SetupPatience})
	spellings := []string{pass}
	for _, own := range element.FindAllString(string(result.Stdout)+" "+strings.Join(o.pipeline.flags, " "), -1) {
		if nameOf(own) == pass && !slices.Contains(spellings, own) {
			spellings = append(spellings, own)
		}
	}
	if pass == "early-cse" {
		spellings = append(spellings, earlyCSEByParam)
	}
	// Only a loop pass takes this, and some do more with MemorySSA.
	return append(spellings, "loop-mssa("+spellings[len(spellings)-1]+")")
}

// ReduceFlags isolates the pass if only the reduced program allows that, and else shortens the pipeline.
func (o *optimizer) ReduceFlags(
	ctx context.Context, f subject.Failing, accept subject.Accept,
) (subject.Subject, subject.Failing) {
	if f.Failure.Rule == oracle.CompilerHang {
		return o, f // each try would cost the time limit
	}
	search := subject.FlagSearch{Accept: accept}
	search.Subject, search.Failing = o.Isolate(ctx, f, accept)
	if list := valueOf(search.Subject.Flags(), "passes"); list != "" {
		search.DropItems(ctx, "-passes=", topLevel(list))
	}
	search.DropFlags(ctx, func(flag string) bool {
		return !slices.Contains([]string{"mtriple", "data-layout", "passes", "S"}, optionOf(flag)) &&
			len(o.split([]string{flag}).pipeline) == 0
	})
	return search.Subject, search.Failing
}

// topLevel splits a pipeline at the commas that are in no parentheses.
func topLevel(list string) (items []string) {
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case r == '(' || r == '<':
			depth++
		case r == ')' || r == '>':
			depth--
		case r == ',' && depth == 0:
			items = append(items, list[start:i])
			start = i + 1
		}
	}
	return append(items, list[start:])
}

func (o *optimizer) Explain(ctx context.Context, failing subject.Failing, isReduced bool) *corpus.Finding {
	f := corpus.NewFinding(failing.Case, failing.Failure)
	f.Subject, f.Blame.BadReleases = o.Describe(), []string{o.opt.Version}
	if f.Rule == oracle.CompilerCrash || f.Rule == oracle.CompilerHang {
		return f
	}
	e := o.experiment()
	out, _ := e.runAlone(ctx, failing.Case, false) // the finding stands without the output
	f.Output = withoutPreamble(out.module)
	if !isReduced || o.pipeline.solePass() != "" {
		return f
	}
	if pass, stepsBefore := e.bisect(ctx, failing); pass != "" {
		f.Blame.Pass, f.Blame.Switch = pass, limitFlag(stepsBefore)
		f.Before.Text = withoutPreamble(e.moduleAfter(ctx, failing.Case, stepsBefore))
		f.After.Text = withoutPreamble(e.moduleAfter(ctx, failing.Case, stepsBefore+1))
	}
	return f
}

var preamble = regexp.MustCompile(`(?m)^(; ModuleID|source_filename|target (triple|datalayout)) = .*\n+`)

func withoutPreamble(module []byte) string {
	return toolrun.Printable(string(preamble.ReplaceAll(module, nil)))
}

// Cure switches one pass of a pipeline off, in the releases that can.
func (o *optimizer) Cure(blame corpus.Blame) string {
	const optDisableSince = 22
	if o.opt.Release < optDisableSince || o.pipeline.solePass() != "" || !slices.Contains(o.passes, blame.Pass) {
		return ""
	}
	return "-opt-disable=" + blame.Pass
}

// ReplayFlags keeps the pipeline of the finding, so that a bug of another pass never explains it.
// The bug's reproducer may need options of its own, and a processor that the finding does not.
func (o *optimizer) ReplayFlags(f *corpus.Finding, bug *corpus.KnownBug) [][]string {
	found, tested, recorded := o.split(f.Subject.Flags), o.split(o.flags), o.split(bug.Flags)
	options := overriding(tested.other, recorded.other)
	return [][]string{f.Subject.Flags, slices.Concat(tested.target, options, found.pipeline)}
}
