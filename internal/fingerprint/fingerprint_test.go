package fingerprint_test

import (
	"fmt"
	"testing"

	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/oracle"
)

func TestCrashSymptoms(t *testing.T) {
	for _, test := range []struct{ detail, want string }{
		{"Cannot select: X86ISD::PSHUFB", "Cannot select: X86ISD::PSHUFB"},
		{"node t17 of @f3 has type <3 x i24>, not i32\nt1 = entry", "node _ of _ has type _, not _"},
		{"index out of range [4] with length 0x2f", "index out of range [_] with length _"},
	} {
		if got := fingerprint.Symptom(&oracle.Failure{Rule: oracle.CompilerCrash, Detail: test.detail}); got != "crash: "+test.want {
			t.Errorf("%q gives %q, want %q", test.detail, got, test.want)
		}
	}
}

func TestHoistingAndSinkingAreTwoSymptoms(t *testing.T) {
	hoisted := &oracle.Failure{Rule: oracle.BarrierCrossed, Detail: "a write has moved above the acquire read"}
	sunk := &oracle.Failure{Rule: oracle.BarrierCrossed, Detail: "a write has moved below the release write"}
	if fingerprint.Symptom(hoisted) == fingerprint.Symptom(sunk) {
		t.Errorf("both are %q", fingerprint.Symptom(sunk))
	}
}

func TestMannersOfBreakingOneRule(t *testing.T) {
	repeated := &oracle.Failure{Rule: oracle.VolatileChanged, Detail: "the volatile read of 1 byte at m1+0 is repeated"}
	for detail, want := range map[string]bool{
		"the volatile read of 8 bytes at @g+16 is repeated":                 true,
		"the volatile read of 1 byte at m1+0 is missing, or out of order":   false,
		"there is a read of 4 bytes at m1+0 where the volatile read should": false,
	} {
		other := &oracle.Failure{Rule: oracle.VolatileChanged, Detail: detail}
		if got := fingerprint.SameManner(repeated, other); got != want {
			t.Errorf("%q: got %v", detail, got)
		}
	}
}

func TestShapes(t *testing.T) {
	for _, test := range []struct{ body, shape, core string }{
		{"%v = load i32, ptr %p\n%w = xor i32 %v, 5\nstore i32 %w, ptr %p", "load", "load"},
		{"%a = getelementptr i8, ptr %p, i64 -4\n%v = load volatile i8, ptr %a", "load negative-offset volatile", "volatile"},
		{"%a = getelementptr i8, ptr %p, i64 %x\nstore i8 undef, ptr %a", "undef variable-index", "undef variable-index"},
		{"%v = atomicrmw umin ptr %p, i128 1 acquire", "acquire atomicrmw i128 min-max", "acquire atomicrmw i128 min-max"},
		{"store <3 x i24> zeroinitializer, ptr %p\nstore i128 0, ptr %p", "i128 odd-lanes odd-width vector", "odd-lanes odd-width"},
	} {
		shape := fingerprint.ShapeOf(irtest.Func(t, "define void @f(ptr %p, i64 %x) {\n"+test.body+"\nret void\n}"))
		if shape.String() != test.shape || shape.Core().String() != test.core {
			t.Errorf("%s\nhas the shape %q with the core %q, want %q and %q", test.body, shape, shape.Core(), test.shape, test.core)
		}
	}
}

func TestWaysOfCallingAreTraits(t *testing.T) {
	for _, test := range []struct{ convention, marker, attribute, want string }{
		{"", "", "", "call"},
		{"swifttailcc", "tail", "", "call tail-call tailcc"},
		{"coldcc", "", "byval(i64)", "byval call coldcc"},
	} {
		f := irtest.Func(t, fmt.Sprintf(`declare %[1]s void @g(ptr %[3]s)
define void @f(ptr %%p) {
  %[2]s call %[1]s void @g(ptr %[3]s %%p)
  ret void
}`, test.convention, test.marker, test.attribute))
		if got := fingerprint.ShapeOf(f).Core().String(); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
