package gen

import (
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

var givenPrograms = map[string]string{
	"no parameters and no memory": `define i32 @f() { ret i32 1 }`,
	"only a global": `
		@g = global [4 x i32] zeroinitializer
		define void @f(i8 %x) {
		  store i8 %x, ptr @g
		  ret void
		}`,
	"a loop": `
		define float @f(ptr %a, <4 x i32> %v, i1 %c) {
		entry:
		  br label %loop
		loop:
		  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
		  %at = getelementptr <4 x i32>, ptr %a, i64 %i
		  store <4 x i32> %v, ptr %at
		  %x = load float, ptr %at
		  %next = add i64 %i, 1
		  %more = icmp ult i64 %next, 3
		  br i1 %more, label %loop, label %done
		done:
		  ret float %x
		}`,
	"unusual types": `
		define void @f(ptr %a, ptr %b, i256 %w, {i8, i64} %s) {
		  store i256 %w, ptr %a
		  store {i8, i64} %s, ptr %b
		  store {} zeroinitializer, ptr %b
		  store i1 true, ptr %a
		  %bit = load i1, ptr %a
		  %lanes = load <3 x ptr>, ptr %b
		  store <3 x ptr> %lanes, ptr %a
		  %old = atomicrmw add ptr %a, i32 1 seq_cst, align 4
		  ret void
		}`,
}

func checkMutants(t *testing.T, cfg Config, c ir.Case, count int) (distinct int) {
	t.Helper()
	original := c.Func.String()
	seen := map[string]bool{}
	for seed := range uint64(count) {
		mutant := Mutate(cfg, c, seed)
		if err := ir.Verify(mutant.Func); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, mutant.Func)
		}
		text := mutant.Func.String()
		if again := Mutate(cfg, c, seed).Func.String(); again != text {
			t.Fatalf("seed %d gave two mutants:\n%s\n%s", seed, text, again)
		}
		if text != original {
			seen[text] = true
		}
	}
	if c.Func.String() != original {
		t.Fatalf("Mutate changed its argument to\n%s", c.Func)
	}
	return len(seen)
}

func TestMutateTakesAnyFunction(t *testing.T) {
	const count = 24
	for name, text := range givenPrograms {
		t.Run(name, func(t *testing.T) {
			if n := checkMutants(t, Config{Target: target.BuiltIn()[0]}, irtest.Case(t, text), count); n < count/2 {
				t.Errorf("only %d of %d mutants are distinct", n, count)
			}
		})
	}
}

func TestMutateTakesGeneratedPrograms(t *testing.T) {
	cfg := Config{Target: target.BuiltIn()[3]}
	distinct := 0
	for c := range programs(cfg, 5, 100) {
		distinct += checkMutants(t, cfg, c, 2)
	}
	if distinct < 190 {
		t.Errorf("only %d of 200 mutants differ from their parent and sibling", distinct)
	}
}

func TestMutantsDropPromisesThatTheOracleCannotCheck(t *testing.T) {
	c := irtest.Case(t, `
		define i32 @f(ptr %a) memory(argmem: read) {
		  %v = load i32, ptr %a, !tbaa !0
		  ret i32 %v
		}
		!0 = !{!1, !1, i64 0}
		!1 = !{!"int", !2, i64 0}
		!2 = !{!"root"}`)
	if !strings.Contains(c.Func.String(), "!tbaa") {
		t.Fatal("the parser no longer keeps !tbaa")
	}
	text := Mutate(Config{Target: target.BuiltIn()[0]}, c, 1).Func.String()
	if strings.Contains(text, "!tbaa") || strings.Contains(text, "memory(") {
		t.Errorf("the mutant keeps a promise:\n%s", text)
	}
}

func TestNoMutantHasScalableLanesThatTheTargetLacks(t *testing.T) {
	const text = "define void @f(ptr %p) {\n store <vscale x 4 x half> zeroinitializer, ptr %p, align 2\n ret void\n}"
	for name, hasThem := range map[string]bool{"aarch64-sve": true, "riscv64-v": false} {
		parent, kept := irtest.Case(t, text), false
		for seed := range uint64(8) {
			mutant := Mutate(llcConfig(t, name), parent, seed)
			kept = kept || mutant.Func != parent.Func && strings.Contains(mutant.String(), "vscale x 4 x half")
		}
		if kept != hasThem {
			t.Errorf("%s: a mutant has scalable halves: %t", name, kept)
		}
	}
}
