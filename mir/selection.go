package mir

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// Selection is what can be read of a function after instruction selection
// without knowing the target's instructions: its frame and its memory operands.
//
// Not for users: it is exported for memfuzz's own packages.
type Selection struct {
	Source *ir.Func
	Frame  []Slot
	Claims []Claim
	// HasCalls tells that some accesses may be made by a routine, and have no operand.
	HasCalls bool
	// AddressTaken holds the allocas whose slots are named by an instruction without a memory operand, other than a lifetime's.
	AddressTaken map[*ir.Value]bool
}

// Claim is a memory operand of a selected instruction.
//
// Not for users: it is exported for memfuzz's own packages.
type Claim struct {
	memop.Operand
	// Block is the block of the source that the instruction was selected from, or nil if llc does not say.
	Block *ir.Block
	// Opcode and Text are as llc prints the instruction's name and its operands after "::".
	Opcode, Text string
}

var slotOperand = regexp.MustCompile(`%stack\.\d+`)

// Selection reads a listing of any stage. Source is as for Parse.
//
// Not for users: it is exported for memfuzz's own packages.
func (l *Listing) Selection(source *ir.Func, layout ir.Layout) (*Selection, error) {
	names, err := l.scope(source)
	if err != nil {
		return nil, fmt.Errorf("@%s: %w", l.Name, err)
	}
	selection := &Selection{Source: source, Frame: names.frame, AddressTaken: map[*ir.Value]bool{}}
	blocks := map[string]*ir.Block{}
	for _, b := range source.Blocks {
		blocks[b.Name] = b
	}
	var block *ir.Block
	for i, s := range l.statements() {
		if s.label != "" {
			name := sourceBlockName(s.label)
			if i == 0 {
				blocks[name] = source.Blocks[0] // which often has no name in the IR
			}
			if block = blocks[name]; name == "" && i > 0 {
				block = nil
			}
		}
		selection.HasCalls = selection.HasCalls || strings.HasPrefix(s.opcode, "ADJCALLSTACK") || strings.Contains(s.operands, "csr_")
		accesses, err := names.parseAccesses(s.accesses, layout)
		if err != nil {
			return nil, fmt.Errorf("@%s: line %d: %w", l.Name, s.line, err)
		}
		if len(accesses) == 0 && !strings.HasPrefix(s.opcode, "LIFETIME_") {
			for _, operand := range slotOperand.FindAllString(s.operands, -1) {
				if i, ok := names.slot(operand); ok {
					selection.AddressTaken[names.frame[i].Alloca] = true
				}
			}
		}
		for _, m := range accesses {
			selection.Claims = append(selection.Claims, Claim{m.Operand, block, s.opcode, s.accesses})
		}
	}
	return selection, nil
}

// sourceBlockName returns the IR block that a label such as "bb.2.exit (align 16)" or "bb.0 (%ir-block.4)" names.
func sourceBlockName(label string) string {
	head, attributes, _ := strings.Cut(label, " (")
	for _, attribute := range splitOutside(strings.TrimSuffix(attributes, ")"), ',') {
		if name, ok := strings.CutPrefix(attribute, "%ir-block."); ok {
			return unquoteName(name)
		}
	}
	_, name, _ := strings.Cut(strings.TrimPrefix(head, "bb."), ".")
	return name
}
