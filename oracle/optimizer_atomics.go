package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// These rules follow LLVM's Atomics guide, whose section on each ordering has "Notes for optimizers".
//
//   - Unordered: such accesses may be reordered, forwarded and removed as ordinary ones are. One load or
//     store may not become several, a store may not be narrowed, and neither may stop being atomic.
//   - Monotonic: common subexpressions and dead stores may go. Nothing else is allowed for.
//   - Acquire and stronger: an optimizer treats them as calls that it knows nothing of, so each stays.
//
// The guide has no notes on fences. One may stand for several with no ordered access between them;
// the check of the barriers sees to the other accesses.

func isUnordered(a Access) bool { return a.Ordering == ir.Unordered }

func nextOrdered(trace []Access, from int) int {
	for from < len(trace) && trace[from].Ordering <= ir.Unordered {
		from++
	}
	return from
}

// matchOrdered finds the counterpart of each fence, and of each access that is monotonic or stronger.
func (c *traceCheck) matchOrdered() *Failure {
	m := orderedMatcher{effectMatcher{traceCheck: c, furthest: -1}}
	if !m.match(0, 0) {
		return m.failure
	}
	slices.Reverse(c.atomics)
	return nil
}

// orderedMatcher backtracks, since it is not plain which of two like accesses has gone.
type orderedMatcher struct{ effectMatcher }

// match matches want[i:] with got[j:].
func (m *orderedMatcher) match(i, j int) bool {
	i, j = nextOrdered(m.want, i), nextOrdered(m.got, j)
	switch {
	case m.deadEnds[pair{i, j}]:
		return false
	case i == len(m.want):
		return j == len(m.got) || m.giveUp(i, j, "a %s is added", m.got[j])
	}
	want, problem := m.want[i], "the %s is missing"
	if j < len(m.got) && m.got[j].sameShape(want) {
		if problem = lostStrength(want, m.got[j]); problem == "" {
			// The next fence of the original may share this one. That is tried first, so that
			// each gets the earliest that can stand for it, as an acquire needs.
			if want.isFence() && m.match(i+1, j) || m.match(i+1, j+1) {
				m.atomics = append(m.atomics, pair{i, j})
				return true
			}
			problem = "the %s is missing"
		}
	}
	if m.isRedundant(i) && m.match(i+1, j) {
		return true
	}
	return m.giveUp(i, j, problem, want)
}

// lostStrength says in what way got promises less than want; "" if in none.
func lostStrength(want, got Access) string {
	switch {
	case !got.Ordering.AtLeast(want.Ordering):
		return "the %s has a weaker ordering"
	case got.SingleThread && !want.SingleThread:
		return "the %s now holds for a single thread only"
	}
	return ""
}

// isRedundant reports whether want[i] is a monotonic load that repeats the ordered access before it or whose
// value nothing needs, or a monotonic store that the next ordered access overwrites.
func (m *orderedMatcher) isRedundant(i int) bool {
	a := m.want[i]
	if a.Ordering != ir.Monotonic || a.Volatile || a.Read && a.Write {
		return false
	}
	if a.Write {
		next := nextOrdered(m.want, i+1)
		return next < len(m.want) && m.want[next].sameShape(a)
	}
	for _, earlier := range slices.Backward(m.want[:i]) {
		if earlier.Ordering > ir.Unordered {
			if earlier.Address == a.Address && earlier.Size == a.Size {
				return true
			}
			break
		}
	}
	return !m.run.dependsOn(a)
}

