// Package realfaults drives the llc that build/build-llc.sh makes, in which a variable turns off any one
// condition of the memory functions of LLVM's own DAGCombiner.
package realfaults

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/proc"
)

// A Fault is a condition that can be turned off.
type Fault struct{ Name, Function string }

// Build is the folder that the script has filled. It must be closed.
type Build struct {
	Faults []Fault
	// Sound starts the llc without a fault.
	Sound string

	dir     string
	scratch *proc.Scratch
}

// Open shuffles the faults by a seed, so that any part of them is a random sample.
func Open(dir string, seed uint64) (b *Build, err error) {
	b = &Build{}
	if b.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	sites, err := os.ReadFile(filepath.Join(dir, "sites.json"))
	if err != nil {
		return nil, fmt.Errorf("-build must name what build-llc.sh has made: %w", err)
	}
	if err := json.Unmarshal(sites, &b.Faults); err != nil {
		return nil, fmt.Errorf("sites.json: %w", err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(b.Faults), func(i, j int) { b.Faults[i], b.Faults[j] = b.Faults[j], b.Faults[i] })
	if b.scratch, err = proc.NewScratch(); err != nil {
		return nil, err
	}
	b.Sound, err = b.script("sound", "MF_FAULT", "")
	return b, err
}

// Close removes the scripts.
func (b *Build) Close() error { return b.scratch.Remove() }

// Part returns those of the faults from one position up to another whose names match.
func (b *Build) Part(from, to int, names *regexp.Regexp) []Fault {
	to = max(0, min(to, len(b.Faults)))
	part := slices.Clone(b.Faults[max(0, min(from, to)):to])
	return slices.DeleteFunc(part, func(f Fault) bool { return !names.MatchString(f.Name) })
}

// With returns a script that starts the llc with a fault.
func (b *Build) With(f Fault) (string, error) { return b.script(f.Name, "MF_FAULT", f.Name) }

// Counting returns a script that starts the sound llc, and counts for Decisions.
func (b *Build) Counting() (string, error) { return b.script("counting", "MF_LOG", b.log()) }

func (b *Build) log() string { return filepath.Join(b.scratch.Dir, "decisions") }

// Decisions returns how often each fault would have changed its condition since the last call.
func (b *Build) Decisions() (map[string]int, error) {
	text, err := os.ReadFile(b.log())
	if err != nil {
		return nil, err
	}
	decisions := map[string]int{}
	for line := range strings.Lines(string(text)) {
		var name string
		var count int
		if _, err := fmt.Sscan(line, &name, &count); err != nil {
			return nil, fmt.Errorf("%s: %w", b.log(), err)
		}
		decisions[name] += count
	}
	return decisions, os.Truncate(b.log(), 0)
}

func (b *Build) script(name, variable, value string) (string, error) {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	script := fmt.Sprintf("#!/bin/sh\nLLVM_PROFILE_FILE=/dev/null %s=%s exec %s \"$@\"\n",
		variable, quote(value), quote(filepath.Join(b.dir, "llc")))
	path := filepath.Join(b.scratch.Dir, name)
	return path, os.WriteFile(path, []byte(script), 0o755)
}
