package campaign

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// skipPanic is the reason under which a function that memfuzz panicked on is counted.
const skipPanic = "memfuzz itself failed on it"

// guard calls work, and returns its panic as an error.
func guard(work func()) (fault error) {
	defer func() {
		if value := recover(); value != nil {
			fault = fmt.Errorf("memfuzz panicked, which is a bug of its own: %v%s", value, panicSite())
		}
	}()
	work()
	return nil
}

// panicSite says where a panic began. It is called by the deferred function that recovers.
func panicSite() string {
	const ownFrames = 3 // Callers, this function, and the deferred one
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" (in %s, %s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
		if !more {
			return ""
		}
	}
}

// checkGuarded is s.Check, in which a panic costs only the case that causes it.
// That case is skipped, and its position is given to lost.
func checkGuarded(
	ctx context.Context, s triage.Subject, cases []ir.Case, lost func(i int, fault error),
) (verdicts []oracle.Verdict, err error) {
	if len(cases) == 0 {
		return nil, nil
	}
	fault := guard(func() { verdicts, err = s.Check(ctx, cases) })
	if fault == nil {
		return verdicts, err
	}
	if len(cases) == 1 {
		lost(0, fault)
		return []oracle.Verdict{{Skip: skipPanic}}, nil
	}
	half := len(cases) / 2
	first, err := checkGuarded(ctx, s, cases[:half], lost)
	if err != nil {
		return nil, err
	}
	second, err := checkGuarded(ctx, s, cases[half:], func(i int, fault error) { lost(half+i, fault) })
	if err != nil {
		return nil, err
	}
	return append(first, second...), nil
}

// Parse is ir.Parse, in which a panic costs only the function whose body causes it, and its callers.
// Those are skipped, and lost is told of each such body.
func Parse(name string, text []byte, lost func(fault error)) (*ir.File, error) {
	return guardedParser{ir.Parse, name, text}.parseAll(lost)
}

type guardedParser struct {
	parse func(name string, text []byte) (*ir.File, error)
	name  string
	text  []byte
}

// A body is the lines between a function's braces.
type body struct {
	function   string
	line       int // of the definition
	start, end int
}

var definition = regexp.MustCompile(`(?ms)^[ \t]*define\b[^\n@]*@("[^"\n]*"|[^\s(]+)[^\n]*\n(.+?)^[ \t]*\}`)

func (p guardedParser) parseAll(lost func(error)) (*ir.File, error) {
	var file *ir.File
	var err error
	if guard(func() { file, err = p.parse(p.name, p.text) }) == nil {
		return file, err
	}
	bodies := p.bodies()
	if fault := guard(func() { _, _ = p.parse(p.name, p.without(bodies)) }); fault != nil {
		return nil, fmt.Errorf("%s: %w", p.name, fault)
	}
	culprits := p.culprits(bodies, 0, len(bodies), lost)
	if fault := guard(func() { file, err = p.parse(p.name, p.without(culprits)) }); fault != nil {
		return nil, fmt.Errorf("%s: %w", p.name, fault)
	}
	if err != nil {
		return nil, err
	}
	skipUsers(file, culprits)
	return file, nil
}

func (p guardedParser) bodies() (bodies []body) {
	line, counted := 1, 0
	for _, match := range definition.FindAllSubmatchIndex(p.text, -1) {
		line += bytes.Count(p.text[counted:match[0]], []byte("\n"))
		counted = match[0]
		bodies = append(bodies, body{strings.Trim(string(p.text[match[2]:match[3]]), `"`), line, match[4], match[5]})
	}
	return bodies
}

// culprits returns those of bodies[from:to] on which the parser panics.
func (p guardedParser) culprits(bodies []body, from, to int, lost func(error)) []body {
	fault := guard(func() { _, _ = p.parse(p.name, p.without(slices.Concat(bodies[:from], bodies[to:]))) })
	switch {
	case fault == nil:
		return nil
	case to-from == 1:
		lost(fmt.Errorf("%s:%d: @%s: %w", p.name, bodies[from].line, bodies[from].function, fault))
		return bodies[from:to]
	}
	half := (from + to) / 2
	return slices.Concat(p.culprits(bodies, from, half, lost), p.culprits(bodies, half, to, lost))
}

// without returns the text with a stub in place of each of the bodies. Other lines keep their numbers.
func (p guardedParser) without(bodies []body) (text []byte) {
	copied := 0
	for _, b := range bodies {
		lines := bytes.Count(p.text[b.start:b.end], []byte("\n"))
		text = append(text, p.text[copied:b.start]...)
		text = append(text, "unreachable"+strings.Repeat("\n", lines)...)
		copied = b.end
	}
	return append(text, p.text[copied:]...)
}

// skipUsers skips the functions that are stubs, or call one.
func skipUsers(file *ir.File, stubs []body) {
	isStub := func(f *ir.Func) bool {
		return slices.ContainsFunc(stubs, func(b body) bool { return b.line == f.Line })
	}
	var kept []ir.Case
	for _, c := range file.Cases {
		if used, _ := c.Func.Uses(); slices.ContainsFunc(used, isStub) {
			file.Skipped = append(file.Skipped, ir.Skipped{Name: c.Func.Name, Line: c.Func.Line, Reason: skipPanic})
		} else {
			kept = append(kept, c)
		}
	}
	file.Cases = kept
}
