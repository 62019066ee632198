package llvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
)

// troubled returns an llc that runs a command when its module has a function named bad, and a file that counts its runs.
func troubled(t *testing.T, command string) (c *Compiler, runs string) {
	t.Helper()
	runs = filepath.Join(t.TempDir(), "runs")
	llc := llvmtest.StandIn(t, fmt.Sprintf(`bad=$(grep -o '@bad[0-9]*' "$module" | head -1)
grep -c '^define' "$module" >>'%s'
if [ -n "$bad" ]; then %s; fi
exec "$LLC" "$@"`, runs, command))
	return open(t, Options{LLC: llc, HelperLLC: llvmtest.LLC(t, 22), Timeout: time.Second}, x86), runs
}

// batchWith returns n trivial cases, of which some are named bad, and the verdicts if those break a rule.
func batchWith(n int, rule string, bad ...int) (cases []ir.Case, want []string) {
	for i := range n {
		cases, want = append(cases, trivialCase()), append(want, "pass")
		if slices.Contains(bad, i) {
			cases[i].Func.Name, want[i] = fmt.Sprint("bad", i), rule
		}
	}
	return cases, want
}

const namingCrash = `echo "LLVM ERROR: no $$" >&2; echo "2.	Running pass 'P' on function '$bad'" >&2; kill -ABRT $$`

func TestTroubleIsBlamedOnOneFunction(t *testing.T) {
	const hang = "llc never ends within the limit of 1s, which --timeout raises"
	tests := []struct{ name, command, rule, detail string }{
		{"crash", namingCrash, "compiler-crash", "no N"},
		{"silent crash", "kill -SEGV $$", "compiler-crash", "llc dies with signal 11 (segmentation fault)"},
		{"spin", "while :; do :; done", "compiler-hang", hang},
		{"sleep", "sleep 1000", "compiler-hang", hang},
		{"chatter", "while :; do echo busy; echo busy >&2; sleep 0.02; done", "compiler-hang", hang},
		{"false progress", "while :; do echo 'remark: 0 stack bytes in function' >&2; sleep 0.02; done", "compiler-hang", hang},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c, _ := troubled(t, test.command)
			cases, want := batchWith(5, test.rule, 3)
			verdicts := check(t, c, cases)
			expect(t, verdicts, want...)
			if got := verdicts[3].Failure.Detail; got != test.detail {
				t.Errorf("got %q, want %q", got, test.detail)
			}
		})
	}
}

// longWithoutCrash is a history after which llc gets large modules.
var longWithoutCrash = riskCount{seen: 100_000}

func TestModulesShrinkWhereCrashesAreFrequent(t *testing.T) {
	const start = 10
	if size := longWithoutCrash.moduleSize(start); size != 900 {
		t.Errorf("without crashes, a module has %d functions", size)
	}
	if size := (riskCount{seen: 99_500, failed: 199}).moduleSize(start); size != 100 {
		t.Errorf("with a crash in 500 functions, a module has %d", size)
	}
}

func TestALargeModuleReportsProgressOnlyAfterAStall(t *testing.T) {
	const size = 300
	flags := filepath.Join(t.TempDir(), "flags")
	c, _ := troubled(t, fmt.Sprintf(`echo "$*" >>'%s'; [ $bad = @bad0 ] || sleep 1000`, flags))
	c.risks.rest = longWithoutCrash
	reportsProgress := func(bad int, rule string) bool {
		t.Helper()
		if err := os.WriteFile(flags, nil, 0o644); err != nil {
			t.Fatal(err)
		}
		cases, want := batchWith(size, rule, bad)
		expect(t, check(t, c, cases), want...)
		runs, _ := os.ReadFile(flags)
		first, _, _ := strings.Cut(string(runs), "\n")
		return strings.Contains(first, progressFlag)
	}
	if reportsProgress(0, "pass") || reportsProgress(size-1, "compiler-hang") {
		t.Error("llc was asked for its progress before it had stalled")
	}
	if !reportsProgress(0, "pass") {
		t.Error("llc was not asked for its progress after it had stalled")
	}
}

func TestEatingMemoryIsAHang(t *testing.T) {
	c, _ := troubled(t, "exec dd if=/dev/zero of=/dev/null bs=3G")
	cases, want := batchWith(1, "compiler-hang", 0)
	verdicts := check(t, c.Focused(Values, time.Minute), cases)
	if expect(t, verdicts, want...); !strings.Contains(verdicts[0].Failure.Detail, "memory") {
		t.Errorf("got %v", verdicts[0].Failure)
	}
}

