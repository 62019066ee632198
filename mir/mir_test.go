package mir_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/target"
)

func named(t *testing.T, name string) target.Target {
	t.Helper()
	machine, err := target.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return machine
}

func translate(t *testing.T, machine, text string) *mir.Func {
	t.Helper()
	f, err := mir.Translate(irtest.Func(t, text), named(t, machine))
	if err == nil {
		err = mir.Verify(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func listing(t *testing.T, text string) *mir.Listing {
	t.Helper()
	file, err := mir.Split(text)
	if err != nil || len(file.Listings) != 1 {
		t.Fatalf("got %+v and %v for\n%s", file, err, text)
	}
	return file.Listings[0]
}

// document makes a listing of sections, such as "stack:", and a body. Both start with a line break.
func document(sections, body string) string {
	return "---\nname: f" + sections + "\nbody: |" + body + "\n...\n"
}

// lines returns those of f's body, without their indentation.
func lines(f *mir.Func) []string {
	_, body, _ := strings.Cut(f.String(), "body: |\n")
	return trimmedLines(strings.TrimSuffix(body, "...\n"))
}

func trimmedLines(text string) (trimmed []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		trimmed = append(trimmed, strings.TrimSpace(line))
	}
	return trimmed
}

func wantLines(t *testing.T, got []string, want string) {
	t.Helper()
	if diff := cmp.Diff(trimmedLines(want), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}
