package gen

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// edit changes one instruction of a finished function, whether generated or given, and reports
// whether it could. Unlike a disturbance it knows nothing of places, so the result is always
// valid but may be undefined.
type edit struct {
	needs FeatureSet
	apply func(*editor, *ir.Value) bool
}

// An edit that is listed twice is chosen twice as often. Those of respelling keep the function's meaning.
var edits = []edit{
	{composition, (*editor).composeOperand},
	{composition, (*editor).composeOperand},
	{composition, (*editor).composeOperand},
	{composition, (*editor).extendOperand},
	{composition, (*editor).addUser},
	{respelling, (*editor).respellOperand},
	{respelling, (*editor).respellOperand},
	{respelling, (*editor).respellAddresses},
	{respelling, (*editor).respellAccess},
	{nearMisses, (*editor).nudgeConstant},
	{nearMisses, (*editor).nudgeConstant},
	{nearMisses, (*editor).nudgeConstant},
	{nearMisses, (*editor).swapForSibling},
	{nearMisses, (*editor).nudgeWidth},
	{nearMisses, (*editor).addPoisonFlag},
}

// editor applies edits to the builder's function.
type editor struct{ composer }

// applyEdits returns the features of the edits for which it found a use, up to the wanted number.
func (b *builder) applyEdits(wanted int) (applied FeatureSet) {
	allowed := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !b.has(e.needs) })
	if len(allowed) == 0 {
		return noFeatures
	}
	b.sharedPlace = place{} // its address is not available everywhere
	e := editor{composer{builder: b}}
	for range wanted {
		chosen := pick(&b.dice, allowed...)
		const tries = 6
		for range tries {
			if v := e.nearAccess(); v != nil && chosen.apply(&e, v) {
				applied = union(applied, chosen.needs)
				break
			}
		}
	}
	return applied
}

// nearAccess chooses a memory instruction, or one that is a few steps from it in the flow of data.
// It returns nil if nothing can be put before the one that it meets.
func (e *editor) nearAccess() *ir.Value {
	var v *ir.Value
	seen := 0
	for other := range e.f.Instrs() {
		if other.Pointer() != nil || other.Op == ir.OpCall || other.Op == ir.OpRet && seen == 0 {
			if seen++; e.below(seen) == 0 {
				v = other
			}
		}
	}
	if v == nil {
		return nil
	}
	forward := v.Type != ir.Void && !e.oneIn(4)
	for range pick(&e.dice, 0, 0, 1, 1, 1, 2, 2, 3, 4) {
		next := v.Args
		if forward {
			next = e.users(v)
		}
		if len(next) == 0 {
			break
		}
		if other := pick(&e.dice, next...); isInstruction(other) {
			v = other
		} else if isInstruction(next[0]) {
			v = next[0]
		}
	}
	if v.Op == ir.OpPhi || v.Op == ir.OpAlloca {
		return nil
	}
	return v
}

func isInstruction(v *ir.Value) bool { return v.Op != ir.OpParam && !v.Op.IsConstant() }

func (b *builder) users(v *ir.Value) (users []*ir.Value) {
	for other := range b.f.Instrs() {
		if slices.Contains(other.Args, v) {
			users = append(users, other)
		}
	}
	return users
}

func (e *editor) locate(v *ir.Value) (*ir.Block, int) {
	for _, block := range e.f.Blocks {
		if i := slices.Index(block.Instrs, v); i >= 0 {
			return block, i
		}
	}
	panic("gen: a " + v.Op.String() + " is in no block of @" + e.f.Name)
}

// before puts what emit makes ahead of v, which is no phi. Meanwhile the sources are the values available there.
func (e *editor) before(v *ir.Value, emit func()) {
	block, at := e.locate(v)
	rest := block.Instrs[at:]
	e.block, block.Instrs = block, slices.Clone(block.Instrs[:at])
	e.gatherSources()
	emit()
	e.commit()
	block.Instrs = append(block.Instrs, rest...)
}

