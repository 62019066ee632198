package reduce

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// simplifications keep the accesses but make them, and what feeds them, plainer.
func simplifications(s *survey) []edit {
	return editsOf(s, calleesAlone, unusedArguments, replacements, plainerAccesses, properties, retypings, rebasings, operands)
}

// replacements put something that is already there, or a constant, in place of an instruction.
func replacements(s *survey) []edit {
	var edits []edit
	for _, v := range slices.Backward(s.instrs()) {
		if v.Type == ir.Void {
			continue
		}
		for _, by := range s.substitutes(v) {
			edits = append(edits, with(v, by, func(v site, by *ir.Value) {
				if converted := v.convert(by, v.Type); converted != nil {
					v.replace(converted)
				}
			}))
		}
		if v.Type.IsPtr() {
			edits = append(edits, s.fixedAddresses(v)...)
		} else if p := slices.IndexFunc(v.f.Params, isPointer); p >= 0 && v.Op.IsPure() && (v.Type.IsVector() || v.Type.IsFloat()) {
			edits = append(edits, with(v, v.f.Params[p], loadInstead))
		}
	}
	return edits
}

func isPointer(v *ir.Value) bool { return v.Type == ir.Ptr }

func loadInstead(v site, pointer *ir.Value) {
	load := v.insert(ir.OpLoad, v.Type, pointer)
	load.Align = 1
	v.replace(load)
}

func (s *survey) substitutes(v site) []*ir.Value {
	const nearest = 4
	fits := func(by *ir.Value) bool { return by.Type == v.Type || resizable(by.Type, v.Type) }
	var found []*ir.Value
	for _, group := range [][]*ir.Value{sources(v.Value), v.f.Params, s.twins(v)} {
		group = slices.DeleteFunc(slices.Clone(group), func(by *ir.Value) bool { return !fits(by) })
		found = append(found, group[:min(len(group), nearest)]...)
	}
	if v.Type.IsPtr() {
		return found
	}
	found = append(found, s.standIn(v), simpleConstant(v.Type, 1))
	if s.isIndefinite(v) { // there are many ways to make such a value, each of which would pass for a cause of its own
		found = append(found, ir.Undef(v.Type))
	}
	return found
}

// twins lists the earlier instructions that had the same value as v.
func (s *survey) twins(v site) []*ir.Value {
	var found []*ir.Value
	for earlier := range v.f.Instrs() {
		if earlier == v.Value {
			break
		}
		if earlier.Type == v.Type && s.observe(v) != nil && slices.Equal(s.observe(v), s.observe(site{earlier, v.f})) {
			found = append(found, earlier)
		}
	}
	return found
}

// fixedAddresses replace a computed pointer by a constant offset from its own base or from a parameter.
func (s *survey) fixedAddresses(v site) []edit {
	root := v.Value
	for root.Op == ir.OpGEP {
		root = root.Args[0]
	}
	var edits []edit
	for _, base := range append([]*ir.Value{root}, v.f.Params...) {
		if offset, ok := s.distance(v.Value, base, v.f); ok && base != v.Value {
			edits = append(edits, with(v, base, func(v site, base *ir.Value) { v.replace(v.offset(base, offset, s.layout)) }))
		}
	}
	return edits
}

// offset returns the address n bytes past base, computed before s.
func (s site) offset(base *ir.Value, n int64, layout ir.Layout) *ir.Value {
	if n == 0 {
		return base
	}
	gep := s.insert(ir.OpGEP, base.Type, base, ir.ConstInt(layout.IntPtr(), n))
	gep.Elem = ir.I8
	return gep
}

// byteOffset returns the constant that v adds to its pointer, if v is such an addition.
func byteOffset(v *ir.Value) (int64, bool) {
	if v.Op != ir.OpGEP || v.Elem != ir.I8 || len(v.Args) != 2 || v.Args[1].Op != ir.OpConst {
		return 0, false
	}
	return v.Args[1].Int64(), true
}

// rebasings move a pointer argument to one of the addresses that are computed from it.
func rebasings(s *survey) []edit {
	var edits []edit
	for v := range s.Func.Instrs() {
		if _, ok := byteOffset(v); ok && v.Args[0].Op == ir.OpParam {
			edits = append(edits, at(site{v, s.Func}, rebase))
		}
	}
	return edits
}

func rebase(d *draft, origin site) {
	shift, ok := byteOffset(origin.Value)
	base := origin.Args[0]
	index := slices.Index(d.Func.Params, base)
	if !ok || index < 0 {
		return
	}
	for _, v := range slices.Collect(d.Func.Instrs()) {
		user := site{v, d.Func}
		if n, ok := byteOffset(v); ok && v.Args[0] == base {
			user.replace(user.offset(base, n-shift, d.layout))
		} else if i := slices.Index(v.Args, base); i >= 0 && v.Op != ir.OpGEP {
			v.Args[i] = user.offset(base, -shift, d.layout)
		}
	}
	d.changeInputs(func(in *ir.Input) { in.Args[index] = []ir.Uint128{ir.U128(in.Args[index][0].Lo + uint64(shift))} })
}

// operands change one operand of one instruction.
func operands(s *survey) []edit {
	var edits []edit
	ordinal := 0 // stored values stay distinct, or a misplaced one would not show
	for _, v := range s.instrs() {
		if v.Op.IsStore() {
			ordinal++
		}
		for i, arg := range v.Args {
			for _, by := range s.simplerOperands(site{arg, v.f}, max(1, ordinal%smallNumber)) {
				edits = append(edits, with(v, by, func(v site, by *ir.Value) { v.Args[i] = by }))
			}
		}
	}
	return edits
}

func (s *survey) simplerOperands(arg site, ordinal int) []*ir.Value {
	var found []*ir.Value
	for _, p := range arg.f.Params {
		if p.Type == arg.Type && (arg.Op == ir.OpParam || arg.Op == ir.OpGlobal || isMagic(arg.Value)) {
			found = append(found, p)
		}
	}
	if arg.Type.IsPtr() && !arg.Type.IsVector() {
		return found
	}
	if !arg.Op.IsConstant() {
		return append(found, simpleConstant(arg.Type, ordinal), s.standIn(arg))
	}
	found = append(found, simpleConstant(arg.Type, ordinal), ir.Zero(arg.Type))
	switch {
	case arg.Op == ir.OpConst && arg.Type.IsInt():
		found = append(found, ir.ConstInt(arg.Type, smallNumber), ir.Const(arg.Type, arg.Bits.Trunc(arg.Type.LaneBits()/2)))
	case arg.Op == ir.OpAggregate && arg.Type.IsVector():
		found = append(found, vectorOf(arg.Type, func(i int) *ir.Value { return simpleConstant(arg.Type.Lane(), i) }))
		found = append(found, vectorOf(arg.Type, func(i int) *ir.Value {
			if lane := arg.Args[i]; lane.Op == ir.OpConst {
				return lane
			}
			return ir.Zero(arg.Type.Lane())
		}))
	}
	return found
}

// simpleConstant returns n, or for a mask all ones, or zero if t holds no numbers.
func simpleConstant(t ir.Type, n int) *ir.Value {
	switch {
	case t.Lane() == ir.I1:
		return ir.ConstInt(t, 1)
	case t.IsInt():
		return ir.ConstInt(t, int64(n))
	}
	return ir.Zero(t)
}

func vectorOf(t ir.Type, lane func(int) *ir.Value) *ir.Value {
	lanes := make([]*ir.Value, t.Lanes())
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return ir.Aggregate(t, lanes...)
}
