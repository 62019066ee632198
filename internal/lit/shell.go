package lit

import (
	"errors"
	"strings"
)

// splitter cuts a line into commands and words as a shell does, but expands nothing.
type splitter struct {
	commands [][]string
	words    []string
	word     []byte
	inWord   bool
	// redirecting tells that the next word names a file, and is no argument.
	redirecting bool
}

// splitCommands returns the words of each command in line, without redirections.
func splitCommands(line string) ([][]string, error) {
	var s splitter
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
		case c == '<' || c == '>' || c == '&' && (s.redirecting && !s.inWord || strings.HasPrefix(rest, ">")):
			s.redirect()
		case c == '|' || c == '&' || c == ';':
			s.endCommand()
		case !s.inWord && c == '%' && (strings.HasPrefix(rest, "{ ") || strings.HasPrefix(rest, "}")): // the body of an %if
			s.endCommand()
			i++
		default:
			s.add(c)
		}
	}
	s.endCommand()
	return s.commands, nil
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

func (s *splitter) redirect() {
	if isDescriptor := len(s.word) == 1 && s.word[0]-'0' < 10; isDescriptor {
		s.word, s.inWord = nil, false
	}
	s.endWord()
	s.redirecting = true
}

func (s *splitter) endWord() {
	if !s.inWord {
		return
	}
	if !s.redirecting {
		s.words = append(s.words, string(s.word))
	}
	s.word, s.inWord, s.redirecting = nil, false, false
}

func (s *splitter) endCommand() {
	s.endWord()
	s.commands, s.words, s.redirecting = append(s.commands, s.words), nil, false
}
