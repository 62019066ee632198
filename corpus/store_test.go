package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/oracle"
)

// findingOfSize returns a finding whose reproducer has that many fences, and its files.
func findingOfSize(signature string, fences int) (*Finding, map[string][]byte) {
	text := "define void @f() {\n" + strings.Repeat("  fence seq_cst\n", fences) + "  ret void\n}\n"
	return &Finding{Signature: signature, Kind: oracle.WrongCode, Reduced: text}, map[string][]byte{"repro.ll": []byte(text)}
}

func mustOpen(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func mustSave(t *testing.T, s *Store, signature string, fences int) string {
	t.Helper()
	dir, err := s.Save(findingOfSize(signature, fences))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func mustLoad(t *testing.T, dir string) *Results {
	t.Helper()
	r, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustSucceed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// wantFindings takes each finding as "signature fences hits", and checks that its files belong to it.
func wantFindings(t *testing.T, r *Results, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		got = append(got, fmt.Sprintf("%s %d %d", f.Signature, strings.Count(f.Reduced, "fence"), f.Hits))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
	wantWhole(t, r)
}

func wantWhole(t *testing.T, r *Results) {
	t.Helper()
	for _, f := range r.Findings {
		if text, err := os.ReadFile(filepath.Join(f.Dir, "repro.ll")); string(text) != f.Reduced {
			t.Errorf("%s: repro.ll is not the finding's (%v)", f.Dir, err)
		}
	}
}

func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	mustSucceed(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

func TestSecondRunAddsAndKeepsTheSmallerReproducer(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	s := mustOpen(t, dir)
	first := mustSave(t, s, "a", 5)
	mustSave(t, s, "b", 2)
	mustSucceed(t, s.SaveRun(&Run{ID: "one", Hits: map[string]int{"a": 1}}), s.SaveRun(&Run{ID: "one", Hits: map[string]int{"a": 3, "b": 1}}), s.Close())

	s = mustOpen(t, dir)
	if again := mustSave(t, s, "a", 1); again != first {
		t.Errorf("the finding moved from %s to %s", first, again)
	}
	mustSave(t, s, "b", 9)
	mustSave(t, s, "unrecorded", 1)
	mustSucceed(t, s.SaveRun(&Run{ID: "two", Hits: map[string]int{"a": 4, "b": 1}}))
	wantFindings(t, mustLoad(t, dir), "a 1 7", "b 2 2", "unrecorded 1 1")
}

func TestNewAndGraveFindingsComeFirst(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	for signature, edit := range map[string]func(*Finding){
		"a": func(f *Finding) { f.Kind, f.KnownBug = oracle.Crash, "old" },
		"b": func(f *Finding) { f.PreExisting = true },
		"c": func(f *Finding) { f.Kind = oracle.AccessTrace },
		"d": func(f *Finding) { f.Kind = oracle.Hang },
	} {
		f, files := findingOfSize(signature, 1)
		edit(f)
		_, err := s.Save(f, files)
		mustSucceed(t, err)
	}
	wantFindings(t, mustLoad(t, dir), "d 1 1", "c 1 1", "a 1 1", "b 1 1")
}

func TestAnySignatureGetsItsOwnFolder(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	signatures := []string{"../../up", "A b", "a-b", "世界", "CON", strings.Repeat("long ", 200), strings.Repeat("long ", 201)}
	for _, signature := range signatures {
		if saved := mustSave(t, s, signature, 1); filepath.Dir(saved) != filepath.Join(dir, "findings") {
			t.Errorf("%q was saved in %s", signature, saved)
		}
	}
	if got := len(mustLoad(t, dir).Findings); got != len(signatures) {
		t.Errorf("%d findings, want %d", got, len(signatures))
	}
}

func TestOneWriterAtATime(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	mustSave(t, s, "a", 1)
	if _, err := Open(dir); !errors.Is(err, ErrBusy) || !strings.Contains(err.Error(), dir) {
		t.Errorf("second Open: %v", err)
	}
	wantFindings(t, mustLoad(t, dir), "a 1 1")
	mustSucceed(t, s.Close())
	mustOpen(t, dir)
}

func TestDamagedFindingIsNamedAndLeftAlone(t *testing.T) {
	for name, text := range map[string]string{
		"cut short":  `{"format": 1, "signa`,
		"empty":      ``,
		"incomplete": `{"format": 1}`,
		"no version": `{"signature": "bad", "kind": "crash", "reduced": "x"}`,
		"newer":      `{"format": 2, "signature": ["bad"]}`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := mustOpen(t, dir)
			mustSave(t, s, "good", 1)
			bad := mustSave(t, s, "bad", 1)
			mustSucceed(t, s.Close(), os.WriteFile(filepath.Join(bad, "finding.json"), []byte(text), 0o666))
			before := filesUnder(t, bad)

			mustSave(t, mustOpen(t, dir), "bad", 2)
			r := mustLoad(t, dir)
			wantFindings(t, r, "bad 2 1", "good 1 1")
			if len(r.Damaged) != 1 || !strings.Contains(r.Damaged[0].Error(), bad) || errors.Is(r.Damaged[0], errNewerFormat) != (name == "newer") {
				t.Errorf("Damaged = %v", r.Damaged)
			}
			if diff := cmp.Diff(before, filesUnder(t, bad)); diff != "" {
				t.Errorf("the damaged finding changed:\n%s", diff)
			}
		})
	}
}

func TestNewerFolderIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	mustSucceed(t, os.WriteFile(filepath.Join(dir, "results.json"), []byte(`{"format": 2}`), 0o666))
	_, openErr := Open(dir)
	_, loadErr := Load(dir)
	if !errors.Is(openErr, errNewerFormat) || !errors.Is(loadErr, errNewerFormat) {
		t.Errorf("Open: %v; Load: %v", openErr, loadErr)
	}
	if files := filesUnder(t, dir); len(files) != 1 {
		t.Errorf("the folder now holds %v", files)
	}
}

func TestDeathBetweenTheRenamesOfAReplacement(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	saved := mustSave(t, s, "a", 3)
	whole := filesUnder(t, dir)
	mustSucceed(t,
		os.Rename(saved, s.path(replacedDir, filepath.Base(saved))),
		os.WriteFile(s.path(stagingDir, "file"), []byte("half"), 0o666),
		s.lock.Close())
	wantFindings(t, mustLoad(t, dir), "a 3 1")
	mustOpen(t, dir)
	if diff := cmp.Diff(whole, filesUnder(t, dir)); diff != "" {
		t.Errorf("after the sweep:\n%s", diff)
	}
}

func TestMergeIsAUnion(t *testing.T) {
	one, two := t.TempDir(), t.TempDir()
	progress := func(programs int) []Count { return []Count{{Target: "t", Tally: Tally{Programs: programs}}} }
	s := mustOpen(t, one)
	mustSave(t, s, "both", 4)
	mustSave(t, s, "one", 1)
	mustSucceed(t, s.SaveRun(&Run{ID: "resumed", Counts: progress(10), Hits: map[string]int{"both": 2, "one": 5}}))
	s = mustOpen(t, two)
	mustSave(t, s, "both", 2)
	mustSucceed(t,
		s.SaveRun(&Run{ID: "resumed", Counts: progress(20), Hits: map[string]int{"both": 3, "one": 5}}),
		s.SaveRun(&Run{ID: "other", Counts: progress(7), Hits: map[string]int{"both": 10}}))

	var first map[string]string
	for _, order := range [][]string{{one, two}, {two, one}, {one, two, two, one}} {
		out := t.TempDir()
		s := mustOpen(t, out)
		for _, dirs := range [][]string{order, order, {out}} {
			r, err := s.Merge(dirs...)
			mustSucceed(t, err)
			wantFindings(t, r, "both 2 13", "one 1 5")
			if got := r.Total().Programs; got != 27 {
				t.Errorf("%d programs, want 27", got)
			}
			if first == nil {
				first = filesUnder(t, out)
			}
			if diff := cmp.Diff(first, filesUnder(t, out)); diff != "" {
				t.Errorf("the merged files differ:\n%s", diff)
			}
		}
	}
}

func TestMergeOfAWrongFolderMergesNothing(t *testing.T) {
	good, wrong, out := t.TempDir(), t.TempDir(), t.TempDir()
	mustSave(t, mustOpen(t, good), "a", 1)
	if _, err := mustOpen(t, out).Merge(good, wrong); err == nil || !strings.Contains(err.Error(), wrong+" is not a results folder") {
		t.Errorf("Merge: %v", err)
	}
	wantFindings(t, mustLoad(t, out))
}
