package llvm

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/ir"
)

func TestTargetsThatCannotRunNeedOnlyLLC(t *testing.T) {
	llc := llvmtest.Toolchain(t, 22)
	t.Setenv("PATH", os.DevNull)
	base := open(t, Options{LLC: llc, Thorough: true}, "-mtriple=wasm32")
	for flags, pointer := range map[string]int{
		"-mtriple=nvptx64": 64, "-march=msp430": 16, "-mtriple=amdgcn": 64, "-mtriple=x86_64-linux-gnux32": 32,
	} {
		c := with(t, base, flags)
		if c.Runs() || c.Target().Layout.PtrBits != pointer || !slices.Contains(c.Flags(), verifierFlag) {
			t.Errorf("%s: got %+v", flags, c.Target())
		}
		expect(t, check(t, c, []ir.Case{trivialCase()}), "pass")
	}
}

func TestRefusalIsASkipAndCostsOneFunction(t *testing.T) {
	manyArguments := irtest.Case(t, `define void @f(ptr %p, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e) {
  store i64 %e, ptr %p
  ret void
}`)
	slot := irtest.Case(t, "define void @f() {\n%s = alloca i32\nstore volatile i32 0, ptr %s\nret void\n}")
	c := open(t, Options{}, "-mtriple=bpfel")
	expect(t, check(t, c, []ir.Case{trivialCase(), manyArguments, slot}), "pass", skipUnsupported, "pass")
	expect(t, check(t, with(t, c, "-mtriple=amdgcn"), []ir.Case{slot}), "the target's stack is in another address space")
}

func TestOnlyADisclaimerExcusesAFatalError(t *testing.T) {
	for log, want := range map[string]bool{
		"LLVM ERROR: Unsupported dynamic alloca":                                 true,
		"LLVM ERROR: Cannot select: t5: i32 = unsupported_node":                  false,
		"llc: a.cpp:1: void f(): Assertion `ok && \"not supported\"' failed.":    false,
		"Unsupported type\nUNREACHABLE executed at a.cpp:1!":                     false,
		"*** Bad machine code: Unsupported operand ***\nLLVM ERROR: Found 1 ...": false,
		"LLVM ERROR: Do not know how to split the result of this operator!":      false,
	} {
		r := readFailure(proc.Result{Stderr: []byte(log)}, 0)
		if isDisclaimer(r) != want {
			t.Errorf("%q: got %t", log, !want)
		}
	}
}

func TestFeaturesFollowFromTheProcessor(t *testing.T) {
	tools := open(t, Options{}, "-mtriple=wasm32").tools
	for flags, want := range map[string]string{
		"-mtriple=x86_64 -mcpu=bdver4":                 "+avx2 +cx16",
		"-mtriple=i686 -mcpu=i486":                     "-sse2 -cx8",
		"-mtriple=aarch64 -mcpu=cortex-x4":             "+sve +lse +neon",
		"-mtriple=aarch64 -mcpu=cortex-x4 -mattr=-sve": "-sve",
		"-mtriple=arm -mcpu=cortex-a53":                "+neon +aclass -v8.1m.main",
		"-mtriple=thumb -mcpu=cortex-m85":              "-neon +v8.1m.main",
		"-mtriple=riscv64 -mcpu=sifive-p470":           "+v +zvl128b +zba",
		"-mtriple=riscv64 -mcpu=sifive-u74":            "+d -zve32x",
		"-mtriple=powerpc64le -mcpu=pwr10":             "+power8-vector +isa-v31-instructions",
		"-mtriple=powerpc -mcpu=e500":                  "+spe",
		"-mtriple=s390x -mcpu=z14":                     "+vector",
		"-mtriple=mips64el -mcpu=i6400":                "+mips32r6 +msa",
		"-mtriple=loongarch64 -mcpu=la464":             "+lsx",
	} {
		got, err := tools.resolve(t.Context(), strings.Fields(flags))
		for feature := range strings.FieldsSeq(want) {
			if err != nil || !slices.Contains(got.Implied, feature) {
				t.Errorf("%s: got %v, %v; want %s", flags, got.Implied, err, feature)
			}
		}
		if scalable := strings.Contains(want, "+sve") || strings.Contains(want, "+v "); scalable != (got.Layout.VScale > 0) {
			t.Errorf("%s: vscale is %d", flags, got.Layout.VScale)
		}
	}
}

func TestKnowsProcessor(t *testing.T) {
	c := open(t, Options{}, "-mtriple=sparc -mcpu=v8")
	if !c.KnowsProcessor(t.Context(), "leon3") || c.KnowsProcessor(t.Context(), "leon99") {
		t.Error("llc has leon3, and no leon99")
	}
}
