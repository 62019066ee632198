package llvm

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
)

var passArguments = regexp.MustCompile(`(?m)^Pass Arguments:(.*)`)

// pipeline returns the passes that llc runs under flags, in order and in its own spelling. It must be
// asked, because llc takes -stop-after for a pass that does not run, and then does not stop.
func (t *toolchain) pipeline(ctx context.Context, flags []string) ([]string, error) {
	result, err := t.ask(ctx, append(slices.Clip(flags), "-debug-pass=Arguments"))
	var passes []string
	for _, line := range passArguments.FindAllStringSubmatch(result, -1) {
		for argument := range strings.FieldsSeq(line[1]) {
			passes = append(passes, strings.TrimPrefix(argument, "-"))
		}
	}
	return passes, err
}

// ask returns what llc says on standard error about an empty module.
func (t *toolchain) ask(ctx context.Context, flags []string) (string, error) {
	answer, err := toolrun.Cached(t.llc, nil, flags, func() ([]byte, error) {
		_, result, err := t.Run(ctx, t.llc, nil, flags, proc.Command{Patience: toolrun.SetupPatience})
		if err != nil {
			return nil, err
		}
		return result.Stderr, toolrun.ErrorOf(t.llc, result)
	})
	return string(answer), err
}

// passName returns llc's spelling of a pass that runs under flags, or else name as it is.
func (t *toolchain) passName(ctx context.Context, flags []string, name string) string {
	passes, _ := t.pipeline(ctx, flags) // the run that uses the name will meet the same trouble, and report it
	if spelling, found := passname.Find(passes, name); found {
		return spelling
	}
	return name
}

// notifyMissing tells the user, once, of something that llc lacks and of what that costs.
func (t *toolchain) notifyMissing(what, consequence string) {
	t.Notify(fmt.Sprintf("%s has no %s, so %s", t.llc.Name, what, consequence))
}

// PassName returns this llc's spelling of a pass that another release may hyphenate otherwise.
// It is the one that -stop-before and -run-pass take. A name that is not in the pipeline stays as it is.
func (c *Compiler) PassName(ctx context.Context, name string) string {
	return c.tools.passName(ctx, c.target.Flags, name)
}

var listedOption = regexp.MustCompile(`(?m)^ +--?([\w-]+)`)

// Switch returns this llc's spelling of a flag such as "-combiner-store-merging=false".
// If llc has no such switch it returns false, and tells Notify.
func (c *Compiler) Switch(ctx context.Context, flag string) (spelling string, found bool) {
	if _, err := c.tools.ask(ctx, append(c.target.ABIFlags(), flag)); err == nil {
		return flag, true
	}
	help, err := proc.Run(ctx, proc.Command{Args: []string{c.tools.llc.Path, "--help-hidden"}, Patience: toolrun.SetupPatience})
	if err != nil {
		return "", false
	}
	var options []string
	for _, match := range listedOption.FindAllSubmatch(help.Stdout, -1) {
		options = append(options, string(match[1]))
	}
	name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	if spelling, found = passname.Find(options, name); !found {
		c.tools.notifyMissing("switch -"+name, "a finding's pass may be named less exactly")
		return "", false
	}
	return strings.Replace(flag, name, spelling, 1), true
}
