package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/ir"
)

// cell is one byte, with its unknown bits as in corpus.Data.
type cell struct {
	value, unknown byte
	Wrong          bool // expected and observed disagree here
	Untouched      bool // it still has its initial value
}

func cellAt(d corpus.Data, i int) cell { return cell{value: d.Bytes[i], unknown: d.UnknownAt(i)} }

// String spells c in hexadecimal, with ? for a digit that is not fully defined.
func (c cell) String() string {
	digits := fmt.Appendf(nil, "%02x", c.value)
	if c.unknown&0xf0 != 0 {
		digits[0] = '?'
	}
	if c.unknown&0x0f != 0 {
		digits[1] = '?'
	}
	return string(digits)
}

// allows reports whether seen may stand where c is expected: poison allows anything, and undef anything but poison.
func (c cell) allows(seen cell) bool {
	poison := func(c cell) byte { return c.value & c.unknown }
	return (c.value^seen.value|seen.unknown)&^c.unknown == 0 && poison(seen)&^poison(c) == 0
}

// compareBytes lays the bytes [from, to) of two values side by side. There are no observed cells where seen is too short.
func compareBytes(want, seen corpus.Data, from, to int) (expected, observed []cell) {
	for i := from; i < to; i++ {
		w := cellAt(want, i)
		if to <= len(seen.Bytes) {
			s := cellAt(seen, i)
			w.Wrong = !w.allows(s)
			s.Wrong = w.Wrong
			observed = append(observed, s)
		}
		expected = append(expected, w)
	}
	return expected, observed
}

func anyWrong(cells []cell) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return c.Wrong })
}

func spell(cells []cell, separator string) string {
	texts := make([]string, len(cells))
	for i, c := range cells {
		texts[i] = c.String()
	}
	return strings.Join(texts, separator)
}

// resultRow is one word of the returned value, the most significant byte first.
type resultRow struct {
	Name               string
	Expected, Observed []cell
}

func (r resultRow) Wrong() bool { return anyWrong(r.Expected) }

func compareResults(expected, observed *corpus.Outcome) []resultRow {
	var rows []resultRow
	for i, want := range expected.Result {
		var seen corpus.Data
		if observed != nil && i < len(observed.Result) {
			seen = observed.Result[i]
		}
		row := resultRow{Name: "result"}
		if len(expected.Result) > 1 {
			row.Name = fmt.Sprintf("result[%d]", i)
		}
		row.Expected, row.Observed = compareBytes(want, seen, min(leadingZeros(want), leadingZeros(seen)), len(want.Bytes))
		rows = append(rows, row)
	}
	return rows
}

// leadingZeros counts the bytes of a word that can be left out of its spelling.
func leadingZeros(word corpus.Data) int {
	const wordSize = 16
	if len(word.Bytes) == 0 {
		return wordSize
	}
	n := 0
	for n < len(word.Bytes)-1 && word.Bytes[n]|word.UnknownAt(n) == 0 {
		n++
	}
	return n
}

const bytesPerRow = 16

// memoryRow is a stretch of one object. Before is empty for a global, and Observed if the run did not end.
type memoryRow struct {
	object                     int // in Outcome.Memory
	offset                     int
	Name                       string
	Before, Expected, Observed []cell
}

func (r memoryRow) Wrong() bool { return anyWrong(r.Expected) }

// memoryGrid holds the rows of memory that are wrong or, if none is, those that the program changes.
type memoryGrid struct {
	Rows    []memoryRow
	Omitted int // rows beyond those that a reader needs
}

func compareMemory(in ir.Input, expected, observed *corpus.Outcome) memoryGrid {
	const maxRows = 8
	var wrong, changed []memoryRow
	for i, want := range expected.Memory {
		var before, seen corpus.Data
		if i < len(in.Objects) {
			before.Bytes = in.Objects[i]
		}
		if observed != nil && i < len(observed.Memory) {
			seen = observed.Memory[i].Data
		}
		for offset := 0; offset < len(want.Bytes); offset += bytesPerRow {
			row := memoryRow{object: i, offset: offset, Name: fmt.Sprintf("%s+%d", want.Name, offset)}
			end := min(offset+bytesPerRow, len(want.Bytes))
			row.Expected, row.Observed = compareBytes(want.Data, seen, offset, end)
			if row.setBefore(before, end); row.Wrong() {
				wrong = append(wrong, row)
			} else if slices.ContainsFunc(row.Expected, func(c cell) bool { return !c.Untouched }) {
				changed = append(changed, row)
			}
		}
	}
	rows := wrong
	if len(rows) == 0 {
		rows = changed
	}
	return memoryGrid{rows[:min(len(rows), maxRows)], max(0, len(rows)-maxRows)}
}

func (r *memoryRow) setBefore(before corpus.Data, end int) {
	if end > len(before.Bytes) {
		return
	}
	for i, b := range before.Bytes[r.offset:end] {
		r.Before = append(r.Before, cell{value: b, Untouched: true})
		r.Expected[i].Untouched = r.Expected[i].value == b && r.Expected[i].unknown == 0
		if r.Observed != nil {
			r.Observed[i].Untouched = r.Observed[i].value == b && r.Observed[i].unknown == 0
		}
	}
}

// Values lays the wrong results and bytes out as plain text.
func (e *exhibit) Values() string {
	var text strings.Builder
	line := func(name, label string, cells []cell, separator string) {
		if len(cells) > 0 {
			fmt.Fprintf(&text, "%-10s %-8s  %s\n", oneLine(name), label, spell(cells, separator))
		}
	}
	for _, row := range e.Results {
		if row.Wrong() {
			line(row.Name, "expected", row.Expected, "")
			line("", "observed", row.Observed, "")
		}
	}
	for _, row := range e.Memory.Rows {
		if !row.Wrong() {
			continue
		}
		line(row.Name, "expected", row.Expected, " ")
		line("", "observed", row.Observed, " ")
		marks := ""
		for _, c := range row.Expected {
			if c.Wrong {
				marks += "^^ "
			} else {
				marks += "   "
			}
		}
		fmt.Fprintf(&text, "%21s%s\n", "", strings.TrimRight(marks, " "))
	}
	return text.String()
}
