// Causes counts the bugs of docs/findings.md that a build has, by what the compiler does for them.
//
//	go run ./bench/causes [-tool llc|opt] [-program llc-main]
//
// It takes each entry of corpus/known that is neither collected nor another's form, and gives its first failing case
// to a triage that knows no bug. Entries that triage gives one signature count once, and are printed.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/triage"
)

const entries = "corpus/known"

func main() {
	log.SetFlags(0)
	tool := flag.String("tool", lit.LLC, "llc or opt")
	program := flag.String("program", "", "the build; by default the tool's name with -main")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := count(ctx, *tool, cmp.Or(*program, *tool+"-main"))
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func count(ctx context.Context, tool, program string) error {
	bugs, err := corpus.LoadKnown(entries)
	if err != nil {
		return err
	}
	triager := triage.New(triage.Options{})
	defer triager.Close()
	live, firstWith := 0, map[string]string{}
	for _, bug := range bugs {
		text, err := os.ReadFile(filepath.Join(entries, bug.Name+".ll"))
		if err != nil {
			return err
		}
		if bug.Tool != tool || bug.Collected || bug.Root() != bug || strings.Contains(string(text), "\n; Same-cause:") {
			continue
		}
		signature, err := signatureOf(ctx, triager, program, bug)
		if err != nil {
			return fmt.Errorf("%s: %w", bug.Name, err)
		}
		if signature == "" {
			continue
		}
		live++
		if first, isRepeat := firstWith[signature]; isRepeat {
			fmt.Printf("%s counts as %s\n", bug.Name, first)
		} else {
			firstWith[signature] = bug.Name
		}
	}
	fmt.Printf("%d bugs fail on %s, with %d causes\n", live, program, len(firstWith))
	return nil
}

// signatureOf returns "" if the build does not have the bug.
func signatureOf(ctx context.Context, triager *triage.Triager, program string, bug *corpus.KnownBug) (string, error) {
	s, err := replay.Open(ctx, program, bug)
	if err != nil {
		return "", err
	}
	defer s.Close()
	for _, c := range bug.Cases {
		found, err := replay.Case(ctx, s, c)
		switch {
		case errors.Is(err, replay.ErrPasses), errors.Is(err, replay.ErrSkipped):
		case err != nil:
			return "", err
		case bug.ShowsAs(found.Failure):
			result, err := triager.Triage(ctx, s, found.Case, found.Failure)
			return result.Signature, err
		}
	}
	return "", nil
}
