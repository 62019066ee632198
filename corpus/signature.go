package corpus

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// A cause is what findings of one bug have in common. It leaves out the CPU, the features and
// the release, which decide whether a bug shows and not which bug it is.
type cause struct {
	tool       string // empty for a Go subject
	arch       string // empty for a Go subject, whose passes are the same on every target
	bigEndian  bool
	globalISel bool // the fault is in GlobalISel, and not in what both selectors share
	// eitherSelector tells that the flags leave it to llc, which tries GlobalISel first for AArch64 at -O0.
	eitherSelector bool
	shape          fingerprint.Shape
	program        string   // the function, without its inputs
	asFound        []string // the same before reduction; empty if nothing was reduced
}

func causeOf(f *Finding) cause {
	var c cause
	if file, err := ir.Parse("reduced", []byte(f.Reduced)); err == nil {
		for _, parsed := range file.Cases {
			if parsed.Func.Name == f.Function {
				c.shape, c.program = fingerprint.ShapeOf(parsed.Func), parsed.Func.String()
			}
		}
	}
	if file, err := ir.Parse("unreduced", []byte(f.Unreduced)); err == nil {
		for _, parsed := range withoutCallees(file.Cases) {
			c.asFound = append(c.asFound, parsed.Func.String())
		}
	}
	if f.Subject.Class.Tool() != "" {
		t := target.Resolve(f.Subject.Flags, f.Subject.Implied)
		c.tool, c.arch, c.bigEndian = f.Subject.Class.Tool(), t.Arch, t.Layout.BigEndian
		c.globalISel = t.GlobalISel() && (f.Blame.OtherSelector != ControlWrong || isGlobalISelPass(f.Blame.Pass))
		namesSelector := func(flag string) bool { return strings.HasPrefix(flag, "-global-isel") }
		c.eitherSelector = t.Arch == "aarch64" && slices.Contains(t.Flags, "-O0") &&
			!slices.ContainsFunc(t.Flags, namesSelector)
	}
	return c
}

// belongsToArch reports whether the bugs of c's tool are those of one backend, and not of every target.
func (c cause) belongsToArch() bool { return c.tool == LLVMSubject.Tool() }

// scope is the first part of a signature. It is empty for a Go subject.
func (c cause) scope() string {
	if c.belongsToArch() {
		return c.arch
	}
	return c.tool
}

func isGlobalISelPass(pass string) bool {
	return passname.Same(pass, "irtranslator") || passname.Same(pass, "loadstore-opt") ||
		strings.Contains(pass, "legalizer")
}

// Sign sets f's signature, and labels f if it is one of the known bugs. All findings of a known
// bug share a signature; that of any other says what was wrong, where, and in a program of
// what shape. A generated program that was not reduced has every trait, so only its family counts.
// It goes by f alone; see SignConfirmed.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Finding) Sign(known []*KnownBug, minimal bool) {
	f.SignConfirmed(known, minimal, func(*KnownBug) bool { return true })
}

// SignConfirmed is Sign, but labels f only as a bug that inForce confirms on f's compiler. It asks
// about the bugs that match in all else, the likeliest first, until one is confirmed.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Finding) SignConfirmed(known []*KnownBug, minimal bool, inForce func(*KnownBug) bool) {
	c := causeOf(f)
	f.Signature = f.ownSignature(c, minimal)
	f.KnownBug, f.KnownReport, f.Resembles = "", "", nil
	var ruledOut []string
	for _, bug := range lookalikes(known, f, c) {
		if f.Baseline == "" && inForce(bug) {
			root := bug.Root()
			f.Signature, f.KnownBug, f.KnownReport = root.signature, root.Name, root.Report
			break
		}
		ruledOut = append(ruledOut, bug.Name)
	}
	if f.KnownBug == "" {
		f.Resembles = slices.Compact(ruledOut)
		// An exported finding that is known has a signature of this form, and a folder by that name.
		if slices.ContainsFunc(known, func(bug *KnownBug) bool { return bug.signature == f.Signature }) {
			f.Signature += notTheKnown
		}
	}
	if f.PreExisting {
		// A regression that looks like an older bug must not be counted with it.
		f.Signature += inBaseline
	}
}

func (f *Finding) ownSignature(c cause, minimal bool) string {
	symptom := fingerprint.Symptom(&oracle.Failure{Rule: f.Rule, Detail: f.Detail})
	if f.Kind == oracle.WrongCode {
		// Whether a stray access faults or lands in the object depends on the input.
		symptom = string(f.Kind)
	}
	where := passname.InSignature(f.Blame.Pass)
	if where == fingerprint.InstructionSelection {
		where = ""
	}
	shape := c.shape.Core()
	switch {
	case !minimal:
		shape = c.shape.Family()
	case f.Rule == oracle.BarrierCrossed && where != "":
		shape = nil // a pass that overlooks barriers does so for any access
	case f.Rule == oracle.StoreInPair:
		shape, where = nil, "" // it takes only a shortage of registers, to which any pass may add
	case strings.Contains(symptom, " in llvm::"):
		shape, where = nil, "" // a faulting function names its bug, whichever pass has called it
	case f.Kind == oracle.Crash || f.Kind == oracle.Hang:
		shape = c.shape.Lowered()
	}
	if where == "" && c.globalISel {
		where = "GlobalISel"
	}
	parts := []string{c.scope(), symptom, where, shape.String()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

const (
	separator   = " / "
	inBaseline  = separator + "in the baseline"
	notTheKnown = separator + "not the known bug"
)

// bareSignature leaves out what a signature says of the baseline and of the known bugs.
func bareSignature(signature string) string {
	return strings.TrimSuffix(strings.TrimSuffix(signature, inBaseline), notTheKnown)
}
