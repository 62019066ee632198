package report

import (
	"fmt"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
)

// traceRow is an access of the original, one of the compiled program, or a matching pair.
type traceRow struct {
	Expected, Observed string
	Differs            bool
}

// compareTraces lines the two traces up. There is nothing to compare if the compiled program was not traced.
func (e *exhibit) compareTraces() []traceRow {
	const maxAccesses = 100
	if e.Observed == nil || len(e.Observed.Trace) == 0 && !e.isAboutAccesses() {
		return nil
	}
	want, seen := e.Expected.Trace, e.Observed.Trace
	rows := alignTraces(want[:min(len(want), maxAccesses)], seen[:min(len(seen), maxAccesses)], e.sameAccess)
	if len(want) > maxAccesses || len(seen) > maxAccesses {
		const more = "... (finding.json has the rest)"
		rows = append(rows, traceRow{Expected: more, Observed: more})
	}
	return rows
}

func (e *exhibit) sameAccess(a, b corpus.Access) bool {
	// The trace of machine code does not say what is volatile or ordered.
	sameFlags := e.Subject.Class.MakesMachineCode() || a.Volatile == b.Volatile && a.Ordering == b.Ordering
	return a.Address == b.Address && a.Size == b.Size && a.Read == b.Read && a.Write == b.Write && sameFlags
}

// alignTraces pairs a longest common subsequence, and sets the accesses between its members side by side.
func alignTraces(want, seen []corpus.Access, same func(a, b corpus.Access) bool) []traceRow {
	// common[i][j] is the length of that subsequence for want[i:] and seen[j:].
	common := make([][]int, len(want)+1)
	for i := len(want); i >= 0; i-- {
		common[i] = make([]int, len(seen)+1)
		for j := len(seen) - 1; j >= 0 && i < len(want); j-- {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if same(want[i], seen[j]) {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	var rows []traceRow
	for i, j := 0, 0; i < len(want) || j < len(seen); {
		both := i < len(want) && j < len(seen)
		switch {
		case both && (same(want[i], seen[j]) || common[i+1][j+1] == common[i][j]):
			rows = append(rows, traceRow{want[i].Text, seen[j].Text, !same(want[i], seen[j])})
			i, j = i+1, j+1
		case i < len(want) && common[i+1][j] == common[i][j]:
			rows = append(rows, traceRow{Expected: want[i].Text, Differs: true})
			i++
		default:
			rows = append(rows, traceRow{Observed: seen[j].Text, Differs: true})
			j++
		}
	}
	return rows
}

// Accesses lays the traces out as plain text, if they are what is wrong.
func (e *exhibit) Accesses() string {
	if len(e.Trace) == 0 || !e.isAboutAccesses() {
		return ""
	}
	rows := append([]traceRow{{Expected: "expected", Observed: "observed"}}, e.Trace...)
	width := 0
	for _, row := range rows {
		width = max(width, len(oneLine(row.Expected)))
	}
	var text strings.Builder
	for _, row := range rows {
		mark := " "
		if row.Differs {
			mark = "!"
		}
		line := fmt.Sprintf("%s %-*s   %s", mark, width, oneLine(row.Expected), oneLine(row.Observed))
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}
