package oracle_test

import (
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/oracle"
)

type traceTest struct {
	target, body, trace string
	want                oracle.Rule
}

// checkTraces judges traces of a function in which %p points to 32 zeros, and %q to the last 16 of them.
func checkTraces(t *testing.T, tests []traceTest) {
	t.Helper()
	for _, test := range tests {
		body, attributes, _ := strings.Cut(test.body, "#")
		if !strings.Contains(body, "%r =") {
			body += "; %r = add i32 0, 0"
		}
		c := irtest.Case(t, "; INPUT @f: %p=m0+0 m0=00*32\ndefine i32 @f(ptr %p) "+attributes+" {\n"+
			"%q = getelementptr i8, ptr %p, i64 16\n"+strings.ReplaceAll(body, ";", "\n")+"\nret i32 %r\n}")
		reference, err := oracle.NewReference(c, machineNamed(t, test.target).ForRelease(22))
		if err != nil {
			t.Fatal(err)
		}
		var got oracle.Rule
		failure := reference.JudgeMachine(0, observe(t, reference.Runs()[0], test.trace))
		if failure != nil {
			got = failure.Rule
		}
		if got != test.want {
			t.Errorf("%s, %s, trace %q: got %v, want %q", test.target, test.body, test.trace, failure, test.want)
		}
	}
}

func TestVolatileAccessesOfEveryType(t *testing.T) {
	const (
		changed         = oracle.VolatileChanged
		vector          = "load volatile <4 x i32>, ptr %p, align 16"
		double          = "store volatile double 1.0, ptr %p, align 8"
		unaligned       = "load volatile i32, ptr %p, align 1"
		wide            = "store volatile i128 1, ptr %p"
		pair            = "store volatile {i8, i32} {i8 1, i32 2}, ptr %p"
		copied          = "call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 7, i1 true)"
		unalignedSource = "%s = getelementptr i8, ptr %p, i64 2;" +
			"call void @llvm.memcpy.p0.p0.i64(ptr align 16 %q, ptr align 2 %s, i64 4, i1 true)"
		atomic = "store atomic volatile i32 1, ptr %p monotonic, align 4"
	)
	checkTraces(t, []traceTest{
		{"aarch64", vector, "r16@0", ""},
		{"aarch64", vector, "", changed},
		{"aarch64", vector, "r8@0 r8@8", changed},
		{"aarch64", vector, "r16@0 r16@0", changed},
		{"aarch64", vector, "?", ""},
		{"aarch64", vector + `#"target-features"="-neon"`, "r8@0 r8@8", ""},
		{"riscv64", vector, "r4@12 r4@0 r4@4 r4@8", ""},
		{"riscv64", vector, "r4@0 r4@4 r4@8", changed},
		{"riscv64", vector, "r8@0 r8@8 r4@0", changed},
		{"riscv64-v", vector, "r8@0", changed},
		{"armv7", double, "w8@0", ""},
		{"armv7", double, "w4@0 w4@4", changed},
		{"armv7", double + `#"use-soft-float"="true"`, "w4@0 w4@4", ""},
		{"x86_64", unaligned, "", changed},
		{"x86_64", unaligned, "r2@0 r2@2", changed},
		{"aarch64", unaligned + `#"target-features"="+strict-align"`, "r2@0 r2@2", ""},
		{"riscv64", unaligned, "r1@0 r1@1 r1@2", changed},
		{"mips", unaligned, "r1@0 r4@0 r1@3 r4@0", ""},
		{"mips", unaligned, "r1@0 r4@0 r1@3 r4@0 r1@0 r4@0 r1@3 r4@0", changed},
		{"ppc", "load volatile <4 x i32>, ptr %p, align 4", "r16@0 r16@0", ""},
		{"ppc64le", "load volatile <4 x i32>, ptr %p, align 4", "r16@0 r16@0", changed},
		{"x86_64", wide, "w8@8 w8@0", ""},
		{"x86_64", wide + "; store volatile i8 1, ptr %q", "w8@8 w1@16 w8@0", changed},
		{"x86_64", pair, "w4@4 w1@0", ""},
		{"x86_64", pair, "w8@0", ""},
		{"x86_64", pair + ";" + pair, "w4@4 w1@0", changed},
		{"x86_64", copied, "r4@0 w4@16 r4@3 w4@19", ""},
		{"x86_64", copied, "r4@0 w4@16", changed},
		{"mips", unalignedSource, "r1@2 r4@0 r1@5 r4@4 w4@16", ""},
		{"mips", unalignedSource, "r1@2 r4@0 w4@16", changed},
		{"aarch64", atomic, "w4@0 w4@0", changed},
		{"aarch64", atomic + "; load volatile i8, ptr %q", "r1@16 w4@0", changed},
		{"aarch64", "load volatile i32, ptr %p; store i32 1, ptr %p", "r4@0 r4@0 w4@0", changed},
		{"x86_64", "load volatile i32, ptr %p; store i32 0, ptr %p", "r4@0 r4@0 w4@0", ""},
		{"aarch64", "load volatile i32, ptr %p; load i32, ptr %p", "r4@0 r2@0 r2@2", ""},
	})
}

