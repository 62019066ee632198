package dag

import (
	"errors"
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// ErrUnsupported is wrapped by Build's error for valid IR that has no DAG, such as a call.
var ErrUnsupported = errors.New("not supported in the DAG")

// Build returns the graphs of f, which must pass ir.Verify.
func Build(f *ir.Func, t target.Target) (*Func, error) {
	if err := checkSupported(f); err != nil {
		return nil, err
	}
	d := &Func{Source: f, Target: t, storage: storages.Get().(*storage)}
	u := builder{f: d, layout: &d.Target.Layout, known: d.storage.lowered.Take(f.NumValues())}
	u.placeSlots()
	u.assignRegisters()
	for _, block := range f.Blocks {
		d.addBlock(block.Name, len(block.Instrs))
	}
	if err := u.buildBlocks(); err != nil {
		return nil, err
	}
	return d, nil
}

func checkSupported(f *ir.Func) error {
	if lower.CountParts(f.Result) > lower.MaxParts {
		return fmt.Errorf("a result of type %s: %w", f.Result, ErrUnsupported)
	}
	if what := f.NeedsLLVM(); what != "" {
		return fmt.Errorf("%s: %w", what, ErrUnsupported)
	}
	for _, p := range f.Params {
		if isTooLarge(p) {
			return fmt.Errorf("a parameter of type %s: %w", p.Type, ErrUnsupported)
		}
		if p.Attrs.IsByVal() {
			return fmt.Errorf("a byval parameter: %w", ErrUnsupported)
		}
	}
	for v := range f.Instrs() {
		switch {
		case v.Op == ir.OpCall && v.Callee.Indirect:
			return fmt.Errorf("an indirect call: %w", ErrUnsupported)
		case v.Op == ir.OpCall:
			return fmt.Errorf("a call of @%s: %w", v.Callee.Name, ErrUnsupported)
		case isTooLarge(v) || slices.ContainsFunc(v.Args, isTooLarge):
			return fmt.Errorf("an aggregate of over %d members: %w", lower.MaxParts, ErrUnsupported)
		}
	}
	return nil
}

func isTooLarge(v *ir.Value) bool {
	return v.Type.IsAggregate() && lower.CountParts(v.Type) > lower.MaxParts
}

// builder turns one function into graphs.
type builder struct {
	f      *Func
	layout *ir.Layout
	known  []lowered // by the ID of a parameter or instruction
	// aggregates holds the parts of the current block's aggregate values.
	aggregates map[*ir.Value][]Value

	b       *Block
	current *ir.Block
	root    Value
	pending []Value // the chains of loads that root does not follow yet
}

// lowered is where a parameter or instruction is to be found. Numbers are one-based; 0 is none.
type lowered struct {
	value Value
	block *Block // the one in which value is valid
	home  *ir.Block
	slot  int32
	// register is the first of those that carry the value to other blocks,
	// and incoming the first of those in which a phi's predecessors leave it.
	register, incoming int32
}

// placeSlots gives a slot to each alloca whose place in the frame is the same in every run.
func (u *builder) placeSlots() {
	end := 0
	for _, v := range u.f.Source.Blocks[0].Instrs {
		if v.Op != ir.OpAlloca {
			continue
		}
		size, ok := lower.SlotSize(*u.layout, v)
		if !ok {
			return
		}
		align := u.layout.AccessAlign(v)
		offset := (end + align - 1) &^ (align - 1)
		u.f.Slots = append(u.f.Slots, Slot{Alloca: v, Offset: offset, Size: size, Align: align})
		u.known[v.ID()].slot, end = int32(len(u.f.Slots)), offset+size
	}
}

func (u *builder) assignRegisters() {
	source := u.f.Source
	u.f.Registers = make([]Register, 0, len(source.Params))
	for _, p := range source.Params {
		u.known[p.ID()].register = u.newRegisters(p)
	}
	for _, block := range source.Blocks {
		for _, v := range block.Instrs {
			u.known[v.ID()].home = block
		}
	}
	if len(source.Blocks) == 1 {
		return
	}
	for v := range source.Instrs() {
		if v.Op == ir.OpPhi {
			u.known[v.ID()].incoming = u.newRegisters(v)
		}
		for i, arg := range v.Args {
			user := u.known[v.ID()].home
			if v.Op == ir.OpPhi {
				user = v.Targets[i]
			}
			if arg.Op.IsConstant() {
				continue
			}
			if k := &u.known[arg.ID()]; k.home != user && k.register == 0 && k.slot == 0 {
				k.register = u.newRegisters(arg)
			}
		}
	}
}

func (u *builder) newRegisters(v *ir.Value) int32 {
	first := len(u.f.Registers) + 1
	var buffer [2]lower.Part
	for _, p := range lower.AppendParts(buffer[:0], *u.layout, v.Type, 0) {
		u.f.Registers = append(u.f.Registers, Register{Type: lowerType(u.layout, p.Type), Source: v})
	}
	return int32(first)
}

// buildBlocks leaves out the instructions of a block that nothing leads to,
// where a value may be used before its definition or be defined by itself.
func (u *builder) buildBlocks() error {
	blocks := u.f.Blocks
	for queue := append(make([]*Block, 0, 8), blocks[0]); len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		if b.root != nil {
			continue
		}
		if err := u.buildBlock(b, u.f.Source.Blocks[slices.Index(blocks, b)]); err != nil {
			return err
		}
		queue = append(queue, b.Succs...)
	}
	for _, b := range blocks {
		if b.root == nil {
			b.Terminate(ir.OpUnreachable, b.Entry())
		}
	}
	return nil
}

