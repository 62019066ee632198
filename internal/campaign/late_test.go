package campaign

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// slow passes every batch after a delay.
type slow struct {
	triage.Subject
	delay time.Duration
	notes *strings.Builder
}

func (s slow) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	select {
	case <-time.After(s.delay):
		return make([]oracle.Verdict, len(cases)), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s slow) Opened() subject.Options {
	return subject.Options{Notify: func(note string) { s.notes.WriteString(note) }}
}

func runForASecond(t *testing.T, delay time.Duration) (programs int, notes string) {
	t.Helper()
	machine := target.BuiltIn()[0]
	s := slow{subject.InProcess(backend.BuiltIn(machine)), delay, new(strings.Builder)}
	synctest.Test(t, func(t *testing.T) {
		programs = mustRun(t, &Campaign{
			Plan: Plan{Configs: []gen.Config{{Target: machine}}}, Subjects: []triage.Subject{s}, Time: time.Second, Jobs: 1,
			Triager: triage.New(triage.Options{}), Recorder: NewRecorder(corpus.Run{}, nil, nil),
		}).Programs
	})
	return programs, s.notes.String()
}

func TestALateBatchHasTimeToShowAHang(t *testing.T) {
	if programs, notes := runForASecond(t, 25*time.Second); programs == 0 || notes != "" {
		t.Errorf("%d programs are counted, with the notes %q", programs, notes)
	}
}

func TestAnAbandonedBatchIsMentioned(t *testing.T) {
	if programs, notes := runForASecond(t, time.Hour); programs != 0 || !strings.Contains(notes, "64 programs are not counted") {
		t.Errorf("%d programs are counted, with the notes %q", programs, notes)
	}
}
