package ir

// Op says what a Value is or does. The comments give its Args. Intrinsics are
// operations like any other: the printer supplies their names and declarations.
type Op uint8

// Parameters and constants belong to no block.
const (
	OpInvalid   Op = iota
	OpParam        // a function's parameter
	OpConst        // a scalar held in Bits: an integer, a float's bit pattern, or null
	OpUndef        // undef
	OpPoison       // poison
	OpZero         // zeroinitializer of a vector or aggregate
	OpSplat        // lane: a constant vector whose lanes are all equal
	OpAggregate    // members...: a constant vector, array or structure
	OpGlobal       // the address of Global

	// Integer operations work lane by lane.
	OpAdd // a, b
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpSMin
	OpSMax
	OpUMin
	OpUMax
	OpUAddSat
	OpUSubSat
	OpSAddSat
	OpSSubSat
	OpICmp // a, b, compared by Pred
	OpFShl // high, low, amount
	OpFShr
	OpBSwap // a
	OpBitReverse
	OpCtPop
	OpAbs  // a, constant i1: whether the least integer gives poison
	OpCtLz // a, constant i1: whether zero gives poison
	OpCtTz

	// Floating-point operations work lane by lane.
	OpFAdd // a, b
	OpFSub
	OpFMul
	OpFDiv
	OpMaxNum
	OpMinNum
	OpMaximum
	OpMinimum
	OpCopySign
	OpFCmp // a, b, compared by Pred
	OpFNeg // a
	OpFAbs

	// Casts take one operand.
	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpIntToPtr
	OpBitcast

	OpSelect         // condition, a, b
	OpFreeze         // a
	OpExtractElement // vector, index
	OpInsertElement  // vector, lane, index
	OpShuffleVector  // a, b, constant mask
	OpExtractValue   // aggregate, constant i32 indices...
	OpInsertValue    // aggregate, member, constant i32 indices...
	OpGEP            // pointer, indices... into Elem
	OpPtrMask        // pointer, mask
	OpVScale         // none
	OpStepVector     // none
	OpPhi            // values..., one for each of Targets

	OpAlloca        // [count] of Elem
	OpLoad          // pointer
	OpStore         // value, pointer
	OpAtomicRMW     // pointer, value, combined by RMW
	OpCmpXchg       // pointer, expected, new; gives { old, i1 }
	OpFence         // none
	OpMemCpy        // destination, source, length
	OpMemMove       // destination, source, length
	OpMemSet        // destination, byte, length
	OpLifetimeStart // pointer
	OpLifetimeEnd   // pointer
	OpMaskedLoad    // pointer, mask, pass-through
	OpMaskedStore   // value, pointer, mask
	OpGather        // pointers, mask, pass-through
	OpScatter       // value, pointers, mask
	OpExpandLoad    // pointer, mask, pass-through
	OpCompressStore // value, pointer, mask
	OpVPLoad        // pointer, mask, length
	OpVPStore       // value, pointer, mask, length
	OpVPGather      // pointers, mask, length
	OpVPScatter     // value, pointers, mask, length
	OpStridedLoad   // pointer, stride, mask, length
	OpStridedStore  // value, pointer, stride, mask, length
	OpAssume        // condition
	OpCall          // arguments... of Callee

	// Terminators end a block.
	OpRet         // [value]
	OpBr          // [condition]; Targets are the destination, or those for true and false
	OpSwitch      // value, constant cases...; Targets are the default, then one for each case
	OpUnreachable // none

	numOps
)

var opNames = [numOps]string{
	"invalid", "param", "const", "undef", "poison", "zeroinitializer", "splat", "aggregate", "global",
	"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
	"smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat",
	"icmp", "fshl", "fshr", "bswap", "bitreverse", "ctpop", "abs", "ctlz", "cttz",
	"fadd", "fsub", "fmul", "fdiv", "maxnum", "minnum", "maximum", "minimum", "copysign", "fcmp", "fneg", "fabs",
	"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "ptrtoint", "inttoptr", "bitcast",
	"select", "freeze", "extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue",
	"getelementptr", "ptrmask", "vscale", "stepvector", "phi",
	"alloca", "load", "store", "atomicrmw", "cmpxchg", "fence", "memcpy", "memmove", "memset", "lifetime.start", "lifetime.end",
	"masked.load", "masked.store", "masked.gather", "masked.scatter", "masked.expandload", "masked.compressstore",
	"vp.load", "vp.store", "vp.gather", "vp.scatter", "experimental.vp.strided.load", "experimental.vp.strided.store",
	"assume", "call", "ret", "br", "switch", "unreachable",
}

// String returns the instruction's keyword, or the intrinsic's name without "llvm." and type suffixes.
func (op Op) String() string { return opNames[op] }

// IsConstant reports whether op is a kind of constant.
func (op Op) IsConstant() bool { return op >= OpConst && op <= OpGlobal }

// IsCast reports whether op converts one operand to another type.
func (op Op) IsCast() bool { return op >= OpTrunc && op <= OpBitcast }

// IsPure reports whether op is an instruction that only computes a value from its operands.
func (op Op) IsPure() bool { return op >= OpAdd && op <= OpStepVector }

// IsMasked reports whether op accesses only some lanes of a vector: a masked or VP operation.
func (op Op) IsMasked() bool { return op >= OpMaskedLoad && op <= OpStridedStore }

// IsVP reports whether op is a masked operation that also takes an explicit vector length.
func (op Op) IsVP() bool { return op >= OpVPLoad && op <= OpStridedStore }

// IsStore reports whether op writes its first operand to memory: a plain, masked or VP store, or a scatter.
func (op Op) IsStore() bool { return op == OpStore || op.IsMasked() && (op-OpMaskedLoad)%2 == 1 }

// IsLoad reports whether op is a plain, masked or VP load, or a gather.
func (op Op) IsLoad() bool { return op == OpLoad || op.IsMasked() && !op.IsStore() }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet }

// Pred is the predicate of a comparison.
type Pred uint8

// The floating-point predicates are bit sets: 1 equal, 2 greater, 4 less, 8 unordered.
// The integer ones follow.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

func (p Pred) String() string { return predNames[p] }

// Flags are an instruction's one-bit properties.
type Flags uint16

// The flags up to SameSign make the result poison when their promise is broken.
const (
	NUW Flags = 1 << iota
	NSW       // on getelementptr: nusw
	Exact
	Disjoint
	NonNeg
	InBounds
	SameSign
	Volatile
	Weak
	SingleThread // syncscope("singlethread")
	NonTemporal  // !nontemporal
	Invariant    // !invariant.load
	Inline       // a memcpy or memset that must not become a library call
)
