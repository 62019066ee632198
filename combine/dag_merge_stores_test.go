package combine_test

import (
	"fmt"
	"testing"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/memop"
)

func TestMergeConstantStores(t *testing.T) {
	const pair = "store i8 1, [p+0], align 2; store i8 2, [p+1]"
	testDAGPass(t, "merge-stores", []dagCase{
		{"little endian", "x86_64", pair, "store i16 p = 0x201"},
		{"big endian", "s390x", pair, "store i16 p = 0x102"},
		{"as a truncating store", "riscv64", pair, "store i16 p = 0x201"},
		{"descending and negative", "x86_64", "store i16 -1, [p+2]; store i16 -2, [p+0]", "store i32 p = 0xfffffffe"},
		{"an odd one is left", "x86_64", pair + "; store i8 3, [p+2]", "store i16 p = 0x201; store i8 p+2 = 0x3"},
		{"from the aligned member", "riscv64", "store i8 1, [p+1]; store i8 2, [p+2], align 2; store i8 3, [p+3]", "store i16 p+2 = 0x302; store i8 p+1 = 0x1"},
		{"integer and float", "x86_64", "store i32 1, [p+0]; store float 1.0, [p+4]", "store i64 p = 0x3f80000000000001"},
		{"zero vector", "aarch64", repeated(4, 4, "store i32 0, [p+%d]"), "store <4 x i32> p"},
		{"any vector", "s390x", repeated(4, 4, "store i32 %d, [p+%[1]d]"), "store <4 x i32> p"},
		{"constant vectors", "s390x", "store <2 x i32> <i32 1, i32 2>, [p+0]; store <2 x i32> <i32 3, i32 4>, [p+8]", "store <4 x i32> p"},
		{"one index", "x86_64", "%i = and i64 %x, 7; %a = getelementptr i32, ptr %p, i64 %i; store i8 1, [a+0]; store i8 2, [a+1]", "store i16 computed = 0x201"},
		{"global and its alias", "x86_64", "store i8 1, [@g+0]; store i8 2, [@alias+1]", "store i16 g = 0x201"},
		{"or of clear bits", "x86_64", "%n = ptrtoint ptr %p to i64; %m = or i64 %n, 1; %a = inttoptr i64 %m to ptr; store i8 1, ptr %p; store i8 2, ptr %a", "store i16 p = 0x201"},
		{"across another object", "x86_64", "store i8 1, [@g+0]; store i8 5, [@h+0]; store i8 2, [@g+1]", "store i16 g = 0x201; store i8 h = 0x5"},

		{"gap", "x86_64", "store i8 1, [p+0]; store i8 2, [p+2]", refused},
		{"other width", "x86_64", "store i8 1, [p+0]; store i16 2, [p+1], align 1", refused},
		{"other pointer", "x86_64", "store i8 1, [p+0]; store i8 2, [q+1]", refused},
		{"other index", "x86_64", "%i = and i64 %x, 7; %a = getelementptr i8, ptr %p, i64 %i; store i8 1, [p+0]; store i8 2, [a+1]", refused},
		{"or of unknown bits", "x86_64", "%n = ptrtoint ptr %q to i64; %m = or i64 %n, 1; %a = inttoptr i64 %m to ptr; store i8 1, ptr %q; store i8 2, ptr %a", refused},
		{"index that may wrap", "x86_64", `%i = trunc i64 %x to i4; %j = add i4 %i, 1; %c = getelementptr i8, ptr %p, i32 16
			%a = getelementptr i8, ptr %c, i4 %i; %b = getelementptr i8, ptr %c, i4 %j; store i8 1, ptr %a; store i8 2, ptr %b`, refused},
		{"volatile", "x86_64", "store volatile i8 1, [p+0]; store i8 2, [p+1]", refused},
		{"unordered", "x86_64", "store i8 1, [p+0]; store atomic i8 2, [p+1] unordered, align 1", refused},
		{"half non-temporal", "x86_64", pair + ", !nontemporal !1", refused},
		{"misaligned", "riscv64", "store i8 1, [p+0]; store i8 2, [p+1]", refused},
		{"too wide", "mips", "store i32 1, [p+0]; store i32 2, [p+4]", refused},
		{"negative zero", "aarch64", "store double 0.0, [p+0]; store double -0.0, [p+8]", refused},
		{"fence between", "x86_64", "store i8 1, [p+0]; fence release; store i8 2, [p+1]", refused},
		{"possible alias between", "x86_64", "store i8 1, [p+0]; store i8 5, [q+0]; store i8 2, [p+1]", refused},
	})
}

