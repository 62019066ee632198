package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Outcome is what one run of a program did.
type Outcome struct {
	// Result holds the words of the returned value (see ir.Layout.Words).
	Result []Word
	// Memory holds the final state of the input's objects, then of the function's Variables,
	// and then of the heap if anything has been allocated.
	Memory []Object
	// Trace lists the accesses and fences in the order in which they happened.
	Trace []Access
	// Calls lists those of opaque functions. Exited says that the last did not return, so that there is no Result.
	Calls  []Call
	Exited bool

	placed      []placedWord
	heapAtStart []byte
}

// Word is one scalar or lane. Where Unknown has a bit set, the value's bit is undef if Bits
// has it clear, and poison if Bits has it set.
type Word struct{ Bits, Unknown ir.Uint128 }

// Object is a stretch of memory. Bytes and Unknown relate as in Word; Unknown may be nil.
type Object struct {
	Name           string // "m0" for an input's first object, "@g" for a global
	Address        uint64
	Bytes, Unknown []byte
}

// Access is one entry of a trace. An atomic update both reads and writes; a fence does neither.
type Access struct {
	Address      uint64
	Size         int
	Read, Write  bool
	Volatile     bool
	SingleThread bool
	Ordering     ir.Ordering
	// InLibrary says that machine code made the access in a routine that llc called, such as __atomic_load_16.
	InLibrary bool
	// Instr is the IR instruction that made the access, if the program is IR.
	Instr *ir.Value
	// Stored has the Bytes and Unknown of a write, where they are recorded.
	Stored *Object

	step      int32 // the step that made it
	stack     bool  // it touches a stack slot
	unshared  bool  // no other thread can tell when it happens
	undefined bool  // an atomic store of nothing but undef or poison
	unchanged bool  // an atomic update that wrote back what it read
}

// An Access is too large for registers, so its methods and the checks on every run take it by pointer.
func (a *Access) end() uint64 { return a.Address + uint64(a.Size) }

func (a *Access) overlaps(b Access) bool { return a.Address < b.end() && b.Address < a.end() }

// Place names an address by its object, as in "m0+16".
func (o *Outcome) Place(address uint64) string {
	const slack = 64 // an access that strays from an object is still named after it
	for _, object := range o.Memory {
		if offset := int64(address - object.Address); offset > -slack && offset < int64(len(object.Bytes))+slack {
			return fmt.Sprintf("%s%+d", object.Name, offset)
		}
	}
	return fmt.Sprintf("%#x", address)
}

// Describe says what an access of this run is, as in "volatile read of 4 bytes at m0+16".
func (o *Outcome) Describe(a Access) string {
	var words []string
	if a.Volatile {
		words = append(words, "volatile")
	}
	if a.Ordering != ir.NotAtomic {
		words = append(words, a.Ordering.String())
	}
	switch {
	case a.Read && a.Write:
		words = append(words, "update")
	case a.Read:
		words = append(words, "read")
	case a.Write:
		words = append(words, "write")
	default:
		return strings.Join(append(words, "fence"), " ")
	}
	unit := "bytes"
	if a.Size == 1 {
		unit = "byte"
	}
	return fmt.Sprintf("%s of %d %s at %s", strings.Join(words, " "), a.Size, unit, o.Place(a.Address))
}

// String gives the value in hexadecimal, and says which bits are not defined.
func (w Word) String() string {
	what := "undef"
	if w.hasPoison() {
		what = "poison"
	}
	switch n := w.Unknown.Len(); {
	case n == 0:
		return w.Bits.String()
	case w.Unknown == ir.Ones(n) && w.least().IsZero() && n%8 == 0:
		return what
	}
	return fmt.Sprintf("%s with %s in bits %s", w.least(), what, w.Unknown)
}

func (o Object) byteAt(i int) Word {
	w := known(ir.U128(uint64(o.Bytes[i])))
	if o.Unknown != nil {
		w.Unknown.Lo = uint64(o.Unknown[i])
	}
	return w
}

func (o *Outcome) clone() *Outcome {
	c := new(*o)
	c.Result, c.Memory, c.Trace = slices.Clone(o.Result), slices.Clone(o.Memory), slices.Clone(o.Trace)
	for i := range c.Memory {
		object := &c.Memory[i]
		object.Bytes, object.Unknown = slices.Clone(object.Bytes), slices.Clone(object.Unknown)
	}
	return c
}
