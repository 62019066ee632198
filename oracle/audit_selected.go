package oracle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
)

// lastReleaseWithForwardSize is the last LLVM in which an unknown size still promises no access below the base.
const lastReleaseWithForwardSize = 18

// Audit checks the memory operands that instruction selection left in the reference's own function.
// The target's instructions cannot be run, so an operand is held against what the IR did: the address that
// its base had, and the bytes touched there. Audit also counts the operands that it could not so tie to an address,
// leaving out those for the compiler's own memory, such as spill slots and constant pools.
//
// Not for users: it is exported for memfuzz's own packages.
func (r *Reference) Audit(selected *mir.Selection) (failure *Failure, untied int) {
	a := selectionAudit{selected: selected, tied: make([]bool, len(selected.Claims))}
	for i := range r.runs {
		if r.runs[i].Outcome.Exited {
			continue // it has left some blocks in the middle
		}
		a.start(r.runs[i].complete())
		if failure = cmp.Or(a.findLostVolatile(), a.checkBased(), a.checkBaseless()); failure != nil {
			failure = a.run.blame(failure, nil)
			break
		}
	}
	for i, c := range selected.Claims {
		if ownMemory := c.Ptr.Base == nil && (c.Ptr.Kind == memop.StackSlot || c.Ptr.Kind == memop.ConstantPool); !a.tied[i] && !ownMemory {
			untied++
		}
	}
	return failure, untied
}

type selectionAudit struct {
	selected *mir.Selection
	tied     []bool // for each claim, over all runs

	run *Run
	// ran holds the blocks that made an access in this run. The claims of any other may rest on its conditions.
	ran map[*ir.Block]bool
	// claimed holds the bytes that stores with a known base may write.
	claimed byteSet
}

func (a *selectionAudit) start(run *Run) {
	a.run, a.claimed = run, nil
	source := a.selected.Source
	a.ran = map[*ir.Block]bool{source.Blocks[0]: true}
	if len(source.Blocks) == 1 {
		return
	}
	accessed := map[*ir.Value]bool{}
	for _, access := range run.Outcome.Trace {
		accessed[access.Instr] = true
	}
	for _, b := range source.Blocks[1:] {
		a.ran[b] = slices.ContainsFunc(b.Instrs, func(v *ir.Value) bool { return accessed[v] })
	}
}

func claimFailure(c *mir.Claim, rule Rule, falsehood string) *Failure {
	return &Failure{Rule: rule, Detail: fmt.Sprintf("the memory operand %s of %s claims %s", c.Text, c.Opcode, falsehood)}
}

// claimedAlign is the alignment of the access itself. That of the base is not audited, as for generic machine IR.
func claimedAlign(c *mir.Claim) uint64 {
	both := uint64(c.BaseAlign) | uint64(c.Ptr.Offset)
	return both & -both
}

// checkBased checks the claims whose base is a value of the IR. In a loop the base has
// several values, of which only some may reach the instruction, so one that fits is enough.
func (a *selectionAudit) checkBased() *Failure {
	for i := range a.selected.Claims {
		c := &a.selected.Claims[i]
		if c.Ptr.Base == nil {
			continue
		}
		if !c.Has(memop.Store) && isPrefetched(c) {
			a.tied[i] = true
			continue
		}
		var failure *Failure
		fits := false
		for _, base := range a.run.valuesOf(c.Ptr.Base) {
			a.noteStore(c, base)
			if fits || !a.ran[c.Block] {
				continue
			}
			rule, falsehood, tied := a.checkAt(c, base)
			a.tied[i] = a.tied[i] || tied
			if fits = falsehood == ""; !fits && failure == nil {
				failure = claimFailure(c, rule, falsehood)
			}
		}
		if !fits && failure != nil {
			return failure
		}
	}
	return nil
}

// isPrefetched reports whether a claim may be that of a prefetch, which touches nothing and may point anywhere.
func isPrefetched(c *mir.Claim) bool {
	return slices.ContainsFunc(c.Block.Instrs, func(v *ir.Value) bool {
		if v.Op != ir.OpCall || v.Callee.Intrinsic() != "prefetch" || len(v.Args) == 0 {
			return false
		}
		return v.Args[0] == c.Ptr.Base || c.Ptr.Base.Global != nil && v.Args[0].Global == c.Ptr.Base.Global
	})
}

func (a *selectionAudit) noteStore(c *mir.Claim, base pointerSeen) {
	switch address := a.run.offset(base, c); {
	case !c.Has(memop.Store):
	case c.Size == memop.UnknownSize:
		a.claimed = a.claimed.with(base.from, base.to)
	default:
		a.claimed = a.claimed.with(address, address+uint64(c.Size))
	}
}

func (run *Run) offset(base pointerSeen, c *mir.Claim) uint64 {
	return (base.address + uint64(c.Ptr.Offset)) & ir.Ones(run.program.target.Layout.PtrBits).Lo
}

// valuesOf returns the values that a pointer of the IR had in this run.
func (run *Run) valuesOf(v *ir.Value) (values []pointerSeen) {
	if v.Global != nil {
		globals := &run.program.globals
		if i := globals.find(v.Global.Variable()); i >= 0 {
			g := globals.list[i]
			values = append(values, pointerSeen{v, g.Address, g.Address, g.Address + uint64(len(g.Bytes))})
		}
		return values
	}
	if len(run.pointers) >= maxTrace {
		return nil // the record is cut short
	}
	for _, p := range run.pointers {
		if p.value == v {
			values = append(values, p)
		}
	}
	return values
}

