package llvm

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/memfuzz/memfuzz/ir"
)

// An llc that crashes leaves no output, so all that it had compiled must be compiled again.
// The functions that resemble earlier culprits therefore get a small module of their own.

// A form is an operation with those of its properties that decide whether a backend can handle it.
type form struct {
	op     ir.Op
	flags  ir.Flags
	rmw    ir.RMW
	atomic bool
	lane   ir.Type
	class  vectorClass
}

// anyOddWidth stands for the integers that a backend must widen or split. Each alone is too rare to learn from.
var anyOddWidth = ir.Int(24)

type vectorClass uint8

const (
	scalar vectorClass = iota
	evenVector
	oddVector
	scalableVector
)

func classOf(t ir.Type) vectorClass {
	switch n := t.Lanes(); {
	case t.IsScalable():
		return scalableVector
	case !t.IsVector():
		return scalar
	case n == 1 || n&(n-1) != 0:
		return oddVector
	}
	return evenVector
}

// formsOf describes each instruction twice, by its flags and by its type, so that one culprit speaks for many.
func formsOf(funcs []*ir.Func) []form {
	var forms []form
	for _, f := range funcs {
		for v := range f.Instrs() {
			t := v.AccessType()
			if t == ir.Void {
				t = v.Type
			}
			flags := v.Flags & (ir.Volatile | ir.NonTemporal | ir.Weak)
			byFlags, byType := form{op: v.Op, flags: flags, rmw: v.RMW}, form{op: v.Op, atomic: v.Ordering != ir.NotAtomic, class: classOf(t)}
			switch width := t.LaneBits(); {
			case width&(width-1) != 0:
				byType.lane = anyOddWidth
			case !t.IsAggregate():
				byType.lane = t.Lane()
			}
			for _, form := range []form{byFlags, byType} {
				if !slices.Contains(forms, form) {
					forms = append(forms, form)
				}
			}
		}
	}
	return forms
}

// compileByRisk is compile for jobs that llc has not seen.
func (b *batch) compileByRisk(ctx context.Context, jobs []*job) error {
	if b.focus != Sampled {
		return b.compile(ctx, jobs) // variants of one failure teach nothing about other programs
	}
	for _, j := range jobs {
		j.forms = formsOf(j.traits.funcs)
	}
	risky, rest := b.risks.split(jobs)
	for _, module := range append(inModules(risky), inModules(rest)...) {
		if err := b.keepModule(module); err != nil {
			return err
		}
		if err := b.compile(ctx, module); err != nil {
			return err
		}
	}
	b.risks.note(jobs)
	return nil
}

// inModules divides jobs evenly. In a larger module, the rare crash would waste more than a process costs.
func inModules(jobs []*job) [][]*job {
	const most = 900
	modules := len(jobs)/most + 1
	return slices.Collect(slices.Chunk(jobs, len(jobs)/modules+1))
}

// risks counts, for each form, the functions that had it and those of them on which llc failed.
type risks struct {
	mu      sync.Mutex
	counts  map[form]riskCount
	stalled atomic.Bool // llc has run out of time
}

type riskCount struct{ seen, failed int }

// split returns the jobs that are likely to stop llc, and the others.
func (r *risks) split(jobs []*job) (risky, rest []*job) {
	// At this rate a crash among the rest wastes about as much as a second process costs.
	const oneIn = 40
	r.mu.Lock()
	defer r.mu.Unlock()
	// A rare form is risky until it has proved otherwise, since the generators make known crashes rare.
	isRisky := func(f form) bool { return (r.counts[f].failed+1)*oneIn > r.counts[f].seen }
	for _, j := range jobs {
		if slices.ContainsFunc(j.forms, isRisky) {
			risky = append(risky, j)
		} else {
			rest = append(rest, j)
		}
	}
	return risky, rest
}

// note learns from jobs that have just been compiled.
func (r *risks) note(jobs []*job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range jobs {
		for _, f := range j.forms {
			count := r.counts[f]
			count.seen++
			if j.verdict.Failure != nil {
				count.failed++
			}
			r.counts[f] = count
		}
	}
}
