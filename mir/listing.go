package mir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// File is the text of a MIR file, cut into its documents.
type File struct {
	// IR is the module that llc had after its IR passes, to which the functions refer. It may be empty.
	IR       string
	Listings []*Listing
}

// Listing is the text of one machine function. Its Parse method reads generic machine IR, and its
// Selection method what remains readable once instructions are selected.
type Listing struct {
	Name string

	// sections holds the entries of each list, such as "stack", on one line each.
	sections map[string][]string
	body     string
	bodyLine int // the file's line before the body
}

// Split reads the structure of what llc prints for -stop-after, or Func.String prints.
// That is a narrow subset of YAML, which has each key at the start of a line.
func Split(text string) (*File, error) {
	file, line := &File{}, 1
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for strings.TrimSpace(text) != "" {
		document, rest, closed := strings.Cut(text, "\n...\n")
		start := strings.Index(document, "---")
		if !closed || start < 0 {
			return nil, fmt.Errorf("line %d: expected a document that --- opens and ... closes", line)
		}
		if module, isIR := strings.CutPrefix(document[start:], "--- |\n"); isIR {
			file.IR = module + "\n"
		} else {
			listing := splitListing(document, line)
			if listing.Name == "" {
				return nil, fmt.Errorf("line %d: a machine function has no name", line)
			}
			file.Listings = append(file.Listings, listing)
		}
		text, line = rest, line+strings.Count(document, "\n")+2
	}
	return file, nil
}

func splitListing(document string, line int) *Listing {
	l := &Listing{sections: map[string][]string{}}
	var key, value, text string
	for ; document != ""; line++ {
		text, document, _ = strings.Cut(document, "\n")
		if strings.HasPrefix(text, " ") {
			l.addToSection(key, strings.TrimSpace(text))
			continue
		}
		switch key, value, _ = strings.Cut(text, ":"); key {
		case "name":
			l.Name = unquoteYAML(strings.TrimSpace(value))
		case "body":
			l.body, l.bodyLine = document, line
			return l
		}
	}
	return l
}

func (l *Listing) addToSection(key, text string) {
	if key == "registers" {
		return // long, and the body repeats it
	}
	entries := l.sections[key]
	if entry, isNew := strings.CutPrefix(text, "- "); isNew {
		l.sections[key] = append(entries, strings.TrimPrefix(strings.TrimSuffix(entry, "}"), "{"))
	} else if n := len(entries); n > 0 {
		entries[n-1] += ", " + strings.TrimSuffix(text, "}")
	}
}

// field returns the value of a key in an entry of a section.
func field(entry, key string) string {
	for _, pair := range splitOutside(entry, ',') {
		if k, value, _ := strings.Cut(pair, ":"); k == key {
			return unquoteYAML(strings.TrimSpace(value))
		}
	}
	return ""
}

func unquoteYAML(text string) string {
	if len(text) >= 2 && text[0] == '\'' {
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'")
	}
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	return text
}

// splitOutside cuts text at each separator that no brackets or quotes enclose, and trims the pieces.
func splitOutside(text string, separator byte) []string {
	pieces := make([]string, 0, 4)
	var quote byte
	depth, start := 0, 0
	for i := 0; i <= len(text); i++ {
		if i == len(text) || text[i] == separator && depth == 0 && quote == 0 {
			if piece := strings.TrimSpace(text[start:i]); piece != "" {
				pieces = append(pieces, piece)
			}
			start = i + 1
			continue
		}
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'', c == '`':
			quote = c
		case c == '(', c == '<':
			depth++
		case c == ')', c == '>':
			depth--
		}
	}
	return pieces
}

// unquoteName is the inverse of quoteName.
func unquoteName(text string) string {
	if len(text) < 2 || text[0] != '"' {
		return text
	}
	var name []byte
	for text = text[1 : len(text)-1]; text != ""; text = text[1:] {
		c := text[0]
		if strings.HasPrefix(text, `\\`) {
			text = text[1:]
		} else if code, err := strconv.ParseUint(text[1:min(3, len(text))], 16, 8); c == '\\' && len(text) > 2 && err == nil {
			c, text = byte(code), text[2:]
		}
		name = append(name, c)
	}
	return string(name)
}

// scope resolves the names that a listing uses for things outside its body.
type scope struct {
	values  map[string]*ir.Value
	globals map[string]*ir.Global
	frame   []Slot
	slots   map[int]int // from a stack object's id to its place in frame
}

func (l *Listing) scope(source *ir.Func) (*scope, error) {
	s := &scope{values: map[string]*ir.Value{}, globals: map[string]*ir.Global{}, slots: map[int]int{}}
	for _, p := range source.Params {
		s.values[valueName(p)] = p
	}
	for v := range source.Instrs() {
		if v.Type.IsPtr() {
			s.values[valueName(v)] = v
		}
	}
	_, globals := source.Uses()
	for _, g := range globals {
		s.globals[g.Name] = g
	}
	for _, entry := range l.sections["stack"] {
		id, idErr := strconv.Atoi(field(entry, "id"))
		align, alignErr := strconv.Atoi(field(entry, "alignment"))
		if idErr != nil || alignErr != nil || !isPowerOfTwo(align) {
			return nil, fmt.Errorf("stack object {%s} needs an id, and an alignment that is a power of two", entry)
		}
		// A slot of variable size has none here.
		size, _ := strconv.ParseUint(field(entry, "size"), 10, 31)
		s.slots[id] = len(s.frame)
		s.frame = append(s.frame, Slot{Size: int(size), Align: align, Alloca: s.values[field(entry, "name")]})
	}
	return s, nil
}

// slot returns the place in the frame of an operand such as %stack.0.buf.
func (s *scope) slot(operand string) (index int, ok bool) {
	rest, isSlot := strings.CutPrefix(operand, "%stack.")
	id, _, _ := strings.Cut(rest, ".")
	n, err := strconv.Atoi(id)
	index, ok = s.slots[n]
	return index, ok && isSlot && err == nil
}
