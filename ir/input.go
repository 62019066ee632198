package ir

// Case is a program with the inputs to run it on.
type Case struct {
	Func   *Func
	Inputs []Input
}

// Input is one set of arguments, with the memory that they point to. Nothing changes an Input
// once it is made, so inputs may share their slices.
type Input struct {
	// Objects holds the initial bytes of each object; Address says where it lies.
	Objects [][]byte
	// Args holds each parameter's words (see Layout.Words). A pointer is its address.
	Args [][]Uint128
}

// Objects lie at the same addresses in the oracle and on a real machine, so a program may store
// or return pointers to them. Each one ends where an unmapped page begins, which makes its
// alignment follow from its size.
const (
	MaxObjects    = 16
	MaxObjectSize = 0x10000

	firstObjectEnd = 0x3001_0000
	// Not a power of two, so that a boundary value used as an index lands in no other object.
	objectSpacing = 0x30000
)

// ObjectEnd returns the address just past the i'th object of any input.
func ObjectEnd(i int) uint64 { return firstObjectEnd + uint64(i)*objectSpacing }

// Address returns the address of the first byte of the i'th object.
func (in Input) Address(i int) uint64 { return ObjectEnd(i) - uint64(len(in.Objects[i])) }

// Locate returns the object that addr points into or just past, and the offset in it.
func (in Input) Locate(addr uint64) (object, offset int, ok bool) {
	for i := range in.Objects {
		if addr >= in.Address(i) && addr <= ObjectEnd(i) {
			return i, int(addr - in.Address(i)), true
		}
	}
	return 0, 0, false
}

// Words returns how many 128-bit words hold a value of type t outside memory: one for each
// scalar, lane and member in order, zero-extended. An integer wider than 128 bits takes
// several, the least significant first.
func (l Layout) Words(t Type) int {
	switch t.kind {
	case VoidKind:
		return 0
	case ArrayKind:
		return t.Len() * l.Words(t.Member(0))
	case StructKind:
		n := 0
		for i := range t.Len() {
			n += l.Words(t.Member(i))
		}
		return n
	}
	return l.Lanes(t) * ((l.LaneBits(t) + 127) / 128)
}
