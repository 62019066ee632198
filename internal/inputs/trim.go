package inputs

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// margin is what is left around the accessed bytes, for stray writes to show in.
const margin = 64

// trim returns r's draft with its objects cut down. If atGuard is set, each ends
// as soon after its last accessed byte as its alignment allows.
func (s *search) trim(r *record, atGuard bool) *draft {
	d := r.draft
	for i := range d.Objects {
		from, to := r.extent(i)
		front, slack := max(0, from-margin), len(d.Objects[i])-to
		cuts := []int{(slack - margin) &^ (margin - 1), (slack - margin) &^ (roomAlign - 1)}
		if atGuard {
			cuts = nil
			for align := 1; align <= roomAlign; align *= 2 {
				cuts = append(cuts, slack&^(align-1))
			}
		}
		for _, back := range slices.Compact(cuts) {
			cut := d.clone()
			cut.resize(i, -front, -max(back, 0))
			if after := s.run(cut); after.stopped == nil && after.poisons <= r.poisons && len(after.events) == len(r.events) {
				d = cut
				break
			}
		}
	}
	return d
}

// extent returns the offsets in an object between which all accesses and given pointers lie.
func (r *record) extent(object int) (from, to int) {
	d := r.draft
	from = len(d.Objects[object])
	include := func(address uint64, size int) {
		if i, offset, ok := d.Locate(address); ok && i == object {
			from, to = min(from, offset), min(max(to, offset+size), len(d.Objects[i]))
		}
	}
	for _, a := range r.outcome.Trace {
		include(a.Address, a.Size)
	}
	d.mapAddresses(object, func(address uint64) uint64 {
		include(address, 0)
		return address
	})
	for _, e := range r.events {
		if e.v.Type == ir.Ptr && e.v.Attrs != nil {
			include(e.lane(0).Lo, e.v.Attrs.Dereferenceable)
		}
	}
	return min(from, max(to, 1)-1), max(to, 1)
}
