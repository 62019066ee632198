package campaign

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/triage"
)

func TestARegressionSurvivesTheEndOfItsTriage(t *testing.T) {
	sound, blaming := llvmtest.Toolchain(t, 22), filepath.Join(t.TempDir(), "blaming")
	// Blame begins by trying the other selector.
	patched := llvmtest.StandIn(t, `case "$*" in *-global-isel-abort*) touch '`+blaming+`'; sleep 60;; esac
[ -f "$module" ] && sed -i 's/store i32 [^,]*,/store i32 99,/' "$module"
exec "$LLC" "$@"`)
	s, err := llc.Tool.Open(t.Context(), subject.Options{
		Program: patched, HelperLLC: sound, Flags: []string{"-mtriple=x86_64-linux-gnu"},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(blaming); err == nil {
				interrupt()
			}
		}
	}()
	c := Campaign{
		Plan:     Plan{Configs: []gen.Config{{Target: s.Target(), Inputs: 4, Families: []gen.Family{gen.Chains}}}, Seed: 1, Count: 32},
		Subjects: []triage.Subject{s}, Jobs: 1,
		Triager: triage.New(triage.Options{Baseline: sound}), Recorder: NewRecorder(corpus.Run{}, nil, nil),
	}
	defer c.Triager.Close()
	if err := c.Run(ctx); err != nil || ctx.Err() == nil {
		t.Fatalf("the run was not interrupted; error %v", err)
	}
	if findings := c.Recorder.Summary().Findings; len(findings) != 1 || !findings[0].IsNew() {
		t.Errorf("got %+v", findings)
	}
}
