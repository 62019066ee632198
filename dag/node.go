package dag

import (
	"iter"
	"math/bits"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// Kind is the class of a node. Where the IR has the same operation, Node.Op names it.
type Kind uint8

// The kinds of node; the first group has no chain. The comments give the operands.
const (
	Constant         Kind = iota // none; Op is OpConst, OpUndef, OpPoison or OpGlobal
	StackSlot                    // none: the address of Func.Slots[Number]
	CopyFromReg                  // none: what register Number held when the block was entered
	Compute                      // those of Op, a pure operation of the IR
	BuildVector                  // lanes...
	SplatVector                  // lane
	ConcatVectors                // vectors...
	ExtractSubvector             // vector, whose lanes are taken from Number on

	EntryToken   // none
	TokenFactor  // chains...
	CopyToReg    // chain, value: sets register Number when the block ends
	StackAlloc   // chain, bytes: an alloca that has no slot, aligned to Number
	Lifetime     // chain, pointer; Op is OpLifetimeStart or OpLifetimeEnd
	Fence        // chain
	Load         // see Access
	Store        // see Access
	MaskedLoad   // see Access; Op is any masked or VP load, or a gather
	MaskedStore  // see Access; Op is any masked or VP store, or a scatter
	AtomicUpdate // see Access; Op is OpAtomicRMW or OpCmpXchg
	MemIntrinsic // chain, then those of Op
	Terminator   // chain, then those of Op; the destinations are Block.Succs
)

// KindSet has bit 1<<k for each Kind k in it.
type KindSet uint32

const (
	pureKinds KindSet = 1<<Constant | 1<<StackSlot | 1<<CopyFromReg | 1<<Compute |
		1<<BuildVector | 1<<SplatVector | 1<<ConcatVectors | 1<<ExtractSubvector
	accessKinds KindSet = 1<<Load | 1<<Store | 1<<MaskedLoad | 1<<MaskedStore | 1<<AtomicUpdate
)

// IsPure reports whether nodes of kind k neither take nor give a chain.
//
// Not for users: it is exported for memfuzz's own packages.
func (k Kind) IsPure() bool { return pureKinds&(1<<k) != 0 }

// TakesOneChain reports whether nodes of kind k have a chain as their first operand, and no other.
//
// Not for users: it is exported for memfuzz's own packages.
func (k Kind) TakesOneChain() bool { return !k.IsPure() && k != EntryToken && k != TokenFactor }

// Extension says how a load fills the bits that memory does not supply.
type Extension uint8

// A float is extended by AnyExt, which keeps its value.
const (
	NoExt Extension = iota
	AnyExt
	SignExt
	ZeroExt
)

// Indexing says whether a load or store also computes pointer ± offset, and whether it
// accesses that sum (pre) or the pointer itself (post).
type Indexing uint8

// The indexing modes.
const (
	Unindexed Indexing = iota
	PreInc
	PreDec
	PostInc
	PostDec
)

// Role names an operand of a memory access. A node has its operands in this order.
type Role uint16

// Access describes each role.
const (
	InChain Role = 1 << iota
	Expected
	Stored
	Pointer
	Offset
	Index
	Mask
	PassThru
	Length
)

// Result selects one of a node's results.
type Result uint8

// The results that a node may have.
const (
	Data  Result = iota
	Extra        // the updated pointer of an indexed access, or whether a cmpxchg succeeded
	Chain
	numResults
)

// Node is one operation. Its fields decide which requests share it, so only the
// methods of Block change a node.
type Node struct {
	Kind     Kind
	Op       ir.Op
	Pred     ir.Pred
	RMW      ir.RMW
	Ext      Extension
	Indexing Indexing
	Packed   bool // the active lanes are contiguous in memory: an expanding load or compressing store
	state    state
	Flags    ir.Flags
	roles    Role
	// Number is a slot, register, first lane or alignment, as Kind says, or the scale of a gather or scatter.
	Number int32
	id     int32
	hash   uint32

	Type   ir.Type    // of the Data result; Void if there is none. Pointers are integers here.
	Bits   ir.Uint128 // OpConst
	Global *ir.Global // OpGlobal
	Mem    *Memory    // the kinds from Fence to MemIntrinsic

	operands []use
	uses     [numResults]*use
}

// Memory is what a node does to memory. A fence has only an ordering and a scope.
type Memory struct {
	memop.Operand
	Type ir.Type // as held in memory
}

// Value is one result of a node. The zero Value stands for an operand that is absent.
type Value struct {
	*Node
	Result Result
}

// ID returns a number below Block.NumNodes that no other node of the block has.
func (n *Node) ID() int { return int(n.id) }

// Value returns n's Data result.
func (n *Node) Value() Value { return Value{n, Data} }

// Out returns n's output chain.
func (n *Node) Out() Value { return Value{n, Chain} }

// In returns n's input chain; of a token factor, the first one.
func (n *Node) In() Value { return n.Arg(0) }

// NumArgs returns the number of n's operands.
func (n *Node) NumArgs() int { return len(n.operands) }

// Arg returns n's i'th operand.
func (n *Node) Arg(i int) Value { return n.operands[i].value() }

// Operand returns the operand of an access that has the role, or else the zero Value.
func (n *Node) Operand(role Role) Value {
	if n.roles&role == 0 {
		return Value{}
	}
	return n.Arg(bits.OnesCount16(uint16(n.roles & (role - 1))))
}

// IsPlain reports whether n is a load or store that is neither volatile, atomic nor indexed.
func (n *Node) IsPlain() bool {
	return (n.Kind == Load || n.Kind == Store) && n.Mem.IsSimple() && n.Indexing == Unindexed
}

// IsDeleted reports whether Block.Tidy has removed n.
func (n *Node) IsDeleted() bool { return n.state&deleted != 0 }

// Has reports whether n has the result.
func (n *Node) Has(r Result) bool {
	switch r {
	case Data:
		return n.Type != ir.Void
	case Extra:
		return n.Indexing != Unindexed || n.Op == ir.OpCmpXchg
	}
	return r == Chain && !n.Kind.IsPure() && n.Kind != Terminator
}

// Type returns the type of v, which is Void for a chain.
func (v Value) Type() ir.Type {
	switch {
	case v.Result == Data:
		return v.Node.Type
	case v.Result == Chain:
		return ir.Void
	case v.Op == ir.OpCmpXchg:
		return ir.I1
	}
	return v.Operand(Pointer).Type()
}

// Int64 returns the value of an integer constant, sign-extended from its type.
func (n *Node) Int64() int64 { return int64(n.Bits.SignExtend(n.Type.LaneBits()).Lo) }

// IsUsed reports whether v is an operand of any node.
func (v Value) IsUsed() bool { return v.uses[v.Result] != nil }

// OnlyUser returns the node that uses v if v has exactly one use, and otherwise nil.
func (v Value) OnlyUser() *Node {
	if u := v.uses[v.Result]; u != nil && u.next == nil {
		return u.user
	}
	return nil
}

// Users yields the user of each use of v, the latest first. The graph must not change meanwhile.
func (v Value) Users() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		u := v.uses[v.Result]
		for u != nil && yield(u.user) {
			u = u.next
		}
	}
}
