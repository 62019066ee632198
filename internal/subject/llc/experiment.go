package llc

import (
	"context"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/oracle"
)

// Isolate leaves GlobalISel out if llc only fails after falling back from it.
// Otherwise the reproducer would have to keep whatever causes the fallback.
func (v variant) Isolate(
	ctx context.Context, f subject.Failing, accept subject.Accept,
) (subject.Subject, subject.Failing) {
	kind := f.Failure.Rule.Kind()
	if !v.Target().GlobalISel() || kind != oracle.Crash && kind != oracle.Hang || !passname.IsSelector(f.Failure.Pass) {
		return v, f
	}
	direct, verdict := subject.Try(ctx, v, withoutGlobalISel(v.Flags()), f.Case)
	if subject.SameAs(f.Failure)(verdict.Failure) && accept(ctx, direct, f) {
		return direct, f
	}
	return v, f
}

// ReduceFlags keeps the selector and the optimization level: without them, the same symptom is
// likely to be another bug.
func (v variant) ReduceFlags(
	ctx context.Context, f subject.Failing, accept subject.Accept,
) (subject.Subject, subject.Failing) {
	search := subject.FlagSearch{Subject: v, Failing: f, Accept: accept}
	if f.Failure.Rule != oracle.CompilerHang {
		search.DropFlags(ctx, isOptional)
	}
	return search.Subject, search.Failing
}

func isOptional(flag string) bool {
	return !strings.HasPrefix(flag, "-mtriple") && !strings.HasPrefix(flag, "-O") &&
		!strings.HasPrefix(flag, "-global-isel")
}

func (v variant) Explain(ctx context.Context, failing subject.Failing, isReduced bool) *corpus.Finding {
	e := experiment{Failing: failing, compiler: v}
	f := corpus.NewFinding(e.Case, e.Failure)
	onMIR := false
	if isReduced {
		f.Blame, onMIR = e.blame(ctx)
	}
	f.Blame.BadReleases = []string{v.Version()}
	f.Subject = v.Describe()
	e.addListings(ctx, f, onMIR)
	return f
}

// An experiment compiles one failing case in other ways.
type experiment struct {
	subject.Failing
	compiler variant
}

// control is empty if the flags show nothing: the case is skipped, or fails in an unrelated way.
func (e *experiment) control(ctx context.Context, flags []string) corpus.Control {
	_, v := subject.Try(ctx, e.compiler, flags, e.Case)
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
