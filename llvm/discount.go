package llvm

import (
	"slices"

	"github.com/memfuzz/memfuzz/internal/driver"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// discountValues judges a step with wrong values again, after putting right those that need not be the
// function's fault. It returns the failure that is left. If there is none, the step is excused.
func (e *execution) discountValues(s step, seen oracle.Observation, failure *oracle.Failure) *oracle.Failure {
	want := s.reference.Runs()[s.run].Outcome
	seen.Result, seen.Memory = slices.Clone(seen.Result), slices.Clone(seen.Memory)
	for i := range seen.Memory {
		seen.Memory[i] = slices.Clone(seen.Memory[i])
	}
	var reason, detail string
	switch {
	case restoreWords(seen.Result, want, chooseWords(nil, e.target.Layout, s.fn.Result, driver.MayMisread)):
		reason = "its result is wrong, but llc may have miscompiled the call"
		detail = "it holds a vector whose lanes are not whole bytes"
	case e.discountX87(s, seen, want):
		reason = x87Differs
	default:
		return failure
	}
	left := s.reference.JudgeMachine(s.run, seen)
	if left == nil {
		e.excuse(s, reason, detail)
	}
	return left
}

// restoreWords gives the chosen words of a result their right values, and reports whether that has changed one.
func restoreWords(result []ir.Uint128, want *oracle.Outcome, chosen []bool) (changed bool) {
	for i := range result {
		if chosen[i] && result[i] != want.Result[i].Bits {
			result[i], changed = want.Result[i].Bits, true
		}
	}
	return changed
}

// chooseWords appends, for each of t's words (see ir.Layout.Words), whether it is of a member that is chosen.
func chooseWords(words []bool, l ir.Layout, t ir.Type, isChosen func(ir.Type) bool) []bool {
	if !t.IsAggregate() {
		return append(words, slices.Repeat([]bool{isChosen(t)}, l.Words(t))...)
	}
	for i := range t.Len() {
		words = chooseWords(words, l, t.Member(i), isChosen)
	}
	return words
}
