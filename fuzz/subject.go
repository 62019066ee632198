// Package fuzz puts a subject under test: the built-in backend, a pass of your own, an llc
// opened with package llvm, or an opt opened with package opt.
//
// Make a Subject, then give it to Test for go test, to Fuzz for go test -fuzz, or to Property for
// gopter. A failure is reduced and exported to the folder that $MEMFUZZ_OUT names, by default
// memfuzz-out, and the test's output says where the files are. $MEMFUZZ_KNOWN names a folder of
// known bugs to use in place of the embedded one.
package fuzz

import (
	"context"
	"fmt"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// Subject is something that transforms programs. An *llvm.Compiler is one, and so is an *opt.Optimizer.
type Subject interface {
	Name() string
	Target() target.Target
	// Check transforms each case and judges the result. An error is the environment's, never a finding.
	Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error)
}

// BuiltIn returns the built-in combiner and builder, working for t.
func BuiltIn(t target.Target) Subject {
	return subjectFor("built-in", t, func() Subject { return backend.BuiltIn(t) })
}

// IRPass returns a pass that changes a function in place. It must keep atomic accesses as they are.
func IRPass(name string, t target.Target, pass func(*ir.Func)) Subject {
	return subjectFor(name, t, func() Subject { return backend.IRPass(name, t, pass) })
}

// DAGPass returns a pass that changes a newly built DAG in place. It must keep atomic accesses as they are.
func DAGPass(name string, t target.Target, pass func(*dag.Func)) Subject {
	return subjectFor(name, t, func() Subject { return backend.DAGPass(name, t, pass) })
}

// MIRPass returns a pass that changes newly translated machine IR in place.
// Atomic accesses are judged by their effect, so it may expand them.
func MIRPass(name string, t target.Target, pass func(*mir.Func)) Subject {
	return subjectFor(name, t, func() Subject { return backend.MIRPass(name, t, pass) })
}

// inDetail returns s with all that its kind can tell the generator and triage.
func inDetail(s Subject) subject.Subject {
	switch s := s.(type) {
	case *llvm.Compiler:
		return llc.Subject(s)
	case subject.Wrapper:
		return s.Unwrap()
	}
	return subject.InProcess(s)
}

// subjectFor calls create if t is usable. Otherwise it returns a subject whose every use is an error that says why.
func subjectFor(name string, t target.Target, create func() Subject) Subject {
	fallback := unusable{name, t}
	if validate(fallback) != nil {
		return fallback
	}
	return create()
}

// unusable is a subject whose target fails validate.
type unusable struct {
	name   string
	target target.Target
}

func (u unusable) Name() string          { return u.name }
func (u unusable) Target() target.Target { return u.target }

func (u unusable) Check(context.Context, []ir.Case) ([]oracle.Verdict, error) {
	return nil, validate(u)
}

// validate returns an error if programs can be neither made nor judged for s's target.
func validate(s Subject) error {
	if err := (gen.Config{Target: s.Target()}).Validate(); err != nil {
		return fmt.Errorf("%s: %w", s.Name(), err)
	}
	return nil
}
