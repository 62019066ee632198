package gen

import (
	"testing"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// The test of definedness would pass a source that never gives poison, or is never valid.
func TestEachPoisonSourceGivesBothPoisonAndValidValues(t *testing.T) {
	const bits = 2
	machine := llcConfig(t, "x86_64").Target
	for i, source := range poisonSources {
		b := newBuilder(&machine, noFeatures, &ir.Func{Name: "f", Result: ir.Struct(false, ir.I8, ir.I1)})
		b.dice = newDice(uint64(i+1), 1)
		v, valid := source.emit(b, b.f.AddParam("x", ir.I8), bits)
		v = b.resizeWith(ir.OpZExt, v, ir.I8)
		pair := b.emit(ir.OpInsertValue, b.f.Result, ir.Zero(b.f.Result), v, b.number(ir.I32, 0))
		b.emit(ir.OpRet, ir.Void, b.emit(ir.OpInsertValue, b.f.Result, pair, valid, b.number(ir.I32, 1)))
		b.f.AddBlock("").Instrs = b.code
		program, err := oracle.FromIR(b.f, machine)
		if err != nil {
			t.Fatal(err)
		}
		var sawPoison, sawValid bool
		for x := range uint64(256) {
			out, err := program.Run(ir.Input{Args: [][]ir.Uint128{{ir.U128(x)}}})
			if err != nil {
				t.Fatal(err)
			}
			isPoison, isValid := !out.Result[0].Unknown.IsZero(), out.Result[1].Bits.Lo == 1
			if isValid && (isPoison || out.Result[0].Bits.Lo >= 1<<bits) {
				t.Fatalf("for %d the value passes for valid:\n%s", x, b.f)
			}
			sawPoison, sawValid = sawPoison || isPoison, sawValid || isValid
		}
		if !sawPoison || !sawValid {
			t.Errorf("poison: %t, valid: %t, in\n%s", sawPoison, sawValid, b.f)
		}
	}
}
