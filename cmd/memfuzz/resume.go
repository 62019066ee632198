package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/cmdline"
)

// resume goes on with the latest run in --out: its command, with the flags of this one added.
func (r *runCommand) resume(inv *invocation) error {
	saved, err := latestRun(r.Out, inv.console.note)
	if err != nil {
		return err
	}
	savedFlags, savedToolArgs := cmdline.Split(saved.Command[2:])
	flags, _ := cmdline.Split(inv.args[1:])
	if len(r.Known) > 0 { // these take the place of the run's, which may have moved
		_, savedFlags = cmdline.Cut(savedFlags, "--known")
	}
	flags = slices.Concat(savedFlags, flags)
	if r.Time > 0 {
		spent := time.Duration(saved.Seconds * float64(time.Second)).Round(time.Millisecond)
		flags = append(flags, "--time="+(spent+r.Time).String())
	}
	before, merged := runCommand{}, runCommand{resumed: saved}
	for command, args := range map[*runCommand][]string{&before: savedFlags, &merged: flags} {
		if _, err := kong.Must(command, variables()).Parse(args); err != nil {
			return fmt.Errorf("the command of the run in %s cannot be read: %w", r.Out, err)
		}
	}
	if !merged.hasProgramsOf(&before, saved.Seed) || len(inv.toolArgs) > 0 && !slices.Equal(inv.toolArgs, savedToolArgs) {
		return fmt.Errorf("these flags choose other programs than the run in %s has; give --resume alone, or leave it out to start another run", r.Out)
	}
	merged.Out, merged.JSON, merged.Mutate = r.Out, r.JSON, before.Mutate
	inv.args, inv.toolArgs = slices.Concat([]string{"run"}, flags), savedToolArgs
	if len(savedToolArgs) > 0 {
		inv.args = slices.Concat(inv.args, []string{"--"}, savedToolArgs)
	}
	return merged.Run(inv)
}

// latestRun refuses to take an earlier run for one whose record is damaged. Other damage it notes.
func latestRun(out string, note func(string)) (*corpus.Run, error) {
	results, err := corpus.Load(out)
	if err != nil {
		return nil, fmt.Errorf("there is no run to resume: %w", err)
	}
	var latest *corpus.Run
	for _, run := range results.Runs {
		if run.IsCampaign() && run.End != corpus.NotStarted {
			latest = run
		}
	}
	for _, damage := range results.Damaged {
		// IDs, and so the names of the records, begin with the starting time.
		record, isRun := errors.AsType[*corpus.DamagedRunError](damage)
		if isRun && (latest == nil || filepath.Base(record.Path) >= latest.ID[:min(len(latest.ID), len(idTime))]) {
			return nil, fmt.Errorf("the latest run may be one that cannot be resumed: %w", damage)
		}
		note(damage.Error())
	}
	if latest == nil {
		return nil, fmt.Errorf("%s holds no run to resume; leave out --resume to start one", out)
	}
	return latest, nil
}

// hasProgramsOf reports whether r, which has all the flags of before and more, checks the same programs.
func (r *runCommand) hasProgramsOf(before *runCommand, seed uint64) bool {
	addsNothing := func(more, list []string) bool {
		return !slices.ContainsFunc(more, func(item string) bool { return !slices.Contains(list, item) })
	}
	return (r.Seed == nil || *r.Seed == seed) && r.Shard == before.Shard &&
		r.LLC == before.LLC && r.Opt == before.Opt && r.Passes == before.Passes &&
		r.HelperLLC == before.HelperLLC && r.Baseline == before.Baseline &&
		r.Count == before.Count && r.MutateCorpus == before.MutateCorpus && addsNothing(r.Mutate, before.Mutate) &&
		addsNothing(r.Only, before.Only) && addsNothing(r.Target, before.Target)
}
