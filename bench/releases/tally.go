package main

import (
	"context"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

// tally counts programs on one llc.
type tally struct {
	checks  []string       // in the order in which they apply
	covered map[string]int // by check
	reasons map[string]int // for a skip, a failure or a check that was left out
}

func (t tally) share(check string) float64 {
	return 100 * float64(t.covered[check]) / float64(*programs)
}

func measure(ctx context.Context, compiler *llvm.Compiler, cases []ir.Case) (tally, error) {
	stages, err := compiler.Stages(ctx)
	if err != nil {
		return tally{}, err
	}
	verdicts, err := compiler.Check(ctx, cases)
	if err != nil {
		return tally{}, err
	}
	t := tally{
		checks:  append([]string{"compiled", "run", "traced"}, stages...),
		covered: map[string]int{}, reasons: map[string]int{},
	}
	for _, v := range verdicts {
		for _, check := range t.checks {
			if covers(check, v) && (check != "traced" || compiler.Traces()) {
				t.covered[check]++
			}
		}
		t.countReasons(v)
	}
	return t, nil
}

// covers reports whether a check was applied in full. A program that has been found wrong
// counts for every check, since it needs no more.
func covers(check string, v oracle.Verdict) bool {
	if v.Failure != nil {
		kind := v.Failure.Rule.Kind()
		return kind != oracle.Crash && kind != oracle.Hang
	}
	leftOut := func(prefix string) bool {
		return slices.ContainsFunc(v.Unchecked, func(entry string) bool { return strings.HasPrefix(entry, prefix) })
	}
	switch check {
	case "compiled":
		return !strings.HasPrefix(v.Skip, "llc ") && v.Skip != "GlobalISel fell back"
	case "run":
		return v.Skip == ""
	case "traced":
		return v.Skip == "" && !leftOut("an access trace:")
	}
	return v.Skip == "" && !leftOut("MIR after "+check+":")
}

func (t tally) countReasons(v oracle.Verdict) {
	switch {
	case v.Failure != nil && v.Failure.Rule == oracle.CompilerCrash:
		t.reasons["crash: "+v.Failure.Detail]++
	case v.Failure != nil:
		t.reasons["failure: "+string(v.Failure.Rule)+" "+v.Failure.Pass]++
	case v.Skip != "":
		t.reasons["skip: "+v.Skip]++
	}
	for _, reason := range v.Unchecked {
		t.reasons[reason]++
	}
}
