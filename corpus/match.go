package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// Matches reports whether f is an instance of b, as far as f itself can tell: it runs no compiler.
// Several bugs may match one finding. None matches one that a baseline compiler does not have.
func (b *KnownBug) Matches(f *Finding) bool {
	return f.Baseline == "" && !slices.Contains(f.Resembles, b.Name) && b.looksLike(f, causeOf(f))
}

// ShowsAs reports whether a failure breaks b's rule, with b's message if it has one.
//
// Not for users: it is exported for memfuzz's own packages.
func (b *KnownBug) ShowsAs(failure *oracle.Failure) bool {
	printed := func(message string) bool { return strings.Contains(failure.Detail+"\n"+failure.Log, message) }
	symptom := func(rule oracle.Rule) string { return fingerprint.Symptom(&oracle.Failure{Rule: rule}) }
	return failure.Rule.Kind() == b.Kind && (b.rule == "" || symptom(b.rule) == symptom(failure.Rule)) &&
		(len(b.messages) == 0 || slices.ContainsFunc(b.messages, printed))
}

func (b *KnownBug) looksLike(f *Finding, c cause) bool {
	if f.Kind != b.Kind || c.tool != b.cause.tool || c.tool != "" && !b.affects(f.Subject.Version) {
		return false
	}
	// An exported finding's signature says all that is known of its cause.
	exported := strings.Contains(b.signature, separator)
	sameSignature := passname.Same(bareSignature(f.Signature), b.signature) // it may name a pass
	switch {
	case b.isReplayedBy(f, c):
		return true
	case f.isUnreduced():
		// Nobody knows which of its traits matter, so only the very same program counts.
		isAlike := sameSignature || !exported && b.ShowsAs(f.failure()) && b.fitsTarget(c)
		return isAlike && b.hasAnyOf([]string{c.program})
	case sameSignature || exported:
		return sameSignature
	}
	return b.fitsTarget(c) && b.fitsFeature(f.Subject) &&
		b.fitsFailure(f) && b.fitsShape(c.shape) && b.HasNeedsIn(f.Reduced)
}

// isReplayedBy reports whether f comes from checking the reproducer of the finding that b was. Reducing that
// again, from other inputs, may end in another shape or blame another pass, and so give another signature.
func (b *KnownBug) isReplayedBy(f *Finding, c cause) bool {
	sameMessage := f.Kind != oracle.Crash || strings.Contains(b.signature, fingerprint.Symptom(f.failure()))
	return b.isExported && sameMessage && b.ShowsAs(f.failure()) && b.fitsTarget(c) && b.hasAnyOf(c.asFound)
}

// hasAnyOf reports whether one of the functions, as they print, is in b's file. A check of that file judges the callees too.
func (b *KnownBug) hasAnyOf(programs []string) bool {
	return slices.ContainsFunc(b.Cases, func(own ir.Case) bool {
		funcs, _ := own.Func.Uses()
		return slices.ContainsFunc(funcs, func(f *ir.Func) bool { return slices.Contains(programs, f.String()) })
	})
}

func (f *Finding) failure() *oracle.Failure {
	return &oracle.Failure{Rule: f.Rule, Detail: f.Detail, Log: f.Log}
}

// isUnreduced also reads the signature, which is all that some stored findings have to tell it by.
func (f *Finding) isUnreduced() bool {
	return f.Reduction != "" || slices.Contains(strings.Fields(f.Signature), string(NotReduced))
}

// HasNeedsIn reports whether the text of a program has all the IR that b is said to need.
//
// Not for users: it is exported for memfuzz's own packages.
func (b *KnownBug) HasNeedsIn(program string) bool {
	return !slices.ContainsFunc(b.needs, func(needed *regexp.Regexp) bool { return !needed.MatchString(program) })
}

func (b *KnownBug) fitsFeature(s Subject) bool {
	return strings.Contains(strings.Join(s.Flags, " "), b.feature) || slices.Contains(s.Implied, b.feature)
}

func (b *KnownBug) fitsTarget(c cause) bool {
	if c.globalISel != b.cause.globalISel && !b.anySelector && !c.eitherSelector {
		return false
	}
	if len(b.arches) > 0 {
		return slices.Contains(b.arches, "any") || slices.Contains(b.arches, c.arch) ||
			slices.Contains(b.arches, "big-endian") && c.bigEndian
	}
	if !c.belongsToArch() {
		return true
	}
	// A wrong value that was shown on a big-endian target is most often about byte order.
	return backend(c.arch) == backend(b.cause.arch) && (c.bigEndian || !b.cause.bigEndian || b.Kind != oracle.WrongCode)
}

// backend returns the same name for the 32- and 64-bit forms of an architecture that LLVM compiles with one backend.
func backend(arch string) string {
	if arch == "x86_64" || arch == "i386" {
		return "x86"
	}
	return strings.TrimRight(arch, "0123456789")
}

func (b *KnownBug) fitsFailure(f *Finding) bool {
	_, inItsPass := passname.Find(b.passes, cmp.Or(f.Blame.Pass, fingerprint.InstructionSelection))
	return b.ShowsAs(f.failure()) && (len(b.passes) == 0 || inItsPass)
}

func (b *KnownBug) fitsShape(s fingerprint.Shape) bool {
	return slices.ContainsFunc(b.shapes, func(needed fingerprint.Shape) bool {
		return s.Covers(needed) && (slices.Contains(b.incidental, "any") || s.Within(slices.Concat(needed, b.incidental)))
	})
}

func (b *KnownBug) traitsNeeded(s fingerprint.Shape) (most int) {
	for _, needed := range b.shapes {
		if s.Covers(needed) {
			most = max(most, len(needed))
		}
	}
	return most
}

// affects tells whether a version of the tool has the bug. One that was not tried is taken to be like
// the nearest earlier one that was, and one that cannot be read to be the newest.
func (b *KnownBug) affects(version string) bool {
	tried := slices.SortedFunc(slices.Values(slices.Concat(b.Bad, b.Good)), compareVersions)
	if len(tried) == 0 {
		return true
	}
	nearest := tried[0]
	for _, v := range tried {
		if versionNumbers(version) == nil || compareVersions(v, version) <= 0 {
			nearest = v
		}
	}
	return slices.Contains(b.Bad, nearest)
}

func compareVersions(a, b string) int { return slices.Compare(versionNumbers(a), versionNumbers(b)) }

func versionNumbers(version string) []int {
	var numbers []int
	for _, digits := range strings.FieldsFunc(version, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits) // too many digits give the largest int, which sorts as it should
		numbers = append(numbers, n)
	}
	return numbers
}

// lookalikes puts first a bug that was seen on this very release, then one seen on this very machine,
// and then the one that needs most of the finding's traits.
func lookalikes(known []*KnownBug, f *Finding, c cause) []*KnownBug {
	score := func(b *KnownBug) int {
		score := 0
		for _, agrees := range []bool{
			slices.Contains(b.Bad, f.Subject.Version), b.cause.arch == c.arch, b.cause.bigEndian == c.bigEndian,
		} {
			if score *= 2; agrees {
				score++
			}
		}
		const mostTraits = 64
		return score*mostTraits + b.traitsNeeded(c.shape)
	}
	bugs := slices.DeleteFunc(slices.Clone(known), func(b *KnownBug) bool { return !b.looksLike(f, c) })
	slices.SortStableFunc(bugs, func(a, b *KnownBug) int { return score(b) - score(a) })
	return bugs
}
