package main

const (
	dagAddress      = "combine/dag_address.go"
	dagAlias        = "combine/dag_alias.go"
	dagCandidates   = "combine/dag_merge_candidates.go"
	dagChains       = "combine/dag_improve_chains.go"
	dagCombineLoads = "combine/dag_combine_loads.go"
	dagCopies       = "combine/dag_merge_copies.go"
	dagDead         = "combine/dag_dead_accesses.go"
	dagForward      = "combine/dag_forward_stores.go"
	dagJoins        = "combine/dag_token_factors.go"
	dagMerge        = "combine/dag_merge_stores.go"
	dagNarrow       = "combine/dag_narrow_stores.go"
	dagTruncStores  = "combine/dag_merge_trunc_stores.go"
	dagBuildMasked  = "dag/build_masked.go"
	dagBuildMemory  = "dag/build_memory.go"
	operandMerge    = "memop/merge.go"
)

// before and after return the mutant that adds code next to some text.
func before(file, text, code string) mutant { return replace(file, text, code+"\n"+text) }
func after(file, text, code string) mutant  { return replace(file, text, text+"\n"+code) }

// mergesAlso returns the mutant that takes for plain any store whose memory operand m passes a test.
func mergesAlso(test string) mutant {
	return mutant{
		{dagChains, "n.Kind == dag.Store && n.IsPlain()", "n.Kind == dag.Store && passesForPlain(n.Mem)"},
		{dagCandidates, "!store.IsPlain() ||", "!passesForPlain(store.Mem) ||"},
		{dagCandidates, "// storeSource is", "func passesForPlain(m *dag.Memory) bool { return " + test + " }\n// storeSource is"},
	}
}

// keepsFlagOfAny returns the mutant whose wide access has a flag if any of its parts does.
func keepsFlagOfAny(flag string) mutant {
	return after(operandMerge, "wide.Flags &^= optional &^ part.Flags", "for _, p := range parts { wide.Flags |= p.Flags & "+flag+" }")
}

