package triage_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/triage"
)

// LLVM 22 loads the byte of each of these twice, for one reason.
const (
	unsignedConversion = `define void @f(ptr %p, ptr %q) {
  %v = load volatile i8, ptr %q
  %c = uitofp i8 %v to double
  store double %c, ptr %p
  ret void
}`
	signedConversion = `define void @f(ptr %p, ptr %q) {
  %v = load volatile i8, ptr %q
  %c = sitofp i8 %v to double
  store double %c, ptr %p
  ret void
}`
	// The stand-in of findingsOf has the same symptom for another reason.
	doubledLoad = `define i16 @f(ptr %q) {
  %v = load volatile i16, ptr %q, align 2
  ret i16 %v
}`
)

// findingsOf triages programs in turn, on PowerPC.
func findingsOf(t *testing.T, known []*corpus.KnownBug, programs ...string) []*corpus.Finding {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("coverage needs an x86-64 host")
	}
	program := llvmtest.StandIn(t, `case $module in *module.ll)
	sed -i -E 's/^(.*) = (load volatile i16.*)/\2\n\1 = \2/; s/^load volatile/%again = &/' "$module";; esac
exec "$LLC" "$@"`)
	return findingsUnder(t, program, []string{"-mtriple=powerpc64le-linux-gnu", "-mcpu=pwr9"}, known, programs...)
}

func findingsUnder(
	t *testing.T, program string, flags []string, known []*corpus.KnownBug, programs ...string,
) (findings []*corpus.Finding) {
	t.Helper()
	s, err := llc.Tool.Open(t.Context(), subject.Options{Program: program, HelperLLC: llvmtest.LLC(t, 22), Flags: flags})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	triager := triage.New(triage.Options{Known: known})
	defer triager.Close()
	for _, text := range programs {
		found, err := replay.Case(t.Context(), s.Thorough(), irtest.Case(t, text))
		if err != nil {
			t.Fatal(err)
		}
		r, err := triager.Triage(t.Context(), s, found.Case, found.Failure)
		if err != nil || r.Flaky {
			t.Fatalf("got %+v, error %v", r, err)
		}
		findings = append(findings, r.Finding)
	}
	return findings
}

func TestAKnownBugIsJustItsReproducer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	entry := "; RUN: llc -mtriple=powerpc64-linux-gnu < %s\n; Kind: access-trace\n" + unsignedConversion
	if err := os.WriteFile(filepath.Join(dir, "loaded-twice.ll"), []byte(entry), 0o666); err != nil {
		t.Fatal(err)
	}
	known, err := corpus.LoadKnown(dir)
	if err != nil {
		t.Fatal(err)
	}
	findings := findingsOf(t, known, signedConversion, doubledLoad)
	if findings[0].KnownBug != "loaded-twice" || findings[1].KnownBug != "" {
		t.Errorf("another form is %q, and another cause %q", findings[0].Signature, findings[1].Signature)
	}
}

func TestAPassThatOverlooksABarrierIsOneCause(t *testing.T) {
	t.Parallel()
	const intoLoopExit = `define i8 @f(ptr %p, i1 %again) {
  br label %loop
loop:
  %v = load i8, ptr %p
  fence release
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}`
	const intoMaskedLoad = `define void @f(ptr %p, ptr %q) {
  %v = load <2 x i8>, ptr %p
  %mask = load <2 x i1>, ptr %q
  fence release
  %w = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %q, i32 1, <2 x i1> %mask, <2 x i8> %v)
  store <2 x i8> %w, ptr %q
  ret void
}`
	findings := findingsUnder(t, llvmtest.Toolchain(t, 22), []string{"-mtriple=mips-linux-gnu"}, nil, intoLoopExit, intoMaskedLoad)
	if findings[0].Blame.Pass != "machine-sink" || findings[0].Signature != findings[1].Signature {
		t.Errorf("got %q and %q", findings[0].Signature, findings[1].Signature)
	}
}

func TestTwoFormsOfANewBugAreOneFinding(t *testing.T) {
	t.Parallel()
	findings := findingsOf(t, nil, unsignedConversion, signedConversion)
	if findings[0].Signature != findings[1].Signature {
		t.Errorf("got %q and %q", findings[0].Signature, findings[1].Signature)
	}
}
