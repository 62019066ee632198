package campaign

import (
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
)

func TestATargetThatIsNotRunHasAGap(t *testing.T) {
	s, err := llc.Tool.Open(t.Context(), subject.Options{Program: llvmtest.LLC(t, 22), Flags: []string{"-mtriple=wasm32"}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	gaps := GapsOf(s)
	if len(gaps) != 1 || gaps[0].Kind != corpus.NoCodeRan || gaps[0].Kind.IsLocal() {
		t.Errorf("got %v", gaps)
	}
}
