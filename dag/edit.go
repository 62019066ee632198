package dag

import "fmt"

// state records a node's standing in its block.
type state uint8

const (
	shared  state = 1 << iota // it is in Block.table
	touched                   // it is in Block.touched
	deleted
)

// use is an operand, and a link in the list of its value's uses.
type use struct {
	node, user *Node
	next       *use
	prev       **use
	position   int32
	result     Result
}

func (u *use) value() Value { return Value{u.node, u.result} }

func (u *use) link() {
	head := &u.node.uses[u.result]
	u.next, u.prev = *head, head
	if u.next != nil {
		u.next.prev = &u.next
	}
	*head = u
}

func (u *use) unlink() {
	*u.prev = u.next
	if u.next != nil {
		u.next.prev = u.prev
	}
}

// SetArg makes v the i'th operand of n.
func (b *Block) SetArg(n *Node, i int, v Value) { b.redirect(&n.operands[i], v) }

// Replace makes every user of old use v instead. If v's own node uses old, it goes on doing so.
func (b *Block) Replace(old, v Value) {
	if old.Type() != v.Type() {
		panic(fmt.Sprintf("dag: cannot replace %s, of type %s, by %s, of type %s", old, old.Type(), v, v.Type()))
	}
	for u := old.uses[old.Result]; u != nil; {
		next := u.next
		if u.user != v.Node {
			b.redirect(u, v)
		}
		u = next
	}
}

func (b *Block) redirect(u *use, v Value) {
	if u.value() == v {
		return
	}
	b.unshare(u.user)
	b.touch(u.user)
	b.touch(u.node)
	u.unlink()
	u.user.hash -= u.hash()
	u.node, u.result = v.Node, v.Result
	u.user.hash += u.hash()
	u.link()
}

func (b *Block) touch(n *Node) {
	if n.state&touched == 0 {
		n.state |= touched
		b.touched = append(b.touched, n)
	}
}

// Tidy ends an edit: it deletes the nodes that nothing uses, and unites those that have become
// equal. Until then no node disappears, so an edit can hold on to the nodes that it works on.
func (b *Block) Tidy() {
	for _, n := range b.nodes[b.tidied:] {
		if n.isUnused() {
			b.touch(n)
		}
	}
	b.tidied = len(b.nodes)
	for len(b.touched) > 0 {
		n := b.touched[len(b.touched)-1]
		b.touched = b.touched[:len(b.touched)-1]
		n.state &^= touched
		switch {
		case n.IsDeleted() || n == b.root || n.Kind == EntryToken:
		case n.isUnused():
			b.remove(n)
		case n.state&shared == 0:
			b.reshare(n)
		}
	}
}

func (n *Node) isUnused() bool {
	return n.uses[Data] == nil && n.uses[Chain] == nil && n.uses[Extra] == nil
}

func (b *Block) remove(n *Node) {
	b.unshare(n)
	n.state |= deleted
	b.kinds[n.id] = 0
	for i := range n.operands {
		u := &n.operands[i]
		if u.unlink(); u.node.isUnused() {
			b.touch(u.node)
		}
	}
}

// reshare offers a node whose operands have changed for sharing again.
func (b *Block) reshare(n *Node) {
	twin := b.twin(n)
	if twin == nil {
		b.share(n)
		return
	}
	for r := range numResults {
		if old := (Value{n, r}); old.IsUsed() {
			b.Replace(old, Value{twin, r})
		}
	}
}
