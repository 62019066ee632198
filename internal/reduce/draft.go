package reduce

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// An edit changes a draft. It does nothing if what it was made for is gone, and it may leave
// the draft invalid: the filter sees to that.
type edit func(*draft)

// A draft is a private copy of a case.
type draft struct {
	ir.Case
	layout ir.Layout
	funcs  []*ir.Func
}

// A ref finds a parameter or instruction again in a clone.
type ref struct {
	fn string
	id int
}

// A site is a value in a draft, with the function that holds it.
type site struct {
	*ir.Value
	f *ir.Func
}

func (s site) ref() ref { return ref{s.f.Name, s.ID()} }

func newDraft(c ir.Case, layout ir.Layout) *draft {
	d := &draft{Case: ir.Case{Func: c.Func.Clone(), Inputs: slices.Clone(c.Inputs)}, layout: layout}
	d.funcs, _ = d.Func.Uses()
	return d
}

// edited applies e to a copy of c, and removes whatever loses its last use by that. What was
// unused before stays, since the failure may need it.
func edited(c ir.Case, layout ir.Layout, e edit) ir.Case {
	d := newDraft(c, layout)
	before := make([][]int, len(d.funcs))
	for i, f := range d.funcs {
		before[i] = useCounts(f)
	}
	e(d)
	for i, f := range d.funcs {
		sweep(f, func(v *ir.Value) bool { return v.ID() >= len(before[i]) || before[i][v.ID()] > 0 })
	}
	return d.Case
}

func useCounts(f *ir.Func) []int {
	uses := make([]int, f.NumValues())
	for v := range f.Instrs() {
		for _, arg := range v.Args {
			if !arg.Op.IsConstant() {
				uses[arg.ID()]++
			}
		}
	}
	return uses
}

// sweep removes the unused instructions that have no effect and that chosen accepts.
func sweep(f *ir.Func, chosen func(*ir.Value) bool) {
	for again := true; again; {
		again = false
		uses := useCounts(f)
		for _, b := range f.Blocks {
			b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool {
				dead := uses[v.ID()] == 0 && !hasEffect(v) && chosen(v)
				again = again || dead
				return dead
			})
		}
	}
}

func hasEffect(v *ir.Value) bool {
	if v.Op.IsLoad() {
		return v.Has(ir.Volatile) || v.Ordering != ir.NotAtomic
	}
	return !v.Op.IsPure() && v.Op != ir.OpPhi && v.Op != ir.OpAlloca
}

// instrs lists the instructions of all the draft's functions.
func (d *draft) instrs() []site {
	var all []site
	for _, f := range d.funcs {
		for v := range f.Instrs() {
			all = append(all, site{v, f})
		}
	}
	return all
}

func (d *draft) find(r ref) (site, bool) {
	for _, f := range d.funcs {
		if f.Name != r.fn {
			continue
		}
		for _, p := range f.Params {
			if p.ID() == r.id {
				return site{p, f}, true
			}
		}
		for v := range f.Instrs() {
			if v.ID() == r.id {
				return site{v, f}, true
			}
		}
	}
	return site{}, false
}

// at returns the edit that calls change on the draft's copy of v, unless an earlier edit has
// made that into something else.
func at(v site, change func(*draft, site)) edit {
	return func(d *draft) {
		if s, ok := d.find(v.ref()); ok && s.Op == v.Op && s.Type == v.Type && len(s.Args) == len(v.Args) {
			change(d, s)
		}
	}
}

// with is at for a change that also needs other, a constant or a value of the same function.
func with(v site, other *ir.Value, change func(s site, other *ir.Value)) edit {
	return at(v, func(d *draft, s site) {
		if other.Op.IsConstant() {
			change(s, other)
		} else if o, ok := d.find(site{other, v.f}.ref()); ok {
			change(s, o.Value)
		}
	})
}

func (s site) position() (*ir.Block, int) {
	for _, b := range s.f.Blocks {
		if i := slices.Index(b.Instrs, s.Value); i >= 0 {
			return b, i
		}
	}
	panic("reduce: " + s.Op.String() + " is in no block of @" + s.f.Name)
}

// insert adds an instruction before s.
func (s site) insert(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	b, i := s.position()
	v := s.f.NewValue(op, t, args...)
	b.Instrs = slices.Insert(b.Instrs, i, v)
	return v
}

// replace removes s. Its users, if it has any, get by instead.
func (s site) replace(by *ir.Value) {
	s.f.ReplaceUses(s.Value, by)
	b, i := s.position()
	b.Instrs = slices.Delete(b.Instrs, i, i+1)
}

// convert returns v as a t, computed before s; or nil if it takes more than a change of width.
func (s site) convert(v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case !resizable(v.Type, t):
		return nil
	case v.Type.LaneBits() > t.LaneBits():
		return s.insert(ir.OpTrunc, t, v)
	}
	return s.insert(ir.OpZExt, t, v)
}

func resizable(from, to ir.Type) bool {
	return from.IsInt() && to.IsInt() && from.WithLane(ir.I1) == to.WithLane(ir.I1)
}
