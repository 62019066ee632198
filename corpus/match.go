package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/oracle"
)

// Matches reports whether f is an instance of b. Several bugs may match one finding.
func (b *KnownBug) Matches(f *Finding) bool { return b.matches(f, causeOf(f)) }

func (b *KnownBug) matches(f *Finding, c cause) bool {
	if f.Kind != b.Kind || c.llvm != b.cause.llvm || c.llvm && !b.affects(f.Subject.Version) {
		return false
	}
	if strings.TrimSuffix(f.Signature, inBaseline) == b.signature {
		return true
	}
	if strings.Contains(b.signature, separator) {
		return false // an exported finding: its signature says all that is known of its cause
	}
	return b.fitsTarget(c) && strings.Contains(strings.Join(f.Subject.Flags, " "), b.feature) && b.fitsFailure(f) && b.fitsShape(c.shape)
}

func (b *KnownBug) fitsTarget(c cause) bool {
	if c.globalISel != b.cause.globalISel && !b.anySelector {
		return false
	}
	if len(b.arches) > 0 {
		return slices.Contains(b.arches, "any") || slices.Contains(b.arches, c.arch) ||
			slices.Contains(b.arches, "big-endian") && c.bigEndian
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
	// A finding that was not reduced was not blamed either.
	unblamed := f.Blame.Pass == "" && f.Unreduced == ""
	printed := func(message string) bool { return strings.Contains(f.Detail+"\n"+f.Log, message) }
	return (b.rule == "" || fingerprint.Symptom(&oracle.Failure{Rule: b.rule}) == fingerprint.Symptom(&oracle.Failure{Rule: f.Rule})) &&
		(len(b.passes) == 0 || unblamed || slices.Contains(b.passes, cmp.Or(f.Blame.Pass, fingerprint.InstructionSelection))) &&
		(len(b.messages) == 0 || slices.ContainsFunc(b.messages, printed))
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

// affects tells whether an llc version has the bug. One that was not tried is taken to be like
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

// bestMatch prefers a bug that was seen on this very release, then one seen on this very machine,
// and then the one that needs most of the finding's traits.
func bestMatch(known []*KnownBug, f *Finding, c cause) *KnownBug {
	var best *KnownBug
	bestScore := -1
	for _, b := range known {
		if !b.matches(f, c) {
			continue
		}
		score := 0
		for _, agrees := range []bool{
			slices.Contains(b.Bad, f.Subject.Version), b.cause.arch == c.arch, b.cause.bigEndian == c.bigEndian,
		} {
			if score *= 2; agrees {
				score++
			}
		}
		const mostTraits = 64
		if score = score*mostTraits + b.traitsNeeded(c.shape); score > bestScore {
			best, bestScore = b, score
		}
	}
	return best
}
