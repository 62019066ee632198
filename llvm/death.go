package llvm

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/memfuzz/memfuzz/internal/driver"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// The oracle has run each input to its end without undefined behaviour. So a call that does not
// return is wrong code, unless this file can name what the machine or the driver lacks.

// judgeStop judges a call that the driver saw stop.
func (e *execution) judgeStop(ctx context.Context, s step, stop driver.Stop) {
	fault := describeStop(stop)
	switch {
	case e.tracesOnly && stop.Signal == syscall.SIGILL:
		e.loseTrace(s, "the emulator lacks an instruction that the host has", "")
		return
	case e.tracesOnly:
		e.loseTrace(s, "the code stops under the emulator, and not on the host", "")
		return
	case stop.CalledLacking:
		// Only this input has come to the call.
		s.skip("calls a routine that the driver lacks", strings.Join(e.program.lacking, " or "))
		return
	case stop.Signal == syscall.SIGILL:
		what, isLacking := e.explainIllegal(ctx, s.job, stop.PC)
		if isLacking {
			s.skip("uses an instruction that the "+e.machineName()+" lacks", what)
			return
		}
		fault += " at " + what
	case stop.Signal == syscall.SIGSEGV && e.isAtomicLoadOfConstant(s.job, stop.Address):
		s.skip("has a wide atomic load of a constant",
			"targets may do that with a compare-and-swap, which read-only memory does not allow")
		return
	case stop.Signal == syscall.SIGSEGV && e.isEmulatedMaskedLoad(ctx, s.job, stop):
		s.skip(emulatorFault, "QEMU faults on the inactive lanes of a masked load")
		return
	}
	e.failWith(s, oracle.Observation{Fault: fault})
}

func describeStop(stop driver.Stop) string {
	if stop.CalledAbort {
		return "a call to abort or exit"
	}
	return cmp.Or(stop.BreaksABI, toolrun.DescribeSignal(stop.Signal))
}

func (e *execution) machineName() string {
	if e.emulated {
		return "emulator"
	}
	return "host"
}

func (e *execution) failWith(s step, seen oracle.Observation) {
	if s.strike != nil {
		seen.Strike = &s.strike.Strike
	}
	failure := s.reference.JudgeMachine(s.run, seen)
	// Another outcome of a comparison may lead to another address or to a longer loop.
	if e.x87Steers(s) {
		s.skip(x87Differs, "")
		return
	}
	s.fail(failure)
}

// isAtomicLoadOfConstant reports whether a fault at an address may come from an atomic load that is wider
// than the target's ordinary ones. That takes such a load, and the address of one of j's constants.
func (e *execution) isAtomicLoadOfConstant(j *job, address uint64) bool {
	layout := e.target.Layout
	holdsAddress := func(g *ir.Global) bool {
		symbol, found := e.program.defined[g.Name]
		return g.Constant && found && address-symbol.Value < symbol.Size
	}
	return slices.ContainsFunc(j.globals, holdsAddress) && j.traits.hasInstr(func(v *ir.Value) bool {
		return v.Op == ir.OpLoad && v.Ordering != ir.NotAtomic && layout.Bits(v.Type) > layout.PtrBits
	})
}

func (t traits) hasInstr(matches func(*ir.Value) bool) bool {
	for _, f := range t.funcs {
		for v := range f.Instrs() {
			if matches(v) {
				return true
			}
		}
	}
	return false
}

// isEmulatedMaskedLoad reports whether a fault is that of a masked load of AVX under QEMU, which reads every lane.
func (e *execution) isEmulatedMaskedLoad(ctx context.Context, j *job, stop driver.Stop) bool {
	if !e.emulated || !j.traits.masked || !e.target.IsX86() {
		return false
	}
	instruction, err := e.instructionAt(ctx, j, stop.PC)
	isStore := strings.HasPrefix(instruction.Operands, "%") // the source comes first
	return err != nil || strings.Contains(instruction.Mnemonic, "maskmov") && !isStore
}

// judgeDeath judges the step during which the whole program ended.
func (e *execution) judgeDeath(ctx context.Context, s step, result proc.Result) error {
	defer s.reference.NoteDoubts(&s.verdict)
	switch {
	case s.strike != nil && result.Exceeded == proc.TimeLimit && result.Exit == driver.InterruptedStatus:
		e.failWith(s, oracle.Observation{NeverEnded: true})
	case e.tracesOnly || s.strike != nil: // it has run to its end before
		e.noteBreakdown(s, result)
	case result.Exceeded == proc.TimeLimit && (!e.emulated || result.Exit == driver.InterruptedStatus):
		e.failWith(s, oracle.Observation{NeverEnded: true})
	case e.emulated && result.Exceeded != proc.NoLimit: // the program did not answer the signal, so it was not running
		e.noteBreakdown(s, result)
	case e.emulated:
		isOwn, err := e.endsItself(ctx, s)
		if !isOwn {
			e.noteBreakdown(s, result)
			return err
		}
		fallthrough
	default:
		e.failWith(s, oracle.Observation{Fault: describeEnd(result)})
	}
	return nil
}

func describeEnd(result proc.Result) string {
	switch {
	case result.Signal != 0:
		return toolrun.DescribeSignal(result.Signal)
	case result.Exit == driver.BrokenStatus:
		return "a fault in its caller"
	}
	return fmt.Sprint("an exit with status ", result.Exit)
}

// ownEnd matches an exit of the emulated program, or a signal to it, in what QEMU prints under -strace.
var ownEnd = regexp.MustCompile(`(?m)\bexit(_group)?\(|^--- SIG`)

// endsItself runs a step again, alone, and reports whether it is the emulated program that ends
// without an answer. The status cannot tell, since QEMU has the same ones for troubles of its own.
func (e *execution) endsItself(ctx context.Context, s step) (bool, error) {
	call, _ := e.call(s)
	e.calls = append(e.calls[:0], call)
	size := call.AnswerSize()
	command := e.command([]step{s}, size)
	command.Args = slices.Insert(e.platform.emulated(e.program, withoutPlugin), 1, "-strace")
	result, err := proc.Run(ctx, command)
	return err == nil && len(result.Stdout) < size && ownEnd.Match(result.Stderr), err
}

// noteBreakdown counts a step that the emulator has not finished, for reasons of its own.
func (e *execution) noteBreakdown(s step, result proc.Result) {
	if !slices.Contains(e.brokenOn, s.job) {
		e.brokenOn = append(e.brokenOn, s.job)
	}
	detail := "it ended without an answer"
	if err := result.Err(e.platform.emulator.Name); err != nil {
		detail, _, _ = strings.Cut(toolrun.Printable(err.Error()), "\n")
	}
	e.excuse(s, "the emulator breaks down", detail)
}
