package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/internal/aliashint"
	"github.com/memfuzz/memfuzz/ir"
)

// aliasHints holds a program to its !tbaa, !alias.scope and !noalias: two accesses that those
// separate may share a byte only if both read it. It marks nothing.
type aliasHints struct {
	shadow
	sites []*hintedSite
	// The clock ticks at each step. A scope holds within one call, from its latest declaration on.
	// LLVM declares none for a loop that it versions, so those hold from the latest comparison of pointers.
	clock, lastPointerTest int
	calls                  []int // when each that has not returned began
	declared               map[*ir.Metadata]int
	separations            map[[2]*ir.Value]separation
}

// hintedSite holds the accesses that one instruction with hints has made.
type hintedSite struct {
	instr    *ir.Value
	bytes    byteSet
	accesses []hintedAccess
}

type hintedAccess struct{ index, time, call int }

// separation says why two instructions are promised not to alias.
type separation struct {
	byType bool
	scopes [][]*ir.Metadata
}

func newAliasHints(m *machine) *aliasHints {
	return &aliasHints{
		shadow: newShadow(m), declared: map[*ir.Metadata]int{}, separations: map[[2]*ir.Value]separation{},
	}
}

func (h *aliasHints) enter(*routine) {
	h.clock++
	h.calls = append(h.calls, h.clock)
}

func (h *aliasHints) leave(reg) { h.calls = h.calls[:len(h.calls)-1] }

func (h *aliasHints) follow(s *step, accesses []Access) {
	h.clock++
	switch {
	case s.op == ir.OpICmp && s.args[0].typ.IsPtr():
		h.lastPointerTest = h.clock
	case s.op == ir.OpAssume && s.instr.Site().Scopes != nil:
		for _, scope := range s.instr.Site().Scopes.Fields {
			h.declared[scope] = h.clock
		}
	case s.op == ir.OpAlloca:
		h.renewSlot(h.m.words[s.dst.at])
	case s.op == ir.OpLifetimeStart:
		h.renewSlot(h.m.words[s.args[0].at])
	case len(accesses) > 0 && s.instr.Attrs != nil && len(s.instr.Attrs.Hints) > 0:
		for i := range accesses {
			h.add(s.instr, hintedAccess{len(h.m.trace) - len(accesses) + i, h.clock, h.calls[len(h.calls)-1]})
		}
	}
}

// renewSlot forgets the accesses to the bytes of a stack slot whose life begins.
func (h *aliasHints) renewSlot(pointer Word) {
	o := &h.m.objects[h.m.origin(pointer)]
	slot := Access{Address: o.from, Size: int(o.to - o.from)}
	for _, site := range h.sites {
		if site.bytes.intersects(&slot) {
			site.accesses = slices.DeleteFunc(site.accesses, func(a hintedAccess) bool {
				return h.m.trace[a.index].overlaps(slot)
			})
		}
	}
}

func (h *aliasHints) add(instr *ir.Value, latest hintedAccess) {
	a := &h.m.trace[latest.index]
	var own *hintedSite
	for _, site := range h.sites {
		if site.instr == instr {
			own = site
		} else if site.bytes.intersects(a) {
			h.compare(site, instr, latest)
		}
	}
	if own == nil {
		own = &hintedSite{instr: instr}
		h.sites = append(h.sites, own)
	}
	own.bytes, own.accesses = own.bytes.with(a.Address, a.end()), append(own.accesses, latest)
}

func (h *aliasHints) compare(site *hintedSite, instr *ir.Value, latest hintedAccess) {
	key := [2]*ir.Value{site.instr, instr}
	apart, isKnown := h.separations[key]
	if !isKnown {
		apart = separation{aliashint.TypesDiffer(site.instr, instr), aliashint.SeparatingScopes(site.instr, instr)}
		h.separations[key] = apart
	}
	if !apart.byType && len(apart.scopes) == 0 {
		return
	}
	b := &h.m.trace[latest.index]
	for _, earlier := range site.accesses {
		a := &h.m.trace[earlier.index]
		if !a.overlaps(*b) || !a.Write && !b.Write {
			continue
		}
		promise := "accesses overlap that !tbaa separates"
		if !apart.byType {
			promise = "accesses overlap that !noalias separates"
			holds := func(scopes []*ir.Metadata) bool { return h.haveHeldSince(scopes, earlier.time) }
			if earlier.call != latest.call || !slices.ContainsFunc(apart.scopes, holds) {
				continue
			}
		}
		shared := byteSet{{max(a.Address, b.Address), min(a.end(), b.end())}}
		if a.Write {
			h.m.breakPromiseAt(latest.index, shared, promise)
		} else {
			h.m.breakPromiseAt(earlier.index, shared, promise)
		}
	}
}

func (h *aliasHints) haveHeldSince(scopes []*ir.Metadata, time int) bool {
	return !slices.ContainsFunc(scopes, func(scope *ir.Metadata) bool {
		return h.declared[scope] > time || h.m.trial != nil && h.lastPointerTest > time &&
			aliashint.IsOfVersionedLoop(scope)
	})
}
