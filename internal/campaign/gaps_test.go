package campaign

import (
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/target"
)

func TestATargetThatIsNotRunHasAGap(t *testing.T) {
	gaps := GapsOf(backend.BuiltIn(target.Resolve([]string{"-mtriple=wasm32"}, nil)))
	if len(gaps) != 1 || gaps[0].Kind != corpus.NoCodeRan || gaps[0].Kind.IsLocal() {
		t.Errorf("got %v", gaps)
	}
}
