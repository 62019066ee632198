package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

type releasesCommand struct {
	File   string   `arg:"" help:"A .ll file, or - for standard input."`
	LLC    []string `name:"llc" sep:"none" placeholder:"PATH" group:"LLVM" help:"An llc to try; give it once for each. By default, every llc on PATH."`
	Opt    []string `sep:"none" placeholder:"PATH" group:"LLVM" help:"An opt to try, in the same way. By default, every opt on PATH for a file whose RUN line runs opt."`
	Target []string `placeholder:"NAME" group:"LLVM" help:"Named configurations, in place of the file's flags."`
	JSON   bool     `name:"json" help:"Print the results as JSON."`
	strictFlag
	fileFlags
	toolFlags
}

func (*releasesCommand) Help() string {
	return `The exit status is 1 if any of them fails the file, and 0 if none does.

Example:

  memfuzz releases repro.ll --llc llc-16 --llc llc-19 --llc llc-22
  memfuzz releases repro.ll --opt opt-19 --opt opt-22`
}

// release is what one llc or opt made of the file.
type release struct {
	LLC     string `json:"llc"` // empty for an opt
	Opt     string `json:"opt,omitempty"`
	Version string `json:"version,omitempty"`
	// Result is "fails", "passes", or "unknown" if it gave no verdict.
	Result string       `json:"result"`
	Kind   oracle.Kind  `json:"kind,omitempty"`
	Detail string       `json:"detail,omitempty"`
	Gaps   []corpus.Gap `json:"gaps,omitempty"`

	major   int
	failing []string          // the names of the functions
	skips   map[string]string // the reasons, by function
}

func (r *releasesCommand) Run(inv *invocation) error {
	if _, err := targetsNamed(r.Target); err != nil {
		return err
	}
	complete := true
	problem := func(err error) {
		complete = false
		if inv.ctx.Err() == nil { // an interrupt makes everything fail
			inv.console.problem(err)
		}
	}
	file, err := readFile(inv, r.File, r.Function, problem)
	if err != nil {
		return err
	}
	if isEmpty(file) {
		return noFunction(file.Name, r.Function)
	}
	builds, err := r.builds(inv, file)
	if err != nil {
		return err
	}
	releases := make([]release, len(builds))
	var gaps []corpus.Gap
	for i, build := range builds {
		releases[i] = r.try(inv, build, new(*file), problem)
		gaps = append(gaps, releases[i].Gaps...)
	}
	if inv.ctx.Err() != nil {
		complete = false
		inv.console.problem(errors.New("interrupted"))
	}
	doubtPartialPasses(releases)
	slices.SortStableFunc(releases, func(a, b release) int { return cmp.Compare(a.major, b.major) })
	if err := r.print(inv, releases, gaps, complete); err != nil {
		return err
	}
	if r.Strict {
		for _, text := range strictErrors(gaps) {
			inv.console.problem(errors.New(text))
		}
	}
	has := func(result string) bool {
		return slices.ContainsFunc(releases, func(r release) bool { return r.Result == result })
	}
	switch {
	case has("fails"):
		return exitStatus(statusFindings)
	case !has("passes") || !complete || r.Strict && len(strictErrors(gaps)) > 0:
		return exitStatus(statusError)
	}
	return nil
}

// builds returns the flags that choose each program to try.
func (r *releasesCommand) builds(inv *invocation, file *ir.File) (builds []subjectFlags, err error) {
	common := subjectFlags{Target: r.Target, toolFlags: r.toolFlags}
	programs := map[string][]string{lit.LLC: r.LLC, lit.Opt: r.Opt}
	if len(r.LLC)+len(r.Opt) == 0 {
		asked, _, _ := common.tool(inv.toolArgs, "") // nothing conflicts without --llc
		name := cmp.Or(asked, cmp.Or(lit.Parse(file).Tools...), lit.LLC)
		if programs[name] = installed(inv, name); len(programs[name]) == 0 {
			return nil, toolrun.Missing(name, toolrun.LLVMPackage)
		}
	}
	for _, program := range programs[lit.LLC] {
		builds = append(builds, subjectFlags{LLC: program, Target: r.Target, toolFlags: r.toolFlags})
	}
	for _, program := range programs[lit.Opt] {
		builds = append(builds, subjectFlags{Opt: program, Target: r.Target, toolFlags: r.toolFlags})
	}
	return builds, nil
}

// installed names one build of a tool for each version on PATH, and the snapshot of main.
func installed(inv *invocation, tool string) (names []string) {
	versions := map[string]bool{}
	for _, b := range toolrun.Installed(inv.ctx, tool) {
		if b.Name == toolrun.Snapshot(tool) || !versions[b.Version] {
			names = append(names, b.Name)
			versions[b.Version] = true
		}
	}
	return names
}

