package lit

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/memfuzz/memfuzz/ir"
)

const (
	maxLineLength = 64 << 10 // with continuations and substitutions
	maxLines      = 10_000
)

var (
	directive    = regexp.MustCompile(`(?:^|[^\w-])(RUN:|REDEFINE:|DEFINE:|END\.$)(.*)`)
	substitution = regexp.MustCompile(`%\{[\w:-]+\}`)
	// misspelt matches what was meant for a RUN line, and is none to lit: "RUN llc", "Run : llc".
	misspelt = regexp.MustCompile(`^[; ]*(?i:run) *[:;：]? *%?llc\S* +[-<%]`)
)

// plainSpaces turns every kind of space into the usual one, as lit splits words at any of them.
// Text from a browser often has no-break spaces.
func plainSpaces(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text))
}

// runLines joins continued lines, and applies the file's own substitutions.
// It also returns the numbers of the lines that are misspelt.
func runLines(file *ir.File) (lines []ir.Comment, misspeltLines []int, err error) {
	var line ir.Comment // Line is 0 unless it is being continued
	defined := map[string]string{}
	for _, comment := range file.Comments {
		comment.Text = plainSpaces(comment.Text)
		match := directive.FindStringSubmatch(comment.Text)
		if match == nil {
			if misspelt.MatchString(comment.Text) {
				misspeltLines = append(misspeltLines, comment.Line)
			}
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
			return nil, nil, fmt.Errorf("%s:%d: a file may have %d RUN lines of %d bytes",
				file.Name, line.Line, maxLines, maxLineLength)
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
		return nil, nil, fmt.Errorf("%s:%d: this RUN line ends with a backslash, but none continues it",
			file.Name, line.Line)
	}
	return lines, misspeltLines, nil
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
