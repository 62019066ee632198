package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

func (a *Access) acquires() bool { return a.Ordering.AtLeast(ir.Acquire) && (a.Read || a.isFence()) }
func (a *Access) releases() bool { return a.Ordering.AtLeast(ir.Release) && (a.Write || a.isFence()) }

// checkBarriers sees that nothing rises above an acquire or sinks below a release.
func (c *traceCheck) checkBarriers() *Failure {
	acquires, releases := make([]pair, 0, 8), make([]pair, 0, 8)
	for _, p := range c.atomics {
		if c.want[p.want].acquires() {
			acquires = append(acquires, p)
		}
	}
	for _, p := range c.withLatestFences() {
		if c.want[p.want].releases() {
			releases = append(releases, p)
		}
	}
	if failure := c.checkSide(c.want, acquires, false); failure != nil {
		return failure
	}
	return c.checkSide(c.want, releases, true)
}

// withLatestFences pairs each fence with the last one that can stand for it. Expansion adds fences,
// and the first that fits, which the atomics have, serves as an acquire but may be too early for a release.
func (c *traceCheck) withLatestFences() []pair {
	if c.how == SameAtomics {
		return c.atomics
	}
	pairs, limit := slices.Clone(c.atomics), len(c.got)
	for i, p := range slices.Backward(pairs) {
		want := c.want[p.want]
		for k := p.got + 1; k < limit && want.isFence(); k++ {
			if got := c.got[k]; got.isFence() && got.Ordering.AtLeast(want.Ordering) && (want.SingleThread || !got.SingleThread) {
				pairs[i].got = k
			}
		}
		limit = pairs[i].got
		if c.how == OptimizerOutput && want.isFence() {
			limit++ // fences may share one
		}
	}
	return pairs
}

// checkSide walks both traces from barrier to barrier, backward for releases. Accesses are merged
// and split, so it goes by bytes: up to each barrier, got may touch only what want may have touched.
// footprints says that for each access of want.
func (c *traceCheck) checkSide(footprints []Access, barriers []pair, backward bool) *Failure {
	if len(barriers) == 0 {
		return nil
	}
	i, j, direction, verb := 0, 0, 1, "a %s has moved above the %s"
	if backward {
		i, j, direction, verb = len(c.want)-1, len(c.got)-1, -1, "a %s has moved below the %s"
		slices.Reverse(barriers)
	}
	c.read = c.read[:0].withAll(footprints, func(a *Access) bool { return a.unshared })
	c.written = append(c.written[:0], c.read...)
	for _, barrier := range barriers {
		for ; i != barrier.want+direction; i += direction {
			if a := &footprints[i]; a.Write {
				c.written, c.read = c.written.with(a.Address, a.end()), c.read.with(a.Address, a.end())
			} else if a.Read {
				c.read = c.read.with(a.Address, a.end())
			}
		}
		beyond := c.got[barrier.got:]
		if backward {
			beyond = c.got[:barrier.got+1]
		}
		for ; (barrier.got-j)*direction > 0; j += direction {
			if c.hasCrossed(j, beyond) {
				return c.fail(BarrierCrossed, verb, c.got[j], c.want[barrier.want])
			}
		}
	}
	return nil
}

// hasCrossed reports whether got[j] touches a byte that want touches only beyond the barrier.
// An extra read harms nobody, so a read counts only if the byte matters and is not read again.
func (c *traceCheck) hasCrossed(j int, beyond []Access) bool {
	a := &c.got[j]
	if a.isAtomic() {
		return false // it has been matched in order
	}
	if a.Write {
		_, early := c.written.firstOutside(a)
		return early
	}
	address, early := c.read.firstOutside(a)
	// Where reads are missing, one of them may be the second read of what a widened load takes in.
	if !early || c.updateAfterGuess(j) != nil || c.gaps && c.read.intersects(a) {
		return false
	}
	again, wanted := bytesOf(beyond, isRead), bytesOf(c.want, isRead)
	for ; address < a.end(); address++ {
		if !c.read.has(address) && wanted.has(address) && !again.has(address) &&
			(!c.dropsUnusedReads() || c.run.needsInitial(address)) {
			return true
		}
	}
	return false
}

func (c *traceCheck) dropsUnusedReads() bool {
	return c.how == CompilerOutput || c.how == OptimizerOutput
}
