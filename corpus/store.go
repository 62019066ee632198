package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Store is a results folder that is open for writing. Whatever a method has saved when it returns
// survives the death of the process, and a method that fails leaves the folder as it was.
// It is safe for concurrent use.
type Store struct {
	dir  string
	lock *os.File

	mu       sync.Mutex
	findings map[string]Saved // by signature
}

// ErrBusy is the cause of an error about a results folder that another run has open.
var ErrBusy = errors.New("another memfuzz is writing to it; wait for that one, or use another folder and merge them later")

// Open opens a results folder, creating it if need be, and clears up after a run that was killed.
// Nobody else can open it until Close is called or the process ends.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir, findings: map[string]Saved{}}
	if err := s.open(); err != nil {
		s.lock.Close()
		return nil, fmt.Errorf("cannot write results to %s: %w", dir, err)
	}
	return s, nil
}

func (s *Store) open() error {
	// A folder of another format is refused before anything in it is touched.
	err := readRecord(s.path(markerFile), &formatHeader{})
	fresh := errors.Is(err, fs.ErrNotExist)
	if err != nil && !fresh {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return err
	}
	if s.lock, err = os.OpenFile(s.path(lockFile), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return err
	}
	if err := tryLock(s.lock); err != nil {
		return err
	}
	if fresh {
		if err := s.mark(); err != nil {
			return err
		}
	}
	if err := s.sweep(); err != nil {
		return err
	}
	results, err := Load(s.dir)
	if err != nil {
		return err
	}
	for _, saved := range results.Findings {
		s.findings[saved.Signature] = saved
	}
	return nil
}

// mark makes the folder a results folder.
func (s *Store) mark() error {
	if err := os.MkdirAll(s.path(stagingDir), 0o777); err != nil {
		return err
	}
	return s.put(s.path(markerFile), encodeRecord(formatHeader{formatVersion}))
}

// sweep undoes whatever a killed process had half done.
func (s *Store) sweep() error {
	replaced, err := listFolder(s.path(replacedDir))
	if err != nil {
		return err
	}
	for _, old := range replaced {
		if home := s.path(findingsDir, filepath.Base(old)); !exists(home) {
			if err := os.Rename(old, home); err != nil {
				return err
			}
		}
	}
	err = s.removeScratch()
	for _, name := range []string{findingsDir, runsDir, stagingDir, replacedDir} {
		err = errors.Join(err, os.MkdirAll(s.path(name), 0o777))
	}
	return err
}

func (s *Store) removeScratch() error {
	return errors.Join(os.RemoveAll(s.path(stagingDir)), os.RemoveAll(s.path(replacedDir)))
}

// Close lets others open the folder.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// These are empty unless a save failed half-way, and then the next Open needs what they hold.
	os.Remove(s.path(stagingDir))
	os.Remove(s.path(replacedDir))
	return s.lock.Close()
}

// Lookup returns the saved finding that has a signature, and its folder; or nil.
func (s *Store) Lookup(signature string) (f *Finding, dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, ok := s.findings[signature]
	if !ok {
		return nil, ""
	}
	clone := *saved.Finding
	return &clone, saved.Dir
}

// Save writes f as finding.json, with the other files of its folder (see report.Files), and returns
// that folder. It replaces a finding of the same signature, unless that has a smaller reproducer
// and says the same about the baseline.
func (s *Store) Save(f *Finding, files map[string][]byte) (dir string, err error) {
	if err := f.checkComplete(); err != nil {
		return "", err
	}
	record := *f
	record.Format = formatVersion

	s.mu.Lock()
	defer s.mu.Unlock()
	old, replaces := s.findings[f.Signature]
	if replaces && old.PreExisting == f.PreExisting && old.Baseline == f.Baseline && old.size() < f.size() {
		return old.Dir, nil
	}
	if dir = old.Dir; !replaces {
		dir = s.freeFolder(f.Signature)
	}
	all := map[string][]byte{}
	maps.Copy(all, files)
	all[findingFile] = encodeRecord(record)
	if err := s.putFolder(dir, all); err != nil {
		return "", fmt.Errorf("cannot save a finding in %s (what was saved before is whole): %w", s.dir, err)
	}
	s.findings[f.Signature] = Saved{Finding: &record, Dir: dir}
	return dir, nil
}

// freeFolder names a new finding's folder. A damaged finding may have its usual name.
func (s *Store) freeFolder(signature string) string {
	usual := s.path(findingsDir, fileName(signature))
	dir := usual
	for n := 2; exists(dir); n++ {
		dir = fmt.Sprintf("%s-%d", usual, n)
	}
	return dir
}

// SaveRun writes the record of a run, in place of any with the same ID.
//
// Not for users: it is exported for memfuzz's own packages.
func (s *Store) SaveRun(r *Run) error {
	if r.ID == "" || len(r.State) > 0 && !json.Valid(r.State) {
		return errors.New("the record of a run needs an ID, and its state must be JSON")
	}
	record := *r
	record.Format = formatVersion

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.put(s.RunPath(r.ID), encodeRecord(record)); err != nil {
		return fmt.Errorf("cannot save the run's record in %s (what was saved before is whole): %w", s.dir, err)
	}
	return nil
}

// RemoveRun removes the record with an ID, if there is one.
//
// Not for users: it is exported for memfuzz's own packages.
func (s *Store) RemoveRun(id string) error {
	if err := os.Remove(s.RunPath(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Dir returns the folder, as it was given to Open.
func (s *Store) Dir() string { return s.dir }

// RunPath returns the file that holds the record with an ID.
//
// Not for users: it is exported for memfuzz's own packages.
func (s *Store) RunPath(id string) string { return s.path(runsDir, fileName(id)+".json") }

func (s *Store) put(path string, data []byte) error {
	staged := s.path(stagingDir, "file")
	defer os.Remove(staged)
	if err := writeDurably(staged, data); err != nil {
		return err
	}
	return os.Rename(staged, path)
}

// putFolder makes dir hold just these files. No system renames a folder onto another,
// so an old one first steps aside to where Load and sweep find it.
func (s *Store) putFolder(dir string, files map[string][]byte) error {
	staged := s.path(stagingDir, "folder")
	defer os.RemoveAll(staged)
	if err := os.Mkdir(staged, 0o777); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != filepath.Base(name) {
			return fmt.Errorf("%q is not a plain file name", name)
		}
		if err := writeDurably(filepath.Join(staged, name), files[name]); err != nil {
			return err
		}
	}
	if !exists(dir) {
		return os.Rename(staged, dir)
	}
	aside := s.path(replacedDir, filepath.Base(dir))
	if err := os.Rename(dir, aside); err != nil {
		return err
	}
	if err := os.Rename(staged, dir); err != nil {
		return errors.Join(err, os.Rename(aside, dir))
	}
	// Deleting takes several steps, and Load must not see a part of a finding.
	return os.Rename(aside, staged)
}

func (s *Store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func writeDurably(path string, data []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func encodeRecord[T Finding | Run | formatHeader](record T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // IR is full of angle brackets
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(record); err != nil {
		panic(fmt.Sprintf("corpus: a %T is not JSON: %v", record, err))
	}
	return text.Bytes()
}
