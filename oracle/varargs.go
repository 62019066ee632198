package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// Front ends read a va_list themselves, so it has to be as the target's ABI lays it out.

const unsupportedArguments = "unsupported: these variable arguments on this target"

// registerArea describes where a variadic function saves the argument registers of one class.
type registerArea struct {
	start, count, size int // in the slot that holds all the arguments
	used               int
}

// argumentAreas places arguments one by one: in the saved registers while there are any, and then after them.
type argumentAreas struct {
	integers, floats registerArea
	stack            int // where the next goes that gets no register
	wordSize         int
	alignsPairs      bool // a value of two words starts at a multiple of its size
	bigEndian        bool
}

// newArgumentAreas returns false for a target whose va_list is not known here.
func (m *machine) newArgumentAreas() (argumentAreas, bool) {
	a := argumentAreas{wordSize: m.layout.PtrBits / 8, alignsPairs: m.target.Arch != "i386", bigEndian: m.layout.BigEndian}
	switch m.target.Arch {
	case "x86_64":
		a.integers, a.floats, a.stack = registerArea{0, 6, 8, 0}, registerArea{48, 8, 16, 0}, 176
		return a, a.wordSize == 8
	case "aarch64":
		a.integers, a.floats, a.stack = registerArea{0, 8, 8, 0}, registerArea{64, 8, 16, 0}, 192
		return a, a.wordSize == 8 && !a.bigEndian
	}
	return a, slices.Contains([]string{"i386", "arm", "riscv32", "riscv64", "loongarch64", "mips", "mips64", "ppc64"}, m.target.Arch)
}

// place returns the offset of the next argument, which is a scalar of at most eight bytes.
func (a *argumentAreas) place(t ir.Type, size int) int {
	area := &a.integers
	if t.IsFloat() {
		area = &a.floats
	}
	if area.used < area.count {
		area.used++
		return area.start + (area.used-1)*area.size
	}
	if size > a.wordSize && a.alignsPairs {
		a.stack = int(alignUp(uint64(a.stack), uint64(size)))
	}
	offset := a.stack
	if a.stack += max(size, a.wordSize); a.bigEndian {
		return a.stack - size
	}
	return offset
}

func isPromoted(t ir.Type) bool { return t == ir.I32 || t == ir.I64 || t == ir.Ptr || t == ir.Double }

// listField is a member of a va_list: an i32, or a pointer at that offset into the slot of the arguments.
type listField struct {
	value     int
	isPointer bool
}

func (m *machine) listFields(a argumentAreas) []listField {
	switch m.target.Arch {
	case "x86_64":
		return []listField{{8 * a.integers.used, false}, {48 + 16*a.floats.used, false}, {a.stack, true}, {0, true}}
	case "aarch64":
		return []listField{
			{a.stack, true}, {64, true}, {192, true}, {8 * (a.integers.used - 8), false}, {16 * (a.floats.used - 8), false},
		}
	}
	return []listField{{a.stack, true}}
}

func (m *machine) fieldSize(f listField) int {
	if f.isPointer {
		return m.layout.PtrBits / 8
	}
	return 4
}

// startArguments is llvm.va_start. It copies the variable arguments to a new stack slot.
func (m *machine) startArguments(s *step) {
	f := m.routine.fn
	areas, isKnown := m.newArgumentAreas()
	var variable []reg
	if m.caller != nil {
		variable = m.caller.args[len(f.Params):len(m.caller.instr.Arguments())]
	}
	for _, param := range f.Params {
		t, isSpecial := param.Type, param.Attrs != nil && (param.Attrs.ByVal != ir.Void || param.Attrs.Register != "")
		isKnown = isKnown && (areas.integers.count == 0 || !isSpecial && m.layout.Words(t) == 1 && m.layout.StoreSize(t) <= 8)
		if isResult := param.Attrs != nil && param.Attrs.StructRet != ir.Void; !isResult || m.target.Arch != "aarch64" {
			areas.place(t, areas.wordSize)
		}
	}
	fields, offsets := m.listFields(areas), make([]int, len(variable))
	for i, r := range variable {
		attrs := m.caller.instr.Site().Arg(len(f.Params) + i)
		isOverwritten := r.at >= m.routine.first && r.at < m.routine.end // by a call of itself
		isKnown = isKnown && !isOverwritten && isPromoted(r.typ) && !attrs.IsByVal()
		offsets[i] = areas.place(r.typ, r.size())
	}
	if !isKnown || !f.Variadic {
		m.stop(unsupportedArguments)
		return
	}
	slot := m.allocate(uint64(areas.stack+areas.wordSize), 16)
	if m.stopped != nil {
		return
	}
	stack := &m.regions[len(m.regions)-1]
	for _, follower := range m.followers {
		follower.marks().forgetSlot(slot)
	}
	for i, r := range variable {
		m.writeValue(span{stack, int(slot.Bits.Lo-stack.Address) + offsets[i], r.size()}, r, m.reg(r))
		for _, follower := range m.followers {
			follower.marks().store(r, slot.Bits.Lo+uint64(offsets[i]))
		}
	}
	offset := 0
	for _, field := range fields {
		m.writeField(s, offset, field, slot)
		offset += m.fieldSize(field)
	}
}

