package steer

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// A pattern is the hash of something that a compiler may have a rule for: an operation on a type, the operations that
// feed it, or two accesses in a row. It holds no more than a rule would look at, so that few patterns are rare by chance.
type pattern uint32

var patternSeed = maphash.MakeSeed()

func patternOf[Parts comparable](parts Parts) pattern {
	return pattern(maphash.Comparable(patternSeed, parts))
}

// A typeClass stands for the types that a backend treats alike.
type typeClass struct {
	kind                  ir.Kind
	size, lanes           uint8 // as powers of two, rounded up
	isOddWidth, isOddSpan bool
	isPacked, isScalable  bool
}

func classOf(t ir.Type) typeClass {
	width, lanes := uint(t.LaneBits()), uint(t.Lanes())
	return typeClass{
		kind: t.Kind(), size: uint8(bits.Len(width - 1)), lanes: uint8(bits.Len(lanes - 1)),
		isOddWidth: bits.OnesCount(width) > 1, isOddSpan: t.IsVector() && (lanes == 1 || bits.OnesCount(lanes) > 1),
		isPacked: width%8 != 0, isScalable: t.IsScalable(),
	}
}

// coarse keeps what decides the class of register.
func (c typeClass) coarse() typeClass {
	return typeClass{kind: c.kind, lanes: min(c.lanes, 1), isOddWidth: c.isOddWidth, isOddSpan: c.isOddSpan}
}

// A node is an instruction or an operand, as far as the patterns of its users go.
type node struct {
	op                   ir.Op
	class                typeClass
	isVolatile, isAtomic bool
}

func nodeOf(v *ir.Value) node {
	t := v.AccessType()
	if t == ir.Void {
		t = v.Type
	}
	return node{v.Op, classOf(t), v.Has(ir.Volatile), v.Ordering != ir.NotAtomic}
}

func (n node) coarse() node {
	n.class = n.class.coarse()
	return n
}

// patternsOf returns each pattern of a program once, and the number of its instructions.
func patternsOf(f *ir.Func, patterns []pattern) (_ []pattern, size int) {
	funcs, _ := f.Uses()
	for _, f := range funcs {
		var last *ir.Value // the access before
		for v := range f.Instrs() {
			size++
			patterns = appendFlow(patterns, v)
			if v.Op == ir.OpCall {
				patterns = appendCall(patterns, v)
			}
			if v.Pointer() == nil && v.Op != ir.OpFence && v.Op != ir.OpCall {
				continue
			}
			if last != nil {
				patterns = append(patterns, pairOf(last, v))
			}
			last = v
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), size
}

// appendFlow looks one operation deep, and at an access two.
func appendFlow(patterns []pattern, v *ir.Value) []pattern {
	type alone struct {
		node
		rmw ir.RMW
	}
	type modifiers struct {
		op       ir.Op
		flags    ir.Flags
		ordering ir.Ordering
	}
	type edge struct {
		user, operand node
		position      int
		behind        ir.Op
	}
	user := nodeOf(v)
	patterns = append(patterns, patternOf(alone{user, v.RMW}), patternOf(modifiers{v.Op, v.Flags, v.Ordering}))
	isAccess := v.Pointer() != nil
	for i, arg := range v.Args {
		if arg.Op == ir.OpConst || arg.Op == ir.OpParam || v.Op == ir.OpCall {
			continue
		}
		operand := nodeOf(arg).coarse()
		patterns = append(patterns, patternOf(edge{user.coarse(), operand, i, ir.OpInvalid}))
		if isAccess && len(arg.Args) > 0 && arg.Op != ir.OpGEP {
			patterns = append(patterns, patternOf(edge{user.coarse(), node{op: arg.Op}, i, arg.Args[0].Op}))
		}
	}
	return patterns
}

func appendCall(patterns []pattern, v *ir.Value) []pattern {
	type passing struct {
		convention       string
		isTail, mustTail bool
		class            typeClass
		isLate, isByVal  bool
	}
	const inRegisters = 6
	for i, param := range v.Callee.Params {
		patterns = append(patterns, patternOf(passing{
			v.Callee.CallingConv, v.Site().Tail, v.Site().MustTail, classOf(param.Type).coarse(),
			i >= inRegisters, param.Attrs.IsByVal(),
		}))
	}
	return patterns
}

func pairOf(first, second *ir.Value) pattern {
	type pair struct {
		first, second node
		haveOneBase   bool
	}
	a, b := nodeOf(first).coarse(), nodeOf(second).coarse()
	a.class.kind, b.class.kind = 0, 0
	return patternOf(pair{a, b, baseOf(first) == baseOf(second)})
}

func baseOf(access *ir.Value) *ir.Value {
	pointer := access.Pointer()
	for pointer != nil && pointer.Op == ir.OpGEP {
		pointer = pointer.Args[0]
	}
	return pointer
}
