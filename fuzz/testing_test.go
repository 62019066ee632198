package fuzz_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"pgregory.net/rapid"

	"github.com/memfuzz/memfuzz/fuzz"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/fuzzbytes"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// TestMain keeps the findings that the tests provoke out of the checkout. Real ones, from -fuzz, stay.
func TestMain(m *testing.M) {
	if flag.Parse(); flag.Lookup("test.fuzz").Value.String() == "" {
		out, err := os.MkdirTemp("", "memfuzz-test")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(out)
		os.Setenv("MEMFUZZ_OUT", out)
	}
	m.Run()
}

func TestBuiltInBackendIsRight(t *testing.T) {
	for _, machine := range target.BuiltIn() {
		t.Run(machine.Name, func(t *testing.T) {
			t.Parallel()
			fuzz.Test(t, fuzz.BuiltIn(machine))
		})
	}
}

func TestCheckInARapidProperty(t *testing.T) {
	subject := fuzz.BuiltIn(named(t, "s390x"))
	cases := gen.Cases(gen.Config{Target: subject.Target()})
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		if err := fuzz.Check(t.Context(), subject, cases.Draw(t, "case")); err != nil {
			t.Fatal(err)
		}
	})
}

// subtractInstead is a wrong pass.
func subtractInstead(f *ir.Func) {
	for v := range f.Instrs() {
		if v.Op == ir.OpAtomicRMW && v.RMW == ir.RMWAdd {
			v.RMW = ir.RMWSub
		}
	}
}

func TestAFindingIsReducedAndExported(t *testing.T) {
	subject := fuzz.IRPass("subtract", named(t, "armv7"), subtractInstead)
	err := fuzz.Search(t.Context(), subject, 1, 1000, gen.Atomics)
	finding, ok := errors.AsType[*fuzz.Finding](err)
	if !ok {
		t.Fatalf("got %v, want a finding", err)
	}
	repro, err := os.ReadFile(filepath.Join(finding.Dir, "repro.ll"))
	if err != nil || !strings.Contains(finding.Error(), finding.Dir) {
		t.Fatalf("the message does not lead to the files: %v\n%v", err, finding)
	}
	file, err := ir.Parse("repro.ll", repro)
	if err != nil || reduce.Size(file.Cases[0].Func) > 3 {
		t.Errorf("the reproducer is not minimal: %v\n%s", err, repro)
	}
	replayed := &recordingTB{TB: t}
	if fuzz.Replay(replayed, subject, string(repro)); !strings.Contains(replayed.failure, "wrong-code") {
		t.Errorf("replaying it gives %q", replayed.failure)
	}
	fuzz.Replay(t, fuzz.BuiltIn(subject.Target()), string(repro))
}

type recordingTB struct {
	testing.TB
	failure string
}

func (r *recordingTB) Errorf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestAPassThatPanicsOrBreaksTheProgramIsAFinding(t *testing.T) {
	for want, pass := range map[oracle.Rule]func(*ir.Func){
		oracle.CompilerCrash: func(*ir.Func) { panic("no") },
		oracle.Malformed:     func(f *ir.Func) { f.Blocks[0].Instrs = nil },
	} {
		err := fuzz.Search(t.Context(), fuzz.IRPass("bad", named(t, "x86_64"), pass), 1, 1)
		if finding, ok := errors.AsType[*fuzz.Finding](err); !ok || finding.Rule != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGopterShrinksAndExports(t *testing.T) {
	subject := fuzz.IRPass("subtract", named(t, "x86_64"), subtractInstead)
	result := fuzz.Property(subject, gen.Atomics).Check(gopter.DefaultTestParametersWithSeed(1))
	if result.Status != gopter.TestFailed {
		t.Fatalf("the wrong pass gives %v", result.Status)
	}
	if shrunk := result.Args[0].Arg.(ir.Case); reduce.Size(shrunk.Func) > 5 {
		t.Errorf("gopter stopped at\n%s", shrunk)
	}
	if len(result.Labels) != 1 || !strings.Contains(result.Labels[0], "the files are in") {
		t.Errorf("the labels are %q", result.Labels)
	}
}

func TestAnyBytesGiveAProgramThatIsJudged(t *testing.T) {
	subject := fuzz.BuiltIn(named(t, "aarch64_be"))
	cases := gen.Cases(gen.Config{Target: subject.Target()})
	for i, seed := range fuzzbytes.Seeds(200) {
		verdicts, err := subject.Check(t.Context(), []ir.Case{fuzzbytes.Decode(t, cases, seed[:2*i])})
		if err != nil || verdicts[0].Skip != "" {
			t.Fatalf("%x gives %v, %v", seed[:2*i], verdicts, err)
		}
	}
}