func TestAtomicsAreWholeAndDoneOnce(t *testing.T) {
	const (
		changed    = oracle.AtomicChanged
		unordered  = "store atomic i32 1, ptr %p unordered, align 4"
		load       = "%r = load atomic i32, ptr %p unordered, align 4"
		doubleWord = "store atomic i64 1, ptr %p monotonic, align 8"
		narrow     = "atomicrmw add ptr %p, i8 1 monotonic"
		exchange   = "; store atomic i8 1, ptr %p seq_cst, align 1"
	)
	checkTraces(t, []traceTest{
		{"aarch64", unordered, "w2@0 w2@2", changed},
		{"aarch64", unordered, "w4@0 w4@0", changed},
		{"aarch64", unordered + ";" + unordered, "w4@0", ""},
		{"aarch64", unordered + "; store i16 2, ptr %p", "w4@0 w2@0", ""},
		{"aarch64", load, "r2@0 r2@2", changed},
		{"aarch64", load, "r2@0", ""},
		{"i686", load + exchange + exchange, "r4@0 r1@0 w1@0 r1@0 w1@0", ""},
		{"x86_64", load + exchange, "r2@0 r1@0 w1@0", ""},
		{"x86_64", load + exchange, "r2@0 r2@2 r1@0 w1@0", changed},
		{"aarch64", load, "r4@0 r4@0", changed},
		{"aarch64", load, "r4@0 w4@0", oracle.InventedWrite},
		{"armv7", doubleWord, "r8@0 r8@0 w8@0", ""},
		{"armv7", doubleWord, "w4@0 w4@4", changed},
		{"mips", doubleWord, "lib:w4@0 lib:w4@4", ""},
		{"mips", doubleWord, "", changed},
		{"i686", "load atomic i64, ptr %p acquire, align 8", "r8@0 w8@0", ""},
		{"riscv64", narrow, "r4@0 r4@0 w4@0", ""},
		{"riscv64", narrow, "r4@0 w4@0 r4@0 w4@0", changed},
		{"x86_64", narrow, "r4@0 w4@0", oracle.InventedWrite},
		{"riscv64", "store atomic i8 1, ptr %p monotonic, align 1", "r4@0 w4@0", oracle.InventedWrite},
		{"aarch64", "load atomic i32, ptr %p monotonic, align 4", "", ""},
		{"aarch64", "load atomic i32, ptr %p acquire, align 4", "", changed},
		{"x86_64", "atomicrmw or ptr %p, i32 0 seq_cst", "", ""},
		{"aarch64", "atomicrmw or ptr %p, i32 0 seq_cst", "", changed},
	})
}

