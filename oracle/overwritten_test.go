package oracle_test

import (
	"testing"

	"github.com/memfuzz/memfuzz/oracle"
)

func TestValuesThatAreOverwritten(t *testing.T) {
	const (
		wrong = oracle.WrongWrite
		last  = "; store i32 9, ptr %p"
	)
	volatile := func(value string) string { return "store volatile i32 " + value + ", ptr %p;" }
	atomic := func(value, ordering string) string {
		return "store atomic i32 " + value + ", ptr %p " + ordering + ", align 4;"
	}
	fill := func(value string) string {
		return "call void @llvm.memset.p0.i64(ptr %p, i8 " + value + ", i64 8, i1 true);"
	}
	anywhere := []transformTest{
		{"kept", volatile("1") + last, volatile("1") + last, ""},
		{"volatile", volatile("1") + last, volatile("2") + last, wrong},
		{"one byte", volatile("1") + "store i8 0, ptr %p2", volatile("65537") + "store i8 0, ptr %p2", wrong},
		{"swapped", volatile("1") + volatile("2") + last, volatile("2") + volatile("1") + last, wrong},
		{"release", atomic("1", "release") + last, atomic("2", "release") + last, wrong},
		{"update", "atomicrmw add ptr %p, i32 1 monotonic" + last, "atomicrmw sub ptr %p, i32 1 monotonic" + last, wrong},
		{"memset", fill("1") + "store i64 0, ptr %p", fill("2") + "store i64 0, ptr %p", wrong},
		{"ordinary", "store i32 1, ptr %p" + last, "store i32 2, ptr %p" + last, ""},
		{"undef", volatile("undef") + last, volatile("2") + last, ""},
		{"frozen", "%v = freeze i32 poison;" + volatile("%v") + last, volatile("2") + last, ""},
		{"spare bits", "store volatile i1 true, ptr %p" + last, "store volatile i8 255, ptr %p" + last, ""},
		{
			"sign of a NaN", "%v = fdiv float 0.0, 0.0; store volatile float %v, ptr %p" + last,
			volatile("u0xffc00000") + last, "",
		},
	}
	for name, how := range map[string]oracle.Rules{"llc": oracle.CompilerOutput, "opt": oracle.OptimizerOutput} {
		t.Run(name, func(t *testing.T) { checkTransforms(t, how, anywhere) })
	}
	twice := atomic("1", "monotonic") + atomic("2", "monotonic")
	checkTransforms(t, oracle.OptimizerOutput, []transformTest{
		{"dead monotonic store", twice, atomic("2", "monotonic"), ""},
		{
			"address of a slot", "%s = alloca i8; store volatile ptr %s, ptr %p; store i64 0, ptr %p",
			"%t = alloca i64; %s = alloca i8; store volatile ptr %s, ptr %p; store i64 0, ptr %p", "",
		},
	})
	checkTransforms(t, oracle.SameAtomics, []transformTest{
		{"monotonic", twice, atomic("3", "monotonic") + atomic("2", "monotonic"), wrong},
	})
}
