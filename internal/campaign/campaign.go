// Package campaign takes many programs, generated or from files, through subjects and triage,
// and records what comes of them.
package campaign

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/steer"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Campaign checks the programs of a plan.
type Campaign struct {
	Plan     Plan
	Subjects []triage.Subject // one for each of Plan.Configs
	// Time limits the whole run, its earlier parts included; 0 for no limit.
	Time     time.Duration
	Steering Steering
	Jobs     int
	Triager  *triage.Triager
	Recorder *Recorder
	// OnHit, if it is not nil, gets each failure that is counted, with the signature of its cause. Every job calls it.
	OnHit func(s triage.Subject, f triage.Failing, signature string)

	schedule *schedule
	guides   []*steer.Guide // one for each subject; nil unless the run adapts
	reach    *steer.Reach   // nil without coverage
	// leftFailures is set once a batch with a failure that was not replayed has been left for --resume.
	leftFailures atomic.Bool
}

const (
	// Batches are sized to end with the time, so one that is late may well hold a hang. It gets long enough to show
	// that, and its failures longer still to be triaged: half reduced, a known bug would pass for a new one.
	checkGrace  = 30 * time.Second
	triageGrace = checkGrace + 40*time.Second
	saveEvery   = 2 * time.Second
)

// Run returns when the plan or the time is used up, or soon after ctx ends. What goes wrong with
// one subject is recorded, and the others go on; the error is for what stops the whole run.
func (c *Campaign) Run(ctx context.Context) (err error) {
	names := make([]string, len(c.Subjects))
	for i, s := range c.Subjects {
		names[i] = s.Name()
	}
	if c.schedule, err = newSchedule(&c.Plan, names, c.Recorder.run.State); err != nil {
		return fmt.Errorf("%s: %w", c.Recorder.place(), err)
	}
	for i, s := range c.Subjects {
		c.schedule.Subjects[i].inProcess = !isTool(s)
		c.Recorder.NoteGaps(GapsOf(s)...)
	}
	if err := c.startSteering(ctx); err != nil {
		return err
	}
	if err := c.Recorder.Begin(); err != nil {
		return err
	}
	if c.Time > 0 { // starting takes seconds on a large build, and would leave a short run nothing
		c.Time += time.Since(c.Recorder.opened)
	}
	c.runWorkers(ctx)
	c.saveSteering()
	if c.Time > 0 && ctx.Err() == nil {
		c.noteUnreached()
	}
	c.Recorder.End(c.end())
	return nil
}

// noteUnreached names the targets and pipelines to which a short run never came.
func (c *Campaign) noteUnreached() {
	var names []string
	for _, i := range c.schedule.neverReached() {
		tested := c.Subjects[i].Describe()
		names = append(names, strings.TrimSpace(tested.Target+" "+tested.Pipeline))
	}
	if len(names) > 0 {
		notify(c.Subjects[0], "the time was up before these got a program: "+strings.Join(names, ", "))
	}
}

func (c *Campaign) noteAbandoned(subject, programs int) {
	s := c.Subjects[subject]
	notify(s, fmt.Sprintf("%d programs are not counted: %s was still at them %v after the time was up. "+
		"If it hangs, a run with --count will tell on what", programs, s.Name(), checkGrace))
}

// end tells how the run has ended, once the workers have stopped.
func (c *Campaign) end() corpus.End {
	timeIsUp := c.Time > 0 && c.Recorder.elapsed() >= c.Time
	switch {
	case timeIsUp && c.leftFailures.Load():
		return corpus.OutOfTime
	case timeIsUp || c.schedule.isDone():
		return corpus.Finished
	}
	return corpus.Interrupted
}

func (c *Campaign) runWorkers(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	checking, stopChecking := context.WithCancel(ctx)
	defer stopChecking()
	if left := c.Time - c.Recorder.elapsed(); c.Time > 0 {
		defer time.AfterFunc(left+checkGrace, stopChecking).Stop()
		defer time.AfterFunc(left+triageGrace, stop).Stop()
	}
	fail := func(err error) {
		c.Recorder.Fail(err)
		stop()
	}
	var workers sync.WaitGroup
	for range c.Jobs {
		workers.Go(func() {
			if err := c.work(ctx, checking); err != nil {
				fail(err)
			}
		})
	}
	go func() {
		workers.Wait()
		stop()
	}()
	for ticker := time.Tick(saveEvery); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-ticker:
			if err := c.Recorder.Save(); err != nil {
				fail(err)
			}
		}
	}
	workers.Wait()
}

