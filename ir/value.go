package ir

// Value is an instruction, a parameter or a constant. Make instructions with
// Block.Append or Func.NewValue, so that they get an ID. Constants are never changed
// once made, and may be shared between functions.
type Value struct {
	Op       Op
	Pred     Pred     // OpICmp, OpFCmp
	RMW      RMW      // OpAtomicRMW
	Ordering Ordering // atomic accesses and fences; for OpCmpXchg, on success
	Failure  Ordering // OpCmpXchg: on failure
	// isExpression marks an instruction that was written as a constant expression; see printer.inlines.
	isExpression bool
	Flags        Flags
	id           int32
	Line         int32 // in the source file; 0 if there is none
	Type         Type
	Args         []*Value
	Name         string // without the %; the printer names the nameless

	Align       int      // in bytes; 0 if not stated (see Layout.AccessAlign)
	SourceAlign int      // OpMemCpy, OpMemMove
	Bits        Uint128  // OpConst, zero-extended; for a lifetime marker, the size that it was written with
	Elem        Type     // OpGEP, OpAlloca
	Targets     []*Block // OpBr, OpSwitch, OpPhi
	Global      *Global  // OpGlobal
	Callee      *Func    // OpCall, OpFunction
	Attrs       *Attrs   // OpParam, memory instructions and calls; nil if there are none
}

// Attrs are the attributes of a parameter, argument or result, or the metadata of a memory instruction.
// On a call or an intrinsic they are those of its result. A promise that is not listed here is dropped
// on reading, which only makes a program more defined; see Func.Changes.
type Attrs struct {
	NoUndef, NonNull, NoAlias bool
	Align, Dereferenceable    int
	Ranges                    []Range // the value is poison outside all of them

	// These affect the calling convention.
	ZeroExt, SignExt, InReg bool
	ByVal, StructRet        Type
	Register                string // nest, swiftself or swiftasync: it is passed in a register of its own
	ElementType             Type   // what a memory operand of inline assembly points to

	// Hints carry alias information, such as !tbaa, to LLVM.
	Hints []Hint
	// Guides steer LLVM and promise nothing: !prof, !unpredictable and !llvm.loop.
	Guides []Hint

	DereferenceableOrNull int
	NoFPClass             FPClass // the value is poison in any of them
	Returned              bool    // the function's result is this parameter
	Use                   Use
	Call                  *CallSite
}

// IsByVal reports whether the pointee is passed as a copy. a may be nil.
func (a *Attrs) IsByVal() bool { return a != nil && a.ByVal != Void }

// Range is the integers from Lo up to but excluding Hi. It may wrap around.
type Range struct{ Lo, Hi Uint128 }

// Hint is a metadata attachment, such as !tbaa !4.
type Hint struct {
	Kind string
	Node *Metadata
}

// Metadata is a metadata tuple, or one of its strings or constants.
type Metadata struct {
	Text     string // a string or constant as written; empty for a tuple
	Distinct bool
	Fields   []*Metadata // may lead back to this tuple
}

// ID returns a number below Func.NumValues that no other parameter or instruction of the function has.
func (v *Value) ID() int { return int(v.id) }

// Has reports whether any of the flags is set.
func (v *Value) Has(flags Flags) bool { return v.Flags&flags != 0 }

// Pointer returns the address operand of a load, store or atomic update, masked or not,
// the destination of a memory intrinsic, and nil for anything else.
func (v *Value) Pointer() *Value { return v.operandFor(pointerArg) }

// operandFor returns the operand that has the role, or nil.
func (v *Value) operandFor(r role) *Value {
	if i := v.Op.indexOf(r); i >= 0 {
		return v.Args[i]
	}
	return nil
}

// AccessType returns the type that a load, store or atomic update moves, and Void for anything else.
func (v *Value) AccessType() Type {
	switch {
	case v.Op.IsStore():
		return v.Args[0].Type
	case v.Op.IsLoad():
		return v.Type
	case v.Op == OpAtomicRMW, v.Op == OpCmpXchg:
		return v.Args[1].Type
	}
	return Void
}

// Mask returns the mask operand of a masked or VP operation.
func (v *Value) Mask() *Value { return v.operandFor(maskArg) }

// Int64 returns an integer constant's value, sign-extended from its type.
func (v *Value) Int64() int64 { return int64(v.Bits.SignExtend(v.Type.LaneBits()).Lo) }

// Const returns the scalar constant with the given bits, or the vector that has it in every lane.
func Const(t Type, bits Uint128) *Value {
	if t.IsVector() {
		return &Value{Op: OpSplat, Type: t, Args: []*Value{Const(t.Lane(), bits)}}
	}
	return &Value{Op: OpConst, Type: t, Bits: bits.Trunc(t.LaneBits())}
}

// ConstInt is Const for a signed integer.
func ConstInt(t Type, n int64) *Value { return Const(t, U128(uint64(n)).SignExtend(64)) }

// Aggregate returns the constant vector, array or structure with the given members.
func Aggregate(t Type, members ...*Value) *Value {
	return &Value{Op: OpAggregate, Type: t, Args: members}
}

// Zero returns the constant of type t in which no bit is set.
func Zero(t Type) *Value {
	if t.IsVector() || t.IsAggregate() {
		return &Value{Op: OpZero, Type: t}
	}
	return &Value{Op: OpConst, Type: t}
}

// Undef returns undef of type t.
func Undef(t Type) *Value { return &Value{Op: OpUndef, Type: t} }

// Poison returns poison of type t.
func Poison(t Type) *Value { return &Value{Op: OpPoison, Type: t} }

// Member returns the i'th lane or member of a constant vector or aggregate.
func (v *Value) Member(i int) *Value {
	t := v.Type.memberOrLane(i)
	switch v.Op {
	case OpAggregate:
		return v.Args[i]
	case OpSplat:
		return v.Args[0]
	case OpZero:
		return Zero(t)
	}
	return &Value{Op: v.Op, Type: t}
}
