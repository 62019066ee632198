package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) []string { return []string{"sh", "-c", script} }

func TestEndings(t *testing.T) {
	tests := []struct{ script, ending, stdout string }{
		{"cat; ulimit -c", "exited with status 0", "in0\n"},
		{"exit 3", "exited with status 3", ""},
		{"sh -c 'kill -SEGV $$'; exit $?", "died of signal 11 (segmentation fault)", ""},
		{"kill -TERM $$", "was killed from outside (signal 15)", ""},
		{"sleep 100", "made no progress and was stopped", ""},
		{"trap 'echo here; exit' ABRT; while :; do :; done", "made no progress and was stopped", "here\n"},
		{"for i in 1 2 3 4 5 6 7 8; do sleep 0.1; printf .; done", "exited with status 0", "........"},
		{"for i in 1 2 3 4 5 6 7 8; do sleep 0.1; echo step >&2; done", "exited with status 0", ""},
		{"while :; do sleep 0.1; echo noise >&2; done", "made no progress and was stopped", ""},
		{"sleep 100 & echo left", "exited with status 0", "left\n"},
	}
	for _, test := range tests {
		t.Run(test.script, func(t *testing.T) {
			t.Parallel()
			got, err := Run(t.Context(), Command{
				Args: shell(test.script), Stdin: []byte("in"), Patience: 500 * time.Millisecond, LastWords: true,
				StdoutIsProgress: true, IsProgress: func(line []byte) bool { return string(line) == "step\n" },
			})
			if err != nil || got.Ending() != test.ending || string(got.Stdout) != test.stdout {
				t.Errorf("it %s and printed %q; error %v", got.Ending(), got.Stdout, err)
			}
		})
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
	}
}

func TestNothingOutlivesAKilledProcess(t *testing.T) {
	const role = "PROC_TEST_VICTIM"
	if os.Getenv(role) != "" {
		scratch, err := NewScratch()
		if err != nil {
			t.Fatal(err)
		}
		result, err := Run(t.Context(), Command{Args: shell("sleep 100 & sleep 0.2; echo $! >../pid; wait"), Dir: scratch.Dir, Patience: time.Minute})
		t.Fatal("not killed", result, err)
	}
	root := t.TempDir()
	t.Setenv("TMPDIR", root)
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), role+"=1")
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	var grandchild int
	eventually(t, "the grandchild", func() bool {
		text, _ := os.ReadFile(filepath.Join(root, "pid"))
		_, err := fmt.Sscanf(string(text), "%d\n", &grandchild)
		return err == nil
	})
	foldersAfterSweep := func() int {
		scratch, err := NewScratch()
		if err != nil || scratch.Remove() != nil {
			t.Fatal(err)
		}
		folders, _ := filepath.Glob(filepath.Join(root, scratchPrefix+"*"))
		return len(folders)
	}
	if foldersAfterSweep() != 1 {
		t.Error("a live process's folder was swept")
	}
	if err := victim.Process.Signal(syscall.SIGKILL); err != nil || victim.Wait() == nil {
		t.Fatal(err)
	}
	eventually(t, "the grandchild's end", func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", grandchild))
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
	if foldersAfterSweep() != 0 {
		t.Error("a dead process's folder was not swept")
	}
}
