package mir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
)

// No target's calling convention is written down here. llc lists a function's incoming registers in the order of
// its arguments, and a return lists the result's likewise, so it is enough to know how many each value takes.
// Whatever does not add up is unsupported.

var errCallingConvention = fmt.Errorf("the calling convention: %w", ErrUnsupported)

// registersFor returns how many registers carry a value of the IR type t, or 0 if that is not known.
func (p *parser) registersFor(t ir.Type) int {
	layout := p.Func.Target.Layout
	switch {
	case t.IsAggregate(), t.IsScalable(), t.IsVector() && layout.BigEndian:
		return 0
	case !isScalar(t) || t.LaneBits() <= layout.PtrBits:
		return 1
	case t.LaneBits() == 2*layout.PtrBits && !layout.BigEndian:
		return 2
	}
	return 0
}

func (p *parser) copyInstr(def, operand string) error {
	if strings.HasPrefix(def, "$") {
		source, err := parseReg(operand)
		p.outgoing[def] = source
		return err
	}
	dst, err := parseReg(def)
	if err != nil {
		return err
	}
	var source Reg
	switch index, isArgument := strings.CutPrefix(operand, "$arg"); {
	case isArgument:
		n, err := strconv.ParseUint(index, 10, 32)
		p.Emit(Instr{Op: Argument, Imm: ir.U128(n)}, []Reg{dst})
		return err
	case operand[0] == '$':
		source, err = p.incoming(operand, p.Func.Type(dst))
	default:
		source, err = parseReg(operand)
	}
	if err == nil {
		p.Emit(Instr{Op: Copy}, []Reg{dst}, source)
	}
	return err
}

// incoming returns what a physical register holds on entry, as the type t.
func (p *parser) incoming(name string, t ir.Type) (Reg, error) {
	liveIns := p.listing.sections["liveins"]
	position := slices.IndexFunc(liveIns, func(entry string) bool { return field(entry, "reg") == name })
	params, total := p.Func.Source.Params, 0
	argument, piece := -1, 0
	for i, param := range params {
		n := p.registersFor(param.Type)
		if n == 0 || param.Attrs.IsByVal() {
			return NoReg, errCallingConvention
		}
		if position >= total {
			argument, piece = i, position-total
		}
		total += n
	}
	if argument < 0 || total != len(liveIns) || len(p.listing.sections["fixedStack"]) > 0 || p.Block.index != 0 {
		return NoReg, errCallingConvention
	}
	param := params[argument]
	value := p.define(Instr{Op: Argument, Imm: ir.U128(uint64(argument))}, registerType(param.Type))
	if layout := p.Func.Target.Layout; p.registersFor(param.Type) == 2 {
		value = p.define(Instr{Op: Extract, Imm: ir.U128(uint64(piece * layout.PtrBits))}, layout.IntPtr(), value)
	}
	switch have := p.Func.bits(p.Func.Type(value)); {
	case have == p.Func.bits(t):
		return p.Cast(t, value), nil
	case isScalar(param.Type) && isScalar(t) && have < t.LaneBits():
		return p.Compute(extensionOf(param), t, value), nil
	}
	return NoReg, errCallingConvention
}

// extensionOf returns how a caller widens a narrow argument.
func extensionOf(param *ir.Value) Opcode {
	switch {
	case param.Attrs != nil && param.Attrs.SignExt:
		return Like(ir.OpSExt)
	case param.Attrs != nil && param.Attrs.ZeroExt, param.Type == ir.I1:
		return Like(ir.OpZExt)
	}
	return AnyExt
}

func (p *parser) returnInstr(operands []string) error {
	var regs []Reg
	physical := false
	for _, operand := range operands {
		if r, isVirtual := virtualReg(operand); isVirtual {
			regs = append(regs, r)
		} else if r, isSet := p.outgoing[strings.TrimPrefix(operand, "implicit ")]; isSet {
			regs, physical = append(regs, r), true
		}
	}
	switch t := p.Func.Source.Result; {
	case t == ir.Void:
		regs = nil // some targets hand back the pointer to a result in memory
	case physical || len(regs) == 0 && lower.CountParts(t) > 0:
		result, err := p.outgoingResult(t, regs)
		if err != nil {
			return err
		}
		regs = []Reg{result}
	}
	p.Emit(Instr{Op: Return}, nil, regs...)
	return nil
}

// outgoingResult puts a result of the IR type t together from the registers that carry it.
func (p *parser) outgoingResult(t ir.Type, regs []Reg) (Reg, error) {
	if len(regs) == 0 || len(regs) != p.registersFor(t) {
		return NoReg, errCallingConvention
	}
	switch have := p.Func.Type(regs[0]); {
	case len(regs) == 2:
		return p.Compute(MergeValues, t, regs...), nil
	case p.Func.bits(have) == p.Func.bits(t):
		return p.Cast(registerType(t), regs[0]), nil
	case isScalar(t) && isScalar(have) && have.LaneBits() > t.LaneBits():
		return p.Resize(ir.OpZExt, t, regs[0]), nil
	}
	return NoReg, errCallingConvention
}
