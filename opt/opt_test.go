package opt_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/fuzz"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/opt"
)

func TestAFailureFromGoIsBlamedOnItsPass(t *testing.T) {
	t.Setenv("MEMFUZZ_OUT", t.TempDir())
	optimizer, err := opt.Open(t.Context(), opt.Options{Opt: llvmtest.Opt(t, 22), Passes: "sroa,dse"})
	if err != nil {
		t.Fatal(err)
	}
	defer optimizer.Close()
	err = fuzz.Check(t.Context(), optimizer, irtest.Case(t, `; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) {
  store i64 1, ptr %p, align 8
  store volatile i8 9, ptr %p, align 1
  ret void
}`))
	f, found := errors.AsType[*fuzz.Finding](err)
	if !found || f.Blame.Pass != "dse" || !slices.Contains(f.Subject.Flags, "-passes=dse") {
		t.Fatalf("got %v", err)
	}
}

func TestAPipelineIsRequired(t *testing.T) {
	if _, err := opt.Open(t.Context(), opt.Options{}); err == nil {
		t.Error("opt opens without passes")
	}
}
