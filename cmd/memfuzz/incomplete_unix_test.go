//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
)

func wantIncompletePages(t *testing.T, out string) {
	t.Helper()
	for name, want := range map[string]string{
		"index.html": "<h1>Incomplete", "summary.md": "# memfuzz: Incomplete", "junit.xml": `<error message="incomplete`,
	} {
		text, err := os.ReadFile(filepath.Join(out, name))
		if err != nil || !bytes.Contains(text, []byte(want)) || bytes.Contains(text, []byte("No findings")) {
			t.Errorf("%s does not say %s (%v)", name, want, err)
		}
	}
}

func waitUntil(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("memfuzz does not get there")
		}
	}
}

func TestSignalsLeaveChecksIncomplete(t *testing.T) {
	const text = "; RUN: llc -mtriple=aarch64-linux-gnu\ndefine void @slow() {\n  ret void\n}\n"
	for command, signal := range map[string]syscall.Signal{
		"check": syscall.SIGTERM, "reduce": syscall.SIGHUP, "releases": syscall.SIGINT,
	} {
		t.Run(command, func(t *testing.T) {
			reached, out := filepath.Join(t.TempDir(), "reached"), t.TempDir()
			llc := llvmtest.StandIn(t, `grep -q @slow "$module" || exec "$LLC" "$@"; touch `+reached+`; exec sleep 600`)
			cmd := exec.CommandContext(t.Context(), "memfuzz", command, "--json", "--llc", llc, "--timeout", "1h", "-")
			if command != "releases" {
				cmd.Args = append(cmd.Args, "--out", out)
			}
			var stdout, stderr strings.Builder
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(text), &stdout, &stderr
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			waitUntil(t, func() bool { _, err := os.Stat(reached); return err == nil })
			(&process{Cmd: cmd}).signal(t, signal)
			_ = cmd.Wait() // the state is looked at
			if cmd.ProcessState.ExitCode() != statusError || !strings.Contains(stdout.String(), `"complete":false`) {
				t.Errorf("%v:\n%s%s", cmd.ProcessState, &stdout, &stderr)
			}
			if command != "releases" {
				wantIncompletePages(t, out)
			}
		})
	}
}

func TestStoppedRunsAreIncomplete(t *testing.T) {
	for _, test := range []struct {
		limit  string
		signal os.Signal
		status int
	}{
		{"--count=100000000", syscall.SIGTERM, statusError},
		{"--time=1h", syscall.SIGTERM, statusClean},
		{"--time=1h", os.Kill, -1},
	} {
		out := t.TempDir()
		start(t, t.TempDir(), "--count=1", "--out", out).wait()
		p := start(t, t.TempDir(), test.limit, "--jobs=1", "--seed=1", "--out", out)
		waitUntil(t, func() bool {
			results, err := corpus.Load(out)
			return test.status != statusClean || err == nil && results.Total().Programs > 1
		})
		p.signal(t, test.signal)
		p.wait()
		if p.ProcessState.ExitCode() != test.status || test.signal != os.Kill && p.summary(t).Complete {
			t.Errorf("%v: %v, %s", test, p.ProcessState, &p.stdout)
		}
		wantIncompletePages(t, out)
	}
}

func TestClosedPipeLeavesARecordAndNoScratchFiles(t *testing.T) {
	out, scratch := t.TempDir(), t.TempDir()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	cmd := exec.CommandContext(t.Context(), "memfuzz", "run", "--llc", llvmtest.Toolchain(t, 22), "--time=1h", "--out", out)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "TMPDIR="+scratch), writer, writer
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != statusError {
		t.Errorf("memfuzz ends with %v", err)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("scratch files are left: %v", left)
	}
	if results, err := corpus.Load(out); err != nil || len(results.Runs) != 1 || results.Runs[0].End != corpus.Interrupted {
		t.Errorf("the folder gives %+v, %v", results, err)
	}
	wantIncompletePages(t, out)
}
