package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// inputsPerFunction is how many inputs are sought for a function from a file.
const inputsPerFunction = 64

// FileCheck checks the functions of users' files.
type FileCheck struct {
	Seed     uint64
	Jobs     int
	Triager  *triage.Triager
	Recorder *Recorder
}

// FunctionResult is what became of one function, over all the subjects that it was given to.
type FunctionResult struct {
	Name string
	Line int
	// Skip is why it got no verdict from any of them.
	Skip, SkipDetail string
	// Failures holds one element for each subject on which it failed, the gravest first.
	Failures []FunctionFailure
}

// FunctionFailure is a function's failure on one subject.
type FunctionFailure struct {
	Subject string
	Failure *oracle.Failure
	Cause   corpus.Saved
}

// Check gives each function of a file to each subject, and counts it once.
func (fc *FileCheck) Check(ctx context.Context, path string, file *ir.File, subjects []triage.Subject) ([]FunctionResult, error) {
	verdicts, errs := make([][]oracle.Verdict, len(subjects)), make([]error, len(subjects))
	failures := make([][]FunctionFailure, len(file.Cases))
	cases := make([][]ir.Case, len(subjects))
	inParallel(fc.Jobs, len(subjects), func(s int) {
		cases[s], verdicts[s], errs[s] = Judge(ctx, subjects[s], file.Cases, fc.Seed)
	})
	var results []FunctionResult
	var entries []entry
	for i, c := range file.Cases {
		var own []oracle.Verdict
		for s, subject := range subjects {
			if errs[s] != nil {
				continue
			}
			v := verdicts[s][i]
			if v.Failure != nil {
				var cause corpus.Saved
				if cause, errs[s] = fc.triage(ctx, subject, cases[s][i], &v, path); cause.Finding != nil {
					failures[i] = append(failures[i], FunctionFailure{subject.Name(), v.Failure, cause})
				}
			}
			own = append(own, v)
		}
		if len(own) > 0 {
			result, e := summarize(c.Func, own, failures[i])
			results, entries = append(results, result), append(entries, e)
		}
	}
	for _, skipped := range file.Skipped {
		results = append(results, FunctionResult{Name: skipped.Name, Line: skipped.Line, Skip: skipped.Reason, SkipDetail: skipped.Detail})
		entries = append(entries, entry{verdict: oracle.Verdict{Skip: skipped.Reason}})
	}
	names := make([]string, len(subjects))
	for s, subject := range subjects {
		if names[s] = configurationOf(subject); errs[s] != nil {
			errs[s] = fmt.Errorf("%s: %s: %w", path, subject.Name(), errs[s])
		}
	}
	fc.Recorder.count(strings.Join(names, "; "), entries, nil)
	slices.SortStableFunc(results, func(a, b FunctionResult) int { return a.Line - b.Line })
	return results, errors.Join(errs...)
}

// triage finds the cause of v's failure. If there is none, it turns v into a skip.
func (fc *FileCheck) triage(ctx context.Context, s triage.Subject, c ir.Case, v *oracle.Verdict, path string) (corpus.Saved, error) {
	result, err := fc.Triager.Triage(ctx, s, c, v.Failure)
	switch {
	case result.Flaky:
		*v = oracle.Verdict{Skip: skipFlaky}
		return corpus.Saved{}, nil
	case result.Finding == nil:
		*v = oracle.Verdict{Skip: skipUntriaged}
		return corpus.Saved{}, err
	}
	result.Finding.Function = c.Func.Name
	return fc.Recorder.Keep(result, corpus.Origin{File: path})
}

func summarize(f *ir.Func, verdicts []oracle.Verdict, failures []FunctionFailure) (FunctionResult, entry) {
	e := entry{verdict: verdicts[max(0, slices.IndexFunc(verdicts, func(v oracle.Verdict) bool { return v.Skip == "" }))]}
	slices.SortStableFunc(failures, func(a, b FunctionFailure) int {
		switch first, second := a.Failure.Rule.Kind(), b.Failure.Rule.Kind(); {
		case first.Outranks(second):
			return -1
		case second.Outranks(first):
			return 1
		}
		return 0
	})
	for _, failure := range failures {
		if !slices.Contains(e.signatures, failure.Cause.Signature) {
			e.signatures = append(e.signatures, failure.Cause.Signature)
		}
	}
	return FunctionResult{f.Name, f.Line, e.verdict.Skip, e.verdict.SkipDetail, failures}, e
}

// Judge finds inputs for functions and gives them to a subject. It returns the cases with those inputs.
func Judge(ctx context.Context, s triage.Subject, given []ir.Case, seed uint64) ([]ir.Case, []oracle.Verdict, error) {
	cases, noInput := slices.Clone(given), make([]error, len(given))
	for i := range cases {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		// A function without inputs is still compiled, since that may crash.
		cases[i].Inputs, noInput[i] = inputs.Find(cases[i], s.Target(), seed, inputsPerFunction)
	}
	verdicts, err := s.Check(ctx, cases)
	if err != nil {
		return nil, nil, err
	}
	for i := range verdicts {
		if why, ok := errors.AsType[*oracle.Undecided](noInput[i]); ok && verdicts[i].Failure == nil {
			verdicts[i] = oracle.Verdict{Skip: why.Reason, SkipDetail: why.Detail}
		}
	}
	return cases, verdicts, nil
}

// inParallel calls work for each number below n, on at most jobs goroutines at once.
func inParallel(jobs, n int, work func(i int)) {
	slots := make(chan struct{}, jobs)
	var group sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		group.Go(func() {
			work(i)
			<-slots
		})
	}
	group.Wait()
}
