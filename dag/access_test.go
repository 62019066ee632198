package dag_test

import (
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// fixture is an empty block, with a 16-byte slot and some values to make nodes from.
type fixture struct {
	*dag.Block
	chain, p, x, v, mask dag.Value
}

var (
	v4i32, v4i8 = ir.Vector(4, ir.I32), ir.Vector(4, ir.I8)
	noPromise   memop.Operand
)

func newFixture(t *testing.T) fixture {
	b := build(t, "define void @f(ptr %p, i32 %x, <4 x i32> %v, <4 x i1> %m) {\n %s = alloca [16 x i8], align 16\n ret void\n}").Blocks[0]
	return fixture{b, b.Entry(), b.CopyFromReg(0), b.CopyFromReg(1), b.CopyFromReg(2), b.CopyFromReg(3)}
}

type request func() (*dag.Node, error)

func (f fixture) access(a dag.Access) request {
	return func() (*dag.Node, error) {
		if a.Chain = f.chain; a.Pointer.Node == nil {
			a.Pointer = f.p
		}
		return f.Access(&a)
	}
}

func TestConstructors(t *testing.T) {
	f := newFixture(t)
	slot, four := f.SlotAddress(0), f.ConstInt(ir.I64, 4)
	for want, attempt := range map[string]request{
		"i32,ch = load t0, t2 (i32, align 4)":  func() (*dag.Node, error) { return f.ExtLoad(dag.SignExt, ir.I32, ir.I32, f.chain, f.p, noPromise) },
		"load zext t0, t2 (i8, align 1)":       func() (*dag.Node, error) { return f.ExtLoad(dag.ZeroExt, ir.I32, ir.I8, f.chain, f.p, noPromise) },
		"ch = store t0, t3, t2 (i16, align 2)": func() (*dag.Node, error) { return f.TruncStore(ir.I16, f.chain, f.x, f.p, noPromise) },
		"(<4 x i32> unknown-size, align 16)":   func() (*dag.Node, error) { return f.LoadVP(v4i32, f.chain, f.p, f.mask, four, noPromise) },
		"vp.load sext t0, t2, t5, i64 4 (<4 x i8> unknown-size": func() (*dag.Node, error) {
			return f.ExtLoadVP(dag.SignExt, v4i32, v4i8, f.chain, f.p, f.mask, four, noPromise)
		},
		"vp.store t0, t4, t2, t5, i64 4 (<4 x i8> unknown-size": func() (*dag.Node, error) {
			return f.TruncStoreVP(v4i8, f.chain, f.v, f.p, f.mask, four, noPromise)
		},
		"i64,ch = store post-inc": f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Indexing: dag.PostInc, Offset: four}),

		// The base is inferred only for an access that is known to stay inside a slot.
		"(i32 at %s +12, align 4, basealign 16)": f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Pointer: f.AddOffset(slot, 12)}),
		"(i8 at %s +8, align 8, basealign 16)":   f.access(dag.Access{Op: ir.OpLoad, Type: ir.I8, Pointer: f.AddOffset(slot, 12), Indexing: dag.PreDec, Offset: four}),
		"(i16 at %s, align 16)":                  f.access(dag.Access{Op: ir.OpLoad, Type: ir.I16, Pointer: slot, Indexing: dag.PostInc, Offset: four}),
		"(float, align 4)":                       f.access(dag.Access{Op: ir.OpLoad, Type: ir.Float, Pointer: slot, Indexing: dag.PreInc, Offset: f.p}),
		"(double, align 8)":                      f.access(dag.Access{Op: ir.OpLoad, Type: ir.Double, Pointer: f.AddOffset(slot, 12)}),
	} {
		if n, err := attempt(); err != nil || !strings.Contains(n.String(), want) {
			t.Errorf("got %v, %v; want %s", n, err, want)
		}
	}
}

func TestMemIntrinsicDefaults(t *testing.T) {
	f := newFixture(t)
	n, err := f.MemIntrinsic(ir.OpCall, ir.I32, ir.I16, noPromise, f.chain, f.SlotAddress(0))
	if err != nil {
		t.Fatal(err)
	}
	if m := n.Mem; m.Flags != memop.Load|memop.Store || m.Size != 2 || m.BaseAlign != 2 || m.Ptr.Kind != memop.NoBase {
		t.Errorf("got %+v", m)
	}
}

