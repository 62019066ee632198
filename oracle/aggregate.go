package oracle

import (
	"iter"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// maxSplitWords is the size above which an aggregate is loaded or stored in one access, so that
// it does not use up a run's steps and trace.
const maxSplitWords = 64

// leaf is a scalar or vector of a value, with its offset in memory.
type leaf struct {
	reg
	offset int
}

// aggregate is one that is loaded or stored in one step.
type aggregate struct {
	leaves []leaf
	size   int
}

// leavesPerStep is the price of moving an aggregate. A transformed program moves each leaf by itself,
// and its limits follow from the steps that the original took.
const leavesPerStep = 4

// members yields those of an aggregate, each with its offset in memory.
func (l *lowering) members(r reg) iter.Seq2[int, leaf] {
	return func(yield func(int, leaf) bool) {
		first := 0
		for i, offset := range l.layout.Offsets(r.typ) {
			member := l.part(r, first, r.typ.Member(i))
			if !yield(i, leaf{member, offset}) {
				return
			}
			first += int(member.n)
		}
	}
}

// appendPlacedLeaves is appendLeaves for a value that lies at offset.
func (l *lowering) appendPlacedLeaves(leaves []leaf, r reg, offset int) []leaf {
	if !r.typ.IsAggregate() {
		return append(leaves, leaf{r, offset})
	}
	for _, member := range l.members(r) {
		leaves = l.appendPlacedLeaves(leaves, member.reg, offset+member.offset)
	}
	return leaves
}

// moveAggregate lowers a load or store of one.
func (b *irBody) moveAggregate(v *ir.Value, data, ptr reg, align int) {
	leaves := b.appendPlacedLeaves(nil, data, 0)
	// The rules for volatile accesses and for odd sizes look at each member's own access.
	isOdd := func(l leaf) bool { return l.typ.Lanes()*int(l.bits)%8 != 0 }
	if data.n > maxSplitWords && !v.Has(ir.Volatile) && !slices.ContainsFunc(leaves, isOdd) {
		b.moveWhole(v, data, ptr, align).imm = int64(len(b.aggregates))
		b.aggregates = append(b.aggregates, aggregate{leaves, b.layout.StoreSize(data.typ)})
		return
	}
	if v.Op == ir.OpStore {
		b.emit(opPad, reg{}, ptr).imm = int64(b.layout.StoreSize(data.typ))
	}
	at, one := b.newReg(ptr.typ), b.immediate(ir.I32, ir.U128(1))
	for _, l := range leaves {
		b.emit(ir.OpGEP, at, ptr, one).imm = int64(l.offset)
		b.moveWhole(v, l.reg, at, align)
		align = 1 // the first member has vouched for the whole
	}
	if v.Op == ir.OpLoad {
		b.emit(opMove, data, data) // for Watch to show
	}
}

// leavesOf returns those of the value that a load or store moves.
func (m *machine) leavesOf(s *step, value reg) []leaf {
	if value.typ.IsAggregate() {
		return m.aggregates[s.imm].leaves
	}
	return []leaf{{value, 0}}
}

func (sp span) of(l leaf) span { return span{sp.region, sp.offset + l.offset, l.size()} }

// aggregateOf returns what a step moves, and charges for it.
func (m *machine) aggregateOf(s *step) *aggregate {
	a := &m.aggregates[s.imm]
	m.fuel -= len(a.leaves) / leavesPerStep
	return a
}

func (m *machine) loadAggregate(s *step) {
	a := m.aggregateOf(s)
	if sp, ok := m.reach(s, m.words[s.args[0].at], a.size, int(s.align), true, false); ok {
		for _, l := range a.leaves {
			m.readValue(sp.of(l), l.reg, m.reg(l.reg))
		}
	}
}

func (m *machine) storeAggregate(s *step) {
	a := m.aggregateOf(s)
	sp, ok := m.reach(s, m.words[s.args[1].at], a.size, int(s.align), false, true)
	if !ok {
		return
	}
	end := 0
	for _, l := range a.leaves {
		m.makeUndef(span{sp.region, sp.offset + end, l.offset - end})
		m.writeValue(sp.of(l), l.reg, m.reg(l.reg))
		end = l.offset + l.size()
	}
	m.makeUndef(span{sp.region, sp.offset + end, a.size - end})
}

func (m *machine) makeUndef(sp span) {
	if sp.size == 0 {
		return
	}
	bytes, unknown := m.buffers(sp.size)
	clear(bytes)
	fill(unknown, 0xff)
	sp.write(bytes, unknown)
}
