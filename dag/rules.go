package dag

import (
	"errors"
	"fmt"

	"github.com/memfuzz/memfuzz/internal/lower"
	"github.com/memfuzz/memfuzz/ir"
)

// checkNode reports a rule of n's kind that its operands or fields break.
func (b *Block) checkNode(n *Node) error {
	chains := 0
	switch {
	case n.Kind == TokenFactor:
		chains = len(n.operands)
	case n.Kind.TakesOneChain():
		chains = 1
	}
	if len(n.operands) < chains {
		return errors.New("the chain is missing")
	}
	for i := range n.operands {
		switch v := n.Arg(i); {
		case v.Node == nil:
			return fmt.Errorf("operand %d is missing", i)
		case !b.owns(v.Node):
			return fmt.Errorf("operand %d belongs to another block", i)
		case v.IsDeleted():
			return fmt.Errorf("operand %d, %s, is deleted", i, v)
		case !v.Has(v.Result):
			return fmt.Errorf("operand %d, %s, is a result that its node does not have", i, v)
		case i < chains && v.Result != Chain:
			return fmt.Errorf("operand %d must be a chain", i)
		case i >= chains && v.Result == Chain:
			return fmt.Errorf("operand %d must not be a chain", i)
		}
	}
	if n.Type.IsPtr() || n.Type.IsAggregate() {
		return fmt.Errorf("a node cannot have type %s", n.Type)
	}
	if accessKinds&(1<<n.Kind) != 0 {
		return b.checkAccess(n)
	}
	if !b.fits(n) {
		return errors.New("the operands or the result do not fit the operation")
	}
	return nil
}

// fits reports whether a node that is not an access is well formed.
func (b *Block) fits(n *Node) bool {
	f := b.Func
	switch n.Kind {
	case Constant:
		return n.Type != ir.Void
	case StackSlot:
		return uint(n.Number) < uint(len(f.Slots))
	case CopyToReg:
		return uint(n.Number) < uint(len(f.Registers)) && n.Arg(1).Type() == f.Registers[n.Number].Type
	case Compute:
		return computeFits(n)
	case BuildVector, SplatVector, ConcatVectors, ExtractSubvector:
		return vectorFits(n)
	case StackAlloc, Lifetime:
		return n.Arg(1).Type() == b.intPtr()
	case Fence:
		return n.Mem.Ordering > ir.Monotonic
	case MemIntrinsic:
		return b.intrinsicFits(n)
	case Terminator:
		return b.terminatorFits(n)
	}
	return true
}

// takes reports whether n's operands have exactly the given types.
func (n *Node) takes(types ...ir.Type) bool {
	if len(n.operands) != len(types) {
		return false
	}
	for i, t := range types {
		if n.Arg(i).Type() != t {
			return false
		}
	}
	return true
}

func computeFits(n *Node) bool {
	op, t := n.Op, n.Type
	if len(n.operands) == 0 {
		return t.IsInt() && (op == ir.OpVScale || op == ir.OpStepVector)
	}
	first, last := n.Arg(0).Type(), n.Arg(len(n.operands)-1).Type()
	switch {
	case op.IsCast():
		return len(n.operands) == 1 && castFits(op, first, t)
	case op == ir.OpICmp, op == ir.OpFCmp:
		return first.IsInt() == (op == ir.OpICmp) && t == first.WithLane(ir.I1) && n.takes(first, first)
	case op == ir.OpBSwap:
		return t.IsInt() && t.LaneBits()%16 == 0 && n.takes(t)
	case op.IsInteger():
		return t.IsInt() && operandsFitResult(n)
	case op.IsFloat():
		return t.IsFloat() && operandsFitResult(n)
	case op == ir.OpFreeze:
		return n.takes(t)
	case op == ir.OpSelect:
		return n.takes(ir.I1, t, t) || n.takes(t.WithLane(ir.I1), t, t)
	}
	return laneOperationFits(n, first, last)
}

