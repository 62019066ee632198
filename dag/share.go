package dag

import "github.com/memfuzz/memfuzz/ir"

// draft starts a node that is not part of the graph until intern accepts it.
func (b *Block) draft(kind Kind, op ir.Op, t ir.Type, operands ...Value) *Node {
	n := b.Func.storage.nodes.New()
	n.Kind, n.Op, n.Type, n.operands = kind, op, t, b.Func.storage.uses.Take(len(operands))
	for i, v := range operands {
		u := &n.operands[i]
		u.node, u.result, u.user, u.position = v.Node, v.Result, n, int32(i)
	}
	return n
}

// draftMemory gives a draft its Mem.
func (b *Block) draftMemory(n *Node) *Memory {
	n.Mem = b.Func.storage.memory.New()
	return n.Mem
}

// intern returns the node that equals a draft, adding the draft to the graph if there is none.
func (b *Block) intern(n *Node) *Node {
	n.hash = n.computeHash()
	if twin := b.twin(n); twin != nil {
		b.Func.storage.uses.Undo(len(n.operands))
		b.Func.storage.nodes.Undo(1)
		return twin
	}
	for i := range n.operands {
		n.operands[i].link()
	}
	if 2*len(b.nodes) > len(b.table) {
		b.table = b.table.grown()
	}
	n.id = int32(len(b.nodes))
	b.nodes, b.kinds = append(b.nodes, n), append(b.kinds, 1<<n.Kind)
	b.share(n)
	return n
}

// internChecked is intern for a draft that may break a rule of its kind.
func (b *Block) internChecked(n *Node) (*Node, error) {
	if err := b.checkNode(n); err != nil {
		return nil, err
	}
	return b.intern(n), nil
}

func mix(x uint64) uint32 {
	x *= 0x9e3779b97f4a7c15
	return uint32((x ^ x>>32) * 0xd6e8feb86659fd93 >> 32)
}

func (u *use) hash() uint32 {
	return mix(uint64(u.node.id)<<32 | uint64(u.position)<<2 | uint64(u.result))
}

// computeHash adds a term for each operand, so that changing one of many takes constant time.
func (n *Node) computeHash() uint32 {
	hash := mix(n.Bits.Lo ^ n.Bits.Hi ^ uint64(n.Kind)<<56 ^ uint64(n.Op)<<48 ^ uint64(n.Type.LaneBits())<<40 ^ uint64(n.Number)<<20)
	for i := range n.operands {
		hash += n.operands[i].hash()
	}
	return hash
}

// twin returns another node that equals n, after making its memory operand stand for both.
func (b *Block) twin(n *Node) *Node {
	for i := b.table.wrap(n.hash); b.table[i].hash != 0; i = b.table.wrap(i + 1) {
		if e := b.table[i]; e.hash == n.hash|occupied && b.nodes[e.id].equals(n) {
			other := b.nodes[e.id]
			if n.Mem != nil {
				other.Mem.Share(&n.Mem.Operand)
			}
			return other
		}
	}
	return nil
}

func (n *Node) equals(o *Node) bool {
	if n.Kind != o.Kind || n.Op != o.Op || n.Type != o.Type || n.Pred != o.Pred || n.RMW != o.RMW || n.Flags != o.Flags ||
		n.Number != o.Number || n.Bits != o.Bits || n.Global != o.Global || len(n.operands) != len(o.operands) {
		return false
	}
	for i := range n.operands {
		if n.Arg(i) != o.Arg(i) {
			return false
		}
	}
	return n.Mem == nil || n.Ext == o.Ext && n.Indexing == o.Indexing && n.Packed == o.Packed && n.Mem.equals(o.Mem)
}

func (m *Memory) equals(o *Memory) bool {
	return m.Type == o.Type && m.Size == o.Size && m.Flags == o.Flags && m.Ptr.AddrSpace == o.Ptr.AddrSpace &&
		m.Ordering == o.Ordering && m.Failure == o.Failure && m.SingleThread == o.SingleThread
}

func (b *Block) share(n *Node) {
	b.table.insert(entry{n.hash | occupied, n.id})
	n.state |= shared
}

func (b *Block) unshare(n *Node) {
	if n.state&shared != 0 {
		b.table.remove(entry{n.hash | occupied, n.id})
		n.state &^= shared
	}
}
