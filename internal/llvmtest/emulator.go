package llvmtest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// StandInEmulator puts a shell script first on PATH under the name of an emulator, for the rest
// of the test. It runs prelude, and then the real emulator, which is $QEMU.
func StandInEmulator(tb testing.TB, name, prelude string) {
	tb.Helper()
	dir := tb.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nQEMU='%s'\n%s\nexec \"$QEMU\" \"$@\"\n", Tool(tb, name), prelude)
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
		tb.Fatal(err)
	}
	tb.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}
