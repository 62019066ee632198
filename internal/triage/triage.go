// Package triage is the one path from a failure to a finding. It replays the failure alone,
// reduces it, looks for the pass at fault, and gives it the signature of its cause.
package triage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/codediff"
	"github.com/memfuzz/memfuzz/internal/coverage"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/footprint"
	"github.com/memfuzz/memfuzz/internal/inputs"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/suspects"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Subject is what a case failed on.
type Subject = subject.Subject

// Failing is a case with its failure.
type Failing = reduce.Failing

// Options configure a Triager.
type Options struct {
	Known    []*corpus.KnownBug
	Baseline string // a second build of the tool: what fails there too is pre-existing, and what it passes is new
	NoReduce bool
	// Suspects has findings name the functions of LLVM that most likely hold the fault. That takes some seconds,
	// which Batch spends only on new causes.
	Suspects bool
	// SparePreExisting leaves unreduced what the baseline fails on too.
	SparePreExisting bool
	Seen             []string // the signatures that a results folder already holds
}

// Result is what became of one failure.
type Result struct {
	// Flaky tells that the case did not fail again alone. Nothing else is set then.
	Flaky     bool
	Signature string
	// Repeat tells that the signature was met before, or is among Options.Seen.
	Repeat bool
	// IsGuess tells that no test has borne the signature out: the failure was left out of a sample.
	IsGuess bool
	// Needs has the traits that all programs of the cause have had, once Batch has reduced some.
	Needs fingerprint.Shape
	// Finding is the evidence. It is nil for a repeat that was recognised without it, which the
	// first result of each signature never is.
	Finding *corpus.Finding
}

// A Triager remembers the causes that it has met. It is safe for concurrent use.
type Triager struct {
	opts Options

	mu            sync.Mutex
	seen          map[string]bool
	groups        map[groupKey]*group
	groupsInOrder []*group
	// replays holds how the reproducers of known bugs have failed.
	replays  map[replayKey][]*oracle.Failure
	suspects map[string][]suspects.Suspect // by signature
	earlier  []earlierFinding
	showings map[showingKey]*showing

	footprints                      footprint.Taker
	noCoverage, noSuspects, noLines sync.Once // each is said once

	baselineMu sync.Mutex
	baselines  map[string]Subject            // by tool and flags
	comparers  map[string]*codediff.Comparer // by the tested build
}

// New returns a Triager, which must be closed.
func New(opts Options) *Triager {
	t := &Triager{
		opts: opts, seen: map[string]bool{}, groups: map[groupKey]*group{},
		replays: map[replayKey][]*oracle.Failure{}, baselines: map[string]Subject{},
		suspects: map[string][]suspects.Suspect{}, showings: map[showingKey]*showing{},
		comparers:  map[string]*codediff.Comparer{},
		footprints: footprint.Taker{Builds: new(coverage.Builds)},
	}
	for _, signature := range opts.Seen {
		t.seen[signature] = true
	}
	return t
}

// BuildOf returns the build that a subject runs, or why there can be no coverage of it.
func (t *Triager) BuildOf(ctx context.Context, s Subject) (*coverage.Build, error) {
	return footprint.BuildOf(ctx, t.footprints.Builds, s)
}

// LackCoverage tells the user, once, why memfuzz cannot look into a subject's tool.
func (t *Triager) LackCoverage(s Subject, why error) {
	sayOnce(&t.noCoverage, s, "no coverage, so findings name no suspects, causes are told apart by their programs, "+
		"and a timed run does not seek new code: "+why.Error())
}

func sayOnce(once *sync.Once, s Subject, text string) {
	if notify := s.Opened().Notify; notify != nil {
		once.Do(func() { notify(text) })
	}
}

// reduces reports whether failures of a standing are reduced.
func (t *Triager) reduces(s standing) bool {
	return !t.opts.NoReduce && (s != baselineFails || !t.opts.SparePreExisting)
}

// Close releases the baseline compilers, and the builds that were looked into.
func (t *Triager) Close() error {
	errs := []error{t.footprints.Builds.Close()}
	for _, baseline := range t.baselines {
		errs = append(errs, baseline.Close())
	}
	for _, comparer := range t.comparers {
		errs = append(errs, comparer.Close())
	}
	return errors.Join(errs...)
}

