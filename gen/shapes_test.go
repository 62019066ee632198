package gen

import (
	"bytes"
	"regexp"
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

func TestChainsHaveAbout18Accesses(t *testing.T) {
	const count = 3000
	accesses := 0
	for c := range programs(llcConfig(t, "x86_64", Chains), 1, count) {
		for v := range c.Func.Instrs() {
			if v.Pointer() != nil {
				accesses++
			}
		}
	}
	if mean := float64(accesses) / count; mean < 16 || mean > 20 {
		t.Errorf("a chain has %.1f accesses on average", mean)
	}
}

func TestEveryOperationAndOrderingIsGenerated(t *testing.T) {
	type ordered struct {
		op       ir.Op
		ordering ir.Ordering
	}
	ops, updates, orderings := map[ir.Op]bool{}, map[ir.RMW]bool{}, map[ordered]bool{}
	for c := range programs(llcConfig(t, "riscv64-v"), 1, 5000) {
		for v := range c.Func.Instrs() {
			ops[v.Op] = true
			if v.Op == ir.OpAtomicRMW {
				updates[v.RMW] = true
			}
			if v.Ordering != ir.NotAtomic {
				orderings[ordered{v.Op, v.Ordering}] = true
			}
		}
	}
	others := []ir.Op{ir.OpAlloca, ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpFence, ir.OpLifetimeStart, ir.OpLifetimeEnd}
	for i := range 256 {
		op := ir.Op(i)
		concernsMemory := op.IsLoad() || op.IsStore() || op.IsBulk() || slices.Contains(others, op)
		if concernsMemory && !ops[op] {
			t.Errorf("no %v", op)
		}
	}
	for op := ir.RMWXchg; op <= ir.RMWFMinimum; op++ {
		if !updates[op] {
			t.Errorf("no atomicrmw %v", op)
		}
	}
	// Loads, stores and fences have four each, and the two updates five.
	if len(orderings) != 22 {
		t.Errorf("the orderings are %v", orderings)
	}
}

func TestShapesAreReached(t *testing.T) {
	var text []byte
	for c := range programs(llcConfig(t, "aarch64-sve"), 1, 8000) {
		text = append(text, c.Func.String()...)
	}
	for _, shape := range []string{
		`store float (-0\.0|0x8000000000000000)`, `store volatile i\d+ undef`, `load volatile i128`, `load i56`, `load i33`,
		`store <3 x i`, `store <\d+ x i12>`, `bitcast i1[13579] %\w+ to <1\d x i1>`, `store half`, `store bfloat`, `load <vscale x`,
		`atomicrmw (volatile )?\w+ ptr %\w+, i128`, `cmpxchg weak`, `syncscope\("singlethread"\)`, `!nontemporal`, `!invariant\.load`,
		`dso_local alias`, `dso_local constant`, `alloca i8, i\d+ %`, `trunc nuw`, `phi i64`, `call void @f\d+\.g`, `align 64`,
		`define void @f\d+\(ptr %p\)`, `ptr noalias`, `minsize`,
		`sub nuw`, `add nsw`, `shl nuw`, `shr exact`, `or disjoint`, `zext nneg`, `icmp samesign`, `llvm\.ct[lt]z`,
		`load volatile double`, `load atomic volatile`, `memcpy.*i1 true`, `load atomic i128, .* unordered`,
		`shufflevector .*> undef,`, `insertelement <\d+ x (float|double)> undef`,
	} {
		if !regexp.MustCompile(shape).Match(text) {
			t.Errorf("no program matches %s", shape)
		}
	}
}

// traits names what is worth having in one run of a program.
func traits(c ir.Case, in ir.Input, out *oracle.Outcome) []string {
	var found []string
	if len(c.Func.Params) > 1 && c.Func.Params[1].Type == ir.Ptr {
		switch {
		case len(in.Objects) == 2:
			found = append(found, "separate objects")
		case in.Args[0][0] == in.Args[1][0]:
			found = append(found, "equal pointers")
		default:
			found = append(found, "overlapping pointers")
		}
	}
	for _, a := range out.Trace {
		end := a.Address + uint64(a.Size)
		if end == ir.ObjectEnd(0) || end == ir.ObjectEnd(1) {
			found = append(found, "last byte before the guard page")
		}
		if a.Instr != nil && a.Instr.Op == ir.OpCmpXchg {
			found = append(found, map[bool]string{true: "cmpxchg succeeds", false: "cmpxchg fails"}[a.Write])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestInputsAreVaried(t *testing.T) {
	cfg := llcConfig(t, "x86_64", Chains, Atomics)
	cfg.Inputs = 8
	counts, runs := map[string]int{}, 0
	for c := range programs(cfg, 1, 1000) {
		ref, err := oracle.NewReference(c, cfg.Target)
		if err != nil {
			t.Fatal(err)
		}
		for _, run := range ref.Runs() {
			runs++
			for _, trait := range traits(c, run.Input, run.Outcome) {
				counts[trait]++
			}
		}
	}
	for trait, percent := range map[string]int{
		"separate objects": 20, "equal pointers": 20, "overlapping pointers": 10,
		"last byte before the guard page": 20, "cmpxchg succeeds": 2, "cmpxchg fails": 1,
	} {
		if 100*counts[trait] < percent*runs {
			t.Errorf("%s: %d of %d runs, want %d%%", trait, counts[trait], runs, percent)
		}
	}
}

func TestNoTwoBytesOfTheFirstInputAreAlike(t *testing.T) {
	for c := range programs(llcConfig(t, "x86_64"), 1, 300) {
		if len(c.Inputs) < 4 {
			continue // an edit may have cost it the first
		}
		memory := c.Inputs[0].Objects[0]
		memory = memory[:min(len(memory), 256)]
		for i, b := range memory {
			if bytes.IndexByte(memory, b) != i {
				t.Fatalf("%s: byte %#x is repeated", c.Func.Name, b)
			}
		}
	}
}

func TestFamiliesReachTheirShapes(t *testing.T) {
	for family, shapes := range map[Family][]string{
		Calls: {
			`musttail call tailcc`, `musttail call .*byval`, `= tail call fastcc`, `sret\(`,
			`call .*i256`, `call .*\{ i16, i16 \}`,
			`call .*<\d+ x float>`, `zeroext`, `call .*(, [^,\n]+){16}`, `store i128 %v\d, ptr %v\d+, align 8`,
		},
		Frames: {
			`alloca \[6\d{4} x i8\]`, `alloca .*align 4096`, `"no-realign-stack"`, `icmp eq ptr`, `alloca i8, i\d+ %`,
			`store .*\n.*lifetime\.end`, `(.*(load|getelementptr).*\n){50}`,
		},
		Loops: {
			`phi i8`, `phi i16`, `phi ptr`, `switch i32`, `dso_local constant \[16 x i`, `icmp ne ptr`, `icmp sgt i32`,
			`add nsw i32 %\w+, -1`, `call void`,
		},
	} {
		var text []byte
		for c := range programs(llcConfig(t, "x86_64", family), 1, 800) {
			text = append(text, c.Func.String()...)
		}
		for _, shape := range shapes {
			if !regexp.MustCompile(shape).Match(text) {
				t.Errorf("no program of %s matches %s", family, shape)
			}
		}
	}
}

func TestAFunctionThatCopiesAnOverAlignedArgumentMayRealign(t *testing.T) {
	cfg, copies := llcConfig(t, "armv7"), 0
	cfg.Require = union(memoryArguments, frameAttributes)
	for c := range programs(cfg, 1, 300) {
		funcs, _ := c.Func.Uses()
		for _, f := range funcs {
			if regexp.MustCompile(`call .*byval\([^)]*\) align 16`).MatchString(bodyOf(f)) {
				if copies++; slices.Contains(f.Attributes, noRealignment) {
					t.Fatalf("@%s cannot align its copy:\n%s", f.Name, c.Func)
				}
			}
		}
	}
	if copies == 0 {
		t.Error("no function passes such an argument")
	}
}

// bodyOf leaves out the callees, which are printed with f.
func bodyOf(f *ir.Func) string {
	return regexp.MustCompile(`(?s)define [^\n]*@` + regexp.QuoteMeta(f.Name) + `\(.*?\n}`).FindString(f.String())
}
