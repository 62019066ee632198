package toolrun_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
)

const sound = "define void @f(ptr %p) {\n  store i32 1, ptr %p\n  ret void\n}\n"

var forX86 = []string{"-mtriple=x86_64-linux-gnu"}

// wornIn returns a workspace that has started a program often enough to give it a server, and what it printed first.
func wornIn(t *testing.T, program string) (w *toolrun.Workspace, b *toolrun.Binary, first []byte) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("fork servers are for x86-64")
	}
	w, err := toolrun.NewWorkspace(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	if b, err = toolrun.Find(t.Context(), "llc", program); err != nil {
		t.Fatal(err)
	}
	for start := range 12 {
		output, err := w.Translate(t.Context(), b, []byte(sound), forX86)
		if start == 0 {
			first = output
		}
		if err != nil || !bytes.Equal(output, first) {
			t.Fatalf("start %d: %v\n%s", start, err, output)
		}
	}
	return w, b, first
}

func TestAForkNeedsNoFileAndActsAsAFreshStart(t *testing.T) {
	wrapper := scriptOf(t, "LC_ALL=C exec "+llvmtest.LLC(t, 22)+` "$@"`)
	w, llc, first := wornIn(t, wrapper)
	if err := os.Remove(wrapper); err != nil { // so only a fork can run
		t.Fatal(err)
	}
	limits := proc.Command{Patience: time.Minute}

	piped, err := w.Execute(t.Context(), proc.Command{Args: []string{llc.Path, forX86[0]}, Stdin: []byte(sound), Patience: time.Minute})
	if want := bytes.Replace(first, []byte("module.ll"), []byte("<stdin>"), 1); err != nil || !bytes.Equal(piped.Stdout, want) {
		t.Errorf("from standard input: %v\n%s", err, piped.Stdout)
	}
	printing := proc.Command{Args: []string{llc.Path, forX86[0], "-print-after=finalize-isel"}, Stdin: []byte(sound), Patience: time.Minute}
	forked, err := w.Execute(t.Context(), printing)
	printing.Args[0] = llvmtest.LLC(t, 22)
	fresh, freshErr := proc.Run(t.Context(), printing)
	if err != nil || freshErr != nil || len(fresh.Stderr) == 0 || !bytes.Equal(forked.Stderr, fresh.Stderr) {
		t.Errorf("errors %v and %v; a fork prints\n%s\nand not\n%s", err, freshErr, forked.Stderr, fresh.Stderr)
	}
	_, refused, err := w.Run(t.Context(), llc, []byte("nonsense"), forX86, limits)
	if err != nil || refused.Exit != 1 || !bytes.Contains(refused.Stderr, []byte("module.ll:1:1: error")) {
		t.Errorf("for nonsense: %v, %+v", err, refused)
	}
	const foreign = "declare void @llvm.aarch64.clrex()\ndefine void @g() {\n  call void @llvm.aarch64.clrex()\n  ret void\n}\n"
	_, crashed, err := w.Run(t.Context(), llc, []byte(foreign), forX86, limits)
	if report := toolrun.ReadFailure("llc", crashed, time.Minute); err != nil || crashed.Signal == 0 || report.Function != "g" {
		t.Errorf("for a crash: %v, %+v", err, report)
	}
}

func TestAfreshStartsTheFileAgain(t *testing.T) {
	wrapper := scriptOf(t, "LC_ALL=C exec "+llvmtest.LLC(t, 22)+` "$@"`)
	w, llc, _ := wornIn(t, wrapper)
	if err := os.Remove(wrapper); err != nil { // so only a fork can run
		t.Fatal(err)
	}
	if _, err := w.Translate(toolrun.Afresh(t.Context()), llc, []byte(sound), forX86); err == nil {
		t.Error("the server was forked")
	}
}

func scriptOf(t *testing.T, commands string) string {
	path := filepath.Join(t.TempDir(), "llc")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+commands+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAWrapperThatLooksAtItsArgumentsSeesEveryRun(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	wornIn(t, scriptOf(t, `echo "$@" >>'`+log+"'\nexec "+llvmtest.LLC(t, 22)+` "$@"`))
	if text, _ := os.ReadFile(log); strings.Count(string(text), "module.ll") != 12 {
		t.Errorf("the wrapper saw:\n%s", text)
	}
}
