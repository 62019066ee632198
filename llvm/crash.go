package llvm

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

// failureReport is what can be read from an llc that failed.
type failureReport struct {
	result proc.Result
	// rule is empty if this is no bug of llc's. Then message, if there is one, says why llc refuses the program.
	rule           oracle.Rule
	message        string // the same for each program that meets the same bug
	function, pass string // empty if llc does not say
	log            string
	// outOfMemory tells that llc was refused memory. That is the machine's limit: an llc that takes
	// memory without end is stopped at a limit of our own.
	outOfMemory bool
}

var (
	runningPass = regexp.MustCompile(`Running pass ['"](.*)['"] on (?:function ['"]@?(.*)['"]|module)`)
	inFunction  = regexp.MustCompile(`(?i)(?:in function:?|- function:) +'?([\w.]+)`)
	// The machine verifier names the pass that it follows.
	verifiedAfter = regexp.MustCompile(`(?m)^# After (.*)`)
	noMemory      = regexp.MustCompile(`LLVM ERROR: out of memory|std::bad_alloc|(?i:cannot allocate memory)|failed to map segment`)
	// A frame of the stack dump, whose symbol the dynamic linker knows or does not.
	stackFrame = regexp.MustCompile(`(?m)^ *#?\d+ +\S+ +0x[0-9a-f]+ ?(.*)$`)

	// refusals are llc's ways to turn down a program that it cannot read or does not claim to support.
	refusals = regexp.MustCompile(`(?m)(?:module\.ll:\d+:\d+: error: |error: .*in function [^:]*: |module\.ll'?: (?:error: )?)(.*)$|^(.*)\n(?s:.*)input module (?:is broken|cannot be verified)`)

	// complaints are llc's ways to fail, the most telling first.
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

// readFailure reads the result of an llc that had a time limit for each function.
func readFailure(result proc.Result, limit time.Duration) failureReport {
	r := failureReport{result: result, log: cleanLog(result.Stderr)}
	if passes := runningPass.FindAllStringSubmatch(r.log, -1); passes != nil {
		innermost := passes[len(passes)-1]
		r.pass, r.function = innermost[1], innermost[2]
	}
	if match := verifiedAfter.FindStringSubmatch(r.log); match != nil && cmp.Or(r.pass, machineVerifier) == machineVerifier {
		r.pass = match[1]
	}
	if match := inFunction.FindStringSubmatch(r.log); match != nil {
		r.function = cmp.Or(r.function, match[1])
	}
	switch result.Exceeded {
	case proc.TimeLimit:
		r.rule = oracle.CompilerHang
		r.message = fmt.Sprintf("llc never ends within the limit of %v, which --timeout raises", limit.Round(timeShown))
	case proc.MemoryLimit:
		r.rule, r.message = oracle.CompilerHang, "llc takes memory without end"
	case proc.NoLimit:
		r.readCrash()
	}
	return r
}

func (r *failureReport) readCrash() {
	if noMemory.MatchString(r.log) {
		r.outOfMemory = true
		return
	}
	if match := refusals.FindStringSubmatch(r.log); match != nil && r.pass == "" {
		r.message = cmp.Or(match[2], match[1])
		return
	}
	for _, complaint := range complaints {
		if match := complaint.FindStringSubmatch(r.log); match != nil {
			r.rule, r.message = oracle.CompilerCrash, strings.TrimSpace(match[1])
			for _, p := range particulars {
				r.message = p.pattern.ReplaceAllString(r.message, p.replacement)
			}
			return
		}
	}
	if signal := r.result.Signal; isFault(signal) || signal == syscall.SIGABRT || signal == syscall.SIGILL {
		r.rule, r.message = oracle.CompilerCrash, fmt.Sprint("llc dies with ", describeSignal(signal))
		if frame := faultingFrame(r.log); frame != "" {
			r.message += " in " + frame
		}
	}
}

func isFault(signal syscall.Signal) bool {
	return slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGTRAP}, signal)
}

func describeSignal(signal syscall.Signal) string {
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
	return strings.ReplaceAll(printable(string(log)), " "+progressFlag, "")
}

// printable keeps a tool's output from driving the user's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}
