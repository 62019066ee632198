package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/tools"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/target"
)

// toolFlags say how the tool is run, whichever it is.
type toolFlags struct {
	Passes    string        `placeholder:"PIPELINE" group:"LLVM" help:"The passes for opt, as in its -passes=. By default a file's own, or else each memory pass and the default pipelines."`
	HelperLLC string        `name:"helper-llc" placeholder:"PATH" group:"LLVM" help:"Compiles the driver and the QEMU plugin, for an llc built without the host target."`
	Timeout   time.Duration `placeholder:"D" group:"LLVM" help:"The limit for one compile or run; a build with assertions needs more."`
}

// subjectFlags choose what is tested.
type subjectFlags struct {
	LLC    string   `name:"llc" placeholder:"PATH" group:"LLVM" help:"The llc to test; by default the newest release on PATH. Without any LLVM option the built-in backend is tested."`
	Opt    string   `placeholder:"PATH" group:"LLVM" help:"The opt to test, in place of an llc."`
	Target []string `placeholder:"NAME" group:"LLVM" help:"Named configurations (see memfuzz doctor), or all."`
	toolFlags
}

// tool returns the name of the tool that the command line asks for, if any, and the program given for it.
func (f subjectFlags) tool(toolArgs []string, baseline string) (name, program string, err error) {
	namesPasses := slices.ContainsFunc(toolArgs, passesOption.MatchString)
	switch {
	case f.LLC != "" && f.Opt+f.Passes != "":
		return "", "", errors.New("--llc tests llc, and --opt and --passes test opt: give one or the other")
	case f.LLC != "":
		return lit.LLC, f.LLC, nil
	case f.Opt+f.Passes != "" || namesPasses || strings.HasPrefix(filepath.Base(baseline), lit.Opt):
		return lit.Opt, f.Opt, nil
	case f.HelperLLC != "" || baseline != "" || len(toolArgs) > 0:
		return lit.LLC, "", nil
	}
	return "", "", nil
}

var passesOption = regexp.MustCompile(`^--?(passes|p)(=|$)`)

// builtInSubjects are the same for every file, so that files can share a batch.
var builtInSubjects = sync.OnceValue(func() (subjects []triage.Subject) {
	for _, t := range target.BuiltIn() {
		subjects = append(subjects, subject.InProcess(backend.BuiltIn(t)))
	}
	return subjects
})

