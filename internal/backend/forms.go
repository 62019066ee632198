package backend

import (
	"fmt"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

var (
	irForm = form[*ir.Func]{
		builder: "input", verify: ir.Verify, lower: oracle.FromIR,
		build: func(f *ir.Func, _ target.Target) (*ir.Func, error) { return f.Clone(), nil },
	}
	dagForm = form[*dag.Func]{
		builder: "build-dag", build: dag.Build, unsupported: dag.ErrUnsupported, verify: dag.Verify, dot: (*dag.Func).Dot,
		lower: func(f *dag.Func, _ target.Target) (*oracle.Program, error) { return oracle.FromDAG(f) },
	}
	mirForm = form[*mir.Func]{
		builder: "translate-mir", build: mir.Translate, unsupported: mir.ErrUnsupported, verify: mir.Verify,
		lower: func(f *mir.Func, _ target.Target) (*oracle.Program, error) { return oracle.FromMIR(f) },
	}
)

// BuiltIn returns the built-in backend: the DAG with its combines, and machine IR with its passes.
func BuiltIn(t target.Target) *Subject {
	graph := &pipeline[*dag.Func]{form: dagForm}
	for _, p := range combine.DAGPasses() {
		graph.passes = append(graph.passes, pass[*dag.Func]{name: p.Name, run: p.Run})
	}
	machine := &pipeline[*mir.Func]{form: mirForm}
	for _, p := range combine.MIRPasses() {
		machine.passes = append(machine.passes, pass[*mir.Func]{p.Name, p.Run, p.ExpandsAtomics})
	}
	graph.recycle, machine.recycle = (*dag.Func).Recycle, (*mir.Func).Recycle
	return &Subject{"the built-in backend for " + t.Name, corpus.BuiltInSubject, t, []checker{graph, machine}}
}

// IRPass returns a user's pass over IR.
func IRPass(name string, t target.Target, run func(*ir.Func)) *Subject {
	return userPass(name, t, irForm, run, false)
}

// DAGPass returns a user's pass over the DAG.
func DAGPass(name string, t target.Target, run func(*dag.Func)) *Subject {
	return userPass(name, t, dagForm, run, false)
}

// MIRPass returns a user's pass over machine IR, which may expand atomics.
func MIRPass(name string, t target.Target, run func(*mir.Func)) *Subject {
	return userPass(name, t, mirForm, run, true)
}

func userPass[F fmt.Stringer](name string, t target.Target, on form[F], run func(F), expandsAtomics bool) *Subject {
	only := pass[F]{name, func(f F) bool { run(f); return true }, expandsAtomics}
	return &Subject{name, corpus.GoSubject, t, []checker{&pipeline[F]{on, []pass[F]{only}}}}
}
