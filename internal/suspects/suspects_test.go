package suspects

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/coverage"
	"github.com/memfuzz/memfuzz/internal/footprint"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/subject"
)

// knownFailure replays a known bug on release 22.
func knownFailure(t *testing.T, name string) (subject.Subject, subject.Failing) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("coverage needs an x86-64 host")
	}
	known, err := corpus.EmbeddedKnown()
	if err != nil {
		t.Fatal(err)
	}
	bug := known[slices.IndexFunc(known, func(bug *corpus.KnownBug) bool { return bug.Name == name })]
	s, err := replay.Open(t.Context(), llvmtest.Toolchain(t, 22), bug)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	failing, err := replay.Case(t.Context(), s, bug.Cases[0])
	if err != nil {
		t.Fatal(err)
	}
	return s, failing
}

func suspectsOf(t *testing.T, s subject.Subject, failing subject.Failing) []Suspect {
	t.Helper()
	taker := footprint.Taker{Builds: new(coverage.Builds)}
	defer taker.Builds.Close()
	taken, err := taker.Take(t.Context(), s, failing, nil)
	if err != nil {
		t.Fatal(err)
	}
	build, _ := footprint.BuildOf(t.Context(), taker.Builds, s) // Take has opened it
	suspects, err := Of(t.Context(), build, taken)
	if err != nil || len(suspects) != mostSuspects {
		t.Fatalf("got %v, error %v", suspects, err)
	}
	return suspects
}

// Debian's build is stripped, but it exports the functions of this pass.
func TestTheGuiltyPassComesFirst(t *testing.T) {
	s, failing := knownFailure(t, "gisel-merge-variable-index-after-negative-offset")
	if suspects := suspectsOf(t, s, failing); !strings.HasPrefix(suspects[0].Name, "llvm::LoadStoreOpt::") {
		t.Errorf("got %v", suspects)
	}
}

func TestUnwindTablesAreNoSuspect(t *testing.T) {
	s, failing := knownFailure(t, "be-wide-integer-bitcast-to-odd-lanes-shifted")
	failing.Case.Func = failing.Case.Func.Clone()
	failing.Case.Func.Attributes = nil
	if suspects := suspectsOf(t, s, failing); slices.ContainsFunc(suspects, func(s Suspect) bool { return strings.Contains(s.Name, "CFI") }) {
		t.Errorf("got %v", suspects)
	}
}

func TestInlinedFunctionsAreSuspectsUnlessTheyAreHelpers(t *testing.T) {
	got := functionsAt("DAGCombiner::visitSTORE", []coverage.Place{
		{Function: "llvm::SDValue::getOpcode", File: "SelectionDAGNodes.h", Line: 1},
		{Function: "DAGCombiner::replaceStoreOfInsertLoad", File: "DAGCombiner.cpp", Line: 20},
		{Function: "visitSTORE", File: "DAGCombiner.cpp", Line: 300},
	})
	want := []Suspect{
		{"DAGCombiner::replaceStoreOfInsertLoad", "DAGCombiner.cpp:20"}, {"DAGCombiner::visitSTORE", "DAGCombiner.cpp:300"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
