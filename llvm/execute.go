package llvm

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/internal/driver"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/tracer"
	"github.com/memfuzz/memfuzz/oracle"
)

// step is one job on one of its inputs.
type step struct {
	*job
	run    int
	traced bool
	cues   *driver.Cues // once it is in a script; nil if it has no stand-ins
	strike *strike      // nil unless a second thread writes
}

// emulation says what the plugin does in a run of QEMU.
type emulation uint8

const (
	withoutPlugin emulation = iota
	tracing
	striking
)

// emulated returns the command that runs a program under QEMU.
func (p *platform) emulated(program *program, how emulation) []string {
	command := append([]string{p.emulator.Path}, p.target.Emulator[1:]...)
	if how != withoutPlugin {
		from := program.addressOf(program.defined[driver.FirstTraced])
		command = append(command, tracer.Flags(p.plugin, from, how == striking)...)
	}
	return append(command, program.path)
}

// execute runs the jobs on their inputs. Where the host can run the code, the values
// and faults are the host's, and the emulator is only asked for the traces.
func (b *batch) execute(ctx context.Context, program *program, jobs []*job) error {
	// The host runs a few jobs at a time, while their references are in its cache. The emulator starts too slowly for that.
	const nativeGroup, emulatedGroup = 64, 768
	e, size := execution{batch: b, program: program, jobs: jobs, code: map[*job]*machineCode{}}, nativeGroup
	if !b.platform.native {
		e.emulated, size = true, emulatedGroup
	}
	for group := range slices.Chunk(jobs, size) {
		if err := e.runJobs(ctx, filter(group, func(j *job) bool { return b.interpret(j, e.traces(j)) })); err != nil {
			return err
		}
	}
	if e.emulated {
		return nil
	}
	e.emulated, e.tracesOnly = true, true
	return e.runJobs(ctx, filter(jobs, func(j *job) bool { return j.answered && j.verdict.Failure == nil }))
}

// execution is a way to run a program, with buffers that are reused from step to step.
type execution struct {
	*batch
	program    *program
	jobs       []*job
	code       map[*job]*machineCode
	emulated   bool
	tracesOnly bool
	current    *job // the last that was judged
	// brokenOn holds the jobs on which the emulator has died or hung by itself since it last answered.
	brokenOn []*job

	steps  []step
	struck []step // to be run next
	paths  pathBuilder
	calls  []driver.Call
	script []byte
	answer driver.Answer
	memory [][]byte
	pieces []tracer.Piece
	trace  []oracle.Access
}

// traces returns on how many of its first inputs this execution traces j.
func (e *execution) traces(j *job) int {
	if !e.emulated {
		return 0
	}
	return e.tracedRuns(j)
}

// runJobs runs jobs that have been interpreted, and so have only defined inputs.
func (e *execution) runJobs(ctx context.Context, jobs []*job) error {
	e.steps = e.steps[:0]
	for _, j := range jobs {
		for run := range j.inputs {
			if traced := run < e.traces(j) || e.traces(j) > 0 && j.takesNewWay(run); traced || !e.tracesOnly {
				e.steps = append(e.steps, step{job: j, run: run, traced: traced})
			}
		}
	}
	if err := e.runAll(ctx, e.steps); err != nil {
		return err
	}
	return e.runStrikes(ctx)
}

// turnTo sees that j has its reference, and frees that of the job before: together they would be most of a batch's memory.
func (e *execution) turnTo(j *job) {
	if j == e.current {
		return
	}
	if last := e.current; last != nil && !e.getsFurtherChecks(last) {
		last.reference.Recycle()
		needed := e.tracedRuns(last)
		if n := len(last.newWays); n > 0 {
			needed = max(needed, last.newWays[n-1]+1)
		}
		last.reference, last.inputs = nil, last.inputs[:min(len(last.inputs), needed)]
	}
	e.current = j
	e.interpret(j, e.traces(j))
}

