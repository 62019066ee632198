package coverage

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/ir"
)

func mustOpen(t *testing.T, tool, program string) *Build {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("coverage needs an x86-64 host")
	}
	llvmtest.Tool(t, "ld.lld-22")
	b, err := Open(t.Context(), Options{Tool: tool, Program: program})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

func mustRun(t *testing.T, b *Build, r Request) *Trace {
	t.Helper()
	r.Limits = proc.Command{Patience: time.Minute}
	trace, err := b.Run(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

// batchOf makes a program of each body.
func batchOf(t *testing.T, b *Build, bodies ...string) (r Request) {
	t.Helper()
	var funcs []*ir.Func
	for _, body := range bodies {
		funcs = append(funcs, irtest.Case(t, "define void @f(ptr %p) {\n"+body+"\nret void\n}").Func)
	}
	r.Module, r.Programs = Batch(b.tool.Release, funcs)
	return r
}

// reached tells, for each program, whether it ran a block of the function.
func reached(b *Build, trace *Trace, name string) (by []bool) {
	for _, blocks := range trace.Blocks {
		by = append(by, slices.ContainsFunc(blocks, func(block Block) bool { return b.Name(block) == name }))
	}
	return by
}

const (
	store  = "store i8 1, ptr %p"
	update = "%old = atomicrmw add ptr %p, i32 1 monotonic"
)

func TestBlocksAreCreditedToTheirPrograms(t *testing.T) {
	// The shell and cat get the library too, and must be left alone.
	b := mustOpen(t, "llc", llvmtest.StandIn(t, `cat "$module" >/dev/null && "$LLC" "$@"`))
	r := batchOf(t, b, store, update, store, update)
	r.Flags, r.Watch = []string{"-mtriple=aarch64-linux-gnu", "-filetype=obj"}, b.Entries()
	plain, err := b.workspace.Translate(t.Context(), b.tool, r.Module, r.Flags)
	if err != nil {
		t.Fatal(err)
	}
	const lowersUpdates = "llvm::buildAtomicRMWValue"
	first := mustRun(t, b, r)
	if got := reached(b, first, lowersUpdates); !slices.Equal(got, []bool{false, true, false, false}) {
		t.Errorf("with each breakpoint once, %s is reached by %v", lowersUpdates, got)
	}

	r.Watch, r.Again = nil, true
	for _, function := range first.Blocks[1] {
		blocks, err := b.BlocksOf(function)
		if err != nil {
			t.Fatal(err)
		}
		r.Watch = append(r.Watch, blocks...)
	}
	all := mustRun(t, b, r)
	if got := reached(b, all, lowersUpdates); !slices.Equal(got, []bool{false, true, false, true}) {
		t.Errorf("with breakpoints for each function, %s is reached by %v", lowersUpdates, got)
	}
	if functions, blocks := len(first.Blocks[1]), len(all.Blocks[1]); blocks < 3*functions {
		t.Errorf("%d functions ran only %d blocks", functions, blocks)
	}
	if !bytes.Equal(first.Output, plain) || !bytes.Equal(all.Output, plain) {
		t.Error("coverage has changed the object")
	}
}

func TestFunctionsAreToldApartInOpt(t *testing.T) {
	b := mustOpen(t, "opt", llvmtest.Opt(t, 22))
	r := batchOf(t, b, store, store+"\n"+store)
	r.Flags, r.Watch = []string{"-passes=dse"}, b.Entries()
	if got := reached(b, mustRun(t, b, r), "llvm::Instruction::eraseFromParent"); !slices.Equal(got, []bool{false, true}) {
		t.Errorf("a dead store is erased in %v", got)
	}
}

func TestACrashKeepsItsBlocksAndGivesItsStack(t *testing.T) {
	b := mustOpen(t, "llc", llvmtest.LLC(t, 22))
	trace := mustRun(t, b, Request{
		Module: []byte("define void @f() {\ncall void @llvm.aarch64.clrex()\nret void\n}"),
		Flags:  []string{"-mtriple=x86_64-linux-gnu"}, Watch: b.Entries(),
	})
	const culprit = "llvm::SelectionDAGISel::CannotYetSelect"
	onStack := slices.ContainsFunc(trace.Stack, func(to Block) bool { return b.Name(to-1) == culprit })
	if trace.Result.OK() || !onStack || !reached(b, trace, culprit)[0] {
		t.Errorf("llc %s, with %d blocks and %d frames", trace.Result.Ending(), len(trace.Blocks[0]), len(trace.Stack))
	}
}

func TestABuildThatCannotBeLookedIntoIsAnError(t *testing.T) {
	mustOpen(t, "llc", llvmtest.LLC(t, 22)) // so that only the script is in the way
	_, err := Open(t.Context(), Options{Tool: "llc", Program: llvmtest.StandIn(t, `exec env -i "$LLC" "$@"`)})
	if err == nil || !strings.Contains(err.Error(), "does not load a preloaded library") {
		t.Errorf("got %v", err)
	}
}

func TestARebuiltImageIsRefused(t *testing.T) {
	content, err := os.ReadFile(llvmtest.LLC(t, 22))
	if err != nil {
		t.Fatal(err)
	}
	copied := filepath.Join(t.TempDir(), "llc")
	if err := os.WriteFile(copied, content, 0o755); err != nil {
		t.Fatal(err)
	}
	b := mustOpen(t, "llc", copied)
	if err := os.Chtimes(copied, time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	if _, err := b.Run(t.Context(), Request{}); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v", err)
	}
}

// In this module @outer is nothing but an inlined call of @inner.
const withDebugInformation = `define void @outer(ptr %p) uwtable !dbg !3 {
  store volatile i8 1, ptr %p, !dbg !5
  ret void, !dbg !6
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "Combiner.cpp", directory: "/src")
!3 = distinct !DISubprogram(name: "outer", file: !2, type: !7, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "inner", linkageName: "_ZN4llvm5innerEPc", file: !2, type: !7, unit: !1,
  spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 12, scope: !4, inlinedAt: !6)
!6 = !DILocation(line: 34, scope: !3)
!7 = !DISubroutineType(types: !{})
`

func TestPlacesSeeThroughInlining(t *testing.T) {
	b := mustOpen(t, "llc", llvmtest.LLC(t, 22))
	library, err := b.workspace.LibraryToPreload(t.Context(), b.tool, []byte(withDebugInformation))
	if err != nil {
		t.Fatal(err)
	}
	path := library + " with a space.so"
	if err := os.Rename(library, path); err != nil {
		t.Fatal(err)
	}
	im, err := openImage(path, b.images[len(b.images)-1].end())
	if err != nil {
		t.Fatal(err)
	}
	b.images = append(b.images, im)
	entry := im.functions[0].entry
	places, err := b.Places(t.Context(), []Block{entry})
	want := []Place{{"llvm::inner", "/src/Combiner.cpp", 12}, {"outer", "/src/Combiner.cpp", 34}}
	if err != nil || !slices.Equal(places[entry], want) {
		t.Errorf("got %v, error %v", places, err)
	}
}

func TestBlockStarts(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		want []int
	}{
		"a branch over a call":       {"\x85\xff\x74\x05\xe8\x00\x00\x00\x00\xc3", []int{0, 4, 9}},
		"a case after padding":       {"\xff\xe0\x90\xcc\x31\xc0\xc3", []int{0, 4}},
		"endbr64 and AVX":            {"\xf3\x0f\x1e\xfa\xc5\xfe\x6f\x07\xc5\xf8\x77\x74\x01\xc3\xc3", []int{0, 13, 14}},
		"a jump into an instruction": {"\x74\x01\xf0\xff\x07\xc3", []int{0}},
		"data":                       {"\x74\x01\xc3\x06\x07", []int{0}},
	} {
		if got := blockStarts([]byte(c.code)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestPlainName(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZN12_GLOBAL__N_111DAGCombiner10visitSTOREEPN4llvm6SDNodeE":                   "DAGCombiner::visitSTORE",
		"_ZZN12_GLOBAL__N_111DAGCombiner8mayAliasEPN4llvm6SDNodeES3_ENK3$_0clES3_":     "DAGCombiner::mayAlias",
		"_ZNK4llvm15BaseIndexOffset8containsERKNS_12SelectionDAGElRKS0_lRl.cold":       "llvm::BaseIndexOffset::contains",
		"_ZN4llvm15SmallVectorImplIiE6resizeEm":                                        "llvm::SmallVectorImpl::resize",
		"_ZL11matchLSNodePKN4llvm12LSBaseSDNodeERKNS_12SelectionDAGE.llvm.12345678901": "matchLSNode",
		"main": "main",
	} {
		if got := plainName(symbol); got != want {
			t.Errorf("%s: got %s, want %s", symbol, got, want)
		}
	}
}
