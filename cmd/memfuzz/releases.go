package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

type releasesCommand struct {
	File   string   `arg:"" help:"A .ll file, or - for standard input."`
	LLC    []string `name:"llc" sep:"none" placeholder:"PATH" group:"LLVM" help:"An llc to try; give it once for each. By default, every llc on PATH."`
	Target []string `placeholder:"NAME" group:"LLVM" help:"Named configurations, in place of the file's flags."`
	JSON   bool     `name:"json" help:"Print the results as JSON."`
	fileFlags
	toolFlags
}

func (*releasesCommand) Help() string {
	return `The exit status is 1 if any of them fails the file, and 0 if none does.

Example:

  memfuzz releases repro.ll --llc llc-16 --llc llc-19 --llc llc-22`
}

// release is what one llc made of the file.
type release struct {
	LLC     string `json:"llc"`
	Version string `json:"version,omitempty"`
	// Result is "fails", "passes", or "unknown" if it gave no verdict.
	Result string      `json:"result"`
	Kind   oracle.Kind `json:"kind,omitempty"`
	Detail string      `json:"detail,omitempty"`

	major int
}

func (r *releasesCommand) Run(inv *invocation) error {
	if _, err := targetsNamed(r.Target); err != nil {
		return err
	}
	file, err := readFile(inv, r.File, r.Function)
	if err != nil {
		return err
	}
	if isEmpty(file) {
		return noFunction(file.Name, r.Function)
	}
	if len(r.LLC) == 0 {
		r.LLC = installedLLCs(inv)
	}
	releases := make([]release, len(r.LLC))
	for i, llc := range r.LLC {
		if releases[i], err = r.try(inv, llc, file); err != nil {
			inv.console.problem(err)
		}
	}
	slices.SortStableFunc(releases, func(a, b release) int { return cmp.Compare(a.major, b.major) })
	if err := r.print(inv, releases); err != nil {
		return err
	}
	has := func(result string) bool {
		return slices.ContainsFunc(releases, func(r release) bool { return r.Result == result })
	}
	switch {
	case has("fails"):
		return exitStatus(statusFindings)
	case !has("passes") || slices.ContainsFunc(releases, func(r release) bool { return r.Version == "" }):
		return exitStatus(statusError)
	}
	return nil
}

// installedLLCs names one llc of each version on PATH.
func installedLLCs(inv *invocation) (names []string) {
	versions := map[string]bool{}
	for _, tool := range llvm.Tools(inv.ctx) {
		if strings.HasPrefix(tool.Name, "llc") && !versions[tool.Version] {
			names, versions[tool.Version] = append(names, tool.Name), true
		}
	}
	return names
}

func (r *releasesCommand) try(inv *invocation, llc string, file *ir.File) (result release, err error) {
	tools := newCompilers(inv, subjectFlags{llc, r.Target, r.toolFlags}, "")
	tools.printNotices(inv.console.note)
	tools.options.Thorough = true
	defer tools.close()
	result = release{LLC: llc, Result: "unknown", Detail: "it could not be run"}
	if len(file.Skipped) > 0 {
		result.Detail = file.Skipped[0].Reason
	}
	for _, s := range tools.subjectsFor(file, func(problem error) { err = problem }) {
		result.Version, result.major = s.(*llvm.Compiler).Version(), s.Target().Release
		_, verdicts, err := campaign.Judge(inv.ctx, s, file.Cases, r.Seed)
		if err != nil {
			return result, err
		}
		for _, v := range verdicts {
			result.add(v)
		}
	}
	return result, err
}

func (r *release) add(v oracle.Verdict) {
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

func (r *releasesCommand) print(inv *invocation, releases []release) error {
	if r.JSON {
		return json.NewEncoder(inv.stdout).Encode(map[string][]release{"releases": releases})
	}
	table := tabwriter.NewWriter(inv.stdout, 0, 0, 2, ' ', 0)
	for _, one := range releases {
		why := strings.TrimPrefix(string(one.Kind)+": "+one.Detail, ": ")
		fmt.Fprintln(table, printable(strings.TrimRight(strings.Join([]string{one.LLC, one.Version, one.Result, why}, "\t"), "\t")))
	}
	if slices.ContainsFunc(releases, func(r release) bool { return r.Result != "unknown" }) {
		fmt.Fprintln(table, "\n"+failingRanges(releases))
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