func TestBrokenRulesAreErrors(t *testing.T) {
	f := newFixture(t)
	seqCst := memop.Operand{Ordering: ir.SeqCst}
	for want, attempt := range map[string]request{
		"i64 is not a narrower form of i32":            f.access(dag.Access{Op: ir.OpLoad, Ext: dag.ZeroExt, Type: ir.I32, MemType: ir.I64}),
		"half is not a narrower form of i32":           f.access(dag.Access{Op: ir.OpStore, Stored: f.x, MemType: ir.Half}),
		"<2 x i8> is not a narrower form of <4 x i32>": f.access(dag.Access{Op: ir.OpStore, Stored: f.v, MemType: ir.Vector(2, ir.I8)}),
		"needs an extension":                           f.access(dag.Access{Op: ir.OpLoad, Type: ir.I32, MemType: ir.I8}),
		"no sign or zero extension":                    f.access(dag.Access{Op: ir.OpLoad, Ext: dag.SignExt, Type: ir.Double, MemType: ir.Float}),
		"a load needs a type":                          f.access(dag.Access{Op: ir.OpLoad}),
		"cannot have type ptr":                         f.access(dag.Access{Op: ir.OpLoad, Type: ir.Ptr}),
		"opposite direction":                           f.access(dag.Access{Op: ir.OpLoad, Type: ir.I8, Mem: memop.Operand{Flags: memop.Store}}),
		"a store cannot be acquire":                    f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Mem: memop.Operand{Ordering: ir.Acquire}}),
		"alignment 3":                                  f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Mem: memop.Operand{BaseAlign: 3}}),
		"the stored value is missing":                  f.access(dag.Access{Op: ir.OpStore}),
		"the offset is missing":                        f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Indexing: dag.PreInc}),
		"takes no offset":                              f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Offset: f.p}),
		"cannot be packed":                             f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Packed: true}),
		"the pointer has type i32":                     f.access(dag.Access{Op: ir.OpStore, Stored: f.x, Pointer: f.x}),
		"must not be a chain":                          f.access(dag.Access{Op: ir.OpStore, Stored: f.chain}),
		"belongs to another block":                     f.access(dag.Access{Op: ir.OpStore, Stored: newFixture(t).x}),
		"the mask has type <4 x i32>":                  f.access(dag.Access{Op: ir.OpMaskedStore, Stored: f.v, Mask: f.v}),
		"the length is missing":                        f.access(dag.Access{Op: ir.OpVPStore, Stored: f.v, Mask: f.mask}),
		"the scale is 0":                               f.access(dag.Access{Op: ir.OpScatter, Stored: f.v, Index: f.v, Mask: f.mask}),
		"cannot be not_atomic":                         f.access(dag.Access{Op: ir.OpAtomicRMW, Stored: f.x}),
		"cannot work on i32":                           f.access(dag.Access{Op: ir.OpAtomicRMW, RMW: ir.RMWFAdd, Stored: f.x, Mem: seqCst}),
		"a failed cmpxchg":                             f.access(dag.Access{Op: ir.OpCmpXchg, Expected: f.x, Stored: f.x, Mem: seqCst}),
		"add is not a memory access":                   f.access(dag.Access{Op: ir.OpAdd}),

		"operand 0 must be a chain": func() (*dag.Node, error) { return f.Load(ir.I8, f.x, f.p, noPromise) },
		"do not fit":                func() (*dag.Node, error) { return f.Fence(f.chain, ir.Monotonic, false) },
		"needs a size":              func() (*dag.Node, error) { return f.MemIntrinsic(ir.OpCall, ir.Void, ir.Void, noPromise, f.chain) },
	} {
		before := f.NumNodes()
		if n, err := attempt(); err == nil || !strings.Contains(err.Error(), want) || f.NumNodes() != before {
			t.Errorf("got %v, %v; want no node, and an error with %q", n, err, want)
		}
	}
}

func TestSharing(t *testing.T) {
	f := newFixture(t)
	load := func(change func(*dag.Access)) *dag.Node {
		a := dag.Access{Op: ir.OpLoad, Ext: dag.ZeroExt, Type: ir.I32, MemType: ir.I8}
		change(&a)
		n, err := f.access(a)()
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	first := load(func(*dag.Access) {})
	if again := load(func(a *dag.Access) { a.Mem.BaseAlign = 8 }); again != first || first.Mem.Align() != 8 {
		t.Errorf("a better aligned request gave %s, and left %s", again, first)
	}
	for name, change := range map[string]func(*dag.Access){
		"extension":     func(a *dag.Access) { a.Ext = dag.SignExt },
		"memory type":   func(a *dag.Access) { a.MemType = ir.I16 },
		"pointer":       func(a *dag.Access) { a.Pointer = f.AddOffset(f.p, 1) },
		"flags":         func(a *dag.Access) { a.Mem.Flags = memop.Volatile },
		"ordering":      func(a *dag.Access) { a.Mem.Ordering = ir.Acquire },
		"address space": func(a *dag.Access) { a.Mem.Ptr.AddrSpace = 1 },
	} {
		if load(change) == first {
			t.Errorf("loads that differ in %s share a node", name)
		}
	}
}

func TestVerifyRejects(t *testing.T) {
	const text = "define i8 @f(ptr %p) {\n store i8 1, ptr %p\n %v = load i8, ptr %p\n ret i8 %v\n}"
	for want, spoil := range map[string]func(b *dag.Block, load *dag.Node){
		"depends on itself": func(b *dag.Block, load *dag.Node) { b.SetArg(load.In().Node, 1, load.Value()) },
		"no chain leads":    func(b *dag.Block, _ *dag.Node) { b.SetArg(b.Root(), 0, b.Entry()) },
		"must be a chain":   func(b *dag.Block, load *dag.Node) { b.SetArg(b.Root(), 0, load.Value()) },
		"does not have":     func(b *dag.Block, load *dag.Node) { b.SetArg(b.Root(), 1, load.In().Value()) },
		"ret t4:ch, i16 0":  func(b *dag.Block, _ *dag.Node) { b.SetArg(b.Root(), 1, b.ConstInt(ir.I16, 0)) },
		"i8 = zext t4: the operands or the result do not fit": func(b *dag.Block, load *dag.Node) {
			b.SetArg(b.Root(), 1, b.Compute(ir.OpZExt, ir.I8, load.Value()))
		},
	} {
		f := build(t, text)
		spoil(f.Blocks[0], f.Blocks[0].Root().Arg(1).Node)
		if err := dag.Verify(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q for\n%s", err, want, f)
		}
	}
}
