//go:build linux || darwin

package bench_test

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

// storeShapes each append the i'th store of one long block, given functions for addresses from its two pointers.
var storeShapes = []struct {
	name  string
	store func(b *ir.Block, i int, p, q func(int) *ir.Value)
}{
	{"constants", func(b *ir.Block, i int, p, _ func(int) *ir.Value) { storeByte(b, i, p(i)) }},
	{"descending", func(b *ir.Block, i int, p, _ func(int) *ir.Value) { storeByte(b, i, p(-i)) }},
	{"gaps", func(b *ir.Block, i int, p, _ func(int) *ir.Value) { storeByte(b, i, p(2*i)) }},
	{"overwritten", func(b *ir.Block, i int, p, _ func(int) *ir.Value) { storeByte(b, i, p(i%8)) }},
	{"two-pointers", func(b *ir.Block, i int, p, q func(int) *ir.Value) {
		storeByte(b, i, []func(int) *ir.Value{p, q}[i/4%2](i))
	}},
	{"copies", func(b *ir.Block, i int, p, _ func(int) *ir.Value) {
		b.Append(ir.OpStore, ir.Void, b.Append(ir.OpLoad, ir.I8, p(i+1<<20)), p(i))
	}},
}

func storeByte(b *ir.Block, value int, at *ir.Value) {
	b.Append(ir.OpStore, ir.Void, ir.ConstInt(ir.I8, int64(value)), at)
}

func longBlock(shape, stores int) *ir.Func {
	f := &ir.Func{Name: "f"}
	b := f.AddBlock("")
	from := func(base *ir.Value) func(int) *ir.Value {
		return func(offset int) *ir.Value {
			v := b.Append(ir.OpGEP, ir.Ptr, base, ir.ConstInt(ir.I64, int64(offset)))
			v.Elem = ir.I8
			return v
		}
	}
	p, q := from(f.AddParam("p", ir.Ptr)), from(f.AddParam("q", ir.Ptr))
	for i := range stores {
		storeShapes[shape].store(b, i, p, q)
	}
	b.Append(ir.OpRet, ir.Void)
	return f
}

func processTime(b *testing.B) time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now); err != nil {
		b.Fatal(err)
	}
	return time.Duration(now.Nano())
}

func buildDAG(b *testing.B, source *ir.Func, t target.Target) *dag.Func {
	f, err := dag.Build(source, t)
	if err != nil {
		b.Fatal(err)
	}
	return f
}

func combineDAG(f *dag.Func, passes []combine.DAGPass) {
	for _, pass := range passes {
		pass.Run(f)
	}
}

func verifyDAG(b *testing.B, f *dag.Func) {
	if err := dag.Verify(f); err != nil {
		b.Fatal(err)
	}
}

// timeCombines returns the CPU time that the passes take.
func timeCombines(b *testing.B, source *ir.Func) time.Duration {
	f, passes := buildDAG(b, source, target.BuiltIn()[0]), combine.DAGPasses()
	start := processTime(b)
	combineDAG(f, passes)
	took := processTime(b) - start
	verifyDAG(b, f)
	return took
}

// BenchmarkCombineScaling reports how many times longer 10,000 stores in one block take to combine
// than 1,000. Each time is the best seen, with the collector held off, since it would run only for the larger.
func BenchmarkCombineScaling(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for i, shape := range storeShapes {
		b.Run(shape.name, func(b *testing.B) {
			small, large := longBlock(i, 1000), longBlock(i, 10_000)
			smallTime, largeTime := time.Hour, time.Hour
			for b.Loop() {
				runtime.GC()
				smallTime = min(smallTime, timeCombines(b, small))
				largeTime = min(largeTime, timeCombines(b, large))
			}
			b.ReportMetric(float64(largeTime)/float64(smallTime), "ratio")
			b.ReportMetric(float64(largeTime.Nanoseconds())/10_000, "ns/store")
		})
	}
}

// BenchmarkDAG builds, combines and verifies generated chains of about 60 instructions.
func BenchmarkDAG(b *testing.B) {
	cfg := gen.Config{Target: target.BuiltIn()[0], Families: []gen.Family{gen.Chains}}
	var funcs []*ir.Func
	for index := uint64(0); len(funcs) < 200; index++ {
		if f := gen.Program(cfg, gen.MixOf(cfg, 1, index), 1, index).Func; f.NumValues() >= 55 && f.NumValues() <= 75 {
			funcs = append(funcs, f)
		}
	}
	passes := combine.DAGPasses()
	b.ReportAllocs()
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // as the command does
	start := processTime(b)
	for i := 0; b.Loop(); i++ {
		f := buildDAG(b, funcs[i%len(funcs)], cfg.Target)
		combineDAG(f, passes)
		verifyDAG(b, f)
	}
	b.ReportMetric(float64(processTime(b)-start)/float64(b.N), "cpu-ns/op")
}