func TestLikelyCulpritsGetAModuleOfTheirOwn(t *testing.T) {
	c, runs := troubled(t, namingCrash)
	c.risks.rest = longWithoutCrash
	cases, want := batchWith(200, "compiler-crash", 150)
	cases[150].Func.Blocks[0].Instrs[0].Flags = ir.NonTemporal
	expect(t, check(t, c, cases), want...)
	if err := os.Truncate(runs, 0); err != nil {
		t.Fatal(err)
	}
	expect(t, check(t, c, cases), want...)
	if counts, _ := os.ReadFile(runs); !strings.HasPrefix(string(counts), "1\n199\n") {
		t.Errorf("the second time, llc got modules of these sizes:\n%s", counts)
	}
}

func TestFirstCrashStopsAtTheCulprit(t *testing.T) {
	c, _ := troubled(t, namingCrash)
	cases, want := batchWith(6, "compiler-crash", 2, 4)
	expect(t, check(t, c.Focused(FirstCrash, time.Second), cases), want[:3]...)
}

func TestCrashesDoNotRecompileTheBatch(t *testing.T) {
	const size = 400
	c, runs := troubled(t, namingCrash)
	var bad []int
	for i := 5; i < size; i += 20 {
		bad = append(bad, i)
	}
	cases, want := batchWith(size, "compiler-crash", bad...)
	expect(t, check(t, c, cases), want...)
	counts, _ := os.ReadFile(runs)
	given := 0
	for count := range strings.FieldsSeq(string(counts)) {
		var n int
		if _, err := fmt.Sscan(count, &n); err != nil {
			t.Fatal(err)
		}
		given += n
	}
	if given > 6*size {
		t.Errorf("llc was given %d functions for a batch of %d", given, size)
	}
}

func TestTheEnvironmentIsNoFinding(t *testing.T) {
	for command, want := range map[string]string{
		"kill -KILL $$":                "killed from outside",
		"echo garbage >output; exit 0": "not an ELF file",
		"exit 0":                       "wrote no output file",
		"echo gibberish >&2; exit 3":   "exited with status 3: gibberish",
		"yes >&2":                      "printed without end",
		`: >"$module"`:                 "lacks the function",
		"echo 'LLVM ERROR: IO failure on output stream: No space left on device' >&2; exit 1": "No space left",
	} {
		c, _ := troubled(t, command)
		cases, _ := batchWith(2, "", 1)
		if verdicts, err := c.Check(t.Context(), cases); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want an error with %q", command, verdicts, err, want)
		}
	}
}

func TestLinkErrorSkipsOneFunction(t *testing.T) {
	c, _ := troubled(t, `echo 'module asm ".byte _start"' >>"$module"`)
	cases, want := batchWith(3, "does not link", 1)
	expect(t, check(t, c, cases), want...)
}

func TestLackingRoutineSkipsOneFunction(t *testing.T) {
	c, _ := troubled(t, `sed -i '/@bad/a call void @erff()' "$module"; echo 'declare void @erff()' >>"$module"`)
	cases, want := batchWith(3, "calls a routine that the driver lacks", 1)
	verdicts := check(t, c, cases)
	if expect(t, verdicts, want...); verdicts[1].SkipDetail != "erff" {
		t.Errorf("got %+v", verdicts[1])
	}
}

func TestCancellationLeavesNothing(t *testing.T) {
	c, _ := troubled(t, "sleep 1000")
	before, _ := os.ReadDir(c.tools.Dir())
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	cases, _ := batchWith(1, "", 0)
	if _, err := c.Focused(Values, time.Hour).Check(ctx, cases); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadDir(c.tools.Dir()); len(after) != len(before) {
		t.Errorf("the scratch folder had %v, and has %v", before, after)
	}
}

func TestOpenNamesTheCause(t *testing.T) {
	llc := llvmtest.Toolchain(t, 22)
	tests := []struct{ llc, flags, want string }{
		{"llc-99", "", "install the Debian package llvm-99"},
		{"/nowhere/llc", "", "no such file"},
		{llc, "-no-such-flag", "Unknown command line argument '-no-such-flag'"},
		{llc, "-mtriple=aarch46", "unable to get target for 'aarch46"},
		{llvmtest.StandIn(t, "kill -SEGV $$"), "", "a trivial function does not compile"},
		{llvmtest.StandIn(t, "echo LLVM version 9.0.1"), "", "the oldest that can be tested is 13"},
	}
	for _, test := range tests {
		if _, err := Open(t.Context(), Options{LLC: test.llc, Flags: strings.Fields(test.flags)}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %s: got %v, want %q", test.llc, test.flags, err, test.want)
		}
	}
}

