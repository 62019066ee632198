package gen

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Mutate returns a copy of c in which one block is disturbed as generated idioms are, or has
// gained an idiom. The mutant passes ir.Verify, but nothing is known of the memory that c
// expects, so it may be undefined on c's inputs, which it keeps, or on all. If c offers no
// valid mutant, as when it is not valid itself, Mutate returns c.
func Mutate(cfg Config, c ir.Case, seed uint64) ir.Case {
	cfg.mustBeValid()
	const attempts = 32
	for attempt := range uint64(attempts) {
		d := newDice(attempt+1, seed)
		mix := rollMix(&cfg, newDice(d.bits(), 0))
		b := newBuilder(&cfg.Target, mix.Features, c.Func.Clone())
		b.dice = d
		mutant, changed := ir.Case{Func: b.f}, b.mutate(mix.Family)
		builders.Put(b)
		// A disturbance may use an address before the instruction that computes it.
		if !changed || ir.Verify(mutant.Func) != nil {
			continue
		}
		if len(mutant.Func.Params) == len(c.Func.Params) {
			mutant.Inputs = c.Inputs
		}
		return mutant
	}
	return c
}

func (b *builder) mutate(family Family) (changed bool) {
	dropUncheckedPromises(b.f)
	objects := b.adoptFunction()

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
		idioms, _ := family.recipe()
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
		case param.Type == ir.Ptr && (param.Attrs == nil || param.Attrs.ByVal == ir.Void):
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
	arg := 0
	if v.Op.IsStore() {
		arg = 1
	}
	a := b.touch(v, arg, place{object: objects[base], offset: offset}, b.size(t))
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
