//go:build unix

// Command mistakes measures the judge of machine code. A stand-in for llc makes one mistake, in the
// IR that it is given or in the assembly that it produces, and an ordinary memfuzz run has to find
// it and label it new. Run it in the checkout:
//
//	go run ./bench/mistakes [-only NAME,...] [-list]
//
// docs/benchmarks.md gives the method. The exit status is 1 if a mistake is missed or a control is
// reported, and 2 if one could not be tried.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	actAsStandIn()
	var l lab
	flag.StringVar(&l.llc, "llc", "llc-22", "the real llc; llvm-mc must lie beside it and be named like it")
	flag.Uint64Var(&l.seed, "seed", 1, "the seed of every run")
	flag.IntVar(&l.count, "count", 5000, "the programs after which a mistake is missed")
	flag.BoolVar(&l.baseline, "baseline", false, "give memfuzz the real llc as its baseline")
	flag.StringVar(&l.dir, "keep", "", "a new `folder` in which to keep each stand-in and its results")
	only := flag.String("only", "", "the mistakes and controls to try, with commas between; by default all")
	list := flag.Bool("list", false, "list them instead of trying them")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	chosen, err := choose(*only)
	passed := true
	switch {
	case err != nil:
	case *list:
		for _, m := range chosen {
			fmt.Printf(row, m.name, m.target, m.what)
		}
	default:
		passed, err = run(ctx, os.Stdout, l, chosen)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mistakes:", err)
		os.Exit(2)
	}
	if !passed {
		os.Exit(1)
	}
}

const row = "%-33s %-14s %s\n"

// choose returns the mistakes and controls of a list of names, or all for an empty one.
func choose(names string) (chosen []mistake, err error) {
	all := slices.Concat(mistakes, controls)
	if names == "" {
		return all, nil
	}
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(all, func(m mistake) bool { return m.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no mistake is named %q; -list prints them", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func run(ctx context.Context, w io.Writer, l lab, chosen []mistake) (passed bool, err error) {
	if l.dir == "" {
		if l.dir, err = os.MkdirTemp("", "memfuzz-mistakes-"); err != nil {
			return false, err
		}
		defer os.RemoveAll(l.dir)
	}
	if err := l.prepare(ctx); err != nil {
		return false, err
	}
	var s score
	var untried []error
	for _, m := range chosen {
		o, err := l.try(ctx, m)
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
		if err != nil {
			untried = append(untried, fmt.Errorf("%s: %w", m.name, err))
		}
		fmt.Fprintf(w, row, m.name, m.target, s.add(m, o, err))
	}
	s.print(w)
	return s.passed(), errors.Join(untried...)
}

// prepare makes the paths absolute, since llc runs in a folder of its own, and builds memfuzz.
func (l *lab) prepare(ctx context.Context) (err error) {
	if l.llc, err = exec.LookPath(l.llc); err != nil {
		return err
	}
	if l.llc, err = filepath.Abs(l.llc); err != nil {
		return err
	}
	if l.dir, err = filepath.Abs(l.dir); err != nil {
		return err
	}
	l.memfuzz = filepath.Join(l.dir, "memfuzz")
	build := exec.CommandContext(ctx, "go", "build", "-o", l.memfuzz, "github.com/memfuzz/memfuzz/cmd/memfuzz")
	if said, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building memfuzz: %w\n%s", err, said)
	}
	return nil
}
