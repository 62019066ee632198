package lit

import (
	"regexp"
	"slices"
	"strings"
)

// sanitize returns those of a tool's options that only steer what it makes of the code, each as one word
// of the form -name or -name=value, and the others as dropped. The usual ways to name the output
// are in neither list. The operands are the arguments that are no options.
//
// The tools have thousands of options, and builds add more, so they are refused by kind: by the words
// in their names, and by any value that could be a path.
func sanitize(tool string, args []string) (flags, dropped, operands []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") || arg == "-" {
			operands = append(operands, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		if tool == Opt && name == "p" {
			name = "passes"
		}
		if !hasValue && i+1 < len(args) && takes(name, args[i+1]) {
			i++
			value, hasValue = args[i], true
		}
		if name == "O" {
			name, value, hasValue = name+value, "", false
		}
		flag := "-" + name
		if hasValue {
			flag += "=" + value
		}
		switch {
		case tool == Opt && slices.Contains(optOutputForms, name):
		case tool == Opt && isHarmlessToOpt(name, value, hasValue), tool == LLC && isHarmless(name, value, hasValue):
			flags = append(flags, flag)
		case name == "filetype" || name == "o" && (value == "-" || value == "/dev/null" || isScratch(value)):
		default:
			dropped = append(dropped, flag)
		}
	}
	return flags, dropped, operands
}

// isScratch reports whether lit would replace word by the test file or a temporary one.
func isScratch(word string) bool { return word == "%s" || strings.HasPrefix(word, "%t") }

// targetOptions take text, which may hold dots and start with a minus.
var targetOptions = []string{"mtriple", "march", "mcpu", "mtune", "mattr", "target-abi"}

var (
	optionName  = regexp.MustCompile(`^(O[0-3]|[a-z][a-zA-Z0-9_-]{3,})$`) // one-letter options can be grouped
	plainValue  = regexp.MustCompile(`^([\w,+*!-]*|\d+\.\d+)$`)
	targetValue = regexp.MustCompile(`^[\w,.+=-]*$`)

	namesOutput = regexp.MustCompile(`(file|output|dir|directory|path)$`)

	// refusedName matches the options that name files or programs, write reports, stop llc before it
	// has made an object, or let it break rules that the oracle holds it to.
	refusedName = regexp.MustCompile(`file|path|plugin|dump|dot|view|print|output|remarks|summary|debug|help|polly|abilist|` +
		`fp-math|fp-mad|fp-contract|thread-model|run-pass|new-pm|basic-block-sections|` +
		`(^|-)(dir|directory|log|exec|channel|replay|stats|trace|lto|thinlto|pgo|write|list|save-temps|crash|passes|time)(-|$)|` +
		`^(load|version|(stop|start)-.*)$`)
)

// takes reports whether the word after an option is its value.
func takes(name, next string) bool {
	if name == "o" || slices.Contains(targetOptions, name) {
		return true
	}
	if strings.HasPrefix(next, "-") || next == "%s" || len(name) == 2 && name[0] == 'O' || slices.Contains(optOutputForms, name) {
		return false
	}
	if strings.HasPrefix(next, "%t") { // may as well be the input, after an option such as -debug
		return namesOutput.MatchString(name)
	}
	return plainValue.MatchString(next) || refusedName.MatchString(name)
}

func isHarmless(name, value string, hasValue bool) bool {
	if slices.Contains(targetOptions, name) {
		// Without a value it would swallow the argument that memfuzz puts next.
		return hasValue && targetValue.MatchString(value) && !strings.HasSuffix(value, "help")
	}
	return optionName.MatchString(name) && !refusedName.MatchString(name) && plainValue.MatchString(value)
}