// Triage makes a finding of one failure, however many like it came before. If ctx ends
// meanwhile, the finding holds what was learned until then. All the work is done on the caller's
// goroutine, so a panic reaches the caller, and leaves t usable.
func (t *Triager) Triage(ctx context.Context, s Subject, c ir.Case, failure *oracle.Failure) (Result, error) {
	inq := inquiry{Triager: t, subject: s, found: Failing{Case: c, Failure: failure}}
	if t.HasBaseline(s) {
		inq.standing = baselineCannotJudge // until it has
	}
	return inq.run(ctx)
}

// An inquiry is the full triage of one failure.
type inquiry struct {
	*Triager
	subject Subject
	found   Failing
	inBatch bool // of a campaign
	// suspect, if there is one, is the cause that the failure seems to have. The inquiry ends as
	// soon as reduction bears that out.
	suspect *cause

	baseline *baseline // nil if there is none
	standing standing
	best     Failing
	reduced  bool // to the end
	// variant is the variant of the subject that shows best's failure with the least work.
	variant Subject
	// unreduced is the program that reduction began with, and taken the footprint of best once that is reduced.
	unreduced *ir.Func
	taken     *footprint.Footprint
	// slidInto holds the known bugs that reduction has led to, though the program as found lacks what they need.
	slidInto []*corpus.KnownBug
	// patient is set once a hang has proved new, and so worth a full reduction.
	patient bool
}

func (q *inquiry) run(ctx context.Context) (Result, error) {
	standing := q.standing
	result, err := q.investigate(ctx, q.found)
	isNew := result.Finding != nil && result.Finding.KnownBug == ""
	q.patient = isNew && q.reduced && result.Finding.Kind == oracle.Hang && !result.Finding.PreExisting
	if isNew && (len(q.slidInto) > 0 || q.patient) && ctx.Err() == nil {
		start := q.best // a hang goes on from where it was left
		if len(q.slidInto) > 0 || !slices.Equal(q.variant.Flags(), q.subject.Flags()) {
			start = q.found
		}
		q.standing, q.reduced, q.suspect = standing, false, nil
		result, err = q.investigate(ctx, start)
	}
	if result.Finding != nil {
		q.mu.Lock()
		defer q.mu.Unlock()
		result.Repeat = q.seen[result.Signature]
		q.seen[result.Signature] = true
	}
	return result, err
}

func (q *inquiry) investigate(ctx context.Context, start Failing) (Result, error) {
	q.best, q.variant = start, q.subject
	failure, err := checkOne(ctx, q.subject.Thorough(), start.Case)
	if err == nil && failure == nil {
		return Result{Flaky: true}, nil
	}
	if err == nil {
		q.best.Failure = failure
		err = q.compareWithBaseline(ctx)
	}
	if err == nil && q.reduces(q.standing) {
		if err = q.reduce(ctx); err == nil && q.best.Failure.Rule == oracle.InventedWrite && !q.confirms(q.best) {
			err = q.escalate(ctx)
		}
	}
	if err != nil && ctx.Err() == nil {
		return Result{}, err
	}
	if q.suspect != nil && (ctx.Err() != nil || q.confirms(q.best)) {
		//nolint:nilerr // An interrupted triage still counts its hit.
		return q.repeatOf(q.suspect), nil
	}
	f, err := q.finding(ctx)
	if err != nil {
		return Result{}, err
	}
	return Result{Signature: f.Signature, Finding: f}, nil
}

