package ir

import "slices"

// Clone returns a copy of f, and of the functions and globals that it uses, that can be
// changed freely. Values keep their IDs. Attrs are shared: replace them instead of changing them.
func (f *Func) Clone() *Func {
	funcs, globals := f.Uses()
	c := cloner{funcs: map[*Func]*Func{}, globals: map[*Global]*Global{}}
	for _, old := range funcs {
		c.funcs[old] = new(Func)
	}
	for _, old := range globals {
		c.globals[old] = new(*old)
	}
	for _, old := range globals {
		g := c.globals[old]
		g.Aliasee = c.globals[old.Aliasee]
		if old.Init != nil {
			g.Init = c.constant(old.Init)
		}
	}
	for _, old := range funcs {
		c.body(old)
	}
	return c.funcs[f]
}

type cloner struct {
	funcs   map[*Func]*Func
	globals map[*Global]*Global
}

// constant copies v only where it may name a global.
func (c *cloner) constant(v *Value) *Value {
	if len(c.globals) == 0 || v.Global == nil && len(v.Args) == 0 {
		return v
	}
	copied := new(*v)
	copied.Global = c.globals[v.Global]
	copied.Args = slices.Clone(v.Args)
	for i, arg := range v.Args {
		copied.Args[i] = c.constant(arg)
	}
	return copied
}

func (c *cloner) body(old *Func) {
	f := c.funcs[old]
	*f = *old
	f.spare, f.spareArgs, f.Blocks = nil, nil, nil
	f.Attributes = slices.Clone(old.Attributes)

	values := make([]Value, old.numValues)
	remap := func(list []*Value) []*Value {
		list = slices.Clone(list)
		for i, v := range list {
			if v.Op.IsConstant() {
				list[i] = c.constant(v)
			} else {
				list[i] = &values[v.id]
			}
		}
		return list
	}
	blocks := make(map[*Block]*Block, len(old.Blocks))
	for _, b := range old.Blocks {
		blocks[b] = f.AddBlock(b.Name)
		blocks[b].Instrs = remap(b.Instrs)
	}
	f.Params = remap(old.Params)
	for _, p := range old.Params {
		values[p.id] = *p
	}
	for v := range old.Instrs() {
		copied := &values[v.id]
		*copied = *v
		copied.Args, copied.Callee, copied.Targets = remap(v.Args), c.funcs[v.Callee], slices.Clone(v.Targets)
		if v.Callee != nil && v.Callee.External {
			copied.Callee = v.Callee
		}
		for i, b := range v.Targets {
			copied.Targets[i] = blocks[b]
		}
	}
}
