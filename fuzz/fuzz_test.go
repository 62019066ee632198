package fuzz_test

import (
	"bytes"
	"errors"
	"flag"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/fuzz"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/fuzzbytes"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/opt"
	"github.com/memfuzz/memfuzz/target"
)

func named(tb testing.TB, name string) target.Target {
	tb.Helper()
	t, err := target.Named(name)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// fuzzBuiltIn lets the last byte pick the target, so that a saved input is still just the bytes of its program.
func fuzzBuiltIn(f *testing.F, families ...gen.Family) {
	for _, seed := range fuzzbytes.Seeds(64) {
		f.Add(seed)
	}
	targets := target.BuiltIn()
	f.Fuzz(func(t *testing.T, data []byte) {
		machine := targets[0]
		if len(data) > 0 {
			machine = targets[int(data[len(data)-1])%len(targets)]
		}
		c := fuzzbytes.Decode(t, gen.Cases(gen.Config{Target: machine, Families: families}), data)
		if err := fuzz.Check(t.Context(), fuzz.BuiltIn(machine), c); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzStoreMerging(f *testing.F) { fuzzBuiltIn(f, gen.Chains) }

func FuzzBuilderAndAtomics(f *testing.F) { fuzzBuiltIn(f, gen.Atomics) }

func FuzzMaskedAccesses(f *testing.F) { fuzzBuiltIn(f, gen.Masked, gen.VP) }

// FuzzParser holds that no text makes the parser panic, and that what it accepts prints as text that reads back the same.
func FuzzParser(f *testing.F) {
	config := gen.Config{Target: named(f, "x86_64"), Inputs: 1}
	for i := range uint64(24) {
		index := i * gen.BlockSize
		release := ir.OldestRelease + int(i)%10
		f.Add(string(ir.PrintCases(release, gen.Program(config, gen.MixOf(config, 1, index), 1, index))))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := ir.Parse("fuzzed", []byte(text))
		if err != nil {
			return
		}
		for _, c := range file.Cases {
			printed := ir.PrintCases(0, c)
			again, err := ir.Parse("printed", printed)
			if err != nil || len(again.Cases) == 0 {
				t.Fatalf("the printed function cannot be read: %v\n%s", err, printed)
			}
			if twice := ir.PrintCases(0, again.Cases[0]); !bytes.Equal(twice, printed) {
				t.Fatalf("printed once:\n%s\nprinted twice:\n%s", printed, twice)
			}
		}
	})
}

// FuzzLLC tests LLVM 22 on AArch64, and stops at a finding that is not a known bug. Go saves that input
// and replays it in every later go test, where a bug of LLVM's must not fail memfuzz's own tests.
func FuzzLLC(f *testing.F) {
	compiler, err := llvm.Open(f.Context(), llvm.Options{LLC: llvmtest.Toolchain(f, 22), Flags: named(f, "aarch64").Flags, Timeout: time.Second})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { compiler.Close() })
	fuzzLLVM(f, compiler, gen.Config{Target: compiler.Target()})
}

// FuzzOpt does the same for LLVM 22's default<O3> on x86-64 with AVX2.
func FuzzOpt(f *testing.F) {
	const passes = "default<O3>"
	optimizer, err := opt.Open(f.Context(), opt.Options{
		Opt: llvmtest.Opt(f, 22), Passes: passes, Flags: named(f, "x86_64-avx2").Flags, Timeout: time.Second,
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { optimizer.Close() })
	fuzzLLVM(f, optimizer, gen.Config{Target: optimizer.Target(), Passes: passes})
}

func fuzzLLVM(f *testing.F, s fuzz.Subject, config gen.Config) {
	fuzzing := flag.Lookup("test.fuzz").Value.String() != ""
	for _, seed := range fuzzbytes.Seeds(4) {
		f.Add(seed)
	}
	cases := gen.Cases(config)
	f.Fuzz(func(t *testing.T, data []byte) {
		err := fuzz.Check(t.Context(), s, fuzzbytes.Decode(t, cases, data))
		if finding, found := errors.AsType[*fuzz.Finding](err); found && (!finding.IsNew() || !fuzzing) {
			t.Log(finding)
		} else if err != nil {
			t.Fatal(err)
		}
	})
}