var dagMergeFaults = []fault{
	{"F1", "a merged constant is laid out little-endian on a big-endian target", []mutant{
		replace(dagMerge, "m.placeOf(i*m.size, m.size, len(group)*m.size)", "i*m.size"),
	}},
	{"F2", "a sign-extended constant is not cut to its size before packing", []mutant{
		replace(dagMerge, "link.value.Bits.Trunc(8 * m.size)", "link.value.Bits.SignExtend(8 * m.size)"),
	}},
	{"F3", "-0.0 is merged into a zero vector", []mutant{
		replace(dagMerge, "lane.Bits.IsZero()", "(lane.Bits.IsZero() || lane.Type().IsFloat() && lane.Bits.Trunc(lane.Type().LaneBits()-1).IsZero())"),
	}},
	{"F4", "merged lanes are reversed on a big-endian target", []mutant{
		before(dagMerge, "if m.elem.IsVector() {", "if m.layout.BigEndian { slices.Reverse(parts) }"),
	}},
	{"F5", "a run of stores continues across a gap", []mutant{
		replace(dagCandidates, "links[n-1].offset == int64(m.size)", "links[n-1].offset >= int64(m.size)"),
	}},
	{"F6", "merged constants may differ in width", []mutant{
		replace(dagCandidates, "n.Mem.Size != first.Size ||", "n.Mem.Size != first.Size && m.source != constantSource ||"),
	}},
	{"F7", "a distance ignores the index, or that a narrow index may wrap", []mutant{
		replace(dagAddress, "from.index != to.index || from.scale != to.scale || from.extended != to.extended", "false"),
		replace(dagAddress, "index.Flags&ir.NSW != 0 && ", ""),
	}},
	{"F8", "an or in an address is taken for an addition", []mutant{
		replace(dagAddress, "c.Bits.AndNot(g.knownZero(v.Arg(0), 0)).IsZero()", "true"),
	}},
	{"F9", "a wide store uses the starting store's address, not the lowest", []mutant{
		after(dagMerge, "lowest := stores[0].Operand(dag.Pointer)", "if slices.Contains(stores, m.start.store) { lowest = m.start.store.Operand(dag.Pointer) }"),
	}},
	{"F10", "merged loads need not be neighbours", []mutant{
		replace(dagCopies, "link.loadOffset-first.loadOffset == link.offset-first.offset", "link.loadOffset >= first.loadOffset"),
	}},
	{"F11", "a reversed pair of loads is merged without the rotation", []mutant{
		replace(dagCopies, "value = m.Compute(ir.OpFShl,", "_ = m.Compute(ir.OpFShl,"),
	}},
	{"F12", "merged loads may have different chains", []mutant{
		replace(dagCopies, "link.value.In() == first.value.In()", "true"),
	}},
	{"F13", "volatile stores are merged", []mutant{mergesAlso("!m.IsAtomic()")}},
	{"F14", "atomic stores are merged", []mutant{mergesAlso("!m.Has(memop.Volatile)")}},
	{"F15", "a wide access claims its best member's alignment, or its natural one", []mutant{
		before(operandMerge, "wide.Flags &^= optional &^ part.Flags", "wide.BaseAlign = max(wide.BaseAlign, part.Align())"),
		after(operandMerge, "wide := lowest.At(0, size)", "wide.BaseAlign = max(wide.BaseAlign, size)"),
	}},
	{"F16", "a wide access keeps its base although the members lie in different objects", []mutant{
		replace(operandMerge, "if !sameObject(parts...) {", "if false {"),
	}},
	{"F17", "a wide load is dereferenceable, or invariant, if any member was", []mutant{
		keepsFlagOfAny("Dereferenceable"), keepsFlagOfAny("Invariant"),
	}},
	{"F18", "a wide store keeps only the first member's input chain", []mutant{
		replace(dagMerge, "m.join(inputs)", "inputs[0]"),
	}},
	{"F19", "the dependency check skips value edges, or passes when a (lowered) budget runs out", []mutant{
		replace(dagCandidates, "m.reached.add(operand.Node) {", "operand.Result == dag.Chain && m.reached.add(operand.Node) {"),
		{
			{dagCandidates, "maxDependencySteps = 1024", "maxDependencySteps = 2"},
			{dagCandidates, "m.giveUp(group)\n\t\t\treturn false", "return true"},
		},
	}},
	{"F20", "what followed the old loads does not follow the wide one", []mutant{
		replace(dagCopies, "m.Replace(link.value.Out(), wide.Out())", "_ = link"),
		replace(dagCombineLoads, "if load != wide {", "if false {"),
	}},
}

var dagChainFaults = []fault{
	{"F21", "the overlap test is one byte short, or uses the upper access's size", []mutant{
		replace(dagAlias, "d < a.size && -d < b.size", "d == 0 || d < a.size-1 && -d < b.size-1"),
		replace(dagAlias, "d < a.size && -d < b.size", "d < b.size && -d < a.size"),
	}},
	{"F22", "two pointer arguments are assumed to be disjoint", []mutant{
		replace(dagAlias, "return isPrivate(a) &&", "return a.Op == ir.OpParam && b.Op == ir.OpParam || isPrivate(a) &&"),
	}},
	{"F23", "two disjoint volatile accesses may be reordered", []mutant{
		replace(dagAlias, "x.Has(memop.Volatile) && y.Has(memop.Volatile) || ", ""),
	}},
	{"F24", "the search for a better chain climbs past a fence, or past an atomic access", []mutant{
		before(dagChains, "if n.Kind != dag.Lifetime && !isMovable(n) {", "if n.Kind == dag.Fence { return true }"),
		replace(dagChains, "n.Kind != dag.Lifetime && !isMovable(n)", "n.Kind != dag.Lifetime && n.Kind != dag.Load && n.Kind != dag.Store"),
	}},
	{"F25", "that search returns what it has found when its budget runs out", []mutant{
		replace(dagChains, "return kept, false", "return kept, true"),
	}},
	{"F26", "the users of a re-chained access lose its old input chain", []mutant{
		replace(dagChains, "g.Replace(n.Out(), g.TokenFactor(old, n.Out()))", ""),
		replace(dagChains, "if !inputKept {", "if false {"),
	}},
	{"F27", "a token factor drops the descendant, not the ancestor", []mutant{
		replace(dagJoins, "g.Replace(n.Out(), descendant)", "g.Replace(n.Out(), ancestor)"),
	}},
}

