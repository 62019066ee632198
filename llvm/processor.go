package llvm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/subtarget"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// resolve returns the target of flags, with the features that llc gives to their processor.
func (t *toolchain) resolve(ctx context.Context, flags []string) (target.Target, error) {
	guess := target.Resolve(flags, nil).ForRelease(t.llc.Release)
	probe, ok := subtarget.ProbeFor(guess.Arch)
	if !ok || subtarget.Of(guess.Flags, nil).CPU == "" {
		return guess, nil
	}
	file, err := ir.Parse("probe", probe.Source())
	if err != nil {
		return guess, err
	}
	var funcs []*ir.Func
	for _, c := range file.Cases {
		funcs = append(funcs, c.Func)
	}
	assembly, err := t.translateOnce(ctx, ir.Print(t.llc.Release, funcs...), guess.ABIFlags())
	if errors.As(err, &toolrun.Refusal{}) {
		return guess, nil // the trivial function shows whether the flags are at fault
	}
	return target.Resolve(flags, probe.Read(string(assembly))).ForRelease(t.llc.Release), err
}

// translateOnce is translate with the llc under test, through the user's cache.
func (t *toolchain) translateOnce(ctx context.Context, module []byte, flags []string) ([]byte, error) {
	return toolrun.Cached(t.llc, module, flags, func() ([]byte, error) { return t.Translate(ctx, t.llc, module, flags) })
}

// KnowsProcessor reports whether llc has a processor of that name for c's architecture.
//
// Not for users: it is exported for memfuzz's own packages.
func (c *Compiler) KnowsProcessor(ctx context.Context, name string) bool {
	flags := slices.DeleteFunc(c.target.ABIFlags(), func(flag string) bool { return strings.HasPrefix(flag, "-mcpu=") })
	answer, err := c.tools.ask(ctx, append(flags, "-mcpu="+name))
	return err == nil && !strings.Contains(answer, fmt.Sprintf("'%s' is not a recognized processor", name))
}

// Renamed returns c with another name for its target, to tell it from a compiler whose flags differ little.
// The result needs no Close, and is usable until c is closed.
//
// Not for users: it is exported for memfuzz's own packages.
func (c *Compiler) Renamed(name string) *Compiler {
	renamed := *c
	renamed.owner, renamed.target.Name = false, name
	return &renamed
}