// writeField writes a member of the va_list that a step's first operand points to.
func (m *machine) writeField(s *step, offset int, field listField, slot Word) {
	sp, ok := m.accessThrough(s, s.args[0], offset, m.fieldSize(field), true)
	if !ok {
		return
	}
	value, bytes := uint64(field.value), make([]byte, sp.size)
	if field.isPointer {
		value += slot.Bits.Lo
	}
	m.layout.WriteInt(bytes, value)
	if sp.write(bytes, nil); field.isPointer && m.placements != nil {
		m.placements.markWord(sp.region.Address+uint64(sp.offset), sp.size, mark(m.origin(slot)+1))
	}
}

// copyArguments is llvm.va_copy.
func (m *machine) copyArguments(s *step) {
	areas, isKnown := m.newArgumentAreas()
	if !isKnown {
		m.stop(unsupportedArguments)
		return
	}
	size := 0
	for _, field := range m.listFields(areas) {
		size += m.fieldSize(field)
	}
	from, isRead := m.accessThrough(s, s.args[1], 0, size, false)
	if !isRead {
		return
	}
	if to, ok := m.accessThrough(s, s.args[0], 0, size, true); ok {
		to.write(m.read(from))
		for _, f := range m.followers {
			f.marks().copyBytes(&m.trace[len(m.trace)-1], &m.trace[len(m.trace)-2])
		}
	}
}

// readField reads an integer or an address from the va_list that a step's first operand points to.
func (m *machine) readField(s *step, offset, size int) uint64 {
	sp, ok := m.accessThrough(s, s.args[0], offset, size, false)
	if !ok {
		return 0
	}
	bytes, unknown := m.read(sp)
	if slices.ContainsFunc(unknown, isSet) {
		m.undefined("a va_list that has not been started")
	}
	return m.layout.ReadInt(bytes)
}

// nextArgument is the va_arg instruction, which AArch64 lacks on Linux.
func (m *machine) nextArgument(s *step) {
	areas, isKnown := m.newArgumentAreas()
	if !isKnown || m.target.Arch == "aarch64" || !isPromoted(s.dst.typ) {
		m.stop(unsupportedArguments)
		return
	}
	size, stackField := s.dst.size(), 0
	if m.target.Arch == "x86_64" {
		counter, limit, step := 0, 48, 8
		if s.dst.typ.IsFloat() {
			counter, limit, step = 4, 176, 16
		}
		if used := m.readField(s, counter, 4); used < uint64(limit) {
			m.writeField(s, counter, listField{value: int(used) + step}, Word{})
			m.loadArgument(s, m.readField(s, 16, 8)+used)
			return
		}
		areas.integers.count, areas.floats.count, stackField = 0, 0, 8
	}
	next := m.readField(s, stackField, areas.wordSize)
	areas.stack = int(next)
	address := uint64(areas.place(s.dst.typ, size))
	if m.loadArgument(s, address); m.stopped == nil {
		m.writeField(s, stackField, listField{areas.stack - int(address), true}, known(ir.U128(address)))
	}
}

func (m *machine) loadArgument(s *step, address uint64) {
	if sp, ok := m.reach(s, known(ir.U128(address)), s.dst.size(), 1, true, false); ok && m.stopped == nil {
		m.readValue(sp, s.dst, m.reg(s.dst))
		for _, f := range m.followers {
			f.marks().load(s.dst, address)
		}
	}
}