var dagCombineFaults = []fault{
	{"F28", "merged pieces miss their byte swap, or get one although they are not bytes", []mutant{
		replace(dagTruncStores, "value = g.Compute(ir.OpBSwap, t, value)", ""),
		replace(dagTruncStores, "opposite && size == 1,", "opposite,"),
	}},
	{"F29", "merged pieces may hold shifted-in bits", []mutant{
		replace(dagTruncStores, "shift+amount+width >", "shift+width >"),
	}},
	{"F30", "combined loads take the bytes of a sign extension for zero", []mutant{
		replace(dagCombineLoads, "byteOrigin{unknown: !zero}", "byteOrigin{}"),
	}},
	{"F31", "a combined load reads the full width and masks it", []mutant{
		after(dagCombineLoads, "value := wide.Value()", `if extends && !g.layout.BigEndian {
			mem := mergedOperand(size, loads)
			mem.Flags = 0
			wide = g.must(g.Load(t, lowest.In(), lowest.Operand(dag.Pointer), mem))
			value = g.Compute(ir.OpAnd, t, wide.Value(), g.Const(t, ir.Ones(8*size)))
		}`),
	}},
	{"F32", "forwarding uses the little-endian shift on a big-endian target", []mutant{
		replace(dagForward, "g.placeOf(offset, load.Mem.Size, store.Mem.Size)", "offset"),
	}},
	{"F33", "forwarding accepts a store that covers only part of the load", []mutant{
		replace(dagForward, "g.contains(stored, loaded)", "g.contains(stored, &extent{loaded.location, load, 1})"),
	}},
	{"F34", "forwarding zero-extends for a sign-extending load", []mutant{
		replace(dagForward, "extend = ir.OpSExt", ""),
	}},
	{"F35", "a volatile load is deleted when it is unused, or can be forwarded", []mutant{
		replace(dagDead, "!load.Mem.IsSimple() ||", "load.Mem.IsAtomic() ||"),
		replace(dagForward, "!load.IsPlain() ||", "load.Mem.IsAtomic() ||"),
	}},
	{"F36", "an earlier store is deleted on mere overlap", []mutant{
		before(dagDead, "if _, covered := g.contains(later, overwritten)", "overwritten.size = 1"),
	}},
	{"F37", "an overwritten store is deleted although a load hangs on it", []mutant{
		before(dagDead, "// Another user might read the bytes first.", "if earlier.Kind == dag.Load { earlier = earlier.In() }"),
	}},
	{"F38", "a write-back is deleted across a store that may alias it", []mutant{
		replace(dagDead, "return isCurrentContent(store.Operand(dag.Stored), store)",
			"v := store.Operand(dag.Stored); return v.Kind == dag.Load && v.IsPlain() && sameBytes(v.Node, store)"),
	}},
	{"F39", "narrowing uses the little-endian offset on a big-endian target, or does not invert and's constant", []mutant{
		replace(dagNarrow, "g.placeOf(start, size, whole)", "start"),
		replace(dagNarrow, "g.placeOf(shift/8, bits/8, whole)", "shift/8"),
		replace(dagNarrow, "changed = constant.Not().Trunc(8 * whole)", ""),
	}},
	{"F40", "a narrowed window sticks out of the original access, and rewrites the bytes there", []mutant{{
		{dagNarrow, "start := max(0, high-size); start <= min(low, whole-size)", "start := low; start <= low"},
		{dagNarrow, "constant.Shr(8*start)", "constant.Or(map[ir.Op]ir.Uint128{ir.OpAnd: ir.Ones(8*whole).Not()}[op]).Shr(8*start)"},
	}}},
	{"F42", "node sharing ignores the kind of extension", []mutant{
		replace("dag/share.go", "n.Ext == o.Ext && ", ""),
	}},
}

