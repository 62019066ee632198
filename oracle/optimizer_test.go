package oracle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// variants makes the original and the output of one text, in which «a¦b» is a in the one and b in the other.
func variants(text string) (before, after string) {
	for i, part := range strings.FieldsFunc(" "+text+" ", func(r rune) bool { return r == '«' || r == '»' }) {
		old, changed := part, part
		if i%2 == 1 {
			old, changed, _ = strings.Cut(part, "¦")
		}
		before, after = before+old, after+changed
	}
	return before, after
}

// optimized judges the first function of a module, which takes the arguments of a snippet: %p, then %x.
// A text without a definition is the body of a snippet.
func optimized(t *testing.T, text string) (*oracle.Failure, []string) {
	t.Helper()
	machine := machineNamed(t, "x86_64").ForRelease(22)
	read := func(text string) ir.Case {
		if !strings.Contains(text, "define") {
			return snippet(t, text)
		}
		return ir.Case{Func: irtest.Func(t, strings.ReplaceAll(text, ";", "\n")), Inputs: snippet(t, "").Inputs}
	}
	before, after := variants(text)
	reference, err := oracle.NewOptimizerReference(read(before), machine)
	if err != nil {
		t.Fatal(err)
	}
	output, err := oracle.FromIR(read(after).Func, machine)
	if err != nil {
		t.Fatal(err)
	}
	var verdict oracle.Verdict
	failure := reference.Judge(output, oracle.OptimizerOutput)
	reference.NoteDoubts(&verdict)
	return failure, verdict.Unchecked
}

type optimizerTest struct {
	name string
	want oracle.Rule // empty for a sound transform
	text string
}

func checkOptimized(t *testing.T, tests []optimizerTest) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			failure, doubts := optimized(t, test.text)
			expectRule(t, failure, test.want)
			if failure == nil && len(doubts) > 0 {
				t.Errorf("left open: %q", doubts)
			}
		})
	}
}

func TestOptimizerAndSlots(t *testing.T) {
	const slot = "«¦%pad = alloca i64;»%s = alloca i64, align 8;"
	checkOptimized(t, []optimizerTest{
		{"promoted", "", "«%s = alloca i64; store atomic i64 %x, ptr %s seq_cst, align 8; %r = load i64, ptr %s¦%r = add i64 %x, 0»"},
		{"write added", "", slot + "«¦store i64 0, ptr %s»"},
		{"volatile moved", "", slot + "store volatile i64 %x, ptr %s"},
		{"volatile narrowed", oracle.VolatileChanged, slot + "store volatile «i64¦i32» 0, ptr %s"},
		{"volatiles exchanged", oracle.VolatileChanged,
			slot + "«¦store volatile i8 0, ptr %p;»store volatile i64 0, ptr %s«; store volatile i8 0, ptr %p¦»"},
		{"volatile fill split", "", slot + "«call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 8, i1 true)¦" +
			"store volatile i32 0, ptr %s; store volatile i32 0, ptr %pad»"},
		{"volatile fill cut", oracle.VolatileChanged,
			slot + "call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 «8¦4», i1 true)"},
		{"overaligned", oracle.Fault, slot + "store i64 0, ptr %s, align «8¦16»"},
		{"value lost", oracle.WrongResult, slot + "«store i64 %x, ptr %s;¦»%r = load i64, ptr %s"},
		{"odd size", "", "%s = alloca i8; %n = trunc i64 %x to i4; %v = bitcast i4 %n to <4 x i1>;" +
			"store «<4 x i1> %v¦i4 %n», ptr %s; %w = load <4 x i1>, ptr %s; store <4 x i1> %w, ptr %p"},
	})
}

