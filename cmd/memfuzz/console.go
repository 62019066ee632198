package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"
)

// console writes progress and messages. On a terminal it keeps a status line below them.
type console struct {
	out      *output
	terminal bool

	mu     sync.Mutex
	status string
}

func newConsole(out *output) *console { return &console{out: out, terminal: isTerminal(out)} }

const eraseLine = "\r\x1b[K"

// say prints a message, which may hold text from users' files and from llc.
func (c *console) say(text string) { c.print(printable(text)) }

func (c *console) print(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status != "" {
		fmt.Fprint(c.out, eraseLine)
	}
	fmt.Fprintf(c.out, "%s\n%s", text, c.status)
}

func (c *console) problem(err error) { c.labelled("error", red, err.Error()) }

func (c *console) note(text string) { c.labelled("note", yellow, text) }

func (c *console) labelled(label string, with colour, text string) {
	c.print(paint(c.out, with, label+":") + " " + printable(text))
}

// setStatus redraws the status line; "" removes it.
func (c *console) setStatus(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if width, _, err := term.GetSize(int(c.out.file.Fd())); err == nil && width > 1 && len(text) >= width {
		text = text[:width-1] // a line that wraps cannot be erased
	}
	c.status = text
	fmt.Fprint(c.out, eraseLine+text)
}

type colour string

const (
	red    colour = "1;31"
	yellow colour = "33"
)

// paint colours text if w is a terminal and the user has not declined colour.
func paint(w io.Writer, with colour, text string) string {
	if !isTerminal(w) || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// printable replaces the control characters with which foreign text could drive a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// oneLine is printable for output that scripts read line by line: a quoted name may hold a newline.
func oneLine(text string) string { return printable(strings.ReplaceAll(text, "\n", `\n`)) }
