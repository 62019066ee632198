package opt

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/toolrun"
)

// build is what the optimizers that come from one opt share.
type build struct {
	*toolrun.Workspace
	opt *toolrun.Binary
	// passes and analyses are the names that this opt knows, without their parameters.
	passes, analyses []string

	usedFlags sync.Map // the sets that have been probed
	layouts   sync.Map // by the flags of a target
}

func openBuild(ctx context.Context, options subject.Options) (*build, error) {
	opt, err := toolrun.Find(ctx, "opt", options.Program)
	if err != nil {
		return nil, err
	}
	b := &build{opt: opt}
	if err := b.listPasses(ctx); err != nil {
		return nil, fmt.Errorf("%s does not list its passes, as an opt does: %w", opt.Name, err)
	}
	if b.Workspace, err = toolrun.NewWorkspace(options.Notify); err != nil {
		return nil, err
	}
	b.HelperLLC = options.HelperLLC
	return b, nil
}

// listPasses reads a list of indented names, under headings such as "Function analyses:".
func (b *build) listPasses(ctx context.Context) error {
	command := proc.Command{Args: []string{b.opt.Path, "--print-passes"}, Patience: toolrun.SetupPatience}
	result, err := proc.Run(ctx, command)
	if err != nil {
		return err
	}
	list := &b.passes
	for line := range strings.Lines(string(result.Stdout)) {
		switch {
		case strings.HasPrefix(line, " "):
			*list = append(*list, nameOf(strings.TrimSpace(line)))
		case strings.Contains(line, "analyses"):
			list = &b.analyses
		default:
			list = &b.passes
		}
	}
	return toolrun.ErrorOf(b.opt, result)
}

func (b *build) isFirstUse(flags []string) bool {
	_, used := b.usedFlags.LoadOrStore(strings.Join(flags, " "), true)
	return !used
}

// forgetUses has every set of flags probed again, since one of them is bad.
func (b *build) forgetUses() { b.usedFlags.Clear() }
