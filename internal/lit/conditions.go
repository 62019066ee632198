package lit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxVariants = 64

var (
	conditionStart = regexp.MustCompile(`%if +([^%]*?) *%\{`)
	elseStart      = regexp.MustCompile(`^ *%else *%\{`)
	// brace matches, besides the braces of a body, the escapes and substitutions that look like them.
	brace = regexp.MustCompile(`%%|%\{[\w:-]+\}|%\{|%\}`)
)

// expandConditions returns what a line with "%if COND %{ A %} %else %{ B %}" can become. The conditions
// are about lit's configuration, which is not at hand, so each is taken both ways.
func expandConditions(line string) (variants []string, err error) {
	err = expand(line, map[string]bool{}, &variants)
	return variants, err
}

// expand adds the variants of line that agree with the conditions already decided.
func expand(line string, decided map[string]bool, variants *[]string) error {
	start := conditionStart.FindStringSubmatchIndex(line)
	if start == nil {
		return addVariant(line, variants)
	}
	before, condition := line[:start[0]], line[start[2]:start[3]]
	ifTrue, after, err := cutBody(line[start[1]:])
	ifFalse := ""
	if opening := elseStart.FindString(after); opening != "" {
		ifFalse, after, err = cutBody(after[len(opening):])
	}
	if err != nil {
		return err
	}
	outcomes := []bool{true, false}
	if holds, known := decided[condition]; known {
		outcomes = []bool{holds}
	} else {
		defer delete(decided, condition)
	}
	for _, holds := range outcomes {
		decided[condition] = holds
		body := ifFalse
		if holds {
			body = ifTrue
		}
		if err := expand(before+body+after, decided, variants); err != nil {
			return err
		}
	}
	return nil
}

func addVariant(line string, variants *[]string) error {
	if slices.ContainsFunc(strings.Fields(line), func(word string) bool { return word == "%if" || word == "%else" }) {
		return errors.New("it has an %if or %else that is not of the form %if COND %{ ... %} %else %{ ... %}")
	}
	if len(*variants) == maxVariants {
		return fmt.Errorf("its conditions have more than %d outcomes", maxVariants)
	}
	*variants = append(*variants, line)
	return nil
}

// cutBody splits text at the %} that closes the body in which it starts.
func cutBody(text string) (body, after string, err error) {
	depth := 0
	for _, at := range brace.FindAllStringIndex(text, -1) {
		switch token := text[at[0]:at[1]]; {
		case token == "%{":
			depth++
		case token == "%}" && depth > 0:
			depth--
		case token == "%}":
			return text[:at[0]], text[at[1]:], nil
		}
	}
	return "", "", errors.New("a %{ is never closed by %}")
}
