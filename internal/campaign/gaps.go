package campaign

import (
	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/triage"
)

// GapsOf returns the kinds of check that cannot be made on a subject.
func GapsOf(s triage.Subject) (gaps []corpus.Gap) {
	if s.Target().NotRun != "" {
		return []corpus.Gap{{Kind: corpus.NoCodeRan, Target: configurationOf(s)}}
	}
	if tracer, ok := s.(interface{ Traces() bool }); ok && !tracer.Traces() {
		gaps = append(gaps, corpus.Gap{Kind: corpus.ValuesOnly, Target: configurationOf(s)})
	}
	return gaps
}