// runAll starts the program again after each step that ends it.
func (e *execution) runAll(ctx context.Context, steps []step) error {
	// Each hang of an emulator that never works would cost a timeout.
	const mostBreakdowns = 8
	for len(steps) > 0 && e.last == nil {
		if len(e.brokenOn) >= mostBreakdowns {
			for _, s := range steps {
				e.excuse(s, "the emulator keeps breaking down", "")
			}
			return nil
		}
		answered, result, err := e.runSome(ctx, steps)
		if err != nil {
			return err
		}
		steps = steps[answered:]
		if result.Killed() && !e.tracesOnly {
			return result.Err("the compiled program")
		}
		if answered == len(e.calls) {
			continue // however it ended, it has done all that it was asked
		}
		culprit := steps[0]
		e.turnTo(culprit.job)
		if err := e.judgeDeath(ctx, culprit, result); err != nil {
			return err
		}
		if e.focus == FirstLoop && result.Exceeded == proc.TimeLimit {
			e.last = culprit.job
		}
		// The other inputs of a function that is only excused may still show a failure,
		// but are not worth a timeout each.
		isSettled := culprit.hasWrongCode() || culprit.strike != nil || result.Exceeded == proc.TimeLimit
		steps = steps[1:]
		for isSettled && len(steps) > 0 && steps[0].job == culprit.job {
			steps = steps[1:]
		}
	}
	return nil
}

// runSome starts the program once with the first of the steps, which it leaves in e.calls, and judges those that it answers.
func (e *execution) runSome(ctx context.Context, steps []step) (answered int, result proc.Result, err error) {
	const mostBytes = 16 << 20
	e.calls = e.calls[:0]
	size := 0
	for i, s := range steps {
		call, cues := e.call(s)
		e.calls, steps[i].cues = append(e.calls, call), cues
		size += call.AnswerSize()
		if size > mostBytes {
			break
		}
	}
	steps = steps[:len(e.calls)]
	command := e.command(steps, size)
	var traces *tracer.Reader
	if slices.ContainsFunc(steps, func(s step) bool { return s.traced }) {
		if command.Extra, err = os.Create(e.tools.NewPath(".trace")); err != nil {
			return 0, result, fmt.Errorf("writing a scratch file: %w", err)
		}
		defer os.Remove(command.Extra.Name())
		defer command.Extra.Close()
		traces = tracer.NewReader(io.NewSectionReader(command.Extra, 0, math.MaxInt64))
	}
	if result, err = proc.Run(ctx, command); err != nil {
		return 0, result, err
	}
	output := result.Stdout
	for i, call := range e.calls {
		if len(output) < call.AnswerSize() {
			break
		}
		e.answer.Read(e.target.Layout, call, output)
		output = output[call.AnswerSize():]
		e.turnTo(steps[i].job)
		e.judge(ctx, e.readTrace(steps[i], traces))
		e.brokenOn, steps[i].cues = nil, nil
		answered++
	}
	return answered, result, ctx.Err()
}

// command returns what runs the steps, whose calls are e.calls.
func (e *execution) command(steps []step, answerSize int) proc.Command {
	// The oracle has finished each call in a small part of this time.
	patience := defaultTimeout / 10
	for _, s := range steps {
		patience = max(patience, e.timeoutFor(s.job)/3)
	}
	e.script = driver.AppendScript(e.script[:0], e.target.Layout, e.calls)
	command := proc.Command{
		Args: []string{e.program.path}, Dir: e.tools.Dir(), Stdin: e.script,
		Patience: patience, StdoutIsProgress: true, LastWords: true, MaxOutput: answerSize + 1<<20,
	}
	if e.focus == FirstLoop { // what is reduced so is then confirmed with the whole limit
		command.Patience, command.Startup = 60*time.Millisecond, 100*time.Millisecond
	}
	switch {
	case steps[0].strike != nil:
		command.Args = e.platform.emulated(e.program, striking)
	case e.emulated && e.Traces():
		command.Args = e.platform.emulated(e.program, tracing)
	case e.emulated:
		command.Args = e.platform.emulated(e.program, withoutPlugin)
	}
	return command
}

