package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/report"
)

// giveVerdict writes a folder's reports, says what needs attention, and returns the night's exit status.
func giveVerdict(args []string, w io.Writer) (status int, err error) {
	flags := flag.NewFlagSet("verdict", flag.ExitOnError)
	out := flags.String("out", "", "the results `folder`")
	merged := flags.Bool("merged", false, "the folder should hold every shard")
	if err := flags.Parse(args); err != nil {
		return statusError, err
	}
	if *merged {
		if err := recordMissingShards(*out); err != nil {
			return statusError, err
		}
	}
	results, err := corpus.Load(*out)
	if err != nil {
		return statusError, err
	}
	fmt.Fprintln(w)
	if listErrors(w, results) > 0 {
		status = statusError
	}
	newFindings := 0
	for _, f := range results.Findings {
		if f.IsNew() {
			fmt.Fprintf(w, "NEW: %s on %s: %s\n     %s\n", f.Kind, f.Subject.Target, f.Detail, f.Dir)
			status = statusFindings
			newFindings++
		}
	}
	if err := report.Write(*out); err != nil {
		return statusError, err
	}
	fmt.Fprintf(w, "programs checked: %d; new findings: %d; known: %d; report: %s\n",
		results.Total().Checked, newFindings, len(results.Findings)-newFindings, filepath.Join(*out, "index.html"))
	return status, nil
}

// listErrors prints the notices too, but counts only errors and what is incomplete.
func listErrors(w io.Writer, results *corpus.Results) int {
	n := len(results.Damaged)
	for _, run := range results.Runs {
		name := cmp.Or(run.Title, "memfuzz")
		if len(run.Errors) == 0 {
			for _, reason := range run.Incomplete() {
				fmt.Fprintf(w, "ERROR: %s: incomplete: %s\n", name, reason)
				n++
			}
		}
		if run.End == corpus.ShardsMissing {
			continue // its notices are those reasons
		}
		for _, notice := range run.Notices {
			fmt.Fprintf(w, "note: %s: %s\n", name, notice)
		}
		for _, text := range run.Errors {
			firstLine, _, _ := strings.Cut(text, "\n")
			fmt.Fprintf(w, "ERROR: %s: %s\n", name, firstLine)
			n++
		}
	}
	for _, sentence := range corpus.DescribeGaps(results.Gaps()) {
		fmt.Fprintln(w, "ERROR:", sentence)
		n++
	}
	for _, err := range results.Damaged {
		fmt.Fprintln(w, "ERROR:", err)
	}
	return n
}

// recordMissingShards records each shard that the others speak of but that left no record.
func recordMissingShards(dir string) error {
	store, err := corpus.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(store.RecordMissingShards(), store.Close())
}
