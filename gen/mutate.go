package gen

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Mutate returns a changed copy of c: it has a few edits, or one of its blocks is disturbed as generated
// idioms are or has gained an idiom. The mutant passes ir.Verify. Its inputs are those of c on which it is
// still defined, and then new ones. If c offers no such mutant, as when it is not valid itself, Mutate returns c.
func Mutate(cfg Config, c ir.Case, seed uint64) ir.Case {
	return mutant(&cfg, c, seed, editOrDisturb, findInputs)
}

// MutateOnItsInputs is Mutate, but seeks no new inputs, which costs several times more than compiling a mutant does.
//
// Not for users: it is exported for memfuzz's own packages.
func MutateOnItsInputs(cfg Config, c ir.Case, seed uint64) ir.Case {
	return mutant(&cfg, c, seed, editOrDisturb, func(cfg *Config, mutant ir.Case, _ uint64) []ir.Input {
		anyOutcome := func(ir.Input, *oracle.Outcome) bool { return true }
		if left := inputsWhere(cfg, mutant, anyOutcome); 3*len(left) > len(mutant.Inputs) {
			return left
		}
		return nil
	})
}

func editOrDisturb(b *builder, family Family, objects map[*ir.Value]*object) bool {
	disturbed := b.oneIn(3) && b.disturbBlock(family, objects)
	b.features = union(b.features, composition, respelling, nearMisses)
	return disturbed && b.oneIn(2) || b.applyEdits(pick(&b.dice, 1, 1, 2, 3)) != noFeatures || disturbed
}

// inputSource returns the inputs of a mutant, which comes with its parent's; nil if it has none to give.
type inputSource func(cfg *Config, mutant ir.Case, seed uint64) []ir.Input

func findInputs(cfg *Config, mutant ir.Case, seed uint64) []ir.Input {
	found, _ := inputs.Find(mutant, cfg.Target, seed, cfg.inputCount()) // another mutant is tried
	return found
}

// Splice returns a copy of host with the body of donor in it: among its instructions if that is one block,
// or else between two of them. Values of the host become the donor's arguments, and the donor's result
// may become an operand. The rest is as for Mutate.
func Splice(cfg Config, host, donor ir.Case, seed uint64) ir.Case {
	return mutant(&cfg, host, seed, func(b *builder, _ Family, _ map[*ir.Value]*object) bool {
		if ir.Verify(donor.Func) != nil {
			return false
		}
		guest := donor.Func.Clone()
		dropUncheckedPromises(guest)
		e := editor{composer{builder: b}}
		return e.splice(guest)
	}, findInputs)
}

// mutation changes the builder's function, whose pointer parameters point to objects, and reports whether it could.
type mutation func(b *builder, family Family, objects map[*ir.Value]*object) bool

func mutant(cfg *Config, c ir.Case, seed uint64, change mutation, inputsOf inputSource) ir.Case {
	cfg.mustBeValid()
	if ir.Verify(c.Func) != nil {
		return c
	}
	const attempts = 32
	searches := 2 // for inputs, which may take long where there are none
	for attempt := uint64(0); attempt < attempts && searches > 0; attempt++ {
		d := newDice(attempt+1, seed)
		mix := rollMix(cfg, newDice(d.bits(), 0))
		b := newBuilder(&cfg.Target, mix.Features, c.Func.Clone())
		b.dice, b.required = d, cfg.Require
		dropUncheckedPromises(b.f)
		changed := change(b, mix.Family, b.adoptFunction())
		mutant := ir.Case{Func: b.f}
		builders.Put(b)
		// A disturbance may use an address before the instruction that computes it.
		if !changed || ir.Verify(mutant.Func) != nil || lacksScalableLanes(cfg, mutant.Func) {
			continue
		}
		if len(mutant.Func.Params) == len(c.Func.Params) {
			mutant.Inputs = c.Inputs
		}
		if mutant.Inputs = inputsOf(cfg, mutant, d.bits()); mutant.Inputs != nil {
			return mutant
		}
		searches--
	}
	return c
}

