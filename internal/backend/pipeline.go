package backend

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// form is one representation of programs.
type form[F fmt.Stringer] struct {
	builder     string // the name of the stage that makes it from IR
	build       func(*ir.Func, target.Target) (F, error)
	unsupported error // what build wraps for a program that it does not take
	verify      func(F) error
	lower       func(F, target.Target) (*oracle.Program, error)
	dot         func(F) string // nil if it has no graph
	recycle     func(F)        // nil if a pass may have kept part of the program
}

type pass[F fmt.Stringer] struct {
	name           string
	run            func(F) (changed bool)
	expandsAtomics bool
}

// pipeline builds a form from IR and runs passes over it.
type pipeline[F fmt.Stringer] struct {
	form[F]
	passes []pass[F]
}

// progress is one program on its way through a pipeline.
type progress[F fmt.Stringer] struct {
	*pipeline[F]
	target    target.Target
	reference *oracle.Reference
	program   F
	stage     string
	rules     oracle.Rules
}

// check judges as seldom as it can: at the end, and before the rules are relaxed. Only a program
// that fails is taken through again and judged after every pass.
func (p *pipeline[F]) check(f *ir.Func, t target.Target, reference *oracle.Reference, v *oracle.Verdict) error {
	run := progress[F]{pipeline: p, target: t, reference: reference}
	failure, err := run.guarded(f, func() (*oracle.Failure, error) {
		changed := false
		for _, next := range p.passes {
			if next.expandsAtomics && changed && hasAtomics(f) {
				if failure, err := run.judge(); failure != nil || err != nil {
					return failure, err
				}
			}
			v.Probed = note(v.Probed, next.name)
			if run.apply(next) {
				v.Changed, changed = note(v.Changed, next.name), true
			}
		}
		return run.judge()
	})
	if failure == nil {
		if err == nil && p.recycle != nil {
			p.recycle(run.program)
		}
		return err
	}
	if found, ok := p.blame(f, t, reference, false); ok {
		failure = found.failure
	}
	if v.Failure == nil || failure.Rule.Kind().Outranks(v.Failure.Rule.Kind()) {
		v.Failure = failure
	}
	return nil
}

func hasAtomics(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Ordering != ir.NotAtomic || v.Op == ir.OpCall {
			return true
		}
	}
	return false
}

func (p *pipeline[F]) blame(f *ir.Func, t target.Target, reference *oracle.Reference, draw bool) (fault, bool) {
	run := progress[F]{pipeline: p, target: t, reference: reference}
	var found fault
	found.failure, _ = run.guarded(f, func() (*oracle.Failure, error) {
		if draw {
			found.before, found.after = corpus.Graph{Text: f.String()}, run.draw()
		}
		failure, err := run.judge()
		for i := 0; i < len(p.passes) && failure == nil && err == nil; i++ {
			if draw {
				found.before, found.after = found.after, corpus.Graph{}
			}
			run.apply(p.passes[i])
			if failure, err = run.judge(); draw {
				found.after = run.draw()
			}
		}
		return failure, err
	})
	return found, found.failure != nil
}

// guarded builds the program and calls rest. A panic in either is the current stage's crash.
func (r *progress[F]) guarded(f *ir.Func, rest func() (*oracle.Failure, error)) (failure *oracle.Failure, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = &oracle.Failure{Rule: oracle.CompilerCrash, Detail: fmt.Sprint("panic: ", cause), Log: string(debug.Stack())}
		}
		if failure != nil {
			failure.Pass = r.stage
		}
	}()
	r.stage = r.builder
	r.program, err = r.build(f, r.target)
	switch {
	case err == nil:
		return rest()
	case errors.Is(err, r.unsupported):
		return nil, &oracle.Undecided{Reason: "unsupported by " + r.builder, Detail: err.Error()}
	}
	return &oracle.Failure{Rule: oracle.CompilerCrash, Detail: err.Error()}, nil
}

func (r *progress[F]) apply(p pass[F]) (changed bool) {
	r.stage = p.name
	changed = p.run(r.program)
	if changed && p.expandsAtomics {
		r.rules = oracle.ExpandedAtomics
	}
	return changed
}

func (r *progress[F]) judge() (*oracle.Failure, error) {
	if broken := r.verify(r.program); broken != nil {
		return &oracle.Failure{Rule: oracle.Malformed, Detail: broken.Error()}, nil
	}
	after, err := r.lower(r.program, r.target)
	if err != nil {
		return nil, err
	}
	defer after.Recycle()
	return r.reference.Judge(after, r.rules), nil
}

func (r *progress[F]) draw() corpus.Graph {
	if r.verify(r.program) != nil {
		return corpus.Graph{} // the printers take a sound program for granted
	}
	graph := corpus.Graph{Text: r.program.String()}
	if r.dot != nil {
		graph.Dot = r.dot(r.program)
	}
	return graph
}
