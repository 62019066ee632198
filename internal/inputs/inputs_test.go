package inputs_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// targets has both byte orders and both pointer widths.
func targets() []target.Target {
	all := target.BuiltIn()[:4]
	for i := range all {
		all[i].Layout.VScale = 2
	}
	return all
}

// runs returns the function's runs on the inputs found, all of which must be defined.
func runs(t *testing.T, c ir.Case, on target.Target, n int) []oracle.Run {
	t.Helper()
	var err error
	if c.Inputs, err = inputs.Find(c, on, 1, n); err != nil {
		t.Fatalf("%s: %v\n%s", on.Name, err, c)
	}
	reference, err := oracle.NewReference(c, on)
	if err != nil || len(reference.Runs()) != len(c.Inputs) || len(c.Inputs) > n {
		t.Fatalf("%s: too many inputs, or some are undefined (%v)\n%s", on.Name, err, c)
	}
	return reference.Runs()
}

// Each body computes %r, which some input must make true.
var reachable = []struct{ name, params, body string }{
	{"a magic argument", "i64 %x", "%a = lshr i64 %x, 9 %b = trunc i64 %a to i32 %c = add i32 %b, 77 %r = icmp eq i32 %c, 1234567"},
	{"magic bytes", "ptr %p", "%a = load i32, ptr %p %b = call i32 @llvm.bswap(i32 %a) %r = icmp eq i32 %b, 1234567"},
	{"cmpxchg succeeds", "ptr %p", "%a = cmpxchg ptr %p, i64 987654321, i64 0 seq_cst seq_cst %r = extractvalue {i64, i1} %a, 1"},
	{"nested tests", "ptr %p, i32 %x", "switch i32 %x, label %z [ i32 99999, label %y ] y: %a = load i32, ptr %p " +
		"%b = icmp eq i32 %a, 55555 br label %z z: %r = phi i1 [ false, %0 ], [ %b, %y ]"},
	{"equal pointers", "ptr %p, ptr %q", "store i64 1, ptr %p store i64 2, ptr %q %r = icmp eq ptr %p, %q"},
	{"overlap at a distance", "ptr %p, ptr %q", "%a = getelementptr inbounds i8, ptr %p, i32 1000 store i32 -7, ptr %q store i32 5, ptr %a " +
		"%b = load i32, ptr %q %r = icmp eq i32 %b, 5"},
	{"pointers in memory", "ptr %p", "%a = load ptr, ptr %p %b = getelementptr inbounds ptr, ptr %a, i32 3 %c = load ptr, ptr %b " +
		"%d = load i32, ptr %c %r = icmp eq i32 %d, 424242"},
	{"pointers through the stack", "ptr %p, i32 %i", "%s = alloca ptr store ptr %p, ptr %s %a = load ptr, ptr %s %b = load ptr, ptr %a " +
		"%c = getelementptr inbounds i64, ptr %b, i32 %i store i64 0, ptr %c %r = icmp eq i32 %i, 3"},
	{"a far offset", "ptr %p", "%a = getelementptr inbounds i8, ptr %p, i32 30000 %b = getelementptr i8, ptr %p, i32 -5000 " +
		"store i8 0, ptr %b %c = load i8, ptr %a, align 16 %r = icmp eq i8 %c, 3"},
	{"a huge index", "<4 x i8> %v, i32 %i", "%a = extractelement <4 x i8> %v, i32 %i %r = icmp ugt i32 %i, 100000"},
	{"a counted loop", "ptr %p, i32 %n", "br label %l l: %i = phi i32 [ 0, %0 ], [ %j, %l ] %a = getelementptr inbounds i32, ptr %p, i32 %i " +
		"store i32 %i, ptr %a %j = add i32 %i, 1 %c = icmp ne i32 %j, %n br i1 %c, label %l, label %z z: %r = icmp ugt i32 %n, 4"},
	{"a linked list", "ptr %p", "br label %l l: %n = phi ptr [ %p, %0 ], [ %m, %l ] %m = load ptr, ptr %n " +
		"%c = icmp ne ptr %m, null br i1 %c, label %l, label %z z: %r = icmp ne ptr %n, %p"},
	{"an odd width", "ptr %p", "%a = load i33, ptr %p %r = icmp ugt i33 %a, 4294967296"},
	{"promises", "ptr align 64 dereferenceable(2000) %p, i32 noundef range(i32 500, 510) %x",
		"%a = load i8, ptr %p, !range !{i8 3, i8 5}, !noundef !{} %r = icmp eq i8 %a, 4"},
	{"an aggregate", "{ i8, [2 x ptr] } %s", "%a = extractvalue { i8, [2 x ptr] } %s, 1, 1 %b = load i16, ptr %a %r = icmp eq i16 %b, 999"},
	{"ordinary floats", "ptr %p", "%a = load double, ptr %p %b = call double @llvm.fabs(double %a) %c = fcmp ogt double %b, 1.0 " +
		"%d = fptosi double %b to i8 %e = icmp sgt i8 %d, 0 %r = select i1 %c, i1 %e, i1 false"},
	{"a gather", "<vscale x 2 x ptr> %ps, <vscale x 2 x i1> %k, i32 %n", "%a = call <vscale x 2 x i32> @llvm.vp.gather(<vscale x 2 x ptr> %ps, " +
		"<vscale x 2 x i1> %k, i32 %n) %b = extractelement <vscale x 2 x i32> %a, i32 3 %r = icmp ne i32 %b, 0"},
	{"a stride", "ptr %p, i32 %s", "call void @llvm.experimental.vp.strided.store(<4 x i32> zeroinitializer, ptr %p, i32 %s, " +
		"<4 x i1> splat (i1 true), i32 4) %r = icmp slt i32 %s, 0"},
	{"a mask over a short slot", "ptr %p", "%s = alloca i64 %a = load <8 x i32>, ptr %p %k = icmp ne <8 x i32> %a, zeroinitializer " +
		"call void @llvm.masked.store(<8 x i32> %a, ptr %s, <8 x i1> %k) %r = extractelement <8 x i1> %k, i32 1"},
}

