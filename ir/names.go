package ir

import (
	"strconv"
	"strings"
)

// namespace hands out names that differ from each other.
type namespace struct {
	taken  map[string]bool
	serial int
	// hasSerials tells whether a taken name could be one that nextSerial makes.
	hasSerials bool
}

// claim returns name, with a suffix if it is taken.
func (n *namespace) claim(name string) string {
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	unique := name
	for n.taken[unique] {
		n.serial++
		unique = name + "." + strconv.Itoa(n.serial)
	}
	n.taken[unique] = true
	n.hasSerials = n.hasSerials || unique[0] == 'v' && isNumber(unique[1:])
	return unique
}

// nextSerial returns a number N for which the name vN is free.
func (n *namespace) nextSerial() int {
	n.serial++
	for n.hasSerials && n.taken["v"+strconv.Itoa(n.serial)] {
		n.serial++
	}
	return n.serial
}

// local is the name of a value or block: its text, or else v and a serial number.
type local struct {
	text   string
	serial int
}

func (l local) appendTo(buf []byte) []byte {
	if l.text == "" {
		return appendInt(append(buf, 'v'), l.serial)
	}
	return appendName(buf, l.text)
}

// locals names the values and blocks of one function.
type locals struct {
	namespace
	values []local // by ID
	blocks map[*Block]local
}

// assign names everything in f. Names that were given come first, so that they are kept.
func (l *locals) assign(f *Func) {
	clear(l.taken)
	clear(l.blocks)
	l.serial, l.hasSerials = 0, false
	l.values = append(l.values[:0], make([]local, f.numValues)...)
	for _, v := range f.Params {
		l.values[v.id] = l.given(v.Name)
	}
	for v := range f.Instrs() {
		l.values[v.id] = l.given(v.Name)
	}
	if len(f.Blocks) > 1 {
		l.assignBlocks(f)
	}
	for _, v := range f.Params {
		l.complete(v)
	}
	for v := range f.Instrs() {
		l.complete(v)
	}
}

// given claims a name. A bare number gets a prefix, since LLVM wants those in sequence.
func (l *locals) given(name string) local {
	switch {
	case name == "":
		return local{}
	case isNumber(name):
		name = "v" + name
	}
	return local{text: l.claim(name)}
}

func (l *locals) complete(v *Value) {
	if v.Name == "" && v.Type != Void {
		l.values[v.id] = l.fresh()
	}
}

func (l *locals) fresh() local { return local{serial: l.nextSerial()} }

func (l *locals) assignBlocks(f *Func) {
	if l.blocks == nil {
		l.blocks = map[*Block]local{}
	}
	for i, b := range f.Blocks {
		name := b.Name
		if name == "" {
			name = strconv.Itoa(i)
		}
		if isNumber(name) {
			name = "bb" + name
		}
		l.blocks[b] = local{text: l.claim(name)}
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isNameByte(c byte) bool {
	return (c|0x20)-'a' < 26 || isDigit(c) || c == '.' || c == '_' || c == '-' || c == '$'
}

func isNumber(s string) bool { return s != "" && strings.TrimLeft(s, "0123456789") == "" }

// appendName spells the name of a value or symbol, in quotes if it needs them.
func appendName(buf []byte, name string) []byte {
	plain := name != "" && !isDigit(name[0]) && name[0] != '-'
	for i := 0; plain && i < len(name); i++ {
		plain = isNameByte(name[i])
	}
	if plain {
		return append(buf, name...)
	}
	return appendQuoted(buf, name)
}

func appendQuoted(buf []byte, text string) []byte {
	buf = append(buf, '"')
	for i := range len(text) {
		buf = appendEscaped(buf, text[i])
	}
	return append(buf, '"')
}

func appendEscaped(buf []byte, c byte) []byte {
	if c < ' ' || c > '~' || c == '"' || c == '\\' {
		return appendHex(append(buf, '\\'), uint64(c), 2)
	}
	return append(buf, c)
}

func appendHex(buf []byte, x uint64, digits int) []byte {
	for i := digits - 1; i >= 0; i-- {
		buf = append(buf, "0123456789ABCDEF"[x>>(4*i)&15])
	}
	return buf
}
