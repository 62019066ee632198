//go:build linux

package toolrun

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/llvmtest"
)

func TestASnapshotIsNeverTheDefault(t *testing.T) {
	const snapshot = "echo LLVM version 24.0.0"
	llvmtest.OnlyOnPath(t, map[string]string{
		"llc-22": "echo LLVM version 22.1.8", "llc-23": "echo LLVM version 23.1.4", "llc-main": snapshot,
	})
	if llc, err := Find(t.Context(), "llc", ""); err != nil || llc.Name != "llc-23" {
		t.Errorf("the default is %v (%v), want llc-23", llc, err)
	}

	llvmtest.OnlyOnPath(t, map[string]string{"llc-main": snapshot})
	if _, err := Find(t.Context(), "llc", ""); err == nil || !strings.Contains(err.Error(), "only if --llc names it") {
		t.Errorf("with llc-main alone, got %v", err)
	}
	llvmtest.OnlyOnPath(t, nil)
	if _, err := Find(t.Context(), "llc", "llc-main"); err == nil || !strings.Contains(err.Error(), "install-tools.sh main") {
		t.Errorf("without llc-main, got %v", err)
	}
}

func TestTheCacheKeyFollowsTheProgramBehindAScript(t *testing.T) {
	program := filepath.Join(t.TempDir(), "my build")
	llvmtest.OnlyOnPath(t, map[string]string{"llc-main": `exec "` + program + `" "$@"`})
	install := func(commit string) {
		if err := os.WriteFile(program, []byte("#!/bin/sh\necho LLVM version 24.0.0 # "+commit), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	key := func() string {
		llc, err := Find(t.Context(), "llc", "llc-main")
		if err != nil {
			t.Fatal(err)
		}
		return llc.hash
	}
	install("old")
	before := key()
	if key() != before {
		t.Error("the key changes by itself")
	}
	install("newer")
	if key() == before {
		t.Error("the key is the same for another snapshot")
	}
}
