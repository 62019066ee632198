package mir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// byName gives the instruction that each of LLVM's names stands for, without its operands.
var byName = func() map[string]Instr {
	names := map[string]Instr{}
	for op, info := range opcodes {
		if info.name != "" && Opcode(op) != Argument && Opcode(op) != AtomicRMW {
			names[info.name] = Instr{Op: Opcode(op)}
		}
	}
	for op := ir.RMW(0); op.IsValid(); op++ {
		names[rmwOpcodeName(op)] = Instr{Op: AtomicRMW, RMW: op}
	}
	// These promise something more than the opcode that they are read as, or only spell it otherwise.
	for name, op := range map[string]Opcode{
		"G_ASSERT_ZEXT": Copy, "G_ASSERT_SEXT": Copy, "G_ASSERT_ALIGN": Copy, "G_CONSTANT_FOLD_BARRIER": Copy,
		"G_CTLZ_ZERO_UNDEF": Like(ir.OpCtLz), "G_CTTZ_ZERO_UNDEF": Like(ir.OpCtTz), "G_FCONSTANT": Constant,
		"G_CTLZ_ZERO_POISON": Like(ir.OpCtLz), "G_CTTZ_ZERO_POISON": Like(ir.OpCtTz), "G_MEMSET_INLINE": MemSet,
		"G_BUILD_VECTOR_TRUNC": BuildVector, "G_MEMCPY_INLINE": MemCpy, "G_CONSTANT_POOL": GlobalValue, "IMPLICIT_DEF": ImplicitDef,
		"RET_ReallyLR": Return, "PseudoRET": Return, "RetRA": Return, "BX_RET": Return, "tBX_RET": Return, "BLR8": Return,
	} {
		names[name] = Instr{Op: op}
	}
	return names
}()

func (p *parser) instruction(s *statement, operands []string) error {
	in, known := byName[s.opcode]
	switch {
	case s.opcode == "LIFETIME_START" || s.opcode == "LIFETIME_END":
		return nil
	case !known:
		return fmt.Errorf("%s: %w", s.opcode, ErrUnsupported)
	case p.branch != nil && in.Op != Br:
		return errExpected("G_BR or the block's end after G_BRCOND")
	case in.Op == Return:
		return p.returnInstr(operands)
	case in.Op == Copy && len(operands) > 0:
		return p.copyInstr(s.defs, operands[0])
	}
	defs, err := parseRegs(splitOutside(s.defs, ','))
	if err != nil {
		return err
	}
	var others []string
	for _, operand := range operands {
		if r, isReg := virtualReg(operand); isReg {
			in.Uses = append(in.Uses, r)
		} else if strings.HasPrefix(operand, "%bb.") && p.blocks[blockNumber(operand)] != nil {
			in.Targets = append(in.Targets, p.blocks[blockNumber(operand)])
		} else {
			others = append(others, operand)
		}
	}
	if isFloatArithmetic(s.opcode) && slices.ContainsFunc(slices.Concat(defs, in.Uses), p.isBFloat) {
		return fmt.Errorf("%s of bf16: %w", s.opcode, ErrUnsupported) // a Func would take it for a half
	}
	if err := p.readOthers(&in, others); err != nil {
		return fmt.Errorf("%s: %w", s.opcode, err)
	}
	if err := p.readAccesses(&in, s.accesses); err != nil {
		return err
	}
	switch {
	case in.Op == BrCond && len(in.Uses) == 1 && len(in.Targets) == 1:
		p.branch = new(in)
	case in.Op == Br && len(in.Targets) == 1:
		p.jump(in.Targets[0])
	default:
		p.Emit(in, defs, in.Uses...)
	}
	return nil
}

// isFloatArithmetic reports whether an opcode that can take a float depends on the float's format.
func isFloatArithmetic(opcode string) bool {
	if opcode == "G_FCONSTANT" || opcode == "G_FREEZE" {
		return false
	}
	return strings.Contains(opcode, "_F") || strings.HasSuffix(opcode, "TOFP")
}

func (p *parser) isBFloat(r Reg) bool { return slices.Contains(p.bfloats, r) }

