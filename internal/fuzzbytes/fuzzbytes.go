// Package fuzzbytes ties the byte strings of go test -fuzz to generated programs.
package fuzzbytes

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memfuzz/memfuzz/ir"
)

// padding is more than any program draws. Without it rapid would silently skip most inputs;
// zeros make the generator take the simplest choice and stop.
var padding = make([]byte, 4096)

// Decode returns the program that a generator makes of data.
func Decode(t *testing.T, cases *rapid.Generator[ir.Case], data []byte) (c ir.Case) {
	rapid.MakeFuzz(func(t *rapid.T) { c = cases.Draw(t, "case") })(t, slices.Concat(data, padding))
	return c
}

// Seeds returns byte strings that decode to programs of full size.
func Seeds(n int) [][]byte {
	random := rand.NewChaCha8([32]byte{})
	seeds := make([][]byte, n)
	for i := range seeds {
		seeds[i] = make([]byte, 400)
		_, _ = random.Read(seeds[i]) // it never fails
	}
	return seeds
}

// FromCorpusFile returns the program in a file that go test -fuzz saved for a target with one []byte argument.
func FromCorpusFile(cases *rapid.Generator[ir.Case], content []byte) (c ir.Case, ok bool) {
	header, argument, _ := strings.Cut(strings.TrimSpace(string(content)), "\n")
	literal, isBytes := strings.CutPrefix(argument, "[]byte(")
	data, err := strconv.Unquote(strings.TrimSuffix(literal, ")"))
	if strings.TrimSpace(header) != "go test fuzz v1" || !isBytes || err != nil {
		return c, false
	}
	// rapid decodes bytes only for a test, and logs to it, which needs the testing package's flags.
	testing.Init()
	return Decode(new(testing.T), cases, []byte(data)), true
}
