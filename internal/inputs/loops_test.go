package inputs_test

import (
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/oracle"
)

func TestLoopsGetLongTripsWithAndWithoutOverlap(t *testing.T) {
	for name, counting := range map[string]string{
		"up":         "%i = phi i32 [ 0, %0 ], [ %j, %loop ] %j = add i32 %i, 1 %more = icmp slt i32 %j, %n",
		"down":       "%i = phi i32 [ %n, %0 ], [ %j, %loop ] %j = add i32 %i, -1 %more = icmp sgt i32 %j, 0",
		"up by four": "%i = phi i32 [ 0, %0 ], [ %j, %loop ] %j = add i32 %i, 4 %more = icmp ult i32 %j, %n",
	} {
		c := irtest.Case(t, "define void @f(ptr %p, ptr %q, i32 %n) { br label %loop loop: "+counting+
			" %a = getelementptr inbounds i32, ptr %p, i32 %i %b = getelementptr inbounds i32, ptr %q, i32 %i"+
			" %v = load i32, ptr %a store i32 %v, ptr %b br i1 %more, label %loop, label %exit exit: ret void }")
		var apart, overlapping bool
		for _, run := range runs(t, c, targets()[0], 32) {
			if trace := run.Outcome.Trace; len(trace)/2 > 128 && len(trace)/2%128 != 0 {
				isNear := trace[0].Address-trace[1].Address+128 < 256
				apart, overlapping = apart || !isNear, overlapping || isNear
			}
		}
		if !apart || !overlapping {
			t.Errorf("%s: long trips apart %t, overlapping %t", name, apart, overlapping)
		}
	}
}

func TestFarPointersAndLongNarrowLengths(t *testing.T) {
	far := irtest.Case(t,
		"define i8 @f(ptr %p) { %a = getelementptr i8, ptr %p, i64 2147483648 %r = load i8, ptr %a ret i8 %r }")
	runs(t, far, targets()[0], 4) // it fails if there is none

	fill := irtest.Case(t,
		"define void @f(ptr %p, i8 %n) { call void @llvm.memset.p0.i8(ptr %p, i8 1, i8 %n, i1 false) ret void }")
	isLong := func(run oracle.Run) bool { return len(run.Outcome.Trace) > 0 && run.Outcome.Trace[0].Size > 127 }
	if !slices.ContainsFunc(runs(t, fill, targets()[0], 16), isLong) {
		t.Error("no length is above 127")
	}
}
