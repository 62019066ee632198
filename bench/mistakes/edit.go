//go:build unix

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// edit rewrites the text of a module, or of its assembly.
type edit struct {
	inAssembly bool
	apply      func(text string) string
}

// shorthands are the words that patterns may use for parts of IR.
var shorthands = strings.NewReplacer(
	"NAME", `[%@][\w.]+`,
	"SCALAR", `[^,\s]+`,
	"VECTOR", `<\d+ x \w+>`,
	"ORDERING", `(?:monotonic|acquire|release|acq_rel|seq_cst)`,
	// Lines that touch no memory.
	"ARITHMETIC", `(?:  %[\w.]+ = (?:getelementptr|trunc|[sz]ext|bitcast|add|sub|xor|and|or|shl|[al]shr) .*\n)*`,
)

// compile waits until a pattern is used, since a stand-in starts thousands of times and needs only one.
func compile(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)" + shorthands.Replace(pattern)) })
}

// inIR replaces each instruction that matches the whole of pattern with the given lines. They may
// refer to the match as $0 and to its groups as $1, and define values whose names start with "%new.".
func inIR(pattern string, lines ...string) edit {
	instruction := compile(`^  ` + pattern + `$`)
	template := "  " + strings.Join(lines, "\n  ")
	return edit{apply: func(text string) string {
		count := 0
		return instruction().ReplaceAllStringFunc(text, func(match string) string {
			count++
			numbered := strings.ReplaceAll(template, "%new.", fmt.Sprintf("%%new%d.", count))
			return instruction().ReplaceAllString(match, numbered)
		})
	}}
}

// inAssembly replaces each instruction that matches the whole of pattern with the given lines.
// A space in pattern stands for any white space.
func inAssembly(pattern string, lines ...string) edit {
	const optionalComment = `(?:[ \t]+(?:#|//|@) .*)?`
	instruction := compile(`^\t` + strings.ReplaceAll(pattern, " ", `[ \t]+`) + optionalComment + `$`)
	template := "\t" + strings.Join(lines, "\n\t")
	apply := func(text string) string { return instruction().ReplaceAllString(text, template) }
	return edit{inAssembly: true, apply: apply}
}

// doubled makes each matching instruction twice.
func doubled(pattern string) edit {
	return inIR(`(NAME = )?(`+pattern+`)`, "$2", "$1$2")
}

// withoutVolatile lets llc drop, narrow or merge the volatile accesses op whose operands match.
func withoutVolatile(op, operands string) edit {
	return inIR(`((?:NAME = )?`+op+`) volatile (`+operands+`)`, "$1 $2")
}

// halves gives the alignment of a half, and those at which the target can access the whole at once.
var halves = map[string]struct{ align, wholeAligns string }{
	"i16": {"2", "4|8|16|32|64"},
	"i32": {"4", "8|16|32|64"},
	"i64": {"8", "16|32|64"},
}

// splitStore makes two stores of type half from each store of type whole. qualifier is "volatile ",
// "atomic " or empty, and ordering a pattern for what follows the address.
func splitStore(qualifier, whole, half, ordering string) edit {
	pair := "<2 x " + half + ">"
	align := halves[half].align
	aligned := `, align (?:` + halves[half].wholeAligns + `)`
	return inIR(`store `+qualifier+`(`+whole+` .+), ptr (NAME)(`+ordering+`)`+aligned,
		"%new.pair = bitcast $1 to "+pair,
		"%new.first = extractelement "+pair+" %new.pair, i32 0",
		"%new.second = extractelement "+pair+" %new.pair, i32 1",
		"%new.next = getelementptr "+half+", ptr $2, i32 1",
		"store "+qualifier+half+" %new.first, ptr $2$3, align "+align,
		"store "+qualifier+half+" %new.second, ptr %new.next$3, align "+align)
}

// splitLoad is splitStore for loads.
func splitLoad(qualifier, whole, half, ordering string) edit {
	pair := "<2 x " + half + ">"
	align := halves[half].align
	aligned := `, align (?:` + halves[half].wholeAligns + `)`
	return inIR(`(NAME) = load `+qualifier+`(`+whole+`), ptr (NAME)(`+ordering+`)`+aligned,
		"%new.next = getelementptr "+half+", ptr $3, i32 1",
		"%new.first = load "+qualifier+half+", ptr $3$4, align "+align,
		"%new.second = load "+qualifier+half+", ptr %new.next$4, align "+align,
		"%new.begun = insertelement "+pair+" poison, "+half+" %new.first, i32 0",
		"%new.pair = insertelement "+pair+" %new.begun, "+half+" %new.second, i32 1",
		"$1 = bitcast "+pair+" %new.pair to $2")
}

var valueName = regexp.MustCompile(`%[\w.]+`)

// swapped moves each instruction that matches first to below the next access, if that matches
// second and nothing on the way uses its result.
func swapped(first, second string) edit {
	pair := compile(`^(  (?:(NAME) = )?` + first + `\n)(ARITHMETIC  (?:NAME = )?` + second + `\n)`)
	return edit{apply: func(text string) string {
		return pair().ReplaceAllStringFunc(text, func(match string) string {
			groups := pair().FindStringSubmatch(match)
			moved, result, passed := groups[1], groups[2], groups[3]
			if slices.Contains(valueName.FindAllString(passed, -1), result) {
				return match
			}
			return passed + moved
		})
	}}
}
