package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/corpus"
)

func TestOnlyWhatIsNotAllowedIsMarked(t *testing.T) {
	one, two, undef, poison := cell{value: 1}, cell{value: 2}, cell{unknown: 0xff}, cell{value: 0xff, unknown: 0xff}
	lowUndef := cell{value: 0x10, unknown: 0x0f}
	for _, test := range []struct {
		want, seen cell
		allowed    bool
	}{
		{one, one, true}, {one, two, false}, {cell{}, undef, false}, {undef, two, true}, {undef, undef, true}, {undef, poison, false},
		{poison, undef, true}, {poison, one, true}, {lowUndef, cell{value: 0x1c}, true}, {lowUndef, cell{value: 0x2c}, false},
	} {
		if test.want.allows(test.seen) != test.allowed {
			t.Errorf("%#v allows %#v: want %t", test.want, test.seen, test.allowed)
		}
	}
}

func TestTracesAreAligned(t *testing.T) {
	trace := func(letters string) (accesses []corpus.Access) {
		for _, letter := range letters {
			accesses = append(accesses, corpus.Access{Text: string(letter)})
		}
		return accesses
	}
	for _, test := range []struct{ want, seen, rows string }{
		{"abc", "abc", "a=a b=b c=c"},
		{"abc", "axc", "a=a b!x c=c"},
		{"abc", "ac", "a=a b! c=c"},
		{"ab", "axyb", "a=a !x !y b=b"},
		{"ab", "ba", "a! b=b !a"},
		{"", "a", "!a"},
	} {
		var rows []string
		for _, row := range alignTraces(trace(test.want), trace(test.seen), func(a, b corpus.Access) bool { return a == b }) {
			rows = append(rows, row.Expected+map[bool]string{true: "!", false: "="}[row.Differs]+row.Observed)
		}
		if diff := cmp.Diff(test.rows, strings.Join(rows, " ")); diff != "" {
			t.Errorf("%q against %q:\n%s", test.want, test.seen, diff)
		}
	}
}
