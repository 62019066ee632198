package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/memfuzz/memfuzz/llvm"
)

type doctorCommand struct {
	LLC string `name:"llc" placeholder:"PATH" help:"The llc with which the targets are tried; by default the newest release on PATH."`
	toolFlags
}

func (*doctorCommand) Help() string {
	return `Example:

  memfuzz doctor --llc build/bin/llc`
}

func (d *doctorCommand) Run(inv *invocation) error {
	table := tabwriter.NewWriter(inv.stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "memfuzz %s\nThe built-in combiner and builder work; they need no other tool.\n\ntools\n", version())
	listTools(table, llvm.Tools(inv.ctx))
	table.Flush()

	var notices []string
	options := llvm.Options{LLC: d.LLC, HelperLLC: d.HelperLLC, Timeout: d.Timeout}
	options.Notify = func(notice string) { notices = append(notices, notice) }
	statuses, err := llvm.Survey(inv.ctx, options)
	if err != nil && (d.LLC != "" || d.HelperLLC != "" || inv.ctx.Err() != nil) {
		return err
	} else if err != nil {
		fmt.Fprintf(table, "\nLLVM cannot be tested here: %s\n", printable(err.Error()))
		return nil
	}
	fmt.Fprintf(table, "\ntargets, with %s\n", printable(statuses[0].LLC))
	for _, s := range statuses {
		switch flags := strings.Join(s.Target.Flags, " "); {
		case s.Err != nil:
			reason, _, _ := strings.Cut(s.Err.Error(), "\n")
			row(table, s.Target.Name, "cannot run", reason)
		case s.Traces:
			row(table, s.Target.Name, "works", flags)
		default:
			row(table, s.Target.Name, "values only", flags)
		}
	}
	if len(notices) > 0 {
		fmt.Fprintln(table, "\nnotes")
	}
	for _, notice := range notices {
		row(table, notice)
	}
	return nil
}

func listTools(table io.Writer, tools []llvm.Tool) {
	var packages []string
	for _, tool := range tools {
		if tool.Path != "" {
			row(table, tool.Name, tool.Version, tool.Path)
			continue
		}
		if tool.Package == "" {
			row(table, tool.Name, "does not run", "ci/install-tools.sh installs it")
			continue
		}
		row(table, tool.Name, "missing", "in the package "+tool.Package)
		if !slices.Contains(packages, tool.Package) {
			packages = append(packages, tool.Package)
		}
	}
	if len(packages) > 0 {
		fmt.Fprintf(table, "\nOn Debian, install the rest with ci/install-tools.sh, or with: apt-get install %s\n",
			strings.Join(packages, " "))
	}
}

func row(table io.Writer, cells ...string) {
	fmt.Fprintln(table, " ", printable(strings.Join(cells, "\t")))
}
