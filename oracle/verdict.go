package oracle

import (
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// Kind is the class of a failure.
type Kind string

// The kinds of failure, the gravest first.
const (
	Crash         Kind = "crash"          // the compiler fails on valid input
	Hang          Kind = "hang"           // the compiler never ends
	WrongCode     Kind = "wrong-code"     // wrong results or memory, a fault, or code that never ends
	AccessTrace   Kind = "access-trace"   // right values, but a volatile, atomic or ordering rule broken, or a write invented
	Atomicity     Kind = "atomicity"      // an atomic access is not one on the machine, or is wrong when it has to retry
	Ordering      Kind = "ordering"       // the machine may reorder two accesses that the program orders
	MemoryOperand Kind = "memory-operand" // a memory operand promises something false
)

// Outranks reports whether a program that fails in both ways is reported as k.
//
// Not for users: it is exported for memfuzz's own packages.
func (k Kind) Outranks(other Kind) bool {
	order := []Kind{Crash, Hang, WrongCode, AccessTrace, Atomicity, Ordering, MemoryOperand}
	return slices.Index(order, k) < slices.Index(order, other)
}

// NeedsTrace reports whether failures of kind k leave the values of one thread right, and show only in what it does.
//
// Not for users: it is exported for memfuzz's own packages.
func (k Kind) NeedsTrace() bool { return k == AccessTrace || k == Atomicity || k == Ordering }

// Rule names the check that a program failed. The names are stored in findings.
type Rule string

// The rules, grouped by their Kind.
const (
	CompilerCrash Rule = "compiler-crash"
	Malformed     Rule = "malformed" // the transformed program fails its verifier

	CompilerHang Rule = "compiler-hang"

	WrongResult  Rule = "wrong-result"
	WrongMemory  Rule = "wrong-memory"
	Fault        Rule = "fault" // a signal, or undefined behaviour that the original does not have
	NeverEnds    Rule = "never-ends"
	WrongCall    Rule = "wrong-call"   // a call of a declared function is missing, added, out of order or given other values
	Unordered    Rule = "unordered"    // no path in the DAG orders two conflicting accesses
	Interference Rule = "interference" // wrong when a second thread writes
	// Only an optimizer's output breaks these three.
	FalsePromise  Rule = "false-promise"   // right without its attributes, assumptions and metadata
	UndefToPoison Rule = "undef-to-poison" // wrong only in that undef has become poison
	PoisonSpread  Rule = "poison-spread"   // wrong only in that poison taints the rest of an integer

	VolatileChanged Rule = "volatile-changed"
	AtomicChanged   Rule = "atomic-changed"
	BarrierCrossed  Rule = "barrier-crossed"
	InventedWrite   Rule = "invented-write"
	WrongWrite      Rule = "wrong-write" // a volatile or atomic write has a wrong value, which a later write hides

	NotAtomic   Rule = "not-atomic"
	WrongRetry  Rule = "wrong-retry" // machine code is wrong when a second thread writes
	StoreInPair Rule = "store-in-exclusive-pair"

	WeakAcquire  Rule = "weak-acquire"
	WeakRelease  Rule = "weak-release"
	WeakSeqCst   Rule = "weak-seq-cst"
	WeakArgument Rule = "weak-argument" // a library routine is passed too weak an ordering
	DroppedWrite Rule = "dropped-write" // an update that changes nothing neither writes nor has a full barrier

	FalseAlignment Rule = "false-alignment"
	FalseBase      Rule = "false-base"
	FalseSize      Rule = "false-size"
	FalseFlag      Rule = "false-flag"
)

// Kind returns the kind of finding that breaking r is.
func (r Rule) Kind() Kind {
	switch r {
	case CompilerCrash, Malformed:
		return Crash
	case CompilerHang:
		return Hang
	case VolatileChanged, AtomicChanged, BarrierCrossed, InventedWrite, WrongWrite:
		return AccessTrace
	case NotAtomic, WrongRetry, StoreInPair:
		return Atomicity
	case WeakAcquire, WeakRelease, WeakSeqCst, WeakArgument, DroppedWrite:
		return Ordering
	case FalseAlignment, FalseBase, FalseSize, FalseFlag:
		return MemoryOperand
	}
	return WrongCode
}

// Verdict is what checking one case against a subject found.
type Verdict struct {
	Failure *Failure // nil if the case passed or was skipped
	// Skip is why no input could be judged. Skips are counted by it, so it holds no names or numbers.
	Skip string
	// SkipDetail adds what is particular to this case, such as the line.
	SkipDetail string
	// Unchecked says which of the further checks could not be applied, and why, without names or numbers.
	Unchecked []string
	// Altered names what the subject did not get as it was written, with the symbols that had it.
	Altered []string
	// Probed lists the transforms whose effect on this case was looked at; Changed, those that had one.
	Probed, Changed []string
	// Fingerprint is equal for cases whose accesses were rewritten in the same ways; 0 if unknown.
	Fingerprint uint64
}

// Failure is a broken rule, with the evidence.
type Failure struct {
	Rule Rule
	// Detail says in one sentence what differs; for a crash it is the compiler's message.
	Detail string
	// Pass is the pass or stage at fault, if that is known.
	Pass string
	// Log is what a compiler that crashed printed.
	Log string
	// Instructions are the machine's, from one to the other of the accesses that Detail names.
	// Litmus is a test for herd7 that shows the outcome which a failure of ordering allows.
	Instructions, Litmus string
	// Input is the input on which the program failed; nil for a crash or a hang.
	Input *ir.Input
	// Expected and Observed are the runs of the original and the transformed program, where they exist.
	Expected, Observed *Outcome
}

func (f *Failure) Error() string { return fmt.Sprintf("%s (%s): %s", f.Rule.Kind(), f.Rule, f.Detail) }

// Undecided is the error for a program or input that proves nothing: it is undefined,
// unsupported, or past a limit.
type Undecided struct {
	Reason string // as in Verdict.Skip
	Detail string
	// At is the instruction at fault, if there is one.
	At *ir.Value
	// Access is the access that was out of bounds or misaligned, if that is the reason.
	Access *Access
}

func (u *Undecided) Error() string {
	if u.Detail == "" {
		return u.Reason
	}
	return u.Reason + ": " + u.Detail
}
