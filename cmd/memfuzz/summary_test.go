package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/campaign"
)

func TestSummariesShowWhatWasDoneInPart(t *testing.T) {
	s := campaign.Summary{
		Tally:    corpus.Tally{Programs: 5, Checked: 5, Partial: 2, Unchecked: map[string]int{"lost trace": 2}},
		Findings: []corpus.Saved{{Finding: &corpus.Finding{Reduction: corpus.PartlyReduced}, Hits: 1}},
	}
	var text strings.Builder
	printSummary(&text, s, "")
	if err := json.NewEncoder(&text).Encode(summaryJSON(s)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"checked only in part: 2 programs\n       2  lost trace", ", half-reduced, 1 hit",
		`"partly_checked":2,"unchecked":{"lost trace":2}`, `"reduction":"half-reduced"`,
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &text)
		}
	}
}
