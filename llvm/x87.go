package llvm

import (
	"encoding/binary"
	"slices"

	"github.com/memfuzz/memfuzz/internal/subtarget"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Without SSE, x86 keeps floats on the x87 stack, in 80 bits. The language reference admits what follows
// where they do arithmetic:
//
//   - A result that goes on to another operation need not be rounded in between.
//   - A result that is a double is rounded twice. For a float that makes no difference.
//   - A signalling NaN becomes quiet by being loaded. Where floats are only moved, that is wrong code.
//
// Such code is run like any other, and only the differences that these can explain are excused.

const x87Differs = "x87 arithmetic may give other values"

// x87Use is what a function and its callees do on the x87 stack.
type x87Use struct {
	computes bool
	// misrounds tells that a float may have another value than the oracle's.
	misrounds bool
	// converts tells that a float becomes an integer or a condition; reinterprets, that its bits do.
	converts, reinterprets bool
}

func (c *Compiler) x87UseOf(j *job) (use x87Use) {
	if !c.target.IsX86() {
		return use
	}
	var rounds, reuses, stored bool
	for _, f := range j.traits.funcs {
		float, double := subtarget.Of(c.target.Flags, f.Attributes).X87(c.target.Arch == "x86_64")
		onStack := func(t ir.Type) bool { return t.IsFloat() && (float || double && t.Kind() == ir.DoubleKind) }
		for v := range f.Instrs() {
			takes := slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return onStack(arg.Type) })
			use.computes = use.computes || takes && isFloatArithmetic(v) || onStack(v.Type) && mayRound(v)
			use.noteConversion(v)
			if takes {
				use.noteCall(v)
			}
			if onStack(v.Type) && mayRound(v) {
				rounds = true
				use.misrounds = use.misrounds || v.Type.Kind() == ir.DoubleKind
			}
			use.misrounds = use.misrounds || onStack(v.Type) && v.Op == ir.OpFMulAdd
			reuses = reuses || takes && computesWithResult(v, stored || len(f.Blocks) > 1)
			stored = stored || takes && v.Op.IsStore()
		}
	}
	use.misrounds = use.misrounds || rounds && reuses
	return use
}

func (use *x87Use) noteConversion(v *ir.Value) {
	use.converts = use.converts || v.Op == ir.OpFCmp || v.Op == ir.OpFPToSI || v.Op == ir.OpFPToUI
	use.reinterprets = use.reinterprets || v.Op == ir.OpBitcast && v.Args[0].Type.IsFloat()
}

// noteCall notes an instruction that takes a float from the stack, if it calls a function outside the module.
// A stand-in compares the bits of its arguments, and a routine computes with them.
func (use *x87Use) noteCall(v *ir.Value) {
	if v.Op != ir.OpCall || !v.Callee.External {
		return
	}
	use.reinterprets = true
	if !v.Callee.IsOpaque() {
		use.computes, use.misrounds = true, true
	}
}

func mayRound(v *ir.Value) bool {
	rounding := []ir.Op{
		ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpSqrt, ir.OpFMulAdd, ir.OpSIToFP, ir.OpUIToFP, ir.OpAtomicRMW,
	}
	return slices.Contains(rounding, v.Op)
}

func isFloatArithmetic(v *ir.Value) bool {
	computing := []ir.Op{
		ir.OpMaxNum, ir.OpMinNum, ir.OpMaximum, ir.OpMinimum, ir.OpFRem, ir.OpSqrt, ir.OpFMA, ir.OpFMulAdd,
		ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpAtomicRMW, ir.OpFCmp,
		ir.OpFPExt, ir.OpFPTrunc, ir.OpFPToSI, ir.OpFPToUI,
	}
	return slices.Contains(computing, v.Op)
}

