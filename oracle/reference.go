package oracle

import (
	"cmp"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// Reference is an original program with what it does on its inputs: the standard that
// transformed programs are held to. It is not safe for concurrent use.
type Reference struct {
	program  *Program
	runs     []Run
	observed Outcome // reused by JudgeMachine
}

// Run is the original's run on an input for which it is defined.
type Run struct {
	Input   ir.Input
	Outcome *Outcome

	program  *Program
	steps    int
	accesses int
	options  []int // at each choice that it made
	script   []int // the options that it took, as in choices
	pointers []pointerSeen
	written  byteSet
	brief    bool // the trace, pointers and written are left out until they are needed
	// blursFloats is as in choices, for the reruns of this run.
	blursFloats bool
}

// NewReference runs a case's function on its inputs, and drops those that prove nothing.
// If none is left, the error is the *Undecided of the first.
func NewReference(c ir.Case, t target.Target) (*Reference, error) {
	return NewBriefReference(c, t, len(c.Inputs))
}

// NewBriefReference is NewReference for a caller that holds thousands of them and mostly compares
// values. It judges alike, but the outcomes after the first few runs have no Trace until a verdict needs it.
func NewBriefReference(c ir.Case, t target.Target, fullRuns int) (*Reference, error) {
	p, err := FromIR(c.Func, t)
	if err != nil {
		return nil, err
	}
	var moved *Program
	if t.Release != 0 && p.mayExposeAddresses() {
		if moved, err = lowerIR(c.Func, c.Func, t, otherPlacement); err != nil {
			return nil, err
		}
		defer moved.Recycle()
	}
	r := &Reference{program: p, runs: p.scratch.runs.Take(len(c.Inputs))[:0]}
	var first *Undecided
	for _, in := range c.Inputs {
		run, undecided := p.runOriginal(in, len(r.runs) >= fullRuns)
		if undecided == nil && moved != nil && !moved.agreesWith(&run) {
			undecided = &Undecided{Reason: "depends on the address of a global or a stack slot"}
		}
		if undecided == nil {
			r.runs = append(r.runs, run)
		} else if first == nil {
			first = undecided
		}
	}
	switch {
	case len(r.runs) > 0:
		return r, nil
	case first == nil:
		return nil, &Undecided{Reason: "has no input"}
	}
	return nil, first
}

// Recycle is as Program.Recycle. Afterwards the failures may be used, but not the runs.
func (r *Reference) Recycle() { r.program.Recycle() }

// Runs returns the runs on the defined inputs, in the order of the inputs.
func (r *Reference) Runs() []Run { return r.runs }

func (p *Program) runOriginal(in ir.Input, brief bool) (Run, *Undecided) {
	m := newMachine(p, in)
	defer m.release()
	m.notesPointers = !brief
	if m.run(); m.stopped != nil {
		return Run{}, m.stopped
	}
	run := Run{Input: in, program: p, steps: maxSteps - m.fuel, accesses: len(m.trace), options: m.choices.options, brief: brief}
	if brief {
		m.trace = m.trace[:0]
	} else {
		const usualRanges = 12
		run.pointers = p.scratch.pointers.Copy(m.pointers)
		run.written = byteSet(p.scratch.ranges.Take(usualRanges)[:0]).withAll(m.trace, isWrite)
	}
	run.Outcome = p.scratch.keep(m.view())
	return run, nil
}

// complete adds what a brief run has left out.
func (run *Run) complete() *Run {
	if run.brief {
		*run, _ = run.program.runOriginal(run.Input, false) // it was defined before
	}
	return run
}

// agreesWith reports whether p gives the values of run, with as many accesses.
func (p *Program) agreesWith(run *Run) bool {
	m := newMachine(p, run.Input)
	defer m.release()
	m.run()
	got := m.view()
	return m.stopped == nil && compareValues(run.Outcome, &got, false) == nil && len(got.Trace) == run.accesses
}

// mayExposeAddresses reports whether the program has objects of its own, and a way to turn a pointer into data.
func (p *Program) mayExposeAddresses() bool {
	owns, exposes := len(p.globals.list) > 0, false
	for i := range p.steps {
		switch s := &p.steps[i]; s.op {
		case ir.OpAlloca:
			owns = true
		case ir.OpPtrToInt, ir.OpICmp, ir.OpPtrMask, ir.OpRet, ir.OpStore, ir.OpMaskedStore, ir.OpVPStore, ir.OpScatter:
			exposes = exposes || len(s.args) > 0 && (s.args[0].typ.IsPtr() || s.args[0].typ.IsAggregate())
		case ir.OpAtomicRMW, ir.OpCmpXchg:
			exposes = exposes || s.args[1].typ.IsPtr()
		}
	}
	return owns && exposes || slices.ContainsFunc(p.globals.list, func(g global) bool { return namesGlobal(g.variable.Init) })
}

func namesGlobal(v *ir.Value) bool {
	return v != nil && (v.Global != nil || slices.ContainsFunc(v.Args, namesGlobal))
}

// blame completes a failure with its evidence, the original's side of it unless it has that already.
func (run *Run) blame(f *Failure, observed *Outcome) *Failure {
	f.Input, f.Expected, f.Observed = new(run.Input), cmp.Or(f.Expected, run.Outcome).clone(), observed
	return f
}
