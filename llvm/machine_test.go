package llvm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

func TestStackAlignmentFollowsTheInput(t *testing.T) {
	const storeStack = "%s = call ptr @llvm.stacksave()\\n%i = ptrtoint ptr %s to i32\\n" +
		"%low = and i32 %i, 4095\\nstore volatile i32 %low, ptr %p, align 4"
	options := planter(t, storeStack, "call void @llvm.trap()")
	for name, step := range map[string]int{"x86_64": 16, "i686": 16, "thumbv7": 8, "ppc64le": 16, "s390x": 8, "mips": 8} {
		named, _ := target.Named(name)
		c := open(t, options, strings.Join(named.Flags, " ")).Focused(Values, 0)
		var cases []ir.Case
		for i := range 48 {
			cases = append(cases, planted(0))
			cases[i].Inputs[0].Objects[0][0] = byte(i)
		}
		stacks := func(before ...ir.Case) (low []int) {
			for _, v := range check(t, c, append(before, cases...))[len(before):] {
				bytes := v.Failure.Observed.Memory[0].Bytes
				low = append(low, int(bytes[0]|bytes[3])|int(bytes[1]|bytes[2])<<8)
			}
			return low
		}
		first := stacks()
		t.Setenv("MOVES_THE_STACK", name+strings.Repeat("x", 40))
		if again := stacks(planted(1), trivialCase()); !slices.Equal(first, again) {
			t.Errorf("%s: the stack was at %x, and then at %x", name, first, again)
		}
		seen := map[int]bool{}
		for _, low := range first {
			seen[low%64] = true
		}
		if len(seen) != 64/step {
			t.Errorf("%s: the stack pointer took the places %v within 64 bytes", name, seen)
		}
	}
}

func TestOverwrittenValuesAreTraced(t *testing.T) {
	const text = `@g = global [4 x i32] zeroinitializer, align 16
; INPUT @f: %%p=m0+0 m0=00*32
define void @f(ptr %%p) {
  %%slot = alloca i8
  store volatile ptr %%slot, ptr %%p, align 8
  store volatile <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %%p, align 16
  store volatile i64 -2, ptr @g, align 8
  %%old = atomicrmw add ptr @g, i8 5 monotonic
  store volatile i32 %d, ptr %s, align 4
  store volatile <4 x i32> zeroinitializer, ptr %%p, align 16
  store volatile <4 x i32> zeroinitializer, ptr @g, align 16
  ret void
}`
	options := planter(t, "store volatile i32 7, ptr %p, align 4", "store volatile i32 7, ptr @g, align 4")
	for _, name := range []string{"x86_64", "aarch64", "armv7", "mips", "riscv64-v"} {
		named, _ := target.Named(name)
		c := open(t, options, strings.Join(named.Flags, " ")).Focused(Traces, 0)
		for _, test := range []struct {
			value       int
			place, want string
		}{{8000, "%p", "pass"}, {9000, "%p", "wrong-write"}, {9001, "@g", "wrong-write"}} {
			expect(t, check(t, c, []ir.Case{irtest.Case(t, fmt.Sprintf(text, test.value, test.place))}), test.want)
		}
	}
}

func TestAPromiseOfAnotherVectorLengthIsASkip(t *testing.T) {
	const skip = "its vscale_range excludes the emulator's vector length"
	const text = "define void @g() %s {\n ret void\n}\ndefine void @f() {\n call void @g()\n ret void\n}\n"
	for _, test := range []struct{ flags, attributes, want string }{
		{aarch64 + " -mattr=+sve", "vscale_range(1,1)", skip},
		{aarch64 + " -mattr=+sve", "vscale_range(1,16)", "pass"},
		{aarch64, `vscale_range(2,2) "target-cpu"="neoverse-v1"`, skip},
		{"-mtriple=riscv64", `"target-features"="+v,+zvl256b"`, skip},
	} {
		c := open(t, Options{}, test.flags).Focused(Values, 0)
		expect(t, check(t, c, casesOf(t, c, fmt.Sprintf(text, test.attributes), 1)), test.want, test.want)
	}
}

func TestMProfileCodeIsNotRunOnTheAProfile(t *testing.T) {
	const skip = "needs an M-profile processor, which is not emulated"
	llvmtest.StandInEmulator(t, "qemu-arm", `case "$*" in *cortex-m*) exit 1;; esac`)
	base := open(t, Options{}, "-mtriple=thumbv7m-none-eabi")
	asks := trivialCase()
	asks.Func.Attributes = []string{`"target-cpu"="cortex-m55"`}
	expect(t, check(t, base, []ir.Case{trivialCase(), asks}), "pass", skip)
	for _, flags := range []string{"-mtriple=thumbv8.1m.main-none-eabi", "-mtriple=thumb-none-eabi -mcpu=cortex-m85"} {
		c := with(t, base, flags)
		if expect(t, check(t, c, []ir.Case{trivialCase()}), "pass"); c.Runs() {
			t.Errorf("%s: the code is said to run", flags)
		}
	}
}

func TestX87ExcusesOnlyWhatItCanChange(t *testing.T) {
	// The product is inexact, and the sum cancels all but its error.
	const text = `; INPUT @f: %p=m0+0 %a=0x3f800001 %b=0xbf800002 %nan=0x7f800001 m0=00*8
define void @f(ptr %p, float %a, float %b, float %nan) ATTRIBUTES {
  %q = getelementptr i8, ptr %p, i32 4
  BODY
  ret void
}`
	const (
		chain = "%m = fmul float %a, %a\n %r = fadd float %m, %b\n store float %r, ptr %q\n"
		once  = "%m = fmul float %a, %a\n store volatile i32 9001, ptr %p\n store float %m, ptr %q\n"
		moved = "%c = fcmp olt float %a, %b\n %r = select i1 %c, float %a, float %nan\n store float %r, ptr %q\n"
		wrong = "store volatile i32 9000, ptr %p\n"
	)
	const wrongFloat = "store volatile i32 9001, ptr %p\\nstore volatile i32 1, ptr %q\\nret void\\nunreached:"
	c := open(t, planter(t, "store volatile i32 7, ptr %p", wrongFloat), "-mtriple=i686-linux-gnu").Focused(Traces, 0)
	for _, test := range []struct{ attributes, body, want string }{
		{"", chain, x87Differs},
		{"", moved, x87Differs},
		{"", "store float %nan, ptr %q\n", "wrong-memory"},
		{"", chain + wrong, "wrong-memory"},
		{"", moved + wrong, "wrong-memory"},
		{"", once, "wrong-memory"},
		{`"target-features"="+sse2"`, chain, "pass"},
	} {
		program := strings.NewReplacer("ATTRIBUTES", test.attributes, "BODY", test.body).Replace(text)
		expect(t, check(t, c, []ir.Case{irtest.Case(t, program)}), test.want)
	}
}
