// Package codediff tells for which programs two builds of llc or opt give different code.
package codediff

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/regression"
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
}

// A Comparer has two builds of a tool. It is safe for concurrent use.
type Comparer struct {
	workspace *toolrun.Workspace
	builds    [2]*toolrun.Binary // the baseline first
	release   int                // whose IR both read
}

// Open returns a Comparer, which must be closed.
func Open(ctx context.Context, baseline, tested string) (c *Comparer, err error) {
	c = &Comparer{release: ir.NewestRelease}
	for i, name := range []string{baseline, tested} {
		if c.builds[i], err = toolrun.Identify(ctx, name); err != nil {
			return nil, err
		}
		c.release = min(c.release, cmp.Or(c.builds[i].Release, widelyRead))
	}
	c.workspace, err = toolrun.NewWorkspace(nil)
	return c, err
}

// Close removes the scratch files.
func (c *Comparer) Close() error { return c.workspace.Close() }

// Compare gives the same modules to both builds, under the flags of a subject. It passes over a program that is nil.
func (c *Comparer) Compare(ctx context.Context, tested corpus.Subject, programs []*ir.Func) ([]Result, error) {
	var jobs []job
	for i, f := range programs {
		if f != nil && f.MinRelease() <= c.release {
			jobs = append(jobs, newJob(i, f, tested.Class.MakesMachineCode()))
		}
	}
	results := make([]Result, len(programs))
	for module := range slices.Chunk(jobs, moduleSize(tested.Class)) {
		var outputs [2]map[int]output
		for i, binary := range c.builds {
			outputs[i] = map[int]output{}
			one := compiler{Comparer: c, binary: binary, subject: tested, outputs: outputs[i]}
			if err := one.compile(ctx, module); err != nil {
				return nil, err
			}
		}
		for number, before := range outputs[0] {
			if after, found := outputs[1][number]; found {
				results[number] = Result{Compared: true, Diff: before.diff(after), BothStop: before.stops && after.stops}
			}
		}
	}
	return results, nil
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

// job is a program whose symbols begin with its number, by which its parts are found in the output.
type job struct {
	number   int
	function *ir.Func
}

func newJob(number int, f *ir.Func, forBackend bool) job {
	f = regression.Function(f, forBackend)
	funcs, globals := f.Uses()
	for i, used := range funcs {
		used.Name = fmt.Sprintf("program%d_f%d", number, i)
	}
	for i, g := range globals {
		g.Name = fmt.Sprintf("program%d_g%d", number, i)
	}
	return job{number, f}
}

type compiler struct {
	*Comparer
	binary  *toolrun.Binary
	subject corpus.Subject
	outputs map[int]output // by the job's number
}

func (c *compiler) compile(ctx context.Context, jobs []job) error {
	return toolrun.AroundCulprits(ctx, jobs, c.attempt)
}

func (c *compiler) attempt(ctx context.Context, jobs []job) (culprit int, err error) {
	funcs := make([]*ir.Func, len(jobs))
	for i, j := range jobs {
		funcs[i] = j.function
	}
	// This is enough for a build with assertions. A program that takes longer is left to the usual checks.
	const forOne, forEach = 2 * time.Second, 10 * time.Millisecond
	forAll := forEach * time.Duration(len(jobs))
	flags, read := c.subject.Flags, readIR
	limits := proc.Command{Patience: forOne + forAll, MaxOutput: 256 << 20, LastWords: true}
	if c.subject.Class.MakesMachineCode() {
		flags, read = append(slices.Clip(flags), printMachineIR(flags)), readAssembly
		limits.Patience, limits.Startup, limits.IsProgress = forOne, forAll, beginsMachineCode
	}
	text, result, err := c.workspace.Run(ctx, c.binary, ir.Print(c.release, funcs...), flags, limits)
	switch {
	case err != nil:
		return 0, err
	case result.OK():
		maps.Copy(c.outputs, read(string(text), string(result.Stderr)))
		return toolrun.NoCulprit, nil
	case toolrun.IsOutsideTrouble(result):
		return 0, result.Err(c.binary.Name)
	}
	report := toolrun.ReadFailure(c.subject.Class.Tool(), result, limits.Patience)
	named := numberOf(report.Function)
	culprit = slices.IndexFunc(jobs, func(j job) bool { return len(jobs) == 1 || j.number == named })
	if culprit < 0 {
		return toolrun.NoCulprit, toolrun.InHalves(ctx, jobs, c.compile)
	}
	if result.Exceeded == proc.NoLimit && !report.OutOfMemory {
		c.outputs[jobs[culprit].number] = output{stops: true}
	}
	return culprit, nil
}
