package llvm

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// trivialCase returns a program that any working tools get right.
func trivialCase() ir.Case {
	f := &ir.Func{Name: "trivial", Result: ir.I32}
	p, x := f.AddParam("p", ir.Ptr), f.AddParam("x", ir.I32)
	entry := f.AddBlock("entry")
	store := entry.Append(ir.OpStore, ir.Void, x, p)
	store.Align, store.Flags = 4, ir.Volatile
	entry.Append(ir.OpRet, ir.Void, x)
	input := ir.Input{Objects: [][]byte{make([]byte, 4)}}
	input.Args = [][]ir.Uint128{{ir.U128(input.Address(0))}, {ir.U128(0x01020304)}}
	return ir.Case{Func: f, Inputs: []ir.Input{input}}
}

// probe completes c, and sees that it works. Only the first compiler of a platform runs code,
// and a focused one, which is made for a single experiment, leaves bad flags for Check to report.
func (c *Compiler) probe(ctx context.Context) error {
	key := strings.Join(c.target.ABIFlags(), " ")
	c.tools.platformsMu.Lock()
	defer c.tools.platformsMu.Unlock()
	if c.platform = c.tools.platforms[key]; c.platform != nil && c.focus != Sampled {
		c.platform.complete(&c.target)
		return nil
	}
	b := c.newBatch()
	defer b.remove()
	j, err := b.compileTrivial(ctx)
	if err != nil {
		return err
	}
	if c.platform == nil {
		if c.platform, err = newPlatform(ctx, c.tools, c.target); err != nil {
			return err
		}
		if err := b.probePlatform(ctx, j); err != nil {
			return err
		}
		c.tools.platforms[key] = c.platform
	}
	c.platform.complete(&c.target)
	return nil
}

func (b *batch) compileTrivial(ctx context.Context) (*job, error) {
	j := b.newJob(trivialCase())
	object, result, err := b.runLLC(ctx, []*job{j})
	if err == nil {
		err = result.Err(b.tools.llc.Name)
	}
	if err == nil {
		b.passOnWarnings(result.Stderr)
		err = b.keepObject([]*job{j}, object)
	}
	if err != nil {
		return nil, fmt.Errorf("a trivial function does not compile with %s: %w", strings.Join(b.target.Flags, " "), err)
	}
	return j, nil
}

// probePlatform finds a way to run code, and then a way to trace it.
func (b *batch) probePlatform(ctx context.Context, trivial *job) error {
	if !b.Runs() {
		return nil
	}
	b.interpret(trivial, 1)
	defer func(focus Focus) { b.focus = focus }(b.focus)
	b.focus = Traces
	p, qemu := b.platform, b.target.Emulator[0]
	jobs := []*job{trivial}
	if err := p.findCallers(ctx, jobs); err != nil {
		return err
	}
	if trivial.caller.err != nil {
		return trivial.caller.err
	}
	program, err := b.link(ctx, jobs)
	if err != nil {
		return fmt.Errorf("a trivial function does not link: %w", err)
	}
	try := func() error {
		trivial.verdict = oracle.Verdict{}
		switch err := b.execute(ctx, program, jobs); {
		case err != nil:
			return err
		case trivial.verdict.Failure != nil:
			return errors.New(trivial.verdict.Failure.Detail)
		case trivial.verdict.Skip != "":
			return errors.New(strings.TrimSuffix(trivial.verdict.Skip+": "+trivial.verdict.SkipDetail, ": "))
		case len(trivial.verdict.Unchecked) > 0:
			return errors.New(trivial.verdict.Unchecked[0])
		}
		return nil
	}

	// The host runs x86 code if its processor and kernel can. The emulator mistakes some masked loads.
	p.native = runtime.GOARCH == "amd64" && b.target.IsX86()
	p.native = p.native && try() == nil
	p.emulator, err = findEmulator(ctx, qemu)
	if err == nil && b.needsMProfile(nil) && try() != nil {
		p.target.NotRun = strings.Join(b.target.Emulator, " ") + " runs nothing"
		return ctx.Err()
	}
	if err == nil && !p.native {
		if err = try(); err != nil {
			err = fmt.Errorf("a trivial function does not run under %s: %w", strings.Join(b.target.Emulator, " "), err)
		}
	}
	if err != nil && !p.native {
		return err
	}
	if err == nil {
		err = p.loadTracer(ctx, program)
	}
	if err == nil {
		if err = try(); err == nil && trivial.verdict.Fingerprint == 0 {
			err = errors.New("the plugin reports no accesses")
		}
	}
	if err != nil && ctx.Err() == nil {
		p.plugin = ""
		b.tools.Notify(valuesOnlyNotice(err))
	}
	return ctx.Err()
}
