package mir

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// String prints f as llc prints a machine function, with $argN for the arguments and RET for the return.
func (f *Func) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "---\nname: '%s'\n", strings.ReplaceAll(f.Source.Name, "'", "''"))
	if len(f.Frame) > 0 {
		text.WriteString("stack:\n")
	}
	for i, slot := range f.Frame {
		name := ""
		if slot.Alloca != nil {
			name = strings.ReplaceAll(valueName(slot.Alloca), "'", "''")
		}
		fmt.Fprintf(&text, "  - { id: %d, name: '%s', size: %d, alignment: %d }\n", i, name, slot.Size, slot.Align)
	}
	text.WriteString("body: |\n")
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "  bb.%d:\n", b.index)
		for _, in := range b.Instrs {
			fmt.Fprintf(&text, "    %s\n", f.format(in))
		}
	}
	return text.String() + "...\n"
}

// format prints one instruction. Errors quote it, so it accepts a malformed one.
func (f *Func) format(in *Instr) string {
	text := in.Op.String()
	if in.Op == AtomicRMW && in.RMW.IsValid() {
		text = rmwOpcodeName(in.RMW)
	}
	if operands := f.formatOperands(in); len(operands) > 0 {
		text += " " + strings.Join(operands, ", ")
	}
	var defs []string
	for _, r := range in.Defs {
		defs = append(defs, fmt.Sprintf("%%%d:_(%s)", r, formatType(f.Type(r))))
	}
	if len(defs) > 0 {
		text = strings.Join(defs, ", ") + " = " + text
	}
	if in.Op == BrCond && len(in.Targets) == 2 {
		text += "\n    G_BR " + formatBlock(in.Targets[1])
	}
	if in.Mem != nil && in.Op != Fence {
		text += " :: " + f.formatAccess(in.Mem)
	}
	if in.From != nil {
		text += ", " + f.formatAccess(in.From)
	}
	return text
}

func rmwOpcodeName(op ir.RMW) string { return "G_ATOMICRMW_" + strings.ToUpper(op.String()) }

// orderingNumbers are LLVM's numbers for the orderings, in which a fence is printed.
var orderingNumbers = map[ir.Ordering]int{ir.Acquire: 4, ir.Release: 5, ir.AcqRel: 6, ir.SeqCst: 7}

func (f *Func) formatOperands(in *Instr) []string {
	var operands []string
	for i, r := range in.Uses {
		operands = append(operands, fmt.Sprintf("%%%d(%s)", r, formatType(f.Type(r))))
		if in.Op == Phi && i < len(in.Targets) {
			operands = append(operands, formatBlock(in.Targets[i]))
		}
	}
	switch {
	case in.Op == Like(ir.OpICmp) && in.Pred <= ir.SLE:
		return slices.Insert(operands, 0, "intpred("+in.Pred.String()+")")
	case in.Op == Like(ir.OpFCmp) && in.Pred <= ir.SLE:
		return slices.Insert(operands, 0, "floatpred("+in.Pred.String()+")")
	case in.Op.IsTerminator() && len(in.Targets) > 0:
		return append(operands, formatBlock(in.Targets[0]))
	}
	if last := f.formatImmediate(in); last != "" {
		operands = append(operands, last)
	}
	return operands
}

func (f *Func) formatImmediate(in *Instr) string {
	switch {
	case in.Op == Argument:
		return fmt.Sprintf("$arg%d", in.Imm.Lo)
	case in.Op == Constant && len(in.Defs) == 1:
		return formatConstant(in.Imm, f.laneBits(f.result(in)))
	case in.Op == FrameIndex:
		return fmt.Sprintf("%%stack.%d", in.Imm.Lo)
	case in.Op == GlobalValue && in.Global != nil:
		return "@" + quoteName(in.Global.Name)
	case in.Op == SExtInReg, in.Op == Extract, in.Op == Insert, in.Op.is(bulkOp):
		return strconv.FormatUint(in.Imm.Lo, 10)
	case in.Op == ShuffleVector:
		lanes := make([]string, len(in.Mask))
		for i, lane := range in.Mask {
			if lanes[i] = strconv.Itoa(lane); lane < 0 {
				lanes[i] = "undef"
			}
		}
		return "shufflemask(" + strings.Join(lanes, ", ") + ")"
	case in.Op == Fence && in.Mem != nil && in.Mem.SingleThread:
		return fmt.Sprintf("%d, 0", orderingNumbers[in.Mem.Ordering])
	case in.Op == Fence && in.Mem != nil:
		return fmt.Sprintf("%d, 1", orderingNumbers[in.Mem.Ordering])
	}
	return ""
}

