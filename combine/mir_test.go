package combine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// mirPipeline runs every pass on c, judging the function after each, and returns it with the passes that changed it.
func mirPipeline(t *testing.T, c ir.Case, machine target.Target) (f *mir.Func, changed []string) {
	t.Helper()
	f, err := mir.Translate(c.Func, machine)
	if errors.Is(err, mir.ErrUnsupported) {
		return nil, nil
	}
	if err != nil {
		t.Fatal(err)
	}
	reference, err := oracle.NewReference(c, machine)
	if err != nil {
		return nil, nil
	}
	judge := func(stage string, rules oracle.Rules) {
		if err := mir.Verify(f); err != nil {
			t.Fatalf("%s after %s: %v\n%s", machine.Name, stage, err, f)
		}
		program, err := oracle.FromMIR(f)
		if err != nil {
			t.Fatalf("%s after %s: %v\n%s", machine.Name, stage, err, f)
		}
		if failure := reference.Judge(program, rules); failure != nil {
			t.Fatalf("%s after %s: %v\n%s\n%s", machine.Name, stage, failure, c, f)
		}
	}
	judge("translation", oracle.SameAtomics)
	for _, pass := range combine.MIRPasses() {
		if !pass.Run(f) {
			continue
		}
		changed = append(changed, pass.Name)
		if pass.ExpandsAtomics {
			judge(pass.Name, oracle.ExpandedAtomics)
		} else {
			judge(pass.Name, oracle.SameAtomics)
		}
	}
	return f, changed
}

func TestMIRPassesPreserveGeneratedPrograms(t *testing.T) {
	const programs, seed = 4000, 1
	fired := map[string]int{}
	targets := target.BuiltIn()
	for index := range uint64(programs) {
		machine := targets[index/gen.BlockSize%uint64(len(targets))]
		cfg := gen.Config{Target: machine, Families: []gen.Family{gen.Chains, gen.Atomics}}
		_, changed := mirPipeline(t, gen.WideProgram(cfg, gen.WideMixOf(cfg, seed, index), seed, index), machine)
		for _, name := range changed {
			fired[name]++
		}
	}
	for _, pass := range combine.MIRPasses() {
		if fired[pass.Name] < programs/100 {
			t.Errorf("%s changed only %d of %d programs", pass.Name, fired[pass.Name], programs)
		}
	}
}

// mirCase is the body of a function with the lines of mirPrologue at hand.
type mirCase struct {
	name, target, body string
	// want lists text that the result must have, in order; if it is empty, no pass may change anything.
	want, absent []string
}

func mirRunCases(t *testing.T, cases []mirCase) {
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			machine, err := target.Named(tc.target)
			if err != nil {
				t.Fatal(err)
			}
			f, changed := mirPipeline(t, mirProgram(t, tc.body), machine)
			if f == nil {
				t.Fatal("the program is undefined or unsupported")
			}
			if len(tc.want) == 0 && len(changed) > 0 {
				t.Errorf("changed by %v:\n%s", changed, f)
			}
			rest := f.String()
			for _, text := range tc.want {
				var found bool
				if _, rest, found = strings.Cut(rest, text); !found {
					t.Fatalf("%q is missing or out of order in\n%s", text, f)
				}
			}
			if i := slices.IndexFunc(tc.absent, func(text string) bool { return strings.Contains(f.String(), text) }); i >= 0 {
				t.Errorf("%q should not be in\n%s", tc.absent[i], f)
			}
		})
	}
}