func (c *Campaign) work(ctx, checkCtx context.Context) error {
	for ctx.Err() == nil && (c.Time == 0 || c.Recorder.elapsed() < c.Time) {
		limit := longestBatch
		if c.isGate() {
			limit = shortestBatch // a program that differs is mutated only from the next batch on
		}
		if c.Time > 0 {
			limit = min(limit, c.Time-c.Recorder.elapsed())
		}
		b, estimate, ok := c.schedule.take(limit, c.Jobs)
		if !ok {
			break
		}
		started := time.Now()
		programs := c.generate(b)
		verdicts, err := c.judge(checkCtx, b, &programs)
		checking := time.Since(started)
		c.dropIfBroken(b.Subject, err)
		if errors.Is(err, context.Canceled) && ctx.Err() == nil {
			c.noteAbandoned(b.Subject, len(programs.cases))
		}
		results, err := c.triage(ctx, b.Subject, programs, verdicts)
		if err != nil {
			return err
		}
		c.record(b, programs, verdicts, results)
		c.schedule.charge(b, estimate, checking, time.Since(started))
	}
	return nil
}

// judge returns a verdict for each program of a batch, or none, and fills in their comparisons.
func (c *Campaign) judge(ctx context.Context, b batch, g *generated) ([]oracle.Verdict, error) {
	s := c.Subjects[b.Subject]
	if c.reach != nil {
		g.lookout = c.reach.Lookout()
		s = s.Watched(g.lookout)
	}
	if c.isGate() {
		return c.judgeDifferences(ctx, s, b, g)
	}
	verdicts, err := checkGuarded(ctx, s, g.cases, func(i int, fault error) { c.failProgram(b.Subject, g.indices[i], fault) })
	g.comparisons = c.Recorder.compareCode(ctx, c.Triager, c.Subjects[b.Subject], g.cases, verdicts)
	return verdicts, err
}

func (c *Campaign) dropIfBroken(subject int, err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		c.Recorder.Fail(fmt.Errorf("%s: %w", c.Subjects[subject].Name(), err))
		c.schedule.drop(subject)
	}
}

func (c *Campaign) failProgram(subject int, index uint64, fault error) {
	name := c.Subjects[subject].Name()
	c.Recorder.failOnPanic(fmt.Errorf("%s: @f%d of seed %d: %w", name, index, c.Plan.Seed, fault))
}

// triage returns a result for each verdict, and saves each finding as it comes. The result is
// empty for a program that did not fail, and for one whose triage was cut short.
// A failure on which triage panics becomes a skip.
func (c *Campaign) triage(ctx context.Context, subject int, g generated, verdicts []oracle.Verdict) ([]triage.Result, error) {
	var waiting []int // positions of the failures
	for i, v := range verdicts {
		if v.Failure != nil {
			waiting = append(waiting, i)
		}
	}
	results := make([]triage.Result, len(verdicts))
	for size := len(waiting); len(waiting) > 0 && ctx.Err() == nil; {
		var failures []triage.Failing
		for _, i := range waiting[:size] {
			failures = append(failures, triage.Failing{Case: g.cases[i], Failure: verdicts[i].Failure})
		}
		var triageErr, saveErr error
		fault := guard(func() {
			for result, err := range c.Triager.Batch(ctx, c.Subjects[subject], failures) {
				if triageErr = err; err != nil || ctx.Err() != nil && !isConfirmedRegression(result) {
					return
				}
				origin := corpus.Origin{Generated: true, Seed: c.Plan.Seed, Index: g.indices[waiting[0]]}
				if result.Finding == nil && result.Repeat && !result.IsGuess {
					saveErr = c.Recorder.noteTarget(result.Signature, c.Subjects[subject].Describe().Target)
				} else {
					_, saveErr = c.Recorder.Keep(result, origin)
				}
				if saveErr != nil {
					return
				}
				results[waiting[0]], waiting = result, waiting[1:]
			}
		})
		c.dropIfBroken(subject, triageErr)
		switch {
		case triageErr != nil || saveErr != nil:
			return results, saveErr
		case fault != nil && size == 1:
			c.failProgram(subject, g.indices[waiting[0]], fault)
			verdicts[waiting[0]], waiting = oracle.Verdict{Skip: skipPanic}, waiting[1:]
		case fault != nil:
			size = 1 // a batch is probed as a whole, so any of it may be the cause
		}
	}
	return results, nil
}

