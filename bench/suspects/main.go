// Suspects measures whether a finding names the guilty function, on faults planted in LLVM's own DAGCombiner.
//
//	bench/realfaults/build/build-llc.sh DIR
//	go run ./bench/suspects -build DIR [-seed N] [-from N] [-to N] [-only REGEXP] [-keep DIR]
//
// The script builds an llc in which a variable turns off any one condition of the combiner's memory functions.
// The faults are shuffled by the seed, and -from and -to take a part of them. Each gets the batches of generated
// programs in which its condition decides most often. The first program that fails with the fault, and passes
// without it, goes through triage. The fault counts as named if its function is among the first three suspects.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/bench/realfaults"
)

type options struct {
	build, keep string
	seed        uint64
	from, to    int
	only        *regexp.Regexp
}

func main() {
	opts := options{only: regexp.MustCompile("")}
	flags := flag.NewFlagSet("suspects", flag.ExitOnError)
	flags.StringVar(&opts.build, "build", "", "the `folder` that build-llc.sh has filled")
	flags.StringVar(&opts.keep, "keep", "", "a `folder` for the program that caught each fault, for later runs")
	flags.Uint64Var(&opts.seed, "seed", 1, "the seed of the programs, and of the order of the faults")
	flags.IntVar(&opts.from, "from", 0, "skip this many faults")
	flags.IntVar(&opts.to, "to", math.MaxInt, "stop after this many faults")
	flags.TextVar(opts.only, "only", opts.only, "try only the faults whose names match this `regexp`")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, opts, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "suspects:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, opts options, out io.Writer) error {
	h, err := newHunt(opts)
	if err != nil {
		return err
	}
	defer h.Close()
	faults := h.Part(opts.from, opts.to, opts.only)
	var caught, first, named int
	for _, f := range faults {
		finding, err := h.finding(ctx, f)
		if errors.Is(err, errBreaksHarness) && ctx.Err() == nil {
			fmt.Fprintf(out, "%-44s %s\n", f.Name, strings.SplitN(err.Error(), "\n", 2)[0])
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
		if finding == nil {
			continue
		}
		rank := rankOf(f, finding.Suspects)
		caught++
		if rank == 1 {
			first++
		}
		if 1 <= rank && rank <= 3 {
			named++
		}
		fmt.Fprintf(out, "%-44s %-14s rank %d  %s\n", f.Name, finding.Kind, rank, strings.Join(finding.Suspects, " "))
	}
	_, err = fmt.Fprintf(out, "%d faults, %d caught, %d among the first three suspects, %d first\n",
		len(faults), caught, named, first)
	return err
}

// rankOf counts from 1, and returns 0 if the fault's function is no suspect.
func rankOf(f realfaults.Fault, suspects []string) int {
	return 1 + slices.IndexFunc(suspects, func(name string) bool {
		return name == f.Function || strings.HasSuffix(name, "::"+f.Function)
	})
}
