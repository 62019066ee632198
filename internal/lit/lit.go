// Package lit reads and writes the RUN lines with which LLVM's tests give llc its flags.
// A line is only data here: nothing in it is run, and only harmless flags come out of it.
package lit

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// Command is one run of llc.
type Command struct {
	Line int
	// Flags and Dropped are as sanitize returns them.
	Flags, Dropped []string
}

// Read returns the llc commands of a file's RUN lines. Those with the same flags count as one.
func Read(file *ir.File) ([]Command, error) {
	lines, err := runLines(file)
	if err != nil {
		return nil, err
	}
	var commands []Command
	index := map[string]int{}
	for _, line := range lines {
		pipeline, err := splitCommands(line.Text)
		if err != nil && strings.Contains(line.Text, "llc") {
			return nil, fmt.Errorf("%s:%d: RUN line: %w", file.Name, line.Line, err)
		}
		for _, words := range pipeline {
			args, isLLC := llcArguments(words)
			if !isLLC {
				continue
			}
			flags, dropped := sanitize(args)
			key := strings.Join(flags, " ")
			if _, seen := index[key]; !seen {
				index[key], commands = len(commands), append(commands, Command{Line: line.Line, Flags: flags})
			}
			commands[index[key]].Dropped = append(commands[index[key]].Dropped, dropped...)
		}
	}
	return commands, nil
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

const (
	maxLineLength = 64 << 10 // with continuations and substitutions
	maxLines      = 10_000
)

var (
	directive    = regexp.MustCompile(`(?:^|[^\w-])(RUN:|REDEFINE:|DEFINE:|END\.$)(.*)`)
	substitution = regexp.MustCompile(`%\{[\w:-]+\}`)
)

// runLines joins continued lines, and applies the file's own substitutions.
func runLines(file *ir.File) ([]ir.Comment, error) {
	var lines []ir.Comment
	var line ir.Comment // Line is 0 unless it is being continued
	defined := map[string]string{}
	for _, comment := range file.Comments {
		match := directive.FindStringSubmatch(comment.Text)
		if match == nil {
			continue
		}
		if match[1] == "END." {
			break
		}
		if line.Line == 0 {
			line.Line = comment.Line
		}
		text, isContinued := strings.CutSuffix(match[2], `\`)
		if line.Text += text; !isContinued && match[1] == "RUN:" {
			line.Text = substitute(line.Text, defined)
		}
		switch {
		case len(line.Text) > maxLineLength || len(lines) == maxLines:
			return nil, fmt.Errorf("%s:%d: a file may have %d RUN lines of %d bytes", file.Name, line.Line, maxLines, maxLineLength)
		case isContinued:
			continue
		case match[1] == "RUN:":
			lines = append(lines, line)
		default:
			name, value, _ := strings.Cut(line.Text, "=")
			defined[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
		line = ir.Comment{}
	}
	if line.Line != 0 {
		return nil, fmt.Errorf("%s:%d: this RUN line ends with a backslash, but none continues it", file.Name, line.Line)
	}
	return lines, nil
}

// substitute stops soon after the text has grown too long.
func substitute(text string, defined map[string]string) string {
	const deepest = 8
	size := len(text)
	for range deepest {
		text = substitution.ReplaceAllStringFunc(text, func(name string) string {
			value, ok := defined[name]
			if !ok || size > 2*deepest*maxLineLength {
				return name
			}
			size += len(value)
			return value
		})
	}
	return text
}

var llcName = regexp.MustCompile(`(^%?|/)llc(-\d+)?(\.exe)?$`)

// llcArguments returns what follows the program, if that is llc.
func llcArguments(words []string) (args []string, isLLC bool) {
	for i, word := range words {
		if llcName.MatchString(word) {
			return words[i+1:], true
		}
		if word != "not" && word != "--crash" && word != "env" && word != "!" && !strings.Contains(word, "=") {
			break
		}
	}
	return nil, false
}