// replace puts what emit returns in the place of v.
func (e *editor) replace(v *ir.Value, emit func() *ir.Value) {
	var replacement *ir.Value
	e.before(v, func() { replacement = emit() })
	e.f.ReplaceUses(v, replacement)
	block, at := e.locate(v)
	block.Instrs = slices.Delete(block.Instrs, at, at+1)
}

// gatherSources collects the parameters, and the values of the current block and of some that dominate it.
func (e *editor) gatherSources() {
	e.values, e.pool = e.values[:0], e.pool[:0]
	add := func(values []*ir.Value) {
		for _, v := range values {
			if isSource(v) {
				e.values = append(e.values, v)
			}
		}
	}
	add(e.f.Params)
	if entry := e.f.Blocks[0]; entry != e.block {
		add(entry.Instrs)
		if other := pick(&e.dice, e.f.Blocks...); other != entry && other != e.block && dominates(other, e.block) {
			add(other.Instrs)
		}
	}
	add(e.block.Instrs)
	for _, v := range e.values {
		if isScalarInt(v.Type) && v.Type.LaneBits() >= 8 {
			e.pool = append(e.pool, v)
		}
	}
}

// isSource leaves out what has no one right value: computed NaNs, results such as that of memcmp,
// and the addresses that llc or the linker choose.
func isSource(v *ir.Value) bool {
	if !isComposable(v.Type) {
		return false
	}
	switch v.Op {
	case ir.OpSIToFP, ir.OpUIToFP, ir.OpFNeg, ir.OpFAbs:
		return true
	}
	const depth = 8
	isComputedFloat := v.Op.GivesFloat() || v.Op == ir.OpCall && v.Callee.Intrinsic() != "" && v.Type.IsFloat()
	isLoose := v.Op == ir.OpCall && v.Callee.Latitude != ir.ExactResult
	return !isComputedFloat && !isLoose && !mayBePlaced(v, depth)
}

// mayBePlaced reports whether v may be the address of a global or of something on the stack.
func mayBePlaced(v *ir.Value, depth int) bool {
	if v == nil {
		return false // a load that is not committed yet reads what an edit has stored
	}
	switch op := v.Op; {
	case op == ir.OpAlloca, op == ir.OpGlobal, op == ir.OpFunction, depth == 0:
		return true
	case op == ir.OpParam:
		return v.Attrs.IsByVal()
	case op == ir.OpIntToPtr && v.Args[0].Op.IsBinary():
		return mayBePlaced(v.Args[0].Args[0], depth-1)
	case op == ir.OpSelect && v.Type.IsPtr():
		return mayBePlaced(v.Args[1], depth-1) || mayBePlaced(v.Args[2], depth-1)
	case op == ir.OpGEP, op == ir.OpPtrToInt, op == ir.OpIntToPtr,
		(op == ir.OpLoad || op == ir.OpPhi) && v.Type.IsPtr():
		return mayBePlaced(v.Args[0], depth-1)
	}
	return false
}

