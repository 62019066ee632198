// Known replays the known bugs on the installed releases that are recorded to have them.
//
//	go run ./bench/known [-known DIR] [-run REGEXP] [-shard I/N] [-newest] [-match] [-llc PATH] [-opt PATH]
//
// It prints a line for each bug and release, starting with "ok", "STOPPED" if the bug no longer
// reproduces, "UNMATCHED" or "ERROR". The exit status is 2 after an error or if nothing could be
// replayed, else 1 if a bug stopped or is unmatched, else 0.
//
// With -llc it replays every bug of llc on that build alone, whatever is recorded, and prints its state there:
// "ok" if it fails as recorded, "passes", "differs" if it fails in another way, or "skipped".
// -opt does the same for the bugs of opt.
// Only "UNMATCHED" and "ERROR" then count against the exit status.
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

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/triage"
)

var (
	knownDir = flag.String("known", "", "a folder of known bugs to use in place of the embedded one")
	pattern  = flag.String("run", "", "only the bugs whose name matches this regular expression")
	shard    = flag.String("shard", "0/1", "only every Nth bug, from the Ith")
	newest   = flag.Bool("newest", false, "only the newest installed release that has each bug")
	match    = flag.Bool("match", false, "also reduce each case, and check that the finding is labelled as its bug")
	onlyLLC  = flag.String("llc", "", "print the state of every bug of llc on this one, a command or a path")
	onlyOpt  = flag.String("opt", "", "the same for the bugs of opt")
)

type status string

const (
	ok        status = "ok"
	stopped   status = "STOPPED"
	unmatched status = "UNMATCHED"
	failed    status = "ERROR"
	untried   status = "" // the release is not one of those recorded as bad
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	counts, err := replayAll(ctx)
	stop()
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "known:", err)
		os.Exit(2)
	case counts[failed] > 0:
		os.Exit(2)
	case counts[stopped]+counts[unmatched] > 0:
		os.Exit(1)
	}
}

func replayAll(ctx context.Context) (map[status]int, error) {
	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return nil, err
	}
	var first, stride int
	if _, err := fmt.Sscanf(*shard, "%d/%d", &first, &stride); err != nil || first < 0 || first >= stride {
		return nil, fmt.Errorf("-shard %q: want I/N, with I from 0 to N-1", *shard)
	}
	known, err := corpus.LoadKnown(*knownDir)
	if err != nil {
		return nil, err
	}
	counts, absent := map[status]int{}, 0
	for i, bug := range known {
		if i%stride == first && chosen.MatchString(bug.Name) && !replayBug(ctx, bug, known, counts) {
			absent++
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	fmt.Printf("%d reproduced, %d stopped, %d unmatched, %d errors; %d bugs have no installed release\n",
		counts[ok], counts[stopped], counts[unmatched], counts[failed], absent)
	if *onlyLLC+*onlyOpt != "" {
		fmt.Printf("%d pass, %d differ, %d skipped\n", counts[passes], counts[differs], counts[skipped])
	}
	if len(counts) == 0 && stride == 1 {
		return nil, errors.New("nothing was replayed; ci/install-tools.sh installs releases of LLVM")
	}
	return counts, nil
}

func replayBug(ctx context.Context, bug *corpus.KnownBug, known []*corpus.KnownBug, counts map[status]int) (tried bool) {
	if *onlyLLC+*onlyOpt != "" {
		program := map[string]string{lit.LLC: *onlyLLC, lit.Opt: *onlyOpt}[bug.Tool]
		if program == "" {
			return false
		}
		result, note := stateOn(ctx, program, bug, known)
		fmt.Printf("%-9s %s%s\n", result, bug.Name, note)
		counts[result]++
		return true
	}
	for _, program := range replay.Commands(bug) {
		var result status
		var note string
		for ctx := range replay.Tries(ctx, bug) {
			if result, note = replayOn(ctx, program, bug, known); result != stopped {
				break
			}
		}
		if result == untried {
			continue
		}
		fmt.Printf("%-9s %-7s %s%s\n", result, program, bug.Name, note)
		counts[result]++
		if tried = true; *newest {
			break
		}
	}
	return tried
}

func replayOn(ctx context.Context, program string, bug *corpus.KnownBug, known []*corpus.KnownBug) (result status, note string) {
	compiler, err := replay.Open(ctx, program, bug)
	if err != nil {
		return failed, ": " + err.Error()
	}
	defer compiler.Close()
	if slices.Contains(bug.Good, compiler.Describe().Version) {
		return untried, ""
	}
	for _, c := range bug.Cases {
		found, err := replay.Case(ctx, compiler, c)
		switch {
		case errors.Is(err, replay.ErrPasses):
			return stopped, fmt.Sprintf(": @%s passes on %s", c.Func.Name, compiler.Describe().Version)
		case err != nil:
			return failed, ": " + err.Error()
		case found.Failure.Rule.Kind() != bug.Kind:
			return stopped, ": it now gives " + found.Failure.Error()
		}
		if *match {
			if result, note := label(ctx, compiler, found, bug, known); result != ok {
				return result, note
			}
		}
	}
	return ok, ""
}

func label(ctx context.Context, compiler triage.Subject, found triage.Failing, bug *corpus.KnownBug, known []*corpus.KnownBug) (status, string) {
	t := triage.New(triage.Options{Known: known})
	defer t.Close()
	r, err := t.Triage(ctx, compiler, found.Case, found.Failure)
	switch {
	case err != nil:
		return failed, ": " + err.Error()
	case r.Flaky:
		return stopped, ": it does not fail every time"
	case *onlyLLC != "" && r.Finding.KnownBug != bug.Root().Name && r.Finding.KnownBug != "" && isFixed(bug):
		return differs, ": it shows " + r.Finding.KnownBug
	case r.Finding.KnownBug != bug.Root().Name:
		return unmatched, fmt.Sprintf(": it is taken for %q, in pass %q", r.Signature, r.Finding.Blame.Pass)
	}
	return ok, ""
}
