// Command mutants measures the generators and the oracle by planting faults in the built-in backend.
//
// Each fault is a small patch that go build -overlay applies to the real source. The mutant then
// gets the ordinary generated programs, and no saved case, until one fails. Controls are patches that
// leave the backend correct, and must survive.
//
// The exit status is 1 if a fault survives or a control is reported, and 2 if a mutant cannot be tried.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"
)

func main() {
	only := flag.String("only", "", "the faults and controls to try, such as F1,F20,C1; by default all")
	list := flag.Bool("list", false, "list them instead of trying them")
	seed := flag.Uint64("seed", 1, "the generators' seed")
	count := flag.Int("count", 20_000, "the programs after which a mutant has survived")
	budget := flag.Duration("time", 0, "start no further fault after this long; by default there is no limit")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	passed, err := run(ctx, os.Stdout, options{*only, *list, *budget, lab{seed: *seed, count: *count}})
	stop()
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "mutants:", err)
		os.Exit(2)
	case !passed:
		os.Exit(1)
	}
}

type options struct {
	only   string
	list   bool
	budget time.Duration
	lab    lab
}

func run(ctx context.Context, w io.Writer, opts options) (passed bool, err error) {
	faults, err := selectFaults(opts.only)
	if err != nil {
		return false, err
	}
	if opts.list {
		for _, f := range faults {
			fmt.Fprintf(w, "%-4s %s\n", f.id, f.what)
		}
		return true, nil
	}
	goMod, err := output(ctx, "go", "env", "GOMOD")
	if err != nil {
		return false, err
	}
	opts.lab.root = filepath.Dir(goMod)

	var s score
	start := time.Now()
	for i, f := range faults {
		if i > 0 && opts.budget > 0 && time.Since(start) > opts.budget {
			fmt.Fprintf(w, "out of time: %d not tried, from %s on\n", len(faults)-i, f.id)
			break
		}
		got, err := opts.lab.try(ctx, f)
		if err != nil {
			return false, err
		}
		fmt.Fprintf(w, "%-4s %-58s %s\n", f.id, s.add(f, got), f.what)
	}
	if err := checkUnchanged(ctx, opts.lab, s.caught); err != nil {
		return false, err
	}
	s.print(w)
	return len(s.caught) == s.faults && s.reported == 0, nil
}

// checkUnchanged sees that the faults were caught on programs which the real source passes.
func checkUnchanged(ctx context.Context, l lab, caught []int) error {
	if len(caught) == 0 {
		return nil
	}
	l.count = slices.Max(caught)
	got, err := l.probe(ctx, nil)
	if err == nil && got.rule != "" {
		err = fmt.Errorf("the unchanged source fails program %d with %s in %s, so the figures mean nothing", got.programs, got.rule, got.pass)
	}
	return err
}

type score struct {
	faults, controls, reported int
	caught                     []int // the programs that each took
}

// add counts an outcome and returns it in words.
func (s *score) add(f fault, got outcome) string {
	survived := got.rule == ""
	where := fmt.Sprintf("after %5d by %s in %s", got.programs, got.rule, got.pass)
	if f.isControl() {
		s.controls++
		if survived {
			return fmt.Sprintf("control survived %d", got.programs)
		}
		s.reported++
		return "CONTROL REPORTED " + where
	}
	s.faults++
	if survived {
		return fmt.Sprintf("SURVIVED %d", got.programs)
	}
	s.caught = append(s.caught, got.programs)
	return where
}

func (s *score) print(w io.Writer) {
	if n := len(s.caught); n > 0 {
		slices.Sort(s.caught)
		fmt.Fprintf(w, "programs to a catch: median %g, most %d\n", float64(s.caught[n/2]+s.caught[(n-1)/2])/2, s.caught[n-1])
	}
	fmt.Fprintf(w, "controls reported: %d of %d\n", s.reported, s.controls)
	fmt.Fprintf(w, "caught %d of %d\n", len(s.caught), s.faults)
}
