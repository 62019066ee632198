// Package backend runs Go passes, the built-in ones or a user's, as a subject under test.
package backend

import (
	"context"
	"errors"
	"slices"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// Subject takes each program through one or more pipelines. It is safe for concurrent use if its passes are.
type Subject struct {
	name      string
	class     corpus.SubjectClass
	target    target.Target
	pipelines []checker
}

// checker is a pipeline, whatever form of program it works on.
type checker interface {
	// check adds what it finds to the verdict. The error is an *oracle.Undecided.
	check(f *ir.Func, t target.Target, reference *oracle.Reference, v *oracle.Verdict) error
	// blame finds the first stage after which the program is wrong.
	blame(f *ir.Func, t target.Target, reference *oracle.Reference, draw bool) (fault, bool)
	stages(f *ir.Func, t target.Target) []Stage
}

// fault is a failure with the program on each side of the stage that caused it.
type fault struct {
	failure       *oracle.Failure
	before, after corpus.Graph
}

// Name says what is under test.
func (s *Subject) Name() string { return s.name }

// Class tells the built-in backend from a user's pass.
func (s *Subject) Class() corpus.SubjectClass { return s.class }

// Target returns the machine that the passes work for.
func (s *Subject) Target() target.Target { return s.target }

// Check returns a verdict for each case. It fails only if ctx ends.
func (s *Subject) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	verdicts := make([]oracle.Verdict, len(cases))
	for i, c := range cases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if undecided, ok := errors.AsType[*oracle.Undecided](s.check(c, &verdicts[i])); ok {
			verdicts[i].Skip, verdicts[i].SkipDetail = undecided.Reason, undecided.Detail
		}
	}
	return verdicts, nil
}

// check returns an error if no pipeline could judge the case.
func (s *Subject) check(c ir.Case, v *oracle.Verdict) error {
	reference, err := oracle.NewReference(c, s.target)
	if err != nil {
		return err
	}
	defer reference.Recycle()
	refusals := make([]error, 0, 2)
	for _, p := range s.pipelines {
		if err := p.check(c.Func, s.target, reference, v); err != nil {
			refusals = append(refusals, err)
		}
	}
	reference.NoteDoubts(v)
	if len(refusals) == len(s.pipelines) {
		return refusals[0]
	}
	return nil
}

// Graphs draws a failing case before and after the pass at fault.
func (s *Subject) Graphs(c ir.Case, pass string) (before, after corpus.Graph) {
	reference, err := oracle.NewReference(c, s.target)
	if err != nil {
		return before, after
	}
	for _, p := range s.pipelines {
		if found, ok := p.blame(c.Func, s.target, reference, true); ok && found.failure.Pass == pass {
			return found.before, found.after
		}
	}
	return before, after
}

// note adds a name to a set. It makes room for every pass at once, since each program comes through here.
func note(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(slices.Grow(names, max(0, 16-len(names))), name)
}