func TestOptimizerAndAtomics(t *testing.T) {
	const (
		unordered = " unordered, align 8;"
		monotonic = " monotonic, align 8;"
	)
	checkOptimized(t, []optimizerTest{
		{"unordered forwarded", "", "store atomic i64 %x, ptr %p" + unordered + "%r = «load atomic i64, ptr %p" +
			unordered + "¦add i64 %x, 0»"},
		{"unordered overwritten", "",
			"«store atomic i64 1, ptr %p" + unordered + "¦»store atomic i64 %x, ptr %p" + unordered},
		{"unordered store made plain", oracle.AtomicChanged,
			"store «atomic i64 %x, ptr %p" + unordered + "¦i64 %x, ptr %p»"},
		{"unordered load made plain", oracle.AtomicChanged,
			"%r = load «atomic i64, ptr %p" + unordered + "¦i64, ptr %p»"},
		{"forwarded from a plain load", oracle.AtomicChanged,
			"%a = load i64, ptr %p; %r = «load atomic i64, ptr %p" + unordered + "¦add i64 %a, 0»"},
		{"forwarded to a plain load", "",
			"%a = load atomic i64, ptr %p" + unordered + "%r = «load i64, ptr %p¦add i64 %a, 0»"},
		{"plain load speculated", "", "«¦%a = load i64, ptr %p;»%r = load atomic i64, ptr %p" + unordered},
		{"store torn", oracle.AtomicChanged, "store atomic «i64 0, ptr %p" + unordered +
			"¦i32 0, ptr %p" + unordered + "store atomic i32 0, ptr %p4 unordered, align 4»"},
		{"load repeated", oracle.AtomicChanged, "%r = load atomic i64, ptr %p" + unordered +
			"«¦%b = load atomic i64, ptr %p" + unordered + "»store i64 «%r¦%b», ptr %p8"},
		{"monotonic reused", "", "%a = load atomic i64, ptr %p" + monotonic + "%r = «load atomic i64, ptr %p" +
			monotonic + "¦add i64 %a, 0»"},
		{"monotonic overwritten", "",
			"«store atomic i64 1, ptr %p" + monotonic + "¦»store atomic i64 2, ptr %p" + monotonic},
		{"monotonic lost before a release", oracle.AtomicChanged,
			"«store atomic i64 1, ptr %p" + monotonic + "¦»fence release; store atomic i64 2, ptr %p" + monotonic},
		{"unused acquire dropped", oracle.AtomicChanged, "«%a = load atomic i64, ptr %p acquire, align 8¦»"},
		{"weakened", oracle.AtomicChanged, "store atomic i64 1, ptr %p «release¦monotonic», align 8"},
		{"fences merged", "", "«fence acquire;¦»fence seq_cst«; fence seq_cst¦»"},
		{"fences merged on both sides of a store", "",
			"«fence seq_cst;¦»fence seq_cst; store i64 1, ptr %p; fence seq_cst«; fence seq_cst¦»"},
		{"fences merged over a store", oracle.BarrierCrossed, "fence seq_cst; store i64 1, ptr %p«; fence seq_cst¦»"},
		{"unordered above an acquire", oracle.BarrierCrossed,
			"«fence acquire;¦»%r = load atomic i64, ptr %p" + unordered + "«¦fence acquire»"},
		{"store below an acquire", "", "«¦fence acquire;»store i64 1, ptr %p«; fence acquire¦»"},
	})
}

func TestOptimizerAndUndef(t *testing.T) {
	const high = "%u = shl i64 undef, 32; %l = and i64 %x, 255;"
	ranged := func(bounds, undefBits string) string {
		return "define «¦range(i64 " + bounds + ")» i64 @f(ptr %p, i64 %x) {;" +
			"%r = and i64 undef, " + undefBits + "; ret i64 %r }"
	}
	classed := func(classes string) string {
		return "define «¦nofpclass(" + classes + ")» float @f(ptr %p, i64 %x) {;" +
			"%b = and i32 undef, -2147483393; %r = bitcast i32 %b to float; ret float %r }"
	}
	checkOptimized(t, []optimizerTest{
		{"undef to poison", oracle.UndefToPoison, "store i8 «undef¦poison», ptr %p"},
		{"it hides no other", oracle.InventedWrite, "store i8 «undef¦poison», ptr %p«¦; store i8 129, ptr %p1»"},
		{"true flag on undef", "", high + "%o = or «¦disjoint» i64 %u, %l; %r = and i64 %o, 255"},
		{"false flag on undef", oracle.WrongResult,
			high + "%o = add «¦nuw» i64 %u, -4294967296; %r = and i64 %o, 255"},
		{"true range on undef", "", ranged("0, 256", "255")},
		{"false range on undef", oracle.FalsePromise, ranged("0, 255", "255")},
		{"true wrapped range on undef", "", ranged("-9223372036854775808, 2", "-9223372036854775807")},
		{"range with a gap that undef reaches", oracle.FalsePromise, ranged("3, 2", "255")},
		{"true nofpclass on undef", "", classed("nan inf norm")},
		{"false nofpclass on undef", oracle.FalsePromise, classed("nsub")},
		{"false flag", oracle.WrongResult, "%r = mul «¦nsw» i64 %x, %x"},
		{"freeze dropped", oracle.WrongResult, "%r = «freeze i64 undef¦bitcast i64 undef to i64»"},
		{"poison spreads", oracle.PoisonSpread, "store i8 poison, ptr %p;" +
			"«call void @llvm.memcpy.p0.p0.i64(ptr %p8, ptr %p, i64 2, i1 false)¦%v = load i16, ptr %p; store i16 %v, ptr %p8»"},
		{"an overaligned load spreads no poison", oracle.Fault,
			"%odd = getelementptr i8, ptr %p, i64 1; %r = load i64, ptr %odd, align «1¦8»"},
		{"false nnan", oracle.FalsePromise, "%v = fsub «¦nnan» float 0x7FF0000000000000, 0x7FF0000000000000;" +
			"%c = fcmp uno float %v, %v; %r = zext i1 %c to i64"},
	})
}

