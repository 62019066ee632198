package gen

import (
	"slices"
	"sync"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// builder holds a program while it is made. An idiom is first emitted into code, without
// addresses; disturbances edit it there, and commit moves it into the function.
type builder struct {
	dice
	target   *target.Target
	layout   ir.Layout
	features FeatureSet
	// avoidFallback leaves out the operations on which GlobalISel often falls back to SelectionDAG,
	// which wastes the program. docs/generators.md lists them.
	avoidFallback bool

	f     *ir.Func
	block *ir.Block
	code  []*ir.Value

	p, q     *object // the same if the function has one pointer
	hot      int     // the offset near which most idioms work, so that they meet
	reserved int     // bytes of p's private area that are taken
	apart    bool    // p and q must point into different objects
	// readsAhead says that an idiom can be transformed only if p and q are known to be dereferenceable.
	readsAhead bool
	names      int // the last number given to a global or a callee

	// sharedAddress is that of sharedPlace, and is computed once for all later blocks.
	sharedPlace   place
	sharedAddress *ir.Value

	accesses []access // of the whole program
	first    int      // the first access of the current idiom

	pool       []*ir.Value // fully defined integers that any later instruction may use
	index      *ir.Value   // a parameter that the inputs keep below indexLimit, or nil
	indexLimit int

	results  []*ir.Value // of the current idiom, not yet observed
	deferred []*ir.Value // results that stay live to the end of the function
	digest   *ir.Value   // what the function will return

	constants []ir.Value // allocated together
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// newBuilder reuses the working slices of an earlier builder; return it to builders when done.
func newBuilder(t *target.Target, features FeatureSet, f *ir.Func) *builder {
	b := builders.Get().(*builder)
	*b = builder{
		target: t, layout: t.Layout, features: features.intersect(supported(t)), f: f,
		code: b.code[:0], accesses: b.accesses[:0], pool: b.pool[:0], results: b.results[:0],
		deferred: b.deferred[:0],
	}
	// A mix with odd lanes is likely to fall back anyway, so those mixes get every operation.
	b.avoidFallback = !t.IsBuiltIn() && t.GlobalISel() && !b.has(oddLanes)
	return b
}

func build(cfg *Config, mix WideMix, p plan, name string) ir.Case {
	b := newBuilder(&cfg.Target, mix.Features, &ir.Func{Name: name, Attributes: []string{"nounwind"}})
	defer builders.Put(b)

	own, most := mix.Family.recipe()
	b.dice = newDice(p.shape, p.salt)
	steps := b.between(1, most)
	b.begin()
	whole := b.dice
	meant := idiomsFor(cfg.Passes)
	if meant != nil {
		b.addStep(meant, newDice(p.shape, p.salt+1), newDice(p.shape, p.salt+2))
		steps = (steps + 1) / 2
	}
	for i, s := range p.steps[:steps] {
		if i > 0 && s.idiom == 0 {
			break
		}
		b.dice = newDice(s.idiom, p.salt)
		idioms := own
		switch {
		case meant != nil && mix.Family == Chains && b.oneIn(2):
			idioms = meant
		case mix.Family == Chains && i == 0 && meant == nil:
			idioms = runIdioms
		case i != steps/2 && b.oneIn(3):
			idioms = chainIdioms
		}
		b.addStep(idioms, b.dice, newDice(s.disturbance, ^p.salt))
	}
	b.dice = whole
	b.end()
	count := cfg.Inputs
	if count <= 0 {
		count = defaultInputs
	}
	return ir.Case{Func: b.f, Inputs: b.inputs(count)}
}

// addStep adds one of the idioms to the function, disturbed.
func (b *builder) addStep(idioms []idiom, forIdiom, forDisturbance dice) {
	b.dice = forIdiom
	b.chooseIdiom(idioms).emit(b)
	b.dice = forDisturbance
	if b.has(lateUses) && b.oneIn(2) {
		b.overwriteBeforeUse()
	}
	b.disturb()
	b.endStep()
}

// signature is one of the few that programs have, so that they can share their callers.
type signature struct {
	result   ir.Type
	pointers int
	integers []ir.Type
}

var (
	usualSignature  = signature{ir.I64, 2, []ir.Type{ir.I64, ir.I64}}
	otherSignatures = []signature{
		{ir.Void, 2, []ir.Type{ir.I32, ir.I32, ir.I32}},
		{ir.I64, 1, []ir.Type{ir.I32}},
		{ir.Void, 1, nil},
	}
)

func (b *builder) begin() {
	s := usualSignature
	if b.has(signatures) && b.oneIn(2) {
		s = pick(&b.dice, otherSignatures...)
	}
	b.f.Result = s.result
	b.p = &object{address: b.f.AddParam("p", ir.Ptr), align: 1}
	b.q = b.p
	if s.pointers == 2 {
		b.q = &object{address: b.f.AddParam("q", ir.Ptr), align: 1}
	}
	for i, t := range s.integers {
		b.pool = append(b.pool, b.f.AddParam("xyz"[i:i+1], t))
	}
	if n := len(b.pool); n > 1 && b.oneIn(4) {
		b.index, b.indexLimit, b.pool = b.pool[n-1], 1<<30, b.pool[:n-1]
	}
	if b.has(attributes) {
		b.f.Attributes = append(b.f.Attributes, pick(&b.dice, "optsize", "minsize", "noimplicitfloat"))
	}
	b.hot = pick(&b.dice, 0, 0, 0, 32, windowEnd-32)
	b.block = b.f.AddBlock("")
	b.block.Instrs = make([]*ir.Value, 0, 96)
}

// endStep puts the current idiom into the function, and sees to it that its results are observed.
func (b *builder) endStep() {
	switch n := b.below(6); {
	case n == 5 && b.has(loops):
		b.commitLoop()
	case n >= 4 && b.has(branches):
		b.commitBranch()
	default:
		b.commit()
	}
	for _, v := range b.results {
		if v.Type.IsInt() && !v.Type.IsVector() && v.Type.LaneBits() >= 8 && b.oneIn(3) {
			b.pool = append(b.pool, v)
		}
		if b.oneIn(2) {
			b.deferred = append(b.deferred, v)
		} else {
			b.observe(v)
		}
	}
	b.results = b.results[:0]
	b.commit()
}

func (b *builder) end() {
	for _, v := range b.deferred {
		b.observe(v)
	}
	switch {
	case b.f.Result == ir.Void:
		b.emit(ir.OpRet, ir.Void)
	case b.digest == nil:
		b.emit(ir.OpRet, ir.Void, b.number(ir.I64, 0))
	default:
		b.emit(ir.OpRet, ir.Void, b.digest)
	}
	b.commit()
	if b.has(promises) {
		b.promise()
	}
	if b.readsAhead {
		b.promiseWholeObjects()
	}
	if b.has(aliasMetadata) {
		b.tagAccesses()
	}
}

// has reports whether all the features are on.
func (b *builder) has(features FeatureSet) bool { return b.features.hasAll(features) }

func (b *builder) emit(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	v := b.f.NewValue(op, t, args...)
	b.code = append(b.code, v)
	return v
}

// insert runs emit so that its instructions go before code[position].
func (b *builder) insert(position int, emit func()) {
	end := len(b.code)
	emit()
	// Three reversals exchange the new instructions and the tail.
	slices.Reverse(b.code[position:end])
	slices.Reverse(b.code[end:])
	slices.Reverse(b.code[position:])
}

func (b *builder) position(v *ir.Value) int { return slices.Index(b.code, v) }

// show makes v a result of the idiom. It must be fully defined; see export.
func (b *builder) show(v *ir.Value) { b.results = append(b.results, v) }

// observe makes v part of the outcome: of the returned value where it fits, else of memory.
func (b *builder) observe(v *ir.Value) {
	if b.f.Result == ir.Void || v.Type.IsVector() || b.layout.Bits(v.Type) > 64 {
		b.export(v)
		return
	}
	v = b.convert(v, ir.I64)
	if b.digest != nil {
		// Adding alone would not notice two results that trade places.
		if b.oneIn(2) {
			b.digest = b.withConstant(ir.OpMul, b.digest, 3)
		}
		v = b.emit(ir.OpAdd, ir.I64, b.digest, v)
	}
	b.digest = v
}

// export stores v where nothing overwrites or reads it. This is how to observe a value that
// may be undef, poison or a computed NaN, which must not flow into anything else.
func (b *builder) export(v *ir.Value) {
	if bits := b.layout.LaneBits(v.Type); bits%8 != 0 {
		v = b.resize(v, v.Type.WithLane(ir.Int(max(8, ceilPow2(bits)))))
	}
	b.store(v, b.private(b.size(v.Type)))
}
