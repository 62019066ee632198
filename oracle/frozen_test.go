package oracle_test

import (
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/oracle"
)

const (
	frozenBit  = "%f = freeze i1 poison; "
	frozenWord = "%f = freeze i64 poison; "
	// diamond stores 1 if %c holds, and 2 if not.
	diamond = "br i1 %c, label %a, label %b; a:; store i8 1, ptr %p; br label %e; " +
		"b:; store i8 2, ptr %p; br label %e; e:; "
)

func TestAFrozenValueIsOneOfAnyValues(t *testing.T) {
	const (
		branch   = frozenWord + "%c = icmp eq i64 %f, %x; " + diamond
		index    = frozenWord + "%i = urem i64 %f, 4; %q = getelementptr inbounds i8, ptr %p, i64 %i; store i8 1, ptr %q"
		switched = frozenWord + "switch i64 %f, label %e [ i64 77, label %a ]; a:; store i8 1, ptr %p; br label %e; e:"
		spilled  = frozenWord + "%s = alloca i64; store i64 %f, ptr %s; %v = load i64, ptr %s, !noundef !{}; " +
			"%c = icmp ult i64 %v, 9; " + diamond
		twice = frozenBit + "%c = xor i1 %f, true; " + diamond + "%r = zext i1 %f to i64"
		tied  = frozenWord + "store i64 %f, ptr %p; store i8 5, ptr %p8"
	)
	checkTransforms(t, oracle.SameAtomics, []transformTest{
		{"one side of a branch", branch, "store i8 1, ptr %p", ""},
		{"the other side", branch, "store i8 2, ptr %p", ""},
		{"neither side", branch, "store i8 3, ptr %p", oracle.WrongMemory},
		{"some index", index, "store i8 1, ptr %p2", ""},
		{"an index out of range", index, "store i8 1, ptr %p4", oracle.WrongMemory},
		{"a case of a switch", switched, "store i8 1, ptr %p", ""},
		{"its default", switched, "", ""},
		{"through memory", spilled, "store i8 1, ptr %p", ""},
		{"uses that agree", twice, "store i8 2, ptr %p; %r = add i64 0, 1", ""},
		{"uses that disagree", twice, "store i8 1, ptr %p; %r = add i64 0, 1", oracle.WrongResult},
		{"less itself", frozenWord + "%r = sub i64 %f, %f", "%r = add i64 0, 1", oracle.WrongResult},
		{"less another", frozenWord + "%g = freeze i64 poison; %r = sub i64 %f, %g", "%r = add i64 0, 1", ""},
		{"a divisor", frozenWord + "%d = or i64 %f, 1; %r = udiv i64 %x, %d", "%r = add i64 0, %x", ""},
		{"any wide value", tied, "store i64 %x, ptr %p; store i8 5, ptr %p8", ""},
		{"a mistake beside it", tied, "store i64 %x, ptr %p; store i8 6, ptr %p8", oracle.WrongMemory},
	})
}

func TestAnInputIsUndefinedIfAnyFrozenValueMakesItSo(t *testing.T) {
	for body, want := range map[string]string{
		frozenBit + "br i1 %f, label %a, label %b; b:; unreachable; a:":                               "unreachable",
		frozenBit + "br i1 %f, label %a, label %b; a:; unreachable; b:":                               "unreachable",
		frozenWord + "%i = and i64 %f, 32; %q = getelementptr i8, ptr %p, i64 %i; store i8 1, ptr %q": "out of bounds",
		frozenWord + "%q = getelementptr i8, ptr %p, i64 %f; store i8 1, ptr %q":                      "through undef",
		frozenWord + "%r = udiv i64 1, %f":                                                            "division by zero",
		frozenWord + "%u = add i64 %f, undef; %c = icmp eq i64 %u, 0; " + diamond:                     "branch on undef",
		"br label %l; l:; " + frozenBit + "br i1 %f, label %l, label %e; e:":                          "too many ways",
		frozenWord + "%s = alloca i128; store i64 %f, ptr %s; %v = load i128, ptr %s, !noundef !{}; ": "noundef",
	} {
		_, err := oracle.NewReference(snippet(t, body), machineNamed(t, "x86_64"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}
