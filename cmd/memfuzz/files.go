package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
)

const stdinName = "<stdin>"

// expand replaces each folder among paths by the .ll files below it.
func expand(paths []string, problem func(error)) (files []string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path) // reading it will say what is wrong
			continue
		}
		had := len(files)
		// The slash makes the walk follow a link to a folder.
		_ = filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if err != nil {
				problem(err)
			} else if !entry.IsDir() && strings.EqualFold(filepath.Ext(file), ".ll") {
				files = append(files, file)
			}
			return nil
		})
		if len(files) == had {
			problem(fmt.Errorf("%s holds no .ll file", path))
		}
	}
	return files
}

// readText reads a file, or standard input for "-". An interrupt ends the wait for a pipe.
func readText(inv *invocation, path string) ([]byte, error) {
	type result struct {
		text []byte
		err  error
	}
	done := make(chan result, 1)
	go func() {
		source := inv.stdin
		if path != "-" {
			opened, err := os.Open(path)
			if err != nil {
				done <- result{err: err}
				return
			}
			defer opened.Close()
			source = opened
		}
		// One byte too many is enough for the parser to refuse it.
		text, err := io.ReadAll(io.LimitReader(source, ir.MaxFileSize+1))
		done <- result{text, err}
	}()
	select {
	case r := <-done:
		return r.text, r.err
	case <-inv.ctx.Done():
		return nil, inv.ctx.Err()
	}
}

// readFile parses a file, or standard input for "-". If function is not empty, it keeps only that one.
// A function on which the parser panics is a problem, and the others still count.
func readFile(inv *invocation, path, function string, problem func(error)) (*ir.File, error) {
	text, err := readText(inv, path)
	if err != nil {
		return nil, err
	}
	name := path
	if path == "-" {
		name = stdinName
	}
	file, err := campaign.Parse(name, text, problem)
	if err != nil || function == "" {
		return file, err
	}
	function = strings.TrimPrefix(function, "@")
	file.Cases = slices.DeleteFunc(file.Cases, func(c ir.Case) bool { return c.Func.Name != function })
	file.Skipped = slices.DeleteFunc(file.Skipped, func(s ir.Skipped) bool { return s.Name != function })
	return file, nil
}

func isEmpty(file *ir.File) bool { return len(file.Cases)+len(file.Skipped) == 0 }

func noFunction(where, function string) error {
	if where == "-" {
		where = stdinName
	}
	if function != "" {
		return fmt.Errorf("%s defines no function named %s", where, function)
	}
	return fmt.Errorf("%s defines no function", where)
}

// skipNoRunLine is the reason for the functions of a file whose RUN lines give nothing to test.
const skipNoRunLine = "no RUN line compiles it with llc"

// runLineFlags returns the sets of llc flags that a file's RUN lines give, and says which lines are not followed.
// It reports false if the file has RUN lines and they leave nothing to test: any choice would be a guess.
func (cs *compilers) runLineFlags(file *ir.File, problem func(error)) (sets [][]string, usable bool) {
	script := lit.Parse(file)
	for _, err := range script.Problems {
		problem(err)
	}
	for _, text := range script.Notes {
		cs.notify(text)
	}
	for _, command := range script.Commands {
		if dropped := strings.Join(command.Dropped, " "); dropped != "" {
			cs.notify(fmt.Sprintf("%s:%d: not passed to llc: %s", file.Name, command.Line, dropped))
		}
		sets = append(sets, command.Flags)
	}
	tripleDecides := file.Triple != "" && len(script.Problems)+len(script.Failing) == 0
	return sets, len(sets) > 0 || script.IsEmpty() || tripleDecides
}

// withTriple gives the file's triple to each set of flags that names none.
func withTriple(file *ir.File, sets [][]string) [][]string {
	if file.Triple == "" {
		return sets
	}
	if len(sets) == 0 {
		sets = append(sets, nil)
	}
	for i, flags := range sets {
		if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(strings.TrimLeft(flag, "-"), "mtriple") }) {
			sets[i] = append([]string{"-mtriple=" + file.Triple}, flags...)
		}
	}
	return sets
}

// subjectsFor returns what a file is checked against. A set of flags that llc refuses is a problem,
// and the others still count. If the file's RUN lines leave nothing to test, it skips the file's functions.
func (cs *compilers) subjectsFor(file *ir.File, problem func(error)) (subjects []triage.Subject) {
	if len(cs.targets) > 0 {
		subjects, err := cs.named()
		if err != nil {
			problem(err)
		}
		return subjects
	}
	sets, usable := [][]string{cs.inv.llcFlags}, true
	if len(cs.inv.llcFlags) == 0 {
		sets, usable = cs.runLineFlags(file, problem)
	}
	sets = withTriple(file, sets)
	switch {
	case !usable:
		skipAll(file, skipNoRunLine, "give llc's flags after --")
		return nil
	case len(sets) == 0 && !cs.wanted():
		return builtInSubjects()
	case len(sets) == 0:
		sets = append(sets, nil)
	}
	for _, flags := range sets {
		if c, err := cs.open(flags); err != nil {
			problem(fmt.Errorf("%s: %w", file.Name, err))
		} else if !slices.Contains(subjects, c) {
			subjects = append(subjects, c)
		}
	}
	return subjects
}

func skipAll(file *ir.File, reason, detail string) {
	for _, c := range file.Cases {
		skipped := ir.Skipped{Name: c.Func.Name, Line: c.Func.Line, Reason: reason, Detail: detail}
		file.Skipped = append(file.Skipped, skipped)
	}
	file.Cases = nil
}
