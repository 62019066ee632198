package target

import (
	"reflect"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
)

func TestFromFlags(t *testing.T) {
	tests := []struct {
		flags, name, want, emulator string
		bigEndian, notice           bool
		vscale                      int
	}{
		{flags: "--mtriple aarch64-linux-gnu -O1 --global-isel", name: "aarch64-gisel", want: "-mtriple=aarch64-linux-gnu -O1 -global-isel", emulator: "length=16"},
		{flags: "-O0 -mtriple=arm64-apple-ios7.0", name: "aarch64", want: "-mtriple=aarch64-linux-gnu -O0", emulator: "qemu-aarch64 ", notice: true},
		{flags: "-mtriple=x86_64-pc-windows-msvc -mattr=avx", name: "x86_64", want: "-mtriple=x86_64-linux-gnu -mattr=avx", emulator: "qemu-x86_64", notice: true},
		{flags: "-mtriple=x86_64-linux-gnu -march=x86", name: "i386", want: "-mtriple=i686-linux-gnu -march=x86", emulator: "qemu-i386", notice: true},
		{flags: "-march=systemz", name: "s390x", want: "-mtriple=s390x-linux-gnu -march=systemz", emulator: "qemu-s390x", bigEndian: true},
		{flags: "-mtriple=armv7eb", name: "armeb", want: "-mtriple=armv7eb-linux-gnueabi", emulator: "qemu-armeb", bigEndian: true, notice: true},
		{flags: "-mtriple=thumbv7em-none-eabihf", name: "arm", want: "-mtriple=thumbv7em-linux-gnueabihf", emulator: "qemu-arm ", notice: true},
		{flags: "-mtriple=powerpc64-linux-gnu", name: "ppc64", want: "-mtriple=powerpc64-linux-gnu -target-abi=elfv2", emulator: "power9", bigEndian: true},
		{flags: "-mtriple=aarch64-linux-gnu -mattr=+sve2", name: "aarch64", emulator: "length=32", vscale: 2},
		{flags: "-mtriple=aarch64-linux-gnu -mattr=+sve -mattr=-sve", name: "aarch64", emulator: "length=16"},
		{flags: "-mtriple=aarch64-linux-gnu -mattr=+sve -aarch64-sve-vector-bits-max=128", name: "aarch64", emulator: "length=16", vscale: 1},
		{flags: "-mtriple=riscv32-linux-gnu -mattr=+zve32x,+zvl512b", name: "riscv32", emulator: "rv32,v=true,vlen=512", vscale: 8},
	}
	for _, test := range tests {
		got, err := FromFlags(strings.Fields(test.flags))
		if err != nil {
			t.Errorf("%s: %v", test.flags, err)
			continue
		}
		if test.want == "" {
			test.want = test.flags
		}
		if got.Name != test.name || strings.Join(got.Flags, " ") != test.want || !strings.Contains(strings.Join(got.Emulator, " "), test.emulator) ||
			got.Layout.BigEndian != test.bigEndian || got.Layout.VScale != test.vscale || (got.Notice != "") != test.notice {
			t.Errorf("%s:\n got %+v\nwant %+v", test.flags, got, test)
		}
	}
}

func TestFromFlagsRefuses(t *testing.T) {
	for flags, want := range map[string]string{
		"-mtriple=amdgcn":                 `"amdgcn"; the architectures are x86_64, i386`,
		"-march=z80":                      `"z80"`,
		"-mtriple=x86_64-linux-gnux32":    "32-bit pointers",
		"-march=ppc64 -target-abi=elfv1":  "ELFv2",
		"-march=riscv64 -mattr=+zvl4096b": "128 to 1024 bits",
	} {
		if _, err := FromFlags(strings.Fields(flags)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", flags, err, want)
		}
	}
}

func TestNamedTargetsFollowFromTheirFlags(t *testing.T) {
	for _, named := range All() {
		if got, err := FromFlags(named.Flags); err != nil || !reflect.DeepEqual(got, named) {
			t.Errorf("%s: got %+v, %v", named.Name, got, err)
		}
	}
}

func TestForRelease(t *testing.T) {
	vector, _ := Named("riscv64-v")
	old := vector.ForRelease(13)
	const want = "-mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c,+experimental-v -target-abi=lp64d -riscv-v-vector-bits-min=128"
	if got := strings.Join(old.Flags, " "); got != want || old.HasVP || old.HasStrided {
		t.Errorf("release 13: got %+v", old)
	}
	if bools := ir.Vector(4, ir.I1); old.Layout.Stride(bools) != 4 || vector.ForRelease(14).Layout.Stride(bools) != 1 {
		t.Errorf("%s takes 4 bytes in an array on release 13, and 1 from 14 on", bools)
	}
	if got := vector.ForRelease(22); !reflect.DeepEqual(got.Flags, vector.Flags) || !got.HasVP || !got.HasStrided {
		t.Errorf("release 22: got %+v", got)
	}
}

func TestABIFlagsLeaveOutThePipeline(t *testing.T) {
	got, _ := FromFlags(strings.Fields("-mtriple=mips-linux-gnu -O0 -global-isel -global-isel-abort=1 -mcpu=mips32r2 -relocation-model=pic"))
	if flags := strings.Join(got.ABIFlags(), " "); flags != "-mtriple=mips-linux-gnu -mcpu=mips32r2" {
		t.Errorf("got %s", flags)
	}
}
