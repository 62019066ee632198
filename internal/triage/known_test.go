package triage_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// knownBug returns a bug called "old".
func knownBug(t *testing.T, text string) []*corpus.KnownBug {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "old.ll"), []byte("; Kind: wrong-code\n"+text), 0o644); err != nil {
		t.Fatal(err)
	}
	known, err := corpus.LoadKnown(dir)
	if err != nil {
		t.Fatal(err)
	}
	return known
}

// anyVolatile is a bug whose shape fits every program with a volatile access.
func anyVolatile(t *testing.T, body string) []*corpus.KnownBug {
	return knownBug(t, "; Shape: volatile\n; Varies: any\ndefine void @own(ptr %p) {\n"+body+"\nret void\n}")
}

// watched is faulty, and calls a function with each batch first.
type watched struct {
	faulty
	see func([]ir.Case)
}

func (w *watched) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	w.see(cases)
	return w.faulty.Check(ctx, cases)
}

func TestKnownBugIsInForceOnlyWhileItsReproducerFails(t *testing.T) {
	for body, label := range map[string]string{"store volatile i8 1, ptr %p": "old", "%v = load volatile i8, ptr %p": ""} {
		replays := 0
		pass := &watched{see: func(cases []ir.Case) {
			if cases[0].Func.Name == "own" {
				replays++
			}
		}}
		triager := triage.New(triage.Options{Known: anyVolatile(t, body)})
		for _, found := range common(2) {
			r, err := triager.Triage(t.Context(), subject.InProcess(pass), found.Case, found.Failure)
			if err != nil || r.Finding.KnownBug != label || slices.Contains(r.Finding.Resembles, "old") != (label == "") {
				t.Errorf("%s: got %+v, error %v", body, r.Finding, err)
			}
		}
		if replays != 1 {
			t.Errorf("%s: replayed %d times", body, replays)
		}
	}
}

func TestUnfinishedReductionGivesNoKnownName(t *testing.T) {
	known, found := anyVolatile(t, "store volatile i8 1, ptr %p"), common(1)[0]
	f := triageOne(t.Context(), t, triage.Options{Known: known, NoReduce: true}, found).Finding
	if !f.IsNew() || f.Reduction != corpus.NotReduced {
		t.Errorf("without reduction: label %q, reduction %q", f.KnownBug, f.Reduction)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	batches := 0
	pass := &watched{see: func([]ir.Case) {
		if batches++; batches == 3 {
			cancel()
		}
	}}
	r, err := triage.New(triage.Options{Known: known}).Triage(ctx, subject.InProcess(pass), found.Case, found.Failure)
	if err != nil || !r.Finding.IsNew() || r.Finding.Reduction != corpus.PartlyReduced {
		t.Errorf("interrupted: got %+v, error %v", r.Finding, err)
	}
}

func TestInterruptedBatchGuessesNoKnownBug(t *testing.T) {
	triager := triage.New(triage.Options{Known: anyVolatile(t, "store volatile i8 1, ptr %p")})
	first := func(ctx context.Context, batch []triage.Failing) triage.Result {
		for r, err := range triager.Batch(ctx, subject.InProcess(new(faulty)), batch) {
			if err == nil {
				return r
			}
		}
		t.Fatal("no result")
		return triage.Result{}
	}
	if r := first(t.Context(), common(1)); r.Signature != "old" {
		t.Fatalf("got %+v", r)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	rare := failures(1, func(c ir.Case) bool { return has(c, rareBug) && has(c, commonBug) })
	if r := first(ctx, rare); r.Finding == nil || !r.Finding.IsNew() || !strings.Contains(r.Signature, "unreduced") {
		t.Errorf("got %+v", r)
	}
}

func TestPanicReachesTheCallerAndSpoilsNothing(t *testing.T) {
	triager, found := triage.New(triage.Options{}), common(1)
	batches := 0
	pass := &watched{see: func([]ir.Case) {
		if batches++; batches == 2 {
			panic("ours")
		}
	}}
	func() {
		defer func() {
			if got := recover(); got != "ours" {
				t.Errorf("recovered %v", got)
			}
		}()
		for r, err := range triager.Batch(t.Context(), subject.InProcess(pass), found) {
			t.Errorf("a triage that panicked gave %+v and %v", r, err)
		}
	}()
	if r, err := triager.Triage(t.Context(), subject.InProcess(pass), found[0].Case, found[0].Failure); err != nil || r.Repeat {
		t.Errorf("afterwards: got %+v, error %v", r, err)
	}
}