// checkAt checks a claim, given one value of its base.
func (a *selectionAudit) checkAt(c *mir.Claim, base pointerSeen) (rule Rule, falsehood string, tied bool) {
	outcome := a.run.Outcome
	address := a.run.offset(base, c)
	place := outcome.Place(address)
	masked, active := a.maskedUses(c)
	if masked && len(active) == 0 || !masked && c.Size == memop.UnknownSize {
		return "", "", false // with no active lane the pointer may be anything
	}
	if !a.canAlign(address, base, claimedAlign(c)) {
		return FalseAlignment, fmt.Sprintf("an alignment of %d for %s", claimedAlign(c), place), true
	}
	if c.Size == memop.UnknownSize {
		below := slices.IndexFunc(active, func(lane Access) bool { return lane.Address < base.address })
		if below >= 0 && a.run.program.target.Release <= lastReleaseWithForwardSize && len(a.run.valuesOf(c.Ptr.Base)) == 1 {
			return FalseBase, fmt.Sprintf("to touch nothing below %s, but there is a %s", place, outcome.Describe(active[below])), true
		}
		return "", "", true
	}
	claimed := Access{Address: address, Size: c.Size}
	if !masked && !slices.ContainsFunc(outcome.Trace, claimed.overlaps) {
		return FalseBase, fmt.Sprintf("bytes at %s, which the program does not touch", place), true
	}
	end := base.to
	if !c.Has(memop.Store) || c.IsAtomic() {
		// A load may take in the rest of its aligned block.
		end = address + alignUp(base.to-address, claimedAlign(c))
	}
	if address < base.from || claimed.end() > end {
		return FalseSize, fmt.Sprintf("%d bytes at %s, more than the object of %s has", c.Size, place, nameOf(c.Ptr.Base)), true
	}
	return "", "", true
}

// maskedUses reports whether a claim may come from a masked or VP operation, with the active lanes of those it may come from.
func (a *selectionAudit) maskedUses(c *mir.Claim) (masked bool, active []Access) {
	isUse := func(v *ir.Value) bool {
		if v == nil || !v.Op.IsMasked() || v.Op.IsStore() != c.Has(memop.Store) {
			return false
		}
		return v.Pointer() == c.Ptr.Base || c.Ptr.Base.Global != nil && v.Pointer().Global == c.Ptr.Base.Global
	}
	if !slices.ContainsFunc(c.Block.Instrs, isUse) {
		return false, nil
	}
	for _, access := range a.run.Outcome.Trace {
		if isUse(access.Instr) {
			active = append(active, access)
		}
	}
	return true, active
}

// canAlign reports whether an address has an alignment once llc has placed its object:
// it may align a stack slot, or a global that states no alignment, more than the oracle does.
func (a *selectionAudit) canAlign(address uint64, base pointerSeen, align uint64) bool {
	if address%align == 0 {
		return true
	}
	if (address-base.from)%align != 0 {
		return false
	}
	for _, slot := range a.selected.Frame {
		if slot.Alloca != nil && slices.ContainsFunc(a.run.valuesOf(slot.Alloca), func(p pointerSeen) bool { return p.address == base.from }) {
			return uint64(slot.Align) >= align
		}
	}
	for _, g := range a.run.program.globals.list {
		if g.Address == base.from {
			return g.variable.Align == 0
		}
	}
	_, _, isInput := a.run.Input.Locate(base.from)
	return !isInput // a slot that the listing does not name
}

// checkBaseless ties stores that name no base by elimination. A byte that the program changes, and that no store
// with a base claims, is written by one of them. If the size and alignment of each rule that out, one of them lies.
func (a *selectionAudit) checkBaseless() *Failure {
	var suspects []int
	for i := range a.selected.Claims {
		switch c := &a.selected.Claims[i]; {
		case !c.Has(memop.Store) || c.Ptr.Base != nil || c.Ptr.Kind == memop.StackSlot:
		case c.Size == memop.UnknownSize:
			return nil
		default:
			suspects = append(suspects, i)
		}
	}
	if len(suspects) == 0 || a.selected.HasCalls {
		return nil
	}
	for _, address := range a.unclaimedChanges() {
		writer := slices.IndexFunc(suspects, func(i int) bool {
			c := &a.selected.Claims[i]
			return address%claimedAlign(c) < uint64(c.Size)
		})
		if writer < 0 {
			c := &a.selected.Claims[suspects[0]]
			return claimFailure(c, FalseAlignment, fmt.Sprintf("an alignment of %d, which leaves no store that can write %s",
				claimedAlign(c), a.run.Outcome.Place(address)))
		}
		a.tied[suspects[writer]] = true
	}
	return nil
}

// unclaimedChanges returns the bytes of the input that ordinary stores change, and that no claim with a base covers.
// Other operations may be selected into instructions that have no memory operand.
func (a *selectionAudit) unclaimedChanges() (addresses []uint64) {
	otherwise := bytesOf(a.run.Outcome.Trace, func(w *Access) bool {
		return w.Write && (w.Instr == nil || w.Instr.Op != ir.OpStore || w.isAtomic())
	})
	for i, initial := range a.run.Input.Objects {
		final := a.run.Outcome.Memory[i]
		for at, was := range initial {
			address := final.Address + uint64(at)
			if final.Bytes[at] != was && final.byteAt(at).isKnown() && !a.claimed.has(address) && !otherwise.has(address) {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}
