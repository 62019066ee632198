package corpus

import (
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// A cause is what findings of one bug have in common. It leaves out the CPU, the features and
// the release, which decide whether a bug shows and not which bug it is.
type cause struct {
	llvm       bool
	arch       string // empty for a Go subject, whose passes are the same on every target
	bigEndian  bool
	globalISel bool // the fault is in GlobalISel, and not in what both selectors share
	shape      Shape
}

func causeOf(f *Finding) cause {
	var c cause
	if file, err := ir.Parse("reduced", []byte(f.Reduced)); err == nil {
		for _, parsed := range file.Cases {
			if parsed.Func.Name == f.Function {
				c.shape = ShapeOf(parsed.Func)
			}
		}
	}
	if t, err := target.FromFlags(f.Subject.Flags); err == nil && f.Subject.Class == LLVMSubject {
		c.llvm, c.arch, c.bigEndian = true, t.Arch, t.Layout.BigEndian
		c.globalISel = t.GlobalISel() && (f.Blame.OtherSelector != ControlWrong || isGlobalISelPass(f.Blame.Pass))
	}
	return c
}

func isGlobalISelPass(pass string) bool {
	return pass == "irtranslator" || pass == "loadstore-opt" || strings.Contains(pass, "legalizer")
}

// InstructionSelection is blamed when a failure goes away once the selector stops optimizing.
// That depends on the program as much as on the bug, so it tells no causes apart.
const InstructionSelection = "instruction selection"

// Sign sets f's signature, and labels f if it is one of the known bugs. All findings of a known
// bug share a signature; that of any other says what was wrong, where, and in a program of
// what shape. A generated program that was not reduced has every trait, so only its family counts.
func (f *Finding) Sign(known []*KnownBug, minimal bool) {
	c := causeOf(f)
	symptom := Symptom(&oracle.Failure{Rule: f.Rule, Detail: f.Detail, Log: f.Log})
	if f.Kind == oracle.WrongCode {
		// Whether a stray access faults or lands in the object depends on the input.
		symptom = string(f.Kind)
	}
	shape := c.shape
	switch {
	case !minimal:
		shape = shape.Family()
	case f.Kind == oracle.Crash || f.Kind == oracle.Hang:
		shape = slices.DeleteFunc(slices.Clone(shape), func(trait string) bool { return !isAccessTrait(trait) })
	}
	where := f.Blame.Pass
	if where == InstructionSelection {
		where = ""
	}
	if where == "" && c.globalISel {
		where = "GlobalISel"
	}
	parts := []string{c.arch, symptom, where, shape.String()}
	f.Signature = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " / ")
	if bug := bestMatch(known, f, c); bug != nil {
		f.Signature, f.KnownBug, f.KnownReport = bug.signature, bug.Name, bug.Report
	}
	if f.PreExisting {
		// A regression that looks like an older bug must not be counted with it.
		f.Signature += inBaseline
	}
}

const inBaseline = " / in the baseline"

func isMaskedTrait(trait string) bool {
	return strings.HasPrefix(trait, "masked.") || strings.HasPrefix(trait, "vp.")
}

func isUpdateTrait(trait string) bool { return trait == "atomicrmw" || trait == "cmpxchg" }

func isAccessTrait(trait string) bool {
	return isMaskedTrait(trait) || isUpdateTrait(trait) || trait == "atomic"
}

// Family returns the little that is left to go by in a program that was not reduced.
func (s Shape) Family() Shape {
	switch {
	case slices.ContainsFunc(s, isMaskedTrait):
		return Shape{"masked", "unreduced"}
	case slices.ContainsFunc(s, isUpdateTrait):
		return Shape{"atomics", "unreduced"}
	}
	return Shape{"unreduced"}
}

// Symptom returns what stays the same about a failure while its program is reduced: the rule,
// and for a crash the message without names, numbers and types. A wrong value is one symptom,
// whether it is returned or left in memory.
func Symptom(f *oracle.Failure) string {
	switch f.Rule {
	case oracle.WrongResult, oracle.WrongMemory:
		return "wrong-value"
	case oracle.CompilerCrash, oracle.Malformed:
		return string(oracle.Crash) + ": " + crashKey(f)
	}
	return string(f.Rule)
}

var (
	// The operation in "Cannot select: t5: i64,ch = AtomicLoadAdd<...> ..." or "unable to legalize instruction: %3:_(s8) = G_LOAD ...".
	failedOperation = regexp.MustCompile(`(?i)(cannot select|unable to [a-z ]+?):(?:[^=]* = )? ?(?:(?-i:[a-z]+) )*?((?-i:[A-Z][\w:.]+|[a-z_]+\b(?:$|<| t\d| 0x)))`)
	particulars     = regexp.MustCompile(`\(in function.*|<[^<>]* x [^<>]*>|[%@][\w.]+|\b0x[0-9a-f]+|\b[a-z]{0,3}\d\w*`)
	stackFrame      = regexp.MustCompile(`(?m)^ *#\d+ 0x[0-9a-f]+ ((?:llvm::|\(anonymous namespace\)::)[\w:]+)`)
)

func crashKey(f *oracle.Failure) string {
	message, _, _ := strings.Cut(f.Detail, "\n")
	if m := failedOperation.FindStringSubmatch(message); m != nil {
		operation, _, _ := strings.Cut(strings.TrimSuffix(m[2], "<"), " ")
		return strings.ToLower(m[1]) + " " + operation
	}
	key := strings.Join(strings.Fields(particulars.ReplaceAllString(message, "_")), " ")
	const longest = 100
	key = strings.ToValidUTF8(key[:min(len(key), longest)], "")
	if !strings.Contains(f.Log, "LLVM ERROR") && !strings.Contains(f.Log, "Assertion") {
		// A signal has no message to tell it from others.
		for _, frame := range stackFrame.FindAllStringSubmatch(f.Log, -1) {
			if !strings.HasPrefix(frame[1], "llvm::sys::") {
				return key + " in " + frame[1]
			}
		}
	}
	return key
}
