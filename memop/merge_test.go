package memop_test

import (
	"reflect"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/target"
)

// operands returns the operand of each load below, by its name.
func operands(t *testing.T) map[string]*memop.Operand {
	f := irtest.Func(t, `
@g = global [8 x i8] zeroinitializer
define void @f(ptr dereferenceable(4) %p, ptr %q) {
  %p4 = getelementptr i8, ptr %p, i64 4
  %g4 = getelementptr i8, ptr @g, i64 4
  %low = load i32, ptr %p, align 4, !invariant.load !0, !range !1
  %high = load i32, ptr %p4, align 16
  %other = load i32, ptr %q, align 4
  %global = load i32, ptr @g, align 1
  %global4 = load i32, ptr %g4, align 1
  %ordered = load atomic volatile i32, ptr %q syncscope("singlethread") acquire, align 16
  ret void
}
!0 = !{}
!1 = !{i32 0, i32 9}`)
	all := map[string]*memop.Operand{}
	for v := range f.Instrs() {
		if v.Op == ir.OpLoad {
			all[v.Name] = new(memop.Of(v, target.BuiltIn()[0].Layout))
		}
	}
	all["slot"] = &memop.Operand{BaseAlign: 16, Ptr: memop.PointerInfo{Kind: memop.StackSlot, Base: f.Params[0]}}
	all["baseless"] = &memop.Operand{BaseAlign: 16}
	all["unnamed"] = &memop.Operand{BaseAlign: 16, Ptr: memop.PointerInfo{Kind: memop.IRValue}}
	return all
}

func TestMergeKeepsABaseOnlyWithinOneObject(t *testing.T) {
	m := operands(t)
	for pair, want := range map[[2]string]bool{
		{"low", "high"}: true, {"global", "global4"}: true,
		{"low", "other"}: false, {"low", "global"}: false, {"global", "baseless"}: false,
		{"baseless", "baseless"}: false, {"slot", "slot"}: false, {"unnamed", "unnamed"}: false,
	} {
		if got := memop.Merge(8, m[pair[0]], m[pair[1]]).Ptr; (got.Kind != memop.NoBase) != want {
			t.Errorf("%s and %s merge at %+v", pair[0], pair[1], got)
		}
	}
}

func TestMergePromisesOnlyWhatAllPartsDo(t *testing.T) {
	m := operands(t)
	if !m["low"].Has(memop.Dereferenceable) || !m["low"].Has(memop.Invariant) || m["low"].Ranges == nil {
		t.Fatalf("the lowest part promises too little for this test: %+v", m["low"])
	}
	kept, dropped := ir.Hint{Kind: "tbaa"}, ir.Hint{Kind: "noalias"}
	m["low"].AliasTags, m["high"].AliasTags = []ir.Hint{dropped, kept}, []ir.Hint{kept}
	want := memop.Operand{Flags: memop.Load, Size: 8, BaseAlign: 4, Ptr: m["low"].Ptr, AliasTags: []ir.Hint{kept}}
	if got := memop.Merge(8, m["low"], m["high"]); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestMergeAcrossObjectsKeepsTheAlignmentOfTheAccess(t *testing.T) {
	m := operands(t)
	lowest := m["high"].At(2, 2)
	want := memop.Operand{Flags: memop.Load, Size: 6, BaseAlign: 2}
	if got := memop.Merge(6, &lowest, m["other"]); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAtRegainsAlignmentOnlyFromABase(t *testing.T) {
	m := operands(t)
	for name, want := range map[string]int{"ordered": 8, "baseless": 4} {
		once := m[name].At(4, 4)
		twice := once.At(4, 2)
		if once.Align() != 4 || twice.Align() != want || twice.Size != 2 || twice.Ptr.Offset != 8 {
			t.Errorf("%s: aligned to %d, then %+v", name, once.Align(), twice)
		}
		if twice.Flags != m[name].Flags || twice.Ordering != m[name].Ordering || twice.SingleThread != m[name].SingleThread {
			t.Errorf("%s: %+v has lost something of %+v", name, twice, m[name])
		}
	}
}

func TestShareKeepsTheBetterAlignmentAndCommonHints(t *testing.T) {
	m := operands(t)
	shared := *m["low"]
	if shared.Share(m["high"]); shared.Align() != 16 || shared.Ptr != m["high"].Ptr || shared.Ranges != nil {
		t.Errorf("got %+v", shared)
	}
	if shared.Share(m["low"]); shared.Align() != 16 {
		t.Errorf("the alignment fell to %d", shared.Align())
	}
}
