package reduce

import (
	"context"
	"slices"

	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/ir"
)

// preferOrdinary tries C's types in place of each odd width that is left, on other inputs. What an odd width shows
// for small numbers, such as a sum that wraps, an ordinary one often shows only for numbers near its limits.
// It reports whether one of them fails too.
func (r *reducer) preferOrdinary(ctx context.Context) (bool, error) {
	const seed, inputCount = 1, 256
	if r.best.Failure.Input == nil || r.done {
		return false, nil
	}
	var batch []candidate
	seen := map[string]bool{} // without constants, both extensions give one program
	for _, odd := range oddWidths(r.best.Case.Func) {
		for _, to := range []ir.Type{ir.I32, ir.I64, ir.I16, ir.I8} {
			for _, extend := range []extension{keepSign, keepPlace} {
				if to.LaneBits() < odd.LaneBits() {
					continue
				}
				widening := retyping{from: odd, to: to, extend: extend}
				c := edited(r.best.Case, r.target.Layout, func(d *draft) {
					for _, f := range d.funcs {
						widening.apply(f, slices.Collect(f.Instrs()))
					}
				})
				if ir.Verify(c.Func) != nil || len(oddWidths(c.Func)) >= len(oddWidths(r.best.Case.Func)) || seen[c.Func.String()] {
					continue
				}
				seen[c.Func.String()] = true
				var err error
				if c.Inputs, err = inputs.Find(c, r.target, seed, inputCount); err == nil {
					batch = append(batch, candidate{Failing: Failing{Case: c}})
				}
			}
		}
	}
	if _, err := r.check(ctx, batch); err != nil {
		return false, err
	}
	for _, c := range slices.DeleteFunc(batch, passed) {
		if _, c.Case = newFilter(c.Failing, r.target); r.admits(c.Case) {
			c.cost = costOf(c.Case)
			r.adopt(c)
			return true, nil
		}
	}
	return false, nil
}

// An extension says how a constant of a narrow type becomes one of a wider type.
type extension uint8

const (
	keepBits  extension = iota
	keepSign            // so that a small step stays small
	keepPlace           // within the range of the type, so that a sum wraps as it did
)

// oddWidths lists the integer types of f's instructions that have up to 64 bits, and that C lacks.
func oddWidths(f *ir.Func) (odd []ir.Type) {
	funcs, _ := f.Uses()
	for _, f := range funcs {
		for v := range f.Instrs() {
			lane := v.Type.Lane()
			isOrdinary := slices.Contains([]ir.Type{ir.I1, ir.I8, ir.I16, ir.I32, ir.I64}, lane)
			if lane.IsInt() && lane.LaneBits() < 64 && !isOrdinary && !slices.Contains(odd, lane) {
				odd = append(odd, lane)
			}
		}
	}
	return odd
}
