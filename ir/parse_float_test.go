package ir_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
)

func storedBits(f *ir.Func) (bits []uint64) {
	for v := range f.Instrs() {
		if v.Op == ir.OpStore {
			bits = append(bits, v.Args[0].Bits.Lo)
		}
	}
	return bits
}

func TestFloatSpellings(t *testing.T) {
	for constant, want := range map[string]uint64{
		"half +nan(0x1)": 0x7e01, "half +snan(0x100)": 0x7d00, "half -qnan": 0xfe00, "half -inf": 0xfc00,
		"half 5.960460e-08": 1, "half 3.332520e-01": 0x3555, "half 6.550400e+04": 0x7bff, "half -0.0": 0x8000,
		"half f0x7C01": 0x7c01, "half 0xH7C01": 0x7c01, "half 65519.0": 0x7bff,
		"half 1.00048828125": 0x3c00, "half 1.00048828125000000001": 0x3c01, "half -1.00048828125000000001": 0xbc01,
		"half 1.00146484375": 0x3c02, "half 1.00146484374999999999": 0x3c01,
		"bfloat 1.000980e-01": 0x3dcd, "bfloat 9.183550e-41": 1, "bfloat +snan(0x1)": 0x7f81,
		"float 0.1": 0x3dcccccd, "float f0x3DCCCCCE": 0x3dccccce, "float 1.0e-45": 1, "float +inf": 0x7f800000,
		"float +0x1.8p+1": 0x40400000, "float 0x1.8p-1": 0x3f400000, "float -0x1.0000001p0": 0xbf800000,
		"float +nan(0x400000)": 0x7fc00000, "float +snan(0x0)": 0x7fa00000, "float 0x7FF0000020000000": 0x7f800001,
		"double -nan(0x1)": 0xfff8000000000001, "double 4.940660e-324": 1,
		"double f0x3FB999999999999B": 0x3fb999999999999b,
	} {
		f := irtest.Func(t, inFunc("store "+constant+", ptr %p"))
		for _, release := range []int{15, ir.NewestRelease} {
			text := string(ir.Print(release, f))
			if got := storedBits(irtest.Func(t, text))[0]; got != want {
				t.Errorf("%s is %#x for release %d, want %#x", constant, got, release, want)
			}
			if isNew := strings.Contains(text, "f0x"); strings.Contains(text, "0x") && isNew != (release > 22) {
				t.Errorf("%s has the wrong spelling for release %d:\n%s", constant, release, text)
			}
		}
	}
}

func TestBadFloats(t *testing.T) {
	for _, constant := range []string{
		"float 1.0e50", "float 1.0e-50", "half 65520.0", "float f0x1", "float f0x3FB999999999999B", "float +snan",
		"float +nan(12)", "float 0x3FB999999999999B", "float 0xH3C00", "i32 +inf", "float 1.0.0",
	} {
		if _, err := ir.Parse("bad", []byte(inFunc("store "+constant+", ptr %p"))); err == nil {
			t.Errorf("%s is accepted", constant)
		}
	}
}

func TestFloatsComeBackFromNewerReleases(t *testing.T) {
	const count, stride = 4096, 0x9e3779b97f4a7c15
	var stores strings.Builder
	for i := range uint64(count) {
		x := i * stride
		fmt.Fprintf(&stores, "store half f0x%04X, ptr %%p\nstore bfloat f0x%04[1]X, ptr %%p\n", x>>48)
		fmt.Fprintf(&stores, "store float f0x%08X, ptr %%p\nstore double f0x%016X, ptr %%p\n", x>>32, x)
	}
	f := irtest.Func(t, inFunc(stores.String()))
	llvmtest.EachNewer(t, func(t *testing.T, path string) {
		llc := exec.Command(path, "-mtriple=x86_64", "-O0", "-stop-after=pre-isel-intrinsic-lowering")
		llc.Stdin = strings.NewReader(string(ir.Print(ir.NewestRelease, f)))
		listing, err := llc.Output()
		if err != nil {
			t.Skipf("this snapshot has other options: %v", err)
		}
		module, _, _ := strings.Cut(strings.TrimPrefix(string(listing), "--- |"), "\n...")
		got := storedBits(irtest.Func(t, module))
		for i, want := range storedBits(f) {
			if got[i] != want {
				t.Fatalf("%#x comes back as %#x", want, got[i])
			}
		}
	})
}
