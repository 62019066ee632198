package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// readFile parses a file, or standard input for "-". If function is not empty, it keeps only that one.
func readFile(inv *invocation, path, function string) (*ir.File, error) {
	source, name := inv.stdin, stdinName
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		source, name = opened, path
	}
	// One byte too many is enough for the parser to refuse it.
	text, err := io.ReadAll(io.LimitReader(source, ir.MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	file, err := ir.Parse(name, text)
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

// flagsFor returns the sets of llc flags for a file: those of the command line, else those of
// its RUN lines, each with the file's triple if it names none. It is empty if nothing says anything.
func (cs *compilers) flagsFor(file *ir.File) ([][]string, error) {
	var sets [][]string
	if len(cs.inv.llcFlags) > 0 {
		sets = append(sets, cs.inv.llcFlags)
	} else {
		commands, err := lit.Read(file)
		if err != nil {
			return nil, err
		}
		for _, command := range commands {
			if len(command.Dropped) > 0 {
				cs.notify(fmt.Sprintf("%s:%d: not passed to llc: %s", file.Name, command.Line, strings.Join(command.Dropped, " ")))
			}
			sets = append(sets, command.Flags)
		}
	}
	if file.Triple == "" {
		return sets, nil
	}
	if len(sets) == 0 {
		sets = append(sets, nil)
	}
	for i, flags := range sets {
		if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(strings.TrimLeft(flag, "-"), "mtriple") }) {
			sets[i] = append([]string{"-mtriple=" + file.Triple}, flags...)
		}
	}
	return sets, nil
}

// subjectsFor returns what a file is checked against. A set of flags that llc refuses is a problem, and the others still count.
func (cs *compilers) subjectsFor(file *ir.File, problem func(error)) (subjects []triage.Subject) {
	if len(cs.targets) > 0 {
		subjects, err := cs.named()
		if err != nil {
			problem(err)
		}
		return subjects
	}
	sets, err := cs.flagsFor(file)
	switch {
	case err != nil:
		problem(err)
	case len(sets) == 0 && !cs.wanted():
		return builtInSubjects()
	case len(sets) == 0:
		sets = append(sets, nil)
	}
	for _, flags := range sets {
		if c, err := cs.open(flags); err != nil {
			problem(fmt.Errorf("%s: %w", file.Name, err))
		} else {
			subjects = append(subjects, c)
		}
	}
	return subjects
}
