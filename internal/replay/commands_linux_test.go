package replay

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
)

func TestASnapshotIsReplayedOnMain(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"llc-14", "llc-23", "llc-24", "llc-main"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	got := Commands(&corpus.KnownBug{Tool: "llc", Bad: []string{"14.0.0", "22.1.8", "23.1.4", "24.0.0", "25.0.0git"}})
	if want := []string{"llc-main", "llc-23", "llc-14"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
