package arena

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlicesAreZeroAndApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var a Of[int]
	for range 50 {
		var held [][]int
		for range 40 {
			n := random.IntN(1 << random.IntN(16))
			s := a.Take(n)
			if len(s) != n || cap(s) != n || slices.ContainsFunc(s, func(v int) bool { return v != 0 }) {
				t.Fatalf("Take(%d) gave length %d and capacity %d, or a used element", n, len(s), cap(s))
			}
			for i := range s {
				s[i] = len(held) + 1
			}
			if random.IntN(4) == 0 {
				a.Undo(n)
			} else {
				held = append(held, s)
			}
		}
		for i, s := range held {
			if slices.ContainsFunc(s, func(v int) bool { return v != i+1 }) {
				t.Fatalf("slice %d was overwritten", i)
			}
		}
		a.Reset()
	}
}

func TestMemoryIsUsedAgain(t *testing.T) {
	var a Of[int]
	allocations := testing.AllocsPerRun(100, func() {
		for range 100 {
			a.Take(10)
		}
		a.Reset()
	})
	if allocations != 0 {
		t.Errorf("%v allocations in each round, want none", allocations)
	}
}
