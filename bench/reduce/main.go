// Reduce measures the reducer. It buries each collected wrong-code bug of llc in 60 unrelated instructions,
// and prints the time and the resulting size for memfuzz and for llvm-reduce.
//
//	go run ./bench/reduce [-run REGEXP] [-llvm-reduce ""] [-llvm-reduce-limit 30s]
//
// Times are by the clock, and memfuzz's include the replay and the blame. llvm-reduce starts a process
// for each candidate, which sets up the driver anew as `memfuzz check` would. The exit status is 1 if
// a case ends more than two instructions above its own size or the median is not under 5 s.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

var (
	pattern   = flag.String("run", "", "only the bugs whose name matches this regular expression")
	peer      = flag.String("llvm-reduce", "llvm-reduce-22", "the llvm-reduce to compare with; empty for none")
	peerLimit = flag.Duration("llvm-reduce-limit", 30*time.Second, "the time that llvm-reduce gets for a case")
	testWith  = flag.String("test-with", "", "act as llvm-reduce's test, with this llc")
)

const (
	allowedExcess = 2
	allowedMedian = 5 * time.Second
)

var errMissed = errors.New("the target is missed")

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "reduce:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

// An attempt is what one reducer made of one case.
type attempt struct {
	size int
	time time.Duration
}

type row struct {
	own, buried int
	ours, peers attempt
}

func run(ctx context.Context) error {
	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	known, err := corpus.EmbeddedKnown()
	if err != nil {
		return err
	}
	known = slices.DeleteFunc(slices.Clone(known), func(b *corpus.KnownBug) bool {
		return !b.Collected || b.Tool != lit.LLC || b.Kind != oracle.WrongCode || !chosen.MatchString(b.Name)
	})
	if len(known) == 0 {
		return fmt.Errorf("no known wrong-code bug matches %q", *pattern)
	}
	if *testWith != "" {
		return interesting(ctx, known[0], flag.Arg(0))
	}
	fmt.Printf("%-50s %4s %6s %14s %14s\n", "bug", "own", "buried", "memfuzz", "llvm-reduce")
	var rows []row
	for _, bug := range known {
		r, err := measure(ctx, bug)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			fmt.Printf("%-50s not measured: %v\n", bug.Name, err)
			continue
		}
		fmt.Printf("%-50s %4d %6d %14s %14s\n", bug.Name, r.own, r.buried, r.ours, r.peers)
		rows = append(rows, r)
	}
	return summarize(rows)
}

func (a attempt) String() string {
	if a.time == 0 {
		return "-"
	}
	return fmt.Sprintf("%d in %4.1f s", a.size, a.time.Seconds())
}

func summarize(rows []row) error {
	if len(rows) == 0 {
		return errors.New("nothing was measured")
	}
	line := func(name string, of func(row) attempt) bool {
		var times []time.Duration
		small := 0
		for _, r := range rows {
			times = append(times, of(r).time)
			if of(r).size <= r.own+allowedExcess {
				small++
			}
		}
		slices.Sort(times)
		median := times[len(times)/2]
		fmt.Printf("%s: %d of %d within %d instructions of their own size, median %.1f s\n", name, small, len(rows), allowedExcess, median.Seconds())
		return small == len(rows) && median < allowedMedian
	}
	if *peer != "" {
		line(fmt.Sprintf("llvm-reduce (stopped after %s)", *peerLimit), func(r row) attempt { return r.peers })
	}
	if !line("memfuzz", func(r row) attempt { return r.ours }) {
		return errMissed
	}
	return nil
}

// measure uses the newest installed release that has the bug.
func measure(ctx context.Context, bug *corpus.KnownBug) (row, error) {
	for _, llc := range replay.Commands(bug) {
		compiler, err := replay.Open(ctx, llc, bug)
		if err != nil {
			return row{}, err
		}
		defer compiler.Close()
		if !slices.Contains(bug.Good, compiler.Describe().Version) {
			return measureOn(ctx, compiler, bug)
		}
	}
	return row{}, errors.New("no installed release has it")
}

func measureOn(ctx context.Context, compiler triage.Subject, bug *corpus.KnownBug) (row, error) {
	buried, err := firstFailingBurial(ctx, compiler, bug.Cases[0])
	if err != nil {
		return row{}, err
	}
	r := row{own: reduce.Size(bug.Cases[0].Func), buried: reduce.Size(buried.Case.Func)}
	start := time.Now()
	if r.ours.size, err = ourSize(ctx, compiler, buried); err != nil {
		return row{}, err
	}
	r.ours.time = time.Since(start)
	if *peer != "" {
		start = time.Now()
		r.peers.size, err = peerSize(ctx, compiler.Describe().Command(), bug, buried.Case.Func)
		r.peers.time = time.Since(start)
	}
	return r, err
}

func firstFailingBurial(ctx context.Context, compiler triage.Subject, c ir.Case) (triage.Failing, error) {
	found, err := replay.Case(ctx, compiler, c)
	if err != nil {
		return found, err
	}
	cases := burials(found.Case, compiler.Target().Layout)
	verdicts, err := compiler.Check(ctx, cases)
	for i, v := range verdicts {
		if v.Failure != nil && v.Failure.Rule.Kind() == oracle.WrongCode {
			return triage.Failing{Case: cases[i], Failure: v.Failure}, nil
		}
	}
	return found, errors.Join(err, errors.New("every burial hides the bug"))
}

func ourSize(ctx context.Context, compiler triage.Subject, buried triage.Failing) (int, error) {
	t := triage.New(triage.Options{})
	defer t.Close()
	result, err := t.Triage(ctx, compiler, buried.Case, buried.Failure)
	if err != nil {
		return 0, err
	}
	if result.Flaky {
		return 0, errors.New("it does not fail alone")
	}
	file, err := ir.Parse("reduced", []byte(result.Finding.Reduced))
	if err != nil {
		return 0, err
	}
	return reduce.Size(file.Cases[0].Func), nil
}
