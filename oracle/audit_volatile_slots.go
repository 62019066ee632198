package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
)

// findLostVolatile looks for a volatile load or store of a stack slot that no selected instruction can be making.
// The trace of machine code leaves the stack out, so nothing else would miss it.
func (a *selectionAudit) findLostVolatile() *Failure {
	seen := map[*ir.Value]bool{}
	for _, access := range a.run.Outcome.Trace {
		v := access.Instr
		if !access.stack || !access.Volatile || access.isAtomic() || isBulk(&access) || access.Size == 0 || seen[v] {
			continue
		}
		seen[v] = true
		isOwn := slices.ContainsFunc(a.selected.Source.Blocks, func(b *ir.Block) bool { return slices.Contains(b.Instrs, v) })
		slot, isListed := a.slotAt(access.Address)
		if isOwn && isListed && !slices.ContainsFunc(a.selected.Claims, func(c mir.Claim) bool { return a.mayMake(&c, &access, slot) }) {
			verb := "read"
			if access.Write {
				verb = "write"
			}
			return &Failure{Rule: VolatileChanged, Detail: "a volatile " + verb + " of a stack slot is missing after instruction selection"}
		}
	}
	return nil
}

// slotAt returns the slot of fixed size that holds an address, if every instruction that reaches it has a memory operand.
func (a *selectionAudit) slotAt(address uint64) (pointerSeen, bool) {
	for _, slot := range a.selected.Frame {
		if slot.Alloca == nil || slot.Size == 0 || a.selected.AddressTaken[slot.Alloca] {
			continue
		}
		for _, p := range a.run.valuesOf(slot.Alloca) {
			if p.from <= address && address < p.to {
				return p, true
			}
		}
	}
	return pointerSeen{}, false
}

// mayMake reports whether a claim may be that of an access to a slot. It need not say that it is volatile.
func (a *selectionAudit) mayMake(c *mir.Claim, access *Access, slot pointerSeen) bool {
	if access.Write && !c.Has(memop.Store) || access.Read && !c.Has(memop.Load) {
		return false
	}
	if c.Ptr.Base == nil {
		return true
	}
	bases := a.run.valuesOf(c.Ptr.Base)
	return len(bases) == 0 || slices.ContainsFunc(bases, func(base pointerSeen) bool { return base.from == slot.from })
}
