package mir

import "github.com/memfuzz/memfuzz/ir"

// Opcode says what an instruction does. Those that mean the same as an operation of the IR
// have no names here: Like makes them.
type Opcode uint8

// The opcodes that the IR lacks or spells differently. The comments give Uses, then other fields.
const (
	Argument    Opcode = firstOwnOpcode + iota // Imm counts through the scalars and vectors in the parameters
	Constant                                   // Imm
	ImplicitDef                                // any bits
	FrameIndex                                 // Imm indexes the Frame
	GlobalValue                                // Global
	Copy                                       // a
	Phi                                        // values..., one for each of Targets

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
	numOpcodes

	firstOwnOpcode = 128
)

// Like returns the opcode that computes what op does. Its operands are op's, but a shift amount,
// a condition, and the result of a comparison or a bit count may have any width, and abs, ctlz and
// cttz lack their second operand.
func Like(op ir.Op) Opcode { return Opcode(op) }

// IR returns the operation that op is Like, or ir.OpInvalid.
func (op Opcode) IR() ir.Op {
	if op >= firstOwnOpcode {
		return ir.OpInvalid
	}
	return ir.Op(op)
}

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool { return op >= Br }

// String returns LLVM's name for op.
func (op Opcode) String() string {
	if op >= numOpcodes || opcodes[op].name == "" {
		return "INVALID"
	}
	return opcodes[op].name
}

// opcodeInfo is an opcode's name and the operands that it takes.
type opcodeInfo struct {
	name       string
	defs, uses int
	rule       operandRule
}

// many stands for any number of registers.
const many = -1

