package footprint

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/memfuzz/memfuzz/internal/coverage"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// A runner takes the coverage of programs under the flags of one subject.
type runner struct {
	build    *coverage.Build
	subject  subject.Subject
	backend  bool
	patience time.Duration
	stops    bool // the tool crashes or hangs on the failing program
}

// newRunner takes a nil failure for programs that the tool gets through.
func newRunner(build *coverage.Build, s subject.Subject, failure *oracle.Failure) *runner {
	// Breakpoints make a batch several times slower, and an unoptimized build is slow already.
	const usualPatience, hangPatience = time.Minute, 3 * subject.HangLimit
	r := &runner{build: build, subject: s, backend: s.Describe().Class.MakesMachineCode(), patience: usualPatience}
	if failure == nil {
		return r
	}
	if failure.Rule == oracle.CompilerHang {
		r.patience = max(s.Opened().Timeout, hangPatience)
	}
	r.stops = stopsTool(failure)
	return r
}

// A path is the way of one program through the tool.
type path struct {
	blocks []coverage.Block // that an empty function does not run, in order
	stack  []coverage.Block // where the tool stopped, if it did
	// routine has the functions that run for an empty function too: the pass managers and dispatchers.
	routine map[coverage.Block]bool
}

// givesUp matches the functions with which LLVM begins to report a fatal error.
var givesUp = regexp.MustCompile(
	`^llvm::(report_fatal|report(Fatal|GISelFailure|Invalid)|llvm_unreachable|SelectionDAGISel::CannotYetSelect)`)

// GivesUp reports whether a function of that name only reports an error that another has met.
func GivesUp(name string) bool { return givesUp.MatchString(name) }

// pathOf first finds the functions that f reaches, so that only those need be decoded.
// It leaves out the blocks that isCommon names, since a breakpoint costs only if it is hit.
func (r *runner) pathOf(ctx context.Context, f *ir.Func, isCommon func(coverage.Block) bool) (path, error) {
	entries, err := r.trace(ctx, f, r.build.Entries(), true)
	if err != nil {
		return path{}, err
	}
	p := path{stack: entries.Stack, routine: setOf(entries.Unowned)}
	var watch []coverage.Block
	for _, function := range entries.Blocks[0] {
		blocks, err := r.build.BlocksOf(function)
		if err != nil {
			return path{}, err
		}
		watch = append(watch, blocks...)
	}
	blocks, err := r.trace(ctx, f, slices.DeleteFunc(watch, isCommon), false)
	if err != nil {
		return path{}, err
	}
	common := setOf(blocks.Unowned)
	p.blocks = slices.DeleteFunc(blocks.Blocks[0], func(block coverage.Block) bool { return common[block] })
	// Only the failing program runs the code that prints its error, which is no reason to suspect that.
	isError := func(block coverage.Block) bool { return GivesUp(r.build.Name(block)) }
	if !r.stops {
		return p, nil
	}
	if end := slices.IndexFunc(p.blocks, isError); end >= 0 {
		p.blocks = p.blocks[:end]
	}
	return p, nil
}

// trace runs the failing program. Unowned has what an empty function runs.
func (r *runner) trace(ctx context.Context, f *ir.Func, watch []coverage.Block, again bool) (*coverage.Trace, error) {
	trace, err := r.run(ctx, []*ir.Func{f}, watch, again)
	switch {
	case err != nil:
		return nil, err
	case !trace.Result.OK() && !r.stops:
		return nil, r.unexpected(trace)
	case r.backend:
		return trace, nil
	}
	empty, err := r.run(ctx, nil, watch, false)
	if err != nil {
		return nil, err
	}
	trace.Unowned = empty.Blocks[0]
	return trace, nil
}

// blocksOfEach returns the watched blocks of programs that the tool gets through.
func (r *runner) blocksOfEach(
	ctx context.Context, funcs []*ir.Func, watch []coverage.Block,
) (blocks [][]coverage.Block, err error) {
	size := 1
	if r.backend {
		size = max(1, len(funcs))
	}
	for batch := range slices.Chunk(funcs, size) {
		trace, err := r.run(ctx, batch, watch, true)
		if err != nil {
			return nil, err
		}
		if !trace.Result.OK() {
			return nil, r.unexpected(trace)
		}
		blocks = append(blocks, trace.Blocks...)
	}
	return blocks, nil
}

func (r *runner) unexpected(trace *coverage.Trace) error {
	return fmt.Errorf("under coverage, %w", trace.Result.Err(r.subject.Describe().Command()))
}

// run tells the programs of a backend apart. An optimizer's module passes work on all of them at once,
// so its whole run counts as one program.
func (r *runner) run(
	ctx context.Context, funcs []*ir.Func, watch []coverage.Block, again bool,
) (*coverage.Trace, error) {
	request := coverage.Request{
		Flags: r.subject.Flags(), Watch: watch, Again: again, Limits: proc.Command{Patience: r.patience, LastWords: true},
	}
	request.Module, request.Programs = coverage.Batch(r.subject.Target().Release, funcs)
	if !r.backend {
		request.Programs = nil
	} else if r.subject.Target().NotRun == "" {
		request.Flags = append(request.Flags, "-filetype=obj") // as when the failure was seen
	}
	return r.build.Run(ctx, request)
}

func setOf(blocks []coverage.Block) map[coverage.Block]bool {
	set := make(map[coverage.Block]bool, len(blocks))
	for _, block := range blocks {
		set[block] = true
	}
	return set
}