// readTrace leaves the trace of s in e.pieces. If it cannot be had, it returns s as a step that is not traced.
func (e *execution) readTrace(s step, traces *tracer.Reader) step {
	if !s.traced {
		return s
	}
	records, err := traces.Next()
	if err != nil {
		e.loseTrace(s, err.Error(), "")
		s.traced = false
	}
	e.pieces = tracer.AppendPieces(e.pieces[:0], records)
	return s
}

// judge gives the oracle the answer that was just read.
func (e *execution) judge(ctx context.Context, s step) {
	if s.hasWrongCode() {
		return
	}
	defer s.reference.NoteDoubts(&s.verdict)
	if s.strike != nil {
		e.judgeStruck(ctx, s)
		return
	}
	if e.answer.Stop != (driver.Stop{}) && !e.answer.Stop.ByStandIn() {
		e.judgeStop(ctx, s, e.answer.Stop)
		return
	}
	s.answered = true
	seen := e.observe(ctx, s)
	failure := s.reference.JudgeMachine(s.run, seen)
	if e.onPath != nil && seen.Path.Machine != nil {
		e.onPath(s, seen.Path)
	}
	if failure == nil && s.isOpen() && e.wantsStrikes(s) {
		e.planStrikes(s, seen.Path)
	}
	if failure != nil && failure.Rule.Kind() == oracle.WrongCode {
		failure = e.discountValues(s, seen, failure)
	}
	switch {
	case failure == nil:
	case e.tracesOnly && failure.Rule.Kind() == oracle.WrongCode:
		// The host has given the right values, so wrong ones are the emulator's, and its trace is of another run.
		e.loseTrace(s, "the emulator's values differ from the host's", "")
	case e.x87Steers(s), failure.Rule == oracle.WrongWrite && e.x87UseOf(s.job).computes:
		e.excuse(s, x87Differs, "")
	default:
		s.fail(failure)
	}
}

// observe returns the answer and the trace that were just read, as the oracle takes them.
func (e *execution) observe(ctx context.Context, s step) oracle.Observation {
	run := &s.reference.Runs()[s.run]
	regions := e.answer.Memory[:len(run.Outcome.Memory)]
	e.memory = e.memory[:0]
	for _, region := range regions {
		e.memory = append(e.memory, region.Bytes)
	}
	seen := oracle.Observation{Result: e.answer.Result, Memory: e.memory, Stray: e.answer.Stray, Traced: s.traced}
	if e.observeCalls(s, &seen); !s.traced {
		return seen
	}
	e.trace = e.program.appendAccesses(e.trace[:0], e.pieces, regions, s)
	seen.Trace, seen.Gaps = e.trace, s.untraceable
	if s.traits.ordered {
		seen.Writes = writesOf(e.pieces, regions, run)
	}
	if s.untraceable {
		s.leaveUntraced("the emulator does not report the accesses of some of its instructions")
	}
	if s.run == 0 && s.strike == nil {
		noteRewrites(&s.verdict, run.Outcome.Trace, seen.Trace)
	}
	if e.followsStep(s) || s.strike != nil || e.wantsStrikes(s) {
		seen.Path = e.pathOf(ctx, s, regions)
	}
	return seen
}

// hasWrongCode reports whether j has a failure that no other input can outrank.
func (j *job) hasWrongCode() bool {
	return j.verdict.Failure != nil && j.verdict.Failure.Rule.Kind() == oracle.WrongCode
}

// excuse counts a step that cannot be judged. The function's other inputs still are, and a failure on one replaces the skip.
func (e *execution) excuse(s step, reason, detail string) {
	if e.tracesOnly || s.strike != nil {
		e.loseTrace(s, reason, detail)
	} else {
		s.skip(reason, detail)
	}
}

// loseTrace counts a step whose values are checked and whose accesses are not, and tells the user once for each reason.
func (e *execution) loseTrace(s step, reason, detail string) {
	if !s.isOpen() {
		return // it is counted already
	}
	s.leaveUntraced(reason)
	e.tools.NotifyAbout(reason, strings.TrimSuffix("an access trace is not checked: "+reason+": "+detail, ": "))
}
