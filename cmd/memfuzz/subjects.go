package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/target"
)

// toolFlags say how llc is run, whichever it is.
type toolFlags struct {
	HelperLLC string        `name:"helper-llc" placeholder:"PATH" group:"LLVM" help:"Compiles the driver and the QEMU plugin, for an llc built without the host target."`
	Timeout   time.Duration `placeholder:"D" group:"LLVM" help:"The limit for one compile or run; a build with assertions needs more."`
}

// subjectFlags choose what is tested.
type subjectFlags struct {
	LLC    string   `name:"llc" placeholder:"PATH" group:"LLVM" help:"The llc to test; by default the newest on PATH. Without any LLVM option the built-in backend is tested."`
	Target []string `placeholder:"NAME" group:"LLVM" help:"Named configurations (see memfuzz doctor), or all."`
	toolFlags
}

// builtInSubjects are the same for every file, so that files can share a batch.
var builtInSubjects = sync.OnceValue(func() (subjects []triage.Subject) {
	for _, t := range target.BuiltIn() {
		subjects = append(subjects, subject.InProcess(backend.BuiltIn(t)))
	}
	return subjects
})

// compilers opens one llc with each set of flags that is asked for, once.
type compilers struct {
	inv     *invocation
	targets []string
	options subject.Options
	opened  map[string]triage.Subject
	order   []triage.Subject
	// baseline is tried with the first flags, so that a bad one is refused before any work is done.
	baseline string
	// leftOut has the targets of "all" that do not work on this machine.
	leftOut []corpus.Gap
	// withoutVariants is set for a resumed run that was begun without them.
	withoutVariants bool
	// refused has the errors of flags that were tried before, which a folder of files may repeat often.
	refused map[string]error

	said sync.Map
	// Notices are held until there is a way to print them, so that the first line names what is tested.
	held  []string
	print func(notice string)
}

func newCompilers(inv *invocation, flags subjectFlags, baseline string) *compilers {
	cs := &compilers{inv: inv, targets: flags.Target, baseline: baseline, opened: map[string]triage.Subject{}}
	cs.refused = map[string]error{}
	cs.options = subject.Options{Program: fromAnywhere(flags.LLC), HelperLLC: flags.HelperLLC, Timeout: flags.Timeout, Notify: cs.notify}
	return cs
}

// fromAnywhere makes a relative path to a program absolute, since a finding's commands are run in its own folder.
func fromAnywhere(program string) string {
	if dir, _ := filepath.Split(program); dir != "" {
		if path, err := filepath.Abs(program); err == nil {
			return path
		}
	}
	return program
}

// wanted reports whether the command line asks for LLVM.
func (cs *compilers) wanted() bool {
	return cs.options.Program != "" || cs.options.HelperLLC != "" || cs.baseline != "" || len(cs.targets) > 0 || len(cs.inv.llcFlags) > 0
}

// notify passes each notice on once.
func (cs *compilers) notify(text string) {
	switch _, repeated := cs.said.LoadOrStore(text, true); {
	case repeated:
	case cs.print == nil:
		cs.held = append(cs.held, text)
	default:
		cs.print(text)
	}
}

// printNotices gives printer the notices that were held, and all later ones.
func (cs *compilers) printNotices(printer func(string)) {
	for _, text := range cs.held {
		printer(text)
	}
	cs.held, cs.print = nil, printer
}

func (cs *compilers) open(flags []string) (c triage.Subject, err error) {
	key := strings.Join(flags, "\x00")
	if c, err = cs.opened[key], cs.refused[key]; c != nil || err != nil {
		return c, err
	}
	if len(cs.order) > 0 && cs.options.KeepModules == "" {
		c, err = cs.order[0].With(cs.inv.ctx, flags)
	} else {
		c, err = cs.openAnew(flags)
	}
	if err != nil {
		cs.refused[key] = err
		return nil, err
	}
	cs.opened[key], cs.order = c, append(cs.order, c)
	return c, nil
}

func (cs *compilers) openAnew(flags []string) (triage.Subject, error) {
	options := cs.options
	options.Flags = flags
	c, err := llc.Tool.Open(cs.inv.ctx, options)
	if err != nil || cs.baseline == "" {
		return c, err
	}
	options.Program, options.KeepModules = cs.baseline, ""
	baseline, err := llc.Tool.Open(cs.inv.ctx, options)
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("--baseline: %w", err)
	}
	return c, baseline.Close()
}

func (cs *compilers) close() {
	for _, c := range slices.Backward(cs.order) {
		c.Close()
	}
}

// named opens the named configurations, each with the llc flags of the command line added.
// Of "all" it leaves out those that do not work on this machine.
func (cs *compilers) named() (subjects []triage.Subject, err error) {
	if len(cs.targets) == 0 {
		c, err := cs.open(cs.inv.llcFlags)
		return []triage.Subject{c}, err
	}
	targets, err := targetsNamed(cs.targets)
	if err != nil {
		return nil, err
	}
	all := slices.Contains(cs.targets, "all")
	var leftOut []error
	cs.leftOut = nil
	for _, t := range targets {
		c, err := cs.open(slices.Concat(t.Flags, cs.inv.llcFlags))
		switch {
		case err == nil && !slices.Contains(subjects, c):
			subjects = append(subjects, c)
		case err != nil && (!all || cs.inv.ctx.Err() != nil):
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		case err != nil:
			leftOut = append(leftOut, fmt.Errorf("%s is left out: %w", t.Name, err))
			cs.leftOut = append(cs.leftOut, corpus.Gap{Kind: corpus.NotTested, Target: t.Name})
		}
	}
	if len(subjects) == 0 {
		return nil, errors.Unwrap(leftOut[0])
	}
	for _, err := range leftOut {
		cs.notify(err.Error())
	}
	return subjects, nil
}

func targetsNamed(names []string) (targets []target.Target, err error) {
	for _, name := range names {
		if name == "all" {
			targets = append(targets, target.All()...)
			continue
		}
		t, err := target.Named(name)
		if err != nil {
			return nil, fmt.Errorf("%w, or all", err)
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// describe names what is being tested, in one line.
func describe(subjects []triage.Subject) string {
	if len(subjects) == 1 {
		return subjects[0].Name()
	}
	names := make([]string, len(subjects))
	for i, s := range subjects {
		names[i] = s.Target().Name
	}
	what := "the built-in combiner and builder"
	if first := subjects[0].Describe(); first.Class.Tool() != "" {
		what = first.Class.Tool() + " " + first.Version
	}
	return what + " on " + strings.Join(names, ", ")
}
