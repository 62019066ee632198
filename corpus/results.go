package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The layout of a results folder.
const (
	markerFile  = "results.json"
	findingsDir = "findings"
	findingFile = "finding.json"
	runsDir     = "runs"
	lockFile    = ".lock"
	// stagingDir holds what is being written; nothing in it is of value.
	stagingDir = ".staging"
	// replacedDir holds a finding during the moment between its folder leaving and its successor arriving.
	replacedDir = ".replaced"
)

var errNewerFormat = errors.New("written by a newer memfuzz")

// Results is what a results folder holds.
type Results struct {
	Findings []Saved // the new ones first, then by kind and signature
	Runs     []*Run  // by starting time
	// Damaged names each finding or run that could not be read, and says why.
	Damaged []error
}

// DamagedRunError is an element of Results.Damaged that is about the record of a run.
type DamagedRunError struct {
	Path string
	Err  error // names Path
}

func (e *DamagedRunError) Error() string {
	return "cannot read a run's record, which is left as it is: " + e.Err.Error()
}

func (e *DamagedRunError) Unwrap() error { return e.Err }

// Saved is a finding in a results folder.
type Saved struct {
	*Finding
	Dir  string // its folder
	Hits int    // over all runs; at least 1, since a run may be killed before it is recorded
}

// Total sums the counts of all runs.
func (r *Results) Total() Tally {
	var total Tally
	for _, run := range r.Runs {
		total.Add(run.Total())
	}
	return total
}

// IsResults reports whether dir is a results folder, of whatever format.
func IsResults(dir string) bool { return exists(filepath.Join(dir, markerFile)) }

// Load reads a results folder without changing or locking it.
func Load(dir string) (*Results, error) {
	var marker struct{}
	if err := readRecord(filepath.Join(dir, markerFile), &marker); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a results folder: %w", dir, err)
	} else if err != nil {
		return nil, err
	}
	r := &Results{}
	if err := errors.Join(r.loadRuns(dir), r.loadFindings(filepath.Join(dir, findingsDir)), r.loadFindings(filepath.Join(dir, replacedDir))); err != nil {
		return nil, err
	}
	slices.SortFunc(r.Findings, func(a, b Saved) int { return compareForReading(a.Finding, b.Finding) })
	slices.SortStableFunc(r.Runs, func(a, b *Run) int { return a.Started.Compare(b.Started) })
	return r, nil
}

func (r *Results) loadRuns(dir string) error {
	paths, err := listFolder(filepath.Join(dir, runsDir))
	for _, path := range paths {
		run := &Run{}
		err := readRecord(path, run)
		if err == nil && run.ID == "" {
			err = fmt.Errorf("%s: it has no id", path)
		}
		if err != nil {
			r.Damaged = append(r.Damaged, &DamagedRunError{Path: path, Err: err})
			continue
		}
		r.Runs = append(r.Runs, run)
	}
	return err
}

// loadFindings adds the findings in the folders of dir whose signatures r does not have yet.
func (r *Results) loadFindings(dir string) error {
	paths, err := listFolder(dir)
	for _, path := range paths {
		f, err := loadFinding(path)
		if err != nil {
			r.Damaged = append(r.Damaged, fmt.Errorf("cannot read a finding, which is left as it is: %w", err))
			continue
		}
		if slices.ContainsFunc(r.Findings, func(s Saved) bool { return s.Signature == f.Signature }) {
			continue
		}
		hits := 0
		for _, run := range r.Runs {
			hits += run.Hits[f.Signature]
		}
		r.Findings = append(r.Findings, Saved{f, path, max(1, hits)})
	}
	return err
}

// listFolder returns the paths of the entries of dir that are not hidden. A missing folder has none.
func listFolder(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

func loadFinding(dir string) (*Finding, error) {
	path := filepath.Join(dir, findingFile)
	f := &Finding{}
	if err := readRecord(path, f); err != nil {
		return nil, err
	}
	if err := f.checkComplete(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *Finding) checkComplete() error {
	if f.Signature == "" || f.Kind == "" || f.Reduced == "" {
		return errors.New("a finding needs a signature, a kind and a reproducer")
	}
	return nil
}

// readRecord decodes a JSON file. It looks at the version first, since a later format may give a field another type.
func readRecord[T any](path string, record *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var header formatHeader
	switch err = json.Unmarshal(data, &header); {
	case err != nil:
	case header.Format > formatVersion:
		err = fmt.Errorf("%w (format %d; this one reads up to %d)", errNewerFormat, header.Format, formatVersion)
	case header.Format < 1:
		err = errors.New("it states no format version")
	default:
		err = json.Unmarshal(data, record)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

type formatHeader struct {
	Format int `json:"format"`
}

func compareForReading(a, b *Finding) int {
	switch {
	case a.IsNew() && !b.IsNew():
		return -1
	case b.IsNew() && !a.IsNew():
		return 1
	case a.Kind.Outranks(b.Kind):
		return -1
	case b.Kind.Outranks(a.Kind):
		return 1
	}
	return cmp.Compare(a.Signature, b.Signature)
}

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

// fileName turns any text into a name that is readable, safe on every file system, and its own.
func fileName(text string) string {
	const maxSlug = 56
	slug := strings.TrimLeft(notInFileName.ReplaceAllString(strings.ToLower(text), "-"), "-")
	slug = strings.TrimRight(slug[:min(len(slug), maxSlug)], "-")
	hash := sha256.Sum256([]byte(text))
	return strings.TrimLeft(fmt.Sprintf("%s-%x", slug, hash[:4]), "-")
}
