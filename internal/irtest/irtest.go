// Package irtest lets tests write their programs as IR text.
package irtest

import (
	"testing"

	"github.com/memfuzz/memfuzz/ir"
)

// Case returns the function @f of text, or else its first, with the inputs in its INPUT comments.
// It fails the test if the text is malformed or any function is outside the subset.
func Case(tb testing.TB, text string) ir.Case {
	tb.Helper()
	file, err := ir.Parse("test.ll", []byte(text))
	switch {
	case err != nil:
		tb.Fatalf("%v\n%s", err, text)
	case len(file.Skipped) > 0 || len(file.Cases) == 0:
		tb.Fatalf("%d functions were read, and these skipped: %+v\n%s", len(file.Cases), file.Skipped, text)
	}
	for _, c := range file.Cases {
		if c.Func.Name == "f" {
			return c
		}
	}
	return file.Cases[0]
}

// Func is Case without the inputs.
func Func(tb testing.TB, text string) *ir.Func {
	tb.Helper()
	return Case(tb, text).Func
}
