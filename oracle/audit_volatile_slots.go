package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
)

// findLostVolatile looks for a stack slot whose volatile loads, or stores, the selected instructions move too few bytes for.
// The trace of machine code leaves the stack out, so nothing else would miss them.
func (a *selectionAudit) findLostVolatile() *Failure {
	seen, owed := map[*ir.Value]bool{}, [2]map[*ir.Value]int{{}, {}} // by direction and alloca
	for _, access := range a.run.Outcome.Trace {
		v := access.Instr
		if !access.stack || !access.Volatile || access.isAtomic() || isBulk(&access) || seen[v] {
			continue
		}
		seen[v] = true
		isOwn := slices.ContainsFunc(a.selected.Source.Blocks, func(b *ir.Block) bool { return slices.Contains(b.Instrs, v) })
		slot, isListed := a.slotAt(access.Address)
		if !isOwn || !isListed {
			continue
		}
		size, d := access.Size, direction(&access)
		if t := v.AccessType(); t.IsAggregate() || t.IsScalable() {
			size = min(size, 1) // padding need not be moved, and an operand gives the size for the shortest vectors
		}
		if owed[d][slot.value] += size; !a.claimsReach(owed[d][slot.value], &access, slot) {
			verb := []string{"read", "write"}[d]
			return &Failure{
				Rule: VolatileChanged, Detail: "a volatile " + verb + " of a stack slot is missing after instruction selection, or a part of it",
			}
		}
	}
	return nil
}

// claimsReach reports whether the claims that may be those of an access to a slot have that many bytes between them.
func (a *selectionAudit) claimsReach(bytes int, access *Access, slot pointerSeen) bool {
	for i := range a.selected.Claims {
		switch c := &a.selected.Claims[i]; {
		case !a.mayMake(c, access, slot):
		case c.Size == memop.UnknownSize:
			return true
		default:
			bytes -= c.Size
		}
	}
	return bytes <= 0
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