func TestReaches(t *testing.T) {
	for _, test := range reachable {
		t.Run(test.name, func(t *testing.T) {
			c := irtest.Case(t, "define i1 @f("+test.params+") {\n"+test.body+"\nret i1 %r }")
			isTrue := func(run oracle.Run) bool { return run.Outcome.Result[0] == oracle.Word{Bits: ir.U128(1)} }
			for _, on := range targets() {
				if !slices.ContainsFunc(runs(t, c, on, 64), isTrue) {
					t.Errorf("%s: no input gives true", on.Name)
				}
			}
		})
	}
}

func TestReachesThroughCalls(t *testing.T) {
	const leaf = `define i1 @leaf(ptr %p, i32 %x) { %q = load ptr, ptr %p %v = load i32, ptr %q
		%s = add i32 %v, %x %r = icmp eq i32 %s, 424242 ret i1 %r }
		define i1 @middle(ptr %p, i32 %x) { %r = call i1 @leaf(ptr %p, i32 %x) ret i1 %r }
		define i1 @f(ptr %p, ptr %q, i32 %x) {`
	for name, body := range map[string]string{
		"a chain":   "%r = call i1 @middle(ptr %p, i32 7)",
		"two calls": "%r = call i1 @middle(ptr %p, i32 7) %b = call i1 @middle(ptr %q, i32 %x)",
		"recursion": `%c = icmp eq ptr %q, null br i1 %c, label %z, label %y z: ret i1 false
			y: %b = call i1 @f(ptr null, ptr null, i32 0) %r = call i1 @middle(ptr %p, i32 7)`,
	} {
		c := irtest.Case(t, leaf+body+" ret i1 %r }")
		isTrue := func(run oracle.Run) bool { return run.Outcome.Result[0] == oracle.Word{Bits: ir.U128(1)} }
		if !slices.ContainsFunc(runs(t, c, targets()[0], 64), isTrue) {
			t.Errorf("%s: no input gives true", name)
		}
	}
}

