package combine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/target"
)

// mirPrologue names the bytes of p, and those of x from the least significant up.
const mirPrologue = `define void @f(ptr %p0, ptr %q, i32 %x) {
  %p1 = getelementptr i8, ptr %p0, i64 1
  %p2 = getelementptr i8, ptr %p0, i64 2
  %p3 = getelementptr i8, ptr %p0, i64 3
  %p8 = getelementptr i8, ptr %p0, i64 8
  %s1 = lshr i32 %x, 8
  %s2 = lshr i32 %x, 16
  %s3 = ashr i32 %x, 24
  %x0 = trunc i32 %x to i8
  %x1 = trunc i32 %s1 to i8
  %x2 = trunc i32 %s2 to i8
  %x3 = trunc i32 %s3 to i8
  %low = trunc i32 %x to i16
  %high = trunc i32 %s2 to i16
`

// mirProgram completes a body whose lines are parted by semicolons. Its inputs have q apart from p, and equal to it.
func mirProgram(t *testing.T, body string) ir.Case {
	f := irtest.Func(t, mirPrologue+strings.ReplaceAll(body, ";", "\n")+"\nret void\n}")
	memory := ir.Input{Objects: [][]byte{[]byte("\x81\xff\x03\x04efghijklmnop"), []byte("ABCDEFGHIJKLMNOP")}}
	c := ir.Case{Func: f}
	for i := range memory.Objects {
		in := memory
		in.Args = [][]ir.Uint128{{ir.U128(in.Address(0))}, {ir.U128(in.Address(i))}, {ir.U128(0xc4b3a2ff)}}
		c.Inputs = append(c.Inputs, in)
	}
	return c
}

func TestMIRMergeStores(t *testing.T) {
	const first, second = "store i8 1, ptr %p0;", "store i8 2, ptr %p1;"
	mirRunCases(t, []mirCase{
		{name: "little-endian", target: "x86_64", body: first + second, want: []string{"i16 513", "(store (s16) into %ir.p0, align 1)"}, absent: []string{"(store (s8)"}},
		{name: "big-endian", target: "s390x", body: first + second, want: []string{"i16 258", "(store (s16)"}},
		{name: "three leave the highest", target: "x86_64", body: first + second + "store i8 3, ptr %p2", want: []string{"(s16) into %ir.p0", "(s8) into %ir.p2"}},
		{name: "past a disjoint load", target: "x86_64", body: first + "%v = load i8, ptr %p8;" + second, want: []string{"G_LOAD", "(store (s16)"}},
		{name: "past a slot", target: "aarch64", body: "%a = alloca i8;" + first + "store i8 %x0, ptr %a;" + second, want: []string{"into %ir.a", "(store (s16)"}},
		{
			name: "split at a store that is read", target: "x86_64", want: []string{"(s16) into %ir.p0", "G_LOAD", "(s8) into %ir.p2"},
			body: first + second + "%v = load i8, ptr %p1; store i8 3, ptr %p2; store i8 %v, ptr %p8",
		},
		{name: "non-temporal only if all are", target: "x86_64", body: "store i8 1, ptr %p0, !nontemporal !{i32 1};" + second, want: []string{"(store (s16)"}},
		{name: "gap", target: "x86_64", body: first + "store i8 2, ptr %p2"},
		{name: "descending", target: "x86_64", body: second + first},
		{name: "other base", target: "x86_64", body: "store i8 1, ptr %q;" + second},
		{name: "variable index", target: "x86_64", body: "%k = and i32 %x, 4; %at = getelementptr i8, ptr %p0, i32 %k; store i8 1, ptr %at;" + second},
		{name: "volatile", target: "x86_64", body: first + "store volatile i8 2, ptr %p1"},
		{name: "release between", target: "x86_64", body: first + "store atomic i8 9, ptr %p8 release, align 1;" + second},
		{name: "fence between", target: "x86_64", body: first + "fence release;" + second},
		{name: "possible alias between", target: "x86_64", body: first + "store i8 %x0, ptr %q;" + second},
		{name: "wider than a register", target: "mips", body: "store i32 1, ptr %p0; %p4 = getelementptr i8, ptr %p0, i64 4; store i32 2, ptr %p4"},
	})
}

func TestMIRMergeTruncStores(t *testing.T) {
	bytes := func(order ...int) (body string) {
		for at, piece := range order {
			body += fmt.Sprintf("store i8 %%x%d, ptr %%p%d;", piece, at)
		}
		return body
	}
	mirRunCases(t, []mirCase{
		{name: "native", target: "x86_64", body: bytes(0, 1, 2, 3), want: []string{"(store (s32) into %ir.p0"}, absent: []string{"G_BSWAP", "(store (s8)"}},
		{name: "swapped", target: "x86_64", body: bytes(3, 2, 1, 0), want: []string{"G_BSWAP", "(store (s32)"}},
		{name: "big-endian native", target: "s390x", body: bytes(3, 2, 1, 0), want: []string{"(store (s32)"}, absent: []string{"G_BSWAP"}},
		{name: "halves rotate", target: "x86_64", body: "store i16 %high, ptr %p0; store i16 %low, ptr %p2", want: []string{"G_ROTR", "(store (s32)"}},
		{name: "low pieces alone", target: "x86_64", body: bytes(0, 1), want: []string{"(store (s16)"}},
		{name: "shuffled", target: "x86_64", body: bytes(0, 2, 1, 3)},
		{name: "repeated piece", target: "x86_64", body: bytes(0, 0)},
		{name: "slow alignment", target: "riscv64", body: bytes(0, 1, 2, 3)},
		{name: "load between", target: "x86_64", body: "store i8 %x0, ptr %p0; %v = load i8, ptr %q; store i8 %x1, ptr %p1"},
		{
			name: "shifted-in bits", target: "x86_64",
			body: "%n = trunc i32 %x to i14; %a = trunc i14 %n to i8; %h = lshr i14 %n, 8; %b = trunc i14 %h to i8; store i8 %a, ptr %p0; store i8 %b, ptr %p1",
		},
	})
}