func TestAddressOfAPackedLane(t *testing.T) {
	lane := func(address string) string {
		return "«%v = load <2 x i24>, ptr %p; %l = extractelement <2 x i24> %v, i32 1¦" +
			"%a = getelementptr " + address + "; %l = load i24, ptr %a, align 1»; %r = zext i24 %l to i64"
	}
	checkOptimized(t, []optimizerTest{
		{"in the vector", "", lane("<2 x i24>, ptr %p, i64 0, i64 1")},
		{"as in an array", oracle.WrongResult, lane("[2 x i24], ptr %p, i64 0, i64 1")},
	})
	for release, want := range map[int]int{0: 3, 17: 4, 18: 3} {
		layout := machineNamed(t, "x86_64").Layout.ForRelease(release)
		if got := layout.LaneStride(ir.Vector(2, ir.Int(24))); got != want {
			t.Errorf("release %d steps %d bytes, want %d", release, got, want)
		}
	}
}

func TestWideIntegers(t *testing.T) {
	const third = "«%r = load i64, ptr %p16¦%w = load i256, ptr %p;"
	const end = "; %r = trunc i256 %v to i64»"
	checkOptimized(t, []optimizerTest{
		{"shift", "", third + "%v = lshr i256 %w, 128" + end},
		{"wrong shift", oracle.WrongResult, third + "%v = lshr i256 %w, 120" + end},
		{"false exact", oracle.WrongResult, third + "%v = lshr exact i256 %w, 128" + end},
		{"division by a wide constant", "",
			third + "%v = udiv i256 %w, 340282366920938463463374607431768211456" + end},
		{"rotation", "", third + "%v = call i256 @llvm.fshl.i256(i256 %w, i256 %w, i256 128)" + end},
		{"negative mask", "",
			"«store i8 0, ptr %p¦%w = load i256, ptr %p; %v = and i256 %w, -256; store i256 %v, ptr %p»;" +
				"call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 32, i1 false)"},
		{"sign", "", "«%r = add i64 1, 0¦%w = load i256, ptr %p; %c = icmp slt i256 %w, 0; %r = zext i1 %c to i64»"},
	})
}

func TestOptimizerAndGlobals(t *testing.T) {
	const f = "define i64 @f(ptr %p, i64 %x) {;"
	checkOptimized(t, []optimizerTest{
		{"realigned", "",
			"@g = global i64 0, align «8¦64»;" + f + "store volatile i64 %x, ptr @g, align «8¦64»; ret i64 0 }"},
		{"store lost", oracle.WrongMemory, "@g = global i64 0;" + f + "«store i64 %x, ptr @g;¦» ret i64 0 }"},
		{"internal store lost", oracle.WrongMemory,
			"@g = internal global i64 0;" + f + "%r = load i64, ptr @g; «store i64 %x, ptr @g;¦» ret i64 %r }"},
		{"made constant", "", "@g = internal «global¦constant» i64 5;" + f + "%r = load i64, ptr @g; ret i64 %r }"},
		{"wrong initializer", oracle.WrongResult,
			"@g = internal global i64 «5¦6»;" + f + "%r = load i64, ptr @g; ret i64 %r }"},
	})
}

