package mir

import "github.com/memfuzz/memfuzz/ir"

// Opcode says what an instruction does. Those that mean the same as an operation of the IR
// have no names here: Like makes them.
type Opcode uint8

// The opcodes that the IR lacks or spells differently. The comments give Uses, then other fields.
const (
	Argument    Opcode = ownOpcode + iota // Imm counts through the scalars and vectors in the parameters
	Constant                              // Imm
	ImplicitDef                           // any bits
	FrameIndex                            // Imm indexes the Frame
	GlobalValue                           // Global
	Copy                                  // a
	Phi                                   // values..., one for each of Targets

	PtrAdd    // pointer, bytes
	AnyExt    // a; the new bits are undefined
	SExtInReg // a; extends its low Imm bits
	RotL      // a, amount
	RotR
	UBFX // a, lowest bit, width
	SBFX
	UMulH // a, b
	SMulH
	UAddO // a, b; defines the result and the carry
	USubO
	UAddE // a, b, carry; defines the result and the carry
	USubE

	MergeValues   // scalars..., the least significant first
	UnmergeValues // a; defines its pieces, the least significant or the lowest lanes first
	Extract       // a; gives the bits from Imm up
	Insert        // a, piece; replaces the bits from Imm up
	BuildVector   // lanes..., which are truncated if they are wider
	ConcatVectors // vectors...
	ShuffleVector // a, b; Mask, in which a negative lane is undefined

	Load // address; Mem. Bits or lanes that the memory does not fill are undefined
	SExtLoad
	ZExtLoad
	Store                    // value, address; Mem
	AtomicCmpXchg            // address, expected, new; Mem. Defines the old value
	AtomicCmpXchgWithSuccess // the same, and defines whether it was replaced
	AtomicRMW                // address, value; RMW, Mem. Defines the old value
	MemCpy                   // destination, source, length; Mem, From
	MemMove
	MemSet // destination, byte, length; Mem
	Fence  // Mem, of which only the ordering and the scope count

	Br          // Targets
	BrCond      // condition, of which the lowest bit counts; Targets for true and false
	Return      // the scalars and vectors in the result
	Unreachable // none

	// New opcodes go here, whatever their class: the values above are released.

	ownOpcode = 1 << 7 // the bit that sets these apart from the opcodes that Like makes
)

// Like returns the opcode that computes what op does. Its operands are op's, but a shift amount,
// a condition, and the result of a comparison or a bit count may have any width, and abs, ctlz and
// cttz lack their second operand.
func Like(op ir.Op) Opcode { return Opcode(op) }

// IR returns the operation that op is Like, or ir.OpInvalid.
func (op Opcode) IR() ir.Op {
	if op&ownOpcode != 0 {
		return ir.OpInvalid
	}
	return ir.Op(op)
}

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool { return op.is(terminatorOp) }

// IsArithmetic reports whether op is an integer or pointer operation that the IR lacks.
//
// Not for users: it is exported for memfuzz's own packages.
func (op Opcode) IsArithmetic() bool { return op.is(arithmeticOp) }

// IsRegrouping reports whether op joins registers or takes them apart.
//
// Not for users: it is exported for memfuzz's own packages.
func (op Opcode) IsRegrouping() bool { return op.is(regroupingOp) }

func (op Opcode) is(class opcodeClass) bool { return opcodes[op].class == class }

func (op Opcode) takesMemoryOperand() bool { return op.is(accessOp) || op.is(bulkOp) }

// hasOpcodeLike reports whether machine IR has an opcode that computes what op does.
func hasOpcodeLike(op ir.Op) bool { return Like(op).is(likeIR) && opcodes[Like(op)].name != "" }

// String returns LLVM's name for op.
func (op Opcode) String() string {
	if opcodes[op].name == "" {
		return "INVALID"
	}
	return opcodes[op].name
}

// opcodeInfo is an opcode's name, its class and the operands that it takes.
type opcodeInfo struct {
	name       string
	class      opcodeClass
	defs, uses int
	rule       operandRule
}

// opcodeClass groups the opcodes that are verified and run in the same way.
type opcodeClass uint8

const (
	likeIR       opcodeClass = iota // means the same as an operation of the IR
	valueOp                         // names or copies a value
	arithmeticOp                    // an integer or pointer operation that the IR lacks
	regroupingOp                    // joins registers or takes them apart
	accessOp                        // a load, store, atomic update or fence
	bulkOp                          // copies or fills memory
	terminatorOp                    // ends a block
)

// many stands for any number of registers.
const many = -1