// dominates reports whether every path from the entry to block leads through other, which is not the entry.
func dominates(other, block *ir.Block) bool {
	entry := block.Func.Blocks[0]
	seen := map[*ir.Block]bool{entry: true, other: true}
	for queue := []*ir.Block{entry}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == block {
			return false
		}
		for _, next := range queue[0].Terminator().Targets {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return true
}

// operandRole says what may take the place of an operand.
type operandRole uint8

const (
	fixedOperand   operandRole = iota // LLVM wants a constant, or this very value
	dataOperand                       // any value of its type
	boundedOperand                    // an index, a length or a shift amount: a small number
	addressOperand
)

func roleOf(v *ir.Value, i int) operandRole {
	t := v.Args[i].Type
	switch op := v.Op; {
	case !isComposable(t), op == ir.OpPhi, op == ir.OpAlloca, op == ir.OpLifetimeStart, op == ir.OpLifetimeEnd,
		op == ir.OpAssume, op == ir.OpExtractValue, op == ir.OpLandingPad, op == ir.OpVAArg,
		op == ir.OpCall && (v.Callee.External && !v.Callee.IsOpaque() || i >= len(v.Callee.Params)),
		i > 0 && (op == ir.OpSwitch || op == ir.OpAbs || op == ir.OpCtLz || op == ir.OpCtTz),
		i > 1 && (op == ir.OpShuffleVector || op == ir.OpInsertValue || op == ir.OpGEP || v.Has(ir.Inline)):
		return fixedOperand
	case t.IsPtr() && (i > 0 || !op.IsStore()) && (i == 0 || op != ir.OpAtomicRMW && op != ir.OpCmpXchg):
		return addressOperand
	case i == 1 && (op == ir.OpGEP || op == ir.OpExtractElement || op.IsShift()),
		i == 2 && (op == ir.OpInsertElement || op.IsBulk()),
		i > 0 && op.IsVP() && isScalarInt(t):
		return boundedOperand
	}
	return dataOperand
}

// chooseOperand returns the number of one of v's operands that need not stay as it is, or -1.
func (e *editor) chooseOperand(v *ir.Value) int {
	for range min(len(v.Args), 3) {
		i := e.below(len(v.Args))
		if role := roleOf(v, i); role != fixedOperand && (role != addressOperand || e.oneIn(3)) {
			return i
		}
	}
	return -1
}

// composeOperand gives v an operand from somewhere else.
func (e *editor) composeOperand(v *ir.Value) bool {
	i := e.chooseOperand(v)
	if i < 0 {
		return false
	}
	old := v.Args[i]
	e.before(v, func() {
		switch t := old.Type; roleOf(v, i) {
		case dataOperand:
			v.Args[i] = e.derive(e.chooseSource(), t)
		case boundedOperand:
			v.Args[i] = e.withConstant(ir.OpAnd, e.derive(e.chooseSource(), t), pick(&e.dice, 1, 3, 7))
		case addressOperand:
			if other := e.earlierOfType(t); other != nil && v.Ordering == ir.NotAtomic {
				v.Args[i] = other
				lowerAlignment(v, 1)
			}
		}
	})
	return v.Args[i] != old
}

// chooseSource favours what memory has to do with: an address, or a loaded value.
func (e *editor) chooseSource() *ir.Value {
	wanted := pick(&e.dice, ir.OpInvalid, ir.OpLoad, ir.OpLoad, ir.OpGEP)
	for _, v := range slices.Backward(e.values) {
		if v.Op == wanted && e.oneIn(2) {
			return v
		}
	}
	return e.earlier()
}

func (e *editor) earlierOfType(t ir.Type) *ir.Value {
	for _, v := range slices.Backward(e.values) {
		if v.Type == t && e.oneIn(2) {
			return v
		}
	}
	return nil
}

// lowerAlignment lets v, if it is an access, promise no more than align.
func lowerAlignment(v *ir.Value, align int) {
	if v.Pointer() != nil && v.Ordering == ir.NotAtomic {
		v.Align, v.SourceAlign = min(max(v.Align, 1), align), min(v.SourceAlign, align)
	}
}

// extendOperand sends an operand through a chain on its way to v.
func (e *editor) extendOperand(v *ir.Value) bool {
	i := e.chooseOperand(v)
	if i < 0 || roleOf(v, i) != dataOperand || v.Args[i].Op.IsConstant() || !isSource(v.Args[i]) {
		return false
	}
	e.before(v, func() { v.Args[i] = e.derive(e.anyStep(v.Args[i]), v.Args[i].Type) })
	return true
}

// addUser exports v or one of its operands, mostly by way of a chain, somewhere later in its block.
func (e *editor) addUser(v *ir.Value) bool {
	used := v
	if len(v.Args) > 0 && (v.Type == ir.Void || e.oneIn(3)) {
		used = pick(&e.dice, v.Args...)
	}
	if used.Op.IsConstant() || !isSource(used) || e.size(used.Type) > 64 {
		return false
	}
	block, at := e.locate(v)
	last := len(block.Instrs) - 1
	e.before(block.Instrs[min(pick(&e.dice, at+1, e.between(at+1, last), last), last)], func() {
		if e.oneIn(3) {
			e.export(used)
		} else {
			e.export(e.derive(used, e.anyType()))
		}
	})
	return true
}
