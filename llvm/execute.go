package llvm

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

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
}

func (s step) call() driver.Call {
	return driver.Call{Entry: s.entry, Input: s.inputs[s.run], Traced: s.traced}
}

// emulated returns the command that runs a program under QEMU.
func (p *platform) emulated(program *program, traced bool) []string {
	command := append([]string{p.emulator.path}, p.target.Emulator[1:]...)
	if traced {
		const thumbBit = 1
		command = append(command, tracer.Flags(p.plugin, program.defined[driver.FirstTraced].Value&^thumbBit)...)
	}
	return append(command, program.path)
}

// execute runs the jobs on their inputs. Where the host can run the code, the values
// and faults are the host's, and the emulator is only asked for the traces.
func (b *batch) execute(ctx context.Context, program *program, jobs []*job) error {
	// The host runs a few jobs at a time, while their references are in its cache. The emulator starts too slowly for that.
	const nativeGroup, emulatedGroup = 64, 768
	e, size := execution{batch: b, program: program}, nativeGroup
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
	return e.runJobs(ctx, filter(jobs, (*job).isOpen))
}

// execution is a way to run a program, with buffers that are reused from step to step.
type execution struct {
	*batch
	program    *program
	emulated   bool
	tracesOnly bool
	current    *job // the last that was judged

	steps  []step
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
			if traced := run < e.traces(j); traced || !e.tracesOnly {
				e.steps = append(e.steps, step{j, run, traced})
			}
		}
	}
	return e.runAll(ctx, e.steps)
}

// turnTo sees that j has its reference, and frees that of the job before: together they would be most of a batch's memory.
func (e *execution) turnTo(j *job) {
	if j == e.current {
		return
	}
	if last := e.current; last != nil && !e.getsFurtherChecks(last) {
		last.reference.Recycle()
		last.reference, last.inputs = nil, last.inputs[:min(len(last.inputs), e.tracedRuns(last))]
	}
	e.current = j
	e.interpret(j, e.traces(j))
}

// runAll starts the program again after each step that kills it.
func (e *execution) runAll(ctx context.Context, steps []step) error {
	for len(steps) > 0 {
		answered, result, err := e.runSome(ctx, steps)
		if err != nil {
			return err
		}
		if steps = steps[answered:]; result.OK() {
			continue
		}
		if result.Killed() || len(steps) == 0 {
			return result.Err("the compiled program")
		}
		culprit := steps[0]
		e.turnTo(culprit.job)
		e.judgeDeath(culprit, result)
		for len(steps) > 0 && steps[0].job == culprit.job {
			steps = steps[1:]
		}
	}
	return nil
}

// runSome starts the program once, and judges the steps that it answers.
func (e *execution) runSome(ctx context.Context, steps []step) (answered int, result proc.Result, err error) {
	const mostBytes = 16 << 20
	calls, size := e.calls[:0], 0
	for _, s := range steps {
		calls = append(calls, s.call())
		if size += calls[len(calls)-1].AnswerSize(); size > mostBytes {
			break
		}
	}
	e.calls = calls
	result, traces, err := e.start(ctx, calls, size)
	if err != nil {
		return 0, result, err
	}
	output := result.Stdout
	for i, call := range calls {
		if len(output) < call.AnswerSize() {
			break
		}
		e.answer.Read(e.target.Layout, call, output)
		output = output[call.AnswerSize():]
		var records []byte
		if call.Traced {
			if len(traces) == 0 {
				return 0, result, fmt.Errorf("the trace in %s is cut short: is the disk full?", e.tools.scratch.Dir)
			}
			records, traces = traces[0], traces[1:]
		}
		e.turnTo(steps[i].job)
		e.judge(steps[i], records)
		answered++
	}
	if result.OK() && answered < len(calls) {
		// A wild jump can end the program as if its work were done.
		result.Exit = -1
	}
	return answered, result, nil
}

