package oracle_test

import (
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

func machineNamed(t testing.TB, name string) target.Target {
	t.Helper()
	machine, err := target.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return machine
}

// snippet makes a case of instructions, separated by semicolons or lines. %p points to 32 bytes
// that count up from 0x80, %p1 to %p16 lie that many bytes further, and %x is 0x1122334455667788.
// The function returns %r, an i64, if there is one.
func snippet(t testing.TB, body string) ir.Case {
	t.Helper()
	text := "@g = global i32 7\n@table = global ptr @g\ndefine i64 @f(ptr %p, i64 %x) {\n"
	for _, offset := range []string{"1", "2", "4", "8", "16"} {
		text += "%p" + offset + " = getelementptr i8, ptr %p, i64 " + offset + "\n"
	}
	result := "0"
	if strings.Contains(body, "%r =") {
		result = "%r"
	}
	c := irtest.Case(t, text+strings.ReplaceAll(body, ";", "\n")+"\nret i64 "+result+"\n}")
	in := ir.Input{Objects: [][]byte{make([]byte, 32)}}
	for i := range in.Objects[0] {
		in.Objects[0][i] = 0x80 + byte(i)
	}
	in.Args = [][]ir.Uint128{{ir.U128(in.Address(0))}, {ir.U128(0x1122334455667788)}}
	c.Inputs = []ir.Input{in, in}
	return c
}

type transformTest struct {
	name, before, after string
	want                oracle.Rule // empty for a sound transform
}

func checkTransforms(t *testing.T, how oracle.Rules, tests []transformTest) {
	machine := machineNamed(t, "x86_64")
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			reference, err := oracle.NewReference(snippet(t, test.before), machine)
			if err != nil {
				t.Fatal(err)
			}
			after, err := oracle.FromIR(snippet(t, test.after).Func, machine)
			if err != nil {
				t.Fatal(err)
			}
			expectRule(t, reference.Judge(after, how), test.want)
		})
	}
}

func expectRule(t *testing.T, failure *oracle.Failure, want oracle.Rule) {
	t.Helper()
	switch {
	case failure == nil && want != "":
		t.Errorf("passed, want %s", want)
	case failure != nil && failure.Rule != want:
		t.Errorf("got %v, want %q", failure, want)
	}
}

const (
	twoBytes = "store i8 1, ptr %p; store i8 2, ptr %p1"
	addOne   = "%r = atomicrmw add ptr %p, i64 1 monotonic"
	makeNaN  = "%n = fsub double 0x7FF0000000000000, 0x7FF0000000000000; store double %n, ptr %p; "
)

func TestValuesMustRefine(t *testing.T) {
	checkTransforms(t, oracle.SameAtomics, []transformTest{
		{"a right merge", twoBytes, "store i16 u0x0201, ptr %p", ""},
		{"a wrong byte order", twoBytes, "store i16 u0x0102, ptr %p", oracle.WrongMemory},
		{"a merge across a gap", "store i8 1, ptr %p; store i8 2, ptr %p2", "store i16 u0x0201, ptr %p", oracle.WrongMemory},
		{"an RMW that gives the new value", addOne, "%o = atomicrmw add ptr %p, i64 1 monotonic; %r = add i64 %o, 1", oracle.WrongResult},
		{"a lost store to a global", "store i32 1, ptr @g", "", oracle.WrongMemory},
		{"undef made definite", "store i8 undef, ptr %p", "store i8 3, ptr %p", ""},
		{"poison made undef", "store i8 poison, ptr %p", "store i8 undef, ptr %p", ""},
		{"undef made poison", "store i8 undef, ptr %p", "store i8 poison, ptr %p", oracle.WrongMemory},
		{"a value made undef", "%r = add i64 0, 0", "%r = and i64 undef, 1", oracle.WrongResult},
		{"a flag that does not hold", "%r = shl i64 %x, 8", "%r = shl nuw i64 %x, 8", oracle.WrongResult},
		{"a read past the object", "%v = load i128, ptr %p16", "%v = load i256, ptr %p16", oracle.Fault},
		{"a false alignment", "store i8 1, ptr %p1", "store i8 1, ptr %p1, align 2", oracle.Fault},
		{"an endless loop", "", "br label %l; l:; br i1 true, label %l, label %e; e:", oracle.NeverEnds},
		{"another NaN", makeNaN, "store double 0xFFF8000000000000, ptr %p", ""},
		{"a NaN with an invented payload", makeNaN, "store double 0x7FF8000000000001, ptr %p", oracle.WrongMemory},
		{
			"one NaN seen as two", makeNaN + "%r = load i64, ptr %p",
			"store double 0xFFF8000000000000, ptr %p; %r = add i64 u0x7FF8000000000000, 0", oracle.WrongMemory,
		},
		{
			"a weak cmpxchg made strong", "%c = cmpxchg weak ptr %p, i8 -128, i8 1 monotonic monotonic",
			"%c = cmpxchg ptr %p, i8 -128, i8 1 monotonic monotonic", "",
		},
		{
			"a strong cmpxchg made weak", "%c = cmpxchg ptr %p, i8 -128, i8 1 monotonic monotonic",
			"%c = cmpxchg weak ptr %p, i8 -128, i8 1 monotonic monotonic", oracle.WrongMemory,
		},
	})
}

