package dag

import (
	"slices"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// effect builds an instruction that takes part in the chain.
func (u *builder) effect(v *ir.Value) error {
	switch v.Op {
	case ir.OpAssume:
		return nil
	case ir.OpAlloca:
		u.alloca(v)
		return nil
	case ir.OpLifetimeStart, ir.OpLifetimeEnd:
		u.root = u.b.lifetime(v.Op, u.flush(), u.value(v.Args[0]))
		return nil
	case ir.OpFence:
		return u.advance(u.b.Fence(u.flush(), v.Ordering, v.Has(ir.SingleThread)))
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		return u.memIntrinsic(v)
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return u.atomicUpdate(v)
	}
	a := Access{Op: v.Op, Mem: memop.Of(v, *u.layout)}
	switch {
	case v.Op.IsMasked():
		u.describeMasked(v, &a)
	case v.AccessType().IsAggregate():
		return u.aggregateAccess(v, &a)
	default:
		a.Pointer = u.value(v.Pointer())
	}
	if v.Op.IsStore() {
		a.Chain, a.Stored = u.flush(), u.value(v.Args[0])
		return u.advance(u.b.Access(&a))
	}
	a.Type = lowerType(u.layout, v.Type)
	loaded, err := u.load(&a)
	u.define(v, loaded)
	return err
}

// advance makes n the root.
func (u *builder) advance(n *Node, err error) error {
	if err == nil {
		u.root = n.Out()
	}
	return err
}

// load chains a load of any form. Simple loads need no order among themselves.
func (u *builder) load(a *Access) (Value, error) {
	object := a.Mem.Ptr.Object()
	constant := object != nil && object.Op == ir.OpGlobal && object.Global.Variable().Constant
	switch {
	case !a.Mem.IsSimple():
		a.Chain = u.flush()
	case constant:
		a.Chain = u.b.Entry()
		if a.Op == ir.OpLoad {
			a.Mem.Flags |= memop.Invariant
		}
	default:
		a.Chain = u.root
	}
	made := u.b.NumNodes()
	n, err := u.b.Access(a)
	switch {
	case err != nil:
		return Value{}, err
	case !a.Mem.IsSimple():
		u.root = n.Out()
	case !constant && (n.ID() >= made || !slices.Contains(u.pending, n.Out())):
		u.pending = append(u.pending, n.Out())
	}
	return n.Value(), nil
}

// aggregateAccess splits a load or store into one for each part.
func (u *builder) aggregateAccess(v *ir.Value, whole *Access) error {
	var values []Value
	if v.Op == ir.OpStore {
		values = u.parts(v.Args[0])
	}
	for i, p := range lower.AppendParts(nil, *u.layout, v.AccessType(), 0) {
		ptr, mem := u.b.AddOffset(u.value(v.Pointer()), int64(p.Offset)), whole.Mem.At(int64(p.Offset), u.layout.StoreSize(p.Type))
		if v.Op == ir.OpStore {
			if err := u.advance(u.b.Store(u.flush(), values[i], ptr, mem)); err != nil {
				return err
			}
			continue
		}
		loaded, err := u.load(&Access{Op: ir.OpLoad, Type: lowerType(u.layout, p.Type), Pointer: ptr, Mem: mem})
		if err != nil {
			return err
		}
		values = append(values, loaded)
	}
	if v.Op == ir.OpLoad {
		u.defineParts(v, values)
	}
	return nil
}

func (u *builder) alloca(v *ir.Value) {
	if u.known[v.ID()].slot != 0 {
		return
	}
	t := u.layout.IntPtr()
	size := u.b.ConstInt(t, int64(u.layout.Stride(v.Elem)))
	if len(v.Args) > 0 {
		size = u.b.Compute(ir.OpMul, t, u.b.Resize(u.value(v.Args[0]), t, ir.OpZExt), size)
	}
	n := u.b.stackAlloc(u.flush(), size, u.layout.AccessAlign(v))
	u.root = n.Out()
	u.define(v, n.Value())
}

func (u *builder) atomicUpdate(v *ir.Value) error {
	a := Access{
		Op: v.Op, RMW: v.RMW, Weak: v.Has(ir.Weak), Mem: memop.Of(v, *u.layout),
		Chain: u.flush(), Pointer: u.value(v.Args[0]), Stored: u.value(v.Args[len(v.Args)-1]),
	}
	if v.Op == ir.OpCmpXchg {
		a.Expected = u.value(v.Args[1])
	}
	n, err := u.b.Access(&a)
	if err == nil {
		u.defineParts(v, []Value{n.Value(), {n, Extra}})
	}
	return u.advance(n, err)
}

func (u *builder) memIntrinsic(v *ir.Value) error {
	to := v.Args[0]
	mem := memop.Operand{
		Size: memop.UnknownSize, BaseAlign: max(1, v.Align),
		Ptr: memop.PointerInfo{Kind: memop.IRValue, Base: to, AddrSpace: to.Type.AddrSpace()},
	}
	if v.Op == ir.OpMemSet {
		mem.Flags = memop.Store
	}
	if v.Has(ir.Volatile) {
		mem.Flags |= memop.Volatile
	}
	length := u.b.Resize(u.value(v.Args[2]), u.layout.IntPtr(), ir.OpZExt)
	return u.advance(u.b.MemIntrinsic(v.Op, ir.Void, ir.Void, mem, u.flush(), u.value(to), u.value(v.Args[1]), length))
}
