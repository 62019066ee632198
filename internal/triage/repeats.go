package triage

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/footprint"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Failures can only be repeats of each other within a group.
type groupKey struct {
	subject  string
	backend  string
	symptom  string
	family   string // of the program, where nothing is reduced
	standing standing
}

// A group holds the causes that one symptom has had on one subject. Triager.mu guards it.
type group struct {
	key     groupKey
	causes  []*cause
	offered map[string]bool // the signatures of its siblings' causes that it has tried
	// Failures that no cause explains are all reduced, until they keep turning out to be repeats.
	// Each family is sampled apart, so that a frequent bug of masked accesses cannot crowd out one of chains.
	unexplained map[string]*familySampler
}

// A familySampler picks which of a family's unexplained failures are reduced.
type familySampler struct {
	sampler
	lastCause *cause // of the last one that was reduced
}

func (p *pending) familySampler() *familySampler {
	family := p.shape.Family().String()
	if p.group.unexplained[family] == nil {
		p.group.unexplained[family] = new(familySampler)
	}
	return p.group.unexplained[family]
}

// A cause is what full triage has shown of one signature.
type cause struct {
	signature  string
	known      bool
	pass       string            // as the subject names it in a failure; empty if it does not
	cure       string            // the flag that switches its transform off
	needs      fingerprint.Shape // traits that every sample had, both before and after reduction
	marks      footprint.Marks   // empty where they are not known
	reproducer Failing           // of the first sample; zero if that is not reduced
	samples    []sample
	repeats    map[string]*sampler // by what else they need
}

type sample struct {
	shape fingerprint.Shape
	size  int
}

// resembles reports whether f is as small as a sample of c and has its shape.
func (c *cause) resembles(f *ir.Func) bool {
	const slack = 2
	shape, size := fingerprint.ShapeOf(f).Core(), reduce.Size(f)
	return slices.ContainsFunc(c.samples, func(s sample) bool { return size <= s.size+slack && slices.Equal(s.shape, shape) })
}

// A sampler picks ever fewer of a stream of failures.
type sampler struct{ taken, skipped int }

func (s *sampler) take(gap func(taken int) int) bool {
	if s.skipped < gap(s.taken) {
		s.skipped++
		return false
	}
	s.taken, s.skipped = s.taken+1, 0
	return true
}

// Of n failures, about ∛n are taken if a cause explains them, and about √n if none does or if it is in doubt.
// Where the compiler has run the cause's marks, it is about log n.
func explainedGap(taken int) int   { return 8 * (taken + 1) * (taken + 1) }
func markedGap(taken int) int      { return 16 << (2 * taken) }
func doubtfulGap(taken int) int    { return taken - 1 }
func unexplainedGap(taken int) int { return taken - 2 }

// A pending failure waits in a batch, gathering evidence.
type pending struct {
	Failing
	group     *group
	standing  standing
	shape     fingerprint.Shape
	explained map[*cause]bool    // for the causes that it has been tested against
	marked    map[*cause]float64 // the share of their marks that it runs, where that has settled the test
	extraNeed string             // a trait without which it passes, though the cause that explains it has no trigger
}

// Batch triages the failures of a campaign. Most of them repeat a cause that has been met, which
// a few compilations of the whole batch can tell; only the others, and a dwindling sample of the
// repeats, are reduced. The results come in order, each as soon as it is known, and an error ends them.
func (t *Triager) Batch(ctx context.Context, s Subject, failures []Failing) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		queue, err := t.enqueue(ctx, s, failures)
		if err != nil {
			yield(Result{}, err)
			return
		}
		for i := range queue {
			if result, err := t.next(ctx, s, queue[i:]); !yield(result, err) || err != nil {
				return
			}
		}
	}
}

// next triages the first failure of a queue.
func (t *Triager) next(ctx context.Context, s Subject, queue []*pending) (Result, error) {
	if err := t.probe(ctx, s, queue); err != nil && ctx.Err() == nil {
		return Result{}, err
	}
	p := queue[0]
	suspect, explained, sampled := t.attribute(p)
	if ctx.Err() != nil && suspect != nil {
		// An interrupted run still counts its hits, but nothing is taken for a known bug on a guess.
		sampled = suspect.known && !explained
	}
	if suspect != nil && (!sampled || !t.reduces(p.standing)) {
		result := t.repeatOf(suspect)
		result.IsGuess = !explained
		return result, nil
	}
	q := inquiry{Triager: t, subject: s, found: p.Failing, inBatch: true, standing: p.standing}
	if explained {
		q.suspect = suspect
	}
	result, err := q.run(ctx)
	// A cause stands for others only if the baseline treats them alike, and an unreduced program
	// that is known stands for none.
	if f := result.Finding; f != nil && q.standing == p.standing && (f.Reduction == "" || f.KnownBug == "") {
		t.learn(p, &q, f, q.marksFor(ctx, t.lacksMarks(p, f.Signature)))
	}
	return result, err
}

