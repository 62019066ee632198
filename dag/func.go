// Package dag is a selection DAG: a graph for each basic block, in which nothing but
// operands orders the nodes. Memory accesses are ordered by chains, operands that carry no
// data, and every topological order is a valid execution.
//
// Build makes the graphs of an IR function. A transform makes nodes with the methods of
// Block, which return an equal node if there already is one, redirects uses with
// Block.Replace and Block.SetArg, and ends each edit with Block.Tidy.
package dag

import (
	"iter"
	"math/bits"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// Func is a function whose blocks are graphs. The first block is the entry.
type Func struct {
	Source *ir.Func
	Target target.Target
	Blocks []*Block
	Slots  []Slot
	// Registers carry values between blocks. The first ones hold the parameters,
	// one for each scalar or vector in them.
	Registers []Register

	storage *storage
}

// Slot is a stack object at a fixed position in the frame.
type Slot struct {
	Alloca              *ir.Value
	Offset, Size, Align int
}

// Register is a virtual register.
type Register struct {
	Type   ir.Type
	Source *ir.Value // the parameter or instruction whose value, or part of it, the register holds
}

// Block is the graph of one basic block.
type Block struct {
	Func  *Func
	Name  string
	Succs []*Block // as in the Targets of the IR's terminator

	root    *Node
	nodes   []*Node   // by ID; the first is the entry token
	kinds   []KindSet // by ID, so that a search need not read the nodes; empty once deleted
	table   table     // the nodes that requests can share
	touched []*Node   // those that lost a use or changed since the last Tidy
	tidied  int       // the nodes from here on were made since then
}

// addBlock appends a block that holds only its entry token, with room for the nodes that so many instructions usually come to.
func (f *Func) addBlock(name string, instrs int) *Block {
	initialNodes := 2 << bits.Len(uint(instrs+8)*3/4)
	b := &Block{Func: f, Name: name, nodes: f.storage.nodeLists.Take(initialNodes)[:0], table: f.storage.entries.Take(2 * initialNodes)}
	b.kinds, b.touched = f.storage.kinds.Take(initialNodes)[:0], f.storage.nodeLists.Take(initialNodes / 4)[:0]
	f.Blocks = append(f.Blocks, b)
	b.intern(b.draft(EntryToken, ir.OpInvalid, ir.Void))
	return b
}

// Entry returns the chain that precedes everything in the block.
func (b *Block) Entry() Value { return b.nodes[0].Out() }

// Root returns the block's terminator. A node that it does not reach is dead.
func (b *Block) Root() *Node { return b.root }

// NumNodes returns a bound on the IDs of b's nodes.
func (b *Block) NumNodes() int { return len(b.nodes) }

// Node returns the node that has the ID if it is of one of the kinds and is not deleted, and otherwise nil.
func (b *Block) Node(id int, kinds KindSet) *Node {
	if b.kinds[id]&kinds == 0 {
		return nil
	}
	return b.nodes[id]
}

func (b *Block) owns(n *Node) bool { return n.ID() < len(b.nodes) && b.nodes[n.id] == n }

// Nodes yields the nodes that are not deleted, oldest first, including any made meanwhile.
func (b *Block) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for i := 0; i < len(b.nodes); i++ {
			if n := b.nodes[i]; !n.IsDeleted() && !yield(n) {
				return
			}
		}
	}
}

// Sorted returns the nodes that the root reaches, each after its operands.
// If they form a cycle it also returns a node of that cycle.
func (b *Block) Sorted() (order []*Node, cyclic *Node) {
	if b.root == nil {
		return nil, nil
	}
	// progress is 0 for a node not seen yet, and otherwise one more than the operands visited.
	// The constant capacities keep a small block's tables off the heap.
	const finished = -1
	progress := append(make([]int32, 0, 256), make([]int32, len(b.nodes))...)
	order = b.Func.storage.nodeLists.Take(len(b.nodes))[:0]
	stack := append(make([]*Node, 0, 64), b.root)
	progress[b.root.id] = 1
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		next := int(progress[n.id]) - 1
		if next == len(n.operands) {
			progress[n.id] = finished
			order, stack = append(order, n), stack[:len(stack)-1]
			continue
		}
		progress[n.id]++
		switch operand := n.operands[next].node; {
		case !b.owns(operand): // for Verify to report
		case progress[operand.id] == 0:
			progress[operand.id] = 1
			stack = append(stack, operand)
		case progress[operand.id] != finished:
			cyclic = operand
		}
	}
	return order, cyclic
}
