// Package replay runs known bugs on the installed releases of LLVM.
package replay

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/tools"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// A case is tried on its recorded inputs and on some more.
const inputSeed, inputCount = 1, 16

// ErrPasses tells that the tool gets a known bug's case right.
var ErrPasses = errors.New("the case passes")

// ErrSkipped tells that a known bug's case cannot be judged.
var ErrSkipped = errors.New("skipped")

// Commands returns the commands on PATH for the major releases that have the bug, newest first.
// A snapshot of main stands for whichever snapshot is installed.
func Commands(bug *corpus.KnownBug) []string {
	var commands []string
	for _, version := range slices.Backward(bug.Bad) {
		command := commandFor(bug.Tool, version)
		if _, err := exec.LookPath(command); err == nil && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

func commandFor(tool, version string) string {
	major, rest, _ := strings.Cut(version, ".")
	// From LLVM 18 on, releases start at N.1.0, and only main calls itself N.0.0.
	if number, _ := strconv.Atoi(major); number >= 18 && strings.HasPrefix(rest, "0.0") {
		return tool + "-main"
	}
	return tool + "-" + major
}

// Open returns a build of the bug's tool, with the bug's flags and every check.
func Open(ctx context.Context, program string, bug *corpus.KnownBug) (subject.Subject, error) {
	tool, err := tools.Named(bug.Tool)
	if err != nil {
		return nil, fmt.Errorf("the known bug %s: %w", bug.Name, err)
	}
	return tool.Open(ctx, subject.Options{Program: program, Flags: bug.Flags, Thorough: true})
}

// Case checks one case of a known bug, on its recorded inputs and some more.
func Case(ctx context.Context, s subject.Checker, c ir.Case) (reduce.Failing, error) {
	c.Inputs, _ = inputs.Find(c, s.Target(), inputSeed, inputCount) // a crash needs none; anything else is then a skip
	verdicts, err := s.Check(ctx, []ir.Case{c})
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

// Cases checks reproducers in one batch, as Case does. One that passes or is skipped has no failure.
func Cases(ctx context.Context, s subject.Checker, given []ir.Case) ([]reduce.Failing, error) {
	if len(given) == 0 {
		return nil, nil
	}
	cases := withInputs(given, s)
	verdicts, err := s.Check(ctx, cases)
	outcomes := make([]reduce.Failing, len(verdicts))
	for i, v := range verdicts {
		outcomes[i] = reduce.Failing{Case: cases[i], Failure: v.Failure}
	}
	return outcomes, err
}

func withInputs(given []ir.Case, s subject.Checker) []ir.Case {
	cases := slices.Clone(given)
	for i := range cases {
		cases[i].Inputs, _ = inputs.Find(cases[i], s.Target(), inputSeed, inputCount) // a crash needs none
	}
	return cases
}

// Failures returns the failures with which the cases of a bug break its rule on s, if any do.
func Failures(ctx context.Context, s subject.Subject, bug *corpus.KnownBug) ([]*oracle.Failure, error) {
	cases := withInputs(bug.Cases, s)
	var failures []*oracle.Failure
	for ctx := range Tries(ctx, bug) {
		verdicts, err := s.Check(ctx, cases)
		if err != nil {
			return nil, fmt.Errorf("replaying the known bug %s: %w", bug.Name, err)
		}
		for _, v := range verdicts {
			if v.Failure != nil && bug.ShowsAs(v.Failure) {
				failures = append(failures, v.Failure)
			}
		}
		if len(failures) > 0 {
			break
		}
		s = s.CheapVariants(&oracle.Failure{Rule: oracle.CompilerCrash})[0] // only a crash is tried again
	}
	return failures, nil
}

// Tries yields a context for each try that a bug gets before it counts as gone. A crash that reads stray memory
// comes and goes with the addresses at which the tool is loaded, so each further try loads it anew.
func Tries(ctx context.Context, bug *corpus.KnownBug) iter.Seq[context.Context] {
	const furtherTriesOfCrash = 31
	tries := []context.Context{ctx}
	if bug.Kind == oracle.Crash {
		tries = append(tries, slices.Repeat([]context.Context{toolrun.Afresh(ctx)}, furtherTriesOfCrash)...)
	}
	return slices.Values(tries)
}