// operandsFitResult checks an operation whose result decides the types of all its operands.
func operandsFitResult(n *Node) bool {
	types := make([]ir.Type, 0, 4)
	for i := 0; n.Op.OperandType(i, n.Type) != ir.Void; i++ {
		types = append(types, n.Op.OperandType(i, n.Type))
	}
	return n.takes(types...)
}

func laneOperationFits(n *Node, vector, index ir.Type) bool {
	if !vector.IsVector() || !index.IsInt() {
		return false
	}
	switch n.Op {
	case ir.OpExtractElement:
		return n.Type == vector.Lane() && n.takes(vector, index.Lane())
	case ir.OpInsertElement:
		return n.takes(n.Type, vector.Lane(), index.Lane())
	case ir.OpShuffleVector:
		return n.Type == index.WithLane(vector.Lane()) && n.takes(vector, vector, index)
	}
	return false
}

func castFits(op ir.Op, from, to ir.Type) bool {
	switch op {
	case ir.OpBitcast:
		return from.Lanes()*from.LaneBits() == to.Lanes()*to.LaneBits() && from.IsScalable() == to.IsScalable()
	case ir.OpTrunc, ir.OpFPTrunc:
		return from.IsInt() == (op == ir.OpTrunc) && isNarrower(to, from)
	case ir.OpZExt, ir.OpSExt, ir.OpFPExt:
		return from.IsFloat() == (op == ir.OpFPExt) && isNarrower(from, to)
	case ir.OpFPToUI, ir.OpFPToSI:
		return from.IsFloat() && to.IsInt() && sameShape(from, to)
	case ir.OpUIToFP, ir.OpSIToFP:
		return from.IsInt() && to.IsFloat() && sameShape(from, to)
	}
	return false
}

func sameShape(a, b ir.Type) bool { return a.WithLane(b.Lane()) == b }

// isNarrower reports whether narrow is wide with fewer bits in each lane.
func isNarrower(narrow, wide ir.Type) bool {
	return sameShape(narrow, wide) && narrow.IsInt() == wide.IsInt() && narrow.IsFloat() == wide.IsFloat() && narrow.LaneBits() < wide.LaneBits()
}

func vectorFits(n *Node) bool {
	part := n.Arg(0).Type()
	for i := range n.operands {
		if n.Arg(i).Type() != part {
			return false
		}
	}
	if n.Kind == BuildVector || n.Kind == SplatVector {
		return n.Type.IsVector() && part == n.Type.Lane()
	}
	return part.IsVector() && !part.IsScalable() && n.Type.Lane() == part.Lane() &&
		(n.Kind == ConcatVectors || n.Number >= 0 && int(n.Number)+n.Type.Lanes() <= part.Lanes())
}

func (b *Block) intrinsicFits(n *Node) bool {
	ptr := b.intPtr()
	switch n.Op {
	case ir.OpMemCpy, ir.OpMemMove:
		return n.Type == ir.Void && n.takes(ir.Void, ptr, ptr, ptr)
	case ir.OpMemSet:
		return n.Type == ir.Void && n.takes(ir.Void, ptr, ir.I8, ptr)
	}
	return n.Op == ir.OpCall
}

func (b *Block) terminatorFits(n *Node) bool {
	switch n.Op {
	case ir.OpBr:
		return len(b.Succs) == 1 && n.takes(ir.Void) || len(b.Succs) == 2 && n.takes(ir.Void, ir.I1)
	case ir.OpSwitch:
		for i := 2; i < len(n.operands); i++ {
			if n.Arg(i).Op != ir.OpConst || n.Arg(i).Type() != n.Arg(1).Type() {
				return false
			}
		}
		return len(b.Succs) > 0 && len(b.Succs) == len(n.operands)-1
	case ir.OpRet:
		types, layout := make([]ir.Type, 1, 4), &b.Func.Target.Layout
		for _, p := range lower.AppendParts(nil, *layout, b.Func.Source.Result, 0) {
			types = append(types, lowerType(layout, p.Type))
		}
		return len(b.Succs) == 0 && n.takes(types...)
	}
	return n.Op == ir.OpUnreachable && len(b.Succs) == 0
}
