package subtarget

import (
	"strings"
	"testing"
)

func parse(flags, attributes string) Subtarget {
	return Of(strings.Fields(flags), strings.Fields(attributes))
}

func TestX87(t *testing.T) {
	for _, test := range []struct {
		flags, attributes      string
		is64Bit, float, double bool
	}{
		{float: true, double: true},
		{flags: "-mcpu=pentium4"},
		{flags: "-mcpu=pentium3", double: true},
		{flags: "-mattr=avx"},
		{flags: "-mattr=+soft-float"},
		{flags: "-mcpu=pentium4", attributes: `"target-cpu"="i486"`, float: true, double: true},
		{attributes: `"target-features"="+sse2"`},
		{flags: "-mattr=-sse2", attributes: `"target-features"="+sse2"`, double: true},
		{is64Bit: true},
		{is64Bit: true, attributes: `"target-features"="-sse"`, float: true, double: true},
	} {
		float, double := parse(test.flags, test.attributes).X87(test.is64Bit)
		if float != test.float || double != test.double {
			t.Errorf("%+v: got %t and %t", test, float, double)
		}
	}
}

func TestNeedsMProfile(t *testing.T) {
	for flags, want := range map[string]bool{
		"-mtriple=thumbv8.1m.main-linux-gnueabi": true, "-mcpu=cortex-m85": true, "-mattr=+mve.fp": true,
		"-mtriple=thumbv7em-linux-gnueabi -mcpu=cortex-m4": false, "-mattr=+mve,-mve": false, "-mcpu=cortex-a9": false,
	} {
		if got := parse(flags, "").NeedsMProfile(); got != want {
			t.Errorf("%s: got %t", flags, got)
		}
	}
}
