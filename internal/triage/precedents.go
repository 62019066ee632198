package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/coverage"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/footprint"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// A precedent is a cause that a failure may have: a known bug, or an earlier finding. It is just its
// reproducers, which are run on the failure's compiler and flags to see whether that does the same for them.
type precedent struct {
	bug       *corpus.KnownBug // nil for a finding
	signature string           // of a finding
	cases     []ir.Case
	// hasTraits tells that the failure's program has all the traits that the bug needs, and its pass.
	hasTraits bool
	// elsewhere has the flags under which the cause is known, if those are for another backend or selector.
	elsewhere []string
}

// A showing is what one reproducer does on one compiler with one set of flags. Triager.mu guards it.
type showing struct {
	Failing                      // the Failure is nil if the reproducer does not show its cause there
	taken   *footprint.Footprint // nil until it is needed
}

type showingKey struct {
	program     *ir.Func
	commandLine string
}

func (q *inquiry) keyOf(c ir.Case) showingKey {
	return showingKey{c.Func, q.variant.Describe().Command() + " " + strings.Join(q.variant.Flags(), " ")}
}

// An earlierFinding is one that was given no known bug's name.
type earlierFinding struct {
	precedent
	tool, symptom string
	pass          string
	failure       *oracle.Failure
	standing      standing
	target        target.Target
	flags         []string
}

// recognize gives an unlabelled finding the name of the precedent for which the compiler did the same, if there is one.
func (q *inquiry) recognize(ctx context.Context, f *corpus.Finding) error {
	if f.KnownBug != "" || !q.reduced || toolOf(q.variant) == "" {
		return nil
	}
	if isSettled, err := q.recognizeByPass(ctx, f); isSettled || err != nil {
		return err
	}
	// The likelier groups come first, and spare the replay of the others.
	var withTraits, onItsTarget, foreign []precedent
	asFound := q.found.Case.String()
	for _, c := range f.Candidates(q.opts.Known) {
		p := precedent{bug: c.Bug, cases: c.Bug.Cases, hasTraits: c.HasTraits}
		switch {
		case !c.Bug.HasNeedsIn(asFound):
		case c.HasTraits:
			withTraits = append(withTraits, p)
		case c.IsForeign:
			p.elsewhere = c.Bug.Flags
			foreign = append(foreign, p)
		default:
			onItsTarget = append(onItsTarget, p)
		}
	}
	earlier, isSeen := q.earlierLike(f)
	if isSeen {
		onItsTarget, foreign = nil, nil // the first finding of its signature was compared with them
	}
	for _, precedents := range [][]precedent{withTraits, onItsTarget, slices.Concat(foreign, earlier)} {
		match, err := q.bestOf(ctx, precedents)
		switch {
		case err != nil:
			return err
		case match == nil:
			continue
		case match.bug != nil:
			f.Label(match.bug)
		default:
			f.Signature = match.signature
		}
		return nil
	}
	q.remember(f)
	return nil
}

// earlierLike returns the findings that f may repeat under another signature, unless one has f's own.
func (q *inquiry) earlierLike(f *corpus.Finding) (precedents []precedent, isSeen bool) {
	tool, symptom := toolOf(q.variant), fingerprint.Symptom(q.best.Failure)
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.earlier {
		if e.signature == f.Signature {
			return nil, true
		}
		if e.tool == tool && e.symptom == symptom && e.standing == q.standing {
			if t := q.variant.Target(); e.target.Arch != t.Arch || e.target.GlobalISel() != t.GlobalISel() {
				e.elsewhere = e.flags
			}
			precedents = append(precedents, e.precedent)
		}
	}
	return precedents, false
}

func (q *inquiry) remember(f *corpus.Finding) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !slices.ContainsFunc(q.earlier, func(e earlierFinding) bool { return e.signature == f.Signature }) {
		q.earlier = append(q.earlier, earlierFinding{
			precedent: precedent{signature: f.Signature, cases: []ir.Case{q.best.Case}},
			tool:      toolOf(q.variant), symptom: fingerprint.Symptom(q.best.Failure), standing: q.standing,
			pass: f.Blame.Pass, failure: q.best.Failure, target: q.variant.Target(), flags: q.variant.Flags(),
		})
		q.showings[q.keyOf(q.best.Case)] = &showing{q.best, q.taken}
	}
}

// A witness is a reproducer that fails as the failure does.
type witness struct {
	*precedent
	*showing
}

// bestOf returns the precedent that is most like the failure, or nil if none is enough so.
func (q *inquiry) bestOf(ctx context.Context, precedents []precedent) (*precedent, error) {
	witnesses, err := q.witnessesOf(ctx, precedents)
	if err != nil || len(witnesses) == 0 {
		return nil, err
	}
	compare := q.byMarks
	if kind := q.best.Failure.Rule.Kind(); kind == oracle.Crash || kind == oracle.Hang {
		compare = q.byStack
	}
	match, err := compare(ctx, witnesses)
	if err != nil && ctx.Err() == nil {
		q.LackCoverage(q.subject, err)
	}
	return match, ctx.Err()
}

// witnessesOf replays, in one batch, the reproducers that this compiler has not had.
func (q *inquiry) witnessesOf(ctx context.Context, precedents []precedent) (witnesses []witness, err error) {
	var untried []ir.Case
	q.mu.Lock()
	for _, p := range precedents {
		untried = append(untried, slices.DeleteFunc(slices.Clone(p.cases), func(c ir.Case) bool { return q.showings[q.keyOf(c)] != nil })...)
	}
	q.mu.Unlock()
	outcomes, err := replay.Cases(ctx, q.variant.Thorough(), untried)
	if err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, outcome := range outcomes {
		q.showings[q.keyOf(outcome.Case)] = &showing{Failing: outcome}
	}
	for i, p := range precedents {
		for _, c := range p.cases {
			if s := q.showings[q.keyOf(c)]; s.Failure != nil && p.showsAs(s.Failure, q.best.Failure) {
				witnesses = append(witnesses, witness{&precedents[i], s})
			}
		}
	}
	return witnesses, nil
}

