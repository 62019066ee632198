package main

import (
	"math/rand/v2"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

const (
	noiseInstrs = 60
	noiseBytes  = 256
)

// burials returns versions of c with unrelated instructions added to its entry block. The first
// have them everywhere; later ones have more and more of them at the ends, and the last at one
// end only, where they are less likely to hide the bug.
func burials(c ir.Case, layout ir.Layout) []ir.Case {
	const count = 24
	cases := make([]ir.Case, count)
	for i := range cases {
		scattered := float64(max(0, count-2*i)) / count
		late := 0.5
		if i >= count-4 {
			late = float64(i % 2)
		}
		cases[i] = ir.Case{Func: bury(c.Func, layout, rand.New(rand.NewPCG(1, uint64(i))), scattered, late), Inputs: c.Inputs}
	}
	return cases
}

// bury adds updates of a global of its own, four instructions each. They go anywhere with the
// chance scattered, else to the end with the chance late, else to the start.
func bury(f *ir.Func, layout ir.Layout, random *rand.Rand, scattered, late float64) *ir.Func {
	f = f.Clone()
	t := ir.Array(noiseBytes, ir.I8)
	noise := &ir.Global{Name: "noise", Type: t, Linkage: "dso_local", Align: 16, Init: ir.Zero(t)}
	entry := f.Blocks[0]
	for range noiseInstrs / 4 {
		size := 1 << random.IntN(3)
		address := f.NewValue(ir.OpGEP, ir.Ptr, noise.Address(), ir.ConstInt(layout.IntPtr(), int64(size*random.IntN(noiseBytes/size))))
		address.Elem = ir.I8
		old := f.NewValue(ir.OpLoad, ir.Int(8*size), address)
		op := []ir.Op{ir.OpAdd, ir.OpXor, ir.OpOr, ir.OpSub}[random.IntN(4)]
		updated := f.NewValue(op, old.Type, old, ir.ConstInt(old.Type, 1+random.Int64N(100)))
		store := f.NewValue(ir.OpStore, ir.Void, updated, address)
		old.Align, store.Align = size, size

		at := 0
		if random.Float64() < scattered {
			at = random.IntN(len(entry.Instrs))
		} else if random.Float64() < late {
			at = len(entry.Instrs) - 1
		}
		entry.Instrs = slices.Insert(entry.Instrs, at, address, old, updated, store)
	}
	return f
}
