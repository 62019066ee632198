package combine

import (
	"slices"
	"sync"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
)

// mirMaxCrossed bounds the other accesses that a store may sink past, which keeps the search linear.
const mirMaxCrossed = 16

// mirMergeStores fuses stores of constants that write neighbouring bytes in ascending order,
// as GlobalISel's load/store optimizer does.
func mirMergeStores(f *mir.Func) bool { return mirMergeInBlocks(f, mirPlanConstantStores) }

func mirPlanConstantStores(f *mir.Func, accesses []mirAccess) []mirMerge {
	var merges []mirMerge
	s := mirRunSearches.Get().(*mirRunSearch)
	defer mirRunSearches.Put(s)
	s.f, s.accesses, s.taken = f, accesses, append(s.taken[:0], make([]bool, len(accesses))...)
	for last := len(accesses) - 1; last > 0; last-- {
		if !s.isCandidate(last) {
			continue
		}
		for run := s.runEndingAt(last); len(run) > 1; {
			n := mirWidestCount(f, run)
			if n > 1 {
				merges = append(merges, mirMergeConstants(f, slices.Clone(run[:n])))
			}
			run = run[n:]
		}
	}
	return merges
}

type mirRunSearch struct {
	f        *mir.Func
	accesses []mirAccess
	taken    []bool // whether an access belongs to a run already

	run, crossed []mirAccess
}

var mirRunSearches = sync.Pool{New: func() any { return new(mirRunSearch) }}

func (s *mirRunSearch) isCandidate(i int) bool {
	a := &s.accesses[i]
	return !s.taken[i] && a.isWholeStore(s.f) && s.f.Def(a.Uses[0]).Op == mir.Constant
}

// runEndingAt looks backwards for the stores that lie just below the last one and can sink to it.
// It returns them lowest first, in a slice that its next call reuses.
func (s *mirRunSearch) runEndingAt(last int) []mirAccess {
	top := &s.accesses[last]
	size := int64(top.Mem.Size)
	s.run, s.crossed = append(s.run[:0], *top), s.crossed[:0]
	next := top.offset - size
	for i := last - 1; i >= 0 && len(s.crossed) <= mirMaxCrossed; i-- {
		a := &s.accesses[i]
		if a.isBarrier() {
			break
		}
		if !s.isCandidate(i) || a.base != top.base || a.offset != next || a.Mem.Type != top.Mem.Type {
			if slices.ContainsFunc(s.run, func(member mirAccess) bool { return mirMayAlias(s.f, &member, a) }) {
				break
			}
			s.crossed = append(s.crossed, *a)
			continue
		}
		next -= size
		if slices.ContainsFunc(s.crossed, func(other mirAccess) bool { return mirMayAlias(s.f, a, &other) }) {
			break // this store must stay, so those below it would leave a hole in the run
		}
		s.run, s.taken[i] = append(s.run, *a), true
	}
	slices.Reverse(s.run)
	return s.run
}

// mirWidestCount returns how many of the lowest stores to fuse: the largest power of two that gives a legal integer, or 1.
func mirWidestCount(f *mir.Func, run []mirAccess) int {
	width := 8 * run[0].Mem.Size
	if !isMachineWidth(width) {
		return 1
	}
	n := 1
	for 2*n <= len(run) && 2*n*width <= min(maxConstantBits, f.Target.Hooks.MaxIntBits) {
		n *= 2
	}
	return n
}

func mirMergeConstants(f *mir.Func, members []mirAccess) mirMerge {
	var value ir.Uint128
	for i, m := range members {
		place := i
		if f.Target.Layout.BigEndian {
			place = len(members) - 1 - i
		}
		value = value.Or(f.Def(m.Uses[0]).Imm.Shl(8 * m.Mem.Size * place))
	}
	return mirMerge{members, func(b *mir.Builder) {
		wide := mirWideAccess(&members[0], members)
		b.StoreInstr(b.Constant(wide.Type, value), members[0].Address(), wide)
	}}
}
