// Package passname compares the names of LLVM's passes and switches across releases,
// which move the hyphens: "loadstore-opt" in LLVM 22 is "load-store-opt" in 24.
package passname

import (
	"slices"
	"strings"
)

// Canonical returns what all spellings of a name have in common. Case is kept,
// because "Legalizer" is what a crash reports, and "legalizer" the stage after which code is wrong.
func Canonical(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(name, "-pass"), "-", "")
}

// Same reports whether a and b are spellings of one name.
func Same(a, b string) bool { return Canonical(a) == Canonical(b) }

// Find returns the spelling of name that is among names.
func Find(names []string, name string) (spelling string, found bool) {
	i := slices.IndexFunc(names, func(other string) bool { return Same(other, name) })
	if i < 0 {
		return "", false
	}
	return names[i], true
}

// respelled has LLVM 22's spelling of the passes that later releases spell otherwise.
var respelled = []string{
	"aarch64-post-coalescer-pass", "aarch64-simdinstr-opt", "irtranslator", "livedebugvalues", "loadstore-opt",
	"postrapseudos", "prologepilog", "regbankselect", "twoaddressinstruction", "virtregrewriter",
}

// InSignature returns the spelling that signatures use, so that one bug has one signature on all releases.
func InSignature(name string) string {
	if spelling, found := Find(respelled, name); found {
		return spelling
	}
	return name
}

// IsSelector reports whether a pass, by its name or its description, turns IR into machine instructions.
func IsSelector(pass string) bool {
	pass = strings.ToLower(pass)
	return Same(pass, "irtranslator") || strings.HasSuffix(pass, "isel") || strings.Contains(pass, "instruction selection")
}

// HasOneJob reports whether a pass of llc is not one of those that gather many transforms.
// A name with spaces describes a part of SelectionDAG, or a pass on IR.
func HasOneJob(pass string) bool {
	isPartOfName := func(word string) bool { return strings.Contains(strings.ToLower(pass), word) }
	return pass != "" && !IsSelector(pass) && !slices.ContainsFunc([]string{" ", "legalizer", "combiner", "select"}, isPartOfName)
}