func TestMergeExtractStores(t *testing.T) {
	const lanes = "%v = load <4 x i32>, [q+0]; %a = extractelement <4 x i32> %v, i32 3; %b = extractelement <4 x i32> %v, i32 0;"
	// The second value depends on the first store, through a load that the second store does not alias.
	const dependent = `%v = bitcast i64 %x to <2 x i32>; %a = extractelement <2 x i32> %v, i32 0; store i32 %a, [p+4]
		%w = load <2 x i32>, [p+0]; %b = extractelement <2 x i32> %w, i32 1; store i32 %b, [p+8]`
	slow := "%w0 = bitcast i64 %x to <2 x i32>\n"
	for i := range 1099 {
		slow += fmt.Sprintf("%%w%d = add <2 x i32> %%w%d, %%w0\n", i+1, i)
	}
	testDAGPass(t, "merge-stores", []dagCase{
		{"lanes in any order", "aarch64_be", lanes + "store i32 %a, [p+0]; store i32 %b, [p+4]", "load <4 x i32> q; store <2 x i32> p"},
		{"subvectors", "x86_64", `%v = load <4 x i32>, [q+0]
			%a = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
			%b = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
			store <2 x i32> %a, [p+0]; store <2 x i32> %b, [p+8]`, "load <4 x i32> q; store <4 x i32> p"},
		{"no vectors", "riscv64", lanes + "store i32 %a, [p+0], align 8; store i32 %b, [p+4]", refused},
		{"would form a cycle", "x86_64", dependent, refused},
		{"search too long", "x86_64", slow + "%a = extractelement <2 x i32> %w1099, i32 1; store i32 %a, [p+0]; store i32 %a, [p+4]", refused},
	})
}

func TestMergeCopies(t *testing.T) {
	const loads = "%a = load i16, [q+0]; %b = load i16, [q+2];"
	const forward, reversed = "store i16 %a, [p+0]; store i16 %b, [p+2]", "store i16 %b, [p+0]; store i16 %a, [p+2]"
	testDAGPass(t, "merge-stores", []dagCase{
		{"in step", "ppc", loads + forward, "load i32 q; store i32 p"},
		{"reversed pair", "ppc", loads + reversed, "load i32 q; store i32 p"},
		{"interleaved", "x86_64", "%a = load i16, [p+8]; store i16 %a, [p+0]; %b = load i16, [p+10]; store i16 %b, [p+2]", "load i32 p+8; store i32 p"},
		{"as a vector", "x86_64", repeated(4, 4, "%%v%d = load float, [q+%[1]d]") + repeated(4, 4, "store float %%v%d, [p+%[1]d]"), "load <4 x float> q; store <4 x float> p"},
		{"overwritten source", "x86_64", loads + forward + "; store i8 1, [q+3]", "load i32 q; store i32 p; store i8 q+3 = 0x1"},

		{"loads with a gap", "x86_64", "%a = load i16, [q+0]; %b = load i16, [q+4];" + forward, refused},
		{"store between the loads", "x86_64", "%a = load i16, [q+0]; store i16 1, [p+8]; %b = load i16, [q+2];" + forward, refused},
		{"volatile load", "x86_64", "%a = load volatile i16, [q+0]; %b = load i16, [q+2];" + forward, refused},
		{"load used again", "x86_64", loads + forward + "; store i16 %a, [out+0]", refused},
		{"no rotation", "riscv64", "%a = load i32, [q+0], align 8; %b = load i32, [q+4]; store i32 %b, [p+0], align 8; store i32 %a, [p+4]", refused},
		{"paired loads", "aarch64", "%a = load i32, [q+0]; %b = load i32, [q+4]; store i32 %a, [p+0]; store i32 %b, [p+4]", refused},
	})
}

func TestMergeAcrossSlotsClaimsNoBase(t *testing.T) {
	c := dagCase{target: "x86_64", body: `%a = alloca i32, align 8; %b = alloca i32; store i32 1, ptr %a, align 8; store i32 2, ptr %b
		%v = load volatile i32, ptr %b; store i32 %v, [out+0]`}
	program, machine := c.parse(t)
	f := buildDAG(t, program, machine)
	runDAGPipeline(t, program, f)
	for n := range f.Blocks[0].Nodes() {
		if n.Kind == dag.Store && n.Mem.Size == 8 && n.Mem.Ptr.Kind == memop.NoBase && n.Mem.Align() == 8 {
			return
		}
	}
	t.Errorf("no store of 8 bytes, aligned to 8, without a base:\n%s", f)
}
