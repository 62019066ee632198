package ir

import (
	"cmp"
	"strings"
)

// rewriter expresses common intrinsics that have no Op by operations that do.
type rewriter struct{ *parser }

// rewrite returns the value that replaces a call, or nil if the types do not suit it.
type rewrite func(r rewriter, args []*Value, result Type) *Value

// rewriteOf returns nil for an intrinsic that cannot be rewritten.
func rewriteOf(name string) rewrite {
	switch name {
	case "expect", "expect.with.probability", "launder.invariant.group", "strip.invariant.group", "ssa.copy":
		return rewriter.identity
	case "uadd.with.overflow", "usub.with.overflow", "umul.with.overflow", "sadd.with.overflow", "ssub.with.overflow", "smul.with.overflow":
		return ofTwoIntegers(func(r rewriter, a, b *Value, _ Type) *Value {
			return r.withOverflow(opcodes[name[1:4]], name[0] == 's', a, b)
		})
	case "ucmp":
		return ofTwoIntegers(func(r rewriter, a, b *Value, t Type) *Value { return r.threeWay(UGT, a, b, t) })
	case "scmp":
		return ofTwoIntegers(func(r rewriter, a, b *Value, t Type) *Value { return r.threeWay(SGT, a, b, t) })
	case "experimental.get.vector.length":
		return rewriter.vectorLength
	case "get.active.lane.mask":
		return ofTwoIntegers(rewriter.activeLanes)
	}
	if word, ok := strings.CutPrefix(name, "vector.reduce."); ok {
		if op := cmp.Or(opcodes[word], intrinsics[word]); op.has(reducible) {
			return func(r rewriter, args []*Value, _ Type) *Value { return r.reduce(op, args) }
		}
	}
	return nil
}

func ofTwoIntegers(build func(r rewriter, a, b *Value, result Type) *Value) rewrite {
	return func(r rewriter, args []*Value, result Type) *Value {
		if len(args) != 2 || !args[0].Type.IsInt() || args[0].Type != args[1].Type {
			return nil
		}
		return build(r, args[0], args[1], result)
	}
}

func (r rewriter) op(op Op, args ...*Value) *Value {
	v := Value{Op: op, Args: args}
	v.inferType()
	return r.emit(v)
}

func (r rewriter) cast(op Op, v *Value, t Type) *Value {
	return r.emit(Value{Op: op, Type: t, Args: []*Value{v}})
}

func (r rewriter) compare(pred Pred, a, b *Value) *Value {
	v := r.op(OpICmp, a, b)
	v.Pred = pred
	return v
}

func (r rewriter) identity(args []*Value, result Type) *Value {
	if len(args) == 0 || result.IsAggregate() {
		return nil
	}
	return r.cast(OpBitcast, args[0], result)
}

func (r rewriter) withOverflow(op Op, signed bool, a, b *Value) *Value {
	t, result := a.Type, r.op(op, a, b)
	var overflow *Value
	switch {
	case op == OpMul:
		extend, wide := OpZExt, t.WithLane(Int(2*t.LaneBits()))
		if signed {
			extend = OpSExt
		}
		exact := r.op(OpMul, r.cast(extend, a, wide), r.cast(extend, b, wide))
		overflow = r.compare(NE, exact, r.cast(extend, result, wide))
	case signed && op == OpAdd: // the sum is below a exactly when b is negative, unless it wrapped
		overflow = r.op(OpXor, r.compare(SLT, result, a), r.compare(SLT, b, Zero(t)))
	case signed:
		overflow = r.op(OpXor, r.compare(SGT, result, a), r.compare(SLT, b, Zero(t)))
	case op == OpAdd:
		overflow = r.compare(ULT, result, a)
	default:
		overflow = r.compare(ULT, a, b)
	}
	pair := r.op(OpInsertValue, Poison(Struct(false, t, overflow.Type)), result, Zero(I32))
	return r.op(OpInsertValue, pair, overflow, ConstInt(I32, 1))
}

func (r rewriter) threeWay(greater Pred, a, b *Value, t Type) *Value {
	return r.op(OpSub, r.cast(OpZExt, r.compare(greater, a, b), t), r.cast(OpZExt, r.compare(greater, b, a), t))
}

func (r rewriter) activeLanes(base, count *Value, mask Type) *Value {
	if !mask.IsVector() || base.Type.IsVector() {
		return nil
	}
	t := mask.WithLane(base.Type)
	splat := func(v *Value) *Value {
		return r.op(OpShuffleVector, r.op(OpInsertElement, Poison(t), v, Zero(I32)), Poison(t), Zero(t.WithLane(I32)))
	}
	return r.compare(ULT, r.op(OpUAddSat, splat(base), r.emit(Value{Op: OpStepVector, Type: t})), splat(count))
}

// vectorLength gives as many lanes as remain, up to a whole vector: one of the results that are allowed.
func (r rewriter) vectorLength(args []*Value, result Type) *Value {
	if len(args) != 3 || args[1].Op != OpConst || !args[0].Type.isScalarInt() {
		return nil
	}
	t := args[0].Type
	lanes := Const(t, args[1].Bits)
	if !args[2].isZero() {
		lanes = r.op(OpMul, r.emit(Value{Op: OpVScale, Type: t}), lanes)
	}
	length := r.op(OpUMin, args[0], lanes)
	if t.LaneBits() > result.LaneBits() {
		return r.cast(OpTrunc, length, result)
	}
	return length
}

func (r rewriter) reduce(op Op, args []*Value) *Value {
	if len(args) != 1 || !args[0].Type.IsVector() || args[0].Type.IsScalable() {
		return nil
	}
	total := r.op(OpExtractElement, args[0], Zero(I32))
	for i := 1; i < args[0].Type.Lanes(); i++ {
		total = r.op(op, total, r.op(OpExtractElement, args[0], ConstInt(I32, int64(i))))
	}
	return total
}
