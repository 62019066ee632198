package ir

import (
	"bytes"
	"encoding/hex"
)

// inputKeyword starts a comment that records an input:
//
//	; INPUT @f: %p=m0+16 %x=0x5 %v=0x1,0x2 m0=80..9f,00*16,c0ffee
const inputKeyword = "INPUT"

// String returns c's function as a module in the newest spelling, with its inputs as comments.
// A lifetime marker keeps the size that it was read with, since an older release may fail only with that.
func (c Case) String() string {
	p := printer{release: defaultRelease, sizesLifetimes: statesLifetimeSize(c.Func)}
	return string(p.cases(c))
}

func (p *printer) input(f *Func, in Input) {
	p.text("; " + inputKeyword + " ")
	p.symbol(p.funcNames[f])
	p.text(":")
	for i, param := range f.Params[:min(len(f.Params), len(in.Args))] {
		p.text(" ")
		p.local(p.locals.values[param.id])
		p.text("=")
		for k, word := range in.Args[i] {
			p.wordIf(k > 0, ",")
			if object, offset, ok := in.Locate(word.Lo); ok && word.Hi == 0 && param.Type.Holds(Type.IsPtr) {
				p.buf = appendInt(append(appendInt(append(p.buf, 'm'), object), '+'), offset)
			} else {
				p.text(word.String())
			}
		}
	}
	for i, object := range in.Objects {
		p.buf = appendObject(append(appendInt(append(p.buf, " m"...), i), '='), object)
	}
	printedNames := map[string]string{}
	if len(in.Globals) > 0 {
		_, globals := f.Uses()
		for _, g := range globals {
			printedNames[g.Name] = p.globalNames[g]
		}
	}
	for _, part := range in.Globals {
		if name, isUsed := printedNames[part.Name]; isUsed {
			p.text(" ")
			p.symbol(name)
			p.buf = appendObject(append(appendInt(append(p.buf, '+'), part.Offset), '='), part.Bytes)
		}
	}
	for i, reply := range in.Replies {
		if reply = bytes.TrimRight(reply, "\x00"); len(reply) > 0 {
			p.buf = appendObject(append(appendInt(append(p.buf, " r"...), i), '='), reply)
		}
	}
	p.text("\n")
}

// appendObject spells bytes in hexadecimal, and shortens long runs of equal or rising ones.
func appendObject(buf, object []byte) []byte {
	const shortestRun = 8
	inPlain := false
	for i := 0; i < len(object); {
		equal, rising := runLength(object[i:], 0), runLength(object[i:], 1)
		isRun := max(equal, rising) >= shortestRun
		if i > 0 && (isRun || !inPlain) {
			buf = append(buf, ',')
		}
		buf, inPlain = hex.AppendEncode(buf, object[i:i+1]), !isRun
		switch {
		case !isRun:
			i++
		case equal > rising:
			buf, i = appendInt(append(buf, '*'), equal), i+equal
		default:
			buf, i = hex.AppendEncode(append(buf, ".."...), object[i+rising-1:i+rising]), i+rising
		}
	}
	return buf
}

// runLength counts the leading bytes of which each exceeds the one before by step.
func runLength(bytes []byte, step int) int {
	n := 1
	for n < len(bytes) && int(bytes[n]) == int(bytes[n-1])+step {
		n++
	}
	return n
}
