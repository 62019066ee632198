// Package lit reads and writes the RUN lines with which LLVM's tests give llc its flags.
// A line is only data here: nothing in it is run, and only harmless flags come out of it.
package lit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Command is one run of llc.
type Command struct {
	Line int
	// Flags and Dropped are as sanitize returns them.
	Flags, Dropped []string
}

// Script is what a file's RUN lines ask for.
type Script struct {
	// Commands compile the file; Failing are those that are meant to fail, as in "not llc".
	// Commands with the same flags count as one.
	Commands, Failing []Command
	// Notes name the lines that were understood, and are not followed in whole or in part, and say why.
	Notes []string
	// Problems name the lines that were not understood.
	Problems []error

	file *ir.File
}

// IsEmpty reports whether the file has no RUN line of any kind.
func (s *Script) IsEmpty() bool {
	return len(s.Commands)+len(s.Failing)+len(s.Notes)+len(s.Problems) == 0
}

// Read returns all the llc commands of a file's RUN lines, whether or not they are meant to fail.
func Read(file *ir.File) ([]Command, error) {
	s := Parse(file)
	commands := slices.Concat(s.Commands, s.Failing)
	slices.SortStableFunc(commands, func(a, b Command) int { return a.Line - b.Line })
	return commands, errors.Join(s.Problems...)
}

// Parse reads a file's RUN lines. One that is not understood does not affect the others.
func Parse(file *ir.File) *Script {
	s := &Script{file: file}
	lines, misspeltLines, err := runLines(file)
	if err != nil {
		s.Problems = append(s.Problems, err)
	}
	for _, line := range lines {
		if err := s.addLine(line); err != nil {
			s.Problems = append(s.Problems, fmt.Errorf("%s:%d: RUN line: %w", file.Name, line.Line, err))
		}
	}
	for _, line := range misspeltLines {
		s.note(line, `not run: a RUN line must have "RUN:", in capitals and without a space`)
	}
	if s.IsEmpty() && len(lines) > 0 {
		s.note(lines[0].Line, "not run: no RUN line runs llc")
	}
	return s
}

func (s *Script) note(line int, text string) {
	text = fmt.Sprintf("%s:%d: %s", s.file.Name, line, text)
	if !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

func (s *Script) addLine(line ir.Comment) error {
	variants, err := expandConditions(line.Text)
	if err != nil {
		return err
	}
	var runs []llcRun
	for _, text := range variants {
		pipelines, err := splitPipelines(text)
		if err != nil && strings.Contains(text, "llc") {
			return err
		} else if err != nil {
			s.note(line.Line, "not run: it does not run llc")
		}
		for _, p := range pipelines {
			found, err := p.llcRuns(func(text string) { s.note(line.Line, text) })
			if err != nil {
				return err
			}
			runs = append(runs, found...)
		}
	}
	// Nothing tells which way a condition goes, so the way that loses the target must not choose the host.
	conditionalTarget := len(variants) > 1 && slices.ContainsFunc(runs, llcRun.namesTarget)
	for _, run := range runs {
		hasTarget := run.namesTarget() || s.file.Triple != ""
		switch {
		case conditionalTarget && !hasTarget:
			s.note(line.Line, "the case of its %if that names no target is not run")
		case run.madeBy != "" && !hasTarget:
			s.note(line.Line, "not run: llc compiles the output of "+run.madeBy+", whose target is not known")
		default:
			s.addRun(line.Line, run)
		}
	}
	return nil
}

func (s *Script) addRun(line int, run llcRun) {
	list := &s.Commands
	switch {
	case run.mustFail:
		list = &s.Failing
		s.note(line, "not run: llc is meant to fail there")
	case run.madeBy != "":
		s.note(line, run.madeBy+" is not run: llc gets the file as it is")
	}
	i := slices.IndexFunc(*list, func(c Command) bool { return slices.Equal(c.Flags, run.flags) })
	if i < 0 {
		i, *list = len(*list), append(*list, Command{Line: line, Flags: run.flags})
	}
	for _, flag := range run.dropped {
		if c := &(*list)[i]; !slices.Contains(c.Dropped, flag) {
			c.Dropped = append(c.Dropped, flag)
		}
	}
}

var plainWord = regexp.MustCompile(`^[\w=,.+/:-]+$`)

// RunLine returns the comment, without a newline, that makes lit run llc with flags on its file.
func RunLine(flags []string) string {
	words := []string{"; RUN: llc"}
	for _, flag := range flags {
		if !plainWord.MatchString(flag) {
			flag = "'" + strings.NewReplacer("'", `'\''`, "%", "%%", "\n", " ", "\r", " ").Replace(flag) + "'"
		}
		words = append(words, flag)
	}
	return strings.Join(append(words, "< %s"), " ")
}