func TestWhatAnOptimizerLeavesOpenIsCounted(t *testing.T) {
	const f = "define i64 @f(ptr %p, i64 %x) "
	for part, text := range map[string]string{
		"internal global":           "@g = internal global i64 0;" + f + "{;«store i64 %x, ptr @g;¦» ret i64 0 }",
		"signature":                 "define «i64¦i32» @f(ptr %p, i64 %x) { ret «i64¦i32» 0 }",
		"its callers":               "define internal i64 @f(ptr %p, i64 %x) { ret i64 «%x¦5» }",
		"output: speculatable":      f + "«¦speculatable» { ret i64 0 }",
		"value computed from undef": "«¦%c = icmp eq i64 undef, %x; br i1 %c, label %b, label %b; b:»",
	} {
		failure, doubts := optimized(t, text)
		if failure != nil || !slices.ContainsFunc(doubts, func(d string) bool { return strings.Contains(d, part) }) {
			t.Errorf("%s: got %v and %q", part, failure, doubts)
		}
	}
}

func TestPromisesOfAnOptimizer(t *testing.T) {
	const broken = oracle.FalsePromise
	const (
		reads  = "%r = load i64, ptr %p; ret i64 %r"
		writes = "store i64 %x, ptr %p; ret i64 0"
		fill   = "call void @llvm.memset.p0.i64(ptr "
		tags   = `; !0 = !{!1, !1, i64 0}; !1 = !{!"int", !4}; !2 = !{!3, !3, i64 0}; !3 = !{!"float", !4}; !4 = !{!"root"}`
		scopes = `; !0 = !{!1}; !1 = distinct !{!1, !2}; !2 = distinct !{!2}`
	)
	onParam := func(promise, body string) string {
		return "@g = global ptr null; define i64 @f(ptr «¦" + promise + "» %p, i64 %x) {;" + body + "}"
	}
	onFunc := func(promise, body string) string {
		return "@g = global i64 0; define i64 @f(ptr %p, i64 %x) «¦" + promise + "» {;" + body + "}"
	}
	assuming := func(bundle string) string { return "«¦call void @llvm.assume(i1 true) [ " + bundle + " ]»" }
	const callee = "}; define i64 @h(ptr %q) {; %v = load i64, ptr %q; ret i64 %v"
	checkOptimized(t, []optimizerTest{
		{"true", "", onParam("nonnull align 32 dereferenceable_or_null(32) readonly captures(none)", reads)},
		{"align", broken, onParam("align 64", reads)},
		{"dereferenceable_or_null", broken, onParam("dereferenceable_or_null(33)", reads)},
		{"readonly", broken, onParam("readonly", writes)},
		{"writeonly", broken, onParam("writeonly", reads)},
		{"writeonly reads its own", "", onParam("writeonly", "store i64 %x, ptr %p;"+reads)},
		{"writeonly speculates", "", onParam("writeonly", "%a = load i64, ptr %p;"+writes)},
		{"captured", broken, onParam("captures(none)", "store ptr %p, ptr @g; ret i64 0")},
		{"captured in a slot", "", onParam("nocapture", "%s = alloca ptr; store ptr %p, ptr %s; ret i64 0")},
		{"returned against captures", broken, "define ptr @f(ptr «¦captures(address)» %p, i64 %x) { ret ptr %p }"},
		{"returned with captures", "",
			"define ptr @f(ptr «¦returned captures(ret: address, provenance)» %p, i64 %x) { ret ptr %p }"},
		{"returned", broken, "define i64 @f(ptr %p, i64 «¦returned» %x) { ret i64 0 }"},
		{"initializes", "", onParam("initializes((0, 8))", writes)},
		{"initializes too much", broken, onParam("initializes((0, 9))", writes)},
		{"initializes after a read", broken,
			onParam("initializes((0, 8))", "%r = load i64, ptr %p; store i64 0, ptr %p; ret i64 %r")},
		{"dead_on_return", broken, onParam("dead_on_return", writes)},
		{"dead store", "", "define i64 @f(ptr dead_on_return %p, i64 %x) {; «store i64 0, ptr %p;¦» ret i64 0 }"},
		{"writable", oracle.InventedWrite, onParam("writable dereferenceable(16)", writes)},
		{"written back", "", "define i64 @f(ptr noalias writable dereferenceable(8) %p, i64 %x) {;" +
			"%r = load i64, ptr %p; «¦store i64 %r, ptr %p;» ret i64 %r }"},
		{"written back without leave", oracle.InventedWrite, "%r = load i64, ptr %p«¦; store i64 %r, ptr %p»"},
		{"true effects", "", onFunc("nosync norecurse willreturn memory(argmem: write)", writes)},
		{"memory(read)", broken, onFunc("memory(read)", writes)},
		{"argmemonly", broken, onFunc("argmemonly", "%r = load i64, ptr @g; ret i64 %r")},
		{"nosync", broken, onFunc("nosync", "fence acquire; ret i64 0")},
		{"noreturn", broken, onFunc("noreturn", "ret i64 0")},
		{"norecurse", broken, onFunc("norecurse",
			"%c = icmp eq i64 %x, 0; br i1 %c, label %b, label %a; a:; call i64 @f(ptr %p, i64 0); br label %b; b:; ret i64 0")},
		{"call site", broken, onFunc("", "%r = call i64 @h(ptr %p) «¦memory(none)»; ret i64 %r"+callee)},
		{"tail", broken,
			onFunc("", "%s = alloca i64; store i64 1, ptr %s; %r = «¦tail» call i64 @h(ptr %s); ret i64 %r"+callee)},
		{"noalias", broken, onFunc("", "%r = call i64 @h(ptr %p, ptr %p); ret i64 %r };"+
			"define i64 @h(ptr «¦noalias» %p, ptr %q) {; store i8 0, ptr %q;"+reads)},
		{"argument of an intrinsic", broken, fill + "«¦dereferenceable(17)» %p16, i8 0, i64 1, i1 false)"},
		{"use by an intrinsic", broken, fill + "«¦readonly» %p, i8 0, i64 1, i1 false)"},
		{"range of a result", broken, "%r = call «¦range(i64 0, 9)» i64 @llvm.ctpop.i64(i64 %x)"},
		{"nofpclass", broken, "define «¦nofpclass(nzero)» float @f(ptr %p, i64 %x) { ret float -0.0 }"},
		{"true nofpclass", "",
			"define «¦nofpclass(nan inf pzero sub norm)» float @f(ptr %p, i64 %x) { ret float -0.0 }"},
		{"true assumption", "", assuming(`"align"(ptr %p4, i64 16, i64 4), "dereferenceable"(ptr %p, i64 32)`)},
		{"false assumption", broken, assuming(`"nonnull"(ptr %p), "align"(ptr %p4, i64 8)`)},
		{"!range", broken, "%r = load i64, ptr %p«¦, !range !{i64 0, i64 2}»"},
		{"!noundef", broken, "%s = alloca i8; %v = load i8, ptr %s«¦, !noundef !{}»"},
		{"!invariant.load", broken, "%r = load i64, ptr %p«¦, !invariant.load !{}»; store i8 0, ptr %p"},
		{"!tbaa", broken,
			onFunc("", "store i64 1, ptr %p, !tbaa !0; %r = load i64, ptr %p, !tbaa «!0¦!2»; ret i64 %r") + tags},
		{"!tbaa speculated", "",
			onFunc("", "store i64 1, ptr %p, !tbaa !0; «¦%a = load i64, ptr %p, !tbaa !2;» ret i64 0") + tags},
		{"!noalias", broken, onFunc("",
			"%r = load i64, ptr %p, !alias.scope !0; store i8 1, ptr %p«¦, !noalias !0»; ret i64 %r") + scopes},
		{"scope declared again", "", onFunc("", "store i8 0, ptr %p, !alias.scope !0;"+
			"call void @llvm.experimental.noalias.scope.decl(metadata !0); store i8 1, ptr %p«¦, !noalias !0»; ret i64 0") + scopes},
	})
}

