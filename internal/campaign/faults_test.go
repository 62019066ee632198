package campaign

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// faulty passes every function but @f3, on which it calls trouble with the number of earlier calls.
type faulty struct {
	trouble           func(earlier int) (oracle.Verdict, error)
	batches, troubles int
}

func (*faulty) Name() string          { return "faulty" }
func (*faulty) Target() target.Target { return target.BuiltIn()[0] }

func (f *faulty) Check(_ context.Context, cases []ir.Case) (verdicts []oracle.Verdict, err error) {
	f.batches++
	verdicts = make([]oracle.Verdict, len(cases))
	if i := slices.IndexFunc(cases, func(c ir.Case) bool { return c.Func.Name == "f3" }); i >= 0 {
		f.troubles++
		verdicts[i], err = f.trouble(f.troubles - 1)
	}
	return verdicts, err
}

const faultyCount = 50

func inProcess(checkers []subject.Checker) (subjects []subject.Subject) {
	for _, c := range checkers {
		subjects = append(subjects, subject.InProcess(c))
	}
	return subjects
}

// checkFiles checks @f0, @f1 and so on, each in a file of its own.
func checkFiles(t *testing.T, checkers ...subject.Checker) Summary {
	t.Helper()
	fc := FileCheck{
		Jobs: 1, Triager: triage.New(triage.Options{}), Recorder: NewRecorder(corpus.Run{}, nil, nil),
		Report: func(*ir.File, []triage.Subject, []FunctionResult) {},
	}
	for i := range faultyCount {
		file, err := ir.Parse(fmt.Sprint(i, ".ll"), fmt.Appendf(nil, "define void @f%d() {\n  ret void\n}\n", i))
		if err != nil {
			t.Fatal(err)
		}
		fc.Add(t.Context(), file, inProcess(checkers))
	}
	fc.Flush(t.Context())
	fc.Recorder.End(corpus.Finished)
	return fc.Recorder.Summary()
}

func runPrograms(t *testing.T, checkers ...subject.Checker) Summary {
	t.Helper()
	return mustRun(t, &Campaign{
		Plan:     Plan{Configs: []gen.Config{{Target: checkers[0].Target(), Inputs: 1}}, Seed: 1, Count: faultyCount},
		Subjects: inProcess(checkers), Jobs: 1, Triager: triage.New(triage.Options{}), Recorder: NewRecorder(corpus.Run{}, nil, nil),
	})
}

var crash = oracle.Verdict{Failure: &oracle.Failure{Rule: oracle.CompilerCrash}}

func passes(int) (oracle.Verdict, error) { return oracle.Verdict{}, nil }

func failsOnce(earlier int) (oracle.Verdict, error) {
	if earlier == 0 {
		return crash, nil
	}
	return oracle.Verdict{}, nil
}

func TestTroubleCostsOneFunction(t *testing.T) {
	for name, test := range map[string]struct {
		trouble     func(int) (oracle.Verdict, error)
		skip, error string
	}{
		"panic in a batch": {func(int) (oracle.Verdict, error) { panic("oops") }, skipPanic, "@f3.*oops.*faults_test.go"},
		"panic in triage": {func(earlier int) (oracle.Verdict, error) {
			if earlier > 0 {
				panic("oops")
			}
			return crash, nil
		}, skipPanic, "@f3.*oops"},
		"flaky failure": {failsOnce, corpus.SkipFlaky, "^$"},
	} {
		for _, job := range []func(*testing.T, ...subject.Checker) Summary{checkFiles, runPrograms} {
			s := job(t, &faulty{trouble: test.trouble})
			named := regexp.MustCompile(test.error).MatchString(strings.Join(s.Errors, "\n"))
			if s.Checked != faultyCount-1 || s.Skipped[test.skip] != 1 || len(s.Incomplete) != 1 || !named {
				t.Errorf("%s: %+v", name, s)
			}
		}
	}
}

func TestFilesShareABatchButNotAnError(t *testing.T) {
	healthy := &faulty{trouble: passes}
	if s := checkFiles(t, healthy); s.Checked != faultyCount || healthy.batches != 1 || len(s.Incomplete) > 0 {
		t.Errorf("%d batches give %+v", healthy.batches, s)
	}
	s := checkFiles(t, &faulty{trouble: func(int) (oracle.Verdict, error) { return oracle.Verdict{}, errors.New("no") }})
	if s.Checked != faultyCount-1 || !slices.Equal(s.Errors, []string{"3.ll: faulty: no"}) {
		t.Errorf("got %+v", s)
	}
}

func TestAPassOnOneSubjectHidesNothingOfAnother(t *testing.T) {
	if s := checkFiles(t, &faulty{trouble: passes}, &faulty{trouble: failsOnce}); len(s.Incomplete) != 1 {
		t.Errorf("a flaky failure gives %+v", s)
	}
	partly := func(int) (oracle.Verdict, error) { return oracle.Verdict{Unchecked: []string{"why", "why"}}, nil }
	if s := checkFiles(t, &faulty{trouble: passes}, &faulty{trouble: partly}); s.Partial != 1 || s.Unchecked["why"] != 1 {
		t.Errorf("a partial check gives %+v", s)
	}
}

func TestPanicInTheSearchForInputsCostsOneFunction(t *testing.T) {
	sound := irtest.Case(t, "define void @f() {\n  ret void\n}\n")
	judgements, err := Judge(t.Context(), subject.InProcess(&faulty{}), []ir.Case{{}, sound}, 1)
	if err != nil || judgements[0].Panic == nil || judgements[1].Panic != nil || judgements[1].Verdict.Skip != "" {
		t.Errorf("got %+v, %v", judgements, err)
	}
}

func TestPanicInTheParserCostsOneFunctionAndItsCallers(t *testing.T) {
	const text = `define void @good() {
  ret void
}
define void @bad() {
  fence seq_cst
  ret void
}
define void @caller() {
  call void @bad()
  ret void
}
`
	parse := func(name string, text []byte) (*ir.File, error) {
		if strings.Contains(string(text), "fence") {
			panic("oops")
		}
		return ir.Parse(name, text)
	}
	var faults []error
	file, err := guardedParser{parse, "t.ll", []byte(text)}.parseAll(func(err error) { faults = append(faults, err) })
	if err != nil || len(file.Cases) != 1 || file.Cases[0].Func.Name != "good" || len(file.Skipped) != 2 {
		t.Fatalf("got %+v, %v", file, err)
	}
	if len(faults) != 1 || !strings.HasPrefix(faults[0].Error(), "t.ll:4: @bad: memfuzz panicked") {
		t.Errorf("got %v", faults)
	}
}
