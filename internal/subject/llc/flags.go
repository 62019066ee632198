package llc

import (
	"context"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/subject"
)

// flagSets takes the named target with the flags of the command line, or else those flags, or else
// the file's RUN lines, or else its triple.
func flagSets(_ context.Context, request subject.Request) ([][]string, error) {
	if request.Target != nil {
		return [][]string{slices.Concat(request.Target.Flags, request.Given)}, nil
	}
	if len(request.Given) > 0 {
		return withTriple(request.Triple, [][]string{request.Given}), nil
	}
	script := request.Script()
	sets := script.FlagsOf(lit.LLC)
	tripleDecides := request.Triple != "" && len(script.Problems)+len(script.Failing) == 0
	if len(sets) == 0 && (script.IsEmpty() || tripleDecides) {
		sets = [][]string{nil}
	}
	return withTriple(request.Triple, sets), nil
}

// withTriple gives the triple, if there is one, to each set of flags that names none.
func withTriple(triple string, sets [][]string) [][]string {
	isTriple := func(flag string) bool { return strings.HasPrefix(strings.TrimLeft(flag, "-"), "mtriple") }
	for i, flags := range sets {
		if triple != "" && !slices.ContainsFunc(flags, isTriple) {
			sets[i] = append([]string{"-mtriple=" + triple}, flags...)
		}
	}
	return sets
}
