package combine

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/target"
)

// mirExpandAtomics rewrites the atomic accesses that the target lacks with those that it has:
// fences around monotonic accesses, cmpxchg loops, and operations on the word that holds a narrow value.
func mirExpandAtomics(f *mir.Func) (changed bool) {
	e := mirExpander{Builder: mir.Builder{Func: f}, hooks: &f.Target.Hooks}
	for _, block := range f.Blocks {
		if slices.ContainsFunc(block.Instrs, e.needsExpansion) {
			e.expandBlock(block)
			changed = true
		}
	}
	mirMustBuild(&e.Builder, "atomic expansion")
	return changed
}

type mirExpander struct {
	mir.Builder
	hooks *target.Hooks
}

func (e *mirExpander) needsExpansion(in *mir.Instr) bool {
	if in.Mem == nil || !in.Mem.IsAtomic() || in.Op == mir.Fence {
		return false
	}
	// These become calls to the atomics library, which has the instruction's meaning.
	if 8*in.Mem.Size > e.hooks.MaxAtomicBits || in.Mem.Align() < in.Mem.Size {
		return false
	}
	return e.needsFences(in.Mem) || !e.isNative(in)
}

func (e *mirExpander) needsFences(m *mir.Access) bool {
	return e.hooks.FencedAtomics && max(m.Ordering, m.Failure) > ir.Monotonic
}

func (e *mirExpander) isNative(in *mir.Instr) bool {
	width := 8 * in.Mem.Size
	switch in.Op {
	case mir.AtomicCmpXchg, mir.AtomicCmpXchgWithSuccess:
		return width >= e.hooks.MinCmpXchgBits
	case mir.AtomicRMW:
		return width >= e.hooks.MinCmpXchgBits && e.hasRMW(in.RMW, width)
	case mir.Store:
		return width <= e.hooks.MaxIntBits
	}
	// A cmpxchg in place of a load writes, so the memory must be known to be writable.
	return width <= e.hooks.MaxIntBits || in.Op != mir.Load || !mirMayRewrite(in.Mem)
}

func (e *mirExpander) hasRMW(op ir.RMW, width int) bool {
	return width <= e.hooks.MaxIntBits && slices.Contains(e.hooks.NativeRMW, op)
}

func mirMayRewrite(m *mir.Access) bool {
	object := m.Ptr.Object()
	if m.Has(memop.Volatile|memop.Invariant) || object == nil {
		return false
	}
	return object.Op == ir.OpParam || object.Op == ir.OpAlloca || object.Op == ir.OpGlobal && !object.Global.Variable().Constant
}

func (e *mirExpander) expandBlock(block *mir.Block) {
	old := block.Instrs
	e.Block, block.Instrs = block, make([]*mir.Instr, 0, len(old))
	for _, in := range old {
		if e.needsExpansion(in) {
			e.expand(in)
		} else {
			e.Keep(in)
		}
	}
	// The block's successors are now reached from the last of its pieces.
	for _, next := range e.Block.Terminator().Targets {
		for _, in := range next.Instrs {
			if in.Op != mir.Phi {
				break
			}
			for i, from := range in.Targets {
				if from == block {
					in.Targets[i] = e.Block
				}
			}
		}
	}
}

func (e *mirExpander) expand(in *mir.Instr) {
	if !e.needsFences(in.Mem) {
		e.expandAccess(in)
		return
	}
	m := in.Mem
	before, after := mirFencesFor(m)
	m.Ordering, m.Failure = ir.Monotonic, min(m.Failure, ir.Monotonic)
	if before != ir.NotAtomic {
		e.Fence(before, m.SingleThread)
	}
	e.expandAccess(in)
	if after != ir.NotAtomic {
		e.Fence(after, m.SingleThread)
	}
}

// mirFencesFor returns the fences that give a monotonic access m's ordering; ir.NotAtomic stands for none.
func mirFencesFor(m *mir.Access) (before, after ir.Ordering) {
	if m.Ordering == ir.SeqCst || m.Failure == ir.SeqCst {
		return ir.SeqCst, ir.SeqCst
	}
	if m.Ordering.AtLeast(ir.Release) {
		before = ir.Release
	}
	if m.Ordering.AtLeast(ir.Acquire) || m.Failure.AtLeast(ir.Acquire) {
		after = ir.Acquire
	}
	return before, after
}

func (e *mirExpander) expandAccess(in *mir.Instr) {
	if e.isNative(in) {
		e.Keep(in)
		return
	}
	addr, m := in.Address(), in.Mem.Operand
	m.Flags, m.Ordering, m.Ranges = m.Flags|memop.Load|memop.Store, max(m.Ordering, ir.Monotonic), nil
	switch in.Op {
	case mir.Load:
		m.Failure = m.Ordering
		zero := e.Int(ir.Int(8*m.Size), 0)
		e.give(in.Defs, e.AtomicCmpXchg(addr, zero, zero, m))
	case mir.Store:
		e.update(ir.RMWXchg, addr, in.Uses[0], m)
	case mir.AtomicRMW:
		e.give(in.Defs, e.update(in.RMW, addr, in.Uses[1], m))
	default:
		old, ok := e.partwordCmpXchg(addr, in.Uses[1], in.Uses[2], m)
		e.give(in.Defs, old, ok)
	}
}

// give defines the results of the expanded instruction.
func (e *mirExpander) give(defs []mir.Reg, values ...mir.Reg) {
	for i, r := range defs {
		value := values[i]
		if i == 0 {
			value = e.Cast(e.Func.Type(r), value)
		} else {
			value = e.Resize(ir.OpZExt, e.Func.Type(r), value)
		}
		e.Emit(mir.Instr{Op: mir.Copy}, defs[i:i+1], value)
	}
}

