package dag

// table finds nodes by hash, with linear probing. Its length is a power of two, and it is at most
// half full. A Go map would need a key as large as a node, and a search here reads no node in vain.
type table []entry

type entry struct {
	hash uint32 // with occupied set; 0 in a free entry
	id   int32
}

const occupied = 1 << 31

func (t table) wrap(i uint32) uint32 { return i & uint32(len(t)-1) }

func (t table) insert(e entry) {
	i := t.wrap(e.hash)
	for t[i].hash != 0 {
		i = t.wrap(i + 1)
	}
	t[i] = e
}

func (t table) remove(e entry) {
	hole := t.wrap(e.hash)
	for t[hole] != e {
		hole = t.wrap(hole + 1)
	}
	// A search stops at a free entry, so those that were pushed past the hole move back into it.
	for i := t.wrap(hole + 1); t[i].hash != 0; i = t.wrap(i + 1) {
		if t.wrap(i-t[i].hash) >= t.wrap(i-hole) {
			t[hole], hole = t[i], i
		}
	}
	t[hole] = entry{}
}

func (t table) grown() table {
	larger := make(table, 2*len(t))
	for _, e := range t {
		if e.hash != 0 {
			larger.insert(e)
		}
	}
	return larger
}
