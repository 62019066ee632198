package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const scratchPrefix = "memfuzz-scratch-"

// Scratch is a temporary folder. It is locked while in use, so that one
// left behind by a killed process can be told from a live one.
type Scratch struct {
	Dir  string
	held *os.File
}

// NewScratch makes a scratch folder, and removes those whose processes have died.
func NewScratch() (*Scratch, error) {
	root, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	sweep(root)
	// Another process's sweep may take a folder in the moment before it is locked.
	for range 10 {
		dir, err := os.MkdirTemp(root, scratchPrefix)
		if err != nil {
			return nil, fmt.Errorf("making a scratch folder (TMPDIR says where): %w", err)
		}
		if s := claim(dir); s != nil {
			return s, nil
		}
		_ = os.Remove(dir)
	}
	return nil, fmt.Errorf("cannot lock a scratch folder in %s: set TMPDIR to a local folder", root)
}

// claim returns nil if dir is in use or gone.
func claim(dir string) *Scratch {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	if lock(f) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			return &Scratch{Dir: dir, held: f}
		}
	}
	f.Close()
	return nil
}

// sweep is best effort: what it cannot remove belongs to another user.
func sweep(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if dead := claim(filepath.Join(root, entry.Name())); dead != nil {
			_ = dead.Remove()
		}
	}
}

// Remove deletes the folder with all that it holds.
func (s *Scratch) Remove() error {
	defer s.held.Close()
	return os.RemoveAll(s.Dir)
}