func TestMissingToolsNameTheirPackage(t *testing.T) {
	llc, lld, dir := llvmtest.Toolchain(t, 22), llvmtest.Tool(t, "ld.lld-22"), t.TempDir()
	t.Setenv("PATH", dir)
	for _, step := range []struct{ want, install string }{{toolrun.LLVMPackage, llc}, {lldPackage, lld}, {qemuPackage, ""}} {
		if _, err := Open(t.Context(), Options{Flags: []string{aarch64}}); err == nil || !strings.HasSuffix(err.Error(), "package "+step.want) {
			t.Errorf("got %v, want the package %s", err, step.want)
		}
		if step.install != "" {
			if err := os.Symlink(step.install, filepath.Join(dir, filepath.Base(step.install))); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestNoticesComeOnce(t *testing.T) {
	const refusePlugins = `case "$*" in *-plugin*) echo "qemu: unknown option 'plugin'" >&2; exit 1;; esac`
	llvmtest.StandInEmulator(t, "qemu-aarch64", refusePlugins)
	var notices []string
	c := open(t, Options{Notify: func(s string) { notices = append(notices, s) }}, "-mtriple=arm64-apple-ios -mattr=+nonsense")
	expect(t, check(t, c, []ir.Case{trivialCase()}), "pass")
	want := []string{"is run as aarch64-linux-gnu", "'+nonsense' is not a recognized feature", "only values are checked"}
	if !slices.EqualFunc(notices, want, strings.Contains) || c.Traces() {
		t.Errorf("got %q", notices)
	}
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	open(t, Options{}, x86)
	files, _ := filepath.Glob(filepath.Join(cache, "memfuzz", "*"))
	if len(files) == 0 {
		t.Fatal("nothing was cached")
	}
	for _, file := range files {
		if err := os.Truncate(file, 100); err != nil {
			t.Fatal(err)
		}
	}
	if !open(t, Options{}, x86).Traces() {
		t.Error("the damaged plugin was used")
	}
}

func TestReadFailure(t *testing.T) {
	const dump = "Stack dump:\n1.\tRunning pass 'Function Pass Manager' on module 'module.ll'.\n2.\tRunning pass 'Select' on function '@f7'\n"
	tests := []struct{ log, rule, message string }{
		{"remark: 0 stack bytes\nLLVM ERROR: Cannot select: 0x55e1: i32,ch = masked_load<(load (s32))> t0, t4\n  t4: i64\nIn function: f7\n" + dump, "compiler-crash", "Cannot select: masked_load"},
		{"LLVM ERROR: unable to legalize instruction: %3:_(s128) = G_LOAD %0:_(p0) (in function: f7)\n" + dump, "compiler-crash", "unable to legalize instruction: G_LOAD"},
		{"llc: /src/A.cpp:12: void g(): Assertion `N == 4' failed.\n" + dump, "compiler-crash", "Assertion `N == N' failed"},
		{"bad type\nUNREACHABLE executed at /src/A.cpp:12!\n" + dump, "compiler-crash", "bad type"},
		{"*** Bad machine code: Illegal register ***\n- function:    f7\nLLVM ERROR: Found 2 machine code errors.\n", "compiler-crash", "Bad machine code: Illegal register"},
		{dump + "0  libLLVM.so 0x7f01 llvm::sys::PrintStackTrace(int) + 44\n1  libc.so.6 0x7f02\n2  libLLVM.so 0x7f03 llvm::EVT::size() const + 4\n", "compiler-crash", "llc dies with signal 11 (segmentation fault) in llvm::EVT::size"},
		{"error: <unknown>:0:0: in function f7 float (float): SSE register return with SSE disabled\n", "", "SSE register return with SSE disabled"},
	}
	for _, test := range tests {
		got := readFailure(proc.Result{Stderr: []byte(test.log), Signal: syscall.SIGSEGV}, time.Second)
		if string(got.Rule) != test.rule || got.Message != test.message || got.Function != "f7" || strings.Contains(got.Log, "remark") {
			t.Errorf("got %q, %q in %q for\n%s", got.Rule, got.Message, got.Function, test.log)
		}
	}
}
