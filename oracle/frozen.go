package oracle

import (
	"math/bits"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

const (
	// maxFrozenOutcomes bounds the outcomes into which frozen values may split a run.
	maxFrozenOutcomes = 256
	// maxEagerOutcomes bounds those that are made for precision alone, where undef bits would do.
	maxEagerOutcomes = 16
	maxFrozenWords   = 4096

	tooManyFrozen = "depends on frozen values in too many ways"
)

// frozenValues gives freeze its meaning in an original. The bits that a freeze picks stay undef, which
// covers every value at once, but are marked as frozen: they make nothing undefined. Where they are few,
// or where they decide a branch or an address, the run chooses among their values.
//
// A positive mark says that a word is a copy of that one of picked, counted from 1.
// A mixed word has been computed from frozen ones, and from no other undef.
type frozenValues struct {
	shadow
	picked   []frozenWord
	freezes  int32 // how many have run
	outcomes int   // the product of the options so far
	result   reg   // of the function under test
}

// frozenWord names one word of one execution of a freeze.
type frozenWord struct{ step, execution, word int32 }

// isFrozen reports whether the unknown bits of a word are all frozen.
func (m *machine) isFrozen(word int32) bool {
	return m.frozen != nil && m.frozen.words[word] != unmarked
}

// decidingOperands returns the operands, other than pointers, on which it depends what a step does.
func (s *step) decidingOperands() []reg {
	switch s.op {
	case ir.OpBr, ir.OpSwitch, ir.OpAssume, ir.OpAlloca:
		return s.args[:min(1, len(s.args))]
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return s.args[1:]
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		return s.args[2:]
	}
	if s.op.IsMasked() {
		o := s.maskedOperands()
		return []reg{o.mask, o.length, o.stride}
	}
	return nil
}

// prepare chooses values for the operands that a step needs to know.
func (f *frozenValues) prepare(s *step) {
	needed := s.decidingOperands()
	switch s.op {
	case ir.OpGEP, ir.OpCmpXchg:
		needed = s.args[1:2]
	}
	for _, r := range needed {
		f.chooseBits(r, maxFrozenOutcomes)
	}
}

// chooseBits makes the frozen words of r known, as far as the outcomes stay within a limit.
func (f *frozenValues) chooseBits(r reg, limit int) {
	for at := r.at; at < r.at+r.n; at++ {
		w := &f.m.words[at]
		count := bits.OnesCount64(w.Unknown.Lo) + bits.OnesCount64(w.Unknown.Hi)
		if f.words[at] == unmarked || count >= bits.Len(uint(limit/f.outcomes)) {
			continue
		}
		for option := f.choose(1 << count); !w.isKnown(); option >>= 1 {
			bit := ir.U128(1).Shl(w.Unknown.TrailingZeros())
			w.Unknown = w.Unknown.AndNot(bit)
			if option&1 != 0 {
				w.Bits = w.Bits.Or(bit)
			}
		}
		f.words[at] = unmarked
	}
}

func (f *frozenValues) choose(options int) int {
	if f.outcomes *= options; f.outcomes > maxFrozenOutcomes {
		f.m.stop(tooManyFrozen)
	}
	return f.m.choices.choose(options)
}

func (f *frozenValues) leave(result reg) { f.result = result }

func (f *frozenValues) follow(s *step, accesses []Access) {
	usesUndef := f.usesUndef(s, accesses)
	if !f.carry(s, accesses) {
		for i := range s.dst.n {
			f.compute(s, i)
		}
	}
	if s.op == ir.OpAtomicRMW {
		f.fill(&accesses[0], unmarked) // what it was combined with is not known any more
	}
	for at := s.dst.at; at < s.dst.at+s.dst.n; at++ {
		if w := f.m.words[at]; usesUndef || w.isKnown() || w.hasPoison() {
			f.words[at] = unmarked
		}
	}
	if s.op == ir.OpFreeze {
		f.freeze(s)
	}
	f.chooseBits(s.dst, maxEagerOutcomes)
}

// usesUndef reports whether a step may blend undef that is not frozen into a word that is marked.
func (f *frozenValues) usesUndef(s *step, accesses []Access) bool {
	switch s.op {
	case opMove, opKeep, opKeepResult, opKeepAtCall, ir.OpFreeze, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return false
	case ir.OpAtomicRMW:
		return true
	case ir.OpSelect:
		if !slices.ContainsFunc(f.m.reg(s.args[0]), func(w Word) bool { return !w.isKnown() }) {
			return false
		}
	}
	if s.operation().IsPure() {
		return slices.ContainsFunc(s.args, f.holdsUndef)
	}
	return s.op.IsLoad() && len(f.bytes) > 0 && slices.ContainsFunc(accesses, f.readsUndef)
}

func (f *frozenValues) holdsUndef(r reg) bool {
	for i, w := range f.m.reg(r) {
		if !w.isKnown() && f.of(r)[i] == unmarked {
			return true
		}
	}
	return false
}

func (f *frozenValues) readsUndef(a Access) bool {
	region := &f.m.regions[f.m.objects[f.m.objectAt(a.Address)].region]
	for address := a.Address; region.Unknown != nil && address < a.end(); address++ {
		if region.Unknown[address-region.Address] != 0 && f.bytes[address].mark == unmarked {
			return true
		}
	}
	return false
}

// compute marks a lane of a pure step's result, and sharpens it where the step took its operands for undef.
func (f *frozenValues) compute(s *step, i int32) {
	isFrozen := slices.ContainsFunc(s.args, func(r reg) bool { return f.lane(r, i) != unmarked })
	isTwice := len(s.args) == 2 && f.isSameWord(s.args[0], s.args[1], i)
	f.words[s.dst.at+i] = mixedIf(isFrozen)
	switch result := &f.m.words[s.dst.at+i]; {
	case isTwice && (s.op == ir.OpSub || s.op == ir.OpXor):
		*result = Word{}
	case isTwice && s.op == ir.OpICmp:
		*result = compareInts(s.pred, 0, 1, Word{}, Word{})
	case !isFrozen || result.isKnown() || result.hasPoison():
	case s.op == ir.OpURem:
		*result = result.trunc(f.m.lane(s.args[1], i).most().Sub(ir.U128(1)).Len())
	case s.op == ir.OpUMin:
		*result = result.trunc(min(f.m.lane(s.args[0], i).most().Len(), f.m.lane(s.args[1], i).most().Len()))
	}
}

func (f *frozenValues) isSameWord(a, b reg, i int32) bool {
	k := f.lane(a, i)
	return k != unmarked && (a.at == b.at || k != mixed && k == f.lane(b, i))
}

func (f *frozenValues) freeze(s *step) {
	f.freezes++
	for i := range s.dst.n {
		w, k := &f.m.words[s.dst.at+i], &f.words[s.dst.at+i]
		if w.isKnown() || *k != unmarked {
			continue
		}
		name := frozenWord{f.m.at, f.freezes, i}
		switch value, isPinned := f.m.pinned[name]; {
		case isPinned:
			*w = known(w.Bits.Or(value.And(w.Unknown)))
		case len(f.picked) < maxFrozenWords:
			f.picked = append(f.picked, name)
			*k = mark(len(f.picked))
		default:
			*k = mixed
		}
	}
}
