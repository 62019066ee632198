package llvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/driver"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/ordering"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Check compiles the cases in one module, runs each on its inputs, and returns a verdict for each.
// A case on which llc crashes or hangs does not affect the others. Names may collide.
func (c *Compiler) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	return c.newBatch().checkCases(ctx, cases)
}

func (b *batch) checkCases(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	defer b.remove()
	all := make([]*job, len(cases))
	for i := range cases {
		all[i] = b.newJob(cases[i])
		all[i].index = i
	}
	var err error
	admitted := filter(all, func(j *job) bool { return j.fn != nil })
	if b.focus == FirstCrash {
		b.last, err = b.firstCulprit(ctx, admitted)
	} else {
		err = b.check(ctx, admitted)
	}
	if err != nil {
		return nil, err
	}
	if b.last != nil {
		all = all[:b.last.index+1]
	}
	verdicts := make([]oracle.Verdict, len(all))
	for i, j := range all {
		verdicts[i] = j.verdict
	}
	return verdicts, nil
}

// batch is the state of one Check.
type batch struct {
	*Compiler
	names toolrun.Symbols
	// standIns holds those of all jobs by their keys.
	standIns, standInsByName map[string]*standIn
	files                    []string // to remove at the end
	// healthy is set once a trivial function has been seen to compile after an unexplained failure.
	healthy bool
	// last is the job at which a focus has ended the batch, or nil.
	last *job
	// onPath, if not nil, is shown the instructions of each run that is followed.
	onPath  func(step, ordering.Path)
	printed struct {
		jobs []*job
		text []byte
	}
}

// job is one case on its way through a batch.
type job struct {
	index    int // among the cases
	original *ir.Func
	inputs   []ir.Input
	// fn is the function that llc gets: the original, or a clone with other names.
	fn        *ir.Func
	symbols   []string            // of fn and its callees
	globals   []*ir.Global        // of fn, in the order of traits.globals
	newNames  map[string]string   // in fn, by those in original; nil if they are the same
	standIns  map[string]*standIn // by name and declaration in original
	traits    traits
	forms     []form
	reference *oracle.Reference // nil while none is needed, and if no input can be judged
	object    *image            // nil unless llc compiled it with the selector asked for
	caller    *caller
	entry     *driver.Entry
	verdict   oracle.Verdict

	// newWays lists the inputs that take an atomic access a new way. strikes counts those planned for it.
	newWays []int
	strikes int

	wasWatched  bool // or is not to be
	answered    bool // its code has returned on some input
	untraceable bool // its code has an instruction whose accesses the emulator does not report
}

func (c *Compiler) newBatch() *batch {
	return &batch{
		Compiler: c, names: toolrun.Symbols{Reserved: driver.Reserves},
		standIns: map[string]*standIn{}, standInsByName: map[string]*standIn{},
	}
}

func (b *batch) remove() {
	for _, path := range b.files {
		_ = os.Remove(path) // Close removes what stays
	}
}

func (b *batch) newJob(c ir.Case) *job {
	j := &job{original: c.Func, inputs: c.Inputs, traits: traitsOf(c.Func)}
	if reason, detail := b.cannotExpress(c.Func, j.traits); reason != "" {
		j.skip(reason, detail)
		return j
	}
	b.admit(j)
	if c.Func.Line != 0 { // it comes from a file
		j.verdict.NoteChanges(c.Func.Changes()...)
	}
	if b.focus == Sampled {
		j.forms = formsOf(j.traits.funcs) // now, while the function is in the processor's cache
	}
	return j
}

// interpret gives j a reference, with traces of the first runs, and drops the inputs on which it is undefined.
// If none is left, it skips j and returns false.
func (b *batch) interpret(j *job, tracedRuns int) bool {
	if j.reference != nil {
		return true
	}
	var err error
	if j.reference, err = oracle.NewBriefReference(ir.Case{Func: j.original, Inputs: j.inputs}, b.target, tracedRuns); err != nil {
		undecided := &oracle.Undecided{Reason: "unsupported", Detail: err.Error()}
		errors.As(err, &undecided)
		j.skip(undecided.Reason, undecided.Detail)
		return false
	}
	if runs := j.reference.Runs(); len(runs) < len(j.inputs) {
		j.inputs = make([]ir.Input, len(runs))
		for i := range runs {
			j.inputs[i] = runs[i].Input
		}
	}
	j.newWays = j.newWays[:0]
	for i := range j.reference.Runs() {
		if j.reference.Runs()[i].TakesNewWay() {
			j.newWays = append(j.newWays, i)
		}
	}
	return true
}

