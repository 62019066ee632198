package main

const (
	mirBuilder     = "mir/builder_memory.go"
	mirExpansion   = "combine/mir_expand_atomics.go"
	mirPartword    = "combine/mir_partword.go"
	mirMergeStores = "combine/mir_merge_stores.go"
)

var mirFaults = []fault{
	{"F41", "a load from an offset keeps its base's pointer info or alignment", []mutant{
		replace(mirBuilder, "m.At(offset, ", "m.At(0, "),
		replace(mirBuilder, "Access{derived, t})", "Access{func() memop.Operand { derived.Ptr = memop.PointerInfo{}; return derived }(), t})"),
	}},
	{"F43", "cmpxchg's expected and new values are exchanged", []mutant{
		replace(mirBuilder, "[]Reg{old, ok}, addr, expected, replacement)", "[]Reg{old, ok}, addr, replacement, expected)"),
	}},
	{"F44", "an update returns the new value, or cmpxchg's success flag is inverted", []mutant{
		{
			{mirExpansion, "	m.Failure = mirReadOrdering(m.Ordering)\n", "	m.Failure = mirReadOrdering(m.Ordering)\n	var replacement mir.Reg\n"},
			{mirExpansion, "replacement := change(guess)", "replacement = change(guess)"},
			{mirExpansion, "	})\n	return seen\n", "	})\n	return replacement\n"},
		},
		replace(mirPartword, "return f.extract(seen), ok", "return f.extract(seen), e.not(ok)"),
	}},
	{"F45", "max becomes the unsigned opcode, or nand is computed as ^old & value", []mutant{
		replace("mir/builder_rmw.go", "b.AtomicRMW(ir.RMWMax, ", "b.AtomicRMW(ir.RMWUMax, "),
		replace(mirExpansion, "e.not(e.Binary(ir.OpAnd, old, value))", "e.Binary(ir.OpAnd, e.not(old), value)"),
	}},
	{"F46", "a loop or a rebuilt memory operand weakens the ordering or the scope", []mutant{
		replace(mirExpansion, "m.Failure = mirReadOrdering(m.Ordering)\n", "m.Ordering = mirReadOrdering(m.Ordering)\n	m.Failure = m.Ordering\n"),
		replace(mirPartword, "f.operand.Flags &^= memop.Dereferenceable\n", "f.operand.Flags &^= memop.Dereferenceable\n	f.operand.SingleThread = true\n"),
	}},
	{"F47", "a cmpxchg loop never retries, or retries with its stale guess", []mutant{
		replace(mirExpansion, "done = e.Compare(ir.EQ, seen, guess)", "done = e.Int(ir.I1, 1)"),
		replace(mirExpansion, "return seen, done", "return guess, done"),
	}},
	{"F48", "a cmpxchg loop compares floats as floats", []mutant{{
		{mirExpansion, "	hooks *target.Hooks\n", "	hooks *target.Hooks\n	pred ir.Pred\n"},
		{mirExpansion, "	addr, m := in.Address(), in.Mem.Operand\n", "	addr, m := in.Address(), in.Mem.Operand\n" +
			"	if e.pred = ir.EQ; in.RMW.IsFloat() && !in.Mem.Type.IsVector() && 8*m.Size >= e.hooks.MinCmpXchgBits { e.pred = ir.FOEQ }\n"},
		{mirExpansion, "e.Compare(ir.EQ, seen, guess)", "e.Compare(e.pred, seen, guess)"},
	}}},
	{"F49", "a part-word add carries into a neighbour, an and clears them, or big-endian uses the little-endian shift", []mutant{
		replace(mirPartword, "f.Binary(ir.OpAnd, f.apply(op, word, f.place(value)), f.inside)",
			"map[bool]mir.Reg{true: f.apply(op, word, f.place(value)), false: f.place(f.apply(op, f.extract(word), value))}[op == ir.RMWAdd]"),
		replace(mirPartword, "operand = e.Binary(ir.OpOr, operand, f.outside)", ""),
		replace(mirPartword, "if layout.BigEndian {", "if false {"),
	}},
	{"F50", "a strong part-word cmpxchg fails when only a neighbour changed", []mutant{
		replace(mirPartword, "return next, e.Compare(ir.EQ, next, around)", "return next, e.Int(ir.I1, 1)"),
	}},
	{"F55", "machine IR store merging fuses across a member that it left out", []mutant{
		replace(mirMergeStores, "break // this store must stay", "continue // this store must stay"),
	}},
	{"F56", "machine IR store merging sinks a store past a release store", []mutant{
		replace(mirMergeStores, "if a.isBarrier() {", "if a.isBarrier() && (a.Op != mir.Store || a.Mem.Ordering != ir.Release) {"),
	}},

	{"C8", "machine IR merges truncating stores however slow the wide store is", []mutant{
		replace("combine/mir_merge_trunc_stores.go", " || !hooks.FastUnaligned && wide.Align() < wide.Size", ""),
	}},
	{"C9", "machine IR store merging looks past one access at most", []mutant{
		replace(mirMergeStores, "const mirMaxCrossed = 16", "const mirMaxCrossed = 1"),
	}},
}
