package llvm

import (
	"math"
	"slices"

	"github.com/memfuzz/memfuzz/internal/driver"
	"github.com/memfuzz/memfuzz/internal/tracer"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Unless the compiler is Thorough, only the first inputs of a function are traced, and those that take
// an atomic access a new way. Where the host runs the code, a trace takes a second run, and that is kept for functions with volatile,
// atomic or masked accesses and a sample of the others.
const (
	tracedInputs     = 3
	nativeTraceOneIn = 8
)

// tracedRuns returns on how many of its first inputs j is traced.
func (b *batch) tracedRuns(j *job) int {
	switch {
	case !b.Traces() || b.focus.onlyValues():
		return 0
	case b.isThorough():
		return math.MaxInt
	case !b.platform.native || j.traits.ordered || j.traits.masked || j.traits.hash%nativeTraceOneIn == 0:
		return tracedInputs
	}
	return 0
}

// isInLibrary reports whether an instruction lies outside the functions that llc compiled for j.
func (p *program) isInLibrary(j *job, address uint64) bool {
	return !slices.ContainsFunc(j.symbols, func(name string) bool { return p.holds(p.defined[name], address) })
}

// appendAccesses turns QEMU's pieces into the trace that the oracle expects. regions says
// where the objects of run's outcome really lie.
func (p *program) appendAccesses(trace []oracle.Access, pieces []tracer.Piece, regions []driver.Region, s step) []oracle.Access {
	run := &s.reference.Runs()[s.run]
	first := len(trace) // of the accesses that the current instruction made
	for _, piece := range pieces {
		if !piece.Continues {
			first = len(trace)
		}
		if piece.Kind != tracer.Data {
			continue
		}
		a := oracle.Access{Address: piece.Address, Size: piece.Size, Read: !piece.Store, Write: piece.Store}
		a.InLibrary = s.traits.ordered && p.isInLibrary(s.job, piece.Instruction)
		if driver.AmongObjects(a.Address) {
			trace = join(trace, first, a)
			continue
		}
		var parts []oracle.Access
		for _, part := range partsInVariables(&piece, regions, run) {
			a.Address, a.Size = part.address, part.size
			parts = append(parts, a)
		}
		// The word around a narrow atomic may hold another variable too.
		notAtomic := func(part oracle.Access) bool { return !holdsAtomic(run, part) }
		if len(parts) > 1 && piece.Size == 4 && slices.ContainsFunc(parts, func(part oracle.Access) bool { return holdsAtomic(run, part) }) {
			parts = slices.DeleteFunc(parts, notAtomic)
		}
		for _, part := range parts {
			trace = join(trace, first, part)
		}
	}
	return trace
}

// writesOf returns the stores among the pieces, with their values.
func writesOf(pieces []tracer.Piece, regions []driver.Region, run *oracle.Run) (writes []oracle.Access) {
	for i := range pieces {
		piece := &pieces[i]
		add := func(part piecePart) {
			stored := &oracle.Object{Bytes: piece.Stored[part.offset:][:part.size]}
			writes = append(writes, oracle.Access{Address: part.address, Size: part.size, Write: true, Stored: stored})
		}
		switch {
		case piece.Kind != tracer.Data || !piece.Store:
		case driver.AmongObjects(piece.Address):
			add(piecePart{address: piece.Address, size: piece.Size})
		default:
			for _, part := range partsInVariables(piece, regions, run) {
				add(part)
			}
		}
	}
	return writes
}

// piecePart is some bytes of a piece, at the address that they have in the oracle.
type piecePart struct {
	address      uint64
	offset, size int
}

// partsInVariables returns a part for each variable that a piece touches. A variable has other neighbours here
// than in the oracle, so only its own bytes count.
func partsInVariables(piece *tracer.Piece, regions []driver.Region, run *oracle.Run) (parts []piecePart) {
	for i := len(run.Input.Objects); i < len(regions); i++ {
		region := regions[i]
		from := max(piece.Address, region.Address)
		to := min(piece.Address+uint64(piece.Size), region.Address+uint64(len(region.Bytes)))
		if from < to {
			address := run.Outcome.Memory[i].Address + from - region.Address
			parts = append(parts, piecePart{address, int(from - piece.Address), int(to - from)})
		}
	}
	return parts
}

func holdsAtomic(run *oracle.Run, part oracle.Access) bool {
	return slices.ContainsFunc(run.Outcome.Trace, func(a oracle.Access) bool {
		return a.Ordering != ir.NotAtomic && a.Address-part.Address < uint64(part.Size)
	})
}

// join adds a to the trace, as part of an access from first on if it adjoins one.
func join(trace []oracle.Access, first int, a oracle.Access) []oracle.Access {
	for i := len(trace) - 1; i >= first; i-- {
		other := &trace[i]
		if other.Write == a.Write && (other.Address+uint64(other.Size) == a.Address || a.Address+uint64(a.Size) == other.Address) {
			other.Address, other.Size = min(other.Address, a.Address), other.Size+a.Size
			return trace
		}
	}
	return append(trace, a)
}
