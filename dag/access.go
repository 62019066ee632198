package dag

import (
	"errors"
	"fmt"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// Access is a request for a node that reads or writes memory. Leave out what does not apply.
type Access struct {
	// Op is OpLoad, OpStore, OpAtomicRMW, OpCmpXchg, or a masked or VP operation.
	// An expanding load or compressing store is OpMaskedLoad, OpMaskedStore or their VP form, with Packed.
	Op       ir.Op
	RMW      ir.RMW
	Ext      Extension
	Indexing Indexing
	Packed   bool
	Weak     bool
	// Type is that of a load's result. MemType is narrower than the value
	// in an extending load or truncating store, and may be left out otherwise.
	Type, MemType ir.Type
	// Scale places lane i of a gather or scatter at Pointer + Index[i]×Scale, with Index sign-extended.
	Scale int

	Chain    Value
	Expected Value // OpCmpXchg
	Stored   Value // stores and atomic updates
	Pointer  Value
	Offset   Value // indexed accesses
	Index    Value // the vector of a gather or scatter; the stride, in bytes, of a strided access
	Mask     Value // masked and VP operations
	PassThru Value // masked loads that are not VP
	Length   Value // VP operations

	// Mem gets its direction and size from the access. Without an alignment it gets
	// MemType's, and without a base the stack slot that Pointer lies in, if there is one.
	Mem memop.Operand
}

// Access returns the node that a asks for, or says which rule a breaks.
func (b *Block) Access(a *Access) (*Node, error) {
	var operands [9]Value
	var roles Role
	count := 0
	for i, v := range [...]*Value{&a.Chain, &a.Expected, &a.Stored, &a.Pointer, &a.Offset, &a.Index, &a.Mask, &a.PassThru, &a.Length} {
		if v.Node != nil {
			operands[count], count, roles = *v, count+1, roles|1<<i
		}
	}
	kind, direction := accessKind(a.Op)
	if direction == 0 {
		return nil, fmt.Errorf("%s is not a memory access", a.Op)
	}
	valueType := a.Type
	if a.Stored.Node != nil {
		valueType = a.Stored.Type()
	}
	n := b.draft(kind, a.Op, valueType, operands[:count]...)
	n.RMW, n.Ext, n.Indexing, n.Packed, n.Number, n.roles = a.RMW, a.Ext, a.Indexing, a.Packed, int32(a.Scale), roles
	if direction == memop.Store {
		n.Type = ir.Void
	}
	if a.Weak {
		n.Flags = ir.Weak
	}
	m := b.draftMemory(n)
	m.Operand, m.Type = a.Mem, a.MemType
	m.Flags |= direction
	if m.Type == ir.Void || m.Type == valueType {
		m.Type, n.Ext = valueType, NoExt
	}
	b.completeOperand(n)
	return b.internChecked(n)
}

func accessKind(op ir.Op) (Kind, memop.Flags) {
	switch {
	case op == ir.OpLoad:
		return Load, memop.Load
	case op == ir.OpStore:
		return Store, memop.Store
	case op == ir.OpAtomicRMW || op == ir.OpCmpXchg:
		return AtomicUpdate, memop.Load | memop.Store
	case op.IsLoad():
		return MaskedLoad, memop.Load
	case op.IsStore():
		return MaskedStore, memop.Store
	}
	return 0, 0
}

func (b *Block) completeOperand(n *Node) {
	layout, m := &b.Func.Target.Layout, n.Mem
	m.Size = memop.UnknownSize
	if !n.Op.IsMasked() {
		m.Size = layout.StoreSize(m.Type)
	}
	if m.BaseAlign == 0 {
		m.BaseAlign = layout.Align(m.Type)
		if n.roles&Index != 0 {
			m.BaseAlign = layout.Align(m.Type.Lane())
		}
	}
	if m.Ptr.Kind == memop.NoBase && n.roles&(Pointer|Index) == Pointer {
		b.inferPointerInfo(n)
	}
}

// inferPointerInfo names the stack slot that an access lies in, where its address shows that.
func (b *Block) inferPointerInfo(n *Node) {
	base := n.Operand(Pointer)
	offset, known := n.PreOffset()
	if base.Op == ir.OpAdd && base.Arg(1).Op == ir.OpConst {
		base, offset = base.Arg(0), offset+base.Arg(1).Int64()
	}
	if !known || base.Kind != StackSlot {
		return
	}
	slot, m := b.Func.Slots[base.Number], n.Mem
	// A merged access may run on into the next slot.
	if offset < 0 || offset > int64(slot.Size-b.Func.Target.Layout.StoreSize(m.Type)) {
		return
	}
	m.BaseAlign = max(slot.Align, memop.CommonAlign(m.Align(), offset))
	m.Ptr = memop.PointerInfo{Kind: memop.StackSlot, Base: slot.Alloca, Offset: offset, AddrSpace: m.Ptr.AddrSpace}
}

// PreOffset returns how far after its Pointer operand an access starts, if that is constant.
func (n *Node) PreOffset() (offset int64, known bool) {
	if n.Indexing != PreInc && n.Indexing != PreDec {
		return 0, true
	}
	switch step := n.Operand(Offset); {
	case step.Node == nil || step.Op != ir.OpConst:
		return 0, false
	case n.Indexing == PreDec:
		return -step.Int64(), true
	default:
		return step.Int64(), true
	}
}

// Load returns a load of type t.
func (b *Block) Load(t ir.Type, chain, ptr Value, mem memop.Operand) (*Node, error) {
	return b.ExtLoad(NoExt, t, t, chain, ptr, mem)
}

// ExtLoad returns a load of memType that extends each lane to type t.
func (b *Block) ExtLoad(ext Extension, t, memType ir.Type, chain, ptr Value, mem memop.Operand) (*Node, error) {
	return b.Access(&Access{Op: ir.OpLoad, Ext: ext, Type: t, MemType: memType, Chain: chain, Pointer: ptr, Mem: mem})
}

// Store returns a store of v.
func (b *Block) Store(chain, v, ptr Value, mem memop.Operand) (*Node, error) {
	return b.TruncStore(ir.Void, chain, v, ptr, mem)
}

// TruncStore returns a store that cuts each lane of v down to memType; a float is rounded.
func (b *Block) TruncStore(memType ir.Type, chain, v, ptr Value, mem memop.Operand) (*Node, error) {
	return b.Access(&Access{Op: ir.OpStore, MemType: memType, Chain: chain, Stored: v, Pointer: ptr, Mem: mem})
}

// LoadVP is Load for the lanes below length that mask selects.
func (b *Block) LoadVP(t ir.Type, chain, ptr, mask, length Value, mem memop.Operand) (*Node, error) {
	return b.ExtLoadVP(NoExt, t, t, chain, ptr, mask, length, mem)
}

// ExtLoadVP is ExtLoad for the lanes below length that mask selects.
func (b *Block) ExtLoadVP(ext Extension, t, memType ir.Type, chain, ptr, mask, length Value, mem memop.Operand) (*Node, error) {
	return b.Access(&Access{Op: ir.OpVPLoad, Ext: ext, Type: t, MemType: memType, Chain: chain, Pointer: ptr, Mask: mask, Length: length, Mem: mem})
}

// TruncStoreVP is TruncStore for the lanes below length that mask selects.
func (b *Block) TruncStoreVP(memType ir.Type, chain, v, ptr, mask, length Value, mem memop.Operand) (*Node, error) {
	return b.Access(&Access{Op: ir.OpVPStore, MemType: memType, Chain: chain, Stored: v, Pointer: ptr, Mask: mask, Length: length, Mem: mem})
}

// Fence returns a fence.
func (b *Block) Fence(chain Value, ordering ir.Ordering, singleThread bool) (*Node, error) {
	n := b.draft(Fence, ir.OpFence, ir.Void, chain)
	*b.draftMemory(n) = Memory{Operand: memop.Operand{Ordering: ordering, SingleThread: singleThread}}
	return b.internChecked(n)
}

// MemIntrinsic returns the node for an intrinsic that touches memory: OpMemCpy, OpMemMove or
// OpMemSet, whose mem describes the destination, or OpCall for a target's own, with a result
// of type t. The operands start with the chain. Without a direction, mem both loads and stores;
// without a size or an alignment it gets memType's. Its base is never inferred.
func (b *Block) MemIntrinsic(op ir.Op, t, memType ir.Type, mem memop.Operand, operands ...Value) (*Node, error) {
	if !mem.Has(memop.Load | memop.Store) {
		mem.Flags |= memop.Load | memop.Store
	}
	if mem.Size == 0 {
		if memType == ir.Void {
			return nil, errors.New("a memory intrinsic needs a size or a memory type")
		}
		mem.Size = b.Func.Target.Layout.StoreSize(memType)
	}
	if mem.BaseAlign == 0 {
		mem.BaseAlign = b.Func.Target.Layout.Align(memType)
	}
	n := b.draft(MemIntrinsic, op, t, operands...)
	*b.draftMemory(n) = Memory{mem, memType}
	return b.internChecked(n)
}
