// Package footprint records what llc or opt did when it failed: the basic blocks that tell the failing
// programs from the passing ones. Suspects are named from them, and a cause is known by them when it comes again.
//
// Programs that pass usually run the faulty code too, so no subtraction of coverage isolates it. Instead
// each block of the failing program is scored against variants of that program, and against ordinary ones.
package footprint

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/memfuzz/memfuzz/internal/coverage"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Footprint is the way of one reduced failure through a build.
type Footprint struct {
	// Blocks are in the order in which they first ran, less those that nearly every program runs.
	Blocks []Scored
	Marks  Marks
	// Stack has the return addresses, the innermost first, if the tool crashed or hung.
	Stack  []coverage.Block
	IsHang bool
	// Routine has the functions that run for an empty function too: the pass managers and dispatchers.
	Routine map[coverage.Block]bool
}

// Scored is a block with its Ochiai coefficient. That is 1 if all the failing programs run it, and no others.
type Scored struct {
	Block coverage.Block
	Score float64
}

// ordinaryWeight is how many variants an ordinary program counts for. Variants that pass often run the faulty
// code too, but ordinary programs seldom do.
const ordinaryWeight = 4

// A Taker takes footprints. It is safe for concurrent use.
type Taker struct {
	Builds *coverage.Builds

	mu          sync.Mutex
	backgrounds map[string]*background // by command line
}

// BuildOf returns the build that a subject runs. An error says why there can be no coverage of it.
func BuildOf(ctx context.Context, builds *coverage.Builds, s subject.Subject) (*coverage.Build, error) {
	tested := s.Describe()
	return builds.Open(ctx, coverage.Options{
		Tool: tested.Class.Tool(), Program: tested.Command(), HelperLLC: s.Opened().HelperLLC,
	})
}

func (t *Taker) runner(ctx context.Context, s subject.Subject, failure *oracle.Failure) (*runner, error) {
	build, err := BuildOf(ctx, t.Builds, s)
	return newRunner(build, s, failure), err
}

func (t *Taker) backgroundOf(s subject.Subject) *background {
	key := s.Describe().Command() + " " + strings.Join(s.Flags(), " ")
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.backgrounds == nil {
		t.backgrounds = map[string]*background{}
	}
	if t.backgrounds[key] == nil {
		t.backgrounds[key] = new(background)
	}
	return t.backgrounds[key]
}

// Take returns the footprint of a small failing program. If that was reduced from another, no block is a mark that
// the other does not run: much code is rare only because few programs are so small.
func (t *Taker) Take(ctx context.Context, s subject.Subject, f subject.Failing, unreduced *ir.Func) (*Footprint, error) {
	r, err := t.runner(ctx, s, f.Failure)
	if err != nil {
		return nil, err
	}
	ordinary := t.backgroundOf(s)
	path, err := r.pathOf(ctx, f.Case.Func, ordinary.isCommon)
	if err != nil {
		return nil, err
	}
	taken := &Footprint{Stack: path.stack, IsHang: f.Failure.Rule == oracle.CompilerHang, Routine: path.routine}
	programs, err := ordinary.measure(ctx, r, path.blocks)
	if err != nil {
		return nil, err
	}
	blocks := slices.DeleteFunc(path.blocks, ordinary.isCommon)
	failing, passing, err := judgeVariants(ctx, s, f)
	if err != nil {
		return nil, err
	}
	if r.stops {
		unreduced = nil
	} else if unreduced != nil {
		failing = append(failing, unreduced)
	}
	covered, err := r.blocksOfEach(ctx, slices.Concat(failing, passing), blocks)
	if err != nil {
		return nil, err
	}
	const nearlyAll, few = 0.9, 0.15
	failingHits, passingHits := hitsIn(covered[:len(failing)]), hitsIn(covered[len(failing):])
	mayMark := setOf(blocks)
	if unreduced != nil {
		mayMark = setOf(covered[len(failing)-1])
	}
	var candidates []Scored
	for _, block := range blocks {
		// The failing program itself is no variant.
		hits, failures, usual := float64(failingHits[block]+1), float64(len(failing)+1), float64(ordinary.hitsOf(block))
		scored := Scored{block, hits / math.Sqrt(failures*(hits+float64(passingHits[block])+ordinaryWeight*usual))}
		taken.Blocks = append(taken.Blocks, scored)
		if mayMark[block] && hits >= nearlyAll*failures && usual <= few*float64(programs) {
			candidates = append(candidates, scored)
		}
	}
	taken.Marks = marksOf(candidates)
	return taken, nil
}

func hitsIn(covered [][]coverage.Block) map[coverage.Block]int {
	hits := map[coverage.Block]int{}
	for _, block := range slices.Concat(covered...) {
		hits[block]++
	}
	return hits
}

// Stack returns the return addresses at which the tool crashes, the innermost first. It costs one run.
func (t *Taker) Stack(ctx context.Context, s subject.Subject, f subject.Failing) ([]coverage.Block, error) {
	r, err := t.runner(ctx, s, f.Failure)
	if err != nil {
		return nil, err
	}
	trace, err := r.run(ctx, []*ir.Func{f.Case.Func}, nil, false)
	if err != nil {
		return nil, err
	}
	return trace.Stack, nil
}

// Runs returns those of the watched blocks that each program runs. The tool must get through all of them.
func (t *Taker) Runs(
	ctx context.Context, s subject.Subject, programs []*ir.Func, watch []coverage.Block,
) ([][]coverage.Block, error) {
	r, err := t.runner(ctx, s, nil)
	if err != nil {
		return nil, err
	}
	return r.blocksOfEach(ctx, programs, watch)
}
