package inputs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Each body reads a float of type $F, whose bits fit an $I, as %r.
var floatReads = map[string]struct{ params, body string }{
	"an argument":           {"$F %r", ""},
	"a lane of an argument": {"<4 x $F> %v", "%r = extractelement <4 x $F> %v, i32 3"},
	"a member":              {"{i8, [2 x $F]} %s", "%r = extractvalue {i8, [2 x $F]} %s, 1, 1"},
	"a load":                {"ptr %p", "%r = load $F, ptr %p"},
	"a loaded member":       {"ptr %p", "%s = load {i8, $F}, ptr %p %r = extractvalue {i8, $F} %s, 1"},
	"a long array":          {"ptr %p", "%s = load [99 x $F], ptr %p %r = extractvalue [99 x $F] %s, 77"},
	"an atomic update":      {"ptr %p", "%r = atomicrmw xchg ptr %p, $F 1.0 monotonic"},
	"a bitcast":             {"ptr %p", "%i = load atomic $I, ptr %p monotonic, align 8 %r = bitcast $I %i to $F"},
	"part of an integer": {"i128 %x", "%s = alloca i128 store i128 %x, ptr %s " +
		"%q = getelementptr $F, ptr %s, i32 1 %r = load $F, ptr %q"},
	"a masked load": {"ptr %p, <2 x i1> %k", "%v = call <2 x $F> @llvm.masked.load(ptr %p, " +
		"<2 x i1> %k, <2 x $F> splat ($F 1.0)) " +
		"%r = extractelement <2 x $F> %v, i32 1"},
	"an expanding load": {"ptr %p", "%v = call <2 x $F> @llvm.masked.expandload(ptr %p, " +
		"<2 x i1> <i1 0, i1 1>, <2 x $F> poison) " +
		"%r = extractelement <2 x $F> %v, i32 1"},
	"a gather": {"<2 x ptr> %ps", "%v = call <2 x $F> @llvm.masked.gather(<2 x ptr> %ps, " +
		"<2 x i1> <i1 0, i1 1>, <2 x $F> poison) " +
		"%r = extractelement <2 x $F> %v, i32 1"},
	"a stride": {"ptr %p", "%v = call <2 x $F> @llvm.experimental.vp.strided.load(ptr %p, " +
		"i32 -24, <2 x i1> splat (i1 1), i32 2) " +
		"%r = extractelement <2 x $F> %v, i32 1"},
	"a callee": {"ptr %p", "%r = call $F @load(ptr %p)"},
	"behind a test": {"ptr %p, $F %x", "%c = fcmp ogt $F %x, 1.0 br i1 %c, label %y, label %n n: ret $F 1.0 " +
		"y: %r = load $F, ptr %p"},
}

type floatFormat struct {
	name, integer         string
	sign, exponent, quiet uint64
}

var floatFormats = []floatFormat{
	{"half", "i16", 0x8000, 0x7c00, 0x200},
	{"bfloat", "i16", 0x8000, 0x7f80, 0x40},
	{"float", "i32", 1 << 31, 0xff << 23, 1 << 22},
	{"double", "i64", 1 << 63, 0x7ff << 52, 1 << 51},
}

func (f floatFormat) classes() map[string]func(bits uint64) bool {
	isNaN := func(bits uint64) bool { return bits&^f.sign > f.exponent }
	return map[string]func(uint64) bool{
		"+0":             func(bits uint64) bool { return bits == 0 },
		"-0":             func(bits uint64) bool { return bits == f.sign },
		"+infinity":      func(bits uint64) bool { return bits == f.exponent },
		"-infinity":      func(bits uint64) bool { return bits == f.sign|f.exponent },
		"denormal":       func(bits uint64) bool { return bits&f.exponent == 0 && bits&^f.sign != 0 },
		"quiet NaN":      func(bits uint64) bool { return isNaN(bits) && bits&f.quiet != 0 },
		"signalling NaN": func(bits uint64) bool { return isNaN(bits) && bits&f.quiet == 0 },
	}
}

func TestEveryReadOfAFloatGetsEverySpecialValue(t *testing.T) {
	for name, read := range floatReads {
		for i, format := range floatFormats {
			text := "define $F @load(ptr %p) { %r = load $F, ptr %p ret $F %r }\n" +
				"define $F @f(" + read.params + ") {\n" + read.body + "\nret $F %r }"
			c := irtest.Case(t, strings.NewReplacer("$F", format.name, "$I", format.integer).Replace(text))
			found := runs(t, c, targets()[i], 64)
			for class, holds := range format.classes() {
				if !slices.ContainsFunc(found, func(run oracle.Run) bool { return holds(run.Outcome.Result[0].Bits.Lo) }) {
					t.Errorf("%s of %s never gets %s", name, format.name, class)
				}
			}
		}
	}
}

func TestACopyThatQuietsASignallingNaNIsCaught(t *testing.T) {
	const (
		head    = "define void @f(ptr %p, ptr %q) { %v = load double, ptr %q "
		copies  = head + "store double %v, ptr %p ret void }"
		standIn = head + `%isNaN = fcmp uno double %v, %v %i = bitcast double %v to i64 %quiet = or i64 %i, u0x8000000000000
			%r = select i1 %isNaN, i64 %quiet, i64 %i store i64 %r, ptr %p, align 1 ret void }`
	)
	on, c := targets()[0], ir.Case{Func: irtest.Func(t, copies)}
	for _, run := range runs(t, c, on, 16) {
		c.Inputs = append(c.Inputs, run.Input)
	}
	reference, err := oracle.NewReference(c, on)
	if err != nil {
		t.Fatal(err)
	}
	after, err := oracle.FromIR(irtest.Func(t, standIn), on)
	if err != nil {
		t.Fatal(err)
	}
	if failure := reference.Judge(after, oracle.SameAtomics); failure == nil || failure.Rule != oracle.WrongMemory {
		t.Errorf("got %v", failure)
	}
}
