package ir_test

import (
	"bytes"
	_ "embed"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
)

// everything has each kind of construct, spelled as the printer spells it.
//
//go:embed testdata/everything.ll
var everything string

func parse(tb testing.TB, text string) *ir.File {
	tb.Helper()
	file, err := ir.Parse("t.ll", []byte(text))
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return file
}

func TestPrintIsFaithful(t *testing.T) {
	got := string(ir.PrintCases(0, parse(t, everything).Cases...))
	if diff := cmp.Diff(strings.ReplaceAll(everything, "\r", ""), got); diff != "" {
		t.Error(diff)
	}
}

func TestACaseKeepsTheSizeOfALifetime(t *testing.T) {
	const marker = "call void @llvm.lifetime.end.p0(i64 4, ptr %a)"
	stored := irtest.Case(t, "define void @f() {\n %a = alloca i32\n "+marker+"\n ret void\n}").String()
	if old := ir.PrintCases(19, irtest.Case(t, stored)); !bytes.Contains(old, []byte(marker)) {
		t.Errorf("stored as\n%s\nand given to LLVM 19 as\n%s", stored, old)
	}
}

func printFor(tb testing.TB, release int) []byte {
	tooNew := func(c ir.Case) bool { return c.Func.MinRelease() > release }
	return ir.PrintCases(release, slices.DeleteFunc(parse(tb, everything).Cases, tooNew)...)
}

func TestOlderSpellingsAreReadBack(t *testing.T) {
	for release := ir.OldestRelease; release <= ir.NewestRelease; release++ {
		text := printFor(t, release)
		file := parse(t, string(text))
		if len(file.Skipped) > 0 {
			t.Errorf("release %d: skipped %v", release, file.Skipped)
		}
		// The casts of typed pointers stay as instructions.
		if again := ir.PrintCases(release, file.Cases...); release >= 15 && !bytes.Equal(text, again) {
			t.Errorf("release %d: %s", release, cmp.Diff(string(text), string(again)))
		}
	}
}

func TestEachReleaseAcceptsItsSpelling(t *testing.T) {
	for release := ir.OldestRelease; release <= ir.NewestRelease; release++ {
		t.Run(strconv.Itoa(release), func(t *testing.T) {
			if _, err := exec.LookPath("llc-" + strconv.Itoa(release)); err != nil && !slices.Contains([]int{14, 19, 22}, release) {
				t.Skip(err)
			}
			llc := exec.Command(llvmtest.LLC(t, release), "-mtriple=x86_64", "-stop-after=pre-isel-intrinsic-lowering", "-o", os.DevNull)
			llc.Stdin = bytes.NewReader(printFor(t, release))
			if output, err := llc.CombinedOutput(); err != nil || len(output) > 0 {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func TestMinRelease(t *testing.T) {
	for instruction, want := range map[string]int{
		"atomicrmw fadd ptr %p, float 1.0 monotonic":                   13,
		"atomicrmw xchg ptr %p, ptr null monotonic":                    15,
		"atomicrmw fadd ptr %p, <2 x half> zeroinitializer monotonic":  19,
		"atomicrmw usub_sat ptr %p, i8 1 monotonic":                    20,
		"load atomic <2 x i32>, ptr %p acquire, align 8":               22,
		"call <1 x i8> @llvm.vp.load(ptr %p, <1 x i1> poison, i32 %n)": 15,
	} {
		if got := irtest.Func(t, "define void @f(ptr %p, i32 %n) {\n"+instruction+"\nret void }").MinRelease(); got != want {
			t.Errorf("%s: got %d, want %d", instruction, got, want)
		}
	}
}

func TestNamesAreMadeUnique(t *testing.T) {
	const text = "@g = global i8 0 define void @f(i8 %v1, i8 %0, i8 %x, i8 %y, i8 %z) { store i8 %z, ptr @g ret void }"
	first, second := irtest.Func(t, text), irtest.Func(t, text)
	second.Params[2].Name, second.Params[3].Name, second.Params[4].Name = "", "v0", ""
	got := string(ir.Print(0, first, second))
	if want := "define void @f.1(i8 %v1, i8 %v0, i8 %v2, i8 %v0.1, i8 %v3) {\n  store i8 %v3, ptr @g.2\n"; !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant it to hold\n%s", got, want)
	}
}

func TestConstantsRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	types := []ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double, ir.I1, ir.I8, ir.Int(65), ir.I128, ir.Int(200)}
	for i := range 9000 {
		typ := types[i%len(types)]
		// Runs of ones and zeros make NaNs, infinities and subnormals common.
		bits := ir.Uint128{Lo: rng.Uint64(), Hi: rng.Uint64()}.Shr(rng.IntN(128)).Shl(rng.IntN(typ.LaneBits()))
		if rng.IntN(2) == 0 {
			bits = bits.Not()
		}
		f := &ir.Func{Name: "f", Result: typ}
		want := f.AddBlock("").Append(ir.OpRet, ir.Void, ir.Const(typ, bits)).Args[0].Bits
		if got := irtest.Func(t, f.String()).Blocks[0].Terminator().Args[0].Bits; got != want {
			t.Fatalf("%v came back as %v from\n%s", want, got, f)
		}
	}
}

func TestInputsRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	c := irtest.Case(t, `define void @"a b"(ptr, { i8, ptr } %"s=t", <vscale x 1 x i128> %v, {} %e) { ret void }`)
	for range 200 {
		in := ir.Input{Objects: [][]byte{{}, {}}}
		for range rng.IntN(6) {
			first, step := rng.IntN(256), rng.IntN(3)
			for i := range rng.IntN(20) {
				in.Objects[1] = append(in.Objects[1], byte(first+i*step))
			}
		}
		pointer := func() ir.Uint128 { return ir.U128(in.Address(rng.IntN(2)) + uint64(rng.IntN(40)-4)) }
		in.Args = [][]ir.Uint128{{pointer()}, {ir.U128(7), pointer()}, {{Lo: rng.Uint64(), Hi: rng.Uint64()}, {}}, nil}
		c.Inputs = append(c.Inputs, in)
	}
	if diff := cmp.Diff(c.Inputs, irtest.Case(t, c.String()).Inputs); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkPrint(b *testing.B) {
	f := irtest.Func(b, "define void @f(ptr %p) {"+strings.Repeat(" getelementptr i8, ptr %p, i64 16 store i32 7, ptr %p, align 4", 30)+" ret void }")
	for v := range f.Instrs() {
		v.Name = ""
	}
	for b.Loop() {
		ir.Print(0, f)
	}
}