func (t *Triager) repeatOf(c *cause) Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Result{Signature: c.signature, Repeat: true, Needs: c.needs}
}

func (t *Triager) enqueue(ctx context.Context, s Subject, failures []Failing) ([]*pending, error) {
	standings, err := t.standings(ctx, s, failures)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	queue := make([]*pending, len(failures))
	for i, f := range failures {
		shape := fingerprint.ShapeOf(f.Case.Func)
		key := groupKey{subject: s.Name(), backend: backendOf(s), symptom: fingerprint.Symptom(f.Failure), standing: standings[i]}
		if !t.reduces(key.standing) {
			key.family = shape.Family().String() + f.Failure.Pass
		}
		if t.groups[key] == nil {
			t.groups[key] = &group{key: key, offered: map[string]bool{}, unexplained: map[string]*familySampler{}}
			t.groupsInOrder = append(t.groupsInOrder, t.groups[key])
		}
		queue[i] = &pending{
			Failing: f, group: t.groups[key], standing: key.standing, shape: shape,
			explained: map[*cause]bool{}, marked: map[*cause]float64{},
		}
	}
	return queue, nil
}

// attribute returns the likeliest cause of p, if its group has any, and whether p is to be reduced all the same.
func (t *Triager) attribute(p *pending) (suspect *cause, explained, sampled bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range p.group.causes {
		if p.explained[c] && (suspect == nil || cmp.Or(cmp.Compare(p.marked[c], p.marked[suspect]), len(c.needs)-len(suspect.needs)) > 0) {
			suspect = c
		}
	}
	if suspect != nil {
		gap := explainedGap
		if p.marked[suspect] > 0 {
			gap = markedGap
		}
		if p.extraNeed != "" {
			gap = doubtfulGap
		}
		if suspect.repeats[p.extraNeed] == nil {
			suspect.repeats[p.extraNeed] = new(sampler)
		}
		// Each step in reducing a hang costs the time limit.
		return suspect, true, suspect.repeats[p.extraNeed].take(gap) && p.Failure.Rule != oracle.CompilerHang
	}
	family := p.familySampler()
	return family.lastCause, false, family.lastCause == nil || family.take(unexplainedGap)
}

// lacksMarks reports whether a cause keeps having to be reduced again, which its marks might spare. They cost as much as two reductions.
func (t *Triager) lacksMarks(p *pending, signature string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(p.group.causes, func(c *cause) bool {
		return c.signature == signature && c.marks == nil && len(c.samples) >= 2
	})
}

func (t *Triager) learn(p *pending, q *inquiry, f *corpus.Finding, marks footprint.Marks) {
	t.mu.Lock()
	defer t.mu.Unlock()
	g, family, shape := p.group, p.familySampler(), fingerprint.ShapeOf(q.best.Case.Func).Core()
	i := slices.IndexFunc(g.causes, func(c *cause) bool { return c.signature == f.Signature })
	if i < 0 {
		// Where there was one surprise there may be more.
		family.taken = max(0, family.taken-2)
		if q.suspect != nil {
			clear(q.suspect.repeats)
		}
		i = len(g.causes)
		g.causes = append(g.causes, &cause{
			signature: f.Signature, pass: q.best.Failure.Pass, cure: q.subject.Cure(f.Blame), needs: shape,
			known: f.KnownBug != "", repeats: map[string]*sampler{},
		})
	}
	c := g.causes[i]
	if c.reproducer.Failure == nil && q.reduced {
		c.reproducer = q.best
	}
	if c.marks == nil {
		c.marks = marks
	}
	c.needs = c.needs.Common(shape).Common(p.shape)
	c.samples = append(c.samples, sample{shape, reduce.Size(q.best.Case.Func)})
	if q.suspect == nil {
		family.lastCause = c
	}
}
