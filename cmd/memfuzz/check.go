package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
)

// fileFlags are shared by the commands that take files.
type fileFlags struct {
	Function []string `placeholder:"NAME" sep:"none" help:"Just this function. May be repeated."`
	Seed     uint64   `default:"1" placeholder:"N" help:"The seed from which inputs are found (1)."`
}

type checkCommand struct {
	Paths []string `arg:"" name:"path" help:".ll files, folders of them, or - for standard input."`
	Out   string   `placeholder:"DIR" help:"A folder for the findings; without it nothing is written."`
	fileFlags
	subjectFlags
	findingFlags
}

func (*checkCommand) Help() string {
	return `llc's flags are those after --, else those of the file's RUN lines, else its triple. A RUN line with opt has opt tested, and --passes replaces its pipeline. A file with none of them, and no LLVM option, is checked against the built-in backend.

Examples:

  memfuzz check bug.ll
  memfuzz check --llc build/bin/llc --baseline llc-22 llvm/test/CodeGen/AArch64/merge-store.ll
  memfuzz check --opt build/bin/opt llvm/test/Transforms/DeadStoreElimination
  clang -O2 -S -emit-llvm -o - f.c | memfuzz check - -- -mtriple=x86_64 -mcpu=haswell`
}

func (c *checkCommand) Run(inv *invocation) error {
	s, err := c.check(inv)
	if err != nil {
		return err
	}
	defer s.close()
	return s.finish(true)
}

// check goes through the files. What is wrong with one of them is recorded, and the others are still checked.
func (c *checkCommand) check(inv *invocation) (*session, error) {
	if _, err := targetsNamed(c.Target); err != nil {
		return nil, err
	}
	tools, err := newCompilers(inv, c.subjectFlags, c.Baseline)
	if err != nil {
		return nil, err
	}
	tools.options.Thorough = true
	defer tools.close()
	s, err := openSession(inv, c.findingFlags, c.Out, false)
	if err != nil {
		return nil, err
	}
	s.recorder = campaign.NewRecorder(newRun(inv, c.Seed), s.store, nil)
	if err := s.recorder.Begin(); err != nil {
		s.close()
		return nil, err
	}
	c.checkFiles(s, tools)
	if inv.ctx.Err() != nil {
		s.recorder.End(corpus.Interrupted)
		return s, nil
	}
	if summary := s.recorder.Summary(); summary.Programs == 0 && len(summary.Errors) == 0 {
		s.recorder.Fail(noFunction(strings.Join(c.Paths, ", "), c.Function))
	}
	s.recorder.End(corpus.Finished)
	return s, nil
}

func (c *checkCommand) checkFiles(s *session, tools *compilers) {
	inv := s.inv
	lines := inv.stdout
	if c.JSON {
		lines = inv.console.out
	}
	checker := campaign.FileCheck{Seed: c.Seed, Jobs: c.Jobs, Triager: s.triager, Recorder: s.recorder}
	checker.Report = func(file *ir.File, subjects []triage.Subject, results []campaign.FunctionResult) {
		printFunctions(lines, file, results, len(subjects) > 1)
		if text := otherReleaseNotice(file, subjects, results); text != "" {
			s.notice(text)
		}
	}
	problem := func(err error) {
		if inv.ctx.Err() == nil { // an interrupt makes everything fail
			s.recorder.Fail(err)
		}
	}
	paths := expand(c.Paths, problem)
	for i, path := range paths {
		file, subjects := c.prepare(tools, path, problem)
		if inv.ctx.Err() != nil {
			s.notice(fmt.Sprintf("interrupted before %d of %s could be read", len(paths)-i, plural(len(paths), "file")))
			break
		}
		if len(subjects) > 0 {
			announce(inv, c.JSON, fmt.Sprintf("checking %s with %s", file.Name, describe(subjects)))
		}
		tools.printNotices(s.notice)
		s.recorder.NoteGaps(tools.leftOut...)
		if file != nil {
			checker.Add(inv.ctx, file, subjects)
		}
	}
	checker.Flush(inv.ctx)
}

