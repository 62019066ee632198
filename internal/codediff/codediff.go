// Package codediff tells for which programs two builds of llc or opt give different code.
package codediff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
)

// Result is what the two builds made of one program.
type Result struct {
	// Compared is false if one of them ran out of time or memory, or is too old for the program.
	Compared bool
	// Diff leads from the baseline's code to the other's. It is empty if they are the same.
	Diff string
	// BothStop tells that each crashes on the program or refuses it.
	BothStop bool
	// IsLeftOut tells that the comparison had ended at another program's stall.
	IsLeftOut bool
}

// Extent says how far a comparison goes.
type Extent uint8

const (
	// Whole compares every program.
	Whole Extent = iota
	// UpToStall ends at the first program on which only the tested build runs out of time.
	// A patch that makes the tool hang often does so for many, and each costs the time limit.
	UpToStall
)

// A Comparer has two builds of a tool. It is safe for concurrent use.
type Comparer struct {
	workspace        *toolrun.Workspace
	baseline, tested *toolrun.Binary
	release          int // whose IR both read
}

// Open returns a Comparer, which must be closed.
func Open(ctx context.Context, baseline, tested string) (c *Comparer, err error) {
	c = new(Comparer)
	if c.baseline, err = toolrun.Identify(ctx, baseline); err != nil {
		return nil, err
	}
	if c.tested, err = toolrun.Identify(ctx, tested); err != nil {
		return nil, err
	}
	c.release = min(ir.NewestRelease, cmp.Or(c.baseline.Release, widelyRead), cmp.Or(c.tested.Release, widelyRead))
	if c.workspace, err = toolrun.NewWorkspace(nil); err != nil {
		return nil, err
	}
	c.workspace.ServesAtOnce = true
	return c, nil
}

// Close removes the scratch files.
func (c *Comparer) Close() error { return c.workspace.Close() }

// Compare gives the same modules to both builds, under the flags of a subject. It passes over a program that is nil.
func (c *Comparer) Compare(ctx context.Context, tested corpus.Subject, programs []*ir.Func, extent Extent) ([]Result, error) {
	var jobs []job
	results := make([]Result, len(programs))
	for i, f := range programs {
		if f != nil && f.MinRelease() <= c.release {
			jobs = append(jobs, newJob(i, f, tested.Class.MakesMachineCode()))
			results[i].IsLeftOut = true // until its turn
		}
	}
	for module := range slices.Chunk(jobs, moduleSize(tested.Class)) {
		baseline := compiler{Comparer: c, binary: c.baseline, subject: tested, outputs: map[int]output{}}
		if err := baseline.compile(ctx, module); err != nil {
			return nil, err
		}
		patched := compiler{Comparer: c, binary: c.tested, subject: tested, outputs: map[int]output{}}
		if extent == UpToStall {
			patched.mustNotStall = baseline.outputs
		}
		err := patched.compile(ctx, module)
		if stalled, isStall := errors.AsType[stallError](err); isStall {
			results[stalled.number] = Result{}
			break
		} else if err != nil {
			return nil, err
		}
		for _, j := range module {
			results[j.number] = resultOf(j.number, baseline.outputs, patched.outputs)
		}
	}
	return results, nil
}

func resultOf(number int, baseline, tested map[int]output) Result {
	before, hasBefore := baseline[number]
	after, hasAfter := tested[number]
	if !hasBefore || !hasAfter {
		return Result{}
	}
	return Result{Compared: true, Diff: before.diff(after), BothStop: before.stops && after.stops}
}

// moduleSize is small for llc, which goes through the whole module each time that it prints a function.
func moduleSize(class corpus.SubjectClass) int {
	if class.MakesMachineCode() {
		return 48
	}
	return 1024
}

// widelyRead is the release in whose spelling a build that tells no version gets its programs.
const widelyRead = 22

// output is what a build has printed for a program.
type output struct {
	stops               bool
	fellBack            bool
	ir                  string // of opt
	assembly, machineIR string // of llc
}

// code is an output without what depends on the rest of the module.
type code struct {
	instructions string
	operands     string // the memory operands of the machine IR
}

// diff shows the memory operands only where the instructions do not tell the two apart.
func (o output) diff(later output) string {
	if o == later { // as most are, and to read them would cost a fifth of the compiling
		return ""
	}
	c, other := o.code(), later.code()
	if c == other {
		return ""
	}
	before, after := c.instructions, other.instructions
	if before == after {
		before, after = c.operands, other.operands
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("baseline", []byte(before), "tested", []byte(after))), "\n")
	return hunks
}
