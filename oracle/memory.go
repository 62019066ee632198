package oracle

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"

	"github.com/memfuzz/memfuzz/ir"
)

// memory is a machine's objects and the regions that hold their bytes. Each object of the input
// and each global has a region of its own. The stack slots share the last one, and what is allocated the one before.
type memory struct {
	regions  []Object
	objects  []object
	stackTop uint64
	// firstSlot is the number of the first object that the running function may have made.
	firstSlot int
	// unshared lists the objects that are so only until the function with a noalias pointer to them returns.
	unshared []int
	// bytes and unknown hold what an access is moving.
	bytes, unknown []byte
	// lastWritten is where the latest write went.
	lastWritten span
	// stackUnknown is the stack region's Unknown, kept from run to run.
	stackUnknown []byte
}

type object struct {
	from, to uint64
	region   int
	align    int // of a stack slot or a global
	constant bool
	// unshared is set where no other thread can look: a stack slot, or behind a noalias pointer.
	unshared bool
	stack    bool
	dead     bool // outside its lifetime
	returned bool // its function has returned
}

var inputNames = func() (names [ir.MaxObjects]string) {
	for i := range names {
		names[i] = "m" + strconv.Itoa(i)
	}
	return names
}()

func (m *machine) resetMemory() {
	m.regions, m.objects, m.unshared = m.regions[:0], m.objects[:0], m.unshared[:0]
	for i, bytes := range m.input.Objects {
		m.addRegion(Object{Name: inputNames[i], Address: m.input.Address(i), Bytes: bytes})
		m.addObject(object{})
	}
	for _, g := range m.globals.list {
		m.addRegion(g.Object)
		m.addObject(object{constant: g.variable.Constant, align: g.align})
	}
	if m.callsOpaque {
		m.addRegion(Object{Name: "heap", Address: HeapStart})
	}
	m.stackTop, m.firstSlot = stackStart, len(m.objects)
	m.addRegion(Object{Name: "stack", Address: m.stackTop})
}

// addRegion adds a copy of initial, in the buffer of an earlier run if there is one.
func (m *memory) addRegion(initial Object) {
	m.regions = slices.Grow(m.regions, 1)[:len(m.regions)+1]
	region := &m.regions[len(m.regions)-1]
	initial.Bytes, initial.Unknown = append(region.Bytes[:0], initial.Bytes...), slices.Clone(initial.Unknown)
	*region = initial
}

// addObject makes the whole of the newest region an object.
func (m *memory) addObject(o object) {
	o.region = len(m.regions) - 1
	region := &m.regions[o.region]
	o.from, o.to = region.Address, region.Address+uint64(len(region.Bytes))
	m.objects = append(m.objects, o)
}

// objectAt returns the number of the object that address lies in, or else of one that ends there, or -1.
func (m *memory) objectAt(address uint64) int {
	found := -1
	for i := range m.objects {
		if o := &m.objects[i]; address >= o.from && address <= o.to && !o.returned {
			if found = i; address < o.to {
				break
			}
		}
	}
	return found
}

// origin returns the number of the object that a pointer is derived from, or -1.
func (m *machine) origin(pointer Word) int {
	if pointer.Bits.Hi != 0 && m.strict {
		return int(pointer.Bits.Hi - 1)
	}
	return m.objectAt(pointer.Bits.Lo)
}

func (m *machine) notePointer(v *ir.Value, pointer Word) {
	if m.stopped == nil && pointer.isKnown() && len(m.pointers) < maxTrace {
		seen := pointerSeen{value: v, address: pointer.Bits.Lo}
		if i := m.origin(pointer); i >= 0 {
			seen.from, seen.to = m.objects[i].from, m.objects[i].to
		}
		m.pointers = append(m.pointers, seen)
	}
}

// span is a stretch of a region that an access may touch. It may stick out of the region,
// where a read gives junk and a write is lost.
type span struct {
	region *Object
	offset int
	size   int
}

// reach checks an access, records it, and returns its bytes. It returns false if the run has stopped.
func (m *machine) reach(s *step, pointer Word, size, align int, read, write bool) (span, bool) {
	if !pointer.isKnown() {
		m.undefined("an access through undef or poison")
		return span{}, false
	}
	address, i := pointer.Bits.Lo, m.origin(pointer)
	if i < 0 && m.rules.expandsAtomics() {
		i = m.objectAt(address + uint64(size) - 1) // a word may start before a narrow object
	}
	var problem string
	switch {
	case i < 0 || !m.inBounds(s, &m.objects[i], address, size, write):
		problem = "an access out of bounds"
	case m.strict && align > 1 && address&uint64(align-1) != 0:
		problem = "a misaligned access"
	case m.strict && m.exceedsSlotAlign(i, align):
		problem = "an access that is more aligned than its stack slot or global"
	case m.trial != nil && !write && !m.objects[i].returned: // a speculated load may find a slot dead
	case m.strict && (m.objects[i].dead || m.objects[i].returned):
		problem = "an access to a dead stack slot"
	case write && m.objects[i].constant:
		problem = "a write to a constant"
	}
	access := m.record(s, address, size, read, write)
	if problem != "" {
		if m.stopped == nil {
			m.undefined(problem)
			m.stopped.Access = new(*access)
		}
		return span{}, false
	}
	o := &m.objects[i]
	access.stack, access.unshared = o.stack, o.unshared || o.constant || s.flags&ir.Invariant != 0
	region := &m.regions[o.region]
	sp := span{region, int(int64(address - region.Address)), size}
	if write {
		m.lastWritten = sp
	} else if m.veil != nil {
		return m.veil.cover(m, sp), true
	}
	return sp, true
}

