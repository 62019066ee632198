package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// outcome is what the probe made of a mutant.
type outcome struct {
	programs int
	// rule is the check that caught it, and is empty if it survived. pass is where.
	rule, pass string
}

// lab builds and runs mutants of the module at root.
type lab struct {
	root  string
	seed  uint64
	count int
}

// try returns the outcome of a fault's hardest variant; of a control, that of a variant that is reported, if one is.
func (l lab) try(ctx context.Context, f fault) (outcome, error) {
	var hardest outcome
	for _, m := range f.mutants {
		got, err := l.probe(ctx, m)
		if err != nil {
			return got, fmt.Errorf("%s: %w", f.id, err)
		}
		if survived := got.rule == ""; survived != f.isControl() {
			return got, nil
		}
		if got.programs > hardest.programs {
			hardest = got
		}
	}
	return hardest, nil
}

func (l lab) probe(ctx context.Context, m mutant) (outcome, error) {
	dir, err := os.MkdirTemp("", "memfuzz-mutant-")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(dir)
	overlay, err := l.writeOverlay(dir, m)
	if err != nil {
		return outcome{}, err
	}
	binary := filepath.Join(dir, "probe.exe")
	// Debug information would be most of the time that linking takes.
	if _, err := output(ctx, "go", "build", "-C", l.root, "-overlay", overlay, "-buildvcs=false",
		"-ldflags=-s -w", "-o", binary, "./bench/mutants/probe"); err != nil {
		return outcome{}, err
	}
	line, err := output(ctx, binary, "-seed", strconv.FormatUint(l.seed, 10), "-count", strconv.Itoa(l.count))
	if err != nil {
		return outcome{}, err
	}
	fields := append(strings.Fields(line), "", "", "")
	programs, err := strconv.Atoi(fields[0])
	return outcome{programs, fields[1], fields[2]}, err
}

// writeOverlay writes the patched files into dir, and returns the file that tells go build of them.
func (l lab) writeOverlay(dir string, m mutant) (string, error) {
	files, err := m.apply(l.root)
	if err != nil {
		return "", err
	}
	replacements := map[string]string{}
	for path, text := range files {
		replacements[path] = filepath.Join(dir, strconv.Itoa(len(replacements))+".go")
		if err := os.WriteFile(replacements[path], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	encoded, err := json.Marshal(struct{ Replace map[string]string }{replacements})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(dir, "overlay.json")
	return overlay, os.WriteFile(overlay, encoded, 0o600)
}

// output runs a command. Its error has what the command printed.
func output(ctx context.Context, name string, args ...string) (string, error) {
	text, err := exec.CommandContext(ctx, name, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.2000s", filepath.Base(name), err, text)
	}
	return strings.TrimSpace(string(text)), nil
}
