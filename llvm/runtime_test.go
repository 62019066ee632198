package llvm

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
)

// runtimeModule has a function for each operation that llc may leave to a library.
// Floats travel as integers, so that only the routine is under test.
func runtimeModule(floats ...string) string {
	var text strings.Builder
	bits := map[string]string{"half": "i16", "bfloat": "i16", "float": "i32", "double": "i64"}
	define := func(name, from, op, to string) {
		raw := func(t string) string {
			if bits[t] != "" {
				return bits[t]
			}
			return t
		}
		fmt.Fprintf(&text, "define %[5]s @\"%[1]s %[2]s %[4]s\"(%[6]s %%x, %[6]s %%y) {\n%%a = bitcast %[6]s %%x to %[2]s\n%%b = bitcast %[6]s %%y to %[2]s\n"+
			"%%r = %[3]s\n%%raw = bitcast %[4]s %%r to %[5]s\nret %[5]s %%raw\n}\n", name, from, op, to, raw(to), raw(from))
	}
	binary := func(op, t, result string) { define(op, t, op+" "+t+" %a, %b", result) }
	convert := func(op, from, to string) { define(op, from, op+" "+from+" %a to "+to, to) }
	for _, i := range []string{"i32", "i64"} {
		for op := range strings.FieldsSeq("mul udiv sdiv urem srem shl lshr ashr") {
			binary(op, i, i)
		}
		define("ctlz", i, fmt.Sprintf("call %s @llvm.ctlz.%[1]s(%[1]s %%a, i1 false)", i), i)
	}
	for _, f := range floats {
		if bits[f] == "i16" {
			convert("fpext", f, "float")
			convert("fptrunc", "float", f)
			continue
		}
		for op := range strings.FieldsSeq("fadd fsub fmul fdiv") {
			binary(op, f, f)
		}
		for pred := range strings.FieldsSeq("oeq olt ole ogt oge une uno") {
			binary("fcmp "+pred, f, "i1")
		}
		define("maxnum", f, fmt.Sprintf("call %s @llvm.maxnum.f%s(%[1]s %%a, %[1]s %%b)", f, bits[f][1:]), f)
		for _, i := range []string{"i32", "i64"} {
			convert("fptosi", f, i)
			convert("fptoui", f, i)
			convert("sitofp", i, f)
			convert("uitofp", i, f)
		}
	}
	convert("fpext", "float", "double")
	convert("fptrunc", "double", "float")
	return text.String()
}

// withRandomArguments adds inputs whose high bits are often alike, so that floats are of like size.
func withRandomArguments(cases []ir.Case, n int) []ir.Case {
	random := rand.New(rand.NewPCG(1, 2))
	for i, c := range cases {
		bits := c.Func.Params[0].Type.LaneBits()
		for range n {
			x := random.Uint64() >> random.IntN(4)
			y := x ^ random.Uint64()>>random.IntN(64) ^ random.Uint64()<<63
			if random.IntN(4) == 0 {
				y >>= 58
			}
			x, y = x>>(64-bits), y>>(64-bits)|y&1
			cases[i].Inputs = append(cases[i].Inputs, ir.Input{Args: [][]ir.Uint128{{ir.U128(x)}, {ir.U128(y)}}})
		}
	}
	return cases
}

func TestArithmeticRoutines(t *testing.T) {
	tests := []struct {
		release       int
		flags, floats string
	}{
		{22, "-mtriple=riscv32", "half bfloat float double"},
		{22, "-mtriple=thumbv6m-none-eabi", "half float double"},
		{22, "-mtriple=s390x-linux-gnu", "half"},
		{22, x86, "half bfloat"},
		{14, x86, "half"},
	}
	for _, test := range tests {
		c := open(t, Options{LLC: llvmtest.Toolchain(t, test.release)}, test.flags)
		expectAllPass(t, c, withRandomArguments(casesOf(t, c, runtimeModule(strings.Fields(test.floats)...), 32), 200))
	}
}

func atomicsModule() string {
	var text strings.Builder
	for width := range strings.FieldsSeq("i8 i16 i32 i64 i128") {
		define := func(name, body string) {
			body = strings.ReplaceAll("define T @"+name+".T(ptr %p, T %v, T %w) {\n"+body+"\nret T %r\n}\n", "T", width)
			text.WriteString(body)
		}
		for op := range strings.FieldsSeq("xchg add sub and nand or xor max umin") {
			define(op, "%r = atomicrmw "+op+" ptr %p, T %v acq_rel")
		}
		define("cmpxchg", "%pair = cmpxchg ptr %p, T %v, T %w seq_cst seq_cst\n%r = extractvalue { T, i1 } %pair, 0")
		for _, align := range []string{"1", "16"} {
			define("move"+align, "%r = load atomic T, ptr %p acquire, align "+align+"\nstore atomic T %v, ptr %p release, align "+align)
		}
	}
	return text.String()
}

func TestAtomicRoutines(t *testing.T) {
	for _, flags := range []string{"-mtriple=riscv64", "-mtriple=armv5-linux-gnueabi", aarch64 + " -mattr=+outline-atomics"} {
		c := open(t, Options{}, flags)
		expectAllPass(t, c, casesOf(t, c, atomicsModule(), 8))
	}
}

// After the first update, llc 22 does the second through __atomic_compare_exchange, though its word is aligned.
func TestAnAlignedAtomicThatGoesThroughTheLibraryIsNotTorn(t *testing.T) {
	c := open(t, Options{Thorough: true}, "-mtriple=riscv64 -mattr=+a")
	expectAllPass(t, c, casesOf(t, c, `define void @f(ptr %p, ptr %q) {
  %a = atomicrmw fadd ptr %p, float 0.0 monotonic, align 4
  %b = atomicrmw xchg ptr %q, i16 0 monotonic, align 2
  ret void
}`, 8))
}

func TestAResultThatARoutineStoresMayBeReadBack(t *testing.T) {
	const text = `declare { float, i32 } @llvm.frexp.f32.i32(float)
define void @f(ptr %p, float %x) {
  %pair = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %exponent = extractvalue { float, i32 } %pair, 1
  store i32 %exponent, ptr %p, align 4
  %next = getelementptr i8, ptr %p, i64 4
  store i32 %exponent, ptr %next, align 4
  %again = load volatile i32, ptr %p, align 4
  %next.again = load volatile i32, ptr %next, align 4
  ret void
}`
	for _, flags := range []string{aarch64, "-mtriple=powerpc-linux-gnu"} {
		c := open(t, Options{Thorough: true}, flags)
		expect(t, check(t, c, casesOf(t, c, text, 2)), "pass")
	}
}
