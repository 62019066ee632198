package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// FromDAG prepares verified graphs. Run takes one topological order of each block;
// Judge also tries the others that could matter. The error is an *Undecided.
func FromDAG(f *dag.Func) (*Program, error) {
	l, params := newLowering(f.Source, f.Target)
	b := dagBody{lowering: l, f: f, firstBlock: label(len(l.labels))}
	b.registers = l.scratch.regs.Take(len(f.Registers))[:0]
	for _, p := range params {
		b.registers = l.appendLeaves(b.registers, p)
	}
	for _, r := range f.Registers[len(b.registers):] {
		b.registers = append(b.registers, l.newReg(r.Type))
	}
	for _, slot := range f.Slots {
		b.slots = append(b.slots, b.allocate(int64(slot.Size), slot.Align))
	}
	for range f.Blocks {
		l.newLabel()
	}
	orders := &dagOrders{program: l.Program, blocks: make([]schedule, len(f.Blocks))}
	for i, block := range f.Blocks {
		l.place(b.firstBlock + label(i))
		b.lowerBlock(block, &orders.blocks[i])
	}
	l.otherOrders = orders
	return l.finish()
}

type dagBody struct {
	*lowering
	f                *dag.Func
	registers, slots []reg
	firstBlock       label

	// These describe the current block.
	block  *schedule
	data   []reg // by ID
	extra  map[*dag.Node]reg
	copies []*dag.Node // to registers; they take effect at the terminator
}

// lowerBlock gives each node registers of its own, so that its steps can be moved as a unit.
func (b *dagBody) lowerBlock(block *dag.Block, s *schedule) {
	s.scratch = &b.scratch
	s.nodes, _ = block.Sorted()
	s.numIDs, s.starts = block.NumNodes(), b.scratch.places.Take(len(s.nodes) + 1)[:0]
	b.block, b.data, b.copies = s, b.scratch.regs.Take(block.NumNodes()), b.copies[:0]
	b.steps = slices.Grow(b.steps, len(s.nodes)*2/3)
	for _, n := range s.nodes {
		s.starts = append(s.starts, int32(len(b.steps)))
		switch {
		case b.err != nil:
		case n == block.Root():
			b.terminator(block, n)
		case n.Kind.IsPure():
			b.data[n.ID()] = b.pure(n)
		default:
			b.effect(n)
		}
	}
	s.starts = append(s.starts, int32(len(b.steps)))
}

func (b *dagBody) value(v dag.Value) reg {
	switch {
	case v.Node == nil:
		return reg{}
	case v.Result == dag.Extra:
		return b.extra[v.Node]
	}
	return b.data[v.ID()]
}

// appendOperands appends the registers of n's operands other than chains.
func (b *dagBody) appendOperands(args []reg, n *dag.Node) []reg {
	for i := range n.NumArgs() {
		if v := n.Arg(i); v.Result != dag.Chain {
			args = append(args, b.value(v))
		}
	}
	return args
}

func (b *dagBody) pure(n *dag.Node) reg {
	args := b.appendOperands(make([]reg, 0, 4), n)
	switch n.Kind {
	case dag.Constant:
		return b.constant(&ir.Value{Op: n.Op, Type: n.Type, Bits: n.Bits, Global: n.Global})
	case dag.StackSlot:
		return b.slots[n.Number]
	case dag.CopyFromReg:
		held := b.part(b.registers[n.Number], 0, n.Type)
		if b.block.nodes[len(b.block.nodes)-1].Op == ir.OpRet {
			return held
		}
		// The block's end may change the register while this value is still needed.
		return b.compute(opMove, n.Type, held)
	case dag.SplatVector:
		return b.splat(n.Type, args[0])
	case dag.BuildVector, dag.ConcatVectors:
		return b.compute(opMove, n.Type, args...)
	case dag.ExtractSubvector:
		return b.part(args[0], int(n.Number)*b.layout.Words(n.Type.Lane()), n.Type)
	}
	dst := b.newReg(n.Type)
	s := b.emit(n.Op, dst, args...)
	s.pred, s.flags = n.Pred, n.Flags
	return dst
}

func (b *dagBody) splat(t ir.Type, lane reg) reg {
	return b.compute(opMove, t, slices.Repeat([]reg{lane}, b.layout.Lanes(t))...)
}

// allocate takes size bytes from the stack, times count if there is one, and returns their address as an integer.
func (b *dagBody) allocate(size int64, align int, count ...reg) reg {
	pointer := b.newReg(ir.Ptr)
	s := b.emit(ir.OpAlloca, pointer, count...)
	s.imm, s.align = size, int32(align)
	return b.compute(ir.OpPtrToInt, b.layout.IntPtr(), pointer)
}

func (b *dagBody) effect(n *dag.Node) {
	switch n.Kind {
	case dag.EntryToken, dag.TokenFactor:
	case dag.CopyToReg:
		b.copies = append(b.copies, n)
	case dag.StackAlloc:
		b.data[n.ID()] = b.allocate(1, int(n.Number), b.value(n.Arg(1)))
	case dag.Lifetime:
		object := n.Arg(1)
		b.emit(n.Op, reg{}, b.value(object))
		if object.Kind == dag.StackSlot {
			marker := lifetimeMarker{len(b.block.starts) - 1, b.value(object), b.f.Slots[object.Number].Size}
			b.block.markers = append(b.block.markers, marker)
		}
	case dag.Fence, dag.MemIntrinsic:
		if n.Op == ir.OpCall {
			b.unsupported("a target's own intrinsic")
		}
		b.access(n.Op, &n.Mem.Operand, reg{}, b.appendOperands(nil, n)...)
	case dag.AtomicUpdate:
		b.atomicUpdate(n)
	case dag.Load, dag.MaskedLoad:
		b.data[n.ID()] = b.load(n)
	default:
		b.store(n)
	}
}

func (b *dagBody) terminator(block *dag.Block, n *dag.Node) {
	for _, c := range b.copies {
		if n.Op != ir.OpRet {
			b.emit(opMove, b.registers[c.Number], b.value(c.Arg(1)))
		}
	}
	args := b.appendOperands(make([]reg, 0, 4), n)
	if n.Op == ir.OpRet && len(args) > 1 {
		args = append(args[:0], b.compute(opMove, b.f.Source.Result, args...))
	}
	s := b.emit(n.Op, reg{}, args...)
	for _, succ := range block.Succs {
		s.targets = append(s.targets, b.firstBlock+label(slices.Index(b.f.Blocks, succ)))
	}
}
