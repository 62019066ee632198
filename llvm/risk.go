package llvm

import (
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/memfuzz/memfuzz/ir"
)

// An llc that crashes leaves no output, so all that it had compiled must be compiled again.
// The functions that resemble earlier culprits therefore get a small module of their own.

// A form is an operation with those of its properties that decide whether a backend can handle it.
// It fills one word, which makes it quick to compare.
type form struct {
	flags  ir.Flags
	op     ir.Op
	rmw    ir.RMW
	atomic bool
	kind   ir.Kind // of a lane
	width  uint8   // of a lane, in bits
	class  vectorClass
}

// anyOddWidth stands for the integers that a backend must widen or split. Each alone is too rare to learn from.
const anyOddWidth = 24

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
	forms := make([]form, 0, 64)
	for _, f := range funcs {
		for v := range f.Instrs() {
			t := v.AccessType()
			if t == ir.Void {
				t = v.Type
			}
			flags := v.Flags & (ir.Volatile | ir.NonTemporal | ir.Weak)
			byFlags, byType := form{op: v.Op, flags: flags, rmw: v.RMW}, form{op: v.Op, atomic: v.Ordering != ir.NotAtomic, class: classOf(t)}
			if byType.kind, byType.width = t.Kind(), uint8(t.LaneBits()); bits.OnesCount(uint(t.LaneBits())) > 1 {
				byType.width = anyOddWidth
			}
			for _, form := range []form{byFlags, byType} {
				if !slices.Contains(forms, form) {
					forms = append(forms, form)
				}
			}
		}
	}
	return slices.Clone(forms)
}

// compileByRisk is compile for jobs that llc has not seen.
func (b *batch) compileByRisk(ctx context.Context, jobs []*job) error {
	if b.focus != Sampled {
		return b.compile(ctx, jobs) // variants of one failure teach nothing about other programs
	}
	risky, rest := b.risks.split(jobs)
	hasCrashed := b.risks.hasCrashed()
	for _, j := range risky {
		// A crash under a watcher costs a further run, so what has often crashed goes unwatched.
		j.wasWatched = hasCrashed
	}
	riskySize, size := b.risks.moduleSizes(b.watcher != nil)
	for _, module := range append(inModules(risky, riskySize), inModules(rest, size)...) {
		if err := b.keepModule(module); err != nil {
			return err
		}
		if err := b.compile(ctx, module); err != nil {
			return err
		}
	}
	b.risks.note(risky, rest)
	return nil
}

// inModules divides jobs evenly.
func inModules(jobs []*job, most int) [][]*job {
	modules := len(jobs)/most + 1
	return slices.Collect(slices.Chunk(jobs, len(jobs)/modules+1))
}

// risks counts, for each form, the functions that had it and those of them on which llc failed.
type risks struct {
	mu          sync.Mutex
	counts      map[form]riskCount
	risky, rest riskCount   // by how split had taken the functions
	stalled     atomic.Bool // llc has run out of time
}

type riskCount struct{ seen, failed int }

func (c riskCount) with(j *job) riskCount {
	if c.seen++; j.verdict.Failure != nil {
		c.failed++
	}
	return c
}

// moduleSize balances the cost of more processes against the half of a module that each crash wastes.
// Starting llc costs as much as compiling start functions.
func (c riskCount) moduleSize(start float64) int {
	const assumed, largest = 500, 900 // one crash in so many functions is assumed at first
	crashEvery := float64(c.seen+assumed) / float64(c.failed+1)
	return min(int(math.Sqrt(2*start*crashEvery)), largest)
}

func (r *risks) hasCrashed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.risky.failed+r.rest.failed > 0
}

func (r *risks) moduleSizes(isWatched bool) (risky, rest int) {
	const start, watchedStart = 10, 30
	r.mu.Lock()
	defer r.mu.Unlock()
	if isWatched {
		return r.risky.moduleSize(start), r.rest.moduleSize(watchedStart)
	}
	return r.risky.moduleSize(start), r.rest.moduleSize(start)
}

// split returns the jobs that are likely to stop llc, and the others.
func (r *risks) split(jobs []*job) (risky, rest []*job) {
	// At this rate a crash among the rest wastes about as much as a second process costs.
	const oneIn = 40
	r.mu.Lock()
	defer r.mu.Unlock()
	inHand := map[form]int{}
	for _, j := range jobs {
		for _, f := range j.forms {
			inHand[f]++
		}
	}
	// A rare kind of access is risky until it has proved otherwise, since the generators make known crashes rare.
	maps.DeleteFunc(inHand, func(f form, n int) bool {
		if count := r.counts[f]; count.failed > 0 {
			return (count.failed+1)*oneIn <= count.seen
		}
		return f.op.IsPure() || r.counts[f].seen+n >= oneIn
	})
	for _, j := range jobs {
		if slices.ContainsFunc(j.forms, func(f form) bool { return inHand[f] > 0 }) {
			risky = append(risky, j)
		} else {
			rest = append(rest, j)
		}
	}
	return risky, rest
}

// note learns from jobs that have just been compiled.
func (r *risks) note(risky, rest []*job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count(&r.risky, risky)
	r.count(&r.rest, rest)
}

func (r *risks) count(total *riskCount, jobs []*job) {
	for _, j := range jobs {
		*total = total.with(j)
		for _, f := range j.forms {
			r.counts[f] = r.counts[f].with(j)
		}
	}
}
