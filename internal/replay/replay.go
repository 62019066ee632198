// Package replay runs known bugs on the installed releases of LLVM.
package replay

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

// A case is tried on its recorded inputs and on some more.
const inputSeed, inputCount = 1, 16

// ErrPasses tells that llc gets a known bug's case right.
var ErrPasses = errors.New("the case passes")

// ErrSkipped tells that a known bug's case cannot be judged.
var ErrSkipped = errors.New("skipped")

// Commands returns the llc commands on PATH for the major releases among versions, newest first.
// A snapshot of main stands for whichever snapshot is installed.
func Commands(versions []string) []string {
	var commands []string
	for _, version := range slices.Backward(versions) {
		command := commandFor(version)
		if _, err := exec.LookPath(command); err == nil && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

func commandFor(version string) string {
	major, rest, _ := strings.Cut(version, ".")
	// From LLVM 18 on, releases start at N.1.0, and only main calls itself N.0.0.
	if number, _ := strconv.Atoi(major); number >= 18 && strings.HasPrefix(rest, "0.0") {
		return "llc-main"
	}
	return "llc-" + major
}

// Open returns llc with the bug's flags and every check.
func Open(ctx context.Context, llc string, bug *corpus.KnownBug) (*llvm.Compiler, error) {
	return llvm.Open(ctx, llvm.Options{LLC: llc, Flags: bug.Flags, Thorough: true})
}

// Case checks one case of a known bug, on its recorded inputs and some more.
func Case(ctx context.Context, compiler *llvm.Compiler, c ir.Case) (reduce.Failing, error) {
	var err error
	if c.Inputs, err = inputs.Find(c, compiler.Target(), inputSeed, inputCount); err != nil {
		return reduce.Failing{}, err
	}
	verdicts, err := compiler.Check(ctx, []ir.Case{c})
	if err != nil {
		return reduce.Failing{}, err
	}
	switch v := verdicts[0]; {
	case v.Skip != "":
		return reduce.Failing{}, fmt.Errorf("%w: %s", ErrSkipped, v.Skip)
	case v.Failure == nil:
		return reduce.Failing{}, ErrPasses
	}
	return reduce.Failing{Case: c, Failure: verdicts[0].Failure}, nil
}

// Failures returns the failures with which the cases of a bug break its rule on s, if any do.
func Failures(ctx context.Context, s reduce.Subject, bug *corpus.KnownBug) ([]*oracle.Failure, error) {
	cases := slices.Clone(bug.Cases)
	for i := range cases {
		cases[i].Inputs, _ = inputs.Find(cases[i], s.Target(), inputSeed, inputCount) // a crash needs none
	}
	var failures []*oracle.Failure
	for left := Tries(bug); left > 0 && len(failures) == 0; left-- {
		verdicts, err := s.Check(ctx, cases)
		if err != nil {
			return nil, fmt.Errorf("replaying the known bug %s: %w", bug.Name, err)
		}
		for _, v := range verdicts {
			if v.Failure != nil && bug.ShowsAs(v.Failure) {
				failures = append(failures, v.Failure)
			}
		}
		if compiler, ok := s.(*llvm.Compiler); ok {
			s = compiler.Focused(llvm.FirstCrash, compiler.Options().Timeout) // only a crash is tried again
		}
	}
	return failures, nil
}

// Tries returns how often to try a bug before it counts as gone. A crash that reads stray memory
// comes and goes with the addresses at which llc is loaded.
func Tries(bug *corpus.KnownBug) int {
	if bug.Kind == oracle.Crash {
		return 32
	}
	return 1
}
