//go:build unix

// Rediscover measures finding power: how much CPU time an ordinary campaign, with no saved
// cases, takes to find each of the LLVM bugs that were known before memfuzz.
//
//	go run ./bench/rediscover [-budget 2m] [-bugs REGEXP] [-seed N] [-learn=false] [-v]
//
// Each bug is sought with its own llc flags, on the newest of its bad releases that is on PATH
// as llc-N. Bugs with the same release and flags share a run of one job, which ends when all are
// found or the budget is spent. The time covers generation, llc, the linker, the emulator, and the
// reduction of every finding, sought or not.
//
// A finding counts as a bug if it matches the bug's entry in the corpus (the same kind,
// architecture and selector, the same shape once reduced, and the pass or message where the entry
// names one), and if its reproducer does not fail in that way on a good release of the bug, where
// one is installed.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/lit"
)

type options struct {
	budget time.Duration
	bugs   *regexp.Regexp
	seed   uint64
	learn  bool
	log    io.Writer // gets every finding
}

func main() {
	opts := options{bugs: regexp.MustCompile(""), log: io.Discard}
	flags := flag.NewFlagSet("rediscover", flag.ExitOnError)
	flags.DurationVar(&opts.budget, "budget", 2*time.Minute, "CPU time for each run")
	flags.TextVar(opts.bugs, "bugs", opts.bugs, "seek only the bugs whose names match this `regexp`")
	flags.Uint64Var(&opts.seed, "seed", 1, "the seed of every run")
	flags.BoolVar(&opts.learn, "learn", true, "let the mix adapt, as in a run with --time")
	verbose := flags.Bool("v", false, "print every finding to standard error")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	if *verbose {
		opts.log = os.Stderr
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, opts, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "rediscover:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, opts options, out io.Writer) error {
	known, err := corpus.EmbeddedKnown()
	if err != nil {
		return err
	}
	sought := slices.DeleteFunc(slices.Clone(known), func(bug *corpus.KnownBug) bool {
		return !bug.Collected || bug.Tool != lit.LLC || !opts.bugs.MatchString(bug.Name)
	})
	if len(sought) == 0 {
		return fmt.Errorf("no known bug matches %q", opts.bugs)
	}
	const row = "%-52s %-8s %s\n"
	fmt.Fprintf(out, row, "bug", "release", "CPU time to its first finding")
	installed := installedReleases(ctx)
	groups, unavailable := groupBugs(sought, installed)
	var times []time.Duration
	for _, g := range groups {
		h := hunt{options: opts, group: g, known: known, installed: installed}
		if err := h.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", g.bugs[0].Name, err)
		}
		for _, bug := range g.bugs {
			if spent, ok := h.found[bug]; ok {
				times = append(times, spent)
				fmt.Fprintf(out, row, bug.Name, g.version, fmt.Sprintf("%.1f s", spent.Seconds()))
			} else {
				fmt.Fprintf(out, row, bug.Name, g.version, fmt.Sprintf("not found in %v (%d programs)", opts.budget, h.programs))
			}
		}
	}
	for _, bug := range unavailable {
		fmt.Fprintf(out, row, bug.Name, "", "not sought: none of its bad releases is installed")
	}
	if slices.Sort(times); len(times) > 0 {
		fmt.Fprintf(out, "median %.1f s, longest %.1f s\n", times[len(times)/2].Seconds(), times[len(times)-1].Seconds())
	}
	fmt.Fprintf(out, "found %d of %d\n", len(times), len(sought))
	return nil
}
