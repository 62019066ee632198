package campaign

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/internal/fuzzbytes"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// witness passes every program, and counts how often it saw each.
type witness struct {
	triage.Subject
	log *programLog
}

type programLog struct {
	sync.Mutex
	seen map[string]int
	// limit makes the subject fail once that many programs were seen; 0 for never.
	limit int
}

func (w witness) Check(_ context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	w.log.Lock()
	defer w.log.Unlock()
	if w.log.limit > 0 && len(w.log.seen) >= w.log.limit {
		return nil, errors.New("out of order")
	}
	for _, c := range cases {
		w.log.seen[w.Target().Name+"\n"+c.String()]++
	}
	return make([]oracle.Verdict, len(cases)), nil
}

// witnessedCount is prime to the sizes of batches and shards, so that the last of each is partial.
const witnessedCount = 1003

func witnessed(log *programLog, jobs int, run corpus.Run) *Campaign {
	c := &Campaign{
		Plan: Plan{Seed: 9, Count: witnessedCount, Shard: run.Shard}, Jobs: jobs,
		Triager: triage.New(triage.Options{}), Recorder: NewRecorder(run, nil, nil),
	}
	for _, t := range target.BuiltIn()[:3] {
		c.Subjects = append(c.Subjects, witness{subject.InProcess(backend.BuiltIn(t)), log})
		c.Plan.Configs = append(c.Plan.Configs, gen.Config{Target: t, Inputs: 1})
	}
	return c
}

func mustRun(t *testing.T, c *Campaign) Summary {
	t.Helper()
	if err := c.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return c.Recorder.Summary()
}

func TestShardsJobsAndResumingCheckTheSamePrograms(t *testing.T) {
	const count = witnessedCount
	want := map[string]int{}
	plan := witnessed(nil, 1, corpus.Run{}).Plan
	for i := range uint64(count) {
		want[plan.configOf(i).Target.Name+"\n"+plan.Program(i).String()]++
	}

	sharded := &programLog{seen: map[string]int{}}
	for i := range 4 {
		if s := mustRun(t, witnessed(sharded, 1+i, corpus.Run{Shard: corpus.Shard{Index: i, Count: 4}})); s.Programs < count/5 {
			t.Errorf("shard %d has only %d programs", i, s.Programs)
		}
	}
	if !maps.Equal(sharded.seen, want) {
		t.Errorf("four shards check %d programs, and not those of one run", len(sharded.seen))
	}

	resumed := &programLog{seen: map[string]int{}, limit: 200}
	first := witnessed(resumed, 2, corpus.Run{})
	if s := mustRun(t, first); len(s.Errors) == 0 || s.Programs >= count {
		t.Fatalf("the subject's error was not recorded: %+v", s)
	}
	resumed.limit = 0
	if s := mustRun(t, witnessed(resumed, 2, first.Recorder.run)); s.Programs != count || !maps.Equal(resumed.seen, want) {
		t.Errorf("a resumed run counts %d programs, and checks %d", s.Programs, len(resumed.seen))
	}
}

func TestManyFailuresOfOneCauseAreOneFinding(t *testing.T) {
	machine := target.BuiltIn()[0]
	wrong := backend.IRPass("weaken-fences", machine, func(f *ir.Func) {
		for v := range f.Instrs() {
			if v.Op == ir.OpFence {
				v.Flags |= ir.SingleThread
			}
		}
	})
	store, err := corpus.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	announced := 0
	s := mustRun(t, &Campaign{
		Plan: Plan{Configs: []gen.Config{{Target: machine}}, Seed: 1, Count: 1000}, Subjects: []triage.Subject{subject.InProcess(wrong)}, Jobs: 2,
		Triager: triage.New(triage.Options{}), Recorder: NewRecorder(corpus.Run{ID: "test"}, store, func(corpus.Saved) { announced++ }),
	})
	if len(s.Findings) != 1 || announced != 1 || s.Findings[0].Hits < 10 {
		t.Fatalf("%d findings were announced, of %+v", announced, s.Findings)
	}
	if _, err := os.Stat(filepath.Join(s.Findings[0].Dir, "repro.ll")); err != nil {
		t.Error(err)
	}
}

func TestWhatGoFuzzGatheredCanBeMutated(t *testing.T) {
	dir, data := t.TempDir(), fuzzbytes.Seeds(1)[0]
	content := "go test fuzz v1\n[]byte(" + strconv.Quote(string(data)) + ")\n"
	if err := os.WriteFile(filepath.Join(dir, "0123456789abcdef"), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	config := gen.Config{Target: target.BuiltIn()[0], Inputs: 4}
	parents, err := LoadParents([]string{dir}, false, config, func(text string) { t.Error(text) })
	if err != nil || parents[0].String() != fuzzbytes.Decode(t, gen.Cases(config), data).String() {
		t.Fatalf("got %v, %v", parents, err)
	}
	plan := Plan{Configs: []gen.Config{config}, Parents: parents}
	mutant, family := plan.program(3, gen.WideMix{})
	if family != mutantFamily || mutant.Func.Name != "f3" || parents[0].Func.Name != "f" {
		t.Errorf("program 3 is %s, of the %s", mutant.Func.Name, family)
	}
}

func TestTheSubjectsThatHadNoBatchAreKnown(t *testing.T) {
	plan := &Plan{Configs: make([]gen.Config, 4), Variants: 1}
	s, err := newSchedule(plan, []string{"first", "second", "third", "variant"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	s.take(time.Second, 1)
	if left := s.neverReached(); !slices.Equal(left, []int{1, 2}) {
		t.Errorf("got %v", left)
	}
}
