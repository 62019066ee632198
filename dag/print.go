package dag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

var (
	kindNames = [...]string{
		StackSlot: "slot", CopyFromReg: "copy_from_reg", BuildVector: "build_vector", SplatVector: "splat_vector",
		ConcatVectors: "concat_vectors", ExtractSubvector: "extract_subvector", EntryToken: "entry_token",
		TokenFactor: "token_factor", CopyToReg: "copy_to_reg", StackAlloc: "stack_alloc", Terminator: "",
	}
	extensionNames = [...]string{AnyExt: "anyext", SignExt: "sext", ZeroExt: "zext"}
	indexingNames  = [...]string{PreInc: "pre-inc", PreDec: "pre-dec", PostInc: "post-inc", PostDec: "post-dec"}
	// These two are in the order of the flags' bits.
	flagNames       = [...]string{"nuw", "nsw", "exact", "disjoint", "nneg", "inbounds", "samesign", "volatile", "weak"}
	memoryFlagNames = [...]string{"", "", "volatile", "non-temporal", "dereferenceable", "invariant", "target1", "target2", "target3", "target4"}
)

// String lists the live nodes of each block, operands first. Scalar constants are shown where they are used.
func (f *Func) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "dag @%s for %s\n", f.Source.Name, f.Target.Name)
	for i, s := range f.Slots {
		fmt.Fprintf(&text, "slot%d: %s, %d bytes at %d, align %d\n", i, sourceName(s.Alloca), s.Size, s.Offset, s.Align)
	}
	for i, r := range f.Registers {
		fmt.Fprintf(&text, "r%d: %s = %s\n", i, r.Type, sourceName(r.Source))
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%s:\n", b.label())
		for _, n := range b.shown() {
			fmt.Fprintf(&text, "  %s\n", b.line(n))
		}
	}
	return text.String()
}

func (b *Block) label() string {
	return strings.TrimSuffix(fmt.Sprintf("bb%d.%s", slices.Index(b.Func.Blocks, b), b.Name), ".")
}

func (b *Block) shown() []*Node {
	order, _ := b.Sorted()
	return slices.DeleteFunc(order, func(n *Node) bool { return n.Kind == Constant })
}

func (b *Block) line(n *Node) string {
	text := n.String()
	if n == b.root {
		for _, succ := range b.Succs {
			text += ", " + succ.label()
		}
	}
	return text
}

// String returns v as it appears among operands.
func (v Value) String() string {
	switch {
	case v.Node == nil:
		return "none"
	case v.Kind == Constant:
		return v.Node.Type.String() + " " + v.constantText()
	case v.Result == Extra:
		return fmt.Sprintf("t%d:1", v.id)
	case v.Result == Chain && v.Has(Data):
		return fmt.Sprintf("t%d:ch", v.id)
	}
	return fmt.Sprintf("t%d", v.id)
}

func (n *Node) constantText() string {
	switch {
	case n.Op == ir.OpGlobal:
		return "@" + n.Global.Name
	case n.Op != ir.OpConst:
		return n.Op.String()
	case n.Bits.Len() <= 8:
		return fmt.Sprint(n.Bits.Lo)
	}
	return n.Bits.String()
}

// String returns n's definition, as in "t5: i32,ch = load t0, t1 (i8 at %p, align 1)".
func (n *Node) String() string {
	var results, operands []string
	if n.Has(Data) {
		results = append(results, n.Type.String())
	}
	if n.Has(Extra) {
		results = append(results, Value{n, Extra}.Type().String())
	}
	if n.Has(Chain) {
		results = append(results, "ch")
	}
	for i := range n.operands {
		operands = append(operands, n.Arg(i).String())
	}
	text := words(n.operation(), strings.Join(operands, ", "))
	if len(results) > 0 {
		text = fmt.Sprintf("t%d: %s = %s", n.id, strings.Join(results, ","), text)
	}
	if n.Mem != nil {
		text += " (" + n.memoryText() + ")"
	}
	return text
}

func (n *Node) operation() string {
	parts := []string{kindNames[n.Kind], extensionNames[n.Ext], indexingNames[n.Indexing]}
	switch {
	case n.Kind == Constant:
		return n.constantText()
	case n.Op != ir.OpInvalid:
		parts[0] = n.Op.String()
	}
	switch {
	case n.Kind == StackSlot:
		parts[0] += fmt.Sprint(n.Number)
	case n.Kind == CopyFromReg || n.Kind == CopyToReg:
		parts = append(parts, fmt.Sprintf("r%d", n.Number))
	case n.Kind == ExtractSubvector:
		parts = append(parts, fmt.Sprintf("from %d", n.Number))
	case n.Kind == StackAlloc:
		parts = append(parts, fmt.Sprintf("align %d", n.Number))
	case n.Number != 0:
		parts = append(parts, fmt.Sprintf("scale %d", n.Number))
	case n.Op == ir.OpICmp || n.Op == ir.OpFCmp:
		parts = append(parts, n.Pred.String())
	case n.Op == ir.OpAtomicRMW:
		parts = append(parts, n.RMW.String())
	case n.Packed:
		parts = append(parts, "packed")
	}
	return words(append(parts, setFlags(uint16(n.Flags), flagNames[:])...)...)
}

func (n *Node) memoryText() string {
	m := n.Mem
	parts := setFlags(uint16(m.Flags), memoryFlagNames[:])
	if m.SingleThread {
		parts = append(parts, "singlethread")
	}
	for _, ordering := range []ir.Ordering{m.Ordering, m.Failure} {
		if ordering != ir.NotAtomic {
			parts = append(parts, ordering.String())
		}
	}
	if n.Kind == Fence {
		return words(parts...)
	}
	if m.Type != ir.Void {
		parts = append(parts, m.Type.String())
	}
	if m.Size == memop.UnknownSize {
		parts = append(parts, "unknown-size")
	}
	if m.Ptr.Base != nil {
		parts = append(parts, "at", sourceName(m.Ptr.Base))
	}
	if m.Ptr.Offset != 0 {
		parts = append(parts, fmt.Sprintf("%+d", m.Ptr.Offset))
	}
	if m.Ptr.AddrSpace != 0 {
		parts = append(parts, fmt.Sprintf("addrspace %d", m.Ptr.AddrSpace))
	}
	text := fmt.Sprintf("%s, align %d", words(parts...), m.Align())
	if m.BaseAlign != m.Align() {
		text += fmt.Sprintf(", basealign %d", m.BaseAlign)
	}
	return text
}

func setFlags(flags uint16, names []string) []string {
	var set []string
	for i, name := range names {
		if flags>>i&1 != 0 {
			set = append(set, name)
		}
	}
	return set
}

// words joins the parts that are not empty.
func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

func sourceName(v *ir.Value) string {
	switch {
	case v.Op == ir.OpGlobal:
		return "@" + v.Global.Name
	case v.Op.IsConstant():
		return v.Op.String()
	case v.Name != "":
		return "%" + v.Name
	}
	return fmt.Sprintf("%s#%d", v.Op, v.ID())
}