func TestMIRExpandAtomics(t *testing.T) {
	const keep = "; store i8 %r, ptr %p8"
	mirRunCases(t, []mirCase{
		{name: "native", target: "x86_64", body: "%r = atomicrmw add ptr %p0, i32 %x seq_cst"},
		{name: "library call", target: "mips", body: "%r = atomicrmw nand ptr %p0, i64 5 seq_cst"},
		{name: "underaligned", target: "x86_64", body: "%r = atomicrmw nand ptr %p1, i32 5 seq_cst, align 1"},
		{
			name: "loop", target: "x86_64", body: `%r = atomicrmw volatile nand ptr %p1, i8 %x0 syncscope("singlethread") acq_rel` + keep,
			want: []string{"G_LOAD", "G_PHI", `(volatile load store syncscope("singlethread") acq_rel acquire (s8)`, "G_BRCOND"}, absent: []string{"G_ATOMICRMW"},
		},
		{name: "float loop compares bits", target: "x86_64", body: "%r = atomicrmw fadd ptr %p0, float 1.0 release", want: []string{"G_FADD", "release monotonic", "G_ICMP"}},
		{name: "fences", target: "armv7", body: "%r = cmpxchg ptr %p0, i32 %x, i32 1 release acquire", want: []string{"G_FENCE 5", "monotonic monotonic", "G_FENCE 4"}},
		{
			name: "fence after an added one", target: "mips", want: []string{"G_FENCE 7", "G_FENCE 7", "G_FENCE 5"},
			body: "store atomic i8 1, ptr %p0 seq_cst, align 1; store i8 2, ptr %p0; fence release",
		},
		{name: "part-word and", target: "riscv64", body: "%r = atomicrmw and ptr %p1, i8 %x1 monotonic" + keep, want: []string{"G_PTRMASK", "G_ATOMICRMW_AND", "(s32))"}, absent: []string{"G_PHI"}},
		{name: "part-word add", target: "mips", body: "%r = atomicrmw add ptr %p1, i8 %x0 monotonic" + keep, want: []string{"G_PTRMASK", "G_PHI", "G_ATOMIC_CMPXCHG"}},
		{name: "part-word min", target: "s390x", body: "%r = atomicrmw min ptr %p2, i8 %x2 monotonic" + keep, want: []string{"(s8) = G_SMIN", "G_ATOMIC_CMPXCHG"}},
		{name: "part-word cmpxchg", target: "riscv64", body: "%r = cmpxchg ptr %p1, i8 %x0, i8 7 monotonic monotonic", want: []string{"G_PTRMASK", "G_PHI", "(s32))"}},
		{name: "wide load", target: "x86_64", body: "%r = load atomic i128, ptr %p0 acquire, align 16; store i128 %r, ptr %q", want: []string{"G_ATOMIC_CMPXCHG"}},
		{name: "wide store", target: "x86_64", body: "store atomic i128 5, ptr %p0 release, align 16", want: []string{"G_PHI", "G_ATOMIC_CMPXCHG"}},
		{name: "idempotent", target: "x86_64", body: "%r = atomicrmw or ptr %p0, i8 0 acq_rel" + keep, want: []string{"G_FENCE 7", "(load acquire (s8)"}},
		{
			name: "phi after a loop", target: "x86_64", want: []string{"G_PHI", "%bb.3"},
			body: "%r = atomicrmw nand ptr %p0, i8 %x0 monotonic; br label %next; next:; %v = phi i8 [%r, %0]; store i8 %v, ptr %q",
		},
	})
}

// BenchmarkMIRPasses shows that the time for each store does not grow with the block.
func BenchmarkMIRPasses(b *testing.B) {
	for _, stores := range []int{1000, 10_000} {
		var text strings.Builder
		for i := range stores {
			fmt.Fprintf(&text, "%%a%d = getelementptr i8, ptr %%p, i64 %d\nstore i8 %d, ptr %%a%[1]d\n", i, i, i%100)
		}
		source := irtest.Func(b, "define void @f(ptr %p) {\n"+text.String()+"ret void\n}")
		b.Run(fmt.Sprint(stores), func(b *testing.B) {
			for b.Loop() {
				f, err := mir.Translate(source, target.BuiltIn()[0])
				if err != nil {
					b.Fatal(err)
				}
				for _, pass := range combine.MIRPasses() {
					pass.Run(f)
				}
			}
		})
	}
}
