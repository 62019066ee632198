// Package llc makes a subject of an llvm.Compiler: it knows which of its checks show which failures,
// which flags matter, and how to find the pass at fault.
package llc

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// Tool is LLVM's code generator. It is slow enough that further inputs cost next to nothing.
var Tool = subject.Tool{Name: lit.LLC, Inputs: 16, Open: open, FlagSets: flagSets, Vary: vary}

func open(ctx context.Context, o subject.Options) (subject.Subject, error) {
	compiler, err := llvm.Open(ctx, llvm.Options{
		LLC: o.Program, HelperLLC: o.HelperLLC, Flags: o.Flags, Timeout: o.Timeout,
		KeepModules: o.KeepModules, Thorough: o.Thorough, Notify: o.Notify,
	})
	if err != nil {
		return nil, err
	}
	return Subject(compiler), nil
}

func vary(ctx context.Context, base subject.Subject, v target.Variant, open subject.Extend) (subject.Subject, error) {
	if v.CPU != "" && !base.(variant).KnowsProcessor(ctx, v.CPU) {
		return nil, nil
	}
	varied, err := open(v.Flag())
	if err != nil {
		return nil, err
	}
	return Subject(varied.(variant).Renamed(base.Target().Name + v.Suffix())), nil
}

// Subject returns a compiler as a subject.
func Subject(compiler *llvm.Compiler) subject.Subject {
	return variant{compiler, compiler.Options().Timeout}
}

type variant struct {
	*llvm.Compiler
	userTimeout time.Duration // the compiler's own is shorter while a hang is reduced
}

func (v variant) Describe() corpus.Subject {
	return corpus.Subject{
		Name: v.Name(), Class: corpus.LLVMSubject, Target: v.Target().Name,
		LLC: v.Options().LLC, Version: v.Version(), Flags: v.Flags(), Implied: v.Target().Implied,
	}
}

func (v variant) Opened() subject.Options {
	o := v.Options()
	return subject.Options{
		Program: o.LLC, HelperLLC: o.HelperLLC, Timeout: v.userTimeout,
		KeepModules: o.KeepModules, Thorough: o.Thorough, Notify: o.Notify,
	}
}

func (v variant) Gaps() []corpus.GapKind {
	switch {
	case !v.Runs():
		return []corpus.GapKind{corpus.NoCodeRan}
	case !v.Traces():
		return []corpus.GapKind{corpus.ValuesOnly}
	case !v.Disassembles():
		return []corpus.GapKind{corpus.NoOrdering}
	}
	return nil
}

func (v variant) With(ctx context.Context, flags []string) (subject.Subject, error) {
	compiler, err := v.Compiler.With(ctx, flags)
	if err != nil {
		return nil, err
	}
	return variant{compiler, v.userTimeout}, nil
}

func (v variant) Baseline(ctx context.Context, program string) (subject.Subject, error) {
	given := v.Options()
	return open(ctx, subject.Options{
		Program: program, HelperLLC: given.HelperLLC, Flags: given.Flags, Timeout: v.userTimeout, Thorough: true,
	})
}

func (v variant) focused(focus llvm.Focus) subject.Subject {
	return variant{v.Focused(focus, v.userTimeout), v.userTimeout}
}

func (v variant) Thorough() subject.Subject { return v.focused(llvm.Everything) }

func (v variant) Watched(watcher toolrun.Watcher) subject.Subject {
	return variant{v.Compiler.Watched(watcher), v.userTimeout}
}

func (v variant) CheapVariants(failure *oracle.Failure) []subject.Subject {
	variants := []subject.Subject{v.focused(llvm.Values)}
	if failure.Rule == oracle.NeverEnds {
		variants[0] = v.focused(llvm.FirstLoop)
	}
	switch failure.Rule.Kind() {
	case oracle.Hang:
		limit := min(cmp.Or(v.userTimeout, subject.HangLimit), subject.HangLimit)
		return []subject.Subject{variant{v.Focused(llvm.FirstCrash, limit), v.userTimeout}}
	case oracle.Crash:
		return []subject.Subject{v.focused(llvm.FirstCrash)}
	case oracle.MemoryOperand:
		return []subject.Subject{v.focused(llvm.MachineIR)}
	case oracle.Atomicity, oracle.Ordering:
		return []subject.Subject{v.focused(llvm.Traces)}
	case oracle.AccessTrace:
		if isAboutSlot(failure) {
			return []subject.Subject{v.Thorough()} // so that reduction can find that any other memory does as well
		}
		variants = []subject.Subject{v.focused(llvm.Accesses), v.focused(llvm.Traces)}
	}
	if failure.Pass != "" || failure.Rule.Kind() == oracle.AccessTrace || failure.Rule == oracle.Interference {
		// The IR or MIR between llc's passes may have shown what the machine code hides.
		variants = append(variants, v.focused(llvm.MachineIR))
	}
	return variants
}

func (v variant) VariantFor(failures []*oracle.Failure) subject.Subject {
	if slices.ContainsFunc(failures, mayNeedListings) {
		return v.Thorough()
	}
	return v.focused(llvm.Traces)
}

// mayNeedListings reports whether a failure may show only in what llc prints between its passes.
func mayNeedListings(f *oracle.Failure) bool {
	return f.Pass != "" || f.Rule.Kind() == oracle.MemoryOperand || f.Rule == oracle.AtomicChanged ||
		f.Rule == oracle.Interference || isAboutSlot(f)
}

// isAboutSlot reports whether the audit of memory operands, which runs nothing, has missed a volatile access to a stack slot.
func isAboutSlot(f *oracle.Failure) bool {
	return f.Rule == oracle.VolatileChanged && f.Expected != nil && f.Observed == nil
}

func (variant) Cure(blame corpus.Blame) string { return batchSwitch(blame.Switch) }

// ReplayFlags lists the flags under which f is known to fail.
func (v variant) ReplayFlags(f *corpus.Finding, _ *corpus.KnownBug) [][]string {
	sets := [][]string{f.Subject.Flags, v.Flags()}
	if v.Target().GlobalISel() && f.Blame.OtherSelector == corpus.ControlWrong {
		sets = append(sets, withoutGlobalISel(f.Subject.Flags))
	}
	return sets
}