// update emits an atomicrmw that the target lacks, and returns the old value as an integer.
func (e *mirExpander) update(op ir.RMW, addr, value mir.Reg, m memop.Operand) mir.Reg {
	if e.changesNothing(op, value) && !m.Has(memop.Volatile) && 8*m.Size <= e.hooks.MaxIntBits {
		return e.fencedLoad(addr, m)
	}
	if 8*m.Size < e.hooks.MinCmpXchgBits {
		return e.partwordUpdate(op, addr, value, m)
	}
	return e.cmpXchgLoop(addr, m, func(old mir.Reg) mir.Reg { return e.apply(op, old, value) })
}

func (e *mirExpander) changesNothing(op ir.RMW, value mir.Reg) bool {
	def := e.Func.Def(value)
	switch {
	case def.Op != mir.Constant:
		return false
	case op == ir.RMWAnd:
		return def.Imm == ir.Ones(e.Func.Type(value).LaneBits())
	}
	return def.Imm.IsZero() && (op == ir.RMWAdd || op == ir.RMWSub || op == ir.RMWOr || op == ir.RMWXor)
}

// fencedLoad stands for an update that changes nothing. The fence takes the place of its write.
func (e *mirExpander) fencedLoad(addr mir.Reg, m memop.Operand) mir.Reg {
	e.Fence(ir.SeqCst, m.SingleThread)
	m.Flags, m.Ordering = m.Flags&^memop.Store, mirReadOrdering(m.Ordering)
	t := ir.Int(8 * m.Size)
	return e.LoadInstr(mir.Load, t, addr, mir.Access{Operand: m, Type: t})
}

// mirReadOrdering returns what is left of an update's ordering when it only reads.
func mirReadOrdering(o ir.Ordering) ir.Ordering {
	switch o {
	case ir.Release:
		return ir.Monotonic
	case ir.AcqRel:
		return ir.Acquire
	}
	return o
}

// guess reads the location without ordering: a stale value only costs a retry.
func (e *mirExpander) guess(addr mir.Reg, m memop.Operand) mir.Reg {
	return e.Load(ir.Int(8*m.Size), addr, m.Ptr, m.BaseAlign, 0)
}

// repeat emits a loop that carries one value, and goes on in the block after it.
// The body says what to carry into the next round and whether there is to be none.
func (e *mirExpander) repeat(first mir.Reg, body func(carried mir.Reg) (next, done mir.Reg)) {
	from, loop, exit := e.Block, e.Func.AddBlock(), e.Func.AddBlock()
	e.Br(loop)
	e.Block = loop
	carried := e.Func.NewReg(e.Func.Type(first))
	phi := e.Emit(mir.Instr{Op: mir.Phi, Targets: []*mir.Block{from, loop}}, []mir.Reg{carried}, first, first)
	next, done := body(carried)
	e.BrCond(done, exit, loop)
	mirMustBuild(&e.Builder, "atomic expansion")
	phi.Uses[1] = next
	e.Block = exit
}

// cmpXchgLoop replaces the integer at addr with what change makes of it, and returns the one replaced.
func (e *mirExpander) cmpXchgLoop(addr mir.Reg, m memop.Operand, change func(old mir.Reg) mir.Reg) (seen mir.Reg) {
	m.Failure = mirReadOrdering(m.Ordering)
	e.repeat(e.guess(addr, m), func(guess mir.Reg) (next, done mir.Reg) {
		replacement := change(guess)
		seen = e.AtomicCmpXchg(addr, guess, replacement, m)
		// Floats too are compared as bits: a NaN would never equal itself.
		done = e.Compare(ir.EQ, seen, guess)
		return seen, done
	})
	return seen
}

// mirRMWOps are the updates that are one operation on the old value and the operand.
var mirRMWOps = map[ir.RMW]ir.Op{
	ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
	ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin, ir.RMWUSubSat: ir.OpUSubSat,
	ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub, ir.RMWFMax: ir.OpMaxNum, ir.RMWFMin: ir.OpMinNum,
	ir.RMWFMaximum: ir.OpMaximum, ir.RMWFMinimum: ir.OpMinimum,
}

// apply computes the integer that an update writes over old. The value may be a vector or pointer of old's size.
func (e *mirExpander) apply(op ir.RMW, old, value mir.Reg) mir.Reg {
	t := e.Func.Type(old)
	if op == ir.RMWXchg {
		return e.Cast(t, value)
	}
	return e.Cast(t, e.compute(op, e.Cast(e.Func.Type(value), old), value))
}

func (e *mirExpander) compute(op ir.RMW, old, value mir.Reg) mir.Reg {
	t := e.Func.Type(old)
	switch op {
	case ir.RMWNand:
		return e.not(e.Binary(ir.OpAnd, old, value))
	case ir.RMWUIncWrap:
		return e.Select(e.Compare(ir.UGE, old, value), e.Int(t, 0), e.Binary(ir.OpAdd, old, e.Int(t, 1)))
	case ir.RMWUDecWrap:
		wraps := e.Binary(ir.OpOr, e.Compare(ir.EQ, old, e.Int(t, 0)), e.Compare(ir.UGT, old, value))
		return e.Select(wraps, value, e.Binary(ir.OpSub, old, e.Int(t, 1)))
	case ir.RMWUSubCond:
		return e.Select(e.Compare(ir.UGE, old, value), e.Binary(ir.OpSub, old, value), old)
	}
	return e.Binary(mirRMWOps[op], old, value)
}

func (e *mirExpander) not(x mir.Reg) mir.Reg {
	return e.Binary(ir.OpXor, x, e.Int(e.Func.Type(x), -1))
}
