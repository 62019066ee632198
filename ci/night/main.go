// Command night keeps the books of ci/nightly.sh in a results folder, so that the parts of a night
// are merged and reported as runs are.
//
//	night part -out DIR -shard I/N -title TITLE [flags] -- COMMAND...
//	night verdict -out DIR [-merged]
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/report"
)

// The exit statuses are memfuzz's.
const (
	statusClean = iota
	statusFindings
	statusError
)

func main() {
	status, err := statusClean, errors.New("usage: night part|verdict FLAGS")
	switch args := os.Args[1:]; {
	case len(args) == 0:
	case args[0] == "part":
		err = runPart(context.Background(), args[1:], os.Stderr)
	case args[0] == "verdict":
		status, err = giveVerdict(args[1:], os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "night:", err)
		status = statusError
	}
	os.Exit(status)
}

// record saves a run and brings the reports up to date, so that they are right if the night is killed.
// It holds the folder's lock only for a moment, since a part may want it.
func record(dir string, run *corpus.Run) error {
	store, err := corpus.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(store.SaveRun(run), report.Write(dir), store.Close())
}
