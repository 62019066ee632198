package lit

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// toolRun is one command of a pipeline that runs llc or opt on the file.
type toolRun struct {
	tool           string
	flags, dropped []string
	mustFail       bool
	// madeBy names the tool that changes the file before this one reads it, if any does.
	madeBy string
}

func (r toolRun) namesTarget() bool {
	return hasOption(r.flags, "mtriple") || hasOption(r.flags, "march")
}

func optionOf(flag string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return name
}

func hasOption(flags []string, name string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return optionOf(flag) == name })
}

// A call is a command without the programs that only start another, such as not and env.
type call struct {
	program  string
	args     []string
	input    string
	mustFail bool
}

var (
	// LLVM's configuration of lit defines %llc_dwarf as llc, with another triple only on Windows.
	llcName    = regexp.MustCompile(`(^%?|/)llc(-\d+(\.\d+)*|_dwarf)?(\.exe)?$`)
	optName    = regexp.MustCompile(`(^%?|/)opt(-\d+(\.\d+)*|-main)?(\.exe)?$`)
	assignment = regexp.MustCompile(`^\w+=`)
	duration   = regexp.MustCompile(`^[\d.]+[smhd]?$`)
	// bystander matches the programs that look at llc's output or tidy up, so that nothing is lost without them.
	bystander = regexp.MustCompile(`^(FileCheck|[ef]?grep|count|diff|cmp|rm|mkdir|cd|echo|cat|true|export|ulimit|\}|` +
		`llvm-(objdump|readobj|readelf|dwarfdump|nm|size))$`)
	// courier matches the programs that pass the file on with its meaning unchanged.
	courier = regexp.MustCompile(`^(cat|llvm-as|llvm-dis)(-\d+)?$`)
)

// starters are the programs that start another, each with its options that take the next word.
var starters = map[string][]string{
	"not": nil, "!": nil, "{": nil, "time": nil, "exec": nil, "command": nil,
	"env":     {"-u", "--unset", "-C", "--chdir"},
	"nice":    {"-n"},
	"timeout": {"-s", "--signal", "-k", "--kill-after"},
}

func (c shellCommand) call() call {
	result := call{input: c.input}
	starter := ""
	for i := 0; i < len(c.words); i++ {
		word := c.words[i]
		_, starts := starters[path.Base(word)]
		switch {
		case assignment.MatchString(word), starter == "timeout" && duration.MatchString(word):
		case starts:
			starter = path.Base(word)
			if starter == "not" || starter == "!" {
				result.mustFail = !result.mustFail
			}
		case slices.Contains(starters[starter], word):
			i++
		case starter == "" || !strings.HasPrefix(word, "-"):
			result.program, result.args = word, c.words[i+1:]
			return result
		}
	}
	return result
}

// tool returns LLC or Opt, or "" for any other program.
func (c call) tool() string {
	switch {
	case llcName.MatchString(c.program):
		return LLC
	case optName.MatchString(c.program):
		return Opt
	}
	return ""
}

// runsOf returns the commands of p that give the file to a wanted tool, and notes what else p would have done.
func (s *Script) runsOf(p pipeline, line int) (runs []toolRun, err error) {
	calls := make([]call, len(p))
	for i, command := range p {
		calls[i] = command.call()
	}
	for i, c := range calls {
		tool := c.tool()
		// An opt that feeds llc only prepares the input of a test of llc.
		if tool == "" || tool == Opt && slices.ContainsFunc(calls[i:], func(c call) bool { return c.tool() == LLC }) {
			if err := c.checkProgram(); err != nil {
				return nil, err
			}
			continue
		}
		if !slices.Contains(s.Tools, tool) {
			s.Tools = append(s.Tools, tool)
		}
		if !slices.Contains(s.wanted, tool) {
			continue
		}
		switch run, whyNot, err := c.asRun(calls[:i]); {
		case err != nil:
			return nil, err
		case whyNot != "":
			s.note(line, "not run: "+whyNot)
		default:
			runs = append(runs, run)
		}
	}
	other := slices.IndexFunc(calls, func(c call) bool { return c.program != "" && !bystander.MatchString(c.program) })
	if other >= 0 && !slices.ContainsFunc(calls, func(c call) bool { return c.tool() != "" }) {
		s.note(line, "not run: it runs "+calls[other].program+", and only llc and opt are tested")
	}
	return runs, nil
}