func virtualReg(operand string) (r Reg, ok bool) {
	if i := strings.IndexByte(operand, '%'); i < 0 || i+1 == len(operand) || operand[i+1] > '9' {
		return NoReg, false
	}
	r, err := parseReg(operand)
	return r, err == nil
}

// readOthers takes in the operands that are neither registers nor blocks.
func (p *parser) readOthers(in *Instr, operands []string) (err error) {
	if len(operands) == 0 {
		needed := in.Op == Constant || in.Op == FrameIndex || in.Op == Extract || in.Op == Insert || in.Op.IR() == ir.OpFCmp
		return require(!needed, "an operand is missing")
	}
	switch operand := operands[0]; in.Op {
	case Constant:
		in.Imm, err = parseConstant(operand)
	case FrameIndex:
		i, ok := p.slot(operand)
		if in.Imm = ir.U128(uint64(i)); !ok {
			return fmt.Errorf("%s: %w", operand, ErrUnsupported)
		}
	case GlobalValue:
		in.Global, err = p.global(operand)
	case Like(ir.OpICmp), Like(ir.OpFCmp):
		in.Pred, err = parsePredicate(operand)
	case ShuffleVector:
		in.Mask, err = parseShuffleMask(operand)
	case Fence:
		in.Mem, err = parseFence(operands)
	case SExtInReg, Extract, Insert, MemCpy, MemMove, MemSet:
		in.Imm.Lo, err = strconv.ParseUint(operand, 10, 32)
	default:
		return fmt.Errorf("the operand %s: %w", operand, ErrUnsupported)
	}
	return err
}

func (p *parser) readAccesses(in *Instr, text string) error {
	accesses, err := p.parseAccesses(text, p.Func.Target.Layout)
	if len(accesses) > 0 {
		in.Mem = &accesses[0]
	}
	if len(accesses) > 1 {
		in.From = &accesses[1]
	}
	return err
}

// global returns the variable that an operand names. An entry of the constant pool becomes a constant one.
func (p *parser) global(operand string) (*ir.Global, error) {
	if g := p.globals[unquoteName(operand[1:])]; g != nil && operand[0] == '@' {
		return g, nil
	}
	pool := p.listing.sections["constants"]
	i := slices.IndexFunc(pool, func(entry string) bool { return "%const."+field(entry, "id") == operand })
	if i < 0 {
		return nil, fmt.Errorf("%s: %w", operand, ErrUnsupported)
	}
	value, err := parseIRConstant(field(pool[i], "value"))
	if err != nil {
		return nil, err
	}
	align, err := strconv.Atoi(field(pool[i], "alignment"))
	if err != nil || !isPowerOfTwo(align) {
		return nil, errExpected("an alignment for " + operand)
	}
	return &ir.Global{Name: operand, Type: value.Type, Constant: true, Align: align, Init: value}, nil
}

func parsePredicate(operand string) (ir.Pred, error) {
	first, last := ir.EQ, ir.SLE
	name, isInt := enclosed(operand, "intpred(", ")")
	if !isInt {
		name, _ = enclosed(operand, "floatpred(", ")")
		first, last = ir.FFalse, ir.FTrue
	}
	for pred := first; pred <= last; pred++ {
		if pred.String() == name {
			return pred, nil
		}
	}
	return 0, fmt.Errorf("%q is not a predicate", operand)
}

func parseShuffleMask(operand string) (mask []int, err error) {
	lanes, _ := enclosed(operand, "shufflemask(", ")")
	for _, text := range splitOutside(lanes, ',') {
		lane := -1
		if text != "undef" {
			if lane, err = strconv.Atoi(text); err != nil {
				return nil, err
			}
		}
		mask = append(mask, lane)
	}
	return mask, nil
}

func parseFence(operands []string) (*Access, error) {
	for o := ir.Acquire; o <= ir.SeqCst; o++ {
		if len(operands) == 2 && operands[0] == strconv.Itoa(orderingNumbers[o]) {
			return &Access{Operand: memop.Operand{Ordering: o, SingleThread: operands[1] == "0"}}, nil
		}
	}
	return nil, errExpected("an ordering and a scope")
}