// checkUnordered sees that no unordered access is torn or repeated, and that no atomic store is made plain.
// isNeeded tells a load of the output from one that is merely speculated. For loads made plain see judgeRace.
func (c *traceCheck) checkUnordered(isNeeded func(Access) bool) *Failure {
	plain := bytesOf(c.want, func(a *Access) bool { return a.Write && !a.isAtomic() })
	atomic := bytesOf(c.want, func(a *Access) bool { return a.Write && a.isAtomic() })
	for i := range c.got {
		a := &c.got[i]
		if !a.Write || a.Ordering > ir.Unordered || !atomic.intersects(a) {
			continue
		}
		for _, want := range c.want {
			_, onlyAtomic := plain.firstOutside(&want)
			switch {
			case !want.Write || !want.isAtomic() || !want.overlaps(*a) || !onlyAtomic:
			case !a.isAtomic() && !coversOverlap(plain, want, *a):
				return c.fail(AtomicChanged, "a %s that is not atomic replaces the %s", *a, want)
			case a.isAtomic() && !a.contains(want) && !slices.ContainsFunc(c.want, a.sameShape):
				return c.fail(AtomicChanged, "a %s tears the %s", *a, want)
			case a.SingleThread && a.sameShape(want) && !slices.ContainsFunc(c.want, a.sameShapeAndScope):
				return c.fail(AtomicChanged, "the %s now holds for a single thread only", want)
			}
		}
	}
	return c.checkUnorderedLoads(isNeeded)
}

func (a *Access) sameShapeAndScope(b Access) bool {
	return a.sameShape(b) && (!b.isAtomic() || a.SingleThread == b.SingleThread)
}

// coversOverlap reports whether a set has all the bytes that two accesses have in common.
func coversOverlap(set byteSet, a, b Access) bool {
	from := max(a.Address, b.Address)
	_, found := set.firstOutside(&Access{Address: from, Size: int(min(a.end(), b.end()) - from)})
	return !found
}

// checkUnorderedLoads sees that the output needs no more unordered loads within some bytes than the
// original has accesses there. More could disagree with each other where the original sees one value.
func (c *traceCheck) checkUnorderedLoads(isNeeded func(Access) bool) *Failure {
	seen := map[byteRange]bool{}
	for _, want := range c.want {
		bytes := byteRange{want.Address, want.end()}
		if !isUnordered(want) || !want.Read || seen[bytes] {
			continue
		}
		seen[bytes] = true
		most := 0
		for _, other := range c.want {
			if other.Read && other.overlaps(want) {
				most++
			}
		}
		var loads []Access
		for _, a := range c.got {
			if a.Read && isUnordered(a) && want.contains(a) {
				loads = append(loads, a)
			}
		}
		// A load in a loop may be speculated in some rounds and needed in others, so it counts once.
		slices.SortStableFunc(loads, func(a, b Access) int { return int(a.step - b.step) })
		loads = slices.CompactFunc(loads, func(a, b Access) bool { return a.step == b.step })
		if len(loads) > most && len(slices.DeleteFunc(loads, func(a Access) bool { return !isNeeded(a) })) > most {
			return c.fail(AtomicChanged, "the %s is torn or repeated", want)
		}
	}
	return nil
}

// judgeRace finds unordered loads that have become plain, or take their value from a plain one. It lets
// another thread store the very bytes that are there. An atomic load cannot tell, whereas a plain one
// races and gives undef (the Atomics guide, "Optimization outside atomic"), which harms no speculated load.
func (o *optimization) judgeRace(run *Run, plainReads byteSet, variant int) *Failure {
	if len(plainReads) == 0 {
		return nil
	}
	plainWrites := bytesOf(run.Outcome.Trace, func(a *Access) bool { return a.Write && !a.isAtomic() })
	racing := *run
	racing.witnesses = nil
	racing.racing = bytesOf(run.Outcome.Trace, func(a *Access) bool {
		return a.Read && isUnordered(*a) && !a.unshared && !o.isPrivate(a) &&
			plainReads.intersects(a) && !plainWrites.intersects(a)
	})
	if len(racing.racing) == 0 {
		return nil
	}
	raced, defined := racing.rerun(nil, nil)
	if !defined {
		return nil // no such thread may exist
	}
	failure := o.confirm(raced, trial{variant: variant, racing: racing.racing}).failure
	if failure == nil || failure.Rule == UndefToPoison {
		return nil
	}
	failure.Rule = AtomicChanged
	failure.Detail = "an unordered load has become plain: when another thread writes " +
		run.Outcome.Place(racing.racing[0].from) + ", " + failure.Detail
	return failure
}
