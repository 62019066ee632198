package reduce

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// finishingTouches come last: other edits need the parameters and the room in the objects, and a
// function of an unusual type costs llc a caller of its own.
func finishingTouches(s *survey) []edit {
	return editsOf(s, signatures, globals, inputs)
}

// signatures simplify results, parameters and attributes.
func signatures(s *survey) []edit {
	edits := []edit{returnNothing}
	for _, v := range s.instrs() {
		if v.Op == ir.OpRet && v.f == s.Func && len(v.Args) > 0 && v.Args[0].Op.IsCast() {
			edits = append(edits, with(v, v.Args[0].Args[0], func(ret site, narrow *ir.Value) {
				ret.Args[0], ret.f.Result, ret.f.ResultAttrs = narrow, narrow.Type, nil
			}))
		}
	}
	for _, f := range s.funcs {
		for _, p := range f.Params {
			edits = append(edits, at(site{p, f}, dropParam), at(site{p, f}, func(_ *draft, p site) { p.Attrs = nil }))
		}
		edits = append(edits, promises(f)...)
		edits = append(edits, inFunc(f, func(f *ir.Func) { f.Linkage, f.CallingConv, f.ResultAttrs = "", "", nil }))
		for _, attribute := range f.Attributes {
			if attribute == "nounwind" {
				continue // it keeps unwind directives out of the assembly
			}
			edits = append(edits, inFunc(f, func(f *ir.Func) {
				f.Attributes = slices.DeleteFunc(f.Attributes, func(a string) bool { return a == attribute })
			}))
		}
	}
	return edits
}

func inFunc(f *ir.Func, change func(*ir.Func)) edit {
	return func(d *draft) {
		if i := slices.IndexFunc(d.funcs, func(g *ir.Func) bool { return g.Name == f.Name }); i >= 0 {
			change(d.funcs[i])
		}
	}
}

func returnNothing(d *draft) {
	d.Func.Result, d.Func.ResultAttrs = ir.Void, nil
	for _, p := range d.Func.Params {
		changeAttrs(p, func(a *ir.Attrs) { a.Returned = false })
	}
	for v := range d.Func.Instrs() {
		if v.Op == ir.OpRet {
			v.Args = nil
		}
	}
}

func dropParam(d *draft, p site) {
	if useCounts(p.f)[p.ID()] > 0 {
		return
	}
	i := slices.Index(p.f.Params, p.Value)
	p.f.Params = slices.Delete(p.f.Params, i, i+1)
	for _, call := range d.instrs() {
		if call.Callee == p.f {
			call.Args = slices.Delete(call.Args, i, i+1)
			if len(call.Site().Args) > 0 {
				changeSite(call.Value, func(c *ir.CallSite) { c.Args = slices.Delete(c.Args, i, i+1) })
			}
		}
	}
	if p.f == d.Func {
		d.changeInputs(func(in *ir.Input) { in.Args = slices.Delete(in.Args, i, i+1) })
	}
}

// globals clear initializers and linkage, and look through aliases.
func globals(s *survey) []edit {
	var edits []edit
	_, all := s.Func.Uses()
	for _, original := range all {
		for _, change := range []func(*draft, *ir.Global){clearInitializer, clearLinkage, resolveAlias} {
			edits = append(edits, func(d *draft) {
				_, copies := d.Func.Uses()
				if i := slices.IndexFunc(copies, func(g *ir.Global) bool { return g.Name == original.Name }); i >= 0 {
					change(d, copies[i])
				}
			})
		}
	}
	return edits
}

func clearInitializer(_ *draft, g *ir.Global) {
	if g.Init != nil {
		g.Init = ir.Zero(g.Type)
	}
}

func clearLinkage(_ *draft, g *ir.Global) {
	if g.Init != nil {
		g.Linkage = ""
	}
}

func resolveAlias(d *draft, g *ir.Global) {
	for _, v := range d.instrs() {
		for i, arg := range v.Args {
			if arg.Global == g {
				v.Args[i] = g.Variable().Address()
			}
		}
	}
}
