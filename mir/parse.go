package mir

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// maxRegs bounds the register numbers of a listing.
const maxRegs = 1 << 20

// Parse reads and verifies a listing of generic machine IR that stands for source: for llc's output, the function
// of that name in the File's IR. Flags and hints that promise something about a value are dropped.
// The error wraps ErrUnsupported for an opcode of the target's, a call, or arguments that are not simply in registers.
func (l *Listing) Parse(source *ir.Func, t target.Target) (*Func, error) {
	f, err := l.parse(source, t)
	if err != nil {
		return nil, fmt.Errorf("@%s: %w", l.Name, err)
	}
	return f, nil
}

func (l *Listing) parse(source *ir.Func, t target.Target) (*Func, error) {
	names, err := l.scope(source)
	if err != nil {
		return nil, err
	}
	p := parser{Builder: Builder{Func: newFunc(source, t)}, scope: names, listing: l, blocks: map[string]*Block{}}
	p.Func.Frame = names.frame
	statements := l.statements()
	// Blocks and registers may be used before the line that defines them.
	for _, step := range []func(*statement) error{p.declare, p.statement} {
		for i := range statements {
			if err := step(&statements[i]); err != nil {
				return nil, fmt.Errorf("line %d: %w", statements[i].line, err)
			}
		}
	}
	p.endBlock(nil)
	if p.err != nil {
		return nil, p.err
	}
	return p.Func, Verify(p.Func)
}

// statement is a line of a body: a block's label, or an instruction.
type statement struct {
	line                             int
	label                            string
	defs, opcode, operands, accesses string
}

func (l *Listing) statements() []statement {
	statements := make([]statement, 0, strings.Count(l.body, "\n"))
	line := l.bodyLine
	for text := range strings.Lines(l.body) {
		line++
		s := statement{line: line}
		switch text = strings.TrimSpace(text); {
		case text == "", text[0] == ';', strings.HasPrefix(text, "liveins:"), strings.HasPrefix(text, "DBG_"):
			continue
		case strings.HasPrefix(text, "bb."):
			s.label = strings.TrimSuffix(text, ":")
		default:
			s.readInstruction(text)
		}
		statements = append(statements, s)
	}
	return statements
}

func (s *statement) readInstruction(text string) {
	text, s.accesses, _ = strings.Cut(text, " :: ")
	if defs, rest, hasDefs := strings.Cut(text, " = "); hasDefs {
		s.defs, text = defs, rest
	}
	text, _, _ = strings.Cut(text, " debug-location ")
	// Flags, such as nuw, are the words in lower case before the opcode.
	for s.opcode, s.operands, _ = strings.Cut(text, " "); s.operands != "" && s.opcode == strings.ToLower(s.opcode) && !strings.HasSuffix(s.opcode, ":"); {
		s.opcode, s.operands, _ = strings.Cut(s.operands, " ")
	}
}

// blockNumber returns the 3 of a label or operand such as "bb.3.exit".
func blockNumber(text string) string {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "%"), "bb.")
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}

type parser struct {
	Builder
	*scope
	listing *Listing
	blocks  map[string]*Block
	// branch is a G_BRCOND that waits to learn where it goes otherwise.
	branch *Instr
	// deadEnd tells that the current block is stated to have no successor.
	deadEnd bool
	// outgoing holds what was last copied to each physical register.
	outgoing map[string]Reg
	// bfloats are the registers whose type in the listing is bf16, or a vector of it.
	bfloats []Reg
}

func (p *parser) declare(s *statement) error {
	if s.label != "" {
		p.blocks[blockNumber(s.label)] = p.Func.AddBlock()
	}
	for _, def := range splitOutside(s.defs, ',') {
		if def[0] == '$' {
			continue
		}
		open := strings.IndexByte(def, '(')
		if open < 0 {
			return fmt.Errorf("a register without a type: %w", ErrUnsupported)
		}
		r, err := parseReg(def)
		if err != nil {
			return err
		}
		t, err := parseType(strings.TrimSuffix(def[open+1:], ")"))
		if err != nil {
			return err
		}
		if t.IsScalable() {
			return fmt.Errorf("a scalable vector: %w", ErrUnsupported)
		}
		for int(r) >= p.Func.NumRegs() {
			p.Func.NewReg(ir.Void)
		}
		p.Func.regs[r].typ = t
		if strings.Contains(def[open:], "bf16") {
			p.bfloats = append(p.bfloats, r)
		}
	}
	return nil
}

// parseReg reads a virtual register, passing over words such as "killed" before it, and its class and type after it.
func parseReg(text string) (Reg, error) {
	_, number, _ := strings.Cut(text, "%")
	if end := strings.IndexAny(number, ":("); end >= 0 {
		number = number[:end]
	}
	n, err := strconv.Atoi(number)
	if err != nil || n < 0 || n >= maxRegs {
		return NoReg, fmt.Errorf("%q is not a virtual register", text)
	}
	return Reg(n), nil
}

func parseRegs(operands []string) (regs []Reg, err error) {
	regs = make([]Reg, len(operands))
	for i, operand := range operands {
		if regs[i], err = parseReg(operand); err != nil {
			return nil, err
		}
	}
	return regs, nil
}

func (p *parser) statement(s *statement) error {
	var err error
	switch {
	case s.label != "":
		next := p.blocks[blockNumber(s.label)]
		p.endBlock(next)
		p.Block, p.deadEnd, p.outgoing = next, false, map[string]Reg{}
	case p.Block == nil:
		err = errExpected("a block's label")
	case s.opcode == "successors:":
		p.deadEnd = s.operands == ""
	default:
		err = p.instruction(s, splitOutside(s.operands, ','))
	}
	if err != nil {
		return err
	}
	return p.err
}

// endBlock spells out the jump of a block that falls through to next, which is nil after the last.
func (p *parser) endBlock(next *Block) {
	switch b := p.Block; {
	case b == nil, len(b.Instrs) > 0 && b.Terminator().Op.IsTerminator():
	case next != nil && !p.deadEnd:
		p.jump(next)
	case p.branch != nil:
		p.err = errors.New("G_BRCOND has no block to fall through to")
	default:
		p.Emit(Instr{Op: Unreachable}, nil)
	}
}

func (p *parser) jump(to *Block) {
	if p.branch == nil {
		p.Br(to)
		return
	}
	p.BrCond(p.branch.Uses[0], p.branch.Targets[0], to)
	p.branch = nil
}
