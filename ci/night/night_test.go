//go:build unix

package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/oracle"
)

func TestVerdict(t *testing.T) {
	fresh := &corpus.Finding{Signature: "s", Kind: oracle.Crash, Detail: "cannot select", Reduced: "x"}
	known := *fresh
	known.KnownBug = "old"
	for _, test := range []struct {
		name    string
		part    []string
		finding *corpus.Finding
		status  int
		says    string
	}{
		{"clean", []string{"true"}, nil, statusClean, "new findings: 0; known: 0"},
		{"known bug", []string{"true"}, &known, statusClean, "new findings: 0; known: 1"},
		{"new finding outranks an error", []string{"false"}, fresh, statusFindings, "cannot select"},
		{"part fails", []string{"false"}, nil, statusError, "ERROR: T: exit status 1"},
		{"part is missing", []string{"-allow=1", "./no-such-program"}, nil, statusError, "no such file"},
		{"part is killed", []string{"-allow=1", "sh", "-c", "kill -9 $$"}, nil, statusError, "signal: killed"},
		{"part hangs", []string{"-limit=50ms", "sleep", "60"}, nil, statusError, "time limit"},
		{"notice", []string{"-allow=1", "-notice=^STOPPED", "sh", "-c", "echo ok a; echo STOPPED b; exit 1"}, nil, statusClean, "\nnote: T: STOPPED b\np"},
		{"status above the allowed", []string{"-allow=1", "sh", "-c", "exit 2"}, nil, statusError, "exit status 2"},
		{"part gives a cause", []string{"sh", "-c", "echo error: no llc; exit 2"}, nil, statusError, "status 2: no llc"},
		{"shard is missing", []string{"-shard=1/2", "true"}, nil, statusError, "shard 0/2 is missing"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			if err := runPart(t.Context(), append([]string{"-out", dir, "-title=T", "-shard=0/1"}, test.part...), io.Discard); err != nil {
				t.Fatal(err)
			}
			if test.finding != nil {
				save(t, dir, test.finding)
			}
			var output strings.Builder
			status, err := giveVerdict([]string{"-out", dir, "-merged"}, &output)
			if err != nil || status != test.status || !strings.Contains(output.String(), test.says) {
				t.Errorf("status %d (%v), want %d and %q in:\n%s", status, err, test.status, test.says, &output)
			}
			if _, err := os.Stat(filepath.Join(dir, "junit.xml")); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestIncompleteCampaignFailsTheNight(t *testing.T) {
	for says, run := range map[string]*corpus.Run{
		"incomplete: it was killed": {ID: "a", End: corpus.Unfinished},
		"values only on mips":       {ID: "a", End: corpus.Finished, Gaps: []corpus.Gap{{Kind: corpus.ValuesOnly, Target: "mips"}}},
	} {
		dir := t.TempDir()
		if err := record(dir, run); err != nil {
			t.Fatal(err)
		}
		var output strings.Builder
		status, err := giveVerdict([]string{"-out", dir}, &output)
		if err != nil || status != statusError || !strings.Contains(output.String(), says) {
			t.Errorf("status %d (%v):\n%s", status, err, &output)
		}
	}
}

func save(t *testing.T, dir string, f *corpus.Finding) {
	store, err := corpus.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	_, err = store.Save(f, nil)
	if err := errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
}
