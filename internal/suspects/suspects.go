// Package suspects names the functions of LLVM that most likely hold the fault behind a failure:
// those with the best blocks of its footprint, and for a crash those on the stack.
package suspects

import (
	"context"
	"slices"

	"github.com/memfuzz/memfuzz/internal/coverage"
	"github.com/memfuzz/memfuzz/internal/footprint"
)

// mostSuspects is as many as anyone will look into.
const mostSuspects = 5

// Suspect is a function of LLVM's.
type Suspect struct {
	Name string // as coverage.Build.Name gives it
	Line string // "file:line", or empty without debug information
}

// Of returns the suspects of a footprint in a build, the likeliest first.
// An error says why there are none, or why those that come with it have no lines.
func Of(ctx context.Context, build *coverage.Build, taken *footprint.Footprint) ([]Suspect, error) {
	onStack, err := suspectsOnStack(ctx, build, taken)
	if err != nil {
		return nil, err
	}
	ranked, err := rank(ctx, build, taken.Blocks)
	if taken.IsHang { // the tool was stopped at any point of its loop
		return withoutRepeats(slices.Concat(ranked, onStack)), err
	}
	return withoutRepeats(slices.Concat(onStack, ranked)), err
}

func withoutRepeats(all []Suspect) (kept []Suspect) {
	for _, suspect := range all {
		isSame := func(other Suspect) bool { return other.Name == suspect.Name }
		if len(kept) < mostSuspects && !slices.ContainsFunc(kept, isSame) {
			kept = append(kept, suspect)
		}
	}
	return kept
}
