package codediff

import (
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
)

// wantDiffs expects a part of each program's diff, or none where the part is empty.
func wantDiffs(t *testing.T, tested corpus.Subject, baseline string, programs map[string]string, order ...string) {
	t.Helper()
	var funcs []*ir.Func
	for _, text := range order {
		funcs = append(funcs, irtest.Func(t, text))
	}
	comparer, err := Open(t.Context(), baseline, tested.Command())
	if err != nil {
		t.Fatal(err)
	}
	defer comparer.Close()
	results, err := comparer.Compare(t.Context(), tested, funcs, Whole)
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range results {
		want := programs[order[i]]
		if !r.Compared || (r.Diff == "") != (want == "") || !strings.Contains(r.Diff, want) {
			t.Errorf("for %s\ngot %+v, want %q", order[i], r, want)
		}
	}
}

func storing(operands string) string {
	return "define void @f(ptr %p) {\nstore " + operands + "\nret void\n}"
}

func TestOnlyTheProgramsThatAPatchTouchesDiffer(t *testing.T) {
	llc := llvmtest.StandIn(t, `[ $module = /dev/null ] || {
		sed -i 's/i8 1,/i8 2,/; s/i16 3, ptr %p, align 2/i16 3, ptr %p, align 1/' $module
		if grep -q 'i8 4,' $module; then kill -SEGV $$; fi
	}
	exec $LLC "$@"`)
	same, value, alignment := storing("i8 0, ptr %p"), storing("i8 1, ptr %p"), storing("i16 3, ptr %p, align 2")
	crash := storing("i8 4, ptr %p")
	// Its label has the function's place in the module, which the crash changes on one side.
	pooled := storing("<4 x i32> <i32 1, i32 2, i32 3, i32 5>, ptr %p")
	tested := corpus.Subject{Class: corpus.LLVMSubject, LLC: llc, Flags: []string{"-mtriple=x86_64"}}
	wantDiffs(t, tested, llvmtest.LLC(t, 22), map[string]string{
		value:     "+movb $2, (%rdi)",
		alignment: "+MOV16mi :: (store (s16) into %ir.p, align 1)",
		crash:     "does not compile",
	}, same, value, crash, alignment, pooled)
}

func TestAnOutlinedFunctionCountsForItsCallers(t *testing.T) {
	llc := llvmtest.StandIn(t, `[ $module = /dev/null ] || sed -i 's/i32 77,/i32 78,/' $module
	exec $LLC "$@"`)
	shared := storing("volatile i32 77, ptr %p" + strings.Repeat("\nstore volatile i16 0, ptr %p\nstore volatile i8 0, ptr %p", 4))
	same := storing("i64 0, ptr %p")
	flags := []string{"-mtriple=aarch64", "-enable-machine-outliner=always"}
	tested := corpus.Subject{Class: corpus.LLVMSubject, LLC: llc, Flags: flags}
	wantDiffs(t, tested, llvmtest.LLC(t, 22), map[string]string{shared: "+mov w8, #78"}, shared, same, shared, shared)
}

func TestAComparisonMayEndAtAStall(t *testing.T) {
	t.Parallel()
	llc := llvmtest.StandIn(t, `if grep -qs 'i8 4,' $module; then while :; do :; done; fi
	exec $LLC "$@"`)
	comparer, err := Open(t.Context(), llvmtest.LLC(t, 22), llc)
	if err != nil {
		t.Fatal(err)
	}
	defer comparer.Close()
	hangs := irtest.Func(t, storing("i8 4, ptr %p"))
	tested := corpus.Subject{Class: corpus.LLVMSubject, LLC: llc, Flags: []string{"-mtriple=x86_64"}}
	results, err := comparer.Compare(t.Context(), tested, []*ir.Func{hangs, hangs}, UpToStall)
	if want := []Result{{}, {IsLeftOut: true}}; err != nil || !slices.Equal(results, want) {
		t.Errorf("got %+v, error %v", results, err)
	}
}

func TestTheSpellingOfAnAccessTypeIsNoDifference(t *testing.T) {
	older := memoryOperands("MOV %0 :: (load (s32) from %ir.i8), (store (<2 x s16>) into %ir.p)\n")
	if newer := memoryOperands("MOV %0 :: (load (f32) from %ir.i8), (store (<2 x i16>) into %ir.p)\n"); newer != older {
		t.Errorf("got %q and %q", older, newer)
	}
}

func TestAnAttributeGroupCountsForItsFunctionAlone(t *testing.T) {
	opt := llvmtest.StandInOpt(t, `[ $module = /dev/null ] || sed -i 's/store i8 1,/store volatile i8 1,/' $module
	exec $OPT "$@"`)
	changed, same := storing("i8 1, ptr %p"), storing("i8 0, ptr %p")
	tested := corpus.Subject{Class: corpus.OptSubject, Program: opt, Flags: []string{"-passes=function-attrs", "-S"}}
	wantDiffs(t, tested, llvmtest.Opt(t, 22), map[string]string{changed: "+store volatile i8 1"}, changed, same)
}
