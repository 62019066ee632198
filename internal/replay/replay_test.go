package replay_test

import (
	"errors"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/fuzz"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/subject/opt"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

func knownBugs(t *testing.T) []*corpus.KnownBug {
	known, err := corpus.EmbeddedKnown()
	if err != nil {
		t.Fatal(err)
	}
	return known
}

func TestKnownCasesAreDefinedAndPassTheBuiltInBackend(t *testing.T) {
	for _, bug := range knownBugs(t) {
		if bug.Tool == lit.Opt {
			continue // it may have what only an optimizer takes
		}
		t.Run(bug.Name, func(t *testing.T) {
			machine := target.Resolve(bug.Flags, nil)
			for _, c := range bug.Cases {
				var err error
				if _, err := oracle.NewReference(c, machine); err != nil && len(c.Inputs) > 0 {
					t.Errorf("no recorded input is defined: %v", err)
				}
				if c.Inputs, err = inputs.Find(c, machine, 1, 8); err != nil {
					t.Fatal(err)
				}
				verdicts, err := fuzz.BuiltIn(machine).Check(t.Context(), []ir.Case{c})
				if err != nil || verdicts[0].Failure != nil {
					t.Errorf("error %v, verdicts %+v", err, verdicts)
				}
			}
		})
	}
}

func TestKnownBugsOfLLVM22StillFail(t *testing.T) {
	// One toolchain serves all, so that each platform is set up once.
	tools, err := llvm.Open(t.Context(), llvm.Options{LLC: llvmtest.Toolchain(t, 22), Flags: []string{"-mtriple=x86_64-linux-gnu"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tools.Close() })
	bugs := slices.DeleteFunc(slices.Clone(knownBugs(t)), func(b *corpus.KnownBug) bool { return !slices.Contains(b.Bad, tools.Version()) })
	if len(bugs) == 0 {
		t.Skipf("no known bug is recorded for LLVM %s", tools.Version())
	}
	for _, bug := range bugs {
		t.Run(bug.Name, func(t *testing.T) {
			t.Parallel()
			compiler := open(t, tools, bug)
			for _, c := range bug.Cases {
				var found reduce.Failing
				var err error
				for ctx := range replay.Tries(t.Context(), bug) {
					if found, err = replay.Case(ctx, compiler, c); err == nil && found.Failure.Rule.Kind() == bug.Kind {
						break
					}
				}
				if err != nil {
					t.Fatalf("want %s; got %v", bug.Kind, err)
				}
				// At fixed addresses a stray read may never fault, and its value then shows in the code.
				if found.Failure.Rule.Kind() != bug.Kind && (bug.Kind != oracle.Crash || addressesVary(t)) {
					t.Fatalf("want %s; got %v", bug.Kind, found.Failure)
				}
			}
		})
	}
}

// addressesVary tells whether the host loads a program at other addresses each time. Some sandboxes do not.
func addressesVary(t *testing.T) bool {
	layout := func() string {
		maps, err := exec.CommandContext(t.Context(), "cat", "/proc/self/maps").Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(maps)
	}
	first, second := layout(), layout()
	return first != second
}

// open returns the bug's tool with the cheapest checks that show it.
func open(t *testing.T, tools *llvm.Compiler, bug *corpus.KnownBug) subject.Subject {
	if bug.Tool == lit.Opt {
		options := subject.Options{Program: llvmtest.Opt(t, 22), Flags: bug.Flags, Timeout: time.Second}
		s, err := opt.Tool.Open(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { s.Close() })
		return s
	}
	compiler, err := tools.With(t.Context(), bug.Flags)
	if err != nil {
		t.Fatal(err)
	}
	return llc.Subject(compiler.Focused(focusFor(bug.Kind), time.Second))
}

func TestFixedBugPasses(t *testing.T) {
	known := knownBugs(t)
	bug := known[slices.IndexFunc(known, func(b *corpus.KnownBug) bool { return b.Name == "trunc-store-merge-drops-mask" })]
	compiler, err := replay.Open(t.Context(), llvmtest.Toolchain(t, 22), bug)
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	if _, err := replay.Case(t.Context(), compiler, bug.Cases[0]); !errors.Is(err, replay.ErrPasses) {
		t.Errorf("got %v", err)
	}
}

// focusFor returns the cheapest checks that show any bug of a kind.
func focusFor(kind oracle.Kind) llvm.Focus {
	if kind.NeedsTrace() || kind == oracle.MemoryOperand {
		return llvm.Everything
	}
	return llvm.Values
}
