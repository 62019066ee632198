package oracle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// observe returns the right values of a run, with a trace written as in "r4@0 w1@8":
// a read of 4 bytes at the start of the first object, then a write of 1 byte. A "?" is a gap,
// and "lib:" marks an access of a library routine.
func observe(t *testing.T, run oracle.Run, trace string) oracle.Observation {
	t.Helper()
	seen := oracle.Observation{Traced: true}
	for _, word := range run.Outcome.Result {
		seen.Result = append(seen.Result, word.Bits)
	}
	for _, object := range run.Outcome.Memory {
		seen.Memory = append(seen.Memory, object.Bytes)
	}
	for text := range strings.FieldsSeq(trace) {
		if text == "?" {
			seen.Gaps = true
			continue
		}
		text, inLibrary := strings.CutPrefix(text, "lib:")
		a := oracle.Access{Read: text[0] == 'r', Write: text[0] == 'w', InLibrary: inLibrary}
		if _, err := fmt.Sscanf(text[1:], "%d@%d", &a.Size, &a.Address); err != nil {
			t.Fatal(err)
		}
		a.Address += run.Input.Address(0)
		seen.Trace = append(seen.Trace, a)
	}
	return seen
}

func TestMachineTraces(t *testing.T) {
	const (
		volatile = "%v = load volatile i32, ptr %p\nstore volatile i32 %v, ptr %q\nret i32 0"
		update   = "atomicrmw add ptr %q, i8 1 monotonic\nret i32 0"
		atomic   = "store atomic i32 1, ptr %p monotonic, align 4\nret i32 0"
		release  = "store i32 1, ptr %p\nstore atomic i32 1, ptr %q release, align 4\nret i32 0"
		fenced   = "store i32 1, ptr %p\nfence release\nstore atomic i32 1, ptr %q monotonic, align 4\nret i32 0"
		acquire  = "%a = load atomic i32, ptr %q acquire, align 4\n%b = load i32, ptr %p\n%c = add i32 %a, %b\nret i32 %c"
		twice    = "%a = load i32, ptr %p\nstore atomic i32 %a, ptr %q release, align 4\n%b = load i24, ptr %p\n%c = zext i24 %b to i32\nret i32 %c"
	)
	tests := []struct {
		body, trace string
		want        oracle.Rule
	}{
		{volatile, "r4@0 w4@8", ""},
		{volatile, "r2@0 w4@8", oracle.VolatileChanged},
		{volatile, "w4@8 r4@0", oracle.VolatileChanged},
		{volatile, "r4@0 r4@0 w4@8", oracle.VolatileChanged},
		{"load volatile i32, ptr %p, align 1\nret i32 0", "r1@0 r1@1 r1@2 r1@3", ""},
		{"store i8 1, ptr %p\nret i32 0", "r4@0 w4@0", oracle.InventedWrite},
		{update, "r4@8 w4@8", ""},
		{update, "r8@8 w8@8", oracle.InventedWrite},
		{atomic, "w2@0 w2@2", oracle.AtomicChanged},
		{atomic, "", oracle.AtomicChanged},
		{"store atomic i32 undef, ptr %p monotonic, align 4\nret i32 0", "", ""},
		{"atomicrmw or ptr %p, i32 0 monotonic\nret i32 0", "", ""},
		{release, "w4@0 w4@8", ""},
		{release, "w4@8 w4@0", oracle.BarrierCrossed},
		{fenced, "w4@8 w4@0", oracle.BarrierCrossed},
		{acquire, "r4@0 r4@8", oracle.BarrierCrossed},
		{acquire, "r4@0 r4@8 r4@0", ""},
		{acquire, "? r4@0 r4@8", oracle.BarrierCrossed},
		{twice, "r4@0 w4@8 r4@0", ""},
		{twice, "w4@8 r4@0", oracle.BarrierCrossed},
		{twice, "? w4@8 r4@0", ""},
	}
	machine, _ := target.Named("riscv64")
	for _, test := range tests {
		c := irtest.Case(t, "; INPUT @f: %p=m0+0 m0=00*16\ndefine i32 @f(ptr %p) {\n%q = getelementptr i8, ptr %p, i64 8\n"+test.body+"\n}")
		reference, err := oracle.NewReference(c, machine.ForRelease(22))
		if err != nil {
			t.Fatal(err)
		}
		var got oracle.Rule
		if failure := reference.JudgeMachine(0, observe(t, reference.Runs()[0], test.trace)); failure != nil {
			got = failure.Rule
		}
		if got != test.want {
			t.Errorf("%q: got %q, want %q for\n%s", test.trace, got, test.want, test.body)
		}
	}
}

