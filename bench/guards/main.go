//go:build unix

// Guards measures the gate for patches: it turns off each condition of the real DAGCombiner's memory functions
// in turn, as a patch might, and runs a timed campaign against the sound build.
//
//	bench/realfaults/build/build-llc.sh DIR
//	go run ./bench/guards -build DIR [-budget 1m] [-seed N] [-from N] [-to N] [-only REGEXP]
//
// Each campaign is that of memfuzz run --baseline --no-reduce --jobs 1 on four targets. It ends at the first
// failure that the sound build passes, or when its CPU time is spent. The faults are shuffled by the seed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/bench/internal/cputime"
	"github.com/memfuzz/memfuzz/bench/realfaults"
	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/target"
)

type bench struct {
	build   *realfaults.Build
	targets []string
	budget  time.Duration
	seed    uint64
}

func main() {
	log.SetFlags(0)
	var b bench
	dir := flag.String("build", "", "the `folder` that build-llc.sh has filled")
	targets := flag.String("targets", "x86_64-avx2,aarch64,aarch64_be,riscv64-v", "the configurations of each run")
	from, to := flag.Int("from", 0, "skip this many faults"), flag.Int("to", math.MaxInt, "stop after this many faults")
	only := regexp.MustCompile("")
	flag.TextVar(only, "only", only, "try only the faults whose names match this `regexp`")
	flag.DurationVar(&b.budget, "budget", time.Minute, "CPU time for each fault")
	flag.Uint64Var(&b.seed, "seed", 1, "the seed of the programs, and of the order of the faults")
	flag.Parse()
	b.targets = strings.Split(*targets, ",")
	var err error
	if b.build, err = realfaults.Open(*dir, b.seed); err != nil {
		log.Fatal(err)
	}
	faults := b.build.Part(*from, *to, only)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err = b.tryAll(ctx, faults)
	stop()
	if err := errors.Join(err, b.build.Close()); err != nil {
		log.Fatal(err)
	}
}

// outcome is what the gate made of one fault.
type outcome struct {
	corpus.Tally
	stoppedBy string // empty if the patch got through
	spent     time.Duration
}

func (b *bench) tryAll(ctx context.Context, faults []realfaults.Fault) error {
	var times []time.Duration
	unchanged := 0
	for _, f := range faults {
		o, err := b.try(ctx, f)
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
		verdict := fmt.Sprintf("passed; %d of %d differ", o.Differ(), o.Compared())
		switch {
		case o.stoppedBy != "":
			verdict, times = fmt.Sprintf("stopped in %.1f s: %s", o.spent.Seconds(), o.stoppedBy), append(times, o.spent)
		case o.Differ() == 0:
			unchanged++
		}
		fmt.Printf("%-44s %s\n", f.Name, verdict)
	}
	fmt.Printf("%d faults: %d stopped, %d changed the code and passed, %d changed nothing\n",
		len(faults), len(times), len(faults)-len(times)-unchanged, unchanged)
	if slices.Sort(times); len(times) > 0 {
		fmt.Printf("median time to stop: %.1f s\n", times[len(times)/2].Seconds())
	}
	return nil
}

func (b *bench) try(ctx context.Context, f realfaults.Fault) (o outcome, err error) {
	clock := cputime.Start()
	patched, err := b.build.With(f)
	if err != nil {
		return o, err
	}
	c := campaign.Campaign{
		Plan: campaign.Plan{Seed: b.seed}, Steering: campaign.Steering{Adapt: true}, Jobs: 1,
		Triager: triage.New(triage.Options{Baseline: b.build.Sound, NoReduce: true}),
	}
	defer c.Triager.Close()
	for _, name := range b.targets {
		t, err := target.Named(name)
		if err != nil {
			return o, err
		}
		s, err := llc.Tool.Open(ctx, subject.Options{Program: patched, HelperLLC: b.build.Sound, Flags: t.Flags})
		if err != nil {
			o = outcome{stoppedBy: "a trivial function fails", spent: clock.Spent()}
			// That is the patch's doing only if the sound build works.
			sound, err := llc.Tool.Open(ctx, subject.Options{Program: b.build.Sound, Flags: t.Flags})
			if err != nil {
				return o, err
			}
			return o, sound.Close()
		}
		defer s.Close()
		c.Subjects = append(c.Subjects, s)
		c.Plan.Configs = append(c.Plan.Configs, gen.Config{Target: s.Target(), Inputs: llc.Tool.Inputs})
	}
	running, stop := clock.Limit(ctx, b.budget)
	defer stop()
	c.Recorder = campaign.NewRecorder(corpus.Run{}, nil, func(saved corpus.Saved) {
		if saved.Baseline == corpus.BaselinePasses && running.Err() == nil {
			o.stoppedBy, o.spent = string(saved.Kind)+" on "+saved.Subject.Target, clock.Spent()
			stop()
		}
	})
	err = c.Run(running)
	summary := c.Recorder.Summary()
	o.Tally = summary.Tally
	for _, message := range summary.Errors {
		fmt.Printf("%-44s error: %s\n", f.Name, message) // it does not count as stopping the patch
	}
	return o, errors.Join(err, ctx.Err())
}
