package campaign

import (
	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/triage"
)

// GapsOf returns the kinds of check that cannot be made on a subject.
func GapsOf(s triage.Subject) (gaps []corpus.Gap) {
	for _, kind := range s.Gaps() {
		gaps = append(gaps, corpus.Gap{Kind: kind, Target: configurationOf(s)})
	}
	return gaps
}