func TestAnOriginalThatBreaksItsPromiseProvesNothing(t *testing.T) {
	for _, text := range []string{
		"define i64 @f(ptr readonly %p, i64 %x) { store i8 0, ptr %p ret i64 0 }",
		"define i64 @f(ptr %p, i64 %x) memory(none) { %r = load i64, ptr %p ret i64 %r }",
		"define i64 @f(ptr %p, i64 %x) { call ptr @llvm.invariant.start.p0(i64 1, ptr %p) store i8 0, ptr %p ret i64 0 }",
	} {
		c := ir.Case{Func: irtest.Func(t, text), Inputs: snippet(t, "").Inputs}
		if _, err := oracle.NewOptimizerReference(c, machineNamed(t, "x86_64")); err == nil {
			t.Errorf("it has a defined input: %s", text)
		}
	}
}

func TestStandIns(t *testing.T) {
	const head = "declare i32 @memcmp(ptr, ptr, i64); declare i64 @strlen(ptr); declare void @memset_pattern16(ptr, ptr, i64);" +
		"define i64 @f(ptr %p, i64 %x) {; %q = getelementptr i8, ptr %p, i64 16;"
	const end = "; ret i64 %r }"
	compares := func(length string) string {
		return head + "store i16 33152, ptr %q; «%r = add i64 1, 0¦%d = call i32 @memcmp(ptr %p, ptr %q, i64 " +
			length + ");" +
			"%c = icmp eq i32 %d, 0; %r = zext i1 %c to i64»" + end
	}
	const a, b = "<2 x i8> <i8 1, i8 2>", "<2 x i8> <i8 3, i8 4>"
	gives := func(value, call string) string {
		typ, constant, _ := strings.Cut(value, "=")
		return "«¦%v = call " + typ + " @llvm." + call + ";»store " + typ + " «" + constant + "¦%v», ptr %p"
	}
	checkOptimized(t, []optimizerTest{
		{"memcmp", "", compares("2")},
		{"memcmp of too much", oracle.WrongResult, compares("3")},
		{"memcmp past the end", oracle.Fault, compares("17")},
		{"strlen", "", head + "store i8 0, ptr %q; %r = «add i64 16, 0¦call i64 @strlen(ptr %p)»" + end},
		{"memset_pattern16", "", head + "call void «@llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 9, i1 false)¦" +
			"@memset_pattern16(ptr %q, ptr %p, i64 9)»; ret i64 0 }"},
		{"memset.pattern", "", "«store <2 x i16> <i16 7, i16 7>, ptr %p¦" +
			"call void @llvm.experimental.memset.pattern.p0.i16.i64(ptr %p, i16 7, i64 2, i1 false)»"},
		{"unordered copy", "",
			"«%v = load atomic i64, ptr %p unordered, align 8; store atomic i64 %v, ptr %p8 unordered, align 8¦" +
				"call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 8 %p8, ptr align 8 %p, i64 8, i32 8)»"},
		{"reverse", "", gives("<2 x i8>=<i8 2, i8 1>", "vector.reverse("+a+")")},
		{"splice", "", gives("<2 x i8>=<i8 2, i8 3>", "vector.splice("+a+", "+b+", i32 -1)")},
		{"splice.right", "", gives("<2 x i8>=<i8 2, i8 3>", "vector.splice.right("+a+", "+b+", i32 1)")},
		{"interleave", "", gives("<4 x i8>=<i8 1, i8 3, i8 2, i8 4>", "vector.interleave2("+a+", "+b+")")},
		{"deinterleave", "",
			gives("{ <1 x i8>, <1 x i8> }={ <1 x i8> <i8 1>, <1 x i8> <i8 2> }", "vector.deinterleave2("+a+")")},
		{"extract", "", gives("<1 x i8>=<i8 2>", "vector.extract("+a+", i64 1)")},
		{"insert", "", gives("<2 x i8>=<i8 1, i8 9>", "vector.insert("+a+", <1 x i8> <i8 9>, i64 1)")},
		{"merge", "", gives("<2 x i8>=<i8 1, i8 4>", "vp.merge(<2 x i1> splat (i1 true), "+a+", "+b+", i32 1)")},
		{"vp.reduce", "", gives("i8=13", "vp.reduce.add(i8 10, "+b+", <2 x i1> splat (i1 true), i32 1)")},
		{"reduce.fadd", "", gives("float=5.0", "vector.reduce.fadd(float 1.0, <2 x float> splat (float 2.0))")},
		{"cttz.elts", "", gives("i32=1", "experimental.cttz.elts(<3 x i1> <i1 0, i1 1, i1 0>, i1 false)")},
		{"is.fpclass", "", gives("<2 x i1>=<i1 1, i1 0>", "is.fpclass(<2 x float> <float -0.0, float 0.0>, i32 35)")},
	})
}
