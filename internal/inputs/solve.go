package inputs

import (
	"math/bits"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// goal is a value that one lane of an event should have.
type goal struct {
	*event
	index int
	want  ir.Uint128
}

// solve changes r's draft so that a lane of e is likely to become want. It follows one path back to
// an argument or a load, and takes all else to stay as it was. It reports whether it got there.
func (s *search) solve(r *record, e *event, lane int, want ir.Uint128) bool {
	for g := (goal{e, lane, want}); g.event != nil && g.isFree && len(g.words) > 0; g = s.stepBack(r, g) {
		s.work++
		g.index = min(g.index, len(g.words)-1)
		if !g.v.Type.IsAggregate() {
			g.want = g.want.Trunc(s.layout.LaneBits(g.v.Type))
		}
		if len(g.argument) > 0 || g.address != 0 || g.v.Op == ir.OpTrunc {
			g.words[g.index] = oracle.Word{Bits: g.want} // a later goal may be another part of it
		}
		switch {
		case len(g.argument) > 0:
			g.argument[g.index] = g.want
			return true
		case g.address != 0 && g.index == 1 && g.v.Op == ir.OpCmpXchg:
		case g.address != 0:
			return r.setMemory(g.event, g.index, g.want)
		case g.storedIn != nil:
			return s.solveStored(r, g)
		}
	}
	return false
}

// stepBack returns the goal for an operand that would meet g, or none.
func (s *search) stepBack(r *record, g goal) goal {
	switch op := g.v.Op; {
	case g.copyOf != nil:
		return goal{g.copyOf, g.index, g.want}
	case op == ir.OpCmpXchg:
		return goal{g.event, 0, g.args[1].lane(0).Xor(g.want).Xor(ir.U128(1))}
	case op == ir.OpICmp || op == ir.OpFCmp:
		return s.comparisonGoal(g)
	case op.IsInteger() && op.IsBinary():
		return s.arithmeticGoal(g)
	case op == ir.OpBitcast:
		return s.bitcastGoal(r, g)
	case op == ir.OpTrunc:
		return goal{g.args[0], g.index, replaceBits(g.args[0].lane(g.index), 0, g.v.Type.LaneBits(), g.want)}
	case op == ir.OpBSwap:
		swapped := ir.Uint128{Lo: bits.ReverseBytes64(g.want.Hi), Hi: bits.ReverseBytes64(g.want.Lo)}
		return goal{g.args[0], g.index, swapped.Shr(128 - g.v.Type.LaneBits())}
	case op == ir.OpGEP:
		return s.addressGoal(g)
	case op == ir.OpSelect, op == ir.OpExtractElement, op == ir.OpInsertElement, op == ir.OpShuffleVector,
		op == ir.OpExtractValue, op == ir.OpInsertValue:
		return s.movedGoal(g)
	case op.IsPure():
		return goal{g.args[0], g.index, g.want} // exact for extensions, and for the rest a guess
	}
	return goal{}
}

// freeSide picks a free one of two operands, and returns the other's value.
func (s *search) freeSide(g goal) (side int, other ir.Uint128) {
	if !g.args[0].isFree || g.args[1].isFree && s.oneIn(2) {
		side = 1
	}
	return side, g.args[1-side].lane(g.index)
}

func (s *search) comparisonGoal(g goal) goal {
	side, other := s.freeSide(g)
	// The predicate as a set of relations, as the floating-point ones are: 1 equal, 2 greater, 4 less.
	relations := int(g.v.Pred) & 7
	if g.v.Op == ir.OpICmp {
		relations = []int{1, 6, 2, 3, 4, 5, 2, 3, 4, 5}[g.v.Pred-ir.EQ]
	}
	if g.want.IsZero() {
		relations ^= 7
	}
	distance := pick(s.rng, []int{1, 1, 2, 5, 16})
	var offsets []int
	for i, offset := range []int{0, distance, -distance} {
		if relations>>i&1 != 0 {
			offsets = append(offsets, offset*(1-2*side))
		}
	}
	if len(offsets) == 0 {
		return goal{g.args[side], g.index, ir.Ones(128)} // only a NaN can do it
	}
	return goal{g.args[side], g.index, other.Add(signed(pick(s.rng, offsets)))}
}

func (s *search) arithmeticGoal(g goal) goal {
	side, other := s.freeSide(g)
	now, want, width := g.args[side].lane(g.index), g.want, g.v.Type.LaneBits()
	amount := int(min(other.Lo, 128))
	switch op := g.v.Op; {
	case op == ir.OpAdd:
		want = want.Sub(other)
	case op == ir.OpSub && side == 0:
		want = want.Add(other)
	case op == ir.OpSub:
		want = other.Sub(want)
	case op == ir.OpXor:
		want = want.Xor(other)
	case op == ir.OpAnd && width > 1:
		want = now.AndNot(other).Or(want)
	case op == ir.OpMul && int64(other.Lo) > 0:
		want = signed(int(int64(want.SignExtend(width).Lo) / int64(other.Lo)))
	case side == 1 && (op.IsDivision() || op.IsShift()):
		want = s.small()
	case op == ir.OpUDiv || op == ir.OpSDiv:
		want = want.Mul(other)
	case op == ir.OpShl:
		want = replaceBits(now, 0, max(0, width-amount), want.Shr(amount))
	case op == ir.OpLShr || op == ir.OpAShr:
		want = replaceBits(want.Shl(amount), 0, amount, now)
	}
	return goal{g.args[side], g.index, want}
}

func (s *search) bitcastGoal(r *record, g goal) goal {
	source := g.args[0]
	from, to := s.layout.LaneBits(source.v.Type), s.layout.LaneBits(g.v.Type)
	if from%to == 0 {
		parts := from / to
		lane := g.index / parts
		return goal{source, lane, replaceBits(source.lane(lane), r.draft.significance(g.index%parts, parts)*to, to, g.want)}
	}
	parts := max(1, to/from)
	part := func(i int) goal {
		return goal{source, g.index*parts + i, g.want.Shr(r.draft.significance(i, parts) * from)}
	}
	for i := 1; i < parts && s.work < maxWork; i++ {
		s.solve(r, source, part(i).index, part(i).want)
	}
	return part(0)
}

// addressGoal moves a getelementptr by its pointer, or by its last index.
func (s *search) addressGoal(g goal) goal {
	base, index := g.args[0], g.args[len(g.args)-1]
	distance := g.want.Sub(g.lane(g.index))
	if len(g.args) == 2 && index.isFree && (!base.isFree || s.oneIn(2)) {
		steps := int(distance.SignExtend(s.layout.PtrBits).Lo) / max(1, s.layout.Stride(g.v.Elem))
		return goal{index, g.index, index.lane(g.index).Add(signed(steps))}
	}
	return goal{base, g.index, base.lane(g.index).Add(distance)}
}

// movedGoal follows a lane or member to where it came from.
func (s *search) movedGoal(g goal) goal {
	from, index := g.args[0], g.index
	number := func(operand int) int { return int(g.args[operand].lane(g.index).Lo & 0xffff) }
	switch g.v.Op {
	case ir.OpSelect:
		if from = g.args[2-number(0)&1]; !from.isFree {
			return goal{g.args[0], index, g.args[0].lane(index).Not()}
		}
	case ir.OpExtractElement:
		index = number(1)
	case ir.OpInsertElement:
		if number(2) == index {
			from = g.args[1]
		}
	case ir.OpShuffleVector:
		lanes := s.layout.Lanes(from.v.Type)
		from, index = g.args[number(2)/lanes%2], number(2)%lanes
	case ir.OpExtractValue:
		index += s.wordsBefore(from.v.Type, g.v.Args[1:])
	case ir.OpInsertValue:
		if inner := index - s.wordsBefore(from.v.Type, g.v.Args[2:]); inner >= 0 && inner < s.layout.Words(g.v.Args[1].Type) {
			from, index = g.args[1], inner
		}
	}
	return goal{from, index, g.want}
}

func (s *search) wordsBefore(t ir.Type, indices []*ir.Value) (words int) {
	for _, index := range indices {
		member := int(index.Int64())
		if t.Kind() == ir.ArrayKind {
			words += member * s.layout.Words(t.Member(0))
		}
		for i := 0; t.Kind() == ir.StructKind && i < member; i++ {
			words += s.layout.Words(t.Member(i))
		}
		t = t.Member(member)
	}
	return words
}
