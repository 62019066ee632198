package opt

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

func mustOpen(t *testing.T, program string, flags ...string) subject.Subject {
	t.Helper()
	s, err := open(t.Context(), subject.Options{Program: program, Flags: flags, Timeout: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func check(t *testing.T, s subject.Subject, texts ...string) []oracle.Verdict {
	t.Helper()
	var cases []ir.Case
	for _, text := range texts {
		c := irtest.Case(t, text)
		c.Inputs, _ = inputs.Find(c, s.Target(), 1, 8)
		cases = append(cases, c)
	}
	verdicts, err := s.Check(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

// summary gives each verdict in a few words.
func summary(verdicts []oracle.Verdict) string {
	words := make([]string, len(verdicts))
	for i, v := range verdicts {
		switch {
		case v.Failure != nil:
			words[i] = string(v.Failure.Rule) + " in " + v.Failure.Pass
		case v.Skip != "":
			words[i] = v.Skip
		case len(v.Changed) > 0:
			words[i] = "changed"
		default:
			words[i] = "same"
		}
	}
	return strings.Join(words, ", ")
}

const (
	deadStore = "define void @f(ptr %p) {\n store i32 1, ptr %p\n store i32 2, ptr %p\n ret void\n}"
	oneStore  = "define void @f(ptr %p) {\n store i32 4242, ptr %p\n ret void\n}"
)

func TestAFunctionThatNoPassTouchesIsNotChanged(t *testing.T) {
	t.Parallel()
	for _, release := range []int{19, 22} {
		s := mustOpen(t, llvmtest.Opt(t, release), "-passes=verify", "-mtriple=x86_64", "-mcpu=haswell", "-mattr=+cx16")
		config := gen.Config{Target: s.Target(), Passes: "default<O3>", Inputs: 1}
		var cases []ir.Case
		for i := range uint64(200) {
			index := i * gen.BlockSize
			cases = append(cases, gen.WideProgram(config, gen.WideMixOf(config, 1, index), 1, index))
		}
		verdicts, err := s.Check(t.Context(), cases)
		if err != nil {
			t.Fatal(err)
		}
		for i := range verdicts {
			if got := summary(verdicts[i : i+1]); got != "same" {
				t.Fatalf("LLVM %d: %s:\n%s", release, got, cases[i].Func)
			}
		}
	}
}

func TestEveryEditCountsAsAChange(t *testing.T) {
	const original = `@g = global i32 1, align 4
define i32 @callee(i32 %x) { ret i32 %x }
define i32 @f(ptr %p, ptr %q, i1 %c) nounwind {
entry:
  %a = load atomic i32, ptr %p monotonic, align 4, !alias.scope !0, !noalias !3
  %b = load i32, ptr @g, align 4, !alias.scope !0
  %d = add i32 %a, %b
  store <2 x i8> <i8 5, i8 5>, ptr %q, align 1
  store i8 0, ptr %q
  %e = call i32 @callee(i32 %d)
  %t = icmp ult i32 %e, 9
  br i1 %t, label %yes, label %no
yes:
  ret i32 %e
no:
  ret i32 %a
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4}
!4 = distinct !{!4, !2}`
	parse := func(text string) *ir.Func {
		file, err := ir.Parse("f.ll", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return byName(file)["f"]
	}
	if !isUnchanged(parse(original), parse(strings.Replace(original, "<i8 5, i8 5>", "splat (i8 5)", 1)), ir.Layout{}) {
		t.Error("a splat differs from its lanes")
	}
	for old, edited := range map[string]string{
		"global i32 1": "global i32 2", "@g = global": "@g = constant", "ret i32 %x": "ret i32 0",
		"(ptr %p,": "(ptr nonnull %p,", "nounwind": "nounwind memory(read)", "monotonic": "unordered",
		"load i32": "load volatile i32", "add i32": "add nsw i32", "%a, %b": "%a, %a", "<i8 5, i8 5>": "splat (i8 6)",
		"align 1": "align 2", "(i32 %d)": "(i32 noundef %d)", "ult": "ule", "%yes, label %no": "%no, label %yes",
		"4, !alias.scope !0\n": "4, !alias.scope !3\n", "define i32 @f": "define noundef i32 @f",
		"store i8 0, ptr %q": "store i8 0, ptr %q, align 2",
	} {
		if isUnchanged(parse(original), parse(strings.Replace(original, old, edited, 1)), ir.Layout{}) {
			t.Errorf("%q for %q is overlooked", edited, old)
		}
	}
}

func TestTheComparisonKnowsEveryField(t *testing.T) {
	for of, want := range map[reflect.Type]int{
		reflect.TypeFor[ir.Value](): 20, reflect.TypeFor[ir.Func](): 21,
		reflect.TypeFor[ir.Block](): 3, reflect.TypeFor[ir.Global](): 8,
	} {
		if of.NumField() != want {
			t.Errorf("%v has %d fields: see that isUnchanged compares the new one, and count it here", of, of.NumField())
		}
	}
}

func TestTroubleCostsOneFunction(t *testing.T) {
	const steps = `echo "BISECT: running pass (1) DSEPass on $name" >&2`
	const acceptsItsOutput = `case $* in *-passes*) ;; *) exec "$OPT" -S -o output /dev/null;; esac; `
	const rewrite = `"$OPT" "$@" && sed -i `
	for want, trouble := range map[string]string{
		"wrong-memory in dse":   rewrite + `s/4242/4243/ output`,
		"compiler-crash in dse": steps + `; kill -SEGV $$`,
		"compiler-hang in dse":  steps + `; exec sleep 60`,
		"malformed in dse":      rewrite + `'s/i32 4242/i32 %nowhere/' output`,
		skipUnreadable:          acceptsItsOutput + rewrite + `'s/4242/)(/' output`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			standIn := llvmtest.StandInOpt(t, `name=$(grep -B1 -e 4242 -e ')(' "$module" |
	sed -n 's/^define void @\([^(]*\).*/\1/p')
[ -n "$name" ] || exec "$OPT" "$@"
`+trouble)
			got := summary(check(t, mustOpen(t, standIn, "-passes=dse"), deadStore, oneStore, deadStore))
			if got != "changed, "+want+", changed" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestFunctionsThatOptMergesAreJudgedAlone(t *testing.T) {
	t.Parallel()
	const twin = `@g = internal unnamed_addr constant [2 x i8] c"ab"
define internal i8 @f(i1 %i) {
  %k = zext i1 %i to i64
  %p = getelementptr i8, ptr @g, i64 %k
  %v = load i8, ptr %p
  ret i8 %v
}`
	s := mustOpen(t, llvmtest.Opt(t, 22), "-passes=constmerge,mergefunc,globaldce")
	if got := summary(check(t, s, twin, twin, twin)); got != "same, same, same" {
		t.Errorf("got %s", got)
	}
}

func TestEveryReleaseGetsTheLayoutOfTheTriple(t *testing.T) {
	t.Parallel()
	const firstByte = "define i8 @f(ptr %p) {\n store i16 258, ptr %p\n %v = load i8, ptr %p\n ret i8 %v\n}"
	for _, release := range []int{14, 22} {
		s := mustOpen(t, llvmtest.Opt(t, release), "--mtriple", "sparc-sun-solaris", "-p", "gvn")
		if layout := s.Target().Layout; !layout.BigEndian || layout.PtrBits != 32 {
			t.Errorf("LLVM %d has %+v", release, layout)
		}
		if got := summary(check(t, s, firstByte)); got != "changed" {
			t.Errorf("LLVM %d: got %s", release, got)
		}
	}
}

func TestAFileMayHaveScalableVectorsOnAnyTarget(t *testing.T) {
	t.Parallel()
	flags := []string{"-mtriple=x86_64", "-passes=instcombine"}
	s, err := open(t.Context(), subject.Options{Program: llvmtest.Opt(t, 22), Flags: flags, Thorough: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	const addsZero = `define void @f(ptr %p, <vscale x 2 x i32> %v) {
  %same = add <vscale x 2 x i32> %v, zeroinitializer
  store <vscale x 2 x i32> %same, ptr %p
  ret void
}`
	if got := summary(check(t, s, addsZero)); got != "changed" {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsNoBugIsNoFinding(t *testing.T) {
	t.Parallel()
	s := mustOpen(t, llvmtest.Opt(t, 22), "-passes=instcombine<verify-fixpoint>", "-disable-verify")
	if flags := s.Flags(); !slices.Equal(flags[1:], []string{"-passes=instcombine<no-verify-fixpoint>", "-S"}) {
		t.Errorf("opt gets %v", flags)
	}
	older, err := s.Baseline(t.Context(), llvmtest.Opt(t, 14))
	if err != nil {
		t.Fatal(err)
	}
	older.Close()
	for flags, want := range map[string]string{
		"-passes=lower-atomic":                     "meant to change",
		"-passes=dse -mtriple=avr":                 "neither 32 nor 64 bits",
		"-passes=dse -data-layout=e-p:64:64:64:32": "indices are narrower",
	} {
		with, err := s.With(t.Context(), strings.Fields(flags))
		if err != nil {
			t.Fatal(err)
		}
		if got := summary(check(t, with, deadStore)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", flags, got)
		}
	}
	// The second makes opt abort, because licm needs loop-mssa(...) there.
	for _, flag := range []string{"-passes=no-such-pass", "-passes=dse,licm", "-dse", "-mtriple=nonesuch"} {
		if _, v := subject.Try(t.Context(), s.Thorough(), []string{flag}, trivial()); v.Failure != nil || v.Skip == "" {
			t.Errorf("%s gives %+v", flag, v)
		}
	}
}

func TestPassesHaveOneNameOnEveryRelease(t *testing.T) {
	t.Parallel()
	b := mustOpen(t, llvmtest.Opt(t, 19), "-passes=dse").(*optimizer).build
	for class, want := range map[string]string{
		"DSEPass": "dse", "SROA": "sroa", "EarlyCSEPass": "early-cse", "LoopIdiomRecognizePass": "loop-idiom",
		"SLPVectorizerPass": "slp-vectorizer", "memcpyopt": "memcpyopt", "NoSuchPass": "NoSuchPass",
	} {
		if got := b.passName(class); got != want {
			t.Errorf("%s is called %s", class, got)
		}
	}
	for class, name := range irregularClasses {
		if !slices.Contains(b.passes, name) {
			t.Errorf("opt has no pass %s, for %s", name, class)
		}
	}
}

// The reducer renames only what no user wrote, and tells that by the line.
func TestTheInputOfTheGuiltyPassIsStillGenerated(t *testing.T) {
	s := mustOpen(t, llvmtest.Opt(t, 22), "-passes=sroa,dse")
	c := irtest.Case(t, `define void @f7(ptr %p) {
		store i64 1, ptr %p
		store volatile i8 9, ptr %p
		ret void
	}`)
	c.Func.Line = 0
	c.Inputs, _ = inputs.Find(c, s.Target(), 1, 8)
	_, v := subject.Try(t.Context(), s, s.Flags(), c)
	if v.Failure == nil {
		t.Fatalf("got %+v", v)
	}
	always := func(context.Context, subject.Subject, subject.Failing) bool { return true }
	alone, isolated := s.Isolate(t.Context(), subject.Failing{Case: c, Failure: v.Failure}, always)
	if pipeline := alone.Describe().Pipeline; pipeline != "dse" || isolated.Case.Func.Line != 0 {
		t.Errorf("got the pipeline %q, and a function at line %d", pipeline, isolated.Case.Func.Line)
	}
}
