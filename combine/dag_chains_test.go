package combine_test

import (
	"testing"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
)

// follows reports whether a path of operands leads from earlier to n.
func follows(n, earlier *dag.Node, seen map[*dag.Node]bool) bool {
	seen[n] = true
	for i := range n.NumArgs() {
		if arg := n.Arg(i).Node; arg == earlier || !seen[arg] && follows(arg, earlier, seen) {
			return true
		}
	}
	return false
}

// Each body has one access of an i16 and, after it, one of a float.
func TestImproveChains(t *testing.T) {
	const first, load = "store i16 1, [p+0];", "%v = load float, "
	const use = "; store volatile float %v, [out+0]"
	for _, c := range []struct {
		name, target, body string
		ordered            bool
	}{
		{"adjacent bytes", "x86_64", first + load + "[p+2], align 1" + use, false},
		{"different globals", "x86_64", "store i16 1, [@g+0]; store float 1.0, [@h+0]", false},
		{"indexed global", "x86_64", "%i = and i64 %x, 4; %a = getelementptr i8, ptr @h, i64 %i; store i16 1, [@g+0]; store float 1.0, ptr %a", false},
		{"slot and global", "x86_64", "%s = alloca i16; store i16 1, ptr %s; store float 1.0, [@h+0]", false},
		{"invariant load", "x86_64", first + load + "[q+8], !invariant.load !0" + use, false},
		{"noalias, where the target asks", "aarch64", first + "store float 1.0, [out+0]", false},
		{"one volatile", "x86_64", first + "store volatile float 1.0, [p+4]", false},

		{"one byte in common", "x86_64", first + load + "[p+1], align 1" + use, true},
		{"the lower is the wider", "x86_64", "store i16 1, [p+3], align 1;" + load + "[p+0]" + use, true},
		{"two arguments", "aarch64", first + "store float 1.0, [q+8]", true},
		{"noalias, where it does not", "x86_64", first + "store float 1.0, [out+0]", true},
		{"global and its alias", "x86_64", "store i16 1, [@g+0];" + load + "[@alias+0]" + use, true},
		{"from one global to another", "x86_64", `%a = ptrtoint ptr @g to i64; %b = ptrtoint ptr @h to i64; %d = sub i64 %b, %a
			%s = add i64 %a, %d; %h = inttoptr i64 %s to ptr; store i16 1, [@h+0];` + load + "ptr %h" + use, true},
		{"both volatile", "x86_64", "store volatile i16 1, [p+0]; store volatile float 1.0, [p+4]", true},
		{"both atomic", "x86_64", "store atomic i16 1, [p+0] unordered, align 2; store atomic float 1.0, [p+4] unordered, align 4", true},
		{"fence", "x86_64", first + "fence acquire; store float 1.0, [p+4]", true},
		{"atomic between", "x86_64", first + "store atomic i8 1, [p+16] monotonic, align 1; store float 1.0, [p+4]", true},
		{"past the budget", "x86_64", first + repeated(20, 2, "store volatile i8 1, [p+1%d]") + load + "[p+4]" + use, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			program, machine := dagCase{target: c.target, body: c.body}.parse(t)
			f := buildDAG(t, program, machine)
			runDAGPipeline(t, program, f)
			accesses := map[ir.Type]*dag.Node{}
			for n := range f.Blocks[0].Nodes() {
				if n.Mem != nil && accesses[n.Mem.Type] == nil {
					accesses[n.Mem.Type] = n
				}
			}
			if got := follows(accesses[ir.Float], accesses[ir.I16], map[*dag.Node]bool{}); got != c.ordered {
				t.Errorf("ordered is %t, want %t\n%s", got, c.ordered, f)
			}
		})
	}
}

func TestTokenFactors(t *testing.T) {
	const loads = "%a = load i8, [p+0]; %b = load i16, [q+0]; store i8 0, [q+9]; store i8 %a, [out+0]; store i16 %b, [out+4]"
	testDAGPass(t, "token-factors", []dagCase{
		{"needed join", "x86_64", "%a = load i8, [p+0]; %b = load i8, [q+0]; %c = add i8 %a, %b; store i8 %c, [out+0]", refused},
		{"joins left by improved chains", "aarch64", loads, "load i16 q; load i8 p; store i8 q+9 = 0x0"},
	})
}

func TestTokenFactorKeepsOnlyTheLatest(t *testing.T) {
	program, machine := dagCase{target: "x86_64", body: repeated(3, 1, "store volatile i8 1, [p+%d]")}.parse(t)
	f := buildDAG(t, program, machine)
	b := f.Blocks[0]
	last := b.Root().In()
	oldest := last.In().In()
	b.SetArg(b.Root(), 0, b.TokenFactor(b.Entry(), oldest, b.TokenFactor(last, last, oldest)))
	b.Tidy()
	runDAGPipeline(t, program, f)
	if b.Root().In() != last {
		t.Errorf("the root does not hang on the last store alone:\n%s", f)
	}
}

// No pass makes indexed accesses, but a user's may, and the others must then see where they lie.
func TestIndexedAccessesHaveKnownDistances(t *testing.T) {
	program, machine := dagCase{target: "x86_64", body: "store i8 1, [p+8]; store i8 2, [p+5]; store i8 3, [p+6]"}.parse(t)
	f := buildDAG(t, program, machine)
	b := f.Blocks[0]
	p := b.CopyFromReg(0)
	indexed, err := b.Access(&dag.Access{
		Op: ir.OpStore, Indexing: dag.PostDec, Chain: b.Entry(), Stored: b.ConstInt(ir.I8, 1), Pointer: b.AddOffset(p, 8), Offset: b.ConstInt(ir.I64, 3),
	})
	if err != nil {
		t.Fatal(err)
	}
	second, err := b.Store(indexed.Out(), b.ConstInt(ir.I8, 2), dag.Value{Node: indexed, Result: dag.Extra}, memop.Operand{})
	if err != nil {
		t.Fatal(err)
	}
	b.SetArg(b.Root().In().Node, 0, second.Out())
	b.Tidy()
	runDAGPipeline(t, program, f)
	if got, want := describeAccesses(f), "store i16 computed = 0x302; store i8 p+8 = 0x1"; got != want {
		t.Errorf("the accesses are %s, want %s", got, want)
	}
}