func formatBlock(b *Block) string {
	if b == nil {
		return "%bb.none"
	}
	return "%bb." + strconv.Itoa(b.index)
}

func formatType(t ir.Type) string {
	switch {
	case t.IsVector() && !t.IsScalable():
		return fmt.Sprintf("<%d x %s>", t.Lanes(), formatType(t.Lane()))
	case isPointer(t):
		return "p" + strconv.Itoa(t.AddrSpace())
	case isScalar(t):
		return "s" + strconv.Itoa(t.LaneBits())
	}
	return t.String()
}

// flagWords lists the flags of a memory operand in the order in which they are printed.
var flagWords = []struct {
	flag memop.Flags
	word string
}{
	{memop.Volatile, "volatile"}, {memop.NonTemporal, "non-temporal"}, {memop.Dereferenceable, "dereferenceable"},
	{memop.Invariant, "invariant"}, {memop.Load, "load"}, {memop.Store, "store"},
}

func (f *Func) formatAccess(m *Access) string {
	var words []string
	for _, w := range flagWords {
		if m.Has(w.flag) {
			words = append(words, w.word)
		}
	}
	if m.SingleThread {
		words = append(words, `syncscope("singlethread")`)
	}
	for _, o := range [...]ir.Ordering{m.Ordering, m.Failure} {
		if o != ir.NotAtomic && o <= ir.SeqCst {
			words = append(words, o.String())
		}
	}
	size := "(" + formatType(m.Type) + ")"
	if m.Size == memop.UnknownSize {
		size = "unknown-size"
	}
	text := strings.Join(append(words, size), " ") + f.formatPointerInfo(m)
	if m.Align() != m.Size {
		text += ", align " + strconv.Itoa(m.Align())
	}
	if m.BaseAlign != m.Align() {
		text += ", basealign " + strconv.Itoa(m.BaseAlign)
	}
	if m.Ptr.AddrSpace != 0 {
		text += ", addrspace " + strconv.Itoa(m.Ptr.AddrSpace)
	}
	return "(" + text + ")"
}

func (f *Func) formatPointerInfo(m *Access) string {
	var base string
	switch ptr := m.Ptr; {
	case ptr.Kind == memop.ConstantPool:
		base = "constant-pool"
	case ptr.Kind == memop.NoBase, ptr.Base == nil:
	case ptr.Kind == memop.StackSlot:
		base = fmt.Sprintf("%%stack.%d", slices.IndexFunc(f.Frame, func(s Slot) bool { return s.Alloca == ptr.Base }))
	case ptr.Base.Op == ir.OpGlobal:
		base = "@" + quoteName(ptr.Base.Global.Name)
	case !ptr.Base.Op.IsConstant():
		base = "%ir." + quoteName(valueName(ptr.Base))
	}
	if m.Ptr.Offset != 0 {
		offset := fmt.Sprintf("%+d", m.Ptr.Offset)
		base = cmp.Or(base, "unknown-address") + " " + offset[:1] + " " + offset[1:]
	}
	if base == "" {
		return ""
	}
	switch m.Flags & loadAndStore {
	case memop.Load:
		return " from " + base
	case memop.Store:
		return " into " + base
	}
	return " on " + base
}

// valueName returns the name by which machine IR refers to a parameter or instruction.
func valueName(v *ir.Value) string {
	if v.Name == "" {
		return "$" + strconv.Itoa(v.ID())
	}
	return v.Name
}

var bareName = regexp.MustCompile(`^[-\w$.]+$`)

func quoteName(name string) string {
	if bareName.MatchString(name) {
		return name
	}
	var quoted strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&quoted, `\%02X`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	return `"` + quoted.String() + `"`
}
