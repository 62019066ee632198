package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/leanovate/gopter"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/fuzz"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/target"
)

// dropUnusedLoads forgets that a volatile load is more than its value.
func dropUnusedLoads(f *ir.Func) {
	used := map[*ir.Value]bool{}
	for v := range f.Instrs() {
		for _, arg := range v.Args {
			used[arg] = true
		}
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool {
			return v.Op == ir.OpLoad && !used[v] && v.Ordering == ir.NotAtomic
		})
	}
}

// A wrong pass is caught. In a test, write fuzz.Test(t, subject), and in a fuzz target fuzz.Fuzz(f, subject).
func ExampleIRPass() {
	x86, _ := target.Named("x86_64")
	subject := fuzz.IRPass("drop-unused-loads", x86, dropUnusedLoads)

	err := fuzz.Search(context.Background(), subject, 1, 5000, gen.Chains)

	if finding, ok := errors.AsType[*fuzz.Finding](err); ok {
		fmt.Println(finding.Kind, finding.Rule, "in", finding.Blame.Pass)
	}
	// Output: access-trace volatile-changed in drop-unused-loads
}

func ExampleDAGPass() {
	mips, _ := target.Named("mips")
	subject := fuzz.DAGPass("combine-in-reverse", mips, func(f *dag.Func) {
		for _, pass := range slices.Backward(combine.DAGPasses()) {
			pass.Run(f)
		}
	})
	fmt.Println(fuzz.Search(context.Background(), subject, 1, 500))
	// Output: <nil>
}

func ExampleProperty() {
	riscv, _ := target.Named("riscv64")
	subject := fuzz.MIRPass("all-machine-passes", riscv, func(f *mir.Func) {
		for _, pass := range combine.MIRPasses() {
			pass.Run(f)
		}
	})
	result := fuzz.Property(subject, gen.Atomics).Check(gopter.DefaultTestParametersWithSeed(1))
	fmt.Println(result.Status, result.Succeeded)
	// Output: PASSED 100
}