// try takes a copy of the file, since its functions may get skipped.
func (r *releasesCommand) try(inv *invocation, build subjectFlags, file *ir.File, problem func(error)) release {
	result := release{LLC: build.LLC, Opt: build.Opt, Result: "unknown", Detail: "it could not be run", skips: map[string]string{}}
	tools, err := newCompilers(inv, build, "")
	if err != nil {
		problem(err)
		return result
	}
	tools.printNotices(inv.console.note)
	tools.options.Thorough = true
	defer tools.close()
	unfinished := false
	fail := func(err error) {
		unfinished = true
		problem(err)
	}
	subjects := tools.subjectsFor(file, fail)
	for _, skipped := range file.Skipped {
		result.add(skipped.Name, oracle.Verdict{Skip: skipped.Reason})
	}
	result.Gaps = tools.leftOut
	for _, s := range subjects {
		result.Version, result.major = s.Describe().Version, s.Target().Release
		result.Gaps = append(result.Gaps, campaign.GapsOf(s)...)
		judgements, err := campaign.Judge(inv.ctx, s, file.Cases, r.Seed)
		if err != nil {
			fail(err)
		}
		for _, j := range judgements {
			if j.Panic != nil {
				fail(fmt.Errorf("%s:%d: @%s: %w", file.Name, j.Case.Func.Line, j.Case.Func.Name, j.Panic))
			}
			result.add(j.Case.Func.Name, j.Verdict)
		}
	}
	switch {
	case !unfinished || result.Result == "fails":
	case inv.ctx.Err() != nil:
		result.Result, result.Detail = "unknown", "interrupted"
	case result.Result == "passes":
		result.Result, result.Detail = "unknown", "a part of the check ended in an error"
	}
	return result
}

func (r *release) add(function string, v oracle.Verdict) {
	if v.Failure != nil {
		r.failing = append(r.failing, function)
	} else if v.Skip != "" {
		r.skips[function] = v.Skip
	}
	switch {
	case v.Failure != nil && (r.Kind == "" || v.Failure.Rule.Kind().Outranks(r.Kind)):
		r.Result, r.Kind, r.Detail = "fails", v.Failure.Rule.Kind(), v.Failure.Detail
	case r.Result != "unknown":
	case v.Skip != "":
		r.Detail = v.Skip
	default:
		r.Result, r.Detail = "passes", ""
	}
}

// doubtPartialPasses takes its verdict from a release that has skipped a function which another release fails.
func doubtPartialPasses(releases []release) {
	for _, other := range releases {
		for _, function := range other.failing {
			for i := range releases {
				if r := &releases[i]; r.Result == "passes" && r.skips[function] != "" {
					r.Result, r.Detail = "unknown", "@"+function+": "+r.skips[function]
				}
			}
		}
	}
}

func (r *releasesCommand) print(inv *invocation, releases []release, gaps []corpus.Gap, complete bool) error {
	if r.JSON {
		return json.NewEncoder(inv.stdout).Encode(struct {
			Releases []release `json:"releases"`
			Complete bool      `json:"complete"`
		}{releases, complete})
	}
	table := tabwriter.NewWriter(inv.stdout, 0, 0, 2, ' ', 0)
	for _, one := range releases {
		why := strings.TrimPrefix(string(one.Kind)+": "+one.Detail, ": ")
		fmt.Fprintln(table, printable(strings.TrimRight(strings.Join([]string{one.LLC + one.Opt, one.Version, one.Result, why}, "\t"), "\t")))
	}
	if slices.ContainsFunc(releases, func(r release) bool { return r.Result != "unknown" }) {
		fmt.Fprintln(table, "\n"+failingRanges(releases))
	}
	for _, sentence := range corpus.DescribeGaps(gaps) {
		fmt.Fprintln(table, printable(sentence))
	}
	if !complete {
		fmt.Fprintln(table, "incomplete: not every release got to its end")
	}
	return table.Flush()
}

// failingRanges sums up releases that are in order, as in "fails on 14.0.6 to 16.0.6, 22.1.8".
func failingRanges(releases []release) string {
	var ranges []string
	first := ""
	for _, r := range releases {
		switch {
		case r.Result != "fails":
			first = ""
		case first == "":
			first, ranges = r.Version, append(ranges, r.Version)
		default:
			ranges[len(ranges)-1] = first + " to " + r.Version
		}
	}
	if len(ranges) == 0 {
		return "fails on none"
	}
	return "fails on " + strings.Join(ranges, ", ")
}