func TestObjectsEndAtTheGuardPageOrHaveMargins(t *testing.T) {
	c := irtest.Case(t, "define void @f(ptr %p) { %a = getelementptr i8, ptr %p, i32 126 store i56 0, ptr %a, align 1 ret void }")
	var slacks []uint64
	for _, run := range runs(t, c, targets()[0], 4) {
		slacks = append(slacks, ir.ObjectEnd(0)-run.Outcome.Trace[0].Address-7)
	}
	if slices.Min(slacks) != 0 || slices.Max(slacks) < 64 {
		t.Errorf("the bytes after the store number %v", slacks)
	}
}

func TestAliasPromisesAreKept(t *testing.T) {
	const nodes = `!0 = !{!1, !1, i64 0} !1 = !{!"int", !6} !2 = !{!3, !3, i64 0} !3 = !{!"float", !6}
		!4 = !{!5} !5 = distinct !{!5, !7} !6 = !{!"root"} !7 = distinct !{!7}`
	tests := []struct {
		attribute, first, second string
		overlaps                 bool
	}{
		{"", "", "", true},
		{"noalias", "", "", false},
		{"", ", !tbaa !0", ", !tbaa !0", true},
		{"", ", !tbaa !0", ", !tbaa !2", false},
		{"", ", !noalias !4", ", !alias.scope !4", false},
	}
	for _, test := range tests {
		c := irtest.Case(t, "define i1 @f(ptr "+test.attribute+" %p, ptr %qq) { %q = load ptr, ptr %qq store i32 0, ptr %p"+test.first+
			" store i32 1, ptr %q"+test.second+" %r = icmp eq ptr %p, %q ret i1 %r }"+nodes)
		overlaps := func(run oracle.Run) bool { return run.Outcome.Trace[1].Address+3-run.Outcome.Trace[2].Address < 7 }
		if got := slices.ContainsFunc(runs(t, c, targets()[0], 64), overlaps); got != test.overlaps {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}

func TestRecordedInputsComeFirstAndTheSeedDecidesTheRest(t *testing.T) {
	c := irtest.Case(t, "; INPUT @f: %x=0\n; INPUT @f: %x=77\ndefine i32 @f(i32 %x) { %r = udiv i32 9, %x ret i32 %r }")
	find := func(seed uint64) []ir.Input {
		found, err := inputs.Find(c, targets()[0], seed, 8)
		if err != nil || len(found) != 8 || !reflect.DeepEqual(found[0], c.Inputs[1]) {
			t.Fatalf("got %v, %v", found, err)
		}
		return found
	}
	if first := find(1); !reflect.DeepEqual(first, find(1)) || reflect.DeepEqual(first, find(2)) {
		t.Error("the inputs do not follow from the seed")
	}
}

func TestSaysWhyThereIsNoInput(t *testing.T) {
	for body, want := range map[string]string{
		"store i8 0, ptr null ret void": "out of bounds",
		"unreachable":                   "unreachable",
		"br label %l l: br label %l":    "too long",
	} {
		_, err := inputs.Find(irtest.Case(t, "define void @f(ptr %p) { "+body+" }"), targets()[0], 1, 8)
		if undecided, ok := errors.AsType[*oracle.Undecided](err); !ok || !strings.Contains(undecided.Reason, want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}

// Generated programs are defined on some input, so one must be found without being told.
func TestGeneratedPrograms(t *testing.T) {
	for index := range uint64(400) {
		cfg := gen.Config{Target: targets()[index%4], Inputs: 1}
		cfg.Families = gen.Families(cfg.Target)
		c := gen.Program(cfg, gen.MixOf(cfg, 1, index*gen.BlockSize), 1, index)
		runs(t, ir.Case{Func: c.Func}, cfg.Target, 8)
	}
}
