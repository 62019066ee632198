package dag

import (
	"errors"
	"fmt"

	"github.com/memfuzz/memfuzz/memop"
)

// Verify reports the first thing wrong with f: a cycle, an operand that does not fit its
// node, a broken use list, or a side effect that no chain leads from to the root.
// Nodes that the root does not reach are dead, and are not checked.
func Verify(f *Func) error {
	if len(f.Blocks) == 0 {
		return errors.New("the function has no block")
	}
	for i, b := range f.Blocks {
		if b.root == nil {
			return fmt.Errorf("block %d has no terminator", i)
		}
		if n, err := b.verify(); err != nil {
			return fmt.Errorf("block %d: %s: %w", i, n, err)
		}
	}
	return nil
}

func (b *Block) verify() (*Node, error) {
	order, cyclic := b.Sorted()
	if cyclic != nil {
		return cyclic, errors.New("the node depends on itself")
	}
	chained := append(make([]bool, 0, 256), make([]bool, len(b.nodes))...)
	chained[b.root.id] = true
	for i := len(order) - 1; i >= 0; i-- {
		n := order[i]
		if err := b.checkNode(n); err != nil {
			return n, err
		}
		if !chained[n.id] && n.hasSideEffect() {
			return n, errors.New("no chain leads from this side effect to the root")
		}
		for k := range n.operands {
			u := &n.operands[k]
			if *u.prev != u || u.next != nil && u.next.value() != u.value() {
				return n, fmt.Errorf("operand %d is not in the use list of %s", k, u.value())
			}
			if u.result == Chain && chained[n.id] {
				chained[u.node.id] = true
			}
		}
	}
	return nil, nil
}

func (n *Node) hasSideEffect() bool {
	return n.Mem != nil && (n.Mem.Has(memop.Store) || !n.Mem.IsSimple())
}
