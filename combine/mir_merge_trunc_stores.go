package combine

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
)

// mirMaxGap is how many instructions may lie between the stores of two pieces.
const mirMaxGap = 10

// mirMergeTruncStores replaces stores of the pieces of one value with a store of the value.
func mirMergeTruncStores(f *mir.Func) bool { return mirMergeInBlocks(f, mirPlanTruncStores) }

func mirPlanTruncStores(f *mir.Func, accesses []mirAccess) []mirMerge {
	var merges []mirMerge
	for end := len(accesses); end > 1; end-- {
		source, found := mirPiecesBefore(f, accesses[:end])
		// The last stores may hold the low pieces, and merge, even if all of them do not.
		for n := 8; n > 1; n /= 2 {
			if n > found {
				continue
			}
			if merge, ok := mirMergePieces(f, source, accesses[end-n:end]); ok {
				merges = append(merges, merge)
				end -= n - 1
				break
			}
		}
	}
	return merges
}

// mirPieceOf matches a store of trunc(source >> index*width).
func mirPieceOf(f *mir.Func, a *mirAccess) (source mir.Reg, index int, ok bool) {
	if size := a.Mem.Size; !a.isWholeStore(f) || size != 1 && size != 2 && size != 4 {
		return mir.NoReg, 0, false
	}
	trunc := f.Def(a.Uses[0])
	if trunc.Op.IR() != ir.OpTrunc {
		return mir.NoReg, 0, false
	}
	shift := f.Def(trunc.Uses[0])
	if op := shift.Op.IR(); op != ir.OpLShr && op != ir.OpAShr || f.Def(shift.Uses[1]).Op != mir.Constant {
		return trunc.Uses[0], 0, true
	}
	width, amount := uint64(8*a.Mem.Size), f.Def(shift.Uses[1]).Imm
	// The piece must hold no bit that the shift brought in.
	room := ir.U128(uint64(f.Type(shift.Uses[0]).LaneBits()) - width)
	if room.Less(amount) || amount.Lo%width != 0 {
		return trunc.Uses[0], 0, true
	}
	return shift.Uses[0], int(amount.Lo / width), true
}

// mirPiecesBefore counts the last accesses, up to 8, that store equally wide pieces of one value at one base.
func mirPiecesBefore(f *mir.Func, accesses []mirAccess) (source mir.Reg, found int) {
	last := &accesses[len(accesses)-1]
	source, _, ok := mirPieceOf(f, last)
	if !ok {
		return mir.NoReg, 0
	}
	for found = 1; found < min(8, len(accesses)); found++ {
		a, after := &accesses[len(accesses)-1-found], &accesses[len(accesses)-found]
		from, _, ok := mirPieceOf(f, a)
		if !ok || from != source || a.base != last.base || a.Mem.Type != last.Mem.Type || after.position-a.position > mirMaxGap {
			break
		}
	}
	return source, found
}

// mirPieceOrder tells how the members lay out pieces 0 to len(members)-1, counting up from lowest.
// Neither order holds if a piece is missing, repeated or out of place.
func mirPieceOrder(f *mir.Func, members []mirAccess, lowest int64) (little, big bool) {
	little, big = true, true
	var seen uint
	for i := range members {
		m := &members[i]
		_, index, _ := mirPieceOf(f, m)
		if index >= len(members) || seen>>index&1 != 0 {
			return false, false
		}
		seen |= 1 << index
		little = little && m.offset-lowest == int64(index*m.Mem.Size)
		big = big && m.offset-lowest == int64((len(members)-1-index)*m.Mem.Size)
	}
	return little, big
}

func mirMergePieces(f *mir.Func, source mir.Reg, members []mirAccess) (mirMerge, bool) {
	lowest := slices.MinFunc(members, func(a, b mirAccess) int { return int(a.offset - b.offset) })
	wide, hooks := mirWideAccess(&lowest, members), &f.Target.Hooks
	if 8*wide.Size > min(64, hooks.MaxIntBits) || !hooks.FastUnaligned && wide.Align() < wide.Size {
		return mirMerge{}, false
	}
	native, opposite := mirPieceOrder(f, members, lowest.offset)
	if f.Target.Layout.BigEndian {
		native, opposite = opposite, native
	}
	swap := opposite && lowest.Mem.Size == 1 && hooks.ByteSwap
	rotate := opposite && len(members) == 2 && hooks.Rotate
	return mirMerge{members, func(b *mir.Builder) {
		value := b.Resize(ir.OpZExt, wide.Type, source)
		switch {
		case swap:
			value = b.Compute(mir.Like(ir.OpBSwap), wide.Type, value)
		case rotate:
			value = b.Compute(mir.RotR, wide.Type, value, b.Int(wide.Type, int64(4*wide.Size)))
		}
		b.StoreInstr(value, lowest.Address(), wide)
	}}, native || swap || rotate
}
