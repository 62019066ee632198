package oracle_test

import (
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/oracle"
)

// Sixteen computed NaNs give this function 65,536 outcomes.
const manyNaNs = `; INPUT @f: %p=m0+0 m0=00*72
define void @f(ptr %p) {
  %v = load <16 x float>, ptr %p, align 4
  %n = fdiv <16 x float> %v, zeroinitializer
  store <16 x float> %n, ptr %p, align 4
  %q = getelementptr i8, ptr %p, i64 64
  store i32 7, ptr %q
  ret void
}`

func TestManyOutcomesExcuseOnlyWhatDependsOnThem(t *testing.T) {
	const rightTrace = "r64@0 w64@0 w4@64"
	tests := []struct {
		name, trace string
		spoil       func(*oracle.Observation)
		want        oracle.Rule
		doubted     bool
	}{
		{"NaNs of both signs", rightTrace, func(o *oracle.Observation) { o.Memory[0][7] ^= 0x80 }, "", false},
		{"a fault", "", func(o *oracle.Observation) { *o = oracle.Observation{Fault: "signal 11"} }, oracle.Fault, false},
		{"an endless run", "", func(o *oracle.Observation) { *o = oracle.Observation{NeverEnded: true} }, oracle.NeverEnds, false},
		{"a write outside", rightTrace, func(o *oracle.Observation) { o.Stray = 8 }, oracle.WrongMemory, false},
		{"a wrong integer", rightTrace, func(o *oracle.Observation) { o.Memory[0][64] = 8 }, oracle.WrongMemory, false},
		{"a number for a NaN", rightTrace, func(o *oracle.Observation) { o.Memory[0][3] = 0 }, oracle.WrongMemory, false},
		{"an invented write", rightTrace + " w4@68", func(*oracle.Observation) {}, oracle.InventedWrite, false},
		{"another payload", rightTrace, func(o *oracle.Observation) { o.Memory[0][0] = 1 }, "", true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			reference, err := oracle.NewReference(irtest.Case(t, manyNaNs), machineNamed(t, "x86_64").ForRelease(22))
			if err != nil {
				t.Fatal(err)
			}
			seen := observe(t, reference.Runs()[0], test.trace)
			seen.Memory[0] = slices.Clone(seen.Memory[0])
			test.spoil(&seen)
			expectRule(t, reference.JudgeMachine(0, seen), test.want)
			var verdict oracle.Verdict
			reference.NoteDoubts(&verdict)
			if doubted := len(verdict.Unchecked) > 0; doubted != test.doubted {
				t.Errorf("left unchecked: %q", verdict.Unchecked)
			}
		})
	}
}
