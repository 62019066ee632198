//go:build unix

package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const childFolderVariable = "CORPUS_TEST_FOLDER"

// child returns a command that runs the calling test again, with dir in the environment.
func child(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childFolderVariable+"="+dir)
	return cmd
}

// saveUntilKilled adds findings and replaces them with smaller ones, announcing each.
func saveUntilKilled(t *testing.T, dir string) {
	s := mustOpen(t, dir)
	for n := 0; ; n++ {
		signature := fmt.Sprint(os.Getpid(), "-", n)
		for fences := 3; fences > 0; fences-- {
			mustSave(t, s, signature, fences)
			fmt.Println(signature, fences)
		}
		mustSucceed(t, s.SaveRun(&Run{ID: "run", Hits: map[string]int{signature: 1}}))
	}
}

func TestKilledWriterLosesNothingAnnounced(t *testing.T) {
	if dir := os.Getenv(childFolderVariable); dir != "" {
		saveUntilKilled(t, dir)
	}
	dir := t.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	announced := map[string]int{}
	for range 20 {
		cmd := child(t, dir)
		output, err := cmd.StdoutPipe()
		mustSucceed(t, err, cmd.Start())
		for lines, first := bufio.NewScanner(output), true; lines.Scan(); first = false {
			if first {
				time.AfterFunc(time.Duration(random.IntN(10_000))*time.Microsecond, func() { _ = cmd.Process.Kill() })
			}
			var signature string
			var fences int
			if _, err := fmt.Sscan(lines.Text(), &signature, &fences); err != nil {
				t.Fatalf("the writer said %q", lines.Text())
			}
			announced[signature] = fences
		}
		if cmd.Wait() == nil {
			t.Fatal("the writer was not killed")
		}
		wantAnnounced(t, mustLoad(t, dir), announced)
	}
	mustSucceed(t, mustOpen(t, dir).Close())
	wantAnnounced(t, mustLoad(t, dir), announced)
	if exists(filepath.Join(dir, stagingDir)) || exists(filepath.Join(dir, replacedDir)) {
		t.Error("scratch files are left")
	}
}

func wantAnnounced(t *testing.T, r *Results, announced map[string]int) {
	t.Helper()
	mustSucceed(t, r.Damaged...)
	wantWhole(t, r)
	saved := map[string]int{}
	for _, f := range r.Findings {
		saved[f.Signature] = strings.Count(f.Reduced, "fence")
	}
	for signature, fences := range announced {
		if got := saved[signature]; got == 0 || got > fences {
			t.Fatalf("%s was announced with %d fences and is saved with %d", signature, fences, got)
		}
	}
}

// wantChildLeavesFolderAlone runs the calling test in a child, on a folder that holds one finding.
func wantChildLeavesFolderAlone(t *testing.T, mode fs.FileMode) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	mustSave(t, s, "a", 2000)
	mustSucceed(t, s.Close(), os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir, mode))
	defer func() { mustSucceed(t, os.Chmod(dir, 0o755)) }()
	before := filesUnder(t, dir)
	if output, err := child(t, dir).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	if diff := cmp.Diff(before, filesUnder(t, dir)); diff != "" {
		t.Errorf("the folder changed:\n%s", diff)
	}
}

// A limit on file size makes a write fail half-way, as a full disk does.
func TestFullDiskKeepsWhatWasSaved(t *testing.T) {
	dir := os.Getenv(childFolderVariable)
	if dir == "" {
		wantChildLeavesFolderAlone(t, 0o755)
		return
	}
	s := mustOpen(t, dir)
	var limit syscall.Rlimit
	mustSucceed(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	mustSucceed(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: limit.Max}))
	_, replaceErr := s.Save(findingOfSize("a", 1000))
	_, addErr := s.Save(findingOfSize("b", 1000))
	runErr := s.SaveRun(&Run{ID: "run", Errors: []string{strings.Repeat("x", 5000)}})
	mustSucceed(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	for _, err := range []error{replaceErr, addErr, runErr} {
		if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), "what was saved before is whole") {
			t.Errorf("got %v", err)
		}
	}
}

func TestReadOnlyFolderLoadsButDoesNotOpen(t *testing.T) {
	dir := os.Getenv(childFolderVariable)
	if dir == "" {
		wantChildLeavesFolderAlone(t, 0o555)
		return
	}
	if os.Geteuid() == 0 { // root may write anywhere
		const nobody = 65534
		mustSucceed(t, syscall.Seteuid(nobody))
		defer func() { mustSucceed(t, syscall.Seteuid(0)) }()
	}
	if _, err := Open(dir); !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), "cannot write results to "+dir) {
		t.Errorf("Open: %v", err)
	}
	wantFindings(t, mustLoad(t, dir), "a 2000 1")
}