// showsAs reports whether a reproducer's own failure is that of its cause, and is like another.
func (p precedent) showsAs(own, other *oracle.Failure) bool {
	if p.bug != nil && !p.bug.ShowsAs(own) || !fingerprint.SameManner(own, other) {
		return false
	}
	// Whether a stray access faults or lands in the object depends on the input, and a bug's entry says what it prints.
	kind := own.Rule.Kind()
	mayDiffer := kind == oracle.WrongCode || p.hasTraits && p.bug.HasMessage()
	return fingerprint.Symptom(own) == fingerprint.Symptom(other) || mayDiffer && kind == other.Rule.Kind()
}

// byMarks goes by how many of each other's marks the two programs run. A program that has a bug's traits need only be
// somewhat like it. Any other must be so in both directions: one bug often lies along the way to another.
func (q *inquiry) byMarks(ctx context.Context, witnesses []witness) (best *precedent, err error) {
	const somewhat, each, together, nearlyAll = 0.5, 0.45, 1.2, 0.8
	own, err := q.footprint(ctx)
	if err != nil {
		return nil, err
	}
	programs := make([]*ir.Func, len(witnesses))
	for i, w := range witnesses {
		programs[i] = w.Case.Func
	}
	runs, err := q.footprints.Runs(ctx, q.variant, programs, own.Marks)
	if err != nil {
		return nil, err
	}
	bestSum := 0.0
	for i, w := range witnesses {
		ours := own.Marks.ShareIn(runs[i])
		if !w.hasTraits && (ours < each || !own.Marks.AreTelling()) {
			continue
		}
		if w.hasTraits && ours >= nearlyAll {
			return w.precedent, nil // its own footprint could not change that
		}
		other, err := q.footprintOf(ctx, w.showing)
		if err != nil {
			return nil, err
		}
		theirs := own.ShareOf(other.Marks)
		isAlike := other.Marks.AreTelling() && min(ours, theirs) >= each && ours+theirs >= together
		if (isAlike || w.hasTraits && max(ours, theirs) >= somewhat) && ours+theirs > bestSum && q.sharesCode(ctx, w, own.Marks) {
			best, bestSum = w.precedent, ours+theirs
		}
	}
	return best, nil
}

// sharesCode reports whether a foreign reproducer runs the failure's marks under its own flags too. If not, it fails
// here for a reason of this backend's, which nobody may know yet.
func (q *inquiry) sharesCode(ctx context.Context, w witness, marks footprint.Marks) bool {
	const half = 0.5
	if w.elsewhere == nil {
		return true
	}
	there, err := q.variant.With(ctx, w.elsewhere)
	if err != nil {
		return false // the build may lack that backend
	}
	runs, err := q.footprints.Runs(ctx, there, []*ir.Func{w.Case.Func}, marks)
	return err == nil && marks.ShareIn(runs[0]) >= half
}

// byStack needs no coverage for a program that has a bug's traits, since the compiler has said what it did.
// One place may give up on many operations, so any other program must have the reproducer's.
func (q *inquiry) byStack(ctx context.Context, witnesses []witness) (*precedent, error) {
	if witnesses[0].hasTraits {
		return witnesses[0].precedent, nil
	}
	shape := fingerprint.ShapeOf(q.best.Case.Func)
	witnesses = slices.DeleteFunc(witnesses, func(w witness) bool { return !shape.Covers(fingerprint.ShapeOf(w.Case.Func).Lowered()) })
	if len(witnesses) == 0 || q.best.Failure.Rule == oracle.CompilerHang { // a hang is stopped anywhere
		return nil, nil
	}
	own, err := q.footprints.Stack(ctx, q.variant, q.best)
	for _, w := range witnesses {
		var other []coverage.Block
		if err == nil {
			other, err = q.stackOf(ctx, w)
		}
		if err == nil && footprint.SameStack(own, other) {
			return w.precedent, nil
		}
	}
	return nil, err
}

// stackOf returns the stack of a reproducer where its cause is known, or none if the build cannot be run so.
func (q *inquiry) stackOf(ctx context.Context, w witness) ([]coverage.Block, error) {
	if w.elsewhere == nil {
		return q.footprints.Stack(ctx, q.variant, w.Failing)
	}
	if there, err := q.variant.With(ctx, w.elsewhere); err == nil {
		return q.footprints.Stack(ctx, there, w.Failing)
	}
	return nil, nil
}

// footprint takes that of the reduced failure, once.
func (q *inquiry) footprint(ctx context.Context) (_ *footprint.Footprint, err error) {
	if q.taken == nil {
		q.taken, err = q.footprints.Take(ctx, q.variant, q.best, q.unreduced)
	}
	return q.taken, err
}

func (q *inquiry) footprintOf(ctx context.Context, s *showing) (*footprint.Footprint, error) {
	q.mu.Lock()
	taken := s.taken
	q.mu.Unlock()
	if taken != nil {
		return taken, nil
	}
	taken, err := q.footprints.Take(ctx, q.variant, s.Failing, nil)
	q.mu.Lock()
	defer q.mu.Unlock()
	s.taken = taken
	return taken, err
}
