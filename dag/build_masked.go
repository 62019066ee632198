package dag

import "github.com/memfuzz/memfuzz/ir"

// describeMasked fills in how a masked or VP operation addresses and selects its lanes.
func (u *builder) describeMasked(v *ir.Value, a *Access) {
	intPtr, last := u.layout.IntPtr(), v.Args[len(v.Args)-1]
	a.Mask = u.value(v.Mask())
	switch {
	case v.Op.IsVP():
		a.Length = u.b.Resize(u.value(last), intPtr, ir.OpZExt)
	case v.Op.IsLoad():
		a.PassThru = u.value(last)
	}
	if v.Pointer().Type.IsVector() {
		a.Pointer, a.Index, a.Scale = u.lanePointers(v.Pointer(), u.layout.StoreSize(v.AccessType().Lane()))
		return
	}
	a.Pointer = u.value(v.Pointer())
	switch v.Op {
	case ir.OpExpandLoad:
		a.Op, a.Packed = ir.OpMaskedLoad, true
	case ir.OpCompressStore:
		a.Op, a.Packed = ir.OpMaskedStore, true
	case ir.OpStridedLoad, ir.OpStridedStore:
		stride := u.value(v.Args[len(v.Args)-3])
		a.Index = u.b.Resize(stride, intPtr, ir.OpSExt)
	}
}

// lanePointers writes a vector of pointers as base + index×scale, with a uniform base where
// it has one and the scale is 1 or the element's size.
func (u *builder) lanePointers(ptrs *ir.Value, elemSize int) (base, index Value, scale int) {
	intPtr := u.layout.IntPtr()
	if ptrs.Op == ir.OpSplat {
		return u.value(ptrs.Args[0]), u.b.ConstInt(ptrs.Type.WithLane(intPtr), 0), 1
	}
	// The operands of an instruction in another block may have no register.
	if ptrs.Op == ir.OpGEP && u.known[ptrs.ID()].home == u.current && len(ptrs.Args) == 2 && !ptrs.Args[0].Type.IsVector() {
		if scale := u.layout.Stride(ptrs.Elem); scale == 1 || scale == elemSize {
			return u.value(ptrs.Args[0]), u.value(ptrs.Args[1]), scale
		}
	}
	return u.b.ConstInt(intPtr, 0), u.value(ptrs), 1
}
