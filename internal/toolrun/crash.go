package toolrun

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/oracle"
)

// Report is what can be read from a tool that failed.
type Report struct {
	Result proc.Result
	// Rule is empty if this is no bug of the tool's. Then Message, if there is one, says why it refuses the program.
	Rule           oracle.Rule
	Message        string // the same for each program that meets the same bug
	Function, Pass string // empty if the tool does not say
	Log            string
	// OutOfMemory tells that the tool was refused memory. That is the machine's limit: a tool that takes
	// memory without end is stopped at a limit of our own.
	OutOfMemory bool
}

// Failure returns the failure of a report that has a Rule.
func (r Report) Failure() *oracle.Failure {
	return &oracle.Failure{Rule: r.Rule, Detail: r.Message, Pass: r.Pass, Log: r.Log}
}

var (
	runningPass = regexp.MustCompile(`Running pass ['"](.*)['"] on (?:function ['"]@?(.*)['"]|module)`)
	inFunction  = regexp.MustCompile(`(?i)(?:in function:?|- function:) +'?([\w.]+)`)
	// The machine verifier names the pass that it follows.
	verifiedAfter = regexp.MustCompile(`(?m)^# After (.*)`)
	noMemory      = regexp.MustCompile(`LLVM ERROR: out of memory|std::bad_alloc|(?i:cannot allocate memory)|failed to map segment`)
	// A frame of the stack dump, whose symbol the dynamic linker knows or does not.
	stackFrame = regexp.MustCompile(`(?m)^ *#?\d+ +\S+ +0x[0-9a-f]+ ?(.*)$`)

	// refusals are a tool's ways to turn down a program that it cannot read or does not claim to support.
	refusals = regexp.MustCompile(
		`(?m)(?:module\.ll:\d+:\d+: error: |error: .*in function [^:]*: |module\.ll'?: (?:error: )?)(.*)$|` +
			`^(.*)\n(?s:.*)input module (?:is broken|cannot be verified)`)

	// complaints are a tool's ways to fail, the most telling first.
	complaints = []*regexp.Regexp{
		regexp.MustCompile(`\*\*\* (Bad machine code: .*) \*\*\*`),
		regexp.MustCompile(`(Assertion .* failed)`),
		regexp.MustCompile(`(?m)^(.*)\nUNREACHABLE executed`),
		regexp.MustCompile(`(UNREACHABLE executed)`),
		regexp.MustCompile(`^(.*)\n(?s:.*)LLVM ERROR: Broken (?:function|module)`),
		regexp.MustCompile(`LLVM ERROR: (.*)`),
		regexp.MustCompile(`(?m)^(?:<unknown>:0: )?error: (?:<unknown>:0:0: )?(.*)`),
		regexp.MustCompile(`(?m)^(.*(?:double free|corrupted|invalid pointer|invalid size|stack smashing|terminate called).*)`),
	}

	// particulars rewrite a message without what depends on the program.
	particulars = []struct {
		pattern     *regexp.Regexp
		replacement string
	}{
		{regexp.MustCompile(` *\(?in function:? .*`), ""},
		{regexp.MustCompile(`^(Cannot select: ).*? = ([\w:]+).*`), "$1$2"},
		{regexp.MustCompile(`^(unable to \w+ instruction|cannot select): .*?\b(G_\w+).*`), "$1: $2"},
		{regexp.MustCompile(`^(unable to translate instruction: \w+).*`), "$1"},
		{regexp.MustCompile(`^(unable to lower \w+|Cannot emit physreg copy).*`), "$1"},
		{regexp.MustCompile(`0x[0-9a-fA-F]+|\b\d+\b`), "N"},
	}
)

// timeShown is the precision of a limit in a message.
const timeShown = 100 * time.Millisecond

// machineVerifier is the pass that -verify-machineinstrs adds after each of the others.
const machineVerifier = "Verify generated machine code"

