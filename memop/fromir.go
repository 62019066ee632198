package memop

import "github.com/memfuzz/memfuzz/ir"

// Of returns the operand for a load, store or atomic update of the IR, masked or not.
func Of(v *ir.Value, layout ir.Layout) Operand {
	ptr := v.Pointer()
	m := Operand{
		Flags:        flagsOf(v),
		Ordering:     v.Ordering,
		Failure:      v.Failure,
		SingleThread: v.Has(ir.SingleThread),
		Size:         layout.StoreSize(v.AccessType()),
		BaseAlign:    layout.AccessAlign(v),
		Ptr:          PointerInfo{Kind: IRValue, Base: ptr, AddrSpace: ptr.Type.AddrSpace()},
	}
	if v.Attrs != nil {
		m.AliasTags, m.Ranges = v.Attrs.Hints, v.Attrs.Ranges
	}
	if v.Op.IsMasked() {
		m.Size = UnknownSize
	}
	if v.Op == ir.OpLoad && isDereferenceable(ptr, m.Size, layout) {
		m.Flags |= Dereferenceable
	}
	// The lanes of these may lie below the pointer, or in several objects.
	if ptr.Type.IsVector() || v.Op == ir.OpStridedLoad || v.Op == ir.OpStridedStore {
		m.Ptr = PointerInfo{AddrSpace: m.Ptr.AddrSpace}
	}
	return m
}

func flagsOf(v *ir.Value) Flags {
	var flags Flags
	if !v.Op.IsStore() {
		flags |= Load
	}
	if !v.Op.IsLoad() {
		flags |= Store
	}
	if v.Has(ir.Volatile) {
		flags |= Volatile
	}
	if v.Has(ir.NonTemporal) {
		flags |= NonTemporal
	}
	if v.Has(ir.Invariant) {
		flags |= Invariant
	}
	return flags
}

// isDereferenceable reports whether size bytes at ptr lie in an object whose extent the IR states.
func isDereferenceable(ptr *ir.Value, size int, layout ir.Layout) bool {
	var offset int64
	for ptr.Op == ir.OpGEP && len(ptr.Args) == 2 && ptr.Args[1].Op == ir.OpConst {
		offset += ptr.Args[1].Int64() * int64(layout.Stride(ptr.Elem))
		ptr = ptr.Args[0]
	}
	extent := 0
	switch {
	case ptr.Op == ir.OpParam && ptr.Attrs != nil:
		extent = ptr.Attrs.Dereferenceable
	case ptr.Op == ir.OpAlloca && len(ptr.Args) == 0:
		extent = layout.Stride(ptr.Elem)
	case ptr.Op == ir.OpGlobal:
		extent = layout.Stride(ptr.Global.Variable().Type)
	}
	return offset >= 0 && offset <= int64(extent-size)
}
