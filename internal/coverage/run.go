package coverage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
)

// Request is one run of the tool.
type Request struct {
	Module []byte
	Flags  []string
	Limits proc.Command // without Args
	Watch  []Block
	// Programs lists, for each program of the module, the names of its functions. A block is credited to the
	// program that a function pass manager was last given. What module passes run is therefore credited to
	// the module's last function, and start-up to none. Batch sees to that.
	//
	// Without Programs the whole run counts as one program, which needs no symbols.
	Programs [][]string
	// Again plants the breakpoints anew for each function, so that every program gets all of its blocks.
	// Otherwise a block is credited only to the first that runs it, but for the entry of a pass manager.
	Again bool
}

// Trace is what a run did.
type Trace struct {
	Output []byte // nil unless the tool succeeded
	Result proc.Result
	// Blocks has the watched blocks of each program, once each, in the order in which they first ran.
	Blocks [][]Block
	// Unowned has those that ran for none of the programs.
	Unowned []Block
	// Stack has the return addresses in the build's code, the innermost first, if the tool crashed or aborted.
	Stack []Block
}

// ErrNoMarks is the error for Request.Programs with a build that exports too few symbols.
var ErrNoMarks = errors.New("the build has no symbols by which to tell one IR function from the next")

// Run gives the tool a module. That the tool fails is no error, and the trace goes up to that point.
// It prints no stack dump then.
func (b *Build) Run(ctx context.Context, r Request) (*Trace, error) {
	recording, err := b.Record(r.Watch, r.Programs, r.Again)
	if err != nil {
		return nil, err
	}
	command := r.Limits
	command.Env = slices.Concat(command.Env, recording.Env)
	output, result, err := b.workspace.Run(ctx, b.tool, r.Module, r.Flags, command)
	trace, readErr := recording.End()
	if err == nil && toolrun.IsOutsideTrouble(result) {
		err = result.Err(b.tool.Name)
	}
	if err := cmp.Or(err, readErr); err != nil {
		return nil, err
	}
	trace.Output, trace.Result = output, result
	return trace, nil
}

// A Recording is one run of the tool, which its caller starts.
type Recording struct {
	Env []string // to add to the tool's environment

	toolName string
	plan     string
	log      *os.File
	watch    []Block // sorted
	programs [][]string
}

// Record prepares a run, which must be ended. The arguments are as in a Request.
func (b *Build) Record(watch []Block, programs [][]string, again bool) (*Recording, error) {
	r := &Recording{toolName: b.tool.Name, watch: slices.Sorted(slices.Values(watch)), programs: programs}
	var err error
	if r.plan, err = b.writePlan(r.watch, programs != nil, again); err != nil {
		return nil, err
	}
	if r.log, err = b.newLog(); err != nil {
		return nil, errors.Join(fmt.Errorf("making a scratch file: %w", err), os.Remove(r.plan))
	}
	r.Env = []string{proc.Preload(b.library), planVariable + "=" + r.plan, logVariable + "=" + r.log.Name()}
	return r, nil
}

// End returns the blocks and the stack of the run.
func (r *Recording) End() (*Trace, error) {
	defer os.Remove(r.plan)
	defer os.Remove(r.log.Name())
	defer r.log.Close()
	records, err := readLog(r.log)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", r.toolName, err)
	}
	trace := &Trace{}
	trace.credit(records, r.programs, r.watch)
	return trace, nil
}

func (b *Build) writePlan(watch []Block, withMarks, again bool) (path string, err error) {
	for _, im := range b.images {
		if err := im.checkUnchanged(); err != nil {
			return "", err
		}
	}
	var symbols *symbolTable
	if withMarks {
		if symbols, err = b.symbols(); err != nil {
			return "", err
		}
		if len(symbols.marks) == 0 {
			return "", ErrNoMarks
		}
	}
	plan, err := b.encodePlan(watch, again, symbols)
	if err != nil {
		return "", err
	}
	return b.workspace.Write(".plan", plan)
}

func (t *Trace) credit(records []uint64, programs [][]string, watch []Block) {
	t.Blocks = make([][]Block, max(1, len(programs)))
	owners := map[uint64]*[]Block{}
	for i, names := range programs {
		for _, name := range names {
			owners[hashOf([]byte(name))&payloadMask] = &t.Blocks[i]
		}
	}
	current := &t.Unowned
	if programs == nil {
		current = &t.Blocks[0]
	}
	for _, record := range records {
		switch kind, payload := record&^payloadMask, record&payloadMask; {
		case kind == hitRecord:
			*current = append(*current, Block(payload))
		case kind == enteredRecord && owners[payload] != nil:
			current = owners[payload]
		case kind == enteredRecord:
			current = &t.Unowned
		case kind == frameRecord && payload != outsideImages:
			t.Stack = append(t.Stack, Block(payload))
		}
	}
	for i := range t.Blocks {
		t.Blocks[i] = firstHits(t.Blocks[i], watch)
	}
	t.Unowned = firstHits(t.Unowned, watch)
}

// firstHits drops repeats, since a pipeline comes back to a function after each module pass.
// It also drops the traps that are there only to tell functions apart.
func firstHits(hits, sortedWatch []Block) []Block {
	seen := make(map[Block]bool, len(hits))
	return slices.DeleteFunc(hits, func(block Block) bool {
		_, watched := slices.BinarySearch(sortedWatch, block)
		repeat := seen[block]
		seen[block] = true
		return repeat || !watched
	})
}
