package lit

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
)

func parse(t *testing.T, text string) *Script {
	t.Helper()
	file, err := ir.Parse("t.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Parse(file)
}

func flagsOf(s *Script) (text string) {
	for _, c := range s.Commands {
		text += fmt.Sprint(c.Flags)
	}
	return text
}

func TestLinesThatKeepTheirTarget(t *testing.T) {
	for _, line := range []string{
		"llc\u00a0-mtriple=arm\u00a0<\u00a0%s", "\u2003llc\t-mtriple\u202farm %s", "llc \\ \u00a0\n; RUN: -mtriple=arm",
		"llc %if asserts %{ -debug-only=isel %} -mtriple=arm < %s", "%if x %{llc -mtriple=arm %s%}",
		"%if x %{ %if !y %{ llc -mtriple=arm %s | FileCheck %s %} %}", "%if x %{ env A=b %} llc -mtriple=arm",
		"%if x %{ llc %} %else %{ llc-19 %} -mtriple=arm", "%if x %{ llc %} %if x %{ -mtriple=arm %}",
		"%llc_dwarf -mtriple=arm %s", "env -u X llc -mtriple=arm",
		"/usr/bin/env -i --unset=X -C d -- A=b llc -mtriple=arm",
		"timeout -k 1 10s llc -mtriple=arm", "not not llc -mtriple=arm", "(cd %T && llc -mtriple=arm) | FileCheck %s",
		"llvm-as < %s | llc -mtriple=arm |& FileCheck %s", "llc -mtriple=arm bug.ll # or -O0",
		"rm -f %t\n; DEFINE: %{llc} = llc \\\n; DEFINE: -mtriple=arm\n; RUN: %if x %{ %{llc} %s %}",
	} {
		if s := parse(t, "; RUN: "+line); flagsOf(s) != "[-mtriple=arm]" || len(s.Problems)+len(s.Notes) > 0 {
			t.Errorf("%q gives %s, %q, %v", line, flagsOf(s), s.Notes, s.Problems)
		}
	}
}

func TestLinesThatAreNotFollowed(t *testing.T) {
	for _, test := range []struct{ text, flags, note string }{
		{"RUN: opt -passes=dse,dot-cfg -S %s | FileCheck %s", "", "may read or write files"},
		{"RUN: opt -passes='function(view-cfg)' %s", "", "may read or write files"},
		{"RUN: opt -passes='memprof-use<profile-filename=a>' %s", "", "may read or write files"},
		{"RUN: not opt -passes=dse %s", "", "opt is meant to fail"},
		{"RUN: %lli %s", "", "it runs %lli"},
		{"RUN: bash -c 'llc -mtriple=arm %s'", "", "it runs bash"},
		{"RUN: true", "", "no RUN line runs llc"},
		{"RUN: not llc -mtriple=arm", "", "meant to fail"},
		{"RUN: not --crash env A=b llc -O0\n; RUN: llc -O1", "[-O1]", "meant to fail"},
		{"RUN: opt -O3 -mtriple=arm -mcpu=a %s | llc -mcpu=b", "[-mtriple=arm -mcpu=b]", "opt is not run"},
		{"RUN: opt -O3 %s | llc\ntarget triple = \"arm\"", "[]", "opt is not run"},
		{"RUN: sed s/TRIPLE/arm/ %s | llc", "", "output of sed"},
		{"RUN: llc %t.bc", "", "what writes %t.bc"},
		{"RUN: llc -mtriple=arm < %S/Inputs/other.ll", "", "not this file"},
		{"RUN: llc --version", "", "about itself"},
		{"RUN: llc %if x %{ -mtriple=arm %} -O1", "[-mtriple=arm -O1]", "names no target"},
		{"RUN : llc -mtriple=arm", "", `must have "RUN:"`},
		{"run: llc -mtriple=arm", "", `must have "RUN:"`},
	} {
		s := parse(t, "; "+test.text)
		if flagsOf(s) != test.flags || len(s.Problems) > 0 || len(s.Notes) != 1 ||
			!strings.HasPrefix(s.Notes[0], "t.ll:1: ") || !strings.Contains(s.Notes[0], test.note) {
			t.Errorf("%q gives %s, %q, %v", test.text, flagsOf(s), s.Notes, s.Problems)
		}
	}
}

func TestLinesThatAreNotUnderstood(t *testing.T) {
	for line, want := range map[string]string{
		"llc -mtriple=%itanium_abi_triple": "%itanium_abi_triple stands for",
		"opt -mtriple=%triple %s | llc":    "%triple stands for",
		"%{llc -mtriple=arm %}":            "%{llc stands for",
		"%{run} -O1":                       "%{run} stands for",
		"$LLC -mtriple=arm":                "$LLC stands for",
		"llc %{flags} %s":                  "%{flags} stands for",
		"llc -O%{level} %s":                "%{level} stands for",
		"llc @flags.txt":                   "@flags.txt stands for",
		"llc mtriple=arm":                  "neither a flag nor an input",
		"llc \u2013mtriple=arm":            "U+2013",
		"llc -mtriple=\u201carm\u201d":     "U+201C",
		"llc\u200b -mtriple=arm":           "U+200B",
		"%if x %{ llc -mtriple=arm":        "never closed",
		"%if x llc -mtriple=arm":           "not of the form",
	} {
		s := parse(t, "; RUN: llc -O1\n; RUN: "+line)
		got := fmt.Sprint(errors.Join(s.Problems...))
		if flagsOf(s) != "[-O1]" || !strings.HasPrefix(got, "t.ll:2: RUN line: ") || !strings.Contains(got, want) {
			t.Errorf("%q gives %s, %s", line, flagsOf(s), got)
		}
	}
}
