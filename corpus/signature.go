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
	symptom := Symptom(&oracle.Failure{Rule: f.Rule, Detail: f.Detail})
	if f.Kind == oracle.WrongCode {
		// Whether a stray access faults or lands in the object depends on the input.
		symptom = string(f.Kind)
	}
	where := f.Blame.Pass
	if where == InstructionSelection {
		where = ""
	}
	shape := c.shape.Core()
	switch {
	case !minimal:
		shape = c.shape.Family()
	case f.Rule == oracle.BarrierCrossed && where != "", strings.Contains(symptom, " in llvm::"):
		// A pass that overlooks barriers does so for any access, and a faulting function names its bug.
		shape = nil
	case f.Kind == oracle.Crash || f.Kind == oracle.Hang:
		shape = slices.DeleteFunc(shape, func(trait string) bool { return !selectsLowering(trait) })
	}
	if where == "" && c.globalISel {
		where = "GlobalISel"
	}
	parts := []string{c.arch, symptom, where, shape.String()}
	f.Signature = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
	if bug := bestMatch(known, f, c); bug != nil {
		f.Signature, f.KnownBug, f.KnownReport = bug.signature, bug.Name, bug.Report
	}
	if f.PreExisting {
		// A regression that looks like an older bug must not be counted with it.
		f.Signature += inBaseline
	}
}

const (
	separator  = " / "
	inBaseline = separator + "in the baseline"
)

func isMaskedTrait(trait string) bool {
	return strings.HasPrefix(trait, "masked.") || strings.HasPrefix(trait, "vp.")
}

func isUpdateTrait(trait string) bool { return trait == "atomicrmw" || trait == "cmpxchg" }

// selectsLowering reports whether a trait tells apart crashes that have one message. The others
// belong to whatever feeds the operation that llc cannot handle.
func selectsLowering(trait string) bool {
	return isMaskedTrait(trait) || isUpdateTrait(trait) || slices.Contains([]string{"atomic", "bfloat", "half", "i128", "scalable"}, trait)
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
		return string(oracle.Crash) + ": " + crashKey(f.Detail)
	}
	return string(f.Rule)
}

// particulars are the names, numbers and types in a message.
var particulars = regexp.MustCompile(`<[^<>]* x [^<>]*>|[%@][\w.]+|\b[a-z]{0,3}\d\w*`)

func crashKey(message string) string {
	const longest = 120
	message, _, _ = strings.Cut(message, "\n")
	key := particulars.ReplaceAllString(message, "_")
	return strings.ToValidUTF8(key[:min(len(key), longest)], "")
}
