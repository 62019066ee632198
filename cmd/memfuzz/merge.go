package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/report"
)

type mergeCommand struct {
	Dirs []string `arg:"" name:"dir" help:"Results folders."`
	Out  string   `required:"" placeholder:"DIR" help:"The folder that receives them; it may hold results already."`
	verdictFlags
}

func (*mergeCommand) Help() string {
	return `The exit status judges the merged findings as run does. Merging a folder twice changes nothing.

Example:

  memfuzz merge --allow-known --out all shard-0 shard-1`
}

func (m *mergeCommand) Run(inv *invocation) error {
	known, err := corpus.LoadKnown(m.Known)
	if err != nil {
		return err
	}
	store, err := corpus.Open(m.Out)
	if err != nil {
		return err
	}
	defer store.Close()
	results, err := store.Merge(m.Dirs...)
	if err != nil {
		return err
	}
	if m.Known != "" {
		if err := relabel(store, results.Findings, known); err != nil {
			return err
		}
	}
	if err := report.Write(m.Out); err != nil {
		return err
	}
	summary := campaign.Summary{Tally: results.Total(), Findings: results.Findings}
	for _, run := range results.Runs {
		summary.Elapsed += time.Duration(run.Seconds * float64(time.Second))
		summary.Counts, summary.Errors = append(summary.Counts, run.Counts...), append(summary.Errors, run.Errors...)
	}
	for _, damage := range results.Damaged {
		summary.Errors = append(summary.Errors, damage.Error())
	}
	announce(inv, m.JSON, fmt.Sprintf("%s holds %s", m.Out, plural(len(results.Runs), "run")))
	return conclude(inv, m.verdictFlags, summary, m.Out)
}

// relabel matches findings against other known bugs than their runs had.
func relabel(store *corpus.Store, findings []corpus.Saved, known []*corpus.KnownBug) error {
	for _, f := range findings {
		match := slices.IndexFunc(known, func(bug *corpus.KnownBug) bool { return bug.Matches(f.Finding) })
		switch {
		case f.KnownBug != "" && slices.ContainsFunc(known, func(bug *corpus.KnownBug) bool { return bug.Name == f.KnownBug }):
			continue
		case match >= 0:
			f.KnownBug, f.KnownReport = known[match].Name, known[match].Report
		default:
			f.KnownBug, f.KnownReport = "", ""
		}
		if _, err := store.Save(f.Finding, report.Files(f.Finding)); err != nil {
			return err
		}
	}
	return nil
}

type reportCommand struct {
	Dir string `arg:"" help:"A results folder."`
}

func (*reportCommand) Help() string {
	return `Example:

  memfuzz report memfuzz-out`
}

func (r *reportCommand) Run(inv *invocation) error {
	results, err := corpus.Load(r.Dir)
	if err != nil {
		return err
	}
	for _, damage := range results.Damaged {
		inv.console.note(damage.Error())
	}
	if err := report.Write(r.Dir); err != nil {
		return err
	}
	_, err = fmt.Fprintln(inv.stdout, printable(filepath.Join(r.Dir, "index.html")))
	return err
}
