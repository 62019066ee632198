package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/report"
)

// triageTime leaves room under the ten seconds after which go test -fuzz kills a worker.
const triageTime = 5 * time.Second

// Finding is the error for a subject that failed.
type Finding struct {
	*corpus.Finding
	// Dir holds the exported files. If they could not be written it is empty, and SaveErr says why.
	Dir     string
	SaveErr error
}

func (f *Finding) Error() string {
	where := "the files are in " + f.Dir
	if f.SaveErr != nil {
		where = "the files could not be saved: " + f.SaveErr.Error()
	}
	if f.Reduction != "" {
		where = "the program is " + string(f.Reduction) + "; " + where
	}
	return fmt.Sprintf("%s: %s: %s\n\n%s\n%s", f.Subject.Name, f.Kind, f.Detail, f.Reduced, where)
}

// export reduces a failure, saves it, and returns it as a *Finding.
func export(ctx context.Context, s Subject, c ir.Case, failure *oracle.Failure) error {
	known, err := corpus.LoadKnown(os.Getenv("MEMFUZZ_KNOWN"))
	if err != nil {
		return err
	}
	triager := triage.New(triage.Options{Known: known})
	defer triager.Close()
	ctx, cancel := context.WithTimeout(ctx, triageTime)
	defer cancel()
	result, err := triager.Triage(ctx, inDetail(s), c, failure)
	if result.Finding == nil {
		return fmt.Errorf("%s: %w; %w\n\n%s", s.Name(), failure, cmp.Or(err, errors.New("it did not fail again")), c)
	}
	f := &Finding{Finding: result.Finding}
	f.Dir, f.SaveErr = save(result.Finding)
	return f
}

func save(f *corpus.Finding) (dir string, err error) {
	out, err := filepath.Abs(cmp.Or(os.Getenv("MEMFUZZ_OUT"), "memfuzz-out"))
	if err != nil {
		return "", err
	}
	// The workers of go test -fuzz share the folder, and each holds it only for a moment.
	store, err := corpus.Open(out)
	for tries := 0; errors.Is(err, corpus.ErrBusy) && tries < 20; tries++ {
		time.Sleep(50 * time.Millisecond)
		store, err = corpus.Open(out)
	}
	if err != nil {
		return "", err
	}
	defer store.Close()
	return store.Save(f, report.Files(f))
}
