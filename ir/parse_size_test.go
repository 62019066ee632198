package ir_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
)

func TestAFileWithTooManyValuesIsRefusedBeforeTheyAreBuilt(t *testing.T) {
	// Each line has ten parameters and two instructions, so line 166,667 passes 2,000,000.
	const line = "define i1 @f(ptr,i1,i1,i1,i1,i1,i1,i1,i1,{i1,i1}){atomicrmw add ptr %0,i8 1 acquire ret i1 0}\n"
	text := []byte(strings.Repeat(line, 170_000))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ir.Parse("t.ll", text)
	runtime.ReadMemStats(&after)
	const want = "t.ll:166667:1: the file has more than 2000000 instructions and parameters; split it"
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 3*uint64(len(text)) {
		t.Errorf("%d bytes were allocated for a file of %d", allocated, len(text))
	}
}