// disturbBlock treats one block as an idiom, and may add another to it.
func (b *builder) disturbBlock(family Family, objects map[*ir.Value]*object) (changed bool) {
	b.block = pick(&b.dice, b.f.Blocks...)
	instrs := b.block.Instrs
	head := slices.IndexFunc(instrs, func(v *ir.Value) bool { return v.Op != ir.OpPhi && v.Op != ir.OpAlloca })
	last := len(instrs) - 1
	b.block.Instrs, b.code = slices.Clone(instrs[:head]), append(b.code, instrs[head:last]...)
	for _, v := range b.code {
		b.adoptAccess(v, objects)
	}
	before := slices.Clone(b.accesses)

	if len(before) == 0 || b.oneIn(5) {
		idioms := chainIdioms
		if family == Atomics || family == Masked || family == VP { // the others' idioms need blocks of their own
			idioms, _ = family.recipe()
		}
		b.insert(b.below(len(b.code)+1), func() { b.chooseIdiom(idioms).emit(b) })
		changed = true
	}
	changed = b.applyDisturbances(pick(&b.dice, 1, 1, 2, 3)) > 0 || changed

	// What has not moved keeps the address and the alignment that its author gave it.
	b.accesses = slices.DeleteFunc(b.accesses, func(a access) bool { return slices.Contains(before, a) })
	b.commit()
	for _, v := range b.results {
		b.export(v)
	}
	b.commit()
	b.block.Instrs = append(b.block.Instrs, instrs[last])
	return changed
}

// dropUncheckedPromises removes what a mutation could make false without the oracle noticing.
func dropUncheckedPromises(f *ir.Func) {
	f.Attributes = slices.DeleteFunc(f.Attributes, func(attribute string) bool {
		return strings.HasPrefix(attribute, "memory(") ||
			slices.Contains([]string{"readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "nosync", "speculatable"}, attribute)
	})
	for v := range f.Instrs() {
		if v.Attrs != nil && v.Attrs.Hints != nil {
			v.Attrs = new(*v.Attrs)
			v.Attrs.Hints = nil
		}
	}
}

// adoptFunction takes p, q and the integers from the parameters of a given function, and
// adds a pointer if it has none. It returns the objects by their addresses.
func (b *builder) adoptFunction() map[*ir.Value]*object {
	var pointers []*ir.Value
	for _, param := range b.f.Params {
		switch {
		case param.Type == ir.Ptr && !param.Attrs.IsByVal():
			pointers = append(pointers, param)
		case isScalarInt(param.Type) && param.Type.LaneBits() >= 8:
			b.pool = append(b.pool, param)
		}
	}
	if len(pointers) == 0 {
		pointers = append(pointers, b.f.AddParam("", ir.Ptr))
	}
	objects := map[*ir.Value]*object{}
	for _, pointer := range pointers {
		objects[pointer] = &object{address: pointer, align: 1}
	}
	b.p, b.q = objects[pointers[0]], objects[pointers[len(pointers)-1]]

	b.names = b.f.NumValues() // past any name that an earlier generation or mutation has given

	// New private places go below any that an earlier generation or mutation has taken.
	for v := range b.f.Instrs() {
		if pointer := v.Pointer(); pointer != nil {
			if base, offset := b.splitAddress(pointer); base == b.p.address && offset > -ir.MaxObjectSize {
				b.reserved = max(b.reserved, privateEnd-offset)
			}
		}
	}
	return objects
}

// adoptAccess records a given load, store or atomic update, so that disturbances can find it.
func (b *builder) adoptAccess(v *ir.Value, objects map[*ir.Value]*object) {
	pointer, t := v.Pointer(), v.AccessType()
	strided := v.Op == ir.OpStridedLoad || v.Op == ir.OpStridedStore
	if t == ir.Void || pointer.Type != ir.Ptr || strided || b.size(t) == 0 || b.size(t) > windowEnd {
		return
	}
	base, offset := b.splitAddress(pointer)
	if objects[base] == nil {
		objects[base] = &object{address: base, align: 1}
	}
	a := b.touch(v, addressArg(v), place{object: objects[base], offset: offset}, b.size(t))
	a.maxAlign = b.layout.AccessAlign(v)
	if v.Ordering != ir.NotAtomic {
		a.minAlign = min(a.size, a.maxAlign)
	}
}

// splitAddress peels the steps by a constant off a pointer.
func (b *builder) splitAddress(pointer *ir.Value) (base *ir.Value, offset int) {
	for pointer.Op == ir.OpGEP && len(pointer.Args) == 2 && pointer.Args[1].Op == ir.OpConst && !pointer.Elem.IsScalable() {
		offset += int(pointer.Args[1].Int64()) * b.layout.Stride(pointer.Elem)
		pointer = pointer.Args[0]
	}
	return pointer, offset
}
