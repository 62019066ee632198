package main

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/campaign"
	"github.com/memfuzz/memfuzz/internal/triage"
)

// verdictFlags say how findings are judged and printed.
type verdictFlags struct {
	Known      []string `placeholder:"DIR" sep:"none" group:"Findings" help:"A folder of known bugs to use in place of the embedded one; if it is repeated, all of them."`
	AllowKnown bool     `group:"Findings" help:"Known bugs do not affect the exit status."`
	JSON       bool     `name:"json" group:"Findings" help:"Print the summary as JSON on standard output, and nothing else there."`
	strictFlag
}

type strictFlag struct {
	Strict bool `help:"Exit with 2 if a kind of check cannot be made on this machine, or a merge is incomplete."`
}

// knownBugs returns those of all the folders given, or else the embedded ones.
func (f verdictFlags) knownBugs() (known []*corpus.KnownBug, err error) {
	if len(f.Known) == 0 {
		return corpus.EmbeddedKnown()
	}
	for i, dir := range f.Known {
		if slices.Contains(f.Known[:i], dir) {
			continue
		}
		bugs, err := corpus.LoadKnown(dir)
		if err != nil {
			return nil, err
		}
		known = append(known, bugs...)
	}
	return known, nil
}

// findingFlags say what is done with a failure.
type findingFlags struct {
	Baseline string `placeholder:"PATH" group:"LLVM" help:"A second llc or opt, such as the build before a patch. What fails there too is labelled pre-existing and does not affect the exit status."`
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
	known, err := flags.knownBugs()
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

// idTime is the layout of the time with which the ID of a run begins.
const idTime = "20060102-150405-"

func newRun(inv *invocation, seed uint64) corpus.Run {
	now := time.Now().UTC().Truncate(time.Millisecond)
	id := now.Format(idTime) + strings.ToLower(rand.Text()[:6])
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
// If mustComplete is set, a run that is incomplete is an error.
func (s *session) finish(mustComplete bool) error {
	page := s.out
	if err := s.recorder.Save(); err != nil {
		s.recorder.Fail(err)
		page = ""
	}
	return conclude(s.inv, s.flags.verdictFlags, s.recorder.Summary(), page, mustComplete)
}
