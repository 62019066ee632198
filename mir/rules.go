package mir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
)

// An operandRule checks an instruction that has the right number of registers, each of a valid type.
// The builder and the verifier share these rules.
type operandRule func(f *Func, in *Instr) error

func (f *Func) checkOperands(in *Instr) error {
	if opcodes[in.Op].rule == nil {
		return errors.New("there is no such opcode")
	}
	info := &opcodes[in.Op]
	if info.defs != many && len(in.Defs) != info.defs || info.uses != many && len(in.Uses) != info.uses {
		return fmt.Errorf("%d results and %d operands are the wrong number", len(in.Defs), len(in.Uses))
	}
	for _, regs := range [...][]Reg{in.Defs, in.Uses} {
		for _, r := range regs {
			if !isRegisterType(f.Type(r)) {
				return fmt.Errorf("%%%d is not a register of scalar, pointer or fixed vector type", r)
			}
		}
	}
	// Passes find accesses and edges by these fields alone.
	if (in.Mem != nil || in.From != nil) && !in.Op.takesMemoryOperand() {
		return errors.New("it takes no memory operand")
	}
	if len(in.Targets) > 0 && in.Op != Phi && in.Op != Br && in.Op != BrCond {
		return errors.New("it takes no block")
	}
	return info.rule(f, in)
}

func require(ok bool, rule string) error {
	if ok {
		return nil
	}
	return errors.New(rule)
}

func (f *Func) result(in *Instr) ir.Type { return f.Type(in.Defs[0]) }

func (f *Func) operand(in *Instr, i int) ir.Type { return f.Type(in.Uses[i]) }

func (f *Func) bits(t ir.Type) int { return t.Lanes() * f.laneBits(t) }

func (f *Func) laneBits(t ir.Type) int { return f.Target.Layout.LaneBits(t) }

func (f *Func) allAre(t ir.Type, regs []Reg) bool {
	for _, r := range regs {
		if f.regs[r].typ != t {
			return false
		}
	}
	return true
}

func sameTypes(f *Func, in *Instr) error {
	return require(f.allAre(f.result(in), in.Uses), "the result and the operands must have one type")
}

func sameIntegers(f *Func, in *Instr) error {
	if !f.result(in).IsInt() {
		return errors.New("the result must not be a pointer")
	}
	return sameTypes(f, in)
}

func sameFloats(f *Func, in *Instr) error {
	if FloatType(f.result(in)) == ir.Void {
		return errors.New("no float has the result's width")
	}
	return sameTypes(f, in)
}

func swapsBytes(f *Func, in *Instr) error {
	if f.result(in).LaneBits()%16 != 0 {
		return errors.New("the number of bytes must be even")
	}
	return sameIntegers(f, in)
}

func shifts(f *Func, in *Instr) error {
	t, last := f.result(in), len(in.Uses)-1
	amount := f.operand(in, last)
	return require(t.IsInt() && f.allAre(t, in.Uses[:last]) && amount.IsInt() && sameShape(t, amount),
		"the value must have the result's type, and the amount its shape")
}

func extractsField(f *Func, in *Instr) error {
	t := f.result(in)
	return require(isScalar(t) && f.operand(in, 0) == t && isScalar(f.operand(in, 1)) && isScalar(f.operand(in, 2)),
		"the operands must be scalars, the first of the result's type")
}

func extendsInRegister(f *Func, in *Instr) error {
	if in.Imm.Lo == 0 || in.Imm.Lo >= uint64(f.result(in).LaneBits()) {
		return errors.New("the width must be above 0 and below the register's")
	}
	return sameIntegers(f, in)
}

func carries(f *Func, in *Instr) error {
	t, carry := f.result(in), f.Type(in.Defs[1])
	return require(t.IsInt() && f.allAre(t, in.Uses[:2]) && carry.IsInt() && sameShape(t, carry) && f.allAre(carry, in.Uses[2:]),
		"the addends must have the result's type, and the carries its shape")
}

func compares(f *Func, in *Instr) error {
	t, isFloat := f.operand(in, 0), in.Op == Like(ir.OpFCmp)
	if in.Pred > ir.SLE || isFloat != (in.Pred <= ir.FTrue) || isFloat && FloatType(t) == ir.Void {
		return errors.New("the predicate does not suit the opcode and its operands")
	}
	return require(f.operand(in, 1) == t && f.result(in).IsInt() && sameShape(t, f.result(in)),
		"the operands must have one type, and the result their shape")
}

func converts(f *Func, in *Instr) error {
	to, from, op := f.result(in), f.operand(in, 0), in.Op.IR()
	if !sameShape(to, from) || to.IsPtr() != (op == ir.OpIntToPtr) || from.IsPtr() != (op == ir.OpPtrToInt) {
		return errors.New("the operand or the result is of the wrong kind or shape")
	}
	switch {
	case op.ReadsFloat() && FloatType(from) == ir.Void, op.GivesFloat() && FloatType(to) == ir.Void:
		return errors.New("no float has that width")
	case op == ir.OpTrunc, op == ir.OpFPTrunc:
		return require(to.LaneBits() < from.LaneBits(), "the result must be narrower")
	case op == ir.OpZExt, op == ir.OpSExt, op == ir.OpFPExt, in.Op == AnyExt:
		return require(to.LaneBits() > from.LaneBits(), "the result must be wider")
	}
	return nil
}

