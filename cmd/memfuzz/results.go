package main

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/report"
)

// verdictFlags say how findings are judged and printed.
type verdictFlags struct {
	Known      string `placeholder:"DIR" group:"Findings" help:"A folder of known bugs to use in place of the embedded one."`
	AllowKnown bool   `group:"Findings" help:"Known bugs do not affect the exit status."`
	JSON       bool   `name:"json" group:"Findings" help:"Print the summary as JSON on standard output, and nothing else there."`
}

// findingFlags say what is done with a failure.
type findingFlags struct {
	Baseline string `placeholder:"PATH" group:"LLVM" help:"A second llc, such as the build before a patch. What fails there too is labelled pre-existing and does not affect the exit status."`
	NoReduce bool   `group:"Findings" help:"Save findings as they are."`
	Jobs     int    `default:"${cores}" placeholder:"N" help:"How many batches are checked at once; by default one for each core."`
	verdictFlags
}

// session is the triage and the record of one run of run, check or reduce.
type session struct {
	inv      *invocation
	flags    findingFlags
	out      string
	store    *corpus.Store // nil if nothing is written
	triager  *triage.Triager
	recorder *campaign.Recorder
}

// openSession takes the results folder, if out names one.
func openSession(inv *invocation, flags findingFlags, out string) (s *session, err error) {
	known, err := corpus.LoadKnown(flags.Known)
	if err != nil {
		return nil, err
	}
	s = &session{inv: inv, flags: flags, out: out}
	if out != "" {
		if s.store, err = corpus.Open(out); err != nil {
			return nil, err
		}
	}
	s.triager = triage.New(triage.Options{Known: known, Baseline: flags.Baseline, NoReduce: flags.NoReduce})
	return s, nil
}

func newRun(inv *invocation, seed uint64) corpus.Run {
	now := time.Now().UTC().Truncate(time.Millisecond)
	id := now.Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	return corpus.Run{ID: id, Command: append([]string{"memfuzz"}, inv.args...), Seed: seed, Started: now}
}

func (s *session) notice(text string) {
	s.recorder.Notice(text)
	s.inv.console.note(text)
}

func (s *session) close() {
	s.triager.Close()
	if s.store != nil {
		s.store.Close()
	}
}

// finish saves the run with its report, prints the summary, and returns the exit status.
func (s *session) finish() error {
	err := s.recorder.Save()
	if err == nil && s.store != nil {
		err = report.Write(s.out)
	}
	page := s.out
	if err != nil {
		s.recorder.Fail(err)
		page = ""
	}
	return conclude(s.inv, s.flags.verdictFlags, s.recorder.Summary(), page)
}
