package triage_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

func llvmFinding(t *testing.T, release int, flags, text string, opts triage.Options) *corpus.Finding {
	t.Helper()
	compiler, err := llvm.Open(t.Context(), llvm.Options{LLC: llvmtest.Toolchain(t, release), Flags: strings.Fields(flags)})
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	found, err := replay.Case(t.Context(), compiler, irtest.Case(t, text))
	if err != nil {
		t.Fatal(err)
	}
	if opts.Known, err = corpus.EmbeddedKnown(); err != nil {
		t.Fatal(err)
	}
	triager := triage.New(opts)
	defer triager.Close()
	r, err := triager.Triage(t.Context(), llc.Subject(compiler), found.Case, found.Failure)
	if err != nil || r.Flaky {
		t.Fatalf("got %+v, error %v", r, err)
	}
	return r.Finding
}

func TestVariantOfAKnownBugIsBlamedAndLabelled(t *testing.T) {
	t.Parallel()
	f := llvmFinding(t, 22, "-mtriple=aarch64-linux-gnu -O2 -global-isel -mattr=+lse", `
define i32 @f(ptr %p, ptr %q) {
  %a = getelementptr i32, ptr %p, i64 5
  %b = getelementptr i32, ptr %p, i64 6
  %c = getelementptr i32, ptr %p, i64 7
  store i32 -5, ptr %a, align 4
  store i32 70000, ptr %b, align 4
  %v = load i32, ptr %b, align 4
  store i32 300, ptr %c, align 4
  %old = atomicrmw add ptr %q, i32 %v seq_cst, align 4
  ret i32 %old
}`, triage.Options{Baseline: llvmtest.LLC(t, 19)})
	if b := f.Blame; b.Pass != "loadstore-opt" || b.Switch == "" || b.AtO0 != corpus.ControlRight || b.OtherSelector != corpus.ControlRight {
		t.Errorf("blame: %+v", b)
	}
	if f.KnownBug != "gisel-merge-closes-hole-in-run" || !f.PreExisting || slices.Contains(f.Subject.Flags, "-mattr=+lse") {
		t.Errorf("signature %q, flags %v", f.Signature, f.Subject.Flags)
	}
	if f.MIR.Pass != "loadstore-opt" || strings.Count(f.MIR.Text, "G_STORE") != 3 || !strings.Contains(f.Assembly, "str") {
		t.Errorf("MIR:\n%s\nassembly:\n%s", f.MIR.Text, f.Assembly)
	}
}

func TestAKnownBugIsLabelledThoughItsWriteIsOverwritten(t *testing.T) {
	t.Parallel()
	f := llvmFinding(t, 22, "-mtriple=aarch64_be-linux-gnu -O2", `
define void @f(ptr align 16 %p) {
  store atomic i128 1, ptr %p monotonic, align 16
  store volatile i128 0, ptr %p, align 16
  ret void
}`, triage.Options{})
	if f.Rule != oracle.WrongMemory || f.KnownBug == "" || !strings.Contains(f.Unreduced, "volatile") {
		t.Errorf("rule %s, signature %q", f.Rule, f.Signature)
	}
}

func TestBisectionBlamesAnIRPass(t *testing.T) {
	t.Parallel()
	f := llvmFinding(t, 22, "-mtriple=x86_64-linux-gnu -O2", `
define void @f(ptr %p, i32 %x, float %y) {
  %bits = bitcast float %y to i32
  %lo = zext i32 %x to i64
  %wide = zext i32 %bits to i64
  %hi = shl i64 %wide, 32
  %pair = or i64 %hi, %lo
  store atomic i64 %pair, ptr %p monotonic, align 8
  ret void
}`, triage.Options{})
	if b := f.Blame; b.Pass != "codegenprepare" || !strings.HasPrefix(b.Switch, "-opt-bisect-limit=") || f.MIR.Text != "" {
		t.Errorf("blame: %+v, MIR: %+v", b, f.MIR)
	}
}

