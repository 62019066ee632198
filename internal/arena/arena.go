// Package arena hands out slices from a buffer that is used again. A campaign builds millions of
// short-lived programs, and fresh memory for each costs more in cache misses and collection than the work on it.
package arena

// Of is an arena of T. The zero Of is empty and ready to use.
type Of[T any] struct {
	buffer []T // zero from used on
	used   int
}

const (
	leastBuffer = 16
	// mostKept stops one huge program from holding its memory for the rest of a run.
	mostKept = 1 << 14
)

// Take returns n zero elements. Appending to them does not touch others.
func (a *Of[T]) Take(n int) []T {
	if n > len(a.buffer)-a.used {
		a.buffer, a.used = make([]T, max(n, leastBuffer, min(2*len(a.buffer), mostKept))), 0
	}
	a.used += n
	return a.buffer[a.used-n : a.used : a.used]
}

// New returns one zero element.
func (a *Of[T]) New() *T { return &a.Take(1)[0] }

// Undo takes back the last n elements, which must come from the latest Take.
func (a *Of[T]) Undo(n int) {
	clear(a.buffer[a.used-n : a.used])
	a.used -= n
}

// Reset takes back everything. Nothing that was taken may be used afterwards.
func (a *Of[T]) Reset() {
	if a.Undo(a.used); len(a.buffer) > mostKept {
		a.buffer = nil
	}
}

// Copy returns a copy of s, or nil if s is nil.
func (a *Of[T]) Copy(s []T) []T {
	if s == nil {
		return nil
	}
	return append(a.Take(len(s))[:0], s...)
}