var opcodes = [numOpcodes]opcodeInfo{
	ir.OpAdd:        {"G_ADD", 1, 2, sameIntegers},
	ir.OpSub:        {"G_SUB", 1, 2, sameIntegers},
	ir.OpMul:        {"G_MUL", 1, 2, sameIntegers},
	ir.OpUDiv:       {"G_UDIV", 1, 2, sameIntegers},
	ir.OpSDiv:       {"G_SDIV", 1, 2, sameIntegers},
	ir.OpURem:       {"G_UREM", 1, 2, sameIntegers},
	ir.OpSRem:       {"G_SREM", 1, 2, sameIntegers},
	ir.OpShl:        {"G_SHL", 1, 2, shifts},
	ir.OpLShr:       {"G_LSHR", 1, 2, shifts},
	ir.OpAShr:       {"G_ASHR", 1, 2, shifts},
	ir.OpAnd:        {"G_AND", 1, 2, sameIntegers},
	ir.OpOr:         {"G_OR", 1, 2, sameIntegers},
	ir.OpXor:        {"G_XOR", 1, 2, sameIntegers},
	ir.OpSMin:       {"G_SMIN", 1, 2, sameIntegers},
	ir.OpSMax:       {"G_SMAX", 1, 2, sameIntegers},
	ir.OpUMin:       {"G_UMIN", 1, 2, sameIntegers},
	ir.OpUMax:       {"G_UMAX", 1, 2, sameIntegers},
	ir.OpUAddSat:    {"G_UADDSAT", 1, 2, sameIntegers},
	ir.OpUSubSat:    {"G_USUBSAT", 1, 2, sameIntegers},
	ir.OpSAddSat:    {"G_SADDSAT", 1, 2, sameIntegers},
	ir.OpSSubSat:    {"G_SSUBSAT", 1, 2, sameIntegers},
	ir.OpICmp:       {"G_ICMP", 1, 2, compares},
	ir.OpFShl:       {"G_FSHL", 1, 3, shifts},
	ir.OpFShr:       {"G_FSHR", 1, 3, shifts},
	ir.OpBSwap:      {"G_BSWAP", 1, 1, swapsBytes},
	ir.OpBitReverse: {"G_BITREVERSE", 1, 1, sameIntegers},
	ir.OpCtPop:      {"G_CTPOP", 1, 1, converts},
	ir.OpAbs:        {"G_ABS", 1, 1, sameIntegers},
	ir.OpCtLz:       {"G_CTLZ", 1, 1, converts},
	ir.OpCtTz:       {"G_CTTZ", 1, 1, converts},

	ir.OpFAdd:     {"G_FADD", 1, 2, sameFloats},
	ir.OpFSub:     {"G_FSUB", 1, 2, sameFloats},
	ir.OpFMul:     {"G_FMUL", 1, 2, sameFloats},
	ir.OpFDiv:     {"G_FDIV", 1, 2, sameFloats},
	ir.OpMaxNum:   {"G_FMAXNUM", 1, 2, sameFloats},
	ir.OpMinNum:   {"G_FMINNUM", 1, 2, sameFloats},
	ir.OpMaximum:  {"G_FMAXIMUM", 1, 2, sameFloats},
	ir.OpMinimum:  {"G_FMINIMUM", 1, 2, sameFloats},
	ir.OpCopySign: {"G_FCOPYSIGN", 1, 2, sameFloats},
	ir.OpFCmp:     {"G_FCMP", 1, 2, compares},
	ir.OpFNeg:     {"G_FNEG", 1, 1, sameFloats},
	ir.OpFAbs:     {"G_FABS", 1, 1, sameFloats},

	ir.OpTrunc:    {"G_TRUNC", 1, 1, converts},
	ir.OpZExt:     {"G_ZEXT", 1, 1, converts},
	ir.OpSExt:     {"G_SEXT", 1, 1, converts},
	ir.OpFPTrunc:  {"G_FPTRUNC", 1, 1, converts},
	ir.OpFPExt:    {"G_FPEXT", 1, 1, converts},
	ir.OpFPToUI:   {"G_FPTOUI", 1, 1, converts},
	ir.OpFPToSI:   {"G_FPTOSI", 1, 1, converts},
	ir.OpUIToFP:   {"G_UITOFP", 1, 1, converts},
	ir.OpSIToFP:   {"G_SITOFP", 1, 1, converts},
	ir.OpPtrToInt: {"G_PTRTOINT", 1, 1, converts},
	ir.OpIntToPtr: {"G_INTTOPTR", 1, 1, converts},
	ir.OpBitcast:  {"G_BITCAST", 1, 1, keepsSize},

	ir.OpSelect:         {"G_SELECT", 1, 3, selects},
	ir.OpFreeze:         {"G_FREEZE", 1, 1, sameTypes},
	ir.OpExtractElement: {"G_EXTRACT_VECTOR_ELT", 1, 2, extractsLane},
	ir.OpInsertElement:  {"G_INSERT_VECTOR_ELT", 1, 3, insertsLane},
	ir.OpPtrMask:        {"G_PTRMASK", 1, 2, movesPointer},

	Argument:    {"COPY", 1, 0, namesArgument},
	Constant:    {"G_CONSTANT", 1, 0, fitsConstant},
	ImplicitDef: {"G_IMPLICIT_DEF", 1, 0, sameTypes},
	FrameIndex:  {"G_FRAME_INDEX", 1, 0, namesObject},
	GlobalValue: {"G_GLOBAL_VALUE", 1, 0, namesObject},
	Copy:        {"COPY", 1, 1, sameTypes},
	Phi:         {"G_PHI", 1, many, sameTypes},

	PtrAdd:    {"G_PTR_ADD", 1, 2, movesPointer},
	AnyExt:    {"G_ANYEXT", 1, 1, converts},
	SExtInReg: {"G_SEXT_INREG", 1, 1, extendsInRegister},
	RotL:      {"G_ROTL", 1, 2, shifts},
	RotR:      {"G_ROTR", 1, 2, shifts},
	UBFX:      {"G_UBFX", 1, 3, extractsField},
	SBFX:      {"G_SBFX", 1, 3, extractsField},
	UMulH:     {"G_UMULH", 1, 2, sameIntegers},
	SMulH:     {"G_SMULH", 1, 2, sameIntegers},
	UAddO:     {"G_UADDO", 2, 2, carries},
	USubO:     {"G_USUBO", 2, 2, carries},
	UAddE:     {"G_UADDE", 2, 3, carries},
	USubE:     {"G_USUBE", 2, 3, carries},

	MergeValues:   {"G_MERGE_VALUES", 1, many, joins},
	UnmergeValues: {"G_UNMERGE_VALUES", many, 1, splits},
	Extract:       {"G_EXTRACT", 1, 1, holdsPiece},
	Insert:        {"G_INSERT", 1, 2, holdsPiece},
	BuildVector:   {"G_BUILD_VECTOR", 1, many, buildsVector},
	ConcatVectors: {"G_CONCAT_VECTORS", 1, many, joins},
	ShuffleVector: {"G_SHUFFLE_VECTOR", 1, 2, shuffles},

	Load:                     {"G_LOAD", 1, 1, loads},
	SExtLoad:                 {"G_SEXTLOAD", 1, 1, loads},
	ZExtLoad:                 {"G_ZEXTLOAD", 1, 1, loads},
	Store:                    {"G_STORE", 0, 2, stores},
	AtomicCmpXchg:            {"G_ATOMIC_CMPXCHG", 1, 3, exchanges},
	AtomicCmpXchgWithSuccess: {"G_ATOMIC_CMPXCHG_WITH_SUCCESS", 2, 3, exchanges},
	AtomicRMW:                {"G_ATOMICRMW", 1, 2, updates},
	MemCpy:                   {"G_MEMCPY", 0, 3, fills},
	MemMove:                  {"G_MEMMOVE", 0, 3, fills},
	MemSet:                   {"G_MEMSET", 0, 3, fills},
	Fence:                    {"G_FENCE", 0, 0, fences},

	Br:          {"G_BR", 0, 0, branches},
	BrCond:      {"G_BRCOND", 0, 1, branches},
	Return:      {"RET", 0, many, returns},
	Unreachable: {"UNREACHABLE", 0, 0, branches},
}