func (u *builder) buildBlock(b *Block, block *ir.Block) error {
	u.b, u.current, u.root = b, block, b.Entry()
	clear(u.aggregates)
	for _, v := range block.Instrs {
		var err error
		switch {
		case v.Op.IsPure():
			u.pure(v)
		case v.Op == ir.OpPhi:
			u.defineParts(v, u.readRegisters(v, u.known[v.ID()].incoming))
		case v.Op.IsTerminator():
			u.terminate(v)
		default:
			err = u.effect(v)
		}
		if err != nil {
			return fmt.Errorf("%s in @%s: %w", v.Op, u.f.Source.Name, err)
		}
	}
	b.Tidy()
	return nil
}

// flush returns a chain that follows every access so far.
func (u *builder) flush() Value {
	if len(u.pending) > 0 {
		u.root, u.pending = u.b.TokenFactor(u.pending...), u.pending[:0]
	}
	return u.root
}

func (u *builder) terminate(v *ir.Value) {
	chains := append(make([]Value, 0, 4), u.flush())
	export := func(first int32, value *ir.Value) {
		for i, p := range u.parts(value) {
			chains = append(chains, u.b.copyToReg(u.b.Entry(), int(first)-1+i, p))
		}
	}
	for i, succ := range v.Targets {
		u.b.Succs = append(u.b.Succs, u.f.Blocks[slices.Index(u.f.Source.Blocks, succ)])
		for _, phi := range succ.Instrs {
			if phi.Op == ir.OpPhi && slices.Index(v.Targets, succ) == i {
				export(u.known[phi.ID()].incoming, phi.Args[slices.Index(phi.Targets, u.current)])
			}
		}
	}
	for _, instr := range u.current.Instrs {
		if first := u.known[instr.ID()].register; first != 0 {
			export(first, instr)
		}
	}
	operands := append(make([]Value, 0, 4), u.b.TokenFactor(chains...))
	for _, arg := range v.Args {
		operands = append(operands, u.parts(arg)...)
	}
	u.b.Terminate(v.Op, operands...)
}

func (u *builder) define(v *ir.Value, value Value) {
	k := &u.known[v.ID()]
	k.value, k.block = value, u.b
}

// value returns a scalar or vector of the IR as a value of the current block.
func (u *builder) value(v *ir.Value) Value {
	if v.Op.IsConstant() {
		return u.constant(v)
	}
	switch k := &u.known[v.ID()]; {
	case k.block == u.b:
	case k.slot != 0:
		u.define(v, u.b.SlotAddress(int(k.slot)-1))
	default:
		u.define(v, u.b.CopyFromReg(int(k.register)-1))
	}
	return u.known[v.ID()].value
}

func (u *builder) constant(v *ir.Value) Value {
	switch t := lowerType(u.layout, v.Type); v.Op {
	case ir.OpConst, ir.OpZero:
		return u.b.Const(t, v.Bits)
	case ir.OpUndef:
		return u.b.Undef(t)
	case ir.OpPoison:
		return u.b.Poison(t)
	case ir.OpGlobal:
		return u.b.GlobalAddress(v.Global)
	case ir.OpSplat:
		return u.b.Splat(t, u.constant(v.Args[0]))
	}
	lanes := make([]Value, 0, 16)
	for _, lane := range v.Args {
		lanes = append(lanes, u.constant(lane))
	}
	return u.b.BuildVector(lanes...)
}
