package fuzz_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanovate/gopter"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/fuzz"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/target"
)

func TestAMistypedTargetIsAnErrorThatSaysSo(t *testing.T) {
	mistyped, _ := target.Named("misp")
	for _, s := range []fuzz.Subject{
		fuzz.BuiltIn(mistyped),
		fuzz.IRPass("ir", mistyped, func(*ir.Func) {}),
		fuzz.DAGPass("dag", mistyped, func(*dag.Func) {}),
		fuzz.MIRPass("mir", mistyped, func(*mir.Func) {}),
	} {
		_, direct := s.Check(t.Context(), nil)
		for call, err := range map[string]error{
			"Subject.Check": direct,
			"Search":        fuzz.Search(t.Context(), s, 1, 1),
			"Check":         fuzz.Check(t.Context(), s, ir.Case{}),
			"Property":      fuzz.Property(s)(gopter.DefaultGenParameters()).Error,
		} {
			if err == nil || !strings.Contains(err.Error(), "target.Named") {
				t.Errorf("%s of %s: %v", call, s.Name(), err)
			}
		}
	}
	defer func() {
		if said := fmt.Sprint(recover()); !strings.Contains(said, "target.Named") {
			t.Errorf("Generator's panic is %s", said)
		}
	}()
	fuzz.Generator(gen.Config{Target: mistyped})
}