// computesWithResult reports whether v computes with a float that may be an earlier operation's unrounded result.
func computesWithResult(v *ir.Value, afterStore bool) bool {
	return isFloatArithmetic(v) && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool {
		// Arguments are passed in memory. A load is rounded too, unless llc forwards a stored value to it.
		isRounded := arg.Op.IsConstant() || arg.Op == ir.OpParam || arg.Op == ir.OpLoad && !afterStore
		return arg.Type.IsFloat() && !isRounded
	})
}

// x87Steers reports whether a float that the x87 may have changed can become an integer or a condition
// in this step. Then any value, address or path may differ.
func (e *execution) x87Steers(s step) bool {
	use := e.x87UseOf(s.job)
	if !use.computes {
		return false
	}
	want := s.reference.Runs()[s.run].Outcome
	reinterprets := use.reinterprets || rereadsFloatAsInteger(want.Trace)
	if use.misrounds {
		return use.converts || reinterprets
	}
	return reinterprets && meetsSignallingNaN(s.reference.Runs()[s.run].Input, s.job)
}

func movesFloat(a oracle.Access) bool {
	return a.Instr != nil && a.Instr.AccessType().Holds(ir.Type.IsFloat)
}

// rereadsFloatAsInteger reports whether the bytes of a stored float are read as something else.
func rereadsFloatAsInteger(trace []oracle.Access) bool {
	var stores []oracle.Access
	for _, a := range trace {
		overlaps := func(store oracle.Access) bool {
			return a.Address < store.Address+uint64(store.Size) && store.Address < a.Address+uint64(a.Size)
		}
		switch {
		case a.Write && movesFloat(a):
			stores = append(stores, a)
		case a.Read && !movesFloat(a) && slices.ContainsFunc(stores, overlaps):
			return true
		}
	}
	return false
}

// meetsSignallingNaN reports whether an input or a constant of j's has the bits of one, at any offset.
func meetsSignallingNaN(in ir.Input, j *job) bool {
	holds := func(bytes []byte) bool {
		for at := range bytes {
			if quietBitAt(bytes, at) != 0 {
				return true
			}
		}
		return false
	}
	inWord := func(word ir.Uint128) bool { return holds(bytesOf(word)) }
	return slices.ContainsFunc(in.Objects, holds) || slices.ContainsFunc(slices.Concat(in.Args...), inWord) ||
		j.traits.hasInstr(func(v *ir.Value) bool {
			return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return inWord(arg.Bits) })
		})
}

func bytesOf(word ir.Uint128) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, word.Lo), word.Hi)
}

// quietBitAt returns the bit of bytes[at] that would make a signalling NaN quiet, if that byte and the
// next are the top of one, and otherwise 0.
func quietBitAt(bytes []byte, at int) byte {
	const floatQuiet, doubleQuiet = 0x40, 0x08
	switch {
	case at+1 >= len(bytes) || bytes[at+1]&0x7f != 0x7f:
		return 0
	case bytes[at]&0xc0 == 0x80:
		return floatQuiet
	case bytes[at]&0xf8 == 0xf0:
		return doubleQuiet
	}
	return 0
}

// discountX87 puts right the floats in seen that the x87 may have changed, and reports whether there were any.
func (e *execution) discountX87(s step, seen oracle.Observation, want *oracle.Outcome) (changed bool) {
	use := e.x87UseOf(s.job)
	if !use.computes {
		return false
	}
	if use.misrounds {
		changed = restoreWords(seen.Result, want, chooseWords(nil, e.target.Layout, s.fn.Result, ir.Type.IsFloat))
	}
	for _, a := range want.Trace {
		if !a.Write || !movesFloat(a) {
			continue
		}
		for i, object := range want.Memory {
			start := a.Address - object.Address
			if start >= uint64(len(object.Bytes)) {
				continue
			}
			right, got := object.Bytes[start:][:a.Size], seen.Memory[i][start:][:a.Size]
			for at := range right {
				if got[at] != right[at] && (use.misrounds || got[at] == right[at]|quietBitAt(right, at)) {
					got[at], changed = right[at], true
				}
			}
		}
	}
	return changed
}
