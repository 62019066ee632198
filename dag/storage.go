package dag

import (
	"sync"

	"github.com/memfuzz/memfuzz/internal/arena"
)

// storage holds the parts of one Func.
type storage struct {
	nodes     arena.Of[Node]
	uses      arena.Of[use]
	memory    arena.Of[Memory]
	nodeLists arena.Of[*Node]
	kinds     arena.Of[KindSet]
	entries   arena.Of[entry]
	lowered   arena.Of[lowered]
}

var storages = sync.Pool{New: func() any { return new(storage) }}

// Recycle hands f's memory on to a later Build. It is optional. Afterwards nothing of f may be used.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Func) Recycle() {
	s := f.storage
	s.nodes.Reset()
	s.uses.Reset()
	s.memory.Reset()
	s.nodeLists.Reset()
	s.kinds.Reset()
	s.entries.Reset()
	s.lowered.Reset()
	*f = Func{}
	storages.Put(s)
}
