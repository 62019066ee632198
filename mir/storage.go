package mir

import (
	"sync"

	"github.com/memfuzz/memfuzz/internal/arena"
)

// storage holds the parts of one Func.
type storage struct {
	instrs     arena.Of[Instr]
	instrLists arena.Of[*Instr]
	operands   arena.Of[Reg]
	parts      arena.Of[[]Reg]
	registers  arena.Of[register]
	accesses   arena.Of[Access]
}

var storages = sync.Pool{New: func() any { return new(storage) }}

// Recycle hands f's memory on to a later function. It is optional. Afterwards nothing of f may be used.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Func) Recycle() {
	s := f.storage
	s.instrs.Reset()
	s.instrLists.Reset()
	s.operands.Reset()
	s.parts.Reset()
	s.registers.Reset()
	s.accesses.Reset()
	*f = Func{}
	storages.Put(s)
}
