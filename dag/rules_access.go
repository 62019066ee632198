package dag

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

var roleNames = [...]string{"chain", "expected value", "stored value", "pointer", "offset", "index", "mask", "pass-through", "length"}

// rolesOf gives each access's operands besides the chain, the pointer and an indexed one's offset.
var rolesOf = [...]Role{
	ir.OpLoad:         0,
	ir.OpStore:        Stored,
	ir.OpAtomicRMW:    Stored,
	ir.OpCmpXchg:      Expected | Stored,
	ir.OpMaskedLoad:   Mask | PassThru,
	ir.OpMaskedStore:  Stored | Mask,
	ir.OpGather:       Index | Mask | PassThru,
	ir.OpScatter:      Stored | Index | Mask,
	ir.OpVPLoad:       Mask | Length,
	ir.OpVPStore:      Stored | Mask | Length,
	ir.OpVPGather:     Index | Mask | Length,
	ir.OpVPScatter:    Stored | Index | Mask | Length,
	ir.OpStridedLoad:  Index | Mask | Length,
	ir.OpStridedStore: Stored | Index | Mask | Length,
}

func (b *Block) checkAccess(n *Node) error {
	if err := checkRoles(n); err != nil {
		return err
	}
	t := n.Type
	if n.roles&Stored != 0 {
		t = n.Operand(Stored).Type()
	}
	if err := checkWidths(n, t); err != nil {
		return err
	}
	if err := b.checkOperandTypes(n, t); err != nil {
		return err
	}
	return b.checkMemory(n)
}

func checkRoles(n *Node) error {
	if n.Op == ir.OpExpandLoad || n.Op == ir.OpCompressStore {
		return fmt.Errorf("%s is written as a packed masked access", n.Op)
	}
	want := InChain | Pointer | rolesOf[n.Op]
	if n.Indexing != Unindexed {
		want |= Offset
	}
	switch wrong := want ^ n.roles; {
	case wrong&want != 0:
		return fmt.Errorf("the %s is missing", roleNames[bits.TrailingZeros16(uint16(wrong&want))])
	case wrong != 0:
		return fmt.Errorf("this access takes no %s", roleNames[bits.TrailingZeros16(uint16(wrong))])
	case n.Indexing != Unindexed && (want&Index != 0 || n.Kind == AtomicUpdate):
		return fmt.Errorf("%s cannot be indexed", n.Op)
	case n.Packed && want&(Mask|Index) != Mask:
		return fmt.Errorf("%s cannot be packed", n.Op)
	}
	return nil
}

// checkWidths relates the memory type to t, the type of the value loaded or stored.
func checkWidths(n *Node, t ir.Type) error {
	switch memType := n.Mem.Type; {
	case t == ir.Void:
		return errors.New("a load needs a type")
	case n.Op.IsMasked() && !t.IsVector():
		return fmt.Errorf("%s needs a vector, not %s", n.Op, t)
	case n.Ext != NoExt && !n.Op.IsLoad():
		return errors.New("only a load can extend")
	case memType == t:
		return nil
	case n.Kind == AtomicUpdate || !isNarrower(memType, t):
		return fmt.Errorf("memory type %s is not a narrower form of %s", memType, t)
	case n.Op.IsLoad() && n.Ext == NoExt:
		return fmt.Errorf("a load of %s as %s needs an extension", memType, t)
	case t.IsFloat() && n.Ext > AnyExt:
		return errors.New("a float has no sign or zero extension")
	}
	return nil
}

func (b *Block) checkOperandTypes(n *Node, t ir.Type) error {
	ptr := b.intPtr()
	for rest, i := n.roles&^InChain, 1; rest != 0; rest, i = rest&(rest-1), i+1 {
		want, got := t, n.Arg(i).Type()
		switch rest & -rest {
		case Pointer, Offset, Length:
			want = ptr
		case Mask:
			want = t.WithLane(ir.I1)
		case Index:
			want = t.WithLane(ir.Int(got.LaneBits()))
			if n.Op == ir.OpStridedLoad || n.Op == ir.OpStridedStore {
				want = ptr
			} else if n.Number <= 0 {
				return fmt.Errorf("the scale is %d", n.Number)
			}
		}
		if got != want {
			return fmt.Errorf("the %s has type %s, not %s", roleNames[bits.TrailingZeros16(uint16(rest))], got, want)
		}
	}
	return nil
}

func (b *Block) checkMemory(n *Node) error {
	m := n.Mem
	_, direction := accessKind(n.Op)
	switch {
	case m.Flags&(memop.Load|memop.Store) != direction:
		return fmt.Errorf("the memory operand of a %s has the opposite direction", n.Op)
	case m.BaseAlign <= 0 || m.BaseAlign&(m.BaseAlign-1) != 0:
		return fmt.Errorf("alignment %d is not a power of two", m.BaseAlign)
	case m.Size != memop.UnknownSize && m.Size != b.Func.Target.Layout.StoreSize(m.Type):
		return fmt.Errorf("size %d is not that of %s", m.Size, m.Type)
	case !orderingFits(n):
		return fmt.Errorf("a %s cannot be %s", n.Op, m.Ordering)
	case n.Op == ir.OpCmpXchg && (m.Failure < ir.Monotonic || m.Failure == ir.Release || m.Failure == ir.AcqRel):
		return fmt.Errorf("a failed cmpxchg cannot be %s", m.Failure)
	case n.Kind == AtomicUpdate && !updateFits(n):
		return fmt.Errorf("this atomic update cannot work on %s", m.Type)
	}
	return nil
}

func orderingFits(n *Node) bool {
	switch o := n.Mem.Ordering; n.Kind {
	case Load:
		return o != ir.Release && o != ir.AcqRel
	case Store:
		return o != ir.Acquire && o != ir.AcqRel
	case AtomicUpdate:
		return o >= ir.Monotonic
	default:
		return o == ir.NotAtomic
	}
}

func updateFits(n *Node) bool {
	return n.Op == ir.OpAtomicRMW && n.RMW == ir.RMWXchg || n.Type.IsFloat() == n.RMW.IsFloat()
}