func keepsSize(f *Func, in *Instr) error {
	return require(f.bits(f.result(in)) == f.bits(f.operand(in, 0)), "the result must have the operand's size")
}

func selects(f *Func, in *Instr) error {
	t, condition := f.result(in), f.operand(in, 0)
	return require(f.allAre(t, in.Uses[1:]) && (isScalar(condition) || condition.IsInt() && sameShape(t, condition)),
		"both arms must have the result's type, and the condition must be a scalar or have its shape")
}

func extractsLane(f *Func, in *Instr) error {
	vector := f.operand(in, 0)
	return require(vector.IsVector() && vector.Lane() == f.result(in) && isScalar(f.operand(in, 1)),
		"it takes a vector of the result's type and a scalar index")
}

func insertsLane(f *Func, in *Instr) error {
	t := f.result(in)
	return require(t.IsVector() && f.operand(in, 0) == t && f.operand(in, 1) == t.Lane() && isScalar(f.operand(in, 2)),
		"it takes a vector of the result's type, one lane and a scalar index")
}

func movesPointer(f *Func, in *Instr) error {
	t := f.result(in)
	return require(t.IsPtr() && f.operand(in, 0) == t && f.operand(in, 1) == t.WithLane(ir.Int(f.laneBits(t))),
		"it takes a pointer of the result's type and an integer as wide")
}

func namesArgument(f *Func, in *Instr) error {
	params := f.Source.Params
	// Without an aggregate, parts are parameters.
	if i := in.Imm.Lo; i < uint64(len(params)) && !slices.ContainsFunc(params[:i+1], isAggregate) {
		return require(registerType(params[i].Type) == f.result(in), "the result must have the argument's type")
	}
	var parts []lower.Part
	for _, p := range params {
		parts = append(parts, f.parts(p.Type)...)
	}
	return require(in.Imm.Lo < uint64(len(parts)) && parts[in.Imm.Lo].Type == f.result(in), "there is no such argument of the result's type")
}

func isAggregate(v *ir.Value) bool { return v.Type.IsAggregate() }

func fitsConstant(f *Func, in *Instr) error {
	t := f.result(in)
	return require(!t.IsVector() && in.Imm.Len() <= f.laneBits(t), "the result must be a scalar or pointer that holds the constant")
}

func namesObject(f *Func, in *Instr) error {
	if in.Op == FrameIndex && in.Imm.Lo >= uint64(len(f.Frame)) || in.Op == GlobalValue && in.Global == nil {
		return errors.New("there is no such object")
	}
	return require(isPointer(f.result(in)), "the result must be a pointer")
}

// tile reports whether pieces of one type make up whole exactly.
func (f *Func) tile(whole ir.Type, pieces []Reg) bool {
	return len(pieces) > 1 && f.allAre(f.Type(pieces[0]), pieces) && len(pieces)*f.bits(f.Type(pieces[0])) == f.bits(whole)
}

func joins(f *Func, in *Instr) error {
	t, ofVectors := f.result(in), in.Op == ConcatVectors
	if !f.tile(t, in.Uses) {
		return errors.New("two or more operands of one type must add up to the result")
	}
	piece := f.operand(in, 0)
	return require(t.IsVector() == ofVectors && piece.IsVector() == ofVectors && (!ofVectors || piece.Lane() == t.Lane()),
		"the operands and the result are of the wrong kind")
}

func splits(f *Func, in *Instr) error {
	return require(f.tile(f.operand(in, 0), in.Defs), "two or more results of one type must add up to the operand")
}

func holdsPiece(f *Func, in *Instr) error {
	whole, piece := f.operand(in, 0), f.result(in)
	if in.Op == Insert {
		if piece != whole {
			return errors.New("the result must have the first operand's type")
		}
		piece = f.operand(in, 1)
	}
	spare := f.bits(whole) - f.bits(piece)
	return require(spare >= 0 && in.Imm.Lo <= uint64(spare), "the piece must lie inside the register")
}

func buildsVector(f *Func, in *Instr) error {
	t := f.result(in)
	if !t.IsVector() || len(in.Uses) != t.Lanes() {
		return errors.New("it takes one operand for each lane of the result")
	}
	lane := f.operand(in, 0)
	return require(f.allAre(lane, in.Uses) && (lane == t.Lane() || t.IsInt() && isScalar(lane) && lane.LaneBits() > t.LaneBits()),
		"the operands must have one type, no narrower than a lane")
}

func shuffles(f *Func, in *Instr) error {
	t, source := f.result(in), f.operand(in, 0)
	return require(f.operand(in, 1) == source && source.Lane() == t.Lane() && len(in.Mask) == t.Lanes() && slices.Max(in.Mask) < 2*source.Lanes(),
		"the mask must choose each lane of the result from two operands of one type")
}

func branches(f *Func, in *Instr) error {
	if in.Op == BrCond {
		return require(isScalar(f.operand(in, 0)) && len(in.Targets) == 2, "it takes a scalar condition and two blocks")
	}
	return require(in.Op == Unreachable || len(in.Targets) == 1, "the number of blocks is wrong")
}

func returns(f *Func, in *Instr) error {
	return require(slices.EqualFunc(in.Uses, f.parts(f.Source.Result), func(r Reg, p lower.Part) bool { return f.Type(r) == p.Type }),
		"the operands must be the parts of the function's result")
}