// exceedsSlotAlign reports whether an object has an alignment only by the luck of its place here:
// it is a stack slot, or a global that a real linker will place.
func (m *machine) exceedsSlotAlign(object, align int) bool {
	if object < len(m.input.Objects) {
		return false
	}
	o := &m.objects[object]
	return (o.stack || !m.target.IsBuiltIn() || m.involvesOptimizer()) && align > o.align
}

func (m *machine) inBounds(s *step, o *object, address uint64, size int, write bool) bool {
	from, to, end := o.from, o.to, address+uint64(size)
	if !m.strict && o.stack {
		// Code generation knows where the slots lie, and may reach two with one access.
		from, to = m.regions[o.region].Address, m.stackTop
	}
	if m.rules.expandsAtomics() && (!write || s.ordering != ir.NotAtomic) {
		// A read or an atomic update may take in the rest of an aligned block, which cannot trap.
		block := uint64(8)
		if m.rules == CompilerOutput && s.claim != nil {
			block = max(block, uint64(s.claim.BaseAlign))
		}
		from, to = from&^(block-1), alignUp(to, block)
	}
	return address >= from && end <= to && end >= address
}

func (m *machine) record(s *step, address uint64, size int, read, write bool) *Access {
	// Filled in place: a literal is built on the stack by bytes, and copying it out stalls the processor.
	m.trace = append(m.trace, Access{})
	a := &m.trace[len(m.trace)-1]
	a.Address, a.Size, a.Read, a.Write, a.Ordering, a.Instr, a.step = address, size, read, write, s.ordering, s.instr, m.at
	a.Volatile, a.SingleThread = s.flags&ir.Volatile != 0, s.flags&ir.SingleThread != 0
	return a
}

// buffers returns scratch space for size bytes.
func (m *memory) buffers(size int) (bytes, unknown []byte) {
	if size > len(m.bytes) {
		m.bytes, m.unknown = make([]byte, 2*size), make([]byte, 2*size)
	}
	return m.bytes[:size], m.unknown[:size]
}

// inside returns the part of sp that lies in its region, relative to sp.
func (sp span) inside() (from, to int) {
	from = min(max(0, -sp.offset), sp.size)
	return from, max(from, min(sp.size, len(sp.region.Bytes)-sp.offset))
}

// read copies the bytes of sp into the scratch space. unknown is nil if the region has none.
func (m *memory) read(sp span) (bytes, unknown []byte) {
	bytes, unknown = m.buffers(sp.size)
	from, to := sp.inside()
	if to-from < sp.size {
		fill(bytes, 0xd7)
		clear(unknown)
	}
	if from == to {
		return bytes, nil
	}
	copy(bytes[from:to], sp.region.Bytes[sp.offset+from:])
	if sp.region.Unknown == nil {
		return bytes, nil
	}
	copy(unknown[from:to], sp.region.Unknown[sp.offset+from:])
	return bytes, unknown
}

func (sp span) write(bytes, unknown []byte) {
	from, to := sp.inside()
	if from == to {
		return
	}
	copy(sp.region.Bytes[sp.offset+from:], bytes[from:to])
	if sp.region.Unknown == nil && slices.ContainsFunc(unknown, isSet) {
		sp.region.Unknown = make([]byte, len(sp.region.Bytes))
	}
	switch {
	case sp.region.Unknown == nil:
	case unknown == nil:
		clear(sp.region.Unknown[sp.offset+from : sp.offset+to])
	default:
		copy(sp.region.Unknown[sp.offset+from:], unknown[from:to])
	}
}

func fill(bytes []byte, with byte) {
	for i := range bytes {
		bytes[i] = with
	}
}

// window returns the eight bytes at the start of sp, if an access of r can be done on them as
// one integer. Most accesses can: they move a small scalar, in memory that is all defined.
func (sp span) window(r reg) []byte {
	if r.n != 1 || r.bits > 64 || r.bits%8 != 0 || sp.region.Unknown != nil || sp.offset < 0 || sp.offset+8 > len(sp.region.Bytes) {
		return nil
	}
	return sp.region.Bytes[sp.offset:]
}

// inOrder converts a scalar between the target's byte order and little-endian.
func (m *machine) inOrder(value uint64, r reg) uint64 {
	if m.layout.BigEndian {
		return bits.ReverseBytes64(value) >> (64 - r.bits)
	}
	return value
}

// readValue loads words, which have the type of r, from sp.
func (m *machine) readValue(sp span, r reg, words []Word) {
	if window := sp.window(r); window != nil {
		words[0] = known(ir.U128(m.inOrder(binary.LittleEndian.Uint64(window)&ir.Ones(int(r.bits)).Lo, r)))
		return
	}
	bytes, unknown := m.read(sp)
	unpack(r, words, bytes, unknown, m.layout.BigEndian)
	if unknown != nil {
		m.spreadPoison(r, words)
	}
}

func (m *machine) writeValue(sp span, r reg, words []Word) {
	if window := sp.window(r); window != nil && words[0].isKnown() {
		mask := ir.Ones(int(r.bits)).Lo
		binary.LittleEndian.PutUint64(window, binary.LittleEndian.Uint64(window)&^mask|m.inOrder(words[0].Bits.Lo&mask, r))
		return
	}
	bytes, unknown := m.buffers(sp.size)
	pack(r, words, bytes, unknown, m.layout.BigEndian)
	sp.write(bytes, unknown)
}

// spreadPoison applies the rule of IR that a lane with any poison is all poison.
func (m *machine) spreadPoison(r reg, words []Word) {
	if !m.strict {
		return
	}
	for lane := range slices.Chunk(words, (int(r.bits)+127)/128) {
		if slices.ContainsFunc(lane, Word.hasPoison) {
			for i := range lane {
				lane[i] = poisonWord(r.wordBits(i))
			}
		}
	}
}
