package oracle

import (
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

func TestAWitnessFixesTheOtherUsesOfAFrozenValue(t *testing.T) {
	c := irtest.Case(t, `; INPUT @f: %p=m0+0 m0=00*2
		define i16 @f(ptr %p) { %f = freeze i16 poison store i16 %f, ptr %p %r = add i16 %f, 1 ret i16 %r }`)
	for name, want := range map[string]uint64{"x86_64": 0x3413, "s390x": 0x1235} {
		machine, err := target.Named(name)
		if err != nil {
			t.Fatal(err)
		}
		reference, err := NewReference(c, machine)
		if err != nil {
			t.Fatal(err)
		}
		exact, unpin := reference.runs[0].pinFrozen(&Outcome{Memory: []Object{{Bytes: []byte{0x12, 0x34}}}})
		unpin()
		if got := exact.Outcome.Result[0]; got != known(ir.U128(want)) {
			t.Errorf("%s: the result is %s, want %#x", name, got, want)
		}
	}
}
