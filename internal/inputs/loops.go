package inputs

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// A vectorized loop has a body that does up to 256 rounds at once, a narrower one after it, a remainder,
// and a check at run time that sends overlapping pointers to the scalar loop.

// longTrips are the rounds that are added to a loop, in turn, each with a placing of the pointers.
var longTrips = []struct {
	rounds  int
	placing placing
}{
	{128 + 16 + 5, apart}, {128 + 16 + 5, overlapping}, {32 + 4 + 1, overlapping}, {256 + 32 + 3, apart},
	{32 + 4 + 1, apart}, {64 + 8 + 1, overlapping}, {64 + 8 + 1, equal}, {256 + 32 + 3, overlapping},
}

const (
	longPatience = 24_000
	// longRoom is added to an object on each side: 300 rounds of 32 bytes.
	longRoom = 38 * roomAlign
)

// counter is a comparison whose two sides have drawn closer by the same step in each round of a loop.
type counter struct {
	last *event
	// bound is the side that has stayed as it was, and step what the other has gained in a round.
	bound int
	step  ir.Uint128
}

// counters returns those of a run whose trip count the input decides.
func (r *record) counters() (all []counter) {
	previous := map[*ir.Value]*event{}
	for _, e := range r.events {
		if e.v.Op != ir.OpICmp || !e.isFree || e.v.Type.IsVector() {
			continue
		}
		before := previous[e.v]
		previous[e.v] = e
		for bound := 0; before != nil && bound < 2; bound++ {
			moving := e.args[1-bound]
			step := moving.lane(0).Sub(before.args[1-bound].lane(0))
			if e.args[bound].lane(0) == before.args[bound].lane(0) && !step.IsZero() && isInduction(moving) {
				all = slices.DeleteFunc(all, func(c counter) bool { return c.last.v == e.v })
				all = append(all, counter{e, bound, step})
			}
		}
	}
	return all
}

// isInduction reports whether a value is a phi, or a few steps of arithmetic away from one.
func isInduction(e *event) bool {
	const mostSteps = 3
	for i := 0; i < mostSteps && e.v.Op.IsPure() && len(e.args) > 0; i++ {
		e = e.args[0]
	}
	return e.v.Op == ir.OpPhi
}

// lengthenLoops makes up to n inputs on which a loop goes round many times.
func (s *search) lengthenLoops(n int) (inputs []ir.Input) {
	if !s.hasCounter {
		return nil
	}
	s.work = 0
	for i := 0; i < 6*n && len(inputs) < n && s.work < maxWork/2; i++ {
		trip := longTrips[(len(inputs)+i/(2*n))%len(longTrips)]
		how := style{placing: trip.placing, numbers: smallNumbers, filling: filling(i % 3), ordinaryFloats: true}
		s.patience = firstPatience
		short := s.runRepaired(s.draw(how))
		if short.stopped != nil || len(short.counters()) == 0 {
			continue
		}
		s.patience = longPatience
		if long := s.lengthen(short, trip.rounds); long != nil && !s.mayBreakAliasPromises(long) {
			inputs = append(inputs, s.trim(long, i%2 == 1).Input)
		}
	}
	return inputs
}

// lengthen adds rounds to one loop of a defined run, and returns the run that follows if it is defined and longer.
func (s *search) lengthen(short *record, rounds int) *record {
	d := short.draft
	for object, old := range d.Objects {
		if d.resize(object, longRoom, longRoom) {
			// What the loop has met so far has kept it defined, so it meets the same again.
			for i := range d.Objects[object] {
				if i < longRoom || i >= longRoom+len(old) {
					d.Objects[object][i] = old[((i-longRoom)%len(old)+len(old))%len(old)]
				}
			}
		}
	}
	roomy := s.run(d)
	counters := roomy.counters()
	if roomy.stopped != nil || len(counters) == 0 {
		return nil
	}
	c := pick(s.rng, counters)
	bound, moving, distance := c.last.args[c.bound], c.last.args[1-c.bound], c.step.Mul(signed(rounds))
	if !s.solve(roomy, bound, 0, bound.lane(0).Add(distance)) &&
		!s.solve(roomy, moving, 0, moving.lane(0).Sub(distance)) {
		return nil
	}
	if long := s.run(d); long.stopped == nil && len(long.events) > len(roomy.events)+rounds {
		return long
	}
	return nil
}
