package ir

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile     tokenKind = iota
	punctuation             // one character
	wordToken               // a keyword, a type or a number
	stringToken             // "text"
	labelToken              // name:
	localToken              // %name
	globalToken             // @name
	metadataToken           // !name; a ! before a brace or a string is punctuation
	hashToken               // #0, #dbg_value
	otherName               // $comdat, ^summary
)

type token struct {
	kind tokenKind
	// text is a name without its sigil, or a string without its quotes; escapes are decoded.
	text       string
	start, end int
	startsLine bool
}

// lexer reads tokens on demand, so that the parser can come back to any offset.
type lexer struct {
	src string
	tok token
	// onComment, if set, is given each comment's offset and text.
	onComment func(at int, text string)
}

// seek makes the first token at or after an offset the current one.
func (l *lexer) seek(offset int) {
	l.tok.end = offset
	l.next()
}

// next moves on, and returns the token that was current.
func (l *lexer) next() token {
	previous := l.tok
	start, startsLine := l.skipSpace(previous.end)
	l.tok = l.scan(start)
	l.tok.startsLine = startsLine
	return previous
}

func (l *lexer) skipSpace(i int) (end int, newLine bool) {
	for ; i < len(l.src); i++ {
		switch l.src[i] {
		case ' ', '\t', '\f', '\v':
		case '\n':
			newLine = true
		case ';':
			text, _, _ := strings.Cut(l.src[i+1:], "\n")
			if l.onComment != nil {
				l.onComment(i, text)
			}
			i += len(text)
		case '/':
			length := strings.Index(l.src[i+1:], "*/")
			if length < 1 || l.src[i+1] != '*' {
				return i, newLine
			}
			i += length + 2
		default:
			return i, newLine
		}
	}
	return i, newLine
}

var sigils = [256]tokenKind{'%': localToken, '@': globalToken, '!': metadataToken, '#': hashToken, '$': otherName, '^': otherName}

func (l *lexer) scan(start int) token {
	if start == len(l.src) {
		return token{kind: endOfFile, start: start, end: start}
	}
	c := l.src[start]
	t := token{kind: sigils[c], start: start}
	switch {
	case strings.IndexByte("=,*()[]{}<>|:", c) >= 0, c == '!' && l.nameEnd(start+1) == start+1:
		return token{kind: punctuation, text: l.src[start : start+1], start: start, end: start + 1}
	case c == '"':
		t.kind = stringToken
		t.text, t.end = l.quoted(start)
	case t.kind != 0 && strings.HasPrefix(l.src[start+1:], `"`):
		t.text, t.end = l.quoted(start + 1)
	case t.kind != 0:
		t.end = l.nameEnd(start + 1)
		t.text = l.src[start+1 : t.end]
	case isNameByte(c) || c == '+':
		t.kind, t.end = wordToken, l.wordEnd(start)
		t.text = l.src[start:t.end]
	default:
		r, _ := utf8.DecodeRuneInString(l.src[start:])
		fail(start, "unexpected character %+q", r)
	}
	if t.text == "" && t.kind != stringToken {
		fail(start, "expected a name after %c", c)
	}
	if (t.kind == wordToken || t.kind == stringToken || c == '$') && strings.HasPrefix(l.src[t.end:], ":") {
		if c == '$' {
			t.text = "$" + t.text
		}
		t.kind, t.end = labelToken, t.end+1
	}
	return t
}

func (l *lexer) nameEnd(i int) int {
	for i < len(l.src) && (isNameByte(l.src[i]) || l.src[i] == '\\') {
		i++
	}
	return i
}

// wordEnd also passes the sign of an exponent.
func (l *lexer) wordEnd(start int) int {
	end := l.nameEnd(start + 1)
	if end < len(l.src) && l.src[end] == '+' && strings.IndexByte("eEpP", l.src[end-1]) >= 0 {
		return l.nameEnd(end + 1)
	}
	return end
}

func (l *lexer) quoted(start int) (text string, end int) {
	text, _, closed := strings.Cut(l.src[start+1:], `"`)
	if !closed {
		fail(start, "this string is never closed")
	}
	return unescape(text), start + len(text) + 2
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	decoded := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if strings.HasPrefix(text[i:], `\\`) {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		decoded = append(decoded, c)
	}
	return string(decoded)
}

// is reports whether the current token is the given keyword or punctuation.
func (l *lexer) is(text string) bool {
	return l.tok.text == text && (l.tok.kind == wordToken || l.tok.kind == punctuation)
}

func (l *lexer) accept(text string) bool {
	found := l.is(text)
	if found {
		l.next()
	}
	return found
}

func (l *lexer) expect(text string) {
	if !l.accept(text) {
		l.failExpecting("'" + text + "'")
	}
}

// take consumes a token of the given kind; what describes it for the error.
func (l *lexer) take(kind tokenKind, what string) token {
	if l.tok.kind != kind {
		l.failExpecting(what)
	}
	return l.next()
}

func (l *lexer) peek() token {
	ahead := lexer{src: l.src, tok: l.tok}
	ahead.next()
	return ahead.tok
}

func (l *lexer) failExpecting(what string) {
	found := "the end of the file"
	if l.tok.kind != endOfFile {
		found = excerpt(l.src[l.tok.start:l.tok.end])
	}
	stop := &syntaxError{at: l.tok.start, cause: "expected " + what + ", found " + found}
	if l.tok.kind == wordToken && !isKnownWord(l.tok.text) {
		stop.unknownWord = found
	}
	panic(stop)
}

// excerpt quotes the start of a user's text for a message.
func excerpt(text string) string {
	const most = 60
	if len(text) > most {
		text = text[:most] + "..."
	}
	return strconv.Quote(text)
}

// number consumes an integer that is not negative.
func (l *lexer) number() int {
	n, err := strconv.ParseUint(l.tok.text, 10, 62)
	if err != nil || l.tok.kind != wordToken {
		l.failExpecting("a number")
	}
	l.next()
	return int(n)
}

func (l *lexer) parenthesizedNumber() int {
	l.expect("(")
	n := l.number()
	l.expect(")")
	return n
}

// list calls item for each of the comma-separated items before closer, which it consumes.
func (l *lexer) list(closer string, item func()) {
	for first := true; !l.accept(closer); first = false {
		if !first && !l.accept(",") {
			l.failExpecting("',' or '" + closer + "'")
		}
		item()
	}
}

// skipItem passes one token, or all from an opening bracket to the one that closes it.
func (l *lexer) skipItem() {
	var open []token
	for {
		t := l.tok
		switch {
		case len(open) > 0 && (t.kind == endOfFile || l.is("define")):
			fail(open[len(open)-1].start, "this '%s' is never closed", open[len(open)-1].text)
		case t.kind != punctuation:
		case strings.Contains("([{<", t.text):
			if open = append(open, t); len(open) > maxNesting {
				fail(t.start, nestedTooDeeply, maxNesting)
			}
		case strings.Contains(")]}>", t.text):
			if len(open) == 0 {
				fail(t.start, "this '%s' closes nothing", t.text)
			}
			if opener := open[len(open)-1]; strings.Index("([{<", opener.text) != strings.Index(")]}>", t.text) {
				fail(opener.start, "this '%s' is closed by a '%s'", opener.text, t.text)
			}
			open = open[:len(open)-1]
		}
		if l.next(); len(open) == 0 {
			return
		}
	}
}

// skipArguments passes a parenthesized list, if one follows.
func (l *lexer) skipArguments() {
	if l.is("(") {
		l.skipItem()
	}
}
