package dag

import "github.com/memfuzz/memfuzz/ir"

// The constructors of this file cannot fail: Verify checks the types of their operands.

// Const returns the scalar constant with the given bits, or the vector that has it in every lane.
func (b *Block) Const(t ir.Type, bits ir.Uint128) Value {
	if t.IsVector() {
		return b.Splat(t, b.Const(t.Lane(), bits))
	}
	n := b.draft(Constant, ir.OpConst, t)
	n.Bits = bits.Trunc(t.LaneBits())
	return b.intern(n).Value()
}

// ConstInt is Const for a signed integer.
func (b *Block) ConstInt(t ir.Type, n int64) Value {
	return b.Const(t, ir.U128(uint64(n)).SignExtend(64))
}

// Undef returns undef of type t.
func (b *Block) Undef(t ir.Type) Value { return b.intern(b.draft(Constant, ir.OpUndef, t)).Value() }

// Poison returns poison of type t.
func (b *Block) Poison(t ir.Type) Value { return b.intern(b.draft(Constant, ir.OpPoison, t)).Value() }

// GlobalAddress returns the address of g.
func (b *Block) GlobalAddress(g *ir.Global) Value {
	n := b.draft(Constant, ir.OpGlobal, b.intPtr())
	n.Global = g
	return b.intern(n).Value()
}

// SlotAddress returns the address of Func.Slots[slot].
func (b *Block) SlotAddress(slot int) Value { return b.numbered(StackSlot, slot, b.intPtr()).Value() }

// CopyFromReg returns what a register held when the block was entered.
func (b *Block) CopyFromReg(register int) Value {
	return b.numbered(CopyFromReg, register, b.Func.Registers[register].Type).Value()
}

// copyToReg gives v to a register for the blocks that follow, and returns the output chain.
func (b *Block) copyToReg(chain Value, register int, v Value) Value {
	return b.numbered(CopyToReg, register, ir.Void, chain, v).Out()
}

// stackAlloc returns the node that takes size bytes from the stack.
func (b *Block) stackAlloc(chain, size Value, align int) *Node {
	return b.numbered(StackAlloc, align, b.intPtr(), chain, size)
}

func (b *Block) numbered(kind Kind, number int, t ir.Type, operands ...Value) *Node {
	n := b.draft(kind, ir.OpInvalid, t, operands...)
	n.Number = int32(number)
	return b.intern(n)
}

// Compute returns the result, of type t, of a pure operation that has no predicate or flags.
func (b *Block) Compute(op ir.Op, t ir.Type, operands ...Value) Value {
	return b.intern(b.draft(Compute, op, t, operands...)).Value()
}

// ComputeAs is Compute with the operation, predicate and flags of an instruction.
func (b *Block) ComputeAs(instr *ir.Value, t ir.Type, operands ...Value) Value {
	n := b.draft(Compute, instr.Op, t, operands...)
	n.Pred, n.Flags = instr.Pred, instr.Flags
	return b.intern(n).Value()
}

// Resize converts an integer to type t: by truncation, by the extension given, or not at all.
func (b *Block) Resize(v Value, t ir.Type, extend ir.Op) Value {
	switch from := v.Type().LaneBits(); {
	case from == t.LaneBits():
		return v
	case from > t.LaneBits():
		return b.Compute(ir.OpTrunc, t, v)
	}
	return b.Compute(extend, t, v)
}

// Bitcast reinterprets v as type t.
func (b *Block) Bitcast(v Value, t ir.Type) Value {
	if v.Type() == t {
		return v
	}
	return b.Compute(ir.OpBitcast, t, v)
}

// AddOffset returns the address that lies offset bytes after ptr.
func (b *Block) AddOffset(ptr Value, offset int64) Value {
	if ptr.Op == ir.OpAdd && ptr.Arg(1).Op == ir.OpConst {
		ptr, offset = ptr.Arg(0), offset+ptr.Arg(1).Int64()
	}
	if offset == 0 {
		return ptr
	}
	return b.Compute(ir.OpAdd, ptr.Type(), ptr, b.ConstInt(ptr.Type(), offset))
}

// BuildVector returns the vector that has the given lanes.
func (b *Block) BuildVector(lanes ...Value) Value {
	return b.numbered(BuildVector, 0, ir.Vector(len(lanes), lanes[0].Type()), lanes...).Value()
}

// Splat returns the vector of type t that has lane in every lane.
func (b *Block) Splat(t ir.Type, lane Value) Value {
	return b.numbered(SplatVector, 0, t, lane).Value()
}

// ConcatVectors returns the vector that has the lanes of parts, which are of one type.
func (b *Block) ConcatVectors(parts ...Value) Value {
	t := parts[0].Type()
	return b.numbered(ConcatVectors, 0, ir.Vector(len(parts)*t.Lanes(), t.Lane()), parts...).Value()
}

// ExtractSubvector returns count lanes of v, from lane first on.
func (b *Block) ExtractSubvector(v Value, first, count int) Value {
	return b.numbered(ExtractSubvector, first, ir.Vector(count, v.Type().Lane()), v).Value()
}

// TokenFactor returns a chain that follows all of chains.
func (b *Block) TokenFactor(chains ...Value) Value {
	switch len(chains) {
	case 0:
		return b.Entry()
	case 1:
		return chains[0]
	}
	return b.numbered(TokenFactor, 0, ir.Void, chains...).Out()
}

// lifetime returns the output chain of a marker, OpLifetimeStart or OpLifetimeEnd, for the object at ptr.
func (b *Block) lifetime(op ir.Op, chain, ptr Value) Value {
	return b.intern(b.draft(Lifetime, op, ir.Void, chain, ptr)).Out()
}

// Terminate makes the block's root. The operands are the chain, then those of op in the IR;
// an aggregate is returned as its scalars and vectors.
func (b *Block) Terminate(op ir.Op, operands ...Value) {
	if b.root != nil {
		b.touch(b.root)
	}
	b.root = b.intern(b.draft(Terminator, op, ir.Void, operands...))
}

func (b *Block) intPtr() ir.Type { return b.Func.Target.Layout.IntPtr() }
