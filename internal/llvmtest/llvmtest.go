// Package llvmtest finds the tools that tests of real LLVM need. Where one is missing the test
// is skipped with the reason, unless the variable CI is set: then it fails.
package llvmtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// LLC returns the path of the llc of a release. Continuous integration has 14, 19 and 22.
func LLC(tb testing.TB, release int) string {
	tb.Helper()
	return find(tb, fmt.Sprintf("llc-%d", release), fmt.Sprintf("ci/install-tools.sh %d", release))
}

// Opt returns the path of the opt of a release.
func Opt(tb testing.TB, release int) string {
	tb.Helper()
	return find(tb, fmt.Sprintf("opt-%d", release), fmt.Sprintf("ci/install-tools.sh %d", release))
}

// Toolchain is LLC for a test that also links and runs code, and so needs ld.lld and QEMU.
func Toolchain(tb testing.TB, release int) string {
	tb.Helper()
	Tool(tb, "ld.lld-22")
	Tool(tb, "qemu-aarch64")
	return LLC(tb, release)
}

// Tool returns the path of another program that ci/install-tools.sh installs.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	return find(tb, name, "ci/install-tools.sh")
}

// StandIn writes a shell script to be used in place of llc, and returns its path.
// In body, $LLC is the real llc of release 22, and $module is the file that is to be
// compiled; it is /dev/null when llc is only asked for its version.
func StandIn(tb testing.TB, body string) string {
	tb.Helper()
	return writeStandIn(tb, "llc", Toolchain(tb, 22), body)
}

// StandInOpt is StandIn for opt, in which $OPT is the real one.
func StandInOpt(tb testing.TB, body string) string {
	tb.Helper()
	return writeStandIn(tb, "opt", Opt(tb, 22), body)
}

func writeStandIn(tb testing.TB, tool, original, body string) string {
	tb.Helper()
	const prologue = `#!/bin/sh
%s='%s'
module=/dev/null
for argument; do case $argument in *.ll) module=$argument;; esac; done
`
	path := filepath.Join(tb.TempDir(), tool)
	script := fmt.Sprintf(prologue, strings.ToUpper(tool), original) + body + "\n"
	if err := os.WriteFile(path, []byte(script), 0o755); err != nil {
		tb.Fatal(err)
	}
	return path
}

// OnlyOnPath makes PATH a folder of shell scripts, by name.
func OnlyOnPath(tb testing.TB, scripts map[string]string) {
	tb.Helper()
	dir := tb.TempDir()
	for name, body := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
			tb.Fatal(err)
		}
	}
	tb.Setenv("PATH", dir)
}

func find(tb testing.TB, name, remedy string) string {
	tb.Helper()
	if runtime.GOOS != "linux" {
		tb.Skip("real LLVM is tested on Linux only")
	}
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	report := tb.Skipf
	if os.Getenv("CI") != "" {
		report = tb.Fatalf
	}
	report("%s is not on PATH; %s installs it", name, remedy)
	return ""
}
