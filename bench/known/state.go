package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// The states that a bug may rightly have on a build for which nothing is recorded.
const (
	passes  status = "passes"
	differs status = "differs"
	skipped status = "skipped"
)

// stateOn returns the most telling state among a bug's cases, and notes those of the others.
func stateOn(ctx context.Context, program string, bug *corpus.KnownBug, known []*corpus.KnownBug) (status, string) {
	compiler, err := replay.Open(ctx, program, bug)
	if err != nil {
		return failed, ": " + err.Error()
	}
	defer compiler.Close()
	seen, notes := map[status]bool{}, ""
	for _, c := range bug.Cases {
		state, note := stateOfCase(ctx, compiler, c, bug, known)
		seen[state] = true
		if note != "" || len(bug.Cases) > 1 {
			notes += fmt.Sprintf(" [@%s %s%s]", c.Func.Name, state, note)
		}
	}
	for _, state := range []status{failed, unmatched, stopped, ok, differs, skipped} {
		if seen[state] {
			return state, notes
		}
	}
	return passes, ""
}

func stateOfCase(
	ctx context.Context, compiler subject.Subject, c ir.Case, bug *corpus.KnownBug, known []*corpus.KnownBug,
) (status, string) {
	var found reduce.Failing
	var err error
	checker := compiler
	for ctx := range replay.Tries(ctx, bug) {
		if found, err = replay.Case(ctx, checker, c); !errors.Is(err, replay.ErrPasses) {
			break
		}
		checker = compiler.CheapVariants(&oracle.Failure{Rule: oracle.CompilerCrash})[0] // only a crash is tried again
	}
	switch {
	case errors.Is(err, replay.ErrPasses):
		return passes, ""
	case errors.Is(err, replay.ErrSkipped):
		return skipped, ": " + err.Error()
	case err != nil:
		return failed, ": " + err.Error()
	case !bug.ShowsAs(found.Failure):
		return differs, ": " + found.Failure.Error()
	case *match:
		return label(ctx, compiler, found, bug, known)
	}
	return ok, ""
}

// isFixed reports whether a bug is good on the newest version recorded. Its case may go on to show another bug.
func isFixed(bug *corpus.KnownBug) bool {
	return len(bug.Good) > 0 && slices.Max(slices.Concat(bug.Good, bug.Bad)) == slices.Max(bug.Good)
}
