package llvm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

func checkThoroughly(t *testing.T, release int, flags string, texts ...string) []oracle.Verdict {
	t.Helper()
	c, err := llvm.Open(t.Context(), llvm.Options{LLC: llvmtest.Toolchain(t, release), Flags: strings.Fields(flags), Thorough: true})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	var cases []ir.Case
	for _, text := range texts {
		cases = append(cases, irtest.Case(t, text))
	}
	verdicts, err := c.Check(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

func wantFailureIn(t *testing.T, v oracle.Verdict, rule oracle.Rule, pass string) {
	t.Helper()
	if v.Failure == nil || v.Failure.Rule != rule || v.Failure.Pass != pass {
		t.Errorf("got %+v with %#v, want %s in %q", v, v.Failure, rule, pass)
	}
}

const (
	holeInRun = `; INPUT @f: %p=m0+0 m0=00*16
define i32 @f(ptr %p) {
  %p4 = getelementptr i8, ptr %p, i64 4
  %p8 = getelementptr i8, ptr %p, i64 8
  store i32 1, ptr %p
  store i32 2, ptr %p4
  %v = load i32, ptr %p4
  store i32 3, ptr %p8
  ret i32 %v
}`
	// Its machine IR has narrow and split arguments, a loop, a stack slot, a global and odd widths.
	soundMixture = `; INPUT @f: %p=m0+0 %x=0x81 %w=0x0102030405060708090a0b0c0d0e0f10 %y=0x3fc00000 m0=0102030405060708090a0b0c0d0e0f10
@g = global i32 7
define i128 @f(ptr %p, i8 signext %x, i128 %w, float %y) {
entry:
  %slot = alloca i24
  %odd = load i24, ptr %p, align 1
  store volatile i24 %odd, ptr %slot
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 %x, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %sum = fadd float %y, 1.5
  store float %sum, ptr @g
  %back = load i24, ptr %slot
  %wide = sext i24 %back to i128
  %r = add i128 %w, %wide
  ret i128 %r
}`
	withCall = `; INPUT @f: %p=m0+0 m0=00*4
define void @f(ptr %p) {
  call void @callee(ptr %p)
  ret void
}
define void @callee(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}`
)

func TestStagesNameThePassAtFault(t *testing.T) {
	for _, release := range []int{14, 22} {
		verdicts := checkThoroughly(t, release, "-mtriple=aarch64-linux-gnu -O2 -global-isel", holeInRun, withCall)
		wantFailureIn(t, verdicts[0], oracle.WrongMemory, "loadstore-opt")
		if v := verdicts[1]; v.Failure != nil || v.Skip != "" || len(v.Unchecked) != 4 {
			t.Errorf("LLVM %d: a call should leave just the four stages unchecked, but got %+v", release, v)
		}
	}
}

func TestStagesReadEachRelease(t *testing.T) {
	// LLVM 14 falls back on this function.
	for _, release := range []int{19, 22} {
		v := checkThoroughly(t, release, "-mtriple=aarch64-linux-gnu -O2 -global-isel", soundMixture)[0]
		// The legalizer lowers a global's address to instructions of the target's.
		unexpected := slices.DeleteFunc(v.Unchecked, func(reason string) bool {
			return strings.HasPrefix(reason, "MIR after legalizer:") || strings.HasSuffix(reason, "are not traced")
		})
		if v.Failure != nil || v.Skip != "" || len(unexpected) > 0 {
			t.Errorf("LLVM %d: got %+v with %v", release, v, v.Failure)
		}
	}
}

func TestAuditFindsInventedAlignments(t *testing.T) {
	const laneStore = `; INPUT @f: %p=m0+0 %i=0x1 m0=00*16
define void @f(ptr %p, i64 %i) {
  %v = load <4 x i32>, ptr %p, align 16
  %w = insertelement <4 x i32> %v, i32 7, i64 %i
  store <4 x i32> %w, ptr %p, align 16
  ret void
}`
	const scalarizedPointers = `; INPUT @f: %p=m0+0 m0=ff*32
define void @f(ptr %p) {
  call void @llvm.masked.store.v4p0.p0(<4 x ptr> zeroinitializer, ptr %p, i32 16, <4 x i1> <i1 true, i1 true, i1 false, i1 false>)
  ret void
}
declare void @llvm.masked.store.v4p0.p0(<4 x ptr>, ptr, i32, <4 x i1>)`
	const flags = "-mtriple=aarch64-linux-gnu -O2"
	verdicts := checkThoroughly(t, 22, flags, laneStore, scalarizedPointers, soundMixture)
	wantFailureIn(t, verdicts[0], oracle.FalseAlignment, "")
	wantFailureIn(t, verdicts[1], oracle.FalseAlignment, "")
	for _, v := range append(verdicts[2:], checkThoroughly(t, 14, flags, laneStore)...) {
		if v.Failure != nil || v.Skip != "" {
			t.Errorf("got %+v with %v, want a pass", v, v.Failure)
		}
	}
}

func TestIRPassesAreHeldToTheOriginal(t *testing.T) {
	const publish = `; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) {
  store atomic i32 1, ptr %p seq_cst, align 4
  fence acquire
  %q = getelementptr i8, ptr %p, i64 4
  atomicrmw add ptr %q, i32 1 acq_rel
  ret void
}`
	for _, test := range []struct {
		edit, flags string
		want        oracle.Rule
	}{
		{"s/seq_cst/release/", "-mtriple=aarch64-linux-gnu -global-isel", oracle.AtomicChanged},
		{"s/acq_rel/release/", "-mtriple=aarch64-linux-gnu", oracle.AtomicChanged},
		{"s/acq_rel/monotonic/", "-mtriple=armv7a-linux-gnueabihf", oracle.AtomicChanged},
		{"", "-mtriple=aarch64_be-linux-gnu", ""},
		{"/fence/d", "-mtriple=aarch64-linux-gnu", oracle.AtomicChanged},
		{"s/seq_cst/monotonic/", "-mtriple=riscv64-linux-gnu -mattr=+a", oracle.AtomicChanged},
		{"", "-mtriple=riscv64-linux-gnu -mattr=+a", ""},
		{"", "-mtriple=riscv64-linux-gnu -mattr=+a,+ztso", ""},
	} {
		llc := llvmtest.StandIn(t, `case $module in *module.ll) sed -i '`+test.edit+`' $module;; esac; exec $LLC "$@"`)
		c, err := llvm.Open(t.Context(), llvm.Options{LLC: llc, HelperLLC: llvmtest.LLC(t, 22), Flags: strings.Fields(test.flags)})
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		verdicts, err := c.Focused(llvm.MachineIR, 0).Check(t.Context(), []ir.Case{irtest.Case(t, publish)})
		if err != nil {
			t.Fatal(err)
		}
		if test.want != "" {
			wantFailureIn(t, verdicts[0], test.want, "")
		} else if v := verdicts[0]; v.Failure != nil || len(v.Unchecked) > 0 {
			t.Errorf("%s: got %+v with %v, want a pass", test.flags, v, v.Failure)
		}
	}
}