func (q *inquiry) confirms(c Failing) bool {
	if q.suspect == nil {
		return false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.suspect.resembles(c.Case.Func)
}

func (q *inquiry) reduce(ctx context.Context) (err error) {
	if err := q.chooseVariant(ctx); err != nil {
		return err
	}
	start := q.best
	q.unreduced, q.taken = start.Case.Func, nil
	opts := reduce.Options{Same: subject.SameAs(q.best.Failure), Enough: q.confirms, Patient: q.patient}
	if q.reduced, err = q.reduceQuickly(ctx, opts); q.reduced || err != nil {
		return err
	}
	q.best, err = reduce.Reduce(ctx, q.guard(ctx, alone{q.variant}), start, opts)
	q.reduced = err == nil
	return err
}

// chooseVariant moves on to the cheapest variant that shows the failure.
func (q *inquiry) chooseVariant(ctx context.Context) error {
	variants := q.variant.CheapVariants(q.best.Failure)
	for ; len(variants) > 1; variants = variants[1:] {
		failure, err := checkOne(ctx, variants[0], q.best.Case)
		if err != nil {
			return err
		}
		if subject.SameAs(q.best.Failure)(failure) {
			break
		}
	}
	q.variant, q.best = variants[0].Isolate(ctx, q.best, q.keepsStanding)
	return nil
}

// alone counts a case as failing only if it does so by itself too. The functions of a module affect
// each other, as when the outliner shares their code. Each such test costs a process, so it stops at the first that holds.
type alone struct{ Subject }

func (a alone) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	verdicts, err := a.Subject.Check(ctx, cases)
	for i := 0; i < len(verdicts) && len(cases) > 1 && err == nil; i++ {
		if verdicts[i].Failure == nil {
			continue
		}
		if verdicts[i].Failure, err = checkOne(ctx, a.Subject, cases[i]); verdicts[i].Failure != nil {
			return verdicts[:i+1], err
		}
	}
	return verdicts, err
}

// escalate tries other inputs on a program that writes where it should not. Unless it writes back
// what it read, the values were right by chance, and the finding is one of wrong code.
func (q *inquiry) escalate(ctx context.Context) error {
	const seed, count = 1, 16
	c := q.best.Case
	c.Inputs, _ = inputs.Find(c, q.subject.Target(), seed, count) // it has the one on which it fails
	failure, err := checkOne(ctx, q.variant.Thorough(), c)
	if failure == nil || failure.Rule.Kind() != oracle.WrongCode {
		return err
	}
	escalated := Failing{Case: c, Failure: failure}
	if q.baseline != nil {
		s, err := cmp.Or(q.baselineLike(ctx, q.variant), q.baseline).judgeAlone(ctx, escalated)
		if err != nil || q.slidesTo(s) {
			return err
		}
		q.standing = s
	}
	q.best, q.suspect = escalated, nil
	return q.reduce(ctx)
}

// reduceQuickly applies only the checks that the failure needs. It reports false if the result
// does not fail alone, or if the other checks show that it has become another failure.
func (q *inquiry) reduceQuickly(ctx context.Context, opts reduce.Options) (bool, error) {
	var err error
	if q.best, err = reduce.Reduce(ctx, q.guard(ctx, q.variant), q.best, opts); err != nil || q.confirms(q.best) {
		return err == nil, err
	}
	failure, err := checkOne(ctx, q.variant.Thorough(), q.best.Case)
	if !opts.Same(failure) {
		if failure != nil {
			q.variant = q.variant.Thorough()
		}
		return false, err
	}
	q.best.Failure = failure
	return true, nil
}

func checkOne(ctx context.Context, s reduce.Subject, c ir.Case) (*oracle.Failure, error) {
	verdicts, err := s.Check(ctx, []ir.Case{c})
	if err != nil {
		return nil, err
	}
	return verdicts[0].Failure, nil
}

func (q *inquiry) finding(ctx context.Context) (*corpus.Finding, error) {
	variant, failing := q.variant, q.best
	if q.reduced {
		variant, failing = variant.ReduceFlags(ctx, failing, q.keepsStanding)
	}
	f := variant.Explain(ctx, failing, q.reduced)
	tested := q.subject.Describe()
	f.Subject.Name, f.Subject.Target = tested.Name, tested.Target // as the counts name it
	f.Targets = []string{tested.Target}
	if err := q.reviseStanding(ctx, variant, failing); err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	f.Reduction = q.reduction()
	if f.Reduction != corpus.NotReduced {
		f.Unreduced = q.found.Case.String()
		if !slices.Equal(tested.Flags, f.Subject.Flags) {
			f.UnreducedFlags = tested.Flags
		}
	}
	q.standing.record(f)
	if err := q.sign(ctx, f); err != nil {
		return nil, err
	}
	if err := q.recognize(ctx, f); err != nil && ctx.Err() == nil {
		return nil, err
	}
	q.addSuspects(ctx, f)
	return f, nil
}

func (q *inquiry) reduction() corpus.Reduction {
	switch {
	case q.reduced:
		return ""
	case q.best.Case.Func.String() == q.found.Case.Func.String():
		return corpus.NotReduced
	}
	return corpus.PartlyReduced
}
