package mir_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/mir"
)

// What llc 24.0.0 prints for -mtriple=aarch64-linux-gnu -global-isel -stop-after=ir-translator -simplify-mir.
//
//go:embed testdata/llvm24.mir
var listingOfMain string

func TestParseReadsTypedScalars(t *testing.T) {
	file, err := mir.Split(listingOfMain)
	if err != nil {
		t.Fatal(err)
	}
	f, err := file.Listings[0].Parse(irtest.Func(t, file.IR), named(t, "aarch64"))
	if err != nil {
		t.Fatal(err)
	}
	// The constants are 0.1, a signalling NaN of half, and the negative infinity of bfloat.
	for _, want := range []string{"i32 1036831949", "i16 31745", "i16 -128", "G_CTTZ ", "G_FADD ", "G_MEMSET "} {
		if !strings.Contains(f.String(), want) {
			t.Errorf("%q is missing from\n%s", want, f)
		}
	}
}
