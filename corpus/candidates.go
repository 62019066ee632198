package corpus

import (
	"slices"

	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/passname"
)

// A Candidate is a known bug that a finding does not match, and may be all the same. Only the compiler can tell.
//
// Not for users: it is exported for memfuzz's own packages.
type Candidate struct {
	Bug *KnownBug
	// HasTraits tells that the finding would match but for traits too many.
	HasTraits bool
	// IsForeign tells that the bug is not known to affect the finding's backend and selector.
	IsForeign bool
	// IsInSamePass tells that the bug names the pass which the finding blames.
	IsInSamePass bool
}

// Candidates returns the bugs whose comments allow a reduced finding's rule, message, release and IR, whatever they say
// of its shape, its target and a pass of llc. Those with HasTraits come first.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Finding) Candidates(known []*KnownBug) []Candidate {
	var likely, others []Candidate
	c := causeOf(f)
	for _, b := range known {
		_, isInSamePass := passname.Find(b.passes, f.Blame.Pass)
		switch {
		case f.Baseline != "" || b.cause.tool != c.tool || !b.ShowsAs(f.failure()):
		case !b.affects(f.Subject.Version) || !b.HasNeedsIn(f.Reduced):
		case f.Subject.Pipeline != "" && !b.fitsFailure(f): // opt's blame is exact, so another pass is another bug
		case !b.isExported && b.fitsTarget(c) && b.fitsFeature(f.Subject) && b.fitsFailure(f) && b.needsOnly(c.shape):
			likely = append(likely, Candidate{Bug: b, HasTraits: true, IsInSamePass: isInSamePass})
		default:
			others = append(others, Candidate{Bug: b, IsForeign: !b.fitsTarget(c), IsInSamePass: isInSamePass})
		}
	}
	slices.SortStableFunc(likely, func(a, b Candidate) int { return b.Bug.traitsNeeded(c.shape) - a.Bug.traitsNeeded(c.shape) })
	return append(likely, others...)
}

func (b *KnownBug) needsOnly(s fingerprint.Shape) bool {
	return slices.ContainsFunc(b.shapes, s.Covers)
}

// HasMessage reports whether b's entry says what is printed of it.
//
// Not for users: it is exported for memfuzz's own packages.
func (b *KnownBug) HasMessage() bool { return len(b.messages) > 0 }

// Label makes f a finding of a known bug.
//
// Not for users: it is exported for memfuzz's own packages.
func (f *Finding) Label(b *KnownBug) {
	root := b.Root()
	f.Signature, f.KnownBug, f.KnownReport, f.Resembles = root.signature, root.Name, root.Report, nil
	if f.PreExisting {
		f.Signature += inBaseline
	}
}
