package lit

import (
	"errors"
	"strings"
)

// A pipeline is commands that each read the output of the one before.
type pipeline []shellCommand

// shellCommand is a program with its arguments.
type shellCommand struct {
	words []string
	input string // the file after <
}

// splitter cuts a line into commands and words as a shell does, but expands nothing.
type splitter struct {
	pipelines []pipeline
	pipeline  pipeline
	command   shellCommand
	word      []byte
	inWord    bool
	// redirection is '<' or '>' if the next word names a file, and is no argument.
	redirection byte
}

// splitPipelines returns the pipelines of a line.
func splitPipelines(line string) ([]pipeline, error) {
	var s splitter
	depth := 0 // of subshells
	for i := 0; i < len(line); i++ {
		switch c, rest := line[i], line[i+1:]; {
		case c == '\'' || c == '"':
			length, closed := s.quoted(c, rest)
			if !closed {
				return nil, errors.New("a quotation mark is never closed")
			}
			i += length
		case c == '\\' && rest != "":
			s.add(rest[0])
			i++
		case c == ' ' || c == '\t':
			s.endWord()
		case c == '<' || c == '>' || c == '&' && (s.redirection != 0 && !s.inWord || strings.HasPrefix(rest, ">")):
			s.redirect(c)
		case c == '|' && !strings.HasPrefix(rest, "|"):
			s.endCommand()
			if strings.HasPrefix(rest, "&") { // standard error goes into the pipe too
				i++
			}
		case c == '|' || c == '&' || c == ';':
			s.endPipeline()
		case c == '(' && !s.inWord && len(s.command.words) == 0:
			depth++
		case c == ')' && depth > 0:
			s.endWord()
			depth--
		case c == '#' && !s.inWord:
			i = len(line)
		default:
			s.add(c)
		}
	}
	s.endPipeline()
	return s.pipelines, nil
}

func (s *splitter) add(c byte) { s.word, s.inWord = append(s.word, c), true }

// quoted adds the text up to the closing quote, and returns its length with that quote.
func (s *splitter) quoted(quote byte, text string) (length int, closed bool) {
	s.inWord = true
	for i := 0; i < len(text); i++ {
		if text[i] == quote {
			return i + 1, true
		}
		if quote == '"' && (strings.HasPrefix(text[i:], `\"`) || strings.HasPrefix(text[i:], `\\`)) {
			i++
		}
		s.add(text[i])
	}
	return 0, false
}

func (s *splitter) redirect(operator byte) {
	if isDescriptor := len(s.word) == 1 && s.word[0]-'0' < 10; isDescriptor {
		s.word, s.inWord = nil, false
	}
	s.endWord()
	s.redirection = operator
}

func (s *splitter) endWord() {
	if !s.inWord {
		return
	}
	switch s.redirection {
	case 0:
		s.command.words = append(s.command.words, string(s.word))
	case '<':
		s.command.input = string(s.word)
	}
	s.word, s.inWord, s.redirection = nil, false, 0
}

func (s *splitter) endCommand() {
	s.endWord()
	if len(s.command.words) > 0 {
		s.pipeline = append(s.pipeline, s.command)
	}
	s.command, s.redirection = shellCommand{}, 0
}

func (s *splitter) endPipeline() {
	s.endCommand()
	if len(s.pipeline) > 0 {
		s.pipelines = append(s.pipelines, s.pipeline)
	}
	s.pipeline = nil
}
