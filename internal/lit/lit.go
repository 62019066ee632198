// Package lit reads and writes the RUN lines with which LLVM's tests give llc and opt their flags.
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

// The tools whose RUN lines are read.
const (
	LLC = "llc"
	Opt = "opt"
)

// Command is one run of a tool.
type Command struct {
	Tool string
	Line int
	// Flags and Dropped are as sanitize returns them.
	Flags, Dropped []string
}

// Script is what a file's RUN lines ask for.
type Script struct {
	// Commands give the file to a tool; Failing are those that are meant to fail, as in "not llc".
	// Commands with the same flags count as one.
	Commands, Failing []Command
	// Notes name the lines that were understood, and are not followed in whole or in part, and say why.
	Notes []string
	// Problems name the lines that were not understood.
	Problems []error
	// Tools are those that the lines run, whether or not the lines are followed.
	Tools []string

	file   *ir.File
	wanted []string // the tools whose lines are read
}

// IsEmpty reports whether the file has no RUN line of any kind.
func (s *Script) IsEmpty() bool {
	return len(s.Commands)+len(s.Failing)+len(s.Notes)+len(s.Problems) == 0
}

// Read returns all the commands of a file's RUN lines, whether or not they are meant to fail.
func Read(file *ir.File) ([]Command, error) {
	s := Parse(file)
	commands := slices.Concat(s.Commands, s.Failing)
	slices.SortStableFunc(commands, func(a, b Command) int { return a.Line - b.Line })
	return commands, errors.Join(s.Problems...)
}

// Parse reads a file's RUN lines. One that is not understood does not affect the others.
func Parse(file *ir.File) *Script { return ParseFor(file, LLC, Opt) }

// ParseFor is Parse for some of the tools. It passes over the commands of the others in silence.
func ParseFor(file *ir.File, tools ...string) *Script {
	s := &Script{file: file, wanted: tools}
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
	if s.IsEmpty() && len(s.Tools) == 0 && len(lines) > 0 {
		s.note(lines[0].Line, "not run: no RUN line runs llc or opt")
	}
	return s
}

func (s *Script) note(line int, text string) {
	text = fmt.Sprintf("%s:%d: %s", s.file.Name, line, text)
	if !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

// FlagsOf returns the flags of each command that runs a tool.
func (s *Script) FlagsOf(tool string) (sets [][]string) {
	for _, c := range s.Commands {
		if c.Tool == tool {
			sets = append(sets, c.Flags)
		}
	}
	return sets
}

func (s *Script) mentionsWantedTool(text string) bool {
	return slices.ContainsFunc(s.wanted, func(tool string) bool { return strings.Contains(text, tool) })
}

func (s *Script) addLine(line ir.Comment) error {
	variants, err := expandConditions(line.Text)
	if err != nil {
		return err
	}
	var runs []toolRun
	for _, text := range variants {
		pipelines, err := splitPipelines(text)
		if err != nil && s.mentionsWantedTool(text) {
			return err
		} else if err != nil {
			s.note(line.Line, "not run: it does not run "+strings.Join(s.wanted, " or "))
		}
		for _, p := range pipelines {
			found, err := s.runsOf(p, line.Line)
			if err != nil {
				return err
			}
			runs = append(runs, found...)
		}
	}
	// Nothing tells which way a condition goes, so the way that loses the target must not choose the host.
	conditionalTarget := len(variants) > 1 && slices.ContainsFunc(runs, toolRun.namesTarget)
	for _, run := range runs {
		hasTarget := run.namesTarget() || s.file.Triple != "" || run.tool == Opt // which needs none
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

func (s *Script) addRun(line int, run toolRun) {
	list := &s.Commands
	switch {
	case run.mustFail:
		list = &s.Failing
		s.note(line, "not run: "+run.tool+" is meant to fail there")
	case run.madeBy != "":
		s.note(line, run.madeBy+" is not run: "+run.tool+" gets the file as it is")
	}
	i := slices.IndexFunc(*list, func(c Command) bool { return c.Tool == run.tool && slices.Equal(c.Flags, run.flags) })
	if i < 0 {
		i, *list = len(*list), append(*list, Command{Tool: run.tool, Line: line, Flags: run.flags})
	}
	for _, flag := range run.dropped {
		if c := &(*list)[i]; !slices.Contains(c.Dropped, flag) {
			c.Dropped = append(c.Dropped, flag)
		}
	}
}

var plainWord = regexp.MustCompile(`^[\w=,.+/:-]+$`)

// RunLine is RunLineFor llc.
func RunLine(flags []string) string { return RunLineFor(LLC, flags) }

// RunLineFor returns the comment, without a newline, that makes lit run a tool with flags on its file.
func RunLineFor(tool string, flags []string) string {
	words := []string{"; RUN:", tool}
	for _, flag := range flags {
		if !plainWord.MatchString(flag) {
			flag = "'" + strings.NewReplacer("'", `'\''`, "%", "%%", "\n", " ", "\r", " ").Replace(flag) + "'"
		}
		words = append(words, flag)
	}
	return strings.Join(append(words, "< %s"), " ")
}
