package mir

import (
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// Translate turns a verified function into machine IR, through a Builder. Like LLVM's translator it splits
// aggregates into their parts and makes a weak cmpxchg strong. It drops the flags that promise something about a value.
// Calls, masked and VP operations, scalable vectors, bfloat arithmetic and allocas that are
// not static give an error that wraps ErrUnsupported.
func Translate(source *ir.Func, t target.Target) (*Func, error) {
	if what := source.NeedsLLVM(); what != "" {
		return nil, fmt.Errorf("@%s: %s: %w", source.Name, what, ErrUnsupported)
	}
	f := newFunc(source, t)
	tr := translator{Builder: Builder{Func: f}, layout: t.Layout, values: f.storage.parts.Take(source.NumValues())}
	tr.Block = tr.blockFor(source.Blocks[0])
	tr.arguments()
	// A block is reached after one that jumps to it, and so after all that dominate it.
	for i := 0; i < len(tr.blocks) && tr.err == nil; i++ {
		tr.block(tr.blocks[i])
	}
	if tr.err == nil {
		tr.completePhis()
	}
	if tr.err != nil {
		return nil, fmt.Errorf("@%s: %w", source.Name, tr.err)
	}
	return f, nil
}

type translator struct {
	Builder
	layout ir.Layout
	values [][]Reg // the parts of each parameter and instruction, by ID
	blocks []*ir.Block
	starts map[*ir.Block]*Block
	edges  []edge
}

// edge is a jump of the IR, with the machine block that makes it.
type edge struct {
	from, to *ir.Block
	last     *Block
}

func (tr *translator) unsupported(what string) {
	if tr.err == nil {
		tr.err = fmt.Errorf("%s: %w", what, ErrUnsupported)
	}
}

// supports reports whether registers can hold a t, and fails the translation if not.
func (tr *translator) supports(t ir.Type) bool {
	isScalable := func(p lower.Part) bool { return p.Type.IsScalable() }
	if t.IsAggregate() && (lower.CountParts(t) > lower.MaxParts || slices.ContainsFunc(tr.Func.parts(t), isScalable)) {
		tr.unsupported("a large or scalable aggregate")
	} else if t.IsScalable() {
		tr.unsupported("a scalable vector")
	}
	return tr.err == nil
}

func (tr *translator) blockFor(b *ir.Block) *Block {
	if tr.starts == nil {
		tr.starts = map[*ir.Block]*Block{}
	}
	if tr.starts[b] == nil {
		tr.starts[b] = tr.Func.AddBlock()
		tr.starts[b].Instrs = tr.Func.storage.instrLists.Take(2 * len(b.Instrs))[:0]
		tr.blocks = append(tr.blocks, b)
	}
	return tr.starts[b]
}

func (tr *translator) arguments() {
	var index uint64
	for _, p := range tr.Func.Source.Params {
		if p.Attrs.IsByVal() {
			tr.unsupported("a byval argument")
		}
		if !tr.supports(p.Type) {
			return
		}
		for _, part := range tr.Func.parts(p.Type) {
			tr.values[p.ID()] = append(tr.values[p.ID()], tr.define(Instr{Op: Argument, Imm: ir.U128(index)}, part.Type))
			index++
		}
	}
}

func (tr *translator) block(b *ir.Block) {
	tr.Block = tr.starts[b]
	for _, v := range b.Instrs {
		if !tr.supports(v.Type) || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !tr.supports(arg.Type) }) {
			return
		}
		switch {
		case v.Op.IsTerminator():
			tr.terminator(b, v)
		case v.Op == ir.OpPhi:
			for _, part := range tr.Func.parts(v.Type) {
				tr.values[v.ID()] = append(tr.values[v.ID()], tr.Compute(Phi, part.Type))
			}
		case v.Op.IsPure():
			tr.pure(v)
		default:
			tr.effect(v)
		}
	}
}

func (tr *translator) set(v *ir.Value, parts ...Reg) {
	tr.values[v.ID()] = tr.Func.storage.operands.Take(len(parts))
	copy(tr.values[v.ID()], parts)
}

// parts returns the registers that hold v.
func (tr *translator) parts(v *ir.Value) []Reg {
	switch {
	case !v.Op.IsConstant():
		return tr.values[v.ID()]
	case !v.Type.IsAggregate():
		return []Reg{tr.reg(v)}
	}
	var parts []Reg
	for i := range v.Type.Len() {
		parts = append(parts, tr.parts(v.Member(i))...)
	}
	return parts
}

// reg returns the register that holds a scalar or vector. A constant is emitted where it is used.
func (tr *translator) reg(v *ir.Value) Reg {
	t := registerType(v.Type)
	switch v.Op {
	case ir.OpConst, ir.OpZero:
		return tr.Constant(t, v.Bits)
	case ir.OpUndef, ir.OpPoison:
		return tr.Compute(ImplicitDef, t)
	case ir.OpGlobal:
		return tr.define(Instr{Op: GlobalValue, Global: v.Global}, t)
	case ir.OpSplat:
		return tr.splat(t, tr.reg(v.Args[0]))
	case ir.OpAggregate:
		return tr.Compute(BuildVector, t, tr.regs(nil, v.Args)...)
	}
	return tr.values[v.ID()][0]
}

func (tr *translator) regs(regs []Reg, values []*ir.Value) []Reg {
	for _, v := range values {
		regs = append(regs, tr.reg(v))
	}
	return regs
}

func (tr *translator) terminator(b *ir.Block, v *ir.Value) {
	jump := func(i int) *Block {
		tr.edges = append(tr.edges, edge{b, v.Targets[i], tr.Block})
		return tr.blockFor(v.Targets[i])
	}
	switch {
	case v.Op == ir.OpUnreachable:
		tr.Emit(Instr{Op: Unreachable}, nil)
	case v.Op == ir.OpRet && len(v.Args) == 0:
		tr.Emit(Instr{Op: Return}, nil)
	case v.Op == ir.OpRet:
		tr.Emit(Instr{Op: Return}, nil, tr.parts(v.Args[0])...)
	case v.Op == ir.OpSwitch:
		for i := 1; i < len(v.Args); i++ {
			next := tr.Func.AddBlock()
			tr.BrCond(tr.Compare(ir.EQ, tr.reg(v.Args[0]), tr.reg(v.Args[i])), jump(i), next)
			tr.Block = next
		}
		tr.Br(jump(0))
	case len(v.Args) == 0:
		tr.Br(jump(0))
	default:
		tr.BrCond(tr.reg(v.Args[0]), jump(0), jump(1))
	}
}

// completePhis gives each phi its operands, now that all are translated.
func (tr *translator) completePhis() {
	for _, e := range slices.Compact(tr.edges) {
		// Constants go in before the jump.
		tr.Block = e.last
		jump := e.last.Terminator()
		e.last.Instrs = e.last.Instrs[:len(e.last.Instrs)-1]
		for _, v := range e.to.Instrs {
			if v.Op != ir.OpPhi {
				break
			}
			for i, r := range tr.parts(v.Args[slices.Index(v.Targets, e.from)]) {
				phi := tr.Func.Def(tr.values[v.ID()][i])
				phi.Uses, phi.Targets = append(phi.Uses, r), append(phi.Targets, e.last)
			}
		}
		tr.Keep(jump)
	}
}
