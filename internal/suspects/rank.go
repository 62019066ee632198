package suspects

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/coverage"
	"github.com/memfuzz/memfuzz/internal/footprint"
)

// supportCode matches the names of containers, arithmetic and types. Which of their
// blocks run follows from their callers' data, or from what a hash table happens to hold.
var supportCode = regexp.MustCompile(`^(std::|__|llvm::(` + strings.Join([]string{
	`Small\w+::`, `Dense\w+::`, `FoldingSet\w*::`, `String(Map|Ref)\w*::`, `BumpPtr\w+::`, `\w*detail::`, `sys::`,
	`AP(S?Int|Float)\w*::`, `(MVT|EVT|LLT|Type|TypeSize|SDValue|SDNode)::`, `raw_\w+::`, `cast`, `dyn_cast`, `isa`,
	`IntervalMap\w*::`, `\w+::(grow|newSDNode)$`,
}, "|") + `))`)

func isSupport(name string) bool { return supportCode.MatchString(name) || footprint.GivesUp(name) }

// rank orders functions by their blocks, each of which counts for less than the next better. One good block alone is often
// luck, or the place where a caller goes on after the culprit has done its work.
//
// An error is about the lines only, and comes with suspects that have none.
func rank(ctx context.Context, build *coverage.Build, scores []footprint.Scored) ([]Suspect, error) {
	const blocksConsidered, fading = 2000, 0.8
	scores = slices.DeleteFunc(slices.Clone(scores), func(s footprint.Scored) bool {
		return isSupport(build.Name(s.Block))
	})
	// Of equal blocks the earlier stays first, since a cause comes before its effects.
	slices.SortStableFunc(scores, func(a, b footprint.Scored) int { return cmp.Compare(b.Score, a.Score) })
	scores = scores[:min(len(scores), blocksConsidered)]
	blocks := make([]coverage.Block, len(scores))
	for i, s := range scores {
		blocks[i] = s.Block
	}
	places, err := build.Places(ctx, blocks)
	var suspects []Suspect
	counts, sums, lines := map[string]int{}, map[string]float64{}, map[string]string{}
	for _, s := range scores {
		suspect := functionsAt(build.Name(s.Block), places[s.Block])[0]
		if counts[suspect.Name] == 0 && suspect.Name != "" {
			suspects = append(suspects, suspect)
		}
		sums[suspect.Name] += s.Score * math.Pow(fading, float64(counts[suspect.Name]))
		counts[suspect.Name]++
		lines[suspect.Name] = cmp.Or(lines[suspect.Name], suspect.Line) // an optimizer leaves some blocks without one
	}
	for i := range suspects {
		suspects[i].Line = lines[suspects[i].Name]
	}
	slices.SortStableFunc(suspects, func(a, b Suspect) int { return cmp.Compare(sums[b.Name], sums[a.Name]) })
	return suspects, err
}

// functionsAt returns the functions that a block belongs to, the innermost first. The last is the one whose
// machine code holds it. Those that are inlined into that count only if they are not a header's helpers.
func functionsAt(holderName string, places []coverage.Place) (functions []Suspect) {
	holder := Suspect{Name: holderName}
	for i, place := range places {
		suspect := Suspect{Name: place.Function}
		if place.Line > 0 {
			suspect.Line = fmt.Sprintf("%s:%d", place.File, place.Line)
		}
		if i == len(places)-1 {
			holder.Line = suspect.Line
		} else if filepath.Ext(place.File) == ".cpp" && place.Function != "operator()" {
			functions = append(functions, suspect)
		}
	}
	return append(functions, holder)
}

// suspectsOnStack returns the innermost functions in which the tool stopped. It passes over accessors, and over
// code that any program runs: a pass that chokes on bad input is seldom the one that made it.
func suspectsOnStack(ctx context.Context, build *coverage.Build, taken *footprint.Footprint) ([]Suspect, error) {
	const mostFrames, leastBlocks = 2, 12
	var calls []coverage.Block
	for _, returnAddress := range taken.Stack {
		function, ok := build.FunctionOf(returnAddress - 1)
		if name := build.Name(returnAddress - 1); !ok || name == "" || isSupport(name) || taken.Routine[function] {
			continue
		}
		blocks, err := build.BlocksOf(function)
		if err != nil {
			return nil, err
		}
		if len(blocks) >= leastBlocks {
			calls = append(calls, returnAddress-1)
		}
	}
	calls = calls[:min(len(calls), mostSuspects)] // a function may call itself
	places, _ := build.Places(ctx, calls)         // names need none, and rank reports the same error
	var suspects []Suspect
	for _, call := range calls {
		suspects = append(suspects, functionsAt(build.Name(call), places[call])...)
	}
	suspects = withoutRepeats(suspects)
	return suspects[:min(len(suspects), mostFrames)], nil
}