var dagMaskedFaults = []fault{
	{"F51", "a masked store becomes a load, a select and a full store", []mutant{
		before("combine/dag_constant_masks.go", "if !maskIs(n, 1) ||", `if n.Op == ir.OpMaskedStore && !n.Packed {
			at, t, read := n.Operand(dag.Pointer), n.Mem.Type, n.Mem.Operand
			read.Flags = 0
			old := g.must(g.Load(t, n.In(), at, read))
			blend := g.Compute(ir.OpSelect, t, n.Operand(dag.Mask), n.Operand(dag.Stored), old.Value())
			g.Replace(n.Out(), g.must(g.Store(old.Out(), blend, at, n.Mem.Operand)).Out())
			return true
		}`),
	}},
	{"F52", "the vector length is ignored or one short; the stride is unsigned or counted in elements", []mutant{
		replace(dagBuildMasked, "u.b.Resize(u.value(last), intPtr, ir.OpZExt)", "u.b.ConstInt(intPtr, int64(u.layout.Lanes(v.AccessType())))"),
		after(dagBuildMasked, "u.b.Resize(u.value(last), intPtr, ir.OpZExt)", "a.Length = u.b.Compute(ir.OpUSubSat, intPtr, a.Length, u.b.ConstInt(intPtr, 1))"),
		replace(dagBuildMasked, "u.b.Resize(stride, intPtr, ir.OpSExt)", "u.b.Resize(stride, intPtr, ir.OpZExt)"),
		after(dagBuildMasked, "u.b.Resize(stride, intPtr, ir.OpSExt)",
			"a.Index = u.b.Compute(ir.OpMul, intPtr, a.Index, u.b.ConstInt(intPtr, int64(u.layout.StoreSize(v.AccessType().Lane()))))"),
	}},
	{"F53", "a scatter writes its high lanes first", []mutant{
		after(dagBuildMemory, "a.Chain, a.Stored = u.flush(), u.value(v.Args[0])", `if t := a.Stored.Type(); v.Op == ir.OpScatter && !t.IsScalable() {
			var lanes []Value
			for i := range t.Lanes() { lanes = append(lanes, u.b.ConstInt(ir.I32, int64(t.Lanes()-1-i))) }
			for _, x := range []*Value{&a.Stored, &a.Index, &a.Mask} { *x = u.b.Compute(ir.OpShuffleVector, x.Type(), *x, *x, u.b.BuildVector(lanes...)) }
		}`),
	}},
	{"F54", "a masked load, or a VP load, is not added to the pending loads", []mutant{
		replace(dagBuildMemory, "case !constant && (", "case !constant && a.Op != ir.OpMaskedLoad && ("),
		replace(dagBuildMemory, "case !constant && (", "case !constant && !a.Op.IsVP() && ("),
	}},
}

var dagControls = []fault{
	{"C1", "every wide access counts as fast", []mutant{
		replace("combine/dag_legal.go", "g.hooks.FastUnaligned ||", "true ||"),
	}},
	{"C2", "loads are merged although the target pairs them", []mutant{replace(dagCopies, "m.hooks.PairedLoads", "false")}},
	{"C3", "every constant vector counts as cheap", []mutant{replace(dagMerge, "m.hooks.CheapVectorConstants", "true")}},
	{"C4", "narrowing is always profitable", []mutant{replace(dagNarrow, "!g.hooks.NarrowingProfitable || ", "")}},
	{"C5", "the search for a better chain has a lower budget", []mutant{replace(dagChains, "maxClimbSteps  = 18", "maxClimbSteps = 3")}},
	{"C6", "store merging has lower search limits", []mutant{{
		{dagCandidates, "maxDependencySteps = 1024", "maxDependencySteps = 6"},
		{dagCandidates, "maxRootUses        = 1024", "maxRootUses = 5"},
	}}},
	{"C7", "token factors have lower limits", []mutant{{
		{dagJoins, "maxJoinOperands = 2048", "maxJoinOperands = 4"},
		{dagJoins, "maxPruneSteps   = 1024", "maxPruneSteps = 2"},
	}}},
}
