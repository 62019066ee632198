package fingerprint

import (
	"regexp"
	"strings"

	"github.com/memfuzz/memfuzz/oracle"
)

// InstructionSelection is blamed when a failure goes away once the selector stops optimizing.
// That depends on the program as much as on the bug, so it tells no causes apart.
const InstructionSelection = "instruction selection"

// Symptom returns what stays the same about a failure while its program is reduced: the rule,
// and for a crash the message without names, numbers and types. A wrong value is one symptom,
// whether it is returned or left in memory.
func Symptom(f *oracle.Failure) string {
	switch f.Rule {
	case oracle.WrongResult, oracle.WrongMemory:
		return "wrong-value"
	case oracle.CompilerCrash, oracle.Malformed:
		return string(oracle.Crash) + ": " + crashKey(f.Detail)
	case oracle.BarrierCrossed:
		// A pass decides by separate tests whether it may hoist an access and whether it may sink one.
		if strings.Contains(f.Detail, "moved above") {
			return "acquire-crossed"
		}
	}
	return string(f.Rule)
}

// SameManner is false of two failures that break one rule for volatile or atomic accesses in
// different ways, as when one loses an access and the other repeats it.
func SameManner(a, b *oracle.Failure) bool {
	if a.Rule != b.Rule || a.Rule != oracle.VolatileChanged && a.Rule != oracle.AtomicChanged {
		return true
	}
	return accessInWords.ReplaceAllString(a.Detail, "_") == accessInWords.ReplaceAllString(b.Detail, "_")
}

// accessInWords matches the likes of "the volatile read of 4 bytes at m0+8", and other numbers and places.
var accessInWords = regexp.MustCompile(`\b(?:the|an?) (?:[\w-]+ ){1,4}of \d+ bytes? at [^ ,:]+|[^ ,:]*\d[^ ,:]*`)

// particulars are the names, numbers and types in a message.
var particulars = regexp.MustCompile(`<[^<>]* x [^<>]*>|[%@][\w.]+|\b[a-z]{0,3}\d\w*`)

func crashKey(message string) string {
	const longest = 120
	message, _, _ = strings.Cut(message, "\n")
	key := particulars.ReplaceAllString(message, "_")
	return strings.ToValidUTF8(key[:min(len(key), longest)], "")
}
