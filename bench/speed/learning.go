package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// yield is what timed runs achieved.
type yield struct {
	programs int
	fired    int // a transform counts once for each program that it changed
	kinds    int // of output: distinct sets of rewrites
	failing  int
	causes   int
}

func (y yield) plus(z yield) yield {
	return yield{y.programs + z.programs, y.fired + z.fired, y.kinds + z.kinds, y.failing + z.failing, y.causes + z.causes}
}

func (y yield) String() string {
	return fmt.Sprintf("%d programs, %d transforms fired, %d kinds of output, %d failures of %d causes", y.programs, y.fired, y.kinds, y.failing, y.causes)
}

// learning compares timed runs that adapt their mix with runs that do not, side by side.
func (b *bench) learning() (string, error) {
	var learned, fixed yield
	for _, name := range []string{"x86_64", "aarch64", "aarch64-gisel", "mips", "riscv64-v", "ppc64le"} {
		var with yield
		var withErr error
		ended := inBackground(func() { with, withErr = b.timedRun(name, true) })
		without, err := b.timedRun(name, false)
		<-ended
		if err := errors.Join(withErr, err); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		fmt.Printf("  %-14s %s\n  %-14s %s\n", name, with, "  no learning", without)
		learned, fixed = learned.plus(with), fixed.plus(without)
	}
	return fmt.Sprintf("%s; without learning, %s", learned, fixed), nil
}

// timedRun is memfuzz run --jobs 1 --no-reduce: one slow reduction can take a third of a minute, which
// would drown the effect. It calls the campaign itself, since no summary holds the kinds of output.
func (b *bench) timedRun(name string, learn bool) (y yield, err error) {
	const inputsPerProgram = 16
	t, err := target.Named(name)
	if err != nil {
		return y, err
	}
	known, err := corpus.EmbeddedKnown()
	if err != nil {
		return y, err
	}
	compiler, err := llvm.Open(context.Background(), llvm.Options{LLC: b.llc, Flags: t.Flags})
	if err != nil {
		return y, err
	}
	defer compiler.Close()
	triager := triage.New(triage.Options{Known: known, NoReduce: true})
	defer triager.Close()

	kinds := map[uint64]bool{}
	c := campaign.Campaign{
		Plan:     campaign.Plan{Configs: []gen.Config{{Target: compiler.Target(), Inputs: inputsPerProgram}}, Seed: b.seed},
		Subjects: []triage.Subject{llc.Subject(compiler)}, Time: b.time, Learn: learn, Jobs: 1,
		Triager: triager, Recorder: campaign.NewRecorder(corpus.Run{}, nil, nil),
		Observe: func(v oracle.Verdict) {
			y.fired += len(v.Changed)
			if v.Failure != nil {
				y.failing++
			} else if len(v.Probed) > 0 {
				kinds[v.Fingerprint] = true
			}
		},
	}
	err = c.Run(context.Background())
	summary := c.Recorder.Summary()
	for _, message := range summary.Errors {
		err = errors.Join(err, errors.New(message))
	}
	y.programs, y.kinds, y.causes = summary.Programs, len(kinds), len(summary.Findings)
	return y, err
}
