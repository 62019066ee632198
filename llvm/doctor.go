package llvm

import (
	"context"
	"slices"

	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/target"
)

// Tool is a program that testing LLVM needs.
type Tool struct {
	Name          string
	Path, Version string // empty if it was not found
	Package       string // the Debian package that has it; empty if only ci/install-tools.sh brings it
}

// Tools returns every llc on PATH, the linker, and the emulators of each named target.
func Tools(ctx context.Context) []Tool {
	var tools []Tool
	add := func(name, debianPackage string) {
		entry := Tool{Name: name, Package: debianPackage}
		if slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == name }) {
			return
		}
		if found, err := toolrun.Identify(ctx, name); err == nil {
			entry.Path, entry.Version = found.Path, found.Version
		}
		tools = append(tools, entry)
	}
	for _, name := range toolrun.Versioned("llc") {
		add(name, "llvm"+name[len("llc"):])
	}
	if len(tools) == 0 || toolrun.IsOnPath("llc") {
		add("llc", toolrun.LLVMPackage)
	}
	if toolrun.IsOnPath(toolrun.Snapshot("llc")) {
		add(toolrun.Snapshot("llc"), "")
	}
	add(append(toolrun.Versioned("ld.lld"), "ld.lld")[0], lldPackage)
	for _, t := range target.All() {
		if len(t.Emulator) == 0 {
			continue
		}
		add(t.Emulator[0], qemuPackage)
		if second := t.Emulator[0] + withPlugins; toolrun.IsOnPath(second) {
			add(second, "")
		}
	}
	return tools
}

// Status tells whether a named target can be tested on this machine.
//
// Not for users: it is exported for memfuzz's own packages.
type Status struct {
	Target target.Target
	Err    error  // why not
	LLC    string // the command that was tried
	Traces bool   // as Compiler.Traces
}

// Survey tries each named target with the tools in options, whose Flags are ignored.
// The error is for tools that serve no target at all.
//
// Not for users: it is exported for memfuzz's own packages.
func Survey(ctx context.Context, options Options) ([]Status, error) {
	tools, err := openToolchain(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tools.Close() }() // a later run sweeps what stays
	var statuses []Status
	for _, t := range target.All() {
		options.Flags = t.Flags
		c := &Compiler{options: options, tools: tools}
		err := c.prepare(ctx)
		statuses = append(statuses, Status{Target: t, Err: err, LLC: tools.llc.Name, Traces: err == nil && c.Traces()})
	}
	return statuses, ctx.Err()
}