func TestTracesMustRefine(t *testing.T) {
	const (
		plain   = "store i8 1, ptr %p; "
		read    = "%r = load i64, ptr %p; "
		release = "store atomic i8 1, ptr %p8 release, align 1; "
		acquire = "%a = load atomic i8, ptr %p8 acquire, align 1; "
	)
	checkTransforms(t, oracle.SameAtomics, []transformTest{
		{"a volatile load dropped", "%v = load volatile i8, ptr %p", "", oracle.VolatileChanged},
		{"a volatile load added", "", "%v = load volatile i8, ptr %p", oracle.VolatileChanged},
		{"a volatile load narrowed", "%v = load volatile i16, ptr %p", "%v = load volatile i8, ptr %p", oracle.VolatileChanged},
		{
			"volatile stores exchanged", "store volatile i8 1, ptr %p; store volatile i8 2, ptr %p1",
			"store volatile i8 2, ptr %p1; store volatile i8 1, ptr %p", oracle.VolatileChanged,
		},
		{"a store crosses a volatile one", plain + "store volatile i8 2, ptr %p1", "store volatile i8 2, ptr %p1; " + plain, ""},
		{"an atomic made plain", release, "store i8 1, ptr %p8", oracle.AtomicChanged},
		{"an ordering weakened", release, "store atomic i8 1, ptr %p8 monotonic, align 1", oracle.AtomicChanged},
		{"an ordering strengthened", release, "store atomic i8 1, ptr %p8 seq_cst, align 1", ""},
		{"release made acquire", "fence release", "fence acquire", oracle.AtomicChanged},
		{"a scope narrowed", "fence acquire", `fence syncscope("singlethread") acquire`, oracle.AtomicChanged},
		{"an atomic load repeated", acquire, acquire + "%b = load atomic i8, ptr %p8 acquire, align 1", oracle.AtomicChanged},
		{"a store sinks below a release", plain + release, release + plain, oracle.BarrierCrossed},
		{"a load sinks below a release", read + release, release + read, oracle.BarrierCrossed},
		{"a store rises above a release", release + plain, plain + release, ""},
		{"a load rises above an acquire", acquire + read, read + acquire, oracle.BarrierCrossed},
		{"a store rises above a fence", "fence acquire; " + plain, plain + "fence acquire", oracle.BarrierCrossed},
		{"a load sinks below an acquire", read + acquire, acquire + read, ""},
		{"an extra read above an acquire", acquire + read, "%u = load i64, ptr %p; " + acquire + read, ""},
		{"a gap filled with its own value", "store i8 1, ptr %p", "store i16 u0x8101, ptr %p", oracle.InventedWrite},
		{"a write-back dropped", "%v = load i8, ptr %p; store i8 %v, ptr %p", "", ""},
	})
}

// loop is a cmpxchg loop that adds one; it ends when done holds, and else goes on with nextGuess.
func loop(done, nextGuess string) string {
	return `br label %s; s:; %first = load i64, ptr %p; br label %l
		l:; %guess = phi i64 [ %first, %s ], [ ` + nextGuess + `, %l ]; %new = add i64 %guess, 1
		%c = cmpxchg ptr %p, i64 %guess, i64 %new monotonic monotonic
		%r = extractvalue { i64, i1 } %c, 0; %ok = extractvalue { i64, i1 } %c, 1
		br i1 ` + done + `, label %e, label %l; e:`
}

func TestExpandedAtomicsAreJudgedByEffect(t *testing.T) {
	const releasing = "%r = atomicrmw add ptr %p, i64 1 release"
	checkTransforms(t, oracle.ExpandedAtomics, []transformTest{
		{"a loop", addOne, loop("%ok", "%r"), ""},
		{"a loop that never retries", addOne, loop("true", "%r"), oracle.Interference},
		{"a loop that keeps its stale guess", addOne, loop("%ok", "%guess"), oracle.Interference},
		{"a loop with a weaker ordering", releasing, loop("%ok", "%r"), oracle.AtomicChanged},
		{"a fence in place of the ordering", releasing, "fence release; " + loop("%ok", "%r"), ""},
		{"the fence on the wrong side", releasing, loop("%ok", "%r") + "; fence release", oracle.AtomicChanged},
		{"a loop that is not volatile", "%r = atomicrmw volatile add ptr %p, i64 1 monotonic", loop("%ok", "%r"), oracle.AtomicChanged},
		{"a load and a store", addOne, "%r = load i64, ptr %p; %n = add i64 %r, 1; store i64 %n, ptr %p", oracle.AtomicChanged},
		{
			"one update in two steps", "%o = atomicrmw add ptr %p, i8 2 monotonic",
			"%o = atomicrmw add ptr %p, i8 1 monotonic; %u = atomicrmw add ptr %p, i8 1 monotonic", oracle.AtomicChanged,
		},
		{"a byte updated through its word", "%o = atomicrmw or ptr %p1, i8 2 monotonic", "%o = atomicrmw or ptr %p, i32 512 monotonic", ""},
	})
}

func TestFailureSaysWhatDiffers(t *testing.T) {
	machine := machineNamed(t, "mips")
	reference, err := oracle.NewReference(snippet(t, "store i8 1, ptr %p4; store i8 2, ptr %p"), machine)
	if err != nil {
		t.Fatal(err)
	}
	after, err := oracle.FromIR(snippet(t, "store i8 3, ptr %p4; store i8 2, ptr %p").Func, machine)
	if err != nil {
		t.Fatal(err)
	}
	failure := reference.Judge(after, oracle.SameAtomics)
	if want := "the byte at m0+4 is 0x3, and should be 0x1"; failure == nil || failure.Detail != want {
		t.Fatalf("got %v, want %q", failure, want)
	}
	if got := failure.Observed.Memory[0].Bytes[4]; got != 3 || failure.Expected.Memory[0].Bytes[4] != 1 {
		t.Errorf("the outcomes do not show the difference")
	}
}
