package oracle_test

import (
	"encoding/hex"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/oracle"
)

func TestALargeAggregateIsMovedInOneAccess(t *testing.T) {
	c := irtest.Case(t, `; INPUT @f: %p=m0+0 %q=m1+0 m0=ff*64000 m1=01*63996,02030405
		define i16 @f(ptr %p, ptr %q) { %v = load [16000 x {i8, i16}], ptr %q store [16000 x {i8, i16}] %v, ptr %p
			%r = extractvalue [16000 x {i8, i16}] %v, 15999, 1 ret i16 %r }`)
	for name, want := range map[string]string{"x86_64": "0x504", "s390x": "0x405"} {
		reference, err := oracle.NewReference(c, machineNamed(t, name))
		if err != nil {
			t.Fatal(err)
		}
		o := reference.Runs()[0].Outcome
		last := hex.EncodeToString(o.Memory[0].Bytes[63996:]) + " " + hex.EncodeToString(o.Memory[0].Unknown[63996:])
		if len(o.Trace) != 2 || o.Result[0].String() != want || last != "02000405 00ff0000" {
			t.Errorf("%s: %d accesses, result %s, last member and its undef bits %s", name, len(o.Trace), o.Result[0], last)
		}
	}
}

func TestScalableTypesAreRoundedBeforeTheyAreScaled(t *testing.T) {
	machine := machineNamed(t, "riscv64")
	machine.Layout.VScale = 2
	for typ, want := range map[string]string{
		"<vscale x 4 x i1>, ptr null, i64 1":                      "0x2",
		"<vscale x 9 x i8>, ptr null, i64 1":                      "0x20",
		"<vscale x 3 x i32>, ptr null, i64 1":                     "0x20",
		"<vscale x 1 x i24>, ptr null, i64 1":                     "0x8",
		"[3 x <vscale x 1 x i1>], ptr null, i64 1":                "0x6",
		"{<vscale x 3 x i8>, <vscale x 3 x i8>}, ptr null, i64 1": "0x10",
	} {
		c := irtest.Case(t, "; INPUT @f:\ndefine ptr @f() { %r = getelementptr "+typ+" ret ptr %r }")
		reference, err := oracle.NewReference(c, machine)
		if err != nil || reference.Runs()[0].Outcome.Result[0].String() != want {
			t.Errorf("%s: want %s (%v)", typ, want, err)
		}
	}
	const mask = "define void @f(ptr %p) { %v = load <vscale x 4 x i1>, ptr %p " +
		"store <vscale x 4 x i1> %v, ptr %p ret void }"
	c := irtest.Case(t, "; INPUT @f: %p=m0+0 m0=5a\n; INPUT @f: %p=m0+0 m0=5a77\n"+mask)
	reference, err := oracle.NewReference(c, machine)
	if err != nil || len(reference.Runs()) != 1 {
		t.Fatalf("a mask must need two bytes (%v)", err)
	}
	if got := reference.Runs()[0].Outcome.Memory[0]; got.Bytes[0] != 0x5a || hex.EncodeToString(got.Unknown) != "00ff" {
		t.Errorf("the mask is stored as %x, with undef bits %x", got.Bytes, got.Unknown)
	}
}