func TestAtomicsKeepTheOrderThatTheyOwe(t *testing.T) {
	const crossed = oracle.BarrierCrossed
	store := func(to, ordering string) string {
		return "store atomic i32 1, ptr " + to + " " + ordering + ", align 4;"
	}
	load := func(ordering string) string { return "%r = load atomic i32, ptr %p " + ordering + ", align 4;" }
	checkTraces(t, []traceTest{
		{"aarch64", store("%p", "monotonic") + store("%q", "monotonic"), "w4@16 w4@0", ""},
		{"aarch64", store("%p", "monotonic") + store("%q", "release"), "w4@16 w4@0", crossed},
		{"aarch64", store("%p", "unordered") + store("%q", "release"), "w4@16 w4@0", crossed},
		{"aarch64", store("%p", "release") + store("%q", "monotonic"), "w4@16 w4@0", ""},
		{"aarch64", store("%p", "monotonic") + "fence release;" + store("%q", "monotonic"), "w4@16 w4@0", crossed},
		{"aarch64", load("acquire") + store("%q", "monotonic"), "w4@16 r4@0", crossed},
		{"aarch64", load("monotonic") + store("%q", "monotonic"), "w4@16 r4@0", ""},
		{"aarch64", load("monotonic") + "fence acquire;" + store("%q", "monotonic"), "w4@16 r4@0", crossed},
		{"aarch64", store("%q", "seq_cst") + load("seq_cst"), "r4@0 w4@16", crossed},
		{"aarch64", store("%q", "release") + load("acquire"), "r4@0 w4@16", ""},
		{"aarch64", store("%q", "monotonic") + "fence seq_cst;" + load("monotonic"), "r4@0 w4@16", crossed},
		{"aarch64", load("monotonic") + store("%p", "monotonic"), "w4@0 r4@0", oracle.AtomicChanged},
		{"aarch64", "store i32 1, ptr %p;" + store("%q", "release") + store("%q", "release"), "w4@16 w4@0 w4@16", crossed},
	})
}

func TestCompilerOutputKeepsVolatilesAndFences(t *testing.T) {
	const (
		wide     = "store volatile i128 0, ptr %p"
		low      = "store volatile i64 0, ptr %p; "
		high     = "store volatile i64 0, ptr %p8; "
		slot     = "%s = alloca i8; store volatile i8 1, ptr %s; "
		relaxed  = "store atomic i8 1, ptr %p16 monotonic, align 1; "
		seqCst   = "store atomic i8 1, ptr %p16 seq_cst, align 1; "
		release  = "store atomic i8 1, ptr %p16 release, align 1; "
		volatile = "store atomic volatile i8 1, ptr %p16 monotonic, align 1; "
	)
	checkTransforms(t, oracle.CompilerOutput, []transformTest{
		{"a split", wide, high + low, ""},
		{"a half made plain", wide, high + "store i64 0, ptr %p", oracle.VolatileChanged},
		{"a half repeated", wide, high + high + low, oracle.VolatileChanged},
		{"a legal vector split", "store volatile <2 x i64> zeroinitializer, ptr %p", low + high, oracle.VolatileChanged},
		{"a volatile atomic passed", low + volatile, volatile + low, oracle.VolatileChanged},
		{"a slot moved", slot, "%other = alloca i64; " + slot, ""},
		{"a store to a slot dropped", slot, "", oracle.VolatileChanged},
		{"a store to a slot doubled", slot, slot + "store volatile i8 1, ptr %s", oracle.VolatileChanged},
		{"a fence dropped", "fence acquire", "", oracle.AtomicChanged},
		{"a fence weakened", "fence seq_cst", "fence acq_rel", oracle.AtomicChanged},
		{"seq_cst made release", seqCst, release, oracle.AtomicChanged},
		{"seq_cst by fences", seqCst, "fence release; " + relaxed + "fence seq_cst", ""},
		{"a fence that comes too early", low + release, "fence release; " + low + relaxed, oracle.AtomicChanged},
	})
}

func TestOnlyX87ResultsMayBeQuieted(t *testing.T) {
	const wrong = oracle.WrongResult
	for result, want := range map[string]oracle.Rule{"float": "", "{i32, float}": wrong, "<4 x float>": wrong} {
		c := irtest.Case(t, "; INPUT @f: %p=m0+0 m0=0100807f,00*12\ndefine "+result+" @f(ptr %p) {\n"+
			"%v = load "+result+", ptr %p\nret "+result+" %v\n}")
		reference, err := oracle.NewReference(c, machineNamed(t, "i686").ForRelease(22))
		if err != nil {
			t.Fatal(err)
		}
		seen := observe(t, reference.Runs()[0], "")
		seen.Result[0].Lo |= 1 << 22
		expectRule(t, reference.JudgeMachine(0, seen), want)
	}
}
