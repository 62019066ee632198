package driver

import (
	"slices"
	"strconv"
	"strings"
)

var (
	half   = number{Mode: "hf", Type: "i16", Bits: 16, Fraction: 10}
	bfloat = number{Mode: "bf", Type: "i16", Bits: 16, Fraction: 7}
	single = number{Mode: "sf", Type: "float", Bits: 32, Fraction: 23}
	double = number{Mode: "df", Type: "double", Bits: 64, Fraction: 52}
)

// halfInFloatRegisters gives the release from which an instruction set hands 16-bit floats
// to a routine as it would a half. Before that, and on the others, they are integers.
var halfInFloatRegisters = map[string]int{
	"x86_64": 15, "i386": 15, "aarch64": 13, "riscv32": 17, "riscv64": 17, "loongarch64": 20, "s390x": 21,
}

// floatRoutine is an entry point of the floating-point library. Kind picks its
// text in the template, and Op fills the one gap in that text.
type floatRoutine struct {
	Kind, Name, Op string
	From, To       number
}

// Formats returns the floating-point formats.
func (abi) Formats() []number { return []number{half, bfloat, single, double} }

// FloatRoutines returns the entry points, under the names that libgcc and the C library give them.
func (a abi) FloatRoutines() []floatRoutine {
	routines := a.conversions()
	add := func(kind, name, op string, from, to number) {
		routines = append(routines, floatRoutine{kind, name, op, from, to})
	}
	for _, f := range []number{single, double} {
		for _, op := range []string{"add", "sub", "mul", "div"} {
			add("binary", "__"+op+f.Mode+"3", op, f, f)
		}
		for _, op := range []string{"fmax", "fmin"} {
			name := op
			if f == single {
				name += "f"
			}
			add("binary", name, op+".bits", f, f)
		}
		for _, v := range variants("", "eq:1 ne:1 lt:1 le:1 gt:-1 ge:-1") {
			add("order", "__"+v.Name+f.Mode+"2", v.Op, f, f)
		}
		add("test", "__unord"+f.Mode+"2", "8", f, f)
		for _, i := range a.Integers() {
			add("fix", "__fix"+f.Mode+i.Mode, "sext", f, i)
			add("fix", "__fixuns"+f.Mode+i.Mode, "zext", f, i)
			add("float", "__float"+i.Mode+f.Mode, "sext", i, f)
			add("float", "__floatun"+i.Mode+f.Mode, "zext", i, f)
		}
	}
	if a.Arch == "arm" {
		return append(routines, a.armRoutines()...)
	}
	return append(routines,
		floatRoutine{"convert", "__gnu_h2f_ieee", "", a.short(half), single},
		floatRoutine{"convert", "__gnu_f2h_ieee", "", single, a.short(half)})
}

// short returns a 16-bit format as this target passes it.
func (a abi) short(f number) number {
	if since, ok := halfInFloatRegisters[a.Arch]; ok && a.Release >= since || a.Arch == "arm" && f == bfloat {
		f.Type = "half"
	}
	return f
}

func (a abi) conversions() []floatRoutine {
	var routines []floatRoutine
	for _, narrow := range []number{a.short(half), a.short(bfloat), single} {
		for _, wide := range []number{single, double} {
			if narrow != wide {
				routines = append(routines,
					floatRoutine{"convert", "__extend" + narrow.Mode + wide.Mode + "2", "", narrow, wide},
					floatRoutine{"convert", "__trunc" + wide.Mode + narrow.Mode + "2", "", wide, narrow})
			}
		}
	}
	return routines
}

// armRoutines returns those of ARM's run-time ABI, which use integer registers under any float ABI.
func (a abi) armRoutines() []floatRoutine {
	var routines []floatRoutine
	add := func(kind, name, op string, from, to number) {
		from.Type, to.Type = "i"+strconv.Itoa(from.Bits), "i"+strconv.Itoa(to.Bits)
		if !strings.HasPrefix(name, "__") {
			name = "__aeabi_" + name
		}
		routines = append(routines, floatRoutine{kind, name, op, from, to})
	}
	formats := []number{half, single, double}
	letter := func(f number) string { return string("hfd"[slices.Index(formats, f)]) }
	for _, f := range formats[1:] {
		for _, op := range []string{"add", "sub", "mul", "div"} {
			add("binary", letter(f)+op, op, f, f)
		}
		// The outcomes that make a test true: 1 less, 2 equal, 4 greater, 8 unordered.
		for _, v := range variants("", "lt:1 eq:2 le:3 gt:4 ge:6 un:8") {
			add("test", letter(f)+"cmp"+v.Name, v.Op, f, f)
		}
		for n, i := range a.Integers()[:2] {
			for _, v := range variants("", ":sext u:zext") {
				integer := v.Name + string("il"[n])
				add("fix", letter(f)+"2"+integer+"z", v.Op, f, i)
				add("float", integer+"2"+letter(f), v.Op, i, f)
			}
		}
		for _, other := range formats {
			if other != f {
				add("convert", letter(f)+"2"+letter(other), "", f, other)
			}
		}
	}
	add("convert", "h2f", "", half, single)
	add("convert", "__gnu_h2f_ieee", "", half, single)
	add("convert", "__gnu_f2h_ieee", "", single, half)
	return routines
}
