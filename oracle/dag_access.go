package oracle

import (
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

func (b *dagBody) setExtra(n *dag.Node, r reg) {
	if b.extra == nil {
		b.extra = map[*dag.Node]reg{}
	}
	b.extra[n] = r
}

func (b *dagBody) atomicUpdate(n *dag.Node) {
	pointer, stored := b.value(n.Operand(dag.Pointer)), b.value(n.Operand(dag.Stored))
	if n.Op == ir.OpAtomicRMW {
		b.data[n.ID()] = b.newReg(n.Type)
		b.access(n.Op, &n.Mem.Operand, b.data[n.ID()], pointer, stored).rmw = n.RMW
		return
	}
	both := b.newReg(ir.Vector(2, n.Type))
	b.access(n.Op, &n.Mem.Operand, both, pointer, b.value(n.Operand(dag.Expected)), stored).flags |= n.Flags
	b.data[n.ID()] = b.part(both, 0, n.Type)
	b.setExtra(n, b.part(both, 1, ir.I1))
}

func (b *dagBody) load(n *dag.Node) reg {
	held := b.newReg(n.Mem.Type)
	op, args := b.addressing(n, make([]reg, 0, 4))
	passThru := b.value(n.Operand(dag.PassThru))
	switch {
	case !op.IsMasked() || op.IsVP():
	case passThru.typ == held.typ:
		args = append(args, passThru)
	default:
		args = append(args, b.constant(ir.Poison(held.typ)))
	}
	b.access(op, &n.Mem.Operand, held, args...)
	if n.Type == held.typ {
		return held
	}
	extend := opAnyExtend
	switch {
	case n.Type.IsFloat():
		extend = ir.OpFPExt
	case n.Ext == dag.SignExt:
		extend = ir.OpSExt
	case n.Ext == dag.ZeroExt:
		extend = ir.OpZExt
	}
	extended := b.compute(extend, n.Type, held)
	if passThru.n == 0 {
		return extended
	}
	return b.compute(ir.OpSelect, n.Type, b.value(n.Operand(dag.Mask)), extended, passThru)
}

func (b *dagBody) store(n *dag.Node) {
	value := b.value(n.Operand(dag.Stored))
	switch t := n.Mem.Type; {
	case value.typ == t:
	case t.IsFloat():
		value = b.compute(ir.OpFPTrunc, t, value)
	default:
		value = b.compute(ir.OpTrunc, t, value)
	}
	op, args := b.addressing(n, append(make([]reg, 0, 5), value))
	b.access(op, &n.Mem.Operand, reg{}, args...)
}

// addressing returns the IR operation for a load or store of any form,
// and appends those of its operands that say which bytes it touches.
func (b *dagBody) addressing(n *dag.Node, args []reg) (ir.Op, []reg) {
	pointer, index := b.indexedPointer(n), b.value(n.Operand(dag.Index))
	switch {
	case index.typ.IsVector():
		lanes := b.newReg(index.typ.WithLane(pointer.typ))
		b.emit(ir.OpGEP, lanes, pointer, index).imm = int64(n.Number)
		args = append(args, lanes)
	case index.n > 0:
		args = append(args, pointer, index)
	default:
		args = append(args, pointer)
	}
	mask, length := b.value(n.Operand(dag.Mask)), b.value(n.Operand(dag.Length))
	switch {
	case !n.Op.IsMasked():
		return n.Op, args
	case !n.Packed && n.Op.IsVP():
		return n.Op, append(args, mask, length)
	case !n.Packed:
		return n.Op, append(args, mask)
	case n.Op.IsVP():
		mask = b.maskBelow(mask, length)
	}
	if n.Op.IsStore() {
		return ir.OpCompressStore, append(args, mask)
	}
	return ir.OpExpandLoad, append(args, mask)
}

// maskBelow clears the lanes of a mask from length on.
func (b *dagBody) maskBelow(mask, length reg) reg {
	numbers, below := mask.typ.WithLane(length.typ), b.newReg(mask.typ)
	lanes, limit := b.compute(ir.OpStepVector, numbers), b.splat(numbers, length)
	b.emit(ir.OpICmp, below, lanes, limit).pred = ir.ULT
	return b.compute(ir.OpAnd, mask.typ, mask, below)
}

// indexedPointer returns the address that an access starts at, and computes an indexed one's updated pointer.
func (b *dagBody) indexedPointer(n *dag.Node) reg {
	pointer := b.value(n.Operand(dag.Pointer))
	if n.Indexing == dag.Unindexed {
		return pointer
	}
	op := ir.OpAdd
	if n.Indexing == dag.PreDec || n.Indexing == dag.PostDec {
		op = ir.OpSub
	}
	updated := b.compute(op, pointer.typ, pointer, b.value(n.Operand(dag.Offset)))
	b.setExtra(n, updated)
	if n.Indexing == dag.PreInc || n.Indexing == dag.PreDec {
		return updated
	}
	return pointer
}
