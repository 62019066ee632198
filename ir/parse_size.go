package ir

import "strings"

// checkSize refuses a file that has too many values before anything is built for them.
func (p *parser) checkSize() {
	const shortestValue = len("i1,")
	if len(p.src) < shortestValue*maxValues {
		return
	}
	values, inFunction := 0, false
	for p.seek(0); p.tok.kind != endOfFile; {
		at := p.tok.start
		switch t := p.next(); {
		case t.kind == wordToken && t.text == "define":
			values += p.countParameters()
			inFunction = true
		case t.kind == globalToken && p.is("="):
			inFunction = false
		case t.kind == wordToken && t.text == "atomicrmw":
			p.accept("volatile")
			p.next() // its operation, such as add
			values++
		case t.kind == wordToken && inFunction && isOpcode(t.text) && !strings.HasSuffix(t.text, "tail"):
			values++
		}
		if values > maxValues {
			fail(at, "the file has more than %d instructions and parameters; split it", maxValues)
		}
	}
}

func isOpcode(word string) bool {
	_, found := opcodes[word]
	return found
}

// countParameters passes the head of a function, up to the end of its parameters.
func (p *parser) countParameters() (count int) {
	for p.tok.kind != endOfFile && p.tok.kind != globalToken {
		p.next()
	}
	p.next()
	if !p.accept("(") {
		return 0
	}
	for p.tok.kind != endOfFile && !p.is(")") {
		if count == 0 || p.is(",") {
			count++
		}
		p.skipItem()
	}
	return count
}
