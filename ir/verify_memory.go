package ir

import "fmt"

func memoryTypesFit(v *Value) bool {
	t, args := v.Type, v.Args
	if ptr := v.Pointer(); ptr != nil && !ptr.Type.isScalarPtr() {
		return false
	}
	switch v.Op {
	case OpAlloca:
		return t == Ptr && v.Elem != Void && (len(args) == 0 || args[0].Type.isScalarInt())
	case OpLoad:
		return t != Void
	case OpAtomicRMW:
		return t == args[1].Type
	case OpCmpXchg:
		return args[1].Type == args[2].Type && t.kind == StructKind && !t.IsPacked() &&
			t.Len() == 2 && t.Member(0) == args[1].Type && t.Member(1) == I1
	case OpMemCpy, OpMemMove:
		return t == Void && args[1].Type.isScalarPtr() && args[2].Type.isScalarInt()
	case OpMemSet:
		return t == Void && args[1].Type == I8 && args[2].Type.isScalarInt() && v.SourceAlign == 0
	case OpLifetimeStart, OpLifetimeEnd:
		return t == Void && args[0].Op == OpAlloca
	case OpAssume:
		return t == Void && args[0].Type == I1
	}
	return t == Void
}

func maskedTypesFit(v *Value) bool {
	data, ptr, last := v.AccessType(), v.Pointer().Type, v.Args[len(v.Args)-1].Type
	wantPtr := ptr.Lane()
	switch v.Op {
	case OpGather, OpScatter, OpVPGather, OpVPScatter:
		wantPtr = data.WithLane(wantPtr)
	case OpStridedLoad, OpStridedStore:
		if !v.Args[v.Op.indexOf(strideArg)].Type.isScalarInt() {
			return false
		}
	}
	switch {
	case !data.IsVector() || !ptr.IsPtr() || ptr != wantPtr || v.Mask().Type != data.WithLane(I1):
		return false
	case v.Op.IsStore() && v.Type != Void:
		return false
	case v.Op.IsVP():
		return last == I32
	}
	return v.Op.IsStore() || last == data
}

// accessFault checks a load, store, atomicrmw, cmpxchg or fence whose types fit.
func accessFault(v *Value) string {
	switch {
	case !orderingFits(v.Op, v.Ordering):
		return fmt.Sprintf("its ordering cannot be %s", v.Ordering)
	case v.Op == OpCmpXchg && (v.Failure < Monotonic || !orderingFits(OpLoad, v.Failure)):
		return fmt.Sprintf("its ordering on failure cannot be %s", v.Failure)
	case v.Op == OpFence && v.Align != 0:
		return "a fence has no alignment"
	case v.Ordering != NotAtomic && (v.Op.IsLoad() || v.Op.IsStore()) && v.Align == 0:
		return "an atomic load or store must state its alignment"
	case v.Ordering != NotAtomic && v.Op != OpFence && !atomicTypeFits(v):
		return fmt.Sprintf("this atomic operation cannot have type %s", v.AccessType())
	case v.Op == OpLoad:
		return attrsFault(v.Attrs, v.Type)
	}
	return ""
}

func orderingFits(op Op, o Ordering) bool {
	switch op {
	case OpLoad:
		return o <= Acquire || o == SeqCst
	case OpStore:
		return o <= Monotonic || o == Release || o == SeqCst
	case OpFence:
		return o >= Acquire && o <= SeqCst
	}
	return o >= Monotonic && o <= SeqCst
}

func atomicTypeFits(v *Value) bool {
	t := v.AccessType()
	bits := t.Lanes() * t.LaneBits()
	if t.IsPtr() {
		bits = t.Lanes() * 32 // or 64, which is a power of two just as often
	}
	switch {
	case t.IsScalable() || bits < 8 || bits&(bits-1) != 0:
		return false
	case v.Op == OpCmpXchg:
		return t.isScalar() && !t.IsFloat()
	case v.Op != OpAtomicRMW:
		return true
	case v.RMW == RMWXchg:
		return t.isScalar()
	case v.RMW.IsFloat():
		return t.IsFloat()
	}
	return v.RMW.IsValid() && t.isScalarInt()
}
