package mir_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/target"
)

func wantRoundTrip(t *testing.T, f *mir.Func) {
	t.Helper()
	printed := f.String()
	l := listing(t, printed)
	read, err := l.Parse(f.Source, f.Target)
	if err != nil || l.Name != f.Source.Name {
		t.Fatalf("got the name %q and %v for\n%s", l.Name, err, printed)
	}
	if diff := cmp.Diff(printed, read.String()); diff != "" {
		t.Fatalf("-printed +read:\n%s", diff)
	}
}

func TestGeneratedProgramsSurvivePrintingAndParsing(t *testing.T) {
	const programs, seed = 800, 1
	targets, translated := target.BuiltIn(), 0
	for index := range uint64(programs) {
		cfg := gen.Config{Target: targets[index%uint64(len(targets))], Families: []gen.Family{gen.Chains, gen.Atomics}}
		f, err := mir.Translate(gen.Program(cfg, gen.MixOf(cfg, seed, index), seed, index).Func, cfg.Target)
		if errors.Is(err, mir.ErrUnsupported) {
			continue
		}
		if err != nil {
			t.Fatalf("program %d: %v", index, err)
		}
		translated++
		wantRoundTrip(t, f)
		for _, pass := range combine.MIRPasses() {
			pass.Run(f)
		}
		wantRoundTrip(t, f)
	}
	if translated < programs/2 {
		t.Errorf("only %d of %d programs were translated", translated, programs)
	}
}

func TestOddNamesAndConstantsSurvivePrintingAndParsing(t *testing.T) {
	wantRoundTrip(t, translate(t, "aarch64", `
@"g, (\22h\22) = i" = global i8 0
define void @"it's: f"(ptr %"a + 1 = \5C\FF", ptr) {
  %"o'clock, {x}" = alloca i128
  store i1 true, ptr %"a + 1 = \5C\FF"
  store i128 -170141183460469231731687303715884105728, ptr %"o'clock, {x}"
  store i65 18446744073709551615, ptr %0
  store i8 -128, ptr @"g, (\22h\22) = i"
  store i8 0, ptr null
  ret void
}`))
}