// opcodes says what each Opcode is. It has a row for every byte, so a lookup needs no bounds check.
var opcodes = [256]opcodeInfo{
	ir.OpAdd:        {"G_ADD", likeIR, 1, 2, sameIntegers},
	ir.OpSub:        {"G_SUB", likeIR, 1, 2, sameIntegers},
	ir.OpMul:        {"G_MUL", likeIR, 1, 2, sameIntegers},
	ir.OpUDiv:       {"G_UDIV", likeIR, 1, 2, sameIntegers},
	ir.OpSDiv:       {"G_SDIV", likeIR, 1, 2, sameIntegers},
	ir.OpURem:       {"G_UREM", likeIR, 1, 2, sameIntegers},
	ir.OpSRem:       {"G_SREM", likeIR, 1, 2, sameIntegers},
	ir.OpShl:        {"G_SHL", likeIR, 1, 2, shifts},
	ir.OpLShr:       {"G_LSHR", likeIR, 1, 2, shifts},
	ir.OpAShr:       {"G_ASHR", likeIR, 1, 2, shifts},
	ir.OpAnd:        {"G_AND", likeIR, 1, 2, sameIntegers},
	ir.OpOr:         {"G_OR", likeIR, 1, 2, sameIntegers},
	ir.OpXor:        {"G_XOR", likeIR, 1, 2, sameIntegers},
	ir.OpSMin:       {"G_SMIN", likeIR, 1, 2, sameIntegers},
	ir.OpSMax:       {"G_SMAX", likeIR, 1, 2, sameIntegers},
	ir.OpUMin:       {"G_UMIN", likeIR, 1, 2, sameIntegers},
	ir.OpUMax:       {"G_UMAX", likeIR, 1, 2, sameIntegers},
	ir.OpUAddSat:    {"G_UADDSAT", likeIR, 1, 2, sameIntegers},
	ir.OpUSubSat:    {"G_USUBSAT", likeIR, 1, 2, sameIntegers},
	ir.OpSAddSat:    {"G_SADDSAT", likeIR, 1, 2, sameIntegers},
	ir.OpSSubSat:    {"G_SSUBSAT", likeIR, 1, 2, sameIntegers},
	ir.OpICmp:       {"G_ICMP", likeIR, 1, 2, compares},
	ir.OpFShl:       {"G_FSHL", likeIR, 1, 3, shifts},
	ir.OpFShr:       {"G_FSHR", likeIR, 1, 3, shifts},
	ir.OpBSwap:      {"G_BSWAP", likeIR, 1, 1, swapsBytes},
	ir.OpBitReverse: {"G_BITREVERSE", likeIR, 1, 1, sameIntegers},
	ir.OpCtPop:      {"G_CTPOP", likeIR, 1, 1, converts},
	ir.OpAbs:        {"G_ABS", likeIR, 1, 1, sameIntegers},
	ir.OpCtLz:       {"G_CTLZ", likeIR, 1, 1, converts},
	ir.OpCtTz:       {"G_CTTZ", likeIR, 1, 1, converts},

	ir.OpFAdd:     {"G_FADD", likeIR, 1, 2, sameFloats},
	ir.OpFSub:     {"G_FSUB", likeIR, 1, 2, sameFloats},
	ir.OpFMul:     {"G_FMUL", likeIR, 1, 2, sameFloats},
	ir.OpFDiv:     {"G_FDIV", likeIR, 1, 2, sameFloats},
	ir.OpMaxNum:   {"G_FMAXNUM", likeIR, 1, 2, sameFloats},
	ir.OpMinNum:   {"G_FMINNUM", likeIR, 1, 2, sameFloats},
	ir.OpMaximum:  {"G_FMAXIMUM", likeIR, 1, 2, sameFloats},
	ir.OpMinimum:  {"G_FMINIMUM", likeIR, 1, 2, sameFloats},
	ir.OpCopySign: {"G_FCOPYSIGN", likeIR, 1, 2, sameFloats},
	ir.OpFCmp:     {"G_FCMP", likeIR, 1, 2, compares},
	ir.OpFNeg:     {"G_FNEG", likeIR, 1, 1, sameFloats},
	ir.OpFAbs:     {"G_FABS", likeIR, 1, 1, sameFloats},

	ir.OpTrunc:    {"G_TRUNC", likeIR, 1, 1, converts},
	ir.OpZExt:     {"G_ZEXT", likeIR, 1, 1, converts},
	ir.OpSExt:     {"G_SEXT", likeIR, 1, 1, converts},
	ir.OpFPTrunc:  {"G_FPTRUNC", likeIR, 1, 1, converts},
	ir.OpFPExt:    {"G_FPEXT", likeIR, 1, 1, converts},
	ir.OpFPToUI:   {"G_FPTOUI", likeIR, 1, 1, converts},
	ir.OpFPToSI:   {"G_FPTOSI", likeIR, 1, 1, converts},
	ir.OpUIToFP:   {"G_UITOFP", likeIR, 1, 1, converts},
	ir.OpSIToFP:   {"G_SITOFP", likeIR, 1, 1, converts},
	ir.OpPtrToInt: {"G_PTRTOINT", likeIR, 1, 1, converts},
	ir.OpIntToPtr: {"G_INTTOPTR", likeIR, 1, 1, converts},
	ir.OpBitcast:  {"G_BITCAST", likeIR, 1, 1, keepsSize},

	ir.OpSelect:         {"G_SELECT", likeIR, 1, 3, selects},
	ir.OpFreeze:         {"G_FREEZE", likeIR, 1, 1, sameTypes},
	ir.OpExtractElement: {"G_EXTRACT_VECTOR_ELT", likeIR, 1, 2, extractsLane},
	ir.OpInsertElement:  {"G_INSERT_VECTOR_ELT", likeIR, 1, 3, insertsLane},
	ir.OpPtrMask:        {"G_PTRMASK", likeIR, 1, 2, movesPointer},

	Argument:    {"COPY", valueOp, 1, 0, namesArgument},
	Constant:    {"G_CONSTANT", valueOp, 1, 0, fitsConstant},
	ImplicitDef: {"G_IMPLICIT_DEF", valueOp, 1, 0, sameTypes},
	FrameIndex:  {"G_FRAME_INDEX", valueOp, 1, 0, namesObject},
	GlobalValue: {"G_GLOBAL_VALUE", valueOp, 1, 0, namesObject},
	Copy:        {"COPY", valueOp, 1, 1, sameTypes},
	Phi:         {"G_PHI", valueOp, 1, many, sameTypes},

	PtrAdd:    {"G_PTR_ADD", arithmeticOp, 1, 2, movesPointer},
	AnyExt:    {"G_ANYEXT", arithmeticOp, 1, 1, converts},
	SExtInReg: {"G_SEXT_INREG", arithmeticOp, 1, 1, extendsInRegister},
	RotL:      {"G_ROTL", arithmeticOp, 1, 2, shifts},
	RotR:      {"G_ROTR", arithmeticOp, 1, 2, shifts},
	UBFX:      {"G_UBFX", arithmeticOp, 1, 3, extractsField},
	SBFX:      {"G_SBFX", arithmeticOp, 1, 3, extractsField},
	UMulH:     {"G_UMULH", arithmeticOp, 1, 2, sameIntegers},
	SMulH:     {"G_SMULH", arithmeticOp, 1, 2, sameIntegers},
	UAddO:     {"G_UADDO", arithmeticOp, 2, 2, carries},
	USubO:     {"G_USUBO", arithmeticOp, 2, 2, carries},
	UAddE:     {"G_UADDE", arithmeticOp, 2, 3, carries},
	USubE:     {"G_USUBE", arithmeticOp, 2, 3, carries},

	MergeValues:   {"G_MERGE_VALUES", regroupingOp, 1, many, joins},
	UnmergeValues: {"G_UNMERGE_VALUES", regroupingOp, many, 1, splits},
	Extract:       {"G_EXTRACT", regroupingOp, 1, 1, holdsPiece},
	Insert:        {"G_INSERT", regroupingOp, 1, 2, holdsPiece},
	BuildVector:   {"G_BUILD_VECTOR", regroupingOp, 1, many, buildsVector},
	ConcatVectors: {"G_CONCAT_VECTORS", regroupingOp, 1, many, joins},
	ShuffleVector: {"G_SHUFFLE_VECTOR", regroupingOp, 1, 2, shuffles},

	Load:                     {"G_LOAD", accessOp, 1, 1, loads},
	SExtLoad:                 {"G_SEXTLOAD", accessOp, 1, 1, loads},
	ZExtLoad:                 {"G_ZEXTLOAD", accessOp, 1, 1, loads},
	Store:                    {"G_STORE", accessOp, 0, 2, stores},
	AtomicCmpXchg:            {"G_ATOMIC_CMPXCHG", accessOp, 1, 3, exchanges},
	AtomicCmpXchgWithSuccess: {"G_ATOMIC_CMPXCHG_WITH_SUCCESS", accessOp, 2, 3, exchanges},
	AtomicRMW:                {"G_ATOMICRMW", accessOp, 1, 2, updates},
	MemCpy:                   {"G_MEMCPY", bulkOp, 0, 3, fills},
	MemMove:                  {"G_MEMMOVE", bulkOp, 0, 3, fills},
	MemSet:                   {"G_MEMSET", bulkOp, 0, 3, fills},
	Fence:                    {"G_FENCE", accessOp, 0, 0, fences},

	Br:          {"G_BR", terminatorOp, 0, 0, branches},
	BrCond:      {"G_BRCOND", terminatorOp, 0, 1, branches},
	Return:      {"RET", terminatorOp, 0, many, returns},
	Unreachable: {"UNREACHABLE", terminatorOp, 0, 0, branches},
}
