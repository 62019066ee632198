package tracer

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

type ones struct{}

func (ones) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte{1}, len(p))), nil }

// The calls together pass 128 MiB.
func TestALongTraceCostsOnlyItsOwnCall(t *testing.T) {
	lengths := []int{2, MaxAccesses, MaxAccesses + 1, MaxAccesses, 0, 3}
	var parts []io.Reader
	for _, n := range lengths {
		parts = append(parts, io.LimitReader(ones{}, int64(n*recordSize)), bytes.NewReader(make([]byte, recordSize)))
	}
	r := NewReader(io.MultiReader(append(parts, io.LimitReader(ones{}, recordSize+5))...))
	for _, n := range lengths {
		records, err := r.Next()
		if n > MaxAccesses && !errors.Is(err, ErrTooLong) || n <= MaxAccesses && (err != nil || len(records) != n*recordSize) {
			t.Errorf("for %d accesses, got %d bytes and %v", n, len(records), err)
		}
	}
	if _, err := r.Next(); !errors.Is(err, ErrCutShort) {
		t.Errorf("at the end, got %v", err)
	}
}
