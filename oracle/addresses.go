package oracle

import (
	"math"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

const dependsOnAddress = "depends on the address of a global or a stack slot"

// placedAddresses follows the values that are not the same on a real machine, above all the addresses of globals
// and stack slots, which the linker and llc decide. It stops a run whose course depends on one; see finish for
// those in the outcome. A positive mark says that a value is the address of that object, counted
// from 1, plus a number that is the same everywhere. A mixed value may be anything on a real machine.
type placedAddresses struct {
	shadow
	lifetimes map[mark]lifetime // the latest of each stack slot that has had one
	clock     int
}

// lifetime is a span of a clock that ticks whenever one starts or ends.
type lifetime struct{ start, end int }

// linkedWord is a constant word that holds an address in a global.
type linkedWord struct {
	at     int32
	global int
}

// linkedBytes is a part of an initializer that holds such words.
type linkedBytes struct {
	value   reg
	address uint64
}

func newPlacedAddresses(m *machine) *placedAddresses {
	p := &placedAddresses{shadow: newShadow(m), lifetimes: map[mark]lifetime{}}
	for _, w := range m.globals.linkedWords {
		p.words[w.at] = mark(len(m.input.Objects) + w.global + 1)
	}
	for _, b := range m.globals.linkedBytes {
		p.store(b.value, b.address)
	}
	p.markInput()
	return p
}

// mayExposeAddresses reports whether the program has objects of its own, and a way to turn a pointer into data.
func (p *Program) mayExposeAddresses() bool {
	owns, exposes := len(p.globals.list) > 0, len(p.globals.linkedBytes) > 0
	for i := range p.steps {
		switch s := &p.steps[i]; {
		case s.op == ir.OpAlloca, s.op == opKeep && s.instr.Attrs.ByVal != ir.Void:
			owns = true
		case s.op == ir.OpPtrToInt, s.op == ir.OpICmp, s.op == ir.OpPtrMask, s.op == ir.OpRet, s.op.IsStore():
			exposes = exposes || len(s.args) > 0 && (s.args[0].typ.IsPtr() || s.args[0].typ.IsAggregate())
		case s.op == ir.OpAtomicRMW, s.op == ir.OpCmpXchg:
			exposes = exposes || s.args[1].typ.IsPtr()
		}
	}
	return owns && exposes || p.callsOpaque || p.hasLatitude
}

func (p *placedAddresses) stopIf(depends bool) {
	if depends {
		p.m.stop(dependsOnAddress)
	}
}

func (p *placedAddresses) objectOf(k mark) *object { return &p.m.objects[k-1] }

func (p *placedAddresses) enter(r *routine) {
	for i, param := range r.fn.Params {
		if param.Attrs.IsByVal() {
			p.markSlot(r.params[i])
		}
	}
}

func (p *placedAddresses) markSlot(r reg) {
	p.words[r.at] = mark(p.m.origin(p.m.words[r.at]) + 1)
	p.noteLifetime(r)
}

// noteLifetime is called whenever the slot that r points to may have become live or dead.
func (p *placedAddresses) noteLifetime(r reg) {
	slot := mark(p.m.origin(p.m.words[r.at]) + 1)
	p.clock++
	if !p.objectOf(slot).dead {
		p.lifetimes[slot] = lifetime{p.clock, math.MaxInt}
	} else if latest := p.lifetimes[slot]; latest.end == math.MaxInt {
		p.lifetimes[slot] = lifetime{latest.start, p.clock}
	}
}

func (p *placedAddresses) leave(reg) {}

// access sees that a pointer would lead to the same bytes wherever the objects lay.
func (p *placedAddresses) access(a *Access, pointer mark) {
	p.stopIf(!p.leadsTo(pointer, a.Address, a.end()))
}

func (p *placedAddresses) leadsTo(pointer mark, from, to uint64) bool {
	if pointer == unmarked {
		_, _, isInput := p.m.input.Locate(from)
		return isInput
	}
	return pointer > 0 && from >= p.objectOf(pointer).from && to <= p.objectOf(pointer).to
}

func (p *placedAddresses) follow(s *step, accesses []Access) {
	p.stopIf(p.anyMarked(s.decidingOperands()...))
	if !p.carry(s, accesses) {
		for i := range s.dst.n {
			p.words[s.dst.at+i] = p.computed(s, i)
		}
	}
	for i := range accesses {
		if a := &accesses[i]; a.Write && !a.stack {
			for range p.within(a) {
				p.m.publishesSlot = true
			}
		}
	}
	switch s.op {
	case ir.OpAlloca:
		p.markSlot(s.dst)
	case ir.OpLifetimeStart, ir.OpLifetimeEnd:
		p.noteLifetime(s.args[0])
	case ir.OpCmpXchg:
		p.stopIf(!p.equalityIsFixed(p.operand(s.dst, 0), p.operand(s.args[1], 0)))
	case opKeep, opKeepResult, opKeepAtCall:
		attrs := p.m.promisesOf(s)
		isChecked := len(attrs.Ranges) > 0 || attrs.Align > 1 || attrs.NonNull || attrs.Dereferenceable > 0
		p.stopIf(isChecked && slices.ContainsFunc(p.of(s.dst), func(k mark) bool { return k < 0 && k != unknownCode }))
	}
}

// markedWord is a lane of an operand.
type markedWord struct {
	mark  mark
	value ir.Uint128
	bits  int
}

func (p *placedAddresses) operand(r reg, i int32) markedWord {
	w, k := p.m.lane(r, i), p.lane(r, i)
	if k != unmarked && !w.isKnown() {
		k = mixed
	}
	return markedWord{k, w.most().Trunc(int(r.bits)), int(r.bits)}
}

// computed returns the mark of one lane of a pure step's result.
func (p *placedAddresses) computed(s *step, i int32) mark {
	if !slices.ContainsFunc(s.args, func(r reg) bool { return p.lane(r, i) != unmarked }) {
		return unmarked
	}
	a := p.operand(s.args[0], i)
	if len(s.args) == 1 && a.mark < mixed {
		return convertedWithLatitude(s, a)
	} else if len(s.args) == 1 {
		return p.converted(s, a)
	}
	b := p.operand(s.args[1], i)
	commutes := s.op == ir.OpAdd || s.op == ir.OpAnd || s.op == ir.OpOr || s.op == ir.OpXor
	if commutes && a.mark == unmarked {
		a, b = b, a
	}
	switch {
	case a.mark == mixed || b.mark == mixed || len(s.args) > 2:
		return mixed
	case a.mark < mixed || b.mark < mixed:
		return mixedIf(!isFixedDespiteLatitude(s, a, b))
	case s.op == ir.OpICmp:
		return mixedIf(!p.comparisonIsFixed(s.pred, a, b))
	case s.op == ir.OpSub && a.mark == b.mark:
		return unmarked
	case b.mark != unmarked || a.mark == unmarked:
		return mixed
	}
	return p.adjusted(s.op, a, b.value)
}

func (p *placedAddresses) converted(s *step, a markedWord) mark {
	keepsLowBits := s.op == ir.OpPtrToInt || s.op == ir.OpIntToPtr || s.op == ir.OpTrunc || s.op == ir.OpZExt
	switch to := int(s.dst.bits); {
	case a.mark == mixed || !keepsLowBits || s.flags != 0:
		return mixed
	case p.isBelowAlignment(a.mark, ir.Ones(to)):
		return unmarked
	case to > a.bits && a.bits < p.m.layout.PtrBits:
		return mixed
	}
	return a.mark
}

// isBelowAlignment reports whether a mask has only bits that an object's alignment fixes.
func (p *placedAddresses) isBelowAlignment(object mark, mask ir.Uint128) bool {
	return mask.Less(ir.U128(uint64(p.objectOf(object).align)))
}

// adjusted returns the mark of an operation on an address and a fixed number.
func (p *placedAddresses) adjusted(op ir.Op, address markedWord, n ir.Uint128) mark {
	if op == ir.OpURem && n.And(n.Sub(ir.U128(1))).IsZero() {
		op, n = ir.OpAnd, n.Sub(ir.U128(1))
	}
	masks := op == ir.OpAnd || op == ir.OpPtrMask
	switch {
	case op == ir.OpGEP, op == ir.OpAdd, op == ir.OpSub:
		return address.mark
	case masks && p.isBelowAlignment(address.mark, n):
		return unmarked
	case masks && p.isBelowAlignment(address.mark, n.Not().Trunc(address.bits)):
		return address.mark
	case (op == ir.OpOr || op == ir.OpXor) && p.isBelowAlignment(address.mark, n):
		return address.mark
	}
	return mixed
}

func (p *placedAddresses) comparisonIsFixed(pred ir.Pred, a, b markedWord) bool {
	if pred == ir.EQ || pred == ir.NE {
		return p.equalityIsFixed(a, b)
	}
	if a.bits < p.m.layout.PtrBits || pred >= ir.SGT && a.mark != b.mark {
		return false
	}
	inBounds := func(w markedWord) bool {
		if w.mark == unmarked {
			return w.value.IsZero()
		}
		return w.value.Hi == 0 && p.m.bothWithin(int(w.mark-1), w.value.Lo, w.value.Lo)
	}
	return (a.mark == b.mark || a.mark == unmarked || b.mark == unmarked) && inBounds(a) && inBounds(b)
}

// equalityIsFixed knows that objects which exist at the same time do not overlap, though one may
// end where the next starts.
func (p *placedAddresses) equalityIsFixed(a, b markedWord) bool {
	switch {
	case a.mark < 0 || b.mark < 0:
		return false
	case a.mark == b.mark:
		return true
	case a.bits < p.m.layout.PtrBits:
		return false
	case a.mark == unmarked:
		return p.isNeverPlaced(a.value)
	case b.mark == unmarked:
		return p.isNeverPlaced(b.value)
	}
	return p.isInside(a) && p.isInside(b) && p.coexist(a.mark, b.mark) && !p.mayBeMerged(a.mark, b.mark)
}

// isNeverPlaced reports whether an address lies in an object of the input, or far from where the oracle and
// the linker put things. A real stack is too small a mark to be hit by chance.
func (p *placedAddresses) isNeverPlaced(address ir.Uint128) bool {
	const placedFrom, placedTo = 0x2e00_0000, 0x7100_0000
	_, _, isInput := p.m.input.Locate(address.Lo)
	return isInput || address.Lo < placedFrom || address.Lo >= placedTo
}

func (p *placedAddresses) isInside(w markedWord) bool {
	o := p.objectOf(w.mark)
	return w.value.Lo >= o.from && w.value.Lo < o.to
}

// coexist reports whether two objects have been live at the same time, so that they cannot share a stack slot.
func (p *placedAddresses) coexist(a, b mark) bool {
	x, y := p.objectOf(a), p.objectOf(b)
	if !x.stack || !y.stack {
		return true
	}
	first, second := p.lifetimes[a], p.lifetimes[b]
	return !x.returned && !y.returned && max(first.start, second.start) < min(first.end, second.end)
}

// mayBeMerged reports whether two objects are constants that may share their bytes.
func (p *placedAddresses) mayBeMerged(a, b mark) bool {
	isUnnamed := func(k mark) bool {
		return strings.Contains(p.m.globals.list[int(k)-1-len(p.m.input.Objects)].variable.Linkage, "unnamed_addr")
	}
	return p.objectOf(a).constant && p.objectOf(b).constant && (isUnnamed(a) || isUnnamed(b))
}
