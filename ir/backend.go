package ir

import "slices"

// OptimizerOnly returns why only an optimizer may be given f, or "" if a backend may too.
// The reason holds no names or numbers.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Func) OptimizerOnly() (reason, detail string) {
	isWide := func(v *Value) bool { return v.Type.LaneBits() > 128 }
	funcs, _ := f.Uses()
	for _, used := range funcs {
		for v := range used.Instrs() {
			switch {
			case v.Op == OpCall && v.Callee.isIntrinsic():
				return "unsupported intrinsic", "@" + v.Callee.Name
			case v.Op == OpCall && v.Callee.External:
				return "call to an external function", "@" + v.Callee.Name
			case v.Has(NoNaNs | NoInfs):
				return "fast-math flags", v.Op.String()
			case !v.onlyMoves() && (isWide(v) || slices.ContainsFunc(v.Args, isWide)):
				return "arithmetic wider than 128 bits", v.Op.String()
			}
		}
	}
	return "", ""
}

// ForBackend returns f without the promises that only an optimizer gets: f itself if it has none, or else a clone.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Func) ForBackend() *Func {
	if funcs, _ := f.Uses(); !slices.ContainsFunc(funcs, (*Func).promisesToOptimizer) {
		return f
	}
	f = f.Clone()
	funcs, _ := f.Uses()
	for _, used := range funcs {
		used.Attributes = slices.DeleteFunc(used.Attributes, isPromise)
		used.ResultAttrs = used.ResultAttrs.forBackend()
		for _, param := range used.Params {
			param.Attrs = param.Attrs.forBackend()
		}
		for _, b := range used.Blocks {
			b.Instrs = slices.DeleteFunc(b.Instrs, func(v *Value) bool { return v.Site().Scopes != nil })
		}
		for v := range used.Instrs() {
			v.Args = v.Args[:len(v.Args)-v.Site().bundleOperands()]
			switch {
			case v.Op.is(accessOp):
				v.Attrs = v.Attrs.forBackend()
			case v.Attrs != nil && len(v.Attrs.Hints) > 0 && v.Op != OpCall:
				v.Attrs = &Attrs{Hints: v.Attrs.Hints}
			default:
				v.Attrs = nil
			}
		}
	}
	return f
}

func (f *Func) promisesToOptimizer() bool {
	isForOptimizer := func(v *Value) bool { return v.Attrs.promisesToOptimizer() }
	if slices.ContainsFunc(f.Attributes, isPromise) || f.ResultAttrs.promisesToOptimizer() ||
		slices.ContainsFunc(f.Params, isForOptimizer) {
		return true
	}
	for v := range f.Instrs() {
		if v.Attrs != nil && (isForOptimizer(v) || !v.Op.is(accessOp) && v.Attrs.PromisesValue()) {
			return true
		}
	}
	return false
}

func (a *Attrs) promisesToOptimizer() bool {
	return a != nil &&
		(a.DereferenceableOrNull != 0 || a.NoFPClass != 0 || a.Returned || a.Call != nil || !a.Use.IsZero())
}

func (a *Attrs) forBackend() *Attrs {
	if !a.promisesToOptimizer() {
		return a
	}
	plain := *a
	plain.DereferenceableOrNull, plain.NoFPClass, plain.Returned, plain.Call, plain.Use = 0, 0, false, nil, Use{}
	return plain.orNil()
}

// PromisesValue reports whether a has a promise that the value itself may break, such as nonnull.
func (a *Attrs) PromisesValue() bool {
	return a != nil && (a.NoUndef || a.NonNull || a.Align != 0 || a.Dereferenceable != 0 ||
		a.DereferenceableOrNull != 0 || a.NoFPClass != 0 || len(a.Ranges) > 0)
}

// orNil returns a copy of a, or nil if it says nothing.
func (a Attrs) orNil() *Attrs {
	passesInItsOwnWay := a.ZeroExt || a.SignExt || a.InReg || a.pointee() != Void
	if a.PromisesValue() || a.promisesToOptimizer() || a.NoAlias || passesInItsOwnWay || len(a.Hints) > 0 {
		return &a
	}
	return nil
}