func (j *job) takesNewWay(run int) bool { return slices.Contains(j.newWays, run) }

// skip gives the first reason why j cannot be judged, unless it has failed already.
func (j *job) skip(reason, detail string) {
	if j.isOpen() {
		j.verdict.Skip = reason
		j.verdict.SkipDetail, _, _ = strings.Cut(detail, "\n")
	}
}

// leaveUntraced counts a reason why some of j's accesses were not checked. Its values have been.
func (j *job) leaveUntraced(reason string) { j.leaveOut("an access trace", reason) }

// leaveOut counts a check that j did not get, or got only in part.
func (j *job) leaveOut(check, reason string) {
	if entry := check + ": " + reason; !slices.Contains(j.verdict.Unchecked, entry) {
		j.verdict.Unchecked = append(j.verdict.Unchecked, entry)
	}
}

// fail keeps the first of the gravest failures.
func (j *job) fail(f *oracle.Failure) {
	if f != nil && (j.verdict.Failure == nil || f.Rule.Kind().Outranks(j.verdict.Failure.Rule.Kind())) {
		j.verdict.Failure, j.verdict.Skip, j.verdict.SkipDetail = f, "", ""
	}
}

// isOpen reports whether j has neither failed nor been skipped.
func (j *job) isOpen() bool { return j.verdict.Failure == nil && j.verdict.Skip == "" }

func filter(jobs []*job, keep func(*job) bool) []*job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !keep(j) })
}

func (b *batch) check(ctx context.Context, jobs []*job) error {
	if err := b.compileByRisk(ctx, jobs); err != nil {
		return err
	}
	if !b.Runs() {
		return b.checkUnrun(ctx, jobs)
	}
	// llc comes first: it must not crash even where no input is defined.
	sample := filter(jobs, func(j *job) bool { return j.isOpen() && b.getsFurtherChecks(j) && b.interpret(j, b.tracedRuns(j)) })
	if b.focus != MachineIR {
		if err := b.run(ctx, filter(jobs, (*job).isOpen)); err != nil || b.focus.onlyRuns() {
			return err
		}
	}
	return b.checkMachineIR(ctx, sample)
}

// run links the compiled jobs, and judges them on their inputs.
func (b *batch) run(ctx context.Context, jobs []*job) error {
	for _, j := range jobs {
		j.skip(b.cannotRun(j))
		j.untraceable = b.hasUntraceable(j)
	}
	jobs = filter(jobs, (*job).isOpen)
	if err := b.platform.findCallers(ctx, jobs); err != nil {
		return err
	}
	for _, j := range jobs {
		if j.caller.err != nil {
			j.skip("llc cannot compile a call to it", j.caller.err.Error())
		}
	}
	if err := b.compileStandIns(ctx, filter(jobs, (*job).isOpen)); err != nil {
		return err
	}
	return b.linkAndExecute(ctx, filter(jobs, (*job).isOpen))
}

func (b *batch) linkAndExecute(ctx context.Context, jobs []*job) error {
	if len(jobs) == 0 {
		return nil
	}
	program, err := b.link(ctx, jobs)
	switch refused := errors.As(err, &toolrun.Refusal{}); {
	case err == nil:
		return b.execute(ctx, program, filter(jobs, (*job).isOpen))
	case !refused:
		return err
	}
	if _, err := b.link(ctx, nil); err != nil {
		return fmt.Errorf("the driver no longer links: %w", err)
	}
	// The fault may lie with any function in the objects, even one that is not to be run.
	if len(jobs) == 1 && jobs[0].object.cases == 1 {
		jobs[0].skip("does not link", err.Error())
		return nil
	}
	return toolrun.InHalves(ctx, jobs, func(ctx context.Context, half []*job) error {
		if err := b.compile(ctx, half); err != nil {
			return err
		}
		return b.linkAndExecute(ctx, filter(half, (*job).isOpen))
	})
}

// module prints the jobs, unless they are those that it printed last.
func (b *batch) module(jobs []*job) []byte {
	if !slices.Equal(jobs, b.printed.jobs) {
		funcs := make([]*ir.Func, len(jobs))
		for i, j := range jobs {
			funcs[i] = j.fn
		}
		b.printed.jobs, b.printed.text = slices.Clone(jobs), ir.Print(b.target.Release, funcs...)
	}
	return b.printed.text
}

func (b *batch) keepModule(jobs []*job) error {
	if b.options.KeepModules == "" || len(jobs) == 0 {
		return nil
	}
	return toolrun.KeepModule(b.options.KeepModules, b.target.Name, lit.RunLine(b.target.Flags), b.module(jobs))
}
