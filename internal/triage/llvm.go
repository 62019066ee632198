package triage

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/oracle"
)

// hangLimit is the time after which a part of a function that hangs llc is taken to hang it too.
// The result is replayed under the user's limit.
const hangLimit = time.Second

// thorough returns s with every check that it has turned on.
func thorough(s Subject) Subject {
	if compiler, ok := s.(*llvm.Compiler); ok {
		return compiler.Focused(llvm.Everything, compiler.Options().Timeout)
	}
	return s
}

// cheapForms lists the forms of the compiler that may show the failure, the cheapest first.
func cheapForms(compiler *llvm.Compiler, failure *oracle.Failure) []*llvm.Compiler {
	timeout := compiler.Options().Timeout
	focus := llvm.Values
	switch failure.Rule.Kind() {
	case oracle.Hang:
		return []*llvm.Compiler{compiler.Focused(llvm.FirstCrash, min(cmp.Or(timeout, hangLimit), hangLimit))}
	case oracle.Crash:
		return []*llvm.Compiler{compiler.Focused(llvm.FirstCrash, timeout)}
	case oracle.MemoryOperand:
		return []*llvm.Compiler{compiler.Focused(llvm.MachineIR, timeout)}
	case oracle.AccessTrace:
		focus = llvm.Traces
	}
	forms := []*llvm.Compiler{compiler.Focused(focus, timeout)}
	if failure.Pass != "" || failure.Rule.Kind() == oracle.AccessTrace || failure.Rule == oracle.Interference {
		// The IR or MIR between llc's passes may have shown what the machine code hides.
		forms = append(forms, compiler.Focused(llvm.MachineIR, timeout))
	}
	return forms
}

// skipFallback returns the compiler without GlobalISel if llc only fails after falling back from it.
// Otherwise the reproducer would have to keep whatever causes the fallback.
func (q *inquiry) skipFallback(ctx context.Context, compiler *llvm.Compiler) *llvm.Compiler {
	c := q.best
	kind := c.Failure.Rule.Kind()
	if !compiler.Target().GlobalISel() || kind != oracle.Crash && kind != oracle.Hang || !isSelector(c.Failure.Pass) {
		return compiler
	}
	e := experiment{Failing: c, compiler: compiler}
	direct, v := e.try(ctx, withoutGlobalISel(compiler.Flags()))
	if sameAs(c.Failure)(v.Failure) && q.keepsStanding(ctx, direct, c) {
		return direct
	}
	return compiler
}

// An experiment compiles one failing case in other ways.
type experiment struct {
	Failing
	compiler *llvm.Compiler
}

// try returns the verdict under other flags. That llc refuses them is no error, but a skip.
func (e *experiment) try(ctx context.Context, flags []string) (*llvm.Compiler, oracle.Verdict) {
	compiler, err := e.compiler.With(ctx, flags)
	if err != nil {
		return nil, oracle.Verdict{Skip: err.Error()}
	}
	verdicts, err := compiler.Check(ctx, []ir.Case{e.Case})
	if err != nil {
		return nil, oracle.Verdict{Skip: err.Error()}
	}
	return compiler, verdicts[0]
}

// control is empty if the flags show nothing: the case is skipped, or fails in an unrelated way.
func (e *experiment) control(ctx context.Context, flags []string) corpus.Control {
	_, v := e.try(ctx, flags)
	switch {
	case v.Skip != "":
		return ""
	case v.Failure == nil:
		return corpus.ControlRight
	case fingerprint.Symptom(v.Failure) == fingerprint.Symptom(e.Failure):
		return corpus.ControlWrong
	}
	return ""
}

// reduceFlags drops the flags and features that the failure does not need. The selector and the
// optimization level stay: without them, the same symptom is likely to be another bug.
func (e *experiment) reduceFlags(ctx context.Context, allowed func(context.Context, *llvm.Compiler, Failing) bool) {
	adopt := func(flags []string) bool {
		if slices.Equal(flags, e.compiler.Flags()) {
			return true
		}
		compiler, v := e.try(ctx, flags)
		if !sameAs(e.Failure)(v.Failure) || !allowed(ctx, compiler, Failing{Case: e.Case, Failure: v.Failure}) {
			return false
		}
		// Other flags give other code, and so other evidence.
		failure := *v.Failure
		failure.Pass = e.Failure.Pass
		e.compiler, e.Failure = compiler, &failure
		return true
	}
	original := e.compiler.Flags()
	if adopt(slices.DeleteFunc(slices.Clone(original), isOptional)) {
		return
	}
	for _, flag := range original {
		i := slices.Index(e.compiler.Flags(), flag)
		if i < 0 || !isOptional(flag) || adopt(slices.Delete(e.compiler.Flags(), i, i+1)) {
			continue
		}
		if features, ok := strings.CutPrefix(flag, "-mattr="); ok {
			reduceFeatures(strings.Split(features, ","), func(kept []string) bool {
				return adopt(append(withoutFlags(e.compiler.Flags(), "-mattr="), "-mattr="+strings.Join(kept, ",")))
			})
		}
	}
}

func reduceFeatures(features []string, adopt func([]string) bool) {
	for i := 0; i < len(features) && len(features) > 1; {
		if fewer := slices.Delete(slices.Clone(features), i, i+1); adopt(fewer) {
			features = fewer
		} else {
			i++
		}
	}
}

func isOptional(flag string) bool {
	return !strings.HasPrefix(flag, "-mtriple") && !strings.HasPrefix(flag, "-O") && !strings.HasPrefix(flag, "-global-isel")
}

// llvmFinding returns a finding even with an error.
func (q *inquiry) llvmFinding(ctx context.Context, compiler *llvm.Compiler) (*corpus.Finding, error) {
	e := experiment{Failing: q.best, compiler: compiler}
	blame, onMIR := corpus.Blame{Pass: e.Failure.Pass}, false
	if q.reduced {
		e.compiler = q.cheapest
		if e.Failure.Rule != oracle.CompilerHang {
			e.reduceFlags(ctx, q.keepsStanding)
		}
		blame, onMIR = e.blame(ctx)
	}
	f := corpus.NewFinding(e.Case, e.Failure)
	f.Blame = blame
	f.Blame.BadReleases = []string{compiler.Version()}
	f.Subject = corpus.Subject{
		Name: compiler.Name(), Class: corpus.LLVMSubject, Target: compiler.Target().Name,
		LLC: compiler.Options().LLC, Version: compiler.Version(), Flags: e.compiler.Flags(),
		Implied: e.compiler.Target().Implied,
	}
	e.addListings(ctx, f, onMIR)
	return f, q.reviseStanding(ctx, e.compiler, e.Failing)
}

// addListings leaves out what llc cannot print; the finding stands without it.
func (e *experiment) addListings(ctx context.Context, f *corpus.Finding, onMIR bool) {
	if f.Rule == oracle.CompilerCrash || f.Rule == oracle.CompilerHang {
		return
	}
	if assembly, err := e.compiler.Assembly(ctx, e.Case.Func); err == nil {
		f.Assembly = assembly
	}
	if !onMIR {
		return
	}
	if text, err := e.compiler.MIR(ctx, e.Case.Func, "-stop-before="+f.Blame.Pass); err == nil {
		f.MIR = corpus.MIRInput{Pass: f.Blame.Pass, Text: text}
	}
}
