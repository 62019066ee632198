package oracle

import "slices"

// byteSet is a set of addresses, as sorted ranges that do not touch.
type byteSet []byteRange

type byteRange struct{ from, to uint64 }

func isWrite(a *Access) bool { return a.Write }
func isRead(a *Access) bool  { return a.Read }

// bytesOf returns the bytes touched by those accesses that keep accepts.
func bytesOf(trace []Access, keep func(*Access) bool) byteSet {
	return byteSet(nil).withAll(trace, keep)
}

// withAll is bytesOf for a caller that has a set to add to.
func (s byteSet) withAll(trace []Access, keep func(*Access) bool) byteSet {
	for i := range trace {
		if a := &trace[i]; keep(a) {
			s = s.with(a.Address, a.end())
		}
	}
	return s
}

// search returns the first range that ends at or after address.
func (s byteSet) search(address uint64) int {
	lo, hi := 0, len(s)
	for lo < hi {
		if mid := (lo + hi) / 2; s[mid].to < address {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// with adds a range, as append would.
func (s byteSet) with(from, to uint64) byteSet {
	first := s.search(from)
	end := first
	for ; end < len(s) && s[end].from <= to; end++ {
		from, to = min(from, s[end].from), max(to, s[end].to)
	}
	if end == first {
		s = append(s, byteRange{})
		copy(s[first+1:], s[first:])
	} else if end > first+1 {
		s = slices.Delete(s, first+1, end)
	}
	s[first] = byteRange{from, to}
	return s
}

func (s byteSet) has(address uint64) bool {
	i := s.search(address + 1)
	return i < len(s) && s[i].from <= address
}

func (s byteSet) intersects(a *Access) bool {
	i := s.search(a.Address + 1)
	return i < len(s) && s[i].from < a.end()
}

// firstOutside returns the first byte of a that is not in the set, if there is one.
func (s byteSet) firstOutside(a *Access) (address uint64, found bool) {
	i := s.search(a.Address + 1)
	if i == len(s) || s[i].from > a.Address {
		return a.Address, a.Size > 0
	}
	return s[i].to, s[i].to < a.end()
}

// missing returns the bytes of a that are not in the set.
func (s byteSet) missing(a *Access) (gaps byteSet) {
	from := a.Address
	for _, r := range s[s.search(from):] {
		if r.from >= a.end() {
			break
		}
		if r.from > from {
			gaps = append(gaps, byteRange{from, r.from})
		}
		from = max(from, r.to)
	}
	if from < a.end() {
		gaps = append(gaps, byteRange{from, a.end()})
	}
	return gaps
}

// within returns the bytes that are in both sets.
func (s byteSet) within(other byteSet) (both byteSet) {
	for _, a := range s {
		for _, b := range other {
			if from, to := max(a.from, b.from), min(a.to, b.to); from < to {
				both = append(both, byteRange{from, to})
			}
		}
	}
	return both
}
