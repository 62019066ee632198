package main

import (
	"errors"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/cmdline"
	"github.com/memfuzz/memfuzz/report"
)

const (
	defaultOut = "memfuzz-out"
	// mergeStartID is not campaign.StartID, since a merge keeps that record of each folder that it takes.
	mergeStartID = "start of a merge"
)

// recordStart leaves a record in the results folder that a command is about to add to, which says that
// the command did not start, and why if that is known. The command removes it once it has begun.
// Without it, the folder's reports would pass off an earlier run's verdict as this one's.
//
// It does nothing where there are no results yet, or while another run has the folder.
func recordStart(inv *invocation, cause error) error {
	dir, id := resultsFolder(inv.args)
	if dir == "" || !corpus.IsResults(dir) {
		return nil
	}
	store, err := corpus.Open(dir)
	if errors.Is(err, corpus.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer store.Close()
	run := newRun(inv, 0)
	run.ID, run.End = id, corpus.NotStarted
	if cause != nil {
		run.Errors = []string{cause.Error()}
	}
	if err := store.SaveRun(&run); err != nil {
		return err
	}
	return report.Write(dir)
}

// resultsFolder returns the folder that a command line writes to, if any, even if the line has a mistake.
func resultsFolder(args []string) (dir, startID string) {
	if len(args) == 0 {
		return "", ""
	}
	out := cmdline.Last(args, "--out")
	switch args[0] {
	case "run", "reduce":
		if given, _ := cmdline.Cut(args, "--out"); len(given) == 0 {
			out = defaultOut
		}
		return out, campaign.StartID
	case "check":
		return out, campaign.StartID
	case "merge":
		return out, mergeStartID
	}
	return "", ""
}
