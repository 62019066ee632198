package llvm

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/oracle"
)

// runLLC compiles jobs to an object, which is nil if llc fails.
func (b *batch) runLLC(ctx context.Context, jobs []*job) ([]byte, proc.Result, error) {
	// Until llc has stalled once, a large module gets one limit as a whole, of several times what it needs.
	const functionsPerTimeout = 300
	limits, flags := b.limits(jobs), append(b.Flags(), b.fileType())
	if b.isThorough() || !b.Runs() || len(jobs) < functionsPerTimeout || b.risks.stalled.Load() {
		flags = append(flags, progressFlag)
	} else {
		limits.Startup += b.timeout() * time.Duration(len(jobs)) / functionsPerTimeout
	}
	object, result, err := b.tools.runLLC(ctx, b.tools.llc, b.module(jobs), flags, limits)
	if result.Exceeded == proc.TimeLimit {
		b.risks.stalled.Store(true)
	}
	expectsProgress := b.Runs() && slices.Contains(flags, progressFlag)
	if result.OK() && expectsProgress && !bytes.Contains(result.Stderr, []byte(progressWords)) {
		b.tools.notifyMissing("remark after each function's prologue", "the time limit applies to a whole batch")
	}
	return object, result, err
}

// compile gives each job an object, a failure or a skip.
//
// When llc fails it leaves no output, but it takes the functions in order. So the work goes on
// after the culprit, and all that came before a culprit are compiled together at the end. However
// many fail, few functions are compiled more than twice.
func (b *batch) compile(ctx context.Context, jobs []*job) error {
	const leastWindow = 48
	var passed []*job
	for window := len(jobs); len(jobs) > 0; {
		head := jobs[:min(window, len(jobs))]
		culprit, err := b.attempt(ctx, head)
		if err != nil {
			return err
		}
		if culprit < 0 {
			jobs, window = jobs[len(head):], 2*window
			continue
		}
		// Where failures are dense, do not parse the whole rest for each.
		passed, jobs, window = append(passed, head[:culprit]...), jobs[culprit+1:], max(leastWindow, 4*culprit)
	}
	if len(passed) == 0 {
		return nil
	}
	return b.compile(ctx, passed)
}

// firstCulprit compiles the jobs once. It returns the one at which llc stopped, or nil if all are settled.
func (b *batch) firstCulprit(ctx context.Context, jobs []*job) (*job, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	culprit, err := b.attempt(ctx, jobs)
	if culprit < 0 || err != nil {
		return nil, err
	}
	return jobs[culprit], nil
}

// attempt either settles all the jobs and returns -1, or settles only the one whose index it returns.
func (b *batch) attempt(ctx context.Context, jobs []*job) (int, error) {
	object, result, err := b.runLLC(ctx, jobs)
	if err != nil {
		return 0, err
	}
	b.passOnWarnings(result.Stderr)
	if result.OK() {
		noteFallbacks(jobs, result.Stderr)
		return -1, b.keepObject(jobs, object)
	}
	if isOutsideTrouble(result) {
		return 0, result.Err(b.tools.llc.name)
	}
	if !b.Runs() && skipDiagnosed(jobs, result.Stderr) {
		return -1, b.compile(ctx, filter(jobs, (*job).isOpen))
	}
	report := readFailure(result, b.limits(jobs).Patience)
	culprit := slices.IndexFunc(jobs, func(j *job) bool { return slices.Contains(j.symbols, report.function) })
	if culprit < 0 && !b.healthy {
		if _, err := b.compileTrivial(ctx); err != nil {
			return 0, err
		}
		b.healthy = true
	}
	switch {
	case len(jobs) == 1:
		return -1, b.blame(jobs[0], report)
	case culprit < 0:
		return -1, inHalves(ctx, jobs, b.compile)
	case report.outOfMemory || result.Exceeded != proc.NoLimit && !b.isLikeEarlierHang(jobs[culprit], report):
		return culprit, b.compile(ctx, jobs[culprit:culprit+1])
	}
	return culprit, b.blame(jobs[culprit], report)
}

// isLikeEarlierHang reports whether a stall in company may count as a hang at once. A function
// with large types is slow by right, and always gets its whole limit.
func (b *batch) isLikeEarlierHang(j *job, report failureReport) bool {
	return j.traits.elements == 0 && b.hasHung(report.pass, false)
}

// hasHung reports whether a function that was alone has hung in a pass, after noting that one
// now has, if so. Hangs come in numbers, and waiting out the timeout for each would take all the time.
func (b *batch) hasHung(pass string, now bool) bool {
	key := fmt.Sprint(b.target.Flags, b.timeout(), pass)
	b.tools.mu.Lock()
	defer b.tools.mu.Unlock()
	if now {
		b.tools.hanging[key] = true
	}
	return b.tools.hanging[key]
}

func (b *batch) blame(j *job, report failureReport) error {
	switch {
	case report.outOfMemory:
		j.skip("llc runs out of memory", "")
		b.tools.notify(b.tools.llc.name + " runs out of memory on some functions, which are skipped: see ulimit -v")
	case !b.Runs() && report.isDisclaimer():
		j.skip(skipUnsupported, report.message)
	case report.rule != "":
		if report.rule == oracle.CompilerHang {
			b.hasHung(report.pass, true)
		}
		j.fail(&oracle.Failure{Rule: report.rule, Detail: report.message, Pass: report.pass, Log: report.log})
	case report.message != "":
		j.verdict = oracle.Verdict{Skip: "llc refuses the program", SkipDetail: report.message}
	default:
		return report.result.Err(b.tools.llc.name)
	}
	return nil
}

func (b *batch) keepObject(jobs []*job, content []byte) error {
	if !b.Runs() {
		return b.checkAssembly(jobs, content)
	}
	object, err := b.tools.saveObject(b.tools.llc, content)
	if err != nil {
		return err
	}
	b.files, object.cases = append(b.files, object.path), len(jobs)
	for _, j := range jobs {
		if _, ok := object.defined[j.fn.Name]; !ok {
			return fmt.Errorf("%s succeeded, but its output lacks the function %s", b.tools.llc.name, j.fn.Name)
		}
		j.object = object
	}
	return nil
}

var fallback = regexp.MustCompile(`Instruction selection used fallback path for (\S+)`)

func noteFallbacks(jobs []*job, stderr []byte) {
	fellBack := map[string]bool{}
	for _, match := range fallback.FindAllSubmatch(stderr, -1) {
		fellBack[string(match[1])] = true
	}
	for _, j := range jobs {
		if slices.ContainsFunc(j.symbols, func(name string) bool { return fellBack[name] }) {
			j.skip("GlobalISel fell back", "")
		}
	}
}

// passOnWarnings tells the user of flags and attributes that llc ignores.
func (b *batch) passOnWarnings(stderr []byte) {
	if b.focus != Sampled {
		return // the flags may be an experiment's, and not the user's
	}
	for line := range bytes.Lines(stderr) {
		if !isChatter(line) && (bytes.Contains(line, []byte("(ignoring ")) || bytes.Contains(line, []byte("warning: "))) {
			b.tools.notify(b.tools.llc.name + ": " + strings.TrimSpace(printable(string(line))))
		}
	}
}

// isChatter reports whether llc prints a line in the ordinary course of things.
func isChatter(line []byte) bool {
	return bytes.HasPrefix(line, []byte("remark: ")) || bytes.HasPrefix(line, []byte("BISECT: ")) || bytes.Contains(line, []byte("used fallback path for"))
}
