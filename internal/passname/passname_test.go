package passname_test

import (
	"testing"

	"github.com/memfuzz/memfuzz/internal/passname"
)

func TestInSignatureKeepsTheSpellingOfStoredFindings(t *testing.T) {
	for name, want := range map[string]string{
		"load-store-opt": "loadstore-opt", "loadstore-opt": "loadstore-opt", "ir-translator": "irtranslator",
		"aarch64-post-coalescer": "aarch64-post-coalescer-pass", "aarch64-ldst-opt": "aarch64-ldst-opt",
		"IRTranslator": "IRTranslator", "": "",
	} {
		if got := passname.InSignature(name); got != want {
			t.Errorf("%q is signed as %q, want %q", name, got, want)
		}
	}
}
