package llvmtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// StandInEmulator puts a shell script first on PATH under the name of an emulator, for the rest
// of the test. It runs prelude, and then the real emulator, which is $QEMU.
func StandInEmulator(tb testing.TB, name, prelude string) {
	tb.Helper()
	dir := tb.TempDir()
	// Where the system's QEMU cannot trace, memfuzz turns to a second one, so both are stood in for.
	names := []string{name}
	if _, err := exec.LookPath(name + "-plugins"); err == nil {
		names = append(names, name+"-plugins")
	}
	for _, name := range names {
		script := fmt.Sprintf("#!/bin/sh\nQEMU='%s'\n%s\nexec \"$QEMU\" \"$@\"\n", Tool(tb, name), prelude)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
			tb.Fatal(err)
		}
	}
	tb.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}