// isConfirmedRegression reports whether a result stands although its triage was cut short: the
// failure has been replayed, and the baseline passes it, so no known bug could excuse it.
func isConfirmedRegression(r triage.Result) bool {
	return r.Finding != nil && r.Finding.Baseline == corpus.BaselinePasses && r.Finding.Reduction != corpus.NotReduced
}

// generated is the programs of a batch, with where each came from.
type generated struct {
	cases    []ir.Case
	programs []steer.Program // the same, as their guide knows them
	indices  []uint64
	families []string
	lost     []entry // the programs that the generator panicked on

	// These are set once the programs are judged.
	comparisons []comparison   // with the baseline
	lookout     *steer.Lookout // nil without coverage
}

func (c *Campaign) generate(b batch) (g generated) {
	for n := b.From; n < b.To; n++ {
		first := c.Plan.firstIndex(b.Subject, n)
		mix := gen.WideMixOf(c.Plan.Configs[b.Subject], c.Plan.Seed, first)
		for index := first; index < first+gen.BlockSize && c.Plan.includes(index); index++ {
			fault := guard(func() {
				program, family := c.steered(b.Subject, index, mix)
				g.cases, g.programs = append(g.cases, program.Case), append(g.programs, program)
				g.indices, g.families = append(g.indices, index), append(g.families, family)
			})
			if fault != nil {
				c.failProgram(b.Subject, index, fault)
				g.lost = append(g.lost, entry{family: string(mix.Family), verdict: oracle.Verdict{Skip: skipPanic}})
			}
		}
	}
	return g
}

// record counts a batch's programs.
func (c *Campaign) record(b batch, g generated, verdicts []oracle.Verdict, results []triage.Result) {
	entries := make([]entry, len(verdicts))
	whole := len(verdicts) == len(g.cases)
	for i, v := range verdicts {
		entries[i] = entry{family: g.families[i], verdict: v}
		switch result := results[i]; {
		case v.Failure == nil:
		case result.Flaky:
			entries[i].verdict = oracle.Verdict{Skip: corpus.SkipFlaky}
		case result.Signature == "":
			entries[i].verdict, whole = oracle.Verdict{Skip: corpus.SkipUntriaged}, false
		default:
			entries[i].signatures = []string{result.Signature}
		}
	}
	// A run of a fixed count must check each of its programs, so it leaves half a batch for --resume.
	if !whole && (len(verdicts) == 0 || c.Plan.Count > 0) {
		if len(verdicts) > 0 {
			c.leftFailures.Store(true)
		}
		return
	}
	if c.guides != nil {
		c.learn(b.Subject, g, entries, results)
	}
	for i, e := range entries {
		g.comparisons[i].noteIn(&entries[i].verdict)
		if c.OnHit != nil && e.signatures != nil {
			c.OnHit(c.Subjects[b.Subject], triage.Failing{Case: g.cases[i], Failure: e.verdict.Failure}, e.signatures[0])
		}
	}
	entries = append(entries, g.lost...)
	c.Recorder.count(configurationOf(c.Subjects[b.Subject]), entries, func() json.RawMessage { return c.schedule.finish(b) })
}

// configurationOf names a subject in the counts.
func configurationOf(s triage.Subject) string {
	if s.Describe().Class == corpus.BuiltInSubject {
		return "built-in " + s.Target().Name
	}
	return s.Name()
}
