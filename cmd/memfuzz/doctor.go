package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/llvm"
)

type doctorCommand struct {
	LLC string `name:"llc" placeholder:"PATH" help:"The llc with which the targets are tried; by default the newest release on PATH."`
	Opt string `placeholder:"PATH" help:"The opt that is tried; by default the newest release on PATH."`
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
	listTools(table, slices.Concat(optBuilds(inv), llvm.Tools(inv.ctx)))
	table.Flush()
	if err := d.tryOpt(inv, table); err != nil {
		return err
	}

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

func optBuilds(inv *invocation) (builds []llvm.Tool) {
	for _, b := range toolrun.Installed(inv.ctx, lit.Opt) {
		builds = append(builds, llvm.Tool{Name: b.Name, Path: b.Path, Version: b.Version})
	}
	if len(builds) == 0 {
		builds = append(builds, llvm.Tool{Name: lit.Opt, Package: toolrun.LLVMPackage})
	}
	return builds
}

// tryOpt says which pipelines memfuzz run would test. Only an opt that the user named has to work.
func (d *doctorCommand) tryOpt(inv *invocation, w io.Writer) error {
	tools, err := newCompilers(inv, subjectFlags{Opt: d.Opt, toolFlags: d.toolFlags}, "")
	if err != nil {
		return err
	}
	defer tools.close()
	opt := toolNamed(lit.Opt)
	subjects, err := tools.named(opt, tools.request(opt))
	switch {
	case err == nil:
		fmt.Fprintf(w, "\nopt works: %s\n", printable(describe(subjects)))
	case d.Opt != "" || inv.ctx.Err() != nil:
		return err
	default:
		fmt.Fprintf(w, "\nopt cannot be tested here: %s\n", printable(err.Error()))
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
