// Package subject is the interface through which campaigns, triage and replays see what is under test.
//
// A subject is either Go code, which InProcess wraps, or a tool with a command line, such as llc.
// Each tool has a package below this one, and a row in package tools.
package subject

import (
	"context"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// Checker is the part of a subject that gives verdicts. Its methods are those of fuzz.Subject.
type Checker interface {
	Name() string
	Target() target.Target
	Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error)
}

// Subject is a Checker that triage can also vary and question.
//
// A variant is the same subject with other flags or fewer checks. It needs no Close, and can be used
// until the subject is closed. Subjects are comparable, and safe for concurrent use.
type Subject interface {
	Checker
	// Describe returns the subject as a finding records it. Reports derive their commands from that.
	Describe() corpus.Subject
	// Opened returns the options with which the tool was opened, but for their Flags. Go code has none.
	Opened() Options
	// Gaps returns the kinds of check that cannot be made on this machine.
	Gaps() []corpus.GapKind
	// Close releases a subject that Tool.Open or Baseline returned.
	Close() error

	// Flags returns the tool's flags, completed as the target needs.
	Flags() []string
	// With returns the variant that has other flags.
	With(ctx context.Context, flags []string) (Subject, error)
	// Baseline opens another build of the tool, with the same flags and every check.
	Baseline(ctx context.Context, program string) (Subject, error)

	// Thorough returns the variant that applies every check, under the user's time limit.
	Thorough() Subject
	// CheapVariants lists the variants that may show a failure, the cheapest first. There is at least one.
	// Their Check may stop at the first crash or hang.
	CheapVariants(failure *oracle.Failure) []Subject
	// VariantFor returns a cheap variant that shows all of the failures, and gives every case a verdict.
	VariantFor(failures []*oracle.Failure) Subject
	// Watched returns the variant whose Check shows a watcher how the tool works on the cases.
	Watched(watcher toolrun.Watcher) Subject

	// Isolate is called before reduction. It leaves out the stages of the tool that come before the
	// fault, which may replace the program by what those stages make of it.
	Isolate(ctx context.Context, f Failing, accept Accept) (Subject, Failing)
	// ReduceFlags is called after reduction. It drops the flags that the failure does not need.
	ReduceFlags(ctx context.Context, f Failing, accept Accept) (Subject, Failing)
	// Explain returns the unsigned finding of a failure, with the subject's output.
	// It searches for the pass at fault only if the program is reduced.
	Explain(ctx context.Context, f Failing, isReduced bool) *corpus.Finding
	// Cure returns a flag that switches the blamed transform off for a whole batch, or "".
	Cure(blame corpus.Blame) string
	// ReplayFlags lists the sets of flags under which to try whether bug is still there, to explain f.
	ReplayFlags(f *corpus.Finding, bug *corpus.KnownBug) [][]string
}

// Wrapper is a subject of the exported API that is only a front for a Subject.
type Wrapper interface{ Unwrap() Subject }

// Failing is a case with its failure.
type Failing = reduce.Failing

// Accept reports whether a failure on a variant may take the place of the one that was found.
type Accept func(ctx context.Context, variant Subject, f Failing) bool

// Tool is a kind of subject that is a program with a command line.
type Tool struct {
	// Name is the program's name in a RUN line, and that of the option which gives its path.
	Name string
	// Inputs is how many inputs each generated program gets.
	Inputs int
	// Open finds the program, and sees that it works with the flags.
	Open func(ctx context.Context, options Options) (Subject, error)
	// FlagSets returns the sets of flags to test, each for Open. There are none if a file's RUN lines
	// leave nothing to test, and any choice would be a guess.
	FlagSets func(ctx context.Context, request Request) ([][]string, error)
	// Vary returns base at another optimization level or on another processor, or nil if the build
	// lacks that. Vary is nil for a tool that is not varied so.
	Vary func(ctx context.Context, base Subject, v target.Variant, open Extend) (Subject, error)
}

// Request is what the command line, and the file if there is one, say about a tool's flags.
type Request struct {
	Target *target.Target // nil unless a configuration was named
	Given  []string       // on the command line
	// Triple and DataLayout are the file's.
	Triple, DataLayout string
	// Script returns the file's RUN lines, and tells the user which of them are not followed.
	Script func() *lit.Script
	// Open opens the build that is to be tested. The caller of FlagSets closes it.
	Open func(flags []string) (Subject, error)
}

// Extend opens a subject that has one flag more than another.
type Extend func(flag string) (Subject, error)

// Options say which build of a tool to test, and how.
type Options struct {
	Program     string // a path or a command; by default the newest on PATH
	HelperLLC   string // compiles what is needed to run the code, where code is run
	Flags       []string
	Timeout     time.Duration // for one function; 0 for the default
	KeepModules string        // a folder that gets a copy of each batch
	Thorough    bool          // apply every check to every case
	Notify      func(string)  // is told what the user should know, but is no error
}

// HangLimit is the time after which a part of a function that hangs a tool is taken to hang it too.
// The result of the reduction is replayed under the user's limit.
const HangLimit = time.Second

// SameAs returns the test of whether a failure, which may be nil, is the given one.
func SameAs(want *oracle.Failure) func(*oracle.Failure) bool {
	symptom := fingerprint.Symptom(want)
	return func(got *oracle.Failure) bool {
		if got == nil || fingerprint.Symptom(got) != symptom && !unmasks(got.Rule, want.Rule) {
			return false
		}
		return got.Pass == want.Pass || got.Pass == "" || want.Pass == ""
	}
}

// unmasks reports whether a failure may be what another becomes without the write that hides a wrong or lost one.
// Reduction then ends at the plain form of a bug, which is the known one.
func unmasks(plain, hidden oracle.Rule) bool {
	return hidden == oracle.WrongWrite &&
		(plain == oracle.WrongMemory || plain == oracle.VolatileChanged || plain == oracle.AtomicChanged)
}

// Try returns the variant of s that has the flags, and its verdict on c.
// If the tool refuses the flags, the variant is nil and the verdict is a skip.
func Try(ctx context.Context, s Subject, flags []string, c ir.Case) (Subject, oracle.Verdict) {
	variant, err := s.With(ctx, flags)
	if err != nil {
		return nil, oracle.Verdict{Skip: err.Error()}
	}
	verdicts, err := variant.Check(ctx, []ir.Case{c})
	if err != nil {
		return nil, oracle.Verdict{Skip: err.Error()}
	}
	return variant, verdicts[0]
}
