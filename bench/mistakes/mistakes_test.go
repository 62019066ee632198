//go:build unix

package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

func TestMain(m *testing.M) {
	actAsStandIn()
	os.Exit(m.Run())
}

func TestEachEditOfAssemblyAppliesToTheListing(t *testing.T) {
	listing, err := os.ReadFile("testdata/listing.s")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range slices.Concat(mistakes, controls) {
		if m.edit.inAssembly && m.edit.apply(string(listing)) == string(listing) {
			t.Errorf("%s changes nothing", m.name)
		}
	}
}

// firstEdited returns the first generated program that m changes, as changed.
func firstEdited(t *testing.T, m mistake) string {
	t.Helper()
	machine, err := target.Named(m.target)
	if err != nil {
		t.Fatal(err)
	}
	machine.Release, machine.HasVP = 22, true
	config := gen.Config{Target: machine, Inputs: 1}
	for index := range uint64(5000) {
		text := string(ir.Print(machine.Release, gen.Program(config, gen.MixOf(config, 1, index), 1, index).Func))
		if edited := m.edit.apply(text); edited != text {
			return edited
		}
	}
	return ""
}

func TestEachEditOfIRAppliesToAGeneratedProgramAndLeavesItValid(t *testing.T) {
	for _, m := range slices.Concat(mistakes, controls) {
		if m.edit.inAssembly {
			continue
		}
		edited := firstEdited(t, m)
		if edited == "" {
			t.Errorf("%s changes nothing", m.name)
		} else if _, err := ir.Parse(m.name, []byte(edited)); err != nil {
			t.Errorf("%v\n%s", err, edited)
		}
	}
}

func TestAnAccessIsNotMovedBelowItsUse(t *testing.T) {
	const load = "  %v1 = load volatile i8, ptr %p\n"
	const unrelated, use = "  store i8 %v10, ptr %q\n", "  store i8 %v1, ptr %q\n"
	sink := swapped(`load .*`, `store .*`)
	if got := sink.apply(load + unrelated + load + use); got != unrelated+load+load+use {
		t.Errorf("got\n%s", got)
	}
}

func TestMistakesAreCaughtAndNothingElseIs(t *testing.T) {
	llvmtest.Tool(t, "llvm-mc-22")
	chosen, err := choose("top-bit-lost,store-too-narrow,control-nop,unordered-double-word-torn")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	passed, err := run(t.Context(), &out, lab{llc: llvmtest.Toolchain(t, 22), seed: 1, count: 24}, chosen)
	if err != nil || passed {
		t.Errorf("passed: %t, error: %v", passed, err)
	}
	for _, want := range []string{"caught 2 of 3", "gave nothing: 1 of 1", "NEVER APPLIED in 24"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}
