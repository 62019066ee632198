package oracle

import (
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// audit checks the memory operand of a step that was given pointer and has just made the last
// n accesses of the trace. It reads the operand's fields alone, and none of memop's derivations.
func (m *machine) audit(s *step, pointer uint64, n int) {
	if s.claim == nil || m.against == nil || m.falseClaim != nil || m.intruder != nil {
		return
	}
	whole := &m.trace[len(m.trace)-n]
	if n > 1 {
		whole = hull(m.trace[len(m.trace)-n:])
	}
	if m.rules == CompilerOutput && whole.stack {
		return // a real compiler lays the stack out in its own way
	}
	var c claimCheck // filled in place, as in record
	c.claim, c.run, c.how, c.pointer, c.access = s.claim, m.against, m.rules, pointer, whole
	rule, falsehood := c.check()
	if falsehood != "" {
		detail := fmt.Sprintf("the memory operand of the %s claims %s", c.run.Outcome.Describe(*whole), falsehood)
		m.falseClaim = &Failure{Rule: rule, Detail: detail}
	}
}

// hull returns the first access, grown to cover the others.
func hull(accesses []Access) *Access {
	whole := accesses[0]
	for _, a := range accesses[1:] {
		from := min(whole.Address, a.Address)
		whole.Address, whole.Size = from, int(max(whole.end(), a.end())-from)
	}
	return &whole
}

type claimCheck struct {
	claim   *memop.Operand
	run     *Run
	how     Rules
	pointer uint64
	access  *Access // all that the operation touched
}

func (c *claimCheck) check() (rule Rule, falsehood string) {
	if falsehood = c.alignment(); falsehood != "" {
		return FalseAlignment, falsehood
	}
	if size := c.claim.Size; size != memop.UnknownSize && (c.access.Address < c.pointer || c.access.end() > c.pointer+uint64(size)) {
		return FalseSize, fmt.Sprintf("a size of %d", size)
	}
	if rule, falsehood = c.base(); falsehood != "" {
		return rule, falsehood
	}
	return FalseFlag, c.flags()
}

func (c *claimCheck) alignment() string {
	offset, baseAlign := uint64(c.claim.Ptr.Offset), uint64(max(1, c.claim.BaseAlign))
	align := (baseAlign | offset) & -(baseAlign | offset)
	switch {
	case c.pointer&(align-1) != 0:
		return fmt.Sprintf("an alignment of %d", align)
	// LLVM often gives the access's alignment as the base's, and then trusts only the former.
	case (c.pointer-offset)&(baseAlign-1) != 0 && c.how != CompilerOutput:
		return fmt.Sprintf("an alignment of %d for its base", baseAlign)
	}
	return ""
}

func (c *claimCheck) base() (Rule, string) {
	ptr := &c.claim.Ptr
	if ptr.Base == nil {
		return "", ""
	}
	seen, known := c.run.findPointer(ptr.Base, c.pointer-uint64(ptr.Offset))
	switch {
	case !known:
		return "", ""
	case seen == nil:
		return FalseBase, fmt.Sprintf("to lie %d bytes from %s", ptr.Offset, nameOf(ptr.Base))
	case c.access.Address < c.pointer:
		return FalseBase, fmt.Sprintf("to touch nothing below %s%+d", nameOf(ptr.Base), ptr.Offset)
	}
	from, to := seen.from, seen.to
	if c.how != SameAtomics && (!c.access.Write || c.access.isAtomic()) {
		block := uint64(max(8, c.claim.BaseAlign))
		from, to = from&^(block-1), alignUp(to, block)
	}
	if c.access.Address < from || c.access.end() > to {
		return FalseBase, "to stay inside the object of " + nameOf(ptr.Base)
	}
	if c.claim.Size != memop.UnknownSize && c.pointer+uint64(c.claim.Size) > to {
		return FalseSize, fmt.Sprintf("a size of %d, more than the object has", c.claim.Size)
	}
	return "", ""
}

func nameOf(v *ir.Value) string {
	switch {
	case v.Global != nil:
		return "@" + v.Global.Name
	case v.Name != "":
		return "%" + v.Name
	}
	return "its base"
}

// findPointer returns the time when a pointer of the original had the given address, or nil.
// known is false if the run gave it no value at all.
func (run *Run) findPointer(v *ir.Value, address uint64) (seen *pointerSeen, known bool) {
	if v.Global != nil {
		globals := &run.program.globals
		i := globals.find(v.Global.Variable())
		if i < 0 || globals.list[i].Address != address {
			return nil, i >= 0
		}
		return &pointerSeen{v, address, address, address + uint64(len(globals.list[i].Bytes))}, true
	}
	for i := range run.pointers {
		if p := &run.pointers[i]; p.value == v {
			if known = true; p.address == address {
				return p, true
			}
		}
	}
	return nil, known && len(run.pointers) < maxTrace
}

func (c *claimCheck) flags() string {
	flags, trace := c.claim.Flags, c.run.Outcome.Trace
	switch {
	case c.access.Read && flags&memop.Load == 0:
		return "not to read"
	case c.access.Write && flags&memop.Store == 0:
		return "not to write"
	case c.how == CompilerOutput:
		return "" // LLVM has more ways to prove the rest than the oracle knows
	case c.run.choosesFrozen:
		return "" // the access may belong to another outcome than the one at hand
	case flags&memop.Dereferenceable != 0 && !c.run.cannotTrap(c.access):
		return "to be dereferenceable"
	case flags&memop.Invariant != 0 && !c.run.neverChanges(c.access):
		return "to be invariant"
	case len(c.claim.Ranges) > 0 && !slices.ContainsFunc(trace, c.hasSameRanges):
		return "a range of values"
	}
	return ""
}

func (c *claimCheck) hasSameRanges(a Access) bool {
	return c.access.sameShape(a) && a.Instr != nil && a.Instr.Attrs != nil && slices.Equal(a.Instr.Attrs.Ranges, c.claim.Ranges)
}

// cannotTrap reports whether the original states that an access's bytes exist, whatever the input.
func (run *Run) cannotTrap(a *Access) bool {
	if _, _, inInput := run.Input.Locate(a.Address); !inInput {
		return true
	}
	var stated byteSet
	for _, p := range run.pointers {
		if attrs := p.value.Attrs; attrs != nil && attrs.Dereferenceable > 0 {
			stated = stated.with(p.address, p.address+uint64(attrs.Dereferenceable))
		}
	}
	_, outside := stated.firstOutside(a)
	return !outside
}

// neverChanges reports whether the original states that an access's bytes are constant.
func (run *Run) neverChanges(a *Access) bool {
	stated := bytesOf(run.Outcome.Trace, (*Access).isInvariant)
	for _, g := range run.program.globals.list {
		if g.variable.Constant {
			stated = stated.with(g.Address, g.Address+uint64(len(g.Bytes)))
		}
	}
	_, outside := stated.firstOutside(a)
	return !outside
}
