package backend_test

import (
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// The original makes two accesses, and a DAG that is not combined more than an original may.
func TestALargeAggregateIsChecked(t *testing.T) {
	c := irtest.Case(t, `; INPUT @f: %p=m0+1 %q=m0+0 m0=00..ff,77*10000
		define void @f(ptr %p, ptr %q) { %v = load [10100 x i8], ptr %q store [10100 x i8] %v, ptr %p ret void }`)
	on := target.BuiltIn()[0]
	for _, s := range []*backend.Subject{backend.BuiltIn(on), backend.DAGPass("nothing", on, func(*dag.Func) {})} {
		verdicts, err := s.Check(t.Context(), []ir.Case{c})
		isWrong := func(v oracle.Verdict) bool { return v.Failure != nil || v.Skip != "" }
		if err != nil || slices.ContainsFunc(verdicts, isWrong) {
			t.Errorf("%s: %+v, %v", s.Name(), verdicts, err)
		}
	}
}
