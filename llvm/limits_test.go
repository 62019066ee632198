package llvm

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/ir"
)

func TestTheTimeoutGrowsWithTypes(t *testing.T) {
	c, _ := troubled(t, `sleep 0.6; sed -i 's/4000 x/4 x/g' "$module"`)
	c = c.Focused(FirstCrash, 300*time.Millisecond)
	for typ, want := range map[string]string{
		"[4000 x i8]": "pass", "{ i8, <4000 x i8> }": "pass", "[4 x i8]": "compiler-hang",
	} {
		text := "define void @bad(ptr %p, ptr %q) {\n %v = load T, ptr %p\n store T %v, ptr %q\n ret void\n}\n"
		slow := irtest.Case(t, strings.ReplaceAll(text, "T", typ))
		expect(t, check(t, c, []ir.Case{trivialCase(), slow}), "pass", want)
	}
}

func TestRunningOutOfMemoryIsNoCrash(t *testing.T) {
	for _, message := range []string{"LLVM ERROR: out of memory", "terminate called after throwing std::bad_alloc"} {
		c, _ := troubled(t, `echo "`+message+`" >&2; echo "Running pass 'P' on function '$bad'" >&2; kill -ABRT $$`)
		cases, want := batchWith(3, "llc runs out of memory", 1)
		expect(t, check(t, c, cases), want...)
	}
}

func TestThePassBeforeTheVerifierIsBlamed(t *testing.T) {
	const log = `
# After Machine Copy Propagation Pass
# Machine code for function f: NoPHIs
*** Bad machine code: Using an undefined physical register ***
- function:    f
LLVM ERROR: Found 1 machine code errors.
2.	Running pass 'PASS' on function '@f'
`
	// A pass that calls the verifier itself is the one at fault.
	for running, want := range map[string]string{"Verify generated machine code": "Machine Copy Propagation Pass", "Greedy": "Greedy"} {
		result := proc.Result{Stderr: []byte(strings.Replace(log, "PASS", running, 1)), Signal: syscall.SIGABRT}
		if got := readFailure(result, time.Second); got.Pass != want {
			t.Errorf("got %q, want %q", got.Pass, want)
		}
	}
}