// prepare reads a file and finds what it is checked against. The file is nil if it has nothing to count.
func (c *checkCommand) prepare(tools *compilers, path string, problem func(error)) (*ir.File, []triage.Subject) {
	file, err := readFile(tools.inv, path, c.Function, problem)
	if err != nil {
		problem(err)
	}
	if err != nil || isEmpty(file) {
		return nil, nil
	}
	subjects := tools.subjectsFor(file, problem)
	if len(subjects) == 0 && len(file.Cases) > 0 {
		return nil, nil // the problem has been named
	}
	return file, subjects
}

// otherReleaseNotice keeps a reproducer that passes from looking like a false alarm. It is empty for any other file.
func otherReleaseNotice(file *ir.File, subjects []triage.Subject, results []campaign.FunctionResult) string {
	fails := func(r campaign.FunctionResult) bool { return len(r.Failures) > 0 }
	if len(subjects) == 0 || slices.ContainsFunc(results, fails) {
		return ""
	}
	tested := subjects[0].Describe()
	for _, comment := range file.Comments {
		list, isRecord := strings.CutPrefix(strings.TrimLeft(comment.Text, "; "), "Bad: ")
		bad := strings.Fields(list)
		if isRecord && len(bad) > 0 && tested.Class.Tool() != "" && !slices.Contains(bad, tested.Version) {
			return fmt.Sprintf("%s was seen to fail on LLVM %s, and this is %s: name that build with --%s",
				file.Name, bad[len(bad)-1], tested.Version, tested.Class.Tool())
		}
	}
	return ""
}

// printFunctions names each function that failed, was skipped, or was changed on its way to LLVM.
func printFunctions(w io.Writer, file *ir.File, results []campaign.FunctionResult, nameSubject bool) {
	for _, r := range results {
		place := oneLine(fmt.Sprintf("%s:%d: @%s", file.Name, r.Line, r.Name))
		if r.Skip != "" {
			fmt.Fprintln(w, oneLine(strings.TrimSuffix(fmt.Sprintf("%s: skipped: %s: %s", place, r.Skip, r.SkipDetail), ": ")))
		}
		if r.Skip == "" && len(r.Altered) > 0 {
			fmt.Fprintf(w, "%s: checked, with these changed or left out: %s\n", place, oneLine(strings.Join(r.Altered, "; ")))
		}
		for _, f := range r.Failures {
			text := oneLine(f.Failure.Detail)
			if nameSubject {
				text += "\n    with " + oneLine(f.Subject)
			}
			fmt.Fprintf(w, "%s: %s: %s\n", place, paint(w, red, string(f.Failure.Rule.Kind())), text)
		}
	}
}

type reduceCommand struct {
	File string `arg:"" help:"A .ll file, or - for standard input."`
	Out  string `default:"memfuzz-out" placeholder:"DIR" help:"The folder for the finding (memfuzz-out)."`
	fileFlags
	subjectFlags
	findingFlags
}

func (*reduceCommand) Help() string {
	return `The exit status is 1 if the file fails, and 0 if not.

Example:

  memfuzz reduce --function slow_path big.ll -- -mtriple=aarch64 -O2 -global-isel`
}

func (r *reduceCommand) Run(inv *invocation) error {
	if r.NoReduce {
		return errors.New("reduce with --no-reduce is memfuzz check --no-reduce --out DIR")
	}
	// A mistyped name must not make a results folder, or stay among its errors.
	if _, err := os.Stat(r.File); err != nil && r.File != "-" {
		return err
	}
	check := checkCommand{[]string{r.File}, r.Out, r.fileFlags, r.subjectFlags, r.findingFlags}
	s, err := check.check(inv)
	if err != nil {
		return err
	}
	defer s.close()
	for _, f := range s.recorder.Summary().Findings {
		if repro, err := os.ReadFile(filepath.Join(f.Dir, "repro.ll")); err == nil && f.Dir != "" && !r.JSON {
			fmt.Fprint(inv.stdout, "\n", printable(string(repro)))
		}
	}
	return s.finish(true)
}
