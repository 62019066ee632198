package llvm

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

const (
	x86     = "-mtriple=x86_64-linux-gnu"
	aarch64 = "-mtriple=aarch64-linux-gnu"
)

func open(t *testing.T, options Options, flags string) *Compiler {
	t.Helper()
	if options.LLC == "" {
		options.LLC = llvmtest.Toolchain(t, 22)
	}
	options.Flags = strings.Fields(flags)
	c, err := Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

// casesOf parses a module, and finds n inputs for each function.
func casesOf(t *testing.T, c *Compiler, text string, n int) []ir.Case {
	t.Helper()
	file, err := ir.Parse("test.ll", []byte(text))
	if err != nil || len(file.Skipped) > 0 {
		t.Fatal(err, file)
	}
	for i := range file.Cases {
		file.Cases[i].Inputs, _ = inputs.Find(file.Cases[i], c.Target(), 1, n)
	}
	return file.Cases
}

func check(t *testing.T, c *Compiler, cases []ir.Case) []oracle.Verdict {
	t.Helper()
	verdicts, err := c.Check(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

// summary is "pass", the rule that was broken, or the reason for the skip.
func summary(v oracle.Verdict) string {
	switch {
	case v.Failure != nil:
		return string(v.Failure.Rule)
	case v.Skip != "":
		return v.Skip
	}
	return "pass"
}

func expect(t *testing.T, verdicts []oracle.Verdict, want ...string) {
	t.Helper()
	var got []string
	for _, v := range verdicts {
		got = append(got, summary(v))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func expectAllPass(t *testing.T, c *Compiler, cases []ir.Case) {
	t.Helper()
	for i, v := range check(t, c, cases) {
		if summary(v) != "pass" {
			t.Errorf("%s: @%s: %s %s %v", c.Name(), cases[i].Func.Name, v.Skip, v.SkipDetail, v.Failure)
		}
	}
}

func readTestdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryTargetRunsAndTraces(t *testing.T) {
	statuses, err := Survey(t.Context(), Options{LLC: llvmtest.Toolchain(t, 22)})
	if err != nil || len(statuses) != len(target.All()) {
		t.Fatal(statuses, err)
	}
	for _, s := range statuses {
		if s.Err != nil || !s.Traces {
			t.Errorf("%s: traces %t, error %v", s.Target.Name, s.Traces, s.Err)
		}
	}
}

func TestSignaturesAndSymbols(t *testing.T) {
	for _, test := range []struct {
		release int
		flags   string
	}{{22, x86}, {22, "-mtriple=mips-linux-gnu"}, {19, "-mtriple=thumbv7-linux-gnueabihf"}, {14, aarch64}} {
		c := open(t, Options{LLC: llvmtest.Toolchain(t, test.release), Thorough: true}, test.flags)
		cases := casesOf(t, c, readTestdata(t, "signatures.ll"), 4)
		expectAllPass(t, c, append(cases, cases...))
	}
}

func TestX87MayQuietAResult(t *testing.T) {
	const text = "; INPUT @f: %x=0x7f800001\ndefine float @f(i32 %x) {\n %r = bitcast i32 %x to float\n ret float %r\n}\n"
	c := open(t, Options{}, "-mtriple=i686-linux-gnu")
	expect(t, check(t, c, casesOf(t, c, text, 1)), "pass")
}

// QEMU hides the first load, which also reads the bytes that the second is widened to.
func TestAnUntracedLoadIsNotTakenForAMissingOne(t *testing.T) {
	const text = `; INPUT @f: %p=m0+64 %q=m0+16 %r=m0+32 m0=00*96
define <3 x float> @f(ptr %p, ptr %q, ptr %r) {
  %wide = load <16 x i16>, ptr %q, align 2
  store <16 x i16> %wide, ptr %p, align 2
  store atomic i8 5, ptr %p release, align 1
  %odd = load <3 x float>, ptr %r, align 32
  ret <3 x float> %odd
}`
	c := open(t, Options{}, aarch64+" -mattr=+sve -aarch64-sve-vector-bits-min=256")
	expectAllPass(t, c, []ir.Case{irtest.Case(t, text)})
}

func TestUntraceableInstructionsAreFound(t *testing.T) {
	const text = `define void @copy(ptr %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 32, i1 false)
  %v = load <8 x i32>, ptr %q
  store volatile <8 x i32> %v, ptr %p
  ret void
}
define void @scalar(ptr %p) {
  store i32 -757935406, ptr %p
  ret void
}`
	for flags, want := range map[string]bool{
		aarch64 + " -mattr=+sve -aarch64-sve-vector-bits-min=256": true, "-mtriple=s390x": true, aarch64: false,
	} {
		c := open(t, Options{}, flags)
		b, cases := c.newBatch(), casesOf(t, c, text, 1)
		jobs := []*job{b.newJob(cases[0]), b.newJob(cases[1])}
		if err := b.compile(t.Context(), jobs); err != nil {
			t.Fatal(err)
		}
		if copies, scalar := b.hasUntraceable(jobs[0]), b.hasUntraceable(jobs[1]); copies != want || scalar {
			t.Errorf("%s: got %t and %t, want %t and false", flags, copies, scalar, want)
		}
	}
}

// llc compiles the first two functions correctly, and a call to them wrongly.
func TestAMiscompiledCallIsNotBlamedOnTheFunction(t *testing.T) {
	const text = `define <6 x i12> @vector(<6 x i12> %v) {
  ret <6 x i12> %v
}
define { i8, <6 x i12> } @member() {
  ret { i8, <6 x i12> } { i8 1, <6 x i12> splat (i12 1) }
}
define <8 x i12> @unaffected(<8 x i12> %v) {
  ret <8 x i12> %v
}`
	const skip = "its result is wrong, but llc may have miscompiled the call"
	c := open(t, Options{}, x86)
	expect(t, check(t, c, casesOf(t, c, text, 4)), skip, skip, "pass")
}

func TestScalableVectors(t *testing.T) {
	const text = `define <vscale x 4 x i32> @f(ptr %p, <vscale x 4 x i32> %v, <vscale x 4 x i1> %m) {
  %old = load <vscale x 4 x i32>, ptr %p, align 4
  %new = select <vscale x 4 x i1> %m, <vscale x 4 x i32> %v, <vscale x 4 x i32> %old
  store <vscale x 4 x i32> %new, ptr %p, align 4
  ret <vscale x 4 x i32> %old
}`
	for flags, want := range map[string]string{
		aarch64 + " -mattr=+sve":              "pass",
		"-mtriple=riscv64 -mattr=+v,+zvl256b": "pass",
		aarch64:                               "the flags enable no scalable vectors",
	} {
		c := open(t, Options{}, flags)
		expect(t, check(t, c, casesOf(t, c, text, 4)), want)
	}
}

// miscompiler returns an llc that first edits its input with a sed script.
func miscompiler(t *testing.T, script string) Options {
	t.Helper()
	llc := llvmtest.StandIn(t, fmt.Sprintf(`[ -f "$module" ] && sed -i '%s' "$module"; exec "$LLC" "$@"`, script))
	return Options{LLC: llc, HelperLLC: llvmtest.LLC(t, 22), Thorough: true}
}

func TestWrongCodeIsBlamedOnItsFunction(t *testing.T) {
	const script = `s/i32 1001/i32 7/; s/i64 1002/i64 7/; s/%far = getelementptr i8, ptr %p, i64 0/%far = getelementptr i8, ptr %p, i64 4096/
s/%below = getelementptr i8, ptr %p, i64 0/%below = getelementptr i8, ptr %p, i64 -4/; s/br label %out/br label %spin/
s/store volatile i32 1003, ptr %p/store volatile i16 1003, ptr %p/
s/store i32 %same, ptr %q/store volatile i32 %same, ptr %p/; s/store volatile i32 1004, ptr @g/store i32 0, ptr @g/`
	for _, flags := range []string{x86, aarch64} {
		c := open(t, miscompiler(t, script), flags)
		expect(t, check(t, c, casesOf(t, c, readTestdata(t, "miscompiled.ll"), 1)),
			"pass", "wrong-memory", "wrong-result", "fault", "pass", "wrong-memory", "never-ends",
			"volatile-changed", "invented-write", "wrong-memory", "pass")
	}
}

func TestEveryDriverSurvivesAFault(t *testing.T) {
	base := open(t, Options{}, x86)
	seen := map[string]bool{}
	for _, named := range target.All() {
		if seen[named.Flags[0]] {
			continue
		}
		seen[named.Flags[0]] = true
		c, err := base.With(t.Context(), named.Flags)
		if err != nil {
			t.Fatal(err)
		}
		b := c.newBatch()
		jobs := []*job{b.newJob(trivialCase()), b.newJob(trivialCase()), b.newJob(trivialCase())}
		for _, j := range jobs {
			b.interpret(j, 1)
		}
		for _, j := range jobs[:2] {
			j.reference.Runs()[0].Input.Args[0][0].Lo += 4 // now just past the object
		}
		if err := b.compile(t.Context(), jobs); err != nil {
			t.Fatal(err)
		}
		if err := b.run(t.Context(), jobs); err != nil {
			t.Fatal(err)
		}
		expect(t, []oracle.Verdict{jobs[0].verdict, jobs[1].verdict, jobs[2].verdict}, "fault", "fault", "pass")
	}
}

func TestSkips(t *testing.T) {
	const store = "define void @g(ptr %p) {\n store i8 1, ptr %p\n ret void\n}\n"
	const atomic = "define void @f(ptr %p, i32 %v) {\n atomicrmw add ptr %p, i32 %v monotonic\n ret void\n}\n"
	tests := []struct{ flags, text, want string }{
		{x86 + " -global-isel", atomic, "GlobalISel fell back"},
		{x86 + " -global-isel -global-isel-abort=1", atomic, "compiler-crash"},
		{x86, "define float @f(float %x) \"target-features\"=\"-sse,-sse2\" {\n ret float %x\n}\n", "llc refuses the program"},
		{x86, "define void @f(ptr %p) \"target-features\"=\"+xop\" {\n %v = load <4 x i32>, ptr %p\n" +
			" %r = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %v, <4 x i32> %v, <4 x i32> %v)\n store <4 x i32> %r, ptr %p\n ret void\n}\n", "uses an instruction that the host lacks"},
		{x86 + " -mattr=+cx16", "@c = constant i128 1\ndefine i128 @f() {\n %v = load atomic i128, ptr @c monotonic, align 16\n ret i128 %v\n}\n", "has a wide atomic load of a constant"},
		{aarch64 + " -mattr=+sve", "define void @f() vscale_range(4) {\n ret void\n}\n", "its vscale_range excludes the emulator's vector length"},
		{"-mtriple=s390x", "define void @f(ptr byval(i32) %p) {\n store i32 0, ptr %p\n ret void\n}\n", "the target has no byval arguments"},
	}
	base := open(t, Options{}, x86)
	for _, test := range tests {
		c, err := base.With(t.Context(), strings.Fields(test.flags))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, check(t, c, casesOf(t, c, test.text+store, 2)), test.want, "pass")
	}
}

func TestOldReleaseSkipsWhatItCannotExpress(t *testing.T) {
	c := open(t, Options{LLC: llvmtest.Toolchain(t, 14)}, x86)
	const text = "define void @f(ptr %p) {\n atomicrmw uinc_wrap ptr %p, i32 1 monotonic\n ret void\n}\n"
	expect(t, check(t, c, casesOf(t, c, text, 1)), "needs a newer LLVM")
	if got := c.Target().Layout.Align(ir.I128); got != 8 {
		t.Errorf("i128 is aligned to %d, but this release's layout says 8", got)
	}
}

func TestRewritesAreReadFromTheTrace(t *testing.T) {
	const text = `define void @mergedStores(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i16 1, ptr %p, align 4
  store i16 2, ptr %q
  ret void
}
define i16 @mergedLoads(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p, align 2
  %b = load i8, ptr %q
  %low = zext i8 %a to i16
  %wide = zext i8 %b to i16
  %high = shl i16 %wide, 8
  %r = or i16 %low, %high
  ret i16 %r
}
define void @narrowed(ptr %p) {
  %a = load i32, ptr %p
  %b = or i32 %a, 256
  store i32 %b, ptr %p
  ret void
}
define void @split(ptr %p, i24 %x) {
  store i24 %x, ptr %p
  ret void
}
define void @kept(ptr %p) {
  store i8 1, ptr %p
  ret void
}`
	c := open(t, Options{Thorough: true}, x86)
	verdicts := check(t, c, casesOf(t, c, text, 1))
	fingerprints := map[uint64]bool{0: true}
	for i, want := range []string{"merge-stores", "merge-loads", "narrow-loads narrow-stores", "", ""} {
		v := verdicts[i]
		if got := strings.Join(v.Changed, " "); got != want || len(v.Probed) == 0 || fingerprints[v.Fingerprint] {
			t.Errorf("function %d: got %+v, want %q and a fingerprint of its own", i, v, want)
		}
		fingerprints[v.Fingerprint] = true
	}
	unmerged := open(t, Options{Thorough: true}, x86+" -combiner-store-merging=false")
	if v := check(t, unmerged, casesOf(t, unmerged, text, 1))[0]; len(v.Changed) > 0 {
		t.Errorf("without store merging, got %+v", v)
	}
}

func TestKeptModulesAndListings(t *testing.T) {
	kept := filepath.Join(t.TempDir(), "new")
	c := open(t, Options{KeepModules: kept}, "-mtriple=arm64-apple-ios -global-isel")
	trivial := trivialCase()
	expect(t, check(t, c, []ir.Case{trivial}), "pass")
	files, _ := filepath.Glob(filepath.Join(kept, "*.ll"))
	if len(files) != 1 {
		t.Fatalf("kept %q", files)
	}
	if text, _ := os.ReadFile(files[0]); !strings.HasPrefix(string(text), "; RUN: llc "+aarch64+" -global-isel -global-isel-abort=2") {
		t.Errorf("kept:\n%s", text)
	}
	if text, err := c.Assembly(t.Context(), trivial.Func); err != nil || !strings.Contains(text, "str\tw1") {
		t.Errorf("assembly: %v\n%s", err, text)
	}
	if text, err := c.MIR(t.Context(), trivial.Func, "-stop-before=legalizer"); err != nil || !strings.Contains(text, "G_STORE") {
		t.Errorf("MIR: %v\n%s", err, text)
	}
}

func TestFocusedCompilerSamplesNothing(t *testing.T) {
	c := open(t, Options{}, "-mtriple=x86_64-linux-gnu")
	for focus, want := range map[Focus]bool{Sampled: true, Values: false} {
		cases := make([]ir.Case, 4*furtherOneIn)
		for i := range cases {
			cases[i] = trivialCase()
			cases[i].Func.Blocks[0].Instrs[0].Args[0] = ir.ConstInt(ir.I32, int64(i))
		}
		verdicts := check(t, c.Focused(focus, 0), cases)
		if probed := slices.ContainsFunc(verdicts, func(v oracle.Verdict) bool { return len(v.Probed) > 0 }); probed != want {
			t.Errorf("with focus %d, probed is %t", focus, probed)
		}
	}
}

func TestFirstLoopStopsAtTheCodeThatNeverEnds(t *testing.T) {
	for _, flags := range []string{x86, aarch64} {
		c := open(t, miscompiler(t, "s/br label %out/br label %spin/"), flags)
		verdicts := check(t, c.Focused(FirstLoop, 0), casesOf(t, c, readTestdata(t, "miscompiled.ll"), 1))
		expect(t, verdicts, "pass", "pass", "pass", "pass", "pass", "pass", "never-ends")
	}
}