// checkProgram refuses a program that may well stand for llc.
func (c call) checkProgram() error {
	isVariable := strings.HasPrefix(c.program, "%") || strings.HasPrefix(c.program, "$")
	mentionsLLC := strings.Contains(strings.ToLower(c.program), "llc")
	if strings.HasPrefix(c.program, "%{") || isVariable && mentionsLLC {
		return undefined(c.program)
	}
	if mentionsLLC {
		return checkASCII(c.program)
	}
	return nil
}

func undefined(word string) error {
	return fmt.Errorf("what %s stands for is not defined in the file; give the flags after --", word)
}

// checkASCII refuses the invisible characters, dashes and quotation marks that editors and browsers put in.
func checkASCII(word string) error {
	for _, r := range word {
		if r > unicode.MaxASCII {
			return fmt.Errorf("%+q has the character %U, which is not ASCII", word, r)
		}
	}
	return nil
}

// asRun reads a call of llc or opt, or says why it is not run on the file.
func (c call) asRun(upstream []call) (run toolRun, whyNot string, err error) {
	tool := c.tool()
	flags, dropped, operands := sanitize(tool, c.args)
	run = toolRun{tool: tool, flags: flags, dropped: dropped, mustFail: c.mustFail}
	if slices.ContainsFunc(dropped, asksForHelp) {
		return run, "it only asks " + tool + " about itself", nil
	}
	if tool == Opt {
		if whyNot, err := checkPipeline(dropped); whyNot != "" || err != nil {
			return run, whyNot, err
		}
	}
	if err := checkArguments(dropped, operands); err != nil {
		return run, "", err
	}
	input := c.input
	if len(operands) > 0 && operands[0] != "-" {
		input = operands[0]
	}
	switch {
	case input == "":
		return run, "", run.takeFrom(upstream)
	case strings.HasPrefix(input, "%t"):
		run.madeBy = "what writes " + input
	case input == "%s" || input == "%/s":
	case strings.HasSuffix(input, ".ll") && !litPath.MatchString(input): // a bug report's name for the file
	default:
		return run, tool + " reads " + input + ", and not this file", nil
	}
	return run, "", nil
}

func asksForHelp(flag string) bool {
	name := optionOf(flag)
	return name == "version" || strings.HasPrefix(name, "help") ||
		slices.Contains(targetOptions, name) && strings.HasSuffix(flag, "help")
}

// checkArguments refuses a command that would lose its target, or unknown flags, with what sanitize leaves out.
func checkArguments(dropped, operands []string) error {
	for _, flag := range dropped {
		isTarget := slices.Contains(targetOptions, optionOf(flag))
		switch err := checkASCII(flag); {
		case err != nil:
			return err
		case isTarget && strings.ContainsAny(flag, "%$`"), strings.Contains(optionOf(flag), "%"):
			return undefined(flag)
		case isTarget:
			return fmt.Errorf("%s has no value that the tool could take", flag)
		}
	}
	for _, word := range operands {
		switch err := checkASCII(word); {
		case err != nil:
			return err
		case strings.ContainsAny(word[:min(1, len(word))], "%$`@") && !litPath.MatchString(word):
			return undefined(word)
		case !litPath.MatchString(word) && word != "-" && !inputName.MatchString(word):
			return fmt.Errorf("%q is neither a flag nor an input", word)
		}
	}
	return nil
}

var (
	litPath   = regexp.MustCompile(`^%/?(s$|t|[SpT]/)`)
	inputName = regexp.MustCompile(`\.(ll|bc|mir)$|^/dev/`)
)

// takeFrom looks at the commands whose output the tool reads. The target that opt is given stays in the module
// that it writes, and so holds for the next tool unless that is given another.
func (r *toolRun) takeFrom(upstream []call) error {
	for _, c := range slices.Backward(upstream) {
		name := path.Base(c.program)
		if r.madeBy == "" && !courier.MatchString(name) {
			r.madeBy = name
		}
		if c.tool() == "" {
			continue
		}
		flags, dropped, _ := sanitize(c.tool(), c.args)
		isOther := func(flag string) bool { return !slices.Contains(targetOptions, optionOf(flag)) }
		if err := checkArguments(slices.DeleteFunc(dropped, isOther), nil); err != nil {
			return err
		}
		isGiven := func(flag string) bool { return hasOption(r.flags, optionOf(flag)) }
		r.flags = append(slices.DeleteFunc(slices.DeleteFunc(flags, isOther), isGiven), r.flags...)
	}
	return nil
}