// ReadFailure reads the result of a tool, such as "llc", that had a time limit for each function.
func ReadFailure(tool string, result proc.Result, limit time.Duration) Report {
	r := Report{Result: result, Log: cleanLog(result.Stderr)}
	if passes := runningPass.FindAllStringSubmatch(r.Log, -1); passes != nil {
		innermost := passes[len(passes)-1]
		r.Pass, r.Function = innermost[1], innermost[2]
	}
	if match := verifiedAfter.FindStringSubmatch(r.Log); match != nil && cmp.Or(r.Pass, machineVerifier) == machineVerifier {
		r.Pass = match[1]
	}
	if match := inFunction.FindStringSubmatch(r.Log); match != nil {
		r.Function = cmp.Or(r.Function, match[1])
	}
	switch result.Exceeded {
	case proc.TimeLimit:
		r.Rule = oracle.CompilerHang
		r.Message = fmt.Sprintf("%s never ends within the limit of %v, which --timeout raises",
			tool, limit.Round(timeShown))
	case proc.MemoryLimit:
		r.Rule, r.Message = oracle.CompilerHang, tool+" takes memory without end"
	case proc.NoLimit:
		r.readCrash(tool)
	}
	return r
}

func (r *Report) readCrash(tool string) {
	if noMemory.MatchString(r.Log) {
		r.OutOfMemory = true
		return
	}
	if match := refusals.FindStringSubmatch(r.Log); match != nil && r.Pass == "" {
		r.Message = cmp.Or(match[2], match[1])
		return
	}
	for _, complaint := range complaints {
		if match := complaint.FindStringSubmatch(r.Log); match != nil {
			r.Rule, r.Message = oracle.CompilerCrash, strings.TrimSpace(match[1])
			for _, p := range particulars {
				r.Message = p.pattern.ReplaceAllString(r.Message, p.replacement)
			}
			return
		}
	}
	if signal := r.Result.Signal; IsFault(signal) || signal == syscall.SIGABRT || signal == syscall.SIGILL {
		r.Rule, r.Message = oracle.CompilerCrash, fmt.Sprint(tool, " dies with ", DescribeSignal(signal))
		if frame := faultingFrame(r.Log); frame != "" {
			r.Message += " in " + frame
		}
	}
}

// IsFault reports whether a program gets the signal for an instruction that went wrong.
func IsFault(signal syscall.Signal) bool {
	return slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGTRAP}, signal)
}

// DescribeSignal gives a signal's number and name.
func DescribeSignal(signal syscall.Signal) string {
	return fmt.Sprintf("signal %d (%v)", int(signal), signal)
}

// faultingFrame returns the innermost function of LLVM's that the stack dump names.
func faultingFrame(log string) string {
	for _, frame := range stackFrame.FindAllStringSubmatch(log, -1) {
		name, _, _ := strings.Cut(frame[1], "(")
		if strings.HasPrefix(name, "llvm::") && !strings.HasPrefix(name, "llvm::sys::") {
			return name
		}
	}
	return ""
}

// cleanLog drops the progress lines and warnings, and bounds the rest.
func cleanLog(stderr []byte) string {
	const most = 16 << 10
	var log []byte
	for line := range bytes.Lines(stderr) {
		if !isChatter(line) && !bytes.Contains(line, []byte("(ignoring ")) {
			log = append(log, line...)
		}
	}
	if len(log) > 2*most {
		log = slices.Concat(log[:most], []byte("\n[...]\n"), log[len(log)-most:])
	}
	return Printable(string(log))
}

// Printable keeps a tool's output from driving the user's terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}

// isChatter reports whether a tool prints a line in the ordinary course of things.
func isChatter(line []byte) bool {
	return bytes.HasPrefix(line, []byte("remark: ")) || bytes.HasPrefix(line, []byte("BISECT: ")) ||
		bytes.Contains(line, []byte("used fallback path for"))
}

// PassOnWarnings tells the user of the flags and attributes that a tool says it ignores.
func (w *Workspace) PassOnWarnings(b *Binary, stderr []byte) {
	for line := range bytes.Lines(stderr) {
		if !isChatter(line) && (bytes.Contains(line, []byte("(ignoring ")) || bytes.Contains(line, []byte("warning: "))) {
			w.Notify(b.Name + ": " + strings.TrimSpace(Printable(string(line))))
		}
	}
}
