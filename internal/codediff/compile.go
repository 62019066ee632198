package codediff

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/regression"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
)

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
	// mustNotStall has the numbers of the jobs at which a stall ends all the work.
	mustNotStall map[int]output
}

// A stallError names the job at which the work has ended.
type stallError struct{ number int }

func (e stallError) Error() string { return fmt.Sprint("the tool stalls on program ", e.number) }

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
	number := jobs[culprit].number
	if _, endsWork := c.mustNotStall[number]; endsWork && result.Exceeded == proc.TimeLimit {
		return culprit, stallError{number}
	}
	if result.Exceeded == proc.NoLimit && !report.OutOfMemory {
		c.outputs[number] = output{stops: true}
	}
	return culprit, nil
}