// compilers opens each tool with each set of flags that is asked for, once.
type compilers struct {
	inv *invocation
	// asked is the tool that the command line asks for. If it is empty, a file's RUN lines decide.
	asked   string
	given   []string // the flags for the tool on the command line
	targets []string
	options subject.Options
	opened  map[string]triage.Subject // by tool and flags
	first   map[string]triage.Subject // by tool; the others are its variants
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

func newCompilers(inv *invocation, flags subjectFlags, baseline string) (*compilers, error) {
	asked, program, err := flags.tool(inv.toolArgs, baseline)
	if err != nil {
		return nil, err
	}
	cs := &compilers{
		inv: inv, asked: asked, given: inv.toolArgs, targets: flags.Target, baseline: baseline,
		opened: map[string]triage.Subject{}, first: map[string]triage.Subject{}, refused: map[string]error{},
	}
	if flags.Passes != "" {
		if slices.ContainsFunc(cs.given, passesOption.MatchString) {
			return nil, errors.New("the passes are given twice: with --passes, and after --")
		}
		cs.given = append(slices.Clip(cs.given), "-passes="+flags.Passes)
	}
	cs.options = subject.Options{
		Program: fromAnywhere(program), HelperLLC: flags.HelperLLC, Timeout: flags.Timeout, Notify: cs.notify,
	}
	return cs, nil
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
func (cs *compilers) wanted() bool { return cs.asked != "" || len(cs.targets) > 0 }

// tool returns the tool that is tested where no RUN line chooses one.
func (cs *compilers) tool() subject.Tool { return toolNamed(cmp.Or(cs.asked, lit.LLC)) }

func toolNamed(name string) subject.Tool {
	tool, err := tools.Named(name)
	if err != nil {
		panic(err) // the names are the program's own, and never a user's text
	}
	return tool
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

func (cs *compilers) open(tool subject.Tool, flags []string) (c triage.Subject, err error) {
	key := tool.Name + "\x00" + strings.Join(flags, "\x00")
	if c, err = cs.opened[key], cs.refused[key]; c != nil || err != nil {
		return c, err
	}
	if first := cs.first[tool.Name]; first != nil && cs.options.KeepModules == "" {
		c, err = first.With(cs.inv.ctx, flags)
	} else {
		c, err = cs.openAnew(tool, flags)
	}
	if err != nil {
		cs.refused[key] = err
		return nil, err
	}
	cs.opened[key] = c
	cs.first[tool.Name] = cmp.Or(cs.first[tool.Name], c)
	cs.order = append(cs.order, c)
	return c, nil
}

func (cs *compilers) openAnew(tool subject.Tool, flags []string) (triage.Subject, error) {
	options := cs.options
	options.Flags = flags
	c, err := tool.Open(cs.inv.ctx, options)
	if err != nil || cs.baseline == "" {
		return c, err
	}
	options.Program, options.KeepModules = cs.baseline, ""
	baseline, err := tool.Open(cs.inv.ctx, options)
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

// request returns what the command line says about a tool's flags.
func (cs *compilers) request(tool subject.Tool) subject.Request {
	return subject.Request{
		Given:  cs.given,
		Script: func() *lit.Script { return new(lit.Script) },
		Open:   func(flags []string) (subject.Subject, error) { return cs.open(tool, flags) },
	}
}

// openAll opens the tool with each set of flags that a request leads to. One that is refused
// is among the errors, and the others still count.
func (cs *compilers) openAll(tool subject.Tool, request subject.Request) (subjects []triage.Subject, errs []error) {
	sets, err := tool.FlagSets(cs.inv.ctx, request)
	if err != nil {
		return nil, []error{err}
	}
	for _, flags := range sets {
		if c, err := cs.open(tool, flags); err != nil {
			errs = append(errs, err)
		} else {
			subjects = appendNew(subjects, c)
		}
	}
	return subjects, errs
}

// appendNew appends those of more that the list lacks.
func appendNew[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// named opens the named configurations, or the host if none is named.
// Of "all" it leaves out those that do not work on this machine.
func (cs *compilers) named(tool subject.Tool, request subject.Request) (subjects []triage.Subject, err error) {
	if len(cs.targets) == 0 {
		subjects, errs := cs.openAll(tool, request)
		return subjects, cmp.Or(errs...)
	}
	targets, err := targetsNamed(cs.targets)
	if err != nil {
		return nil, err
	}
	all := slices.Contains(cs.targets, "all")
	var leftOut []error
	cs.leftOut = nil
	for _, t := range targets {
		request.Target = &t
		opened, errs := cs.openAll(tool, request)
		switch err := cmp.Or(errs...); {
		case err == nil:
			subjects = appendNew(subjects, opened...)
		case !all || cs.inv.ctx.Err() != nil:
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		default:
			leftOut = append(leftOut, fmt.Errorf("%s is left out: %w", t.Name, err))
			cs.leftOut = append(cs.leftOut, corpus.Gap{Kind: corpus.NotTested, Target: t.Name})
		}
	}
	if len(subjects) == 0 && len(leftOut) > 0 {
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
	var builds, pipelines, targets []string
	for _, s := range subjects {
		described := s.Describe()
		build := "the built-in combiner and builder"
		if tool := described.Class.Tool(); tool != "" {
			build = tool + " " + described.Version
		}
		builds = appendNew(builds, build)
		targets = appendNew(targets, described.Target)
		if described.Pipeline != "" {
			pipelines = appendNew(pipelines, described.Pipeline)
		}
	}
	what := strings.Join(builds, " and ")
	if len(pipelines) > 0 {
		what += " (" + strings.Join(pipelines, ", ") + ")"
	}
	return what + " on " + strings.Join(targets, ", ")
}
