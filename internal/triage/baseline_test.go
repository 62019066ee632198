package triage_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/triage"
)

// The stand-ins of these tests store wrong constants: the old bug in a byte, the regression in a word.
const (
	oldBug     = `s/store atomic i8 [^,]*,/store atomic i8 99,/`
	regression = `s/store atomic i32 [^,]*,/store atomic i32 99,/`

	byteStore = "define void @f(ptr %p) {\n  store atomic i8 1, ptr %p monotonic, align 1\n  ret void\n}"
	wordStore = "define void @f(ptr %p) {\n  store atomic i32 1, ptr %p monotonic, align 4\n  ret void\n}"
	runLine   = "; RUN: llc -mtriple=x86_64-linux-gnu < %s\n"
)

// editing returns an llc that applies sed commands to its input.
func editing(t *testing.T, edits ...string) string {
	return llvmtest.StandIn(t, `[ -f "$module" ] && sed -i '`+strings.Join(edits, ";")+`' "$module"
exec "$LLC" "$@"`)
}

func failingOn(t *testing.T, program string, texts ...string) (triage.Subject, []triage.Failing) {
	t.Helper()
	compiler, err := llc.Tool.Open(t.Context(), subject.Options{
		Program: program, HelperLLC: llvmtest.LLC(t, 22), Flags: []string{"-mtriple=x86_64-linux-gnu"}, Timeout: time.Second,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { compiler.Close() })
	var all []triage.Failing
	for _, text := range texts {
		found, err := replay.Case(t.Context(), compiler, irtest.Case(t, text))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, found)
	}
	return compiler, all
}

func resultsOf(
	ctx context.Context, t *testing.T, opts triage.Options, s triage.Subject, all []triage.Failing,
) []triage.Result {
	t.Helper()
	triager := triage.New(opts)
	defer triager.Close()
	var results []triage.Result
	for r, err := range triager.Batch(ctx, s, all) {
		if err != nil || r.Flaky {
			t.Fatalf("got %+v, error %v", r, err)
		}
		results = append(results, r)
	}
	return results
}

func TestRegressionBesideAnOldBugIsNew(t *testing.T) {
	t.Parallel()
	compiler, all := failingOn(t, editing(t, oldBug, regression), byteStore, wordStore, byteStore, wordStore)
	for _, noReduce := range []bool{false, true} {
		opts := triage.Options{Known: knownBug(t, runLine+byteStore), Baseline: editing(t, oldBug), NoReduce: noReduce}
		r := resultsOf(t.Context(), t, opts, compiler, all)
		// It has the known bug's very program, so it is known without reduction too.
		if old := r[0].Finding; !old.PreExisting || old.KnownBug == "" {
			t.Errorf("the old bug has the signature %q", old.Signature)
		}
		// Narrowing the store would lead to the old bug.
		f := r[1].Finding
		if f == nil || !f.IsNew() || f.Baseline != corpus.BaselinePasses || strings.Contains(f.Reduced, "atomic i8") {
			t.Errorf("the regression is %+v", f)
		}
		if r[0].Signature == r[1].Signature || r[2].Signature != r[0].Signature || r[3].Signature != r[1].Signature {
			t.Errorf("results: %+v", r)
		}
	}
}

func TestOldBugOnAnotherInputExcusesNothing(t *testing.T) {
	t.Parallel()
	const program = `; INPUT @f: %p=m0+0 %x=0x1 m0=00
; INPUT @f: %p=m0+0 %x=0x2 m0=00
define void @f(ptr %p, i8 %x) {
  %y = and i8 %x, 3
  store i8 %y, ptr %p
  ret void
}`
	compiler, all := failingOn(t, editing(t, `s/\(and i8 .*\), 3/\1, 0/`), program)
	opts := triage.Options{Baseline: editing(t, `s/\(and i8 .*\), 3/\1, 1/`), NoReduce: true}
	if f := resultsOf(t.Context(), t, opts, compiler, all)[0].Finding; !f.IsNew() {
		t.Errorf("got the signature %q", f.Signature)
	}
}

func TestBaselineThatCannotJudgeDoesNotFail(t *testing.T) {
	t.Parallel()
	compiler, all := failingOn(t, editing(t, oldBug), byteStore)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	refusing := llvmtest.StandIn(t, `if grep -q 'store atomic' "$module"; then
  echo "llc: error: llc: module.ll:2:3: error: expected instruction opcode" >&2; exit 1
fi
exec "$LLC" "$@"`)
	for ctx, baseline := range map[context.Context]string{t.Context(): refusing, interrupted: editing(t, oldBug)} {
		opts := triage.Options{Known: knownBug(t, runLine+byteStore), Baseline: baseline}
		if f := resultsOf(ctx, t, opts, compiler, all)[0].Finding; !f.IsNew() || f.Baseline != corpus.BaselineCannotJudge {
			t.Errorf("signature %q, baseline %q", f.Signature, f.Baseline)
		}
	}
}

func TestReductionDoesNotSlideIntoAKnownBug(t *testing.T) {
	t.Parallel()
	compiler, all := failingOn(t, editing(t, oldBug, regression), wordStore)
	opts := triage.Options{Known: knownBug(t, runLine+"; Needs-IR: atomic i8\n"+byteStore)}
	f := resultsOf(t.Context(), t, opts, compiler, all)[0].Finding
	if !f.IsNew() || strings.Contains(f.Reduced, "atomic i8") {
		t.Errorf("signature %q:\n%s", f.Signature, f.Reduced)
	}
}

func TestBlameOutlastsAnLLCThatNeverListsItsPasses(t *testing.T) {
	t.Parallel()
	llc := llvmtest.StandIn(t, `case "$*" in
*-opt-bisect-limit=-1*) exec sleep 600;;
*-opt-bisect-limit=0*) ;;
*) [ -f "$module" ] && sed -i '`+oldBug+`' "$module";;
esac
exec "$LLC" "$@"`)
	compiler, all := failingOn(t, llc, byteStore)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	if f := resultsOf(ctx, t, triage.Options{}, compiler, all)[0].Finding; ctx.Err() != nil || f.Blame.Switch != "" {
		t.Errorf("blame %+v, error %v", f.Blame, ctx.Err())
	}
}
