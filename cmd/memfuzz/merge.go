package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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
	load := m.knownBugs
	if len(m.Known) == 0 {
		load = m.acceptedBugs // the runs have gone through the embedded ones, and with a compiler at hand
	}
	known, err := load()
	if err != nil {
		return err
	}
	// A wrong name must not leave an empty folder, which would pass for results.
	for _, dir := range m.Dirs {
		if _, err := corpus.Load(dir); err != nil {
			return err
		}
	}
	results, err := m.merge(known)
	if err != nil {
		return err
	}
	isOfAMerge := func(r *corpus.Run) bool { return r.End == corpus.ShardsMissing }
	runs := slices.DeleteFunc(slices.Clone(results.Runs), isOfAMerge)
	announce(inv, m.JSON, fmt.Sprintf("%s holds %s", m.Out, plural(len(runs), "run")))
	summary := summaryOf(results, runs)
	defer printGate(inv, m.JSON, summary)
	return conclude(inv, m.verdictFlags, summary, m.Out, m.Strict)
}

func (m *mergeCommand) merge(known []*corpus.KnownBug) (*corpus.Results, error) {
	store, err := corpus.Open(m.Out)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	if err := store.RemoveRun(mergeStartID); err != nil {
		return nil, err
	}
	results, err := store.Merge(m.Dirs...)
	if err != nil {
		return nil, err
	}
	for _, f := range results.Findings {
		if len(f.SeenOn()) > 1 { // its report.md may name only those of one folder
			if _, err := store.Save(f.Finding, report.Files(f.Finding)); err != nil {
				return nil, err
			}
		}
	}
	// Without --known, the labels that the runs gave still stand.
	isLabelled := func(f corpus.Saved) bool { return f.KnownBug != "" && len(m.Known) == 0 }
	if len(m.Known)+len(m.Accept) > 0 {
		if err := relabel(store, slices.DeleteFunc(slices.Clone(results.Findings), isLabelled), known); err != nil {
			return nil, err
		}
	}
	if err := store.RecordMissingShards(); err != nil {
		return nil, err
	}
	return results, report.Write(m.Out)
}

func summaryOf(results *corpus.Results, runs []*corpus.Run) campaign.Summary {
	s := campaign.Summary{
		Tally: results.Total(), Findings: results.Findings, Gaps: results.Gaps(), Incomplete: results.MissingShards(),
	}
	for _, run := range runs {
		s.Elapsed += time.Duration(run.Seconds * float64(time.Second))
		s.Counts, s.Errors = append(s.Counts, run.Counts...), append(s.Errors, run.Errors...)
		for _, reason := range run.Incomplete() {
			s.Incomplete = append(s.Incomplete, cmp.Or(run.Title, strings.Join(run.Command, " "), run.ID)+": "+reason)
		}
	}
	for _, damage := range results.Damaged {
		s.Errors = append(s.Errors, damage.Error())
	}
	if len(results.Damaged) > 0 {
		s.Incomplete = append(s.Incomplete, "some of the results cannot be read")
	}
	return s
}

// relabel matches findings against other known bugs than their runs had.
func relabel(store *corpus.Store, findings []corpus.Saved, known []*corpus.KnownBug) error {
	for _, f := range findings {
		match := slices.IndexFunc(known, func(bug *corpus.KnownBug) bool { return bug.Matches(f.Finding) })
		switch {
		case f.KnownBug != "" && slices.ContainsFunc(known, func(bug *corpus.KnownBug) bool { return bug.Name == f.KnownBug }):
			continue
		case match >= 0:
			f.KnownBug, f.KnownReport = known[match].Root().Name, known[match].Root().Report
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