// Whether an access is needed must be judged on the outcome that the machine chose, here a negative NaN.
func TestUnneededUpdateMayVanishBesideAChosenNaN(t *testing.T) {
	c := irtest.Case(t, `; INPUT @f: %p=m0+0 m0=0000807f00000000
define void @f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  atomicrmw or ptr %q, i32 0 monotonic
  %inf = load float, ptr %p
  %nan = fsub float %inf, %inf
  store float %nan, ptr %p
  ret void
}`)
	machine, _ := target.Named("x86_64")
	reference, err := oracle.NewReference(c, machine.ForRelease(22))
	if err != nil {
		t.Fatal(err)
	}
	for _, sign := range []byte{0x7f, 0xff} {
		seen := observe(t, reference.Runs()[0], "r4@0 w4@0")
		seen.Memory = [][]byte{{0, 0, 0xc0, sign, 0, 0, 0, 0}}
		if failure := reference.JudgeMachine(0, seen); failure != nil {
			t.Errorf("with a top byte of %#x: %s", sign, failure.Detail)
		}
	}
}

// The rerun that spoils the load meets a NaN with fewer possible payloads than the machine's had.
func TestRelevanceSurvivesOtherChoices(t *testing.T) {
	c := irtest.Case(t, `; INPUT @f: %p=m0+0 m0=0100807f00000000
define void @f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %nan = load atomic float, ptr %p acquire, align 4
  %sum = fadd float %nan, 0x7FF8000000000000
  store float %sum, ptr %q
  ret void
}`)
	machine, _ := target.Named("x86_64")
	reference, err := oracle.NewReference(c, machine.ForRelease(22))
	if err != nil {
		t.Fatal(err)
	}
	seen := observe(t, reference.Runs()[0], "w4@4")
	seen.Memory = [][]byte{{1, 0, 0x80, 0x7f, 1, 0, 0x80, 0x7f}}
	if failure := reference.JudgeMachine(0, seen); failure == nil || failure.Rule != oracle.AtomicChanged {
		t.Errorf("got %v, want the load to be missed", failure)
	}
}

func TestBriefReferenceJudgesLikeAFullOne(t *testing.T) {
	c := irtest.Case(t, `; INPUT @f: %p=m0+0 m0=0102030405060708
define void @f(ptr %p) {
  store volatile i32 7, ptr %p
  ret void
}`)
	for _, test := range []struct {
		trace string
		spoil bool
		want  oracle.Rule
	}{{"w4@0", false, ""}, {"w2@0 w2@2", false, oracle.VolatileChanged}, {"", false, ""}, {"", true, oracle.WrongMemory}} {
		reference, err := oracle.NewBriefReference(c, target.BuiltIn()[0], 0)
		if err != nil {
			t.Fatal(err)
		}
		seen := observe(t, reference.Runs()[0], test.trace)
		if seen.Traced = test.trace != ""; test.spoil {
			seen.Memory = c.Inputs[0].Objects
		}
		got := reference.JudgeMachine(0, seen)
		if (got == nil) != (test.want == "") || got != nil && (got.Rule != test.want || len(got.Expected.Trace) != 1) {
			t.Errorf("trace %q: got %+v, want %q", test.trace, got, test.want)
		}
	}
}