func TestAFindingStandsWithoutAPassAndWithoutCoverage(t *testing.T) {
	t.Parallel()
	var notices []string
	// No switch cures this mistake, and llc does not get the preloaded library.
	program := llvmtest.StandIn(t, `case $module in *module.ll) sed -i 's/i8 77,/i8 78,/' "$module";; esac
exec env -u LD_PRELOAD "$LLC" "$@"`)
	s, err := llc.Tool.Open(t.Context(), subject.Options{
		Program: program, HelperLLC: llvmtest.LLC(t, 22), Flags: []string{"-mtriple=aarch64-linux-gnu"},
		Notify: func(text string) { notices = append(notices, text) },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	found, err := replay.Case(t.Context(), s, irtest.Case(t, "define void @f(ptr %p) {\nstore i8 77, ptr %p\nret void\n}"))
	if err != nil {
		t.Fatal(err)
	}
	triager := triage.New(triage.Options{Suspects: true})
	defer triager.Close()
	for range 2 {
		r, err := triager.Triage(t.Context(), s, found.Case, found.Failure)
		if err != nil || r.Flaky {
			t.Fatalf("got %+v, error %v", r, err)
		}
		if f := r.Finding; f.Blame.Pass != "" || !slices.Contains(f.Blame.Tried, "-opt-bisect-limit") || f.Suspects != nil {
			t.Errorf("blame %+v, suspects %v", f.Blame, f.Suspects)
		}
	}
	notices = slices.DeleteFunc(notices, func(text string) bool { return !strings.Contains(text, "no suspects") })
	if len(notices) != 1 {
		t.Errorf("the user was told %q", notices)
	}
}

func TestCrashThatTheBaselineLacks(t *testing.T) {
	t.Parallel()
	f := llvmFinding(t, 19, "-mtriple=aarch64-linux-gnu -O2", `
define ptr @f(ptr %p, i32 %x) {
  store i32 %x, ptr %p, align 4
  %a = getelementptr i8, ptr %p, i64 10
  store bfloat 0xR4000, ptr %a, align 2
  ret ptr %a
}`, triage.Options{Baseline: llvmtest.LLC(t, 22)})
	if !f.IsNew() || !slices.Contains(f.Resembles, "bf16-pre-indexed-store-crash") {
		t.Errorf("labelled %q, resembles %v", f.KnownBug, f.Resembles)
	}
	if f.Blame.Pass == "" || strings.Contains(f.Reduced, "i32") {
		t.Errorf("signature %q, blame %+v:\n%s", f.Signature, f.Blame, f.Reduced)
	}
}

func TestWriteThatIsRightByChanceIsWrongCode(t *testing.T) {
	t.Parallel()
	compiler, err := llvm.Open(t.Context(), llvm.Options{LLC: llvmtest.Toolchain(t, 22), Flags: []string{"-mtriple=s390x-linux-gnu", "-mcpu=z13"}, Thorough: true})
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	// LLVM stores four bytes here, and on this input all four are zero already.
	c := irtest.Case(t, `; INPUT @f: %p=m0+4 m0=00*8
define void @f(ptr %p) {
  %below = getelementptr i8, ptr %p, i64 -4
  store half 0.0, ptr %below, align 2
  ret void
}`)
	verdicts, err := compiler.Check(t.Context(), []ir.Case{c})
	if err != nil || verdicts[0].Failure == nil || verdicts[0].Failure.Rule != oracle.InventedWrite {
		t.Fatalf("got %+v, error %v", verdicts, err)
	}
	r, err := triage.New(triage.Options{}).Triage(t.Context(), llc.Subject(compiler), c, verdicts[0].Failure)
	if err != nil || r.Finding.Kind != oracle.WrongCode {
		t.Errorf("got %+v, error %v", r.Finding, err)
	}
}

func TestReducedProgramFailsWithoutItsNeighbours(t *testing.T) {
	t.Parallel()
	// This llc stores a wrong constant in a module that has a volatile access anywhere.
	standIn := llvmtest.StandIn(t, `if grep -q volatile "$module"; then sed -i 's/store i32 12345/store i32 54321/' "$module"; fi
exec "$LLC" "$@"`)
	compiler, err := llvm.Open(t.Context(), llvm.Options{LLC: standIn, HelperLLC: llvmtest.LLC(t, 22), Flags: []string{"-mtriple=x86_64-linux-gnu"}})
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	found, err := replay.Case(t.Context(), compiler, irtest.Case(t, `define i32 @f(ptr %p, ptr %q) {
  %a = load volatile i32, ptr %q, align 4
  %b = mul i32 %a, 3
  store i32 12345, ptr %p, align 4
  ret i32 %b
}`))
	if err != nil {
		t.Fatal(err)
	}
	r, err := triage.New(triage.Options{}).Triage(t.Context(), llc.Subject(compiler), found.Case, found.Failure)
	if err != nil || r.Flaky || !strings.Contains(r.Finding.Reduced, "volatile") || strings.Contains(r.Finding.Reduced, "mul") {
		t.Errorf("got %+v, error %v", r.Finding, err)
	}
}
