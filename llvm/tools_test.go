package llvm

import (
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/internal/llvmtest"
)

func TestASnapshotIsListed(t *testing.T) {
	llvmtest.OnlyOnPath(t, map[string]string{"llc-main": "echo LLVM version 24.0.0"})
	isSnapshot := func(tool Tool) bool { return tool.Name == "llc-main" && tool.Version == "24.0.0" }
	if tools := Tools(t.Context()); !slices.ContainsFunc(tools, isSnapshot) {
		t.Errorf("llc-main is not among %v", tools)
	}
}
