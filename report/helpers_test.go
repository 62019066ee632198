package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// In a test's program, «right|wrong» marks the place that a faulty compiler gets wrong.
var faultMark = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)

func rightVersion(program string) string { return faultMark.ReplaceAllString(program, "$1") }
func wrongVersion(program string) string { return faultMark.ReplaceAllString(program, "$2") }

// caseOf gives every pointer an object of 40 bytes, and every other parameter a value with its top bit set.
func caseOf(t *testing.T, text string, machine target.Target) ir.Case {
	t.Helper()
	f := irtest.Func(t, text)
	var in ir.Input
	for _, param := range f.Params {
		word := ir.Uint128{Lo: 0x8899aabbccddeeff, Hi: 0x8011223344556677}.Trunc(machine.Layout.LaneBits(param.Type))
		if param.Type == ir.Ptr {
			object := make([]byte, 40)
			for i := range object {
				object[i] = byte(0x80 + 0x40*len(in.Objects) + i)
			}
			in.Objects = append(in.Objects, object)
			word = ir.U128(in.Address(len(in.Objects) - 1))
		}
		words := make([]ir.Uint128, machine.Layout.Words(param.Type))
		words[0] = word
		in.Args = append(in.Args, words)
	}
	return ir.Case{Func: f, Inputs: []ir.Input{in}}
}

// findingOf returns the finding of an llc that turns the right version of a program into the wrong one.
func findingOf(t *testing.T, targetName, program string) *corpus.Finding {
	t.Helper()
	machine := must(target.Named(targetName))
	c := caseOf(t, rightVersion(program), machine)
	wrong := must(oracle.FromIR(irtest.Func(t, wrongVersion(program)), machine))
	failure := must(oracle.NewReference(c, machine)).Judge(wrong, oracle.SameAtomics)
	if failure == nil {
		t.Fatal("the wrong version is right")
	}
	f := corpus.NewFinding(c, failure)
	f.Signature = t.Name()
	f.Subject = corpus.Subject{Class: corpus.LLVMSubject, Target: targetName, LLC: "llc-22", Version: "22.1.8", Flags: machine.Flags}
	return f
}

// save exports findings to a new results folder, and returns it with the last one's folder.
func save(t *testing.T, findings ...*corpus.Finding) (results, folder string) {
	t.Helper()
	results = t.TempDir()
	store := must(corpus.Open(results))
	defer store.Close()
	for _, f := range findings {
		folder = must(store.Save(f, Files(f)))
	}
	return results, folder
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func write(t *testing.T, text string, path ...string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(path...), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func shell(t *testing.T, dir, script string) (output string, err error) {
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	text, err := cmd.CombinedOutput()
	return string(text), err
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
