package gen

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// If this fails after an upgrade of rapid, every seed now gives other programs.
func TestRapidStillDrawsTheSamePlan(t *testing.T) {
	want := plan{mix: 0x28da, shape: 1, salt: 0xf500797d, steps: [maxSteps]step{
		{0x1f07b1, 2}, {0x222bb, 0x934e}, {0xffffffffffffffff, 0x30ca420}, {0xfb9, 0x23}, {6, 1}, {0, 0xa},
	}}
	if got := seededPlan(42); got != want {
		t.Errorf("seededPlan(42) = %#v", got)
	}
}

func TestDiceAreFair(t *testing.T) {
	const sides, throws = 7, 70000
	var counts [sides]int
	// The words that rapid favours, each thrown once, as an idiom's first choice is.
	for word := range uint64(throws) {
		d := newDice(word+1, 0)
		counts[d.below(sides)]++
	}
	for side, n := range counts {
		if n < throws/sides*95/100 || n > throws/sides*105/100 {
			t.Errorf("side %d came up %d times in %d", side, n, throws)
		}
	}
}

func FuzzCases(f *testing.F) {
	f.Add([]byte{})
	f.Add([]byte("any bytes at all make a program, however few or many of them there are"))
	cfg := Config{Target: target.BuiltIn()[0]}
	property := rapid.MakeFuzz(func(t *rapid.T) {
		if err := checkDefined(cfg, Cases(cfg).Draw(t, "case")); err != nil {
			t.Fatal(err)
		}
	})
	f.Fuzz(func(t *testing.T, data []byte) { property(t, append(data, make([]byte, 400)...)) })
}

func TestZerosGiveTheSimplestProgram(t *testing.T) {
	var c ir.Case
	// MakeFuzz skips its test when the bytes run out, which must not pass for success.
	t.Run("draw", func(t *testing.T) {
		rapid.MakeFuzz(func(t *rapid.T) { c = Cases(Config{Target: target.BuiltIn()[0]}).Draw(t, "case") })(t, make([]byte, 400))
	})
	if c.Func == nil {
		t.Fatal("400 zeros made no program")
	}
	if n := len(c.Func.Blocks[0].Instrs); n != 4 {
		t.Errorf("want two stores, their address and a return, got\n%s", c.Func)
	}
}
