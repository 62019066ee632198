package oracle

import (
	"slices"
	"sort"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// dagOrders finds the other orders of a lowered DAG. Two orders can differ in outcome only
// if they take some pair of conflicting accesses in opposite ways, so it exchanges each such
// pair that the graph leaves unordered. The addresses are those of a run: no alias analysis is involved.
type dagOrders struct {
	program *Program
	blocks  []schedule
}

// schedule is the order in which a block was lowered. A place is an index into nodes.
type schedule struct {
	nodes   []*dag.Node
	starts  []int32 // the first step of each node, then the end of the block
	numIDs  int
	markers []lifetimeMarker
	// above holds, for each place, a bit for every place that a path leads from, and for itself.
	above   []uint64
	scratch *scratch
}

// lifetimeMarker is a node that makes a slot's bytes undef, and so conflicts as a write does, though no trace shows it.
type lifetimeMarker struct {
	place   int
	address reg
	size    int
}

// exchange asks for an order of a block in which the node at place later runs before that at place earlier.
type exchange struct {
	block          *schedule
	earlier, later int
}

func conflict(a, b *Access) bool {
	switch {
	// One comparison, which is seldom true, costs less than two that the processor cannot predict.
	case max(a.Address, b.Address) < min(a.end(), b.end()) && (a.Write || b.Write), a.Volatile && b.Volatile:
		return true
	case a.Ordering|b.Ordering == ir.NotAtomic:
		return false
	}
	return a.isAtomic() && b.isAtomic() || (a.acquires() || a.releases()) && !b.unshared || (b.acquires() || b.releases()) && !a.unshared
}

// exchanges must be given the trace of the program's latest run.
func (o *dagOrders) exchanges(trace []Access) (exchanges []exchange) {
	for len(trace) > 0 {
		block := &o.blocks[sort.Search(len(o.blocks), func(i int) bool { return o.blocks[i].end() > trace[0].step })]
		// One execution of the block lasts while its steps ascend.
		n := 1
		for n < len(trace) && trace[n].step >= trace[n-1].step && trace[n].step < block.end() {
			n++
		}
		exchanges = o.appendExchanges(exchanges, block, trace[:n])
		trace = trace[n:]
	}
	return exchanges
}

func (o *dagOrders) appendExchanges(exchanges []exchange, block *schedule, trace []Access) []exchange {
	places := make([]int, 0, 64)
	note := func(a, b int) {
		if e := (exchange{block, min(a, b), max(a, b)}); !block.follows(e.later, e.earlier) && !slices.Contains(exchanges, e) {
			exchanges = append(exchanges, e)
		}
	}
	var index *accessIndex
	if len(trace) > shortTrace {
		index = &accessIndex{cells: map[uint64][]int{}}
	}
	place := 0
	for j := range trace {
		for block.starts[place+1] <= trace[j].step {
			place++
		}
		places = append(places, place)
		compare := func(i int) {
			if places[i] != place && conflict(&trace[i], &trace[j]) {
				note(places[i], place)
			}
		}
		if index == nil || !index.add(j, &trace[j], compare) {
			for i := range j {
				compare(i)
			}
		}
		for _, marker := range block.markers {
			if trace[j].overlaps(Access{Address: o.program.words[marker.address.at].Bits.Lo, Size: marker.size}) {
				note(marker.place, place)
			}
		}
	}
	return exchanges
}

// shortTrace is the length up to which comparing all pairs of accesses is quicker than an index.
const shortTrace = 256

// accessIndex finds the earlier accesses of a trace that may conflict with a small, plain one.
type accessIndex struct {
	cells  map[uint64][]int // the small, plain ones that touch each aligned cell
	others []int
}

// add indexes access number j, and gives visit each earlier one that may conflict with it.
// It returns false, having visited none, if any may.
func (x *accessIndex) add(j int, a *Access, visit func(i int)) bool {
	const cellSize, mostCells = 16, 16
	if a.Volatile || a.isAtomic() || a.Size > cellSize*mostCells {
		x.others = append(x.others, j)
		return false
	}
	for _, i := range x.others {
		visit(i)
	}
	for cell := a.Address / cellSize; cell*cellSize < a.end(); cell++ {
		for _, i := range x.cells[cell] {
			visit(i)
		}
		x.cells[cell] = append(x.cells[cell], j)
	}
	return true
}

func (s *schedule) end() int32 { return s.starts[len(s.nodes)] }

// follows reports whether a path leads from place earlier to place later, or they are the same.
func (s *schedule) follows(later, earlier int) bool {
	if s.above == nil {
		s.findPaths()
	}
	return earlier <= later && s.row(later)[earlier/64]>>(earlier%64)&1 != 0
}

// row returns the bits of above for one place. Only earlier places lead to it, so the rows grow.
func (s *schedule) row(place int) []uint64 { return s.above[rowStart(place):rowStart(place+1)] }

func rowStart(place int) int {
	width := place/64 + 1
	return 64*width*(width-1)/2 + place%64*width
}

func (s *schedule) findPaths() {
	s.above = s.scratch.bits.Take(rowStart(len(s.nodes)))
	placeOf := s.scratch.places.Take(s.numIDs)
	for place, n := range s.nodes {
		placeOf[n.ID()] = int32(place)
		row := s.row(place)
		row[place/64] = 1 << (place % 64)
		for i := range n.NumArgs() {
			for k, bits := range s.row(int(placeOf[n.Arg(i).ID()])) {
				row[k] |= bits
			}
		}
	}
}

// reordered returns the program in which e's later node runs just before its earlier one.
// Only the nodes that it depends on move with it, so that no other exchange hides this one.
func (o *dagOrders) reordered(e exchange) *Program {
	p, block := *o.program, e.block
	p.steps, p.otherOrders = slices.Clone(p.steps), nil
	rest := p.steps[block.starts[e.earlier]:]
	for _, hoisted := range []bool{true, false} {
		for place := e.earlier; place <= e.later; place++ {
			if block.follows(e.later, place) == hoisted {
				rest = rest[copy(rest, o.program.steps[block.starts[place]:block.starts[place+1]]):]
			}
		}
	}
	return &p
}
