package combine

import (
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
)

// mirField is a value that is too narrow for the target's atomics, within the aligned word that holds it.
type mirField struct {
	*mirExpander
	narrow, word ir.Type
	addr         mir.Reg       // of the word
	operand      memop.Operand // for the word
	shift        mir.Reg       // the field's lowest bit
	// inside has the field's bits set, and outside its neighbours'.
	inside, outside mir.Reg
}

func (e *mirExpander) fieldAt(addr mir.Reg, m memop.Operand) *mirField {
	layout, size := e.Func.Target.Layout, e.hooks.MinCmpXchgBits/8
	f := &mirField{mirExpander: e, narrow: ir.Int(8 * m.Size), word: ir.Int(8 * size), operand: m}
	// The word may start below the value's object, so of the old promises only the atomicity holds.
	f.operand.Size, f.operand.BaseAlign, f.operand.AliasTags = size, size, nil
	f.operand.Ptr = memop.PointerInfo{AddrSpace: m.Ptr.AddrSpace}
	f.operand.Flags &^= memop.Dereferenceable

	f.addr = e.Binary(ir.OpPtrMask, addr, e.Int(layout.IntPtr(), -int64(size)))
	lowBits := e.Resize(ir.OpZExt, f.word, e.Cast(layout.IntPtr(), addr))
	bytesBelow := e.Binary(ir.OpAnd, lowBits, e.Int(f.word, int64(size-1)))
	if layout.BigEndian {
		bytesBelow = e.Binary(ir.OpSub, e.Int(f.word, int64(size-m.Size)), bytesBelow)
	}
	f.shift = e.Binary(ir.OpShl, bytesBelow, e.Int(f.word, 3))
	f.inside = f.place(e.Int(f.narrow, -1))
	f.outside = e.not(f.inside)
	return f
}

// place returns a word with the value in the field and zeros around it.
func (f *mirField) place(value mir.Reg) mir.Reg {
	return f.Binary(ir.OpShl, f.Resize(ir.OpZExt, f.word, f.Cast(f.narrow, value)), f.shift)
}

func (f *mirField) extract(word mir.Reg) mir.Reg {
	return f.Resize(ir.OpZExt, f.narrow, f.Binary(ir.OpLShr, word, f.shift))
}

func (f *mirField) neighbours(word mir.Reg) mir.Reg { return f.Binary(ir.OpAnd, word, f.outside) }

// partwordUpdate emits an atomicrmw on a field, and returns the field's old value.
func (e *mirExpander) partwordUpdate(op ir.RMW, addr, value mir.Reg, m memop.Operand) mir.Reg {
	f := e.fieldAt(addr, m)
	if op == ir.RMWAnd || op == ir.RMWOr || op == ir.RMWXor {
		// Around the field, the operand has the bits that change nothing.
		operand := f.place(value)
		if op == ir.RMWAnd {
			operand = e.Binary(ir.OpOr, operand, f.outside)
		}
		if e.hasRMW(op, f.word.LaneBits()) {
			return f.extract(e.AtomicRMW(op, f.addr, operand, f.operand))
		}
		return f.extract(e.update(op, f.addr, operand, f.operand))
	}
	return f.extract(e.cmpXchgLoop(f.addr, f.operand, func(old mir.Reg) mir.Reg {
		return e.Binary(ir.OpOr, f.neighbours(old), f.updated(op, old, value))
	}))
}

// updated returns the field after an update, in place, with zeros around it.
func (f *mirField) updated(op ir.RMW, word, value mir.Reg) mir.Reg {
	if (op == ir.RMWAdd || op == ir.RMWSub || op == ir.RMWNand) && !f.Func.Type(value).IsVector() {
		// No carry enters the field from below, and the mask drops one that leaves it.
		return f.Binary(ir.OpAnd, f.apply(op, word, f.place(value)), f.inside)
	}
	return f.place(f.apply(op, f.extract(word), value))
}

// partwordCmpXchg emits a strong cmpxchg on a field.
func (e *mirExpander) partwordCmpXchg(addr, expected, replacement mir.Reg, m memop.Operand) (old, ok mir.Reg) {
	f := e.fieldAt(addr, m)
	expected, replacement = f.place(expected), f.place(replacement)
	var seen mir.Reg
	e.repeat(f.neighbours(e.guess(f.addr, f.operand)), func(around mir.Reg) (next, done mir.Reg) {
		seen, ok = e.AtomicCmpXchgWithSuccess(f.addr, e.Binary(ir.OpOr, around, expected), e.Binary(ir.OpOr, around, replacement), f.operand)
		// A failure is the field's own only if its neighbours were as guessed.
		next = f.neighbours(seen)
		return next, e.Compare(ir.EQ, next, around)
	})
	return f.extract(seen), ok
}
