package report

import (
	"fmt"
	"strings"

	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/ir"
)

// repro returns repro.ll. Its header has the form of a known bug's, so that the file can serve as one.
func (e *exhibit) repro() string {
	var text strings.Builder
	text.WriteString(e.runLine(e.Subject.Flags))
	for _, header := range [][2]string{
		{"What", e.Detail},
		{"Kind", string(e.Kind)},
		{"Rule", string(e.Rule)},
		{"Signature", e.Signature},
		{"Reduction", e.ReductionNote()},
		{"Subject", e.Compiler() + " for " + e.Subject.Target},
		{"Pass", e.Blame.Pass},
		{"Bad", e.badReleases()},
		{"Good", strings.Join(e.Blame.GoodReleases, " ")},
		{"Report", e.KnownReport},
	} {
		if header[1] != "" {
			fmt.Fprintf(&text, "; %s: %s\n", header[0], irComment(header[1]))
		}
	}
	if evidence := e.Values() + e.Accesses(); evidence != "" {
		text.WriteString(";\n")
		for line := range strings.Lines(evidence) {
			// The bar keeps the indentation, and sets the line apart from headers and inputs.
			fmt.Fprintf(&text, "; %s\n", irComment("| "+line))
		}
	}
	return text.String() + "\n" + e.module(e.program, e.Reduced)
}

func (e *exhibit) unreduced() string {
	flags := e.UnreducedFlags
	if flags == nil {
		flags = e.Subject.Flags
	}
	return e.runLine(flags) + e.module(parseCase(e.Unreduced, e.Function), e.Unreduced)
}

func (e *exhibit) runLine(flags []string) string {
	if !e.IsLLVM() {
		return ""
	}
	return lit.RunLineFor(e.Subject.Class.Tool(), flags) + "\n;\n"
}

func (e *exhibit) badReleases() string {
	if len(e.Blame.BadReleases) == 0 {
		return e.Subject.Version
	}
	return strings.Join(e.Blame.BadReleases, " ")
}

// module respells a case, which was parsed from text, for the tool under test.
func (e *exhibit) module(c ir.Case, text string) string {
	if c.Func != nil {
		text = string(ir.PrintCases(e.release, c))
	}
	return hideFromLit(text)
}
