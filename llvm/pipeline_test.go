package llvm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

// openGlobalISel returns a compiler that only checks listings, and what it has told the user so far.
func openGlobalISel(t *testing.T, llc string) (*llvm.Compiler, *[]string) {
	t.Helper()
	var notices []string
	c, err := llvm.Open(t.Context(), llvm.Options{
		LLC: llc, HelperLLC: llvmtest.Toolchain(t, 22), Flags: strings.Fields("-mtriple=aarch64-linux-gnu -global-isel"),
		Notify: func(notice string) { notices = append(notices, notice) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c.Focused(llvm.MachineIR, 0), &notices
}

func verdictsOf(t *testing.T, c *llvm.Compiler, texts ...string) []oracle.Verdict {
	t.Helper()
	var cases []ir.Case
	for _, text := range texts {
		cases = append(cases, irtest.Case(t, text))
	}
	verdicts, err := c.Check(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

// renaming is an llc that knows a pass or a switch by another name only.
func renaming(t *testing.T, usual, other string) string {
	t.Helper()
	return llvmtest.StandIn(t, strings.NewReplacer("USUAL", usual, "OTHER", other).Replace(`
case "$*" in
*USUAL*) echo "unknown name" >&2; exit 1;;
*-debug-pass=*) $LLC "$@" 2>&1 | sed s/USUAL/OTHER/ >&2;;
*--help-hidden*) $LLC "$@" | sed s/USUAL/OTHER/;;
*) exec $LLC $(echo "$*" | sed s/OTHER/USUAL/);;
esac`))
}

const storeOfMarker = `; INPUT @f: %p=m0+0 m0=00*4
define void @f(ptr %p) {
  store i32 424242, ptr %p
  ret void
}`

func TestRenamedPassesAreFound(t *testing.T) {
	for usual, other := range map[string]string{
		"finalize-isel": "finalize-i-sel", "pre-isel-intrinsic-lowering": "preisel-intrinsic-lowering",
		"loadstore-opt": "load-store-opt",
	} {
		c, notices := openGlobalISel(t, renaming(t, usual, other))
		verdicts := verdictsOf(t, c, holeInRun, storeOfMarker)
		wantFailureIn(t, verdicts[0], oracle.WrongMemory, c.PassName(t.Context(), "loadstore-opt"))
		if got := c.PassName(t.Context(), usual); got != other || len(verdicts[1].Unchecked) > 0 || len(*notices) > 0 {
			t.Errorf("%s is called %s, with %+v and the notices %q", usual, got, verdicts[1], *notices)
		}
	}
}

func TestMissingStageIsToldOnceAndCounted(t *testing.T) {
	for _, stage := range []string{"irtranslator", "finalize-isel"} {
		c, notices := openGlobalISel(t, renaming(t, stage, "unheard-of"))
		for range 2 {
			want := []string{"MIR after " + stage + ": llc has no such pass"}
			if got := verdictsOf(t, c, storeOfMarker)[0].Unchecked; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		if len(*notices) != 1 || !strings.Contains((*notices)[0], stage) {
			t.Errorf("got the notices %q, want one about %s", *notices, stage)
		}
	}
}

func TestSwitchesAreRespelled(t *testing.T) {
	c, notices := openGlobalISel(t, renaming(t, "combiner-store-merging", "combiner-storemerging"))
	for flag, want := range map[string]string{
		"-combiner-store-merging=false":  "-combiner-storemerging=false",
		"-aarch64-enable-ldst-opt=false": "-aarch64-enable-ldst-opt=false",
		"-unheard-of=false":              "",
	} {
		if got, found := c.Switch(t.Context(), flag); got != want || found != (want != "") {
			t.Errorf("%s is spelled %q, want %q", flag, got, want)
		}
	}
	if len(*notices) != 1 || !strings.Contains((*notices)[0], "-unheard-of") {
		t.Errorf("got the notices %q, want one about the missing switch", *notices)
	}
}

func TestUnreadableListingCostsOneFunction(t *testing.T) {
	for name, damage := range map[string]string{
		"llc fails":    "exit 1",
		"the IR":       `sed -i 's/store i32 424242/store i32 ?/' output`,
		"a global":     `sed -i '1a\  @odd = ? global' output`,
		"a new type":   `sed -i 's/store i32 424242/store q32 1/' output`,
		"the document": `echo '--- never closed' >>output`,
	} {
		t.Run(name, func(t *testing.T) {
			script := `$LLC "$@" || exit; case "$*" in *-stop-after*) if grep -q 424242 $module; then ` +
				damage + `; fi;; esac`
			c, _ := openGlobalISel(t, llvmtest.StandIn(t, script))
			verdicts := verdictsOf(t, c, storeOfMarker, holeInRun)
			if v := verdicts[0]; v.Failure != nil || len(v.Unchecked) != 5 {
				t.Errorf("got %+v, want four stages and the audit unchecked", v)
			}
			wantFailureIn(t, verdicts[1], oracle.WrongMemory, "loadstore-opt")
		})
	}
}

func TestNewerReleasesLeaveNothingUnchecked(t *testing.T) {
	const storeOfNaN = "; INPUT @f: %p=m0+0 m0=00*2\ndefine void @f(ptr %p) {\nstore half 0xH7E01, ptr %p\nret void\n}"
	llvmtest.EachNewer(t, func(t *testing.T, llc string) {
		c, notices := openGlobalISel(t, llc)
		if v := verdictsOf(t, c, storeOfNaN)[0]; v.Skip != "" || len(v.Unchecked) > 0 || len(*notices) > 0 {
			t.Errorf("got %+v and the notices %q", v, *notices)
		}
	})
}
