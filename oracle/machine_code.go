package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/internal/ordering"
	"github.com/memfuzz/memfuzz/ir"
)

// Observation is what compiled code did on one input.
//
// Not for users: it is exported for memfuzz's own packages.
type Observation struct {
	// Fault names the signal that ended the run, as in "signal 11 (segmentation fault)"; NeverEnded says that it was stopped.
	Fault      string
	NeverEnded bool
	// Result and Memory are as in Outcome.
	Result []ir.Uint128
	Memory [][]byte
	// Stray is the address of a byte outside the objects that has changed, or 0.
	Stray uint64
	// Trace lists the reads and writes of the objects in Memory, at the addresses that the Outcome
	// gives those objects. The pieces that one instruction moves in one direction are one access.
	// It is judged only if Traced is set.
	Trace  []Access
	Traced bool
	// Writes lists the writes of Trace again, in any pieces, with what they have Stored. If it is empty,
	// values that are overwritten are not judged.
	Writes []Access
	// Gaps says that the code has instructions whose accesses Trace may lack.
	Gaps bool
	// Locate tells where the symbols lie. Calls is what the stand-ins have seen.
	Locate Locator
	Calls  CallsSeen
	// Path holds the instructions that ran. Without its Machine, it has only those that made accesses,
	// and their order is not judged.
	Path ordering.Path
	// Strike is what a second thread did meanwhile, if anything. Trace is then not judged.
	Strike *Strike
}

// JudgeMachine checks what compiled code did on the input of Runs()[run].
//
// Not for users: it is exported for memfuzz's own packages.
func (r *Reference) JudgeMachine(run int, seen Observation) *Failure {
	original := &r.runs[run]
	got := &r.observed
	got.Trace, got.Result, got.Memory = seen.Trace, got.Result[:0], got.Memory[:0]
	for _, bits := range seen.Result {
		got.Result = append(got.Result, known(bits))
	}
	for i, bytes := range seen.Memory {
		object := original.Outcome.Memory[i]
		got.Memory = append(got.Memory, Object{Name: object.Name, Address: object.Address, Bytes: bytes})
	}
	if seen.Strike != nil {
		return original.complete().judgeStruck(seen, got)
	}
	if original.brief && !seen.Traced && original.judgeObservation(seen, got) == nil {
		return nil
	}
	derailed := seen.NeverEnded || seen.Fault != "" || seen.Stray != 0
	failure := original.complete().allows(got, derailed, judgeAgainst(seen, got))
	if failure == nil {
		return nil
	}
	return original.blame(failure, got.clone())
}

func (run *Run) judgeObservation(seen Observation, got *Outcome) *Failure {
	switch {
	case seen.NeverEnded:
		return &Failure{Rule: NeverEnds, Detail: "the compiled code never ends"}
	case seen.Fault != "":
		return &Failure{Rule: Fault, Detail: "the compiled code dies with " + seen.Fault}
	case seen.Stray != 0:
		return &Failure{Rule: WrongMemory, Detail: "the byte at " + run.Outcome.Place(seen.Stray) + " has changed, outside any object"}
	}
	if failure := run.judgeCalls(seen); failure != nil {
		return failure
	}
	failure := compareValues(run.Outcome, got, false)
	if failure != nil && failure.Rule == WrongResult && run.program.target.Arch == "i386" {
		restored := *got
		restored.Result = slices.Clone(got.Result)
		run.undoX87Return(run.program.source.Result, run.Outcome.Result, restored.Result)
		failure = compareValues(run.Outcome, &restored, false)
	}
	if failure == nil {
		failure = run.comparePlaced(run.Outcome, got, seen.Locate)
	}
	if failure == nil && seen.Traced && seen.Strike == nil {
		failure = run.judgeAccesses(seen, got)
	}
	if failure == nil && seen.Path.Machine != nil {
		failure = run.judgePath(seen.Path)
	}
	if failure == nil && len(seen.Writes) > 0 && !seen.Gaps {
		failure = run.checkOverwritten(seen.Writes, func(a *Access) bool { return got.holds(a.Address) })
	}
	return failure
}

func (run *Run) judgeAccesses(seen Observation, got *Outcome) *Failure {
	c := newTraceCheck(run, seen.Trace, CompilerOutput)
	defer traceChecks.Put(c)
	// The trace does not show the stack, nor constants, which a compiler may fold.
	c.visible = c.visible[:0]
	for i := range c.want {
		if a := &c.want[i]; a.isByStandIn() {
			continue
		} else if a.isFence() || got.holds(a.Address) {
			c.visible = append(c.visible, *a)
		} else if a.Volatile {
			run.doubt("volatile accesses to stack slots and constants are not traced")
		}
	}
	c.want, c.gaps = c.visible, seen.Gaps
	return c.checkMachineTrace()
}

func (o *Outcome) holds(address uint64) bool {
	for i := range o.Memory {
		if address-o.Memory[i].Address < uint64(len(o.Memory[i].Bytes)) {
			return true
		}
	}
	return false
}

// undoX87Return undoes what the calling convention of 32-bit x86 does to a result of type t:
// a float or double returns on the x87 stack, which makes a signalling NaN quiet.
func (run *Run) undoX87Return(t ir.Type, want, got []Word) {
	machine := &run.program.target
	for i, member := range wordTypes(machine.Layout, t)[:len(want)] {
		inSSERegister := member.Lanes() > 1 && machine.Hooks.VectorBits > 0
		if !member.IsFloat() || member.LaneBits() < 32 || inSSERegister {
			continue
		}
		if f := formatOfType(member); f.isNaN(want[i].Bits.Lo) && got[i].Bits.Lo == want[i].Bits.Lo|f.quietBit() {
			got[i].Bits = want[i].Bits
		}
	}
}

// judgeAgainst returns what holds an observation to one of the original's possible runs.
func judgeAgainst(seen Observation, got *Outcome) func(want *Run) *Failure {
	return func(want *Run) *Failure {
		failure := want.judgeObservation(seen, got)
		if failure != nil {
			failure.Expected = want.Outcome
		}
		return failure
	}
}
