// Package cmdline looks into a command line of memfuzz that cannot be given to the parser:
// one that the parser has refused, or one in the record of a run.
package cmdline

import (
	"slices"
	"strings"
)

// Split separates memfuzz's own arguments from the flags for llc, which follow "--".
func Split(args []string) (own, llcFlags []string) {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i], args[i+1:]
	}
	return args, nil
}

// Cut returns each value that args give to a flag such as "--out", and memfuzz's other arguments.
func Cut(args []string, flag string) (values, others []string) {
	args, _ = Split(args)
	for i := 0; i < len(args); i++ {
		value, joined := strings.CutPrefix(args[i], flag+"=")
		switch {
		case joined:
			values = append(values, value)
		case args[i] == flag && i+1 < len(args):
			i++
			values = append(values, args[i])
		default:
			others = append(others, args[i])
		}
	}
	return values, others
}

// Last returns the value of a flag that takes one, or "" if it is not given.
func Last(args []string, flag string) string {
	values, _ := Cut(args, flag)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}