func (e *execution) start(ctx context.Context, calls []driver.Call, answerSize int) (proc.Result, [][]byte, error) {
	// The oracle has finished each call in a small part of this time.
	patience := max(e.timeout()/3, defaultTimeout/10)
	e.script = driver.AppendScript(e.script[:0], e.target.Layout, calls)
	command := proc.Command{
		Args: []string{e.program.path}, Dir: e.tools.scratch.Dir, Stdin: e.script,
		Patience: patience, StdoutIsProgress: true, MaxOutput: answerSize + 1<<20,
	}
	if e.emulated {
		command.Args = e.platform.emulated(e.program, e.Traces())
	}
	if !slices.ContainsFunc(calls, func(c driver.Call) bool { return c.Traced }) {
		result, err := proc.Run(ctx, command)
		return result, nil, err
	}
	file, err := os.Create(e.tools.newPath(".trace"))
	if err != nil {
		return proc.Result{}, nil, fmt.Errorf("writing a scratch file: %w", err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	command.Extra = file
	result, err := proc.Run(ctx, command)
	if err != nil {
		return result, nil, err
	}
	// Code that never ends leaves a long trace, of which nothing is needed.
	const mostBytes = 128 << 20
	records, err := io.ReadAll(io.NewSectionReader(file, 0, mostBytes))
	return result, tracer.Split(records), err
}

// judge gives the oracle the answer that was just read.
func (e *execution) judge(s step, records []byte) {
	if f := s.verdict.Failure; f != nil && f.Rule.Kind() == oracle.WrongCode {
		return
	}
	if e.answer.Faulted {
		e.judgeDeath(s, proc.Result{Signal: syscall.SIGSEGV})
		return
	}
	run := &s.reference.Runs()[s.run]
	regions := e.answer.Memory[:len(run.Outcome.Memory)]
	e.memory = e.memory[:0]
	for _, region := range regions {
		e.memory = append(e.memory, region.Bytes)
	}
	seen := oracle.Observation{Result: e.answer.Result, Memory: e.memory, Stray: e.answer.Stray, Traced: s.traced}
	if s.traced {
		e.pieces = tracer.AppendPieces(e.pieces[:0], records)
		e.trace = e.program.appendAccesses(e.trace[:0], e.pieces, regions, s)
		seen.Trace, seen.Gaps = e.trace, s.untraceable
		if s.run == 0 {
			noteRewrites(&s.verdict, run.Outcome.Trace, seen.Trace)
		}
	}
	f := s.reference.JudgeMachine(s.run, seen)
	s.reference.NoteDoubts(&s.verdict)
	switch {
	case f == nil:
	case e.tracesOnly && f.Rule.Kind() != oracle.AccessTrace: // the host has given the right values, so wrong ones are the emulator's
	case f.Rule == oracle.WrongResult && driver.MayMisread(s.fn.Result):
		s.skip("its result is wrong, but llc may have miscompiled the call", "it holds a vector whose lanes are not whole bytes")
	default:
		s.fail(f)
	}
}

// judgeDeath blames a step for the end of the program, unless the machine or the driver fell short.
func (e *execution) judgeDeath(s step, result proc.Result) {
	defer s.reference.NoteDoubts(&s.verdict)
	switch {
	case e.tracesOnly: // the host has run it to its end
	case result.Exceeded == proc.TimeLimit:
		s.fail(s.reference.JudgeMachine(s.run, oracle.Observation{NeverEnded: true}))
	case result.Exit == driver.LackingStatus:
		s.skip("calls a routine that the driver lacks", strings.Join(e.program.lacking, " or "))
	case result.Signal == syscall.SIGILL && e.emulated:
		s.skip("uses an instruction that the emulator lacks", "")
	case result.Signal == syscall.SIGILL:
		s.skip("uses an instruction that the host lacks", "")
	case !isFault(result.Signal) || strings.Contains(string(result.Stderr), "QEMU internal"):
		s.skip("the run broke off", printable(result.Err("the program").Error()))
	case e.mayWriteConstant(s.traits):
		s.skip("has a wide atomic load of a constant", "targets may do that with a compare-and-swap, which read-only memory does not allow")
	case e.emulated && s.traits.masked && (e.target.Arch == "x86_64" || e.target.Arch == "i386"):
		s.skip(emulatorFault, "QEMU faults on the inactive lanes of a masked load")
	default:
		s.fail(s.reference.JudgeMachine(s.run, oracle.Observation{Fault: describeSignal(result.Signal)}))
	}
}
