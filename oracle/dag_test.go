package oracle_test

import (
	"testing"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// judgeEditedDAG builds a function of %p and %q, which are 8 bytes apart, edits its
// graph on a target of each byte order, and checks which rule that breaks.
func judgeEditedDAG(t *testing.T, body string, want oracle.Rule, edit func(*dag.Block)) {
	t.Helper()
	c := irtest.Case(t, "; INPUT @f: %p=m0+0 %q=m0+8 m0=40..9f,00*32\ndefine i64 @f(ptr %p, ptr %q) {\n"+body+"\n}")
	for _, machine := range target.BuiltIn()[:2] {
		f, err := dag.Build(c.Func, machine)
		if err != nil {
			t.Fatal(err)
		}
		edit(f.Blocks[0])
		f.Blocks[0].Tidy()
		if err := dag.Verify(f); err != nil {
			t.Fatal(err)
		}
		reference, err := oracle.NewReference(c, machine)
		if err != nil {
			t.Fatal(err)
		}
		after, err := oracle.FromDAG(f)
		if err != nil {
			t.Fatal(err)
		}
		if failure := reference.Judge(after, oracle.SameAtomics); failure == nil && want != "" || failure != nil && failure.Rule != want {
			t.Errorf("got %v, want %q for\n%s", failure, want, f)
		}
	}
}

// Each graph is right in the order in which it is first run.
func TestDAGMeansAllItsOrders(t *testing.T) {
	const ret = "\n ret i64 0"
	for name, c := range map[string]struct {
		body string
		want oracle.Rule
	}{
		"disjoint stores":    {"store i64 1, ptr %p\n store i64 2, ptr %q" + ret, ""},
		"equal stores":       {"store i128 0, ptr %p\n store i64 0, ptr %q" + ret, ""},
		"overlapping stores": {"store i72 0, ptr %p\n store i8 2, ptr %q" + ret, oracle.Unordered},
		"store, then load":   {"store i64 1, ptr %p\n %v = load i64, ptr %p\n ret i64 %v", oracle.Unordered},
		"load, then store":   {"%v = load i64, ptr %p\n store i64 1, ptr %p\n ret i64 %v", oracle.Unordered},
		"after a long trace": {
			"%s = alloca [300 x i8]\n store [300 x i8] zeroinitializer, ptr %s\n" +
				"store i72 0, ptr %p\n store i8 2, ptr %q" + ret, oracle.Unordered,
		},
		"ordered by a value": {"%v = load i64, ptr %p\n %w = add i64 %v, 1\n store i64 %w, ptr %p" + ret, ""},
		"volatile":           {"store volatile i8 1, ptr %p\n store volatile i8 2, ptr %q" + ret, oracle.VolatileChanged},
		"atomic":             {"store atomic i8 1, ptr %p seq_cst, align 1\n store atomic i8 2, ptr %q seq_cst, align 1" + ret, oracle.AtomicChanged},
		"below a release":    {"store i8 1, ptr %p\n fence release" + ret, oracle.BarrierCrossed},
		"above a release":    {"fence release\n store i8 1, ptr %p" + ret, ""},
		"above an acquire":   {"fence acquire\n store i8 1, ptr %p" + ret, oracle.BarrierCrossed},
		"end of a lifetime": {
			"%s = alloca i64\n store i64 1, ptr %s\n %v = load i64, ptr %s\n call void @llvm.lifetime.end.p0(ptr %s)\n ret i64 %v", oracle.Unordered,
		},
	} {
		t.Run(name, func(t *testing.T) {
			judgeEditedDAG(t, c.body, c.want, func(b *dag.Block) {
				second := b.Root().In()
				first := second.In()
				b.SetArg(second.Node, 0, first.In())
				b.SetArg(b.Root(), 0, b.TokenFactor(first, second))
			})
		})
	}
}

// Build makes none of these forms, so each replaces the graph of IR that means the same.
func TestDAGAccessForms(t *testing.T) {
	const mask = "<4 x i1> <i1 true, i1 false, i1 true, i1 true>"
	const firstThree = "<4 x i1> <i1 true, i1 false, i1 true, i1 false>"
	const extended = "%n = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %p, " + mask + ", <4 x i8> zeroinitializer)\n" +
		"%w = zext <4 x i8> %n to <4 x i16>\n %v = select " + mask + ", <4 x i16> %w, <4 x i16> splat (i16 -2)\n store <4 x i16> %v, ptr %q"
	v4i8, v4i16 := ir.Vector(4, ir.I8), ir.Vector(4, ir.I16)
	lanes := func(b *dag.Block) dag.Value {
		on := b.ConstInt(ir.I1, 1)
		return b.BuildVector(on, b.ConstInt(ir.I1, 0), on, on)
	}
	for name, c := range map[string]struct {
		body   string
		access func(*dag.Block) dag.Access // of %p; a loaded value goes to %q
	}{
		"pre-increment": {"store i8 1, ptr %q", func(b *dag.Block) dag.Access {
			return dag.Access{Op: ir.OpStore, Stored: b.ConstInt(ir.I8, 1), Indexing: dag.PreInc, Offset: b.ConstInt(ir.I64, 8)}
		}},
		"post-decrement": {"%v = load i16, ptr %p\n store i16 %v, ptr %q", func(b *dag.Block) dag.Access {
			return dag.Access{Op: ir.OpLoad, Type: ir.I16, Indexing: dag.PostDec, Offset: b.ConstInt(ir.I64, -8)}
		}},
		"float extension": {"%n = load float, ptr %p\n %v = fpext float %n to double\n store double %v, ptr %q", func(*dag.Block) dag.Access {
			return dag.Access{Op: ir.OpLoad, Ext: dag.AnyExt, Type: ir.Double, MemType: ir.Float}
		}},
		"rounding": {"store float 1.0, ptr %p", func(b *dag.Block) dag.Access {
			return dag.Access{Op: ir.OpStore, Stored: b.Const(ir.Double, ir.U128(0x3fef_ffff_ffff_ffff)), MemType: ir.Float}
		}},
		"masked extension": {extended, func(b *dag.Block) dag.Access {
			return dag.Access{Op: ir.OpMaskedLoad, Ext: dag.ZeroExt, Type: v4i16, MemType: v4i8, Mask: lanes(b), PassThru: b.ConstInt(v4i16, -2)}
		}},
		"compressing VP truncation": {"call void @llvm.masked.compressstore.v4i8(<4 x i8> splat (i8 2), ptr %p, " + firstThree + ")", func(b *dag.Block) dag.Access {
			return dag.Access{Op: ir.OpVPStore, Packed: true, Stored: b.ConstInt(v4i16, 0x102), MemType: v4i8, Mask: lanes(b), Length: b.ConstInt(ir.I64, 3)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			judgeEditedDAG(t, c.body+"\n ret i64 0", "", func(b *dag.Block) {
				a, q := c.access(b), b.CopyFromReg(1)
				a.Chain, a.Pointer = b.Entry(), b.CopyFromReg(0)
				n, err := b.Access(&a)
				if err == nil && n.Has(dag.Data) {
					if n.Has(dag.Extra) {
						q = dag.Value{Node: n, Result: dag.Extra}
					}
					n, err = b.Store(n.Out(), n.Value(), q, memop.Operand{})
				}
				if err != nil {
					t.Fatal(err)
				}
				b.SetArg(b.Root(), 0, n.Out())
			})
		})
	}
}

func TestDAGPhisChangeAtOnce(t *testing.T) {
	judgeEditedDAG(t, `entry:
  %first = load { i64, ptr }, ptr %p
  br label %loop
loop:
  %a = phi i64 [ 1, %entry ], [ %b, %loop ], [ %b, %loop ]
  %b = phi i64 [ 2, %entry ], [ %a, %loop ], [ %a, %loop ]
  %pair = phi { i64, ptr } [ %first, %entry ], [ %changed, %loop ], [ %changed, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ], [ %next, %loop ]
  %changed = insertvalue { i64, ptr } %pair, i64 %a, 0
  %at = getelementptr i64, ptr %q, i8 %i
  store { i64, ptr } %pair, ptr %at
  %next = add i8 %i, 1
  switch i8 %i, label %loop [ i8 3, label %done  i8 1, label %loop ]
done:
  ret i64 %a`, "", func(*dag.Block) {})
}
