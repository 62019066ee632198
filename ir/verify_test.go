package ir_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
)

func TestInvalidText(t *testing.T) {
	for instructions, want := range map[string]string{
		"%a = add i32 %b, 1 %b = add i32 %x, 1": "not defined on every path",
		"fadd i32 %x, %x":                       "invalid operands (i32, i32)",
		"zext i32 %x to i32":                    "invalid operands",
		"bitcast ptr %p to i64":                 "invalid operands",
		"call i8 @llvm.bswap.i8(i8 1)":          "invalid operands",
		"shufflevector <1 x i8> undef, <1 x i8> undef, <1 x i32> <i32 2>":      "invalid operands",
		"extractvalue { i8 } undef, 1":                                         "invalid operands",
		"getelementptr { i8 }, ptr %p, i32 0, i32 %x":                          "must be a constant i32 below 1",
		"getelementptr i8, ptr %p, i32 0, i32 0":                               "no members to index",
		"atomicrmw add ptr %p, i24 1 monotonic":                                "cannot have type i24",
		"atomicrmw fadd ptr %p, i32 1 monotonic":                               "cannot have type i32",
		"cmpxchg ptr %p, i8 0, i8 1 seq_cst release":                           "on failure cannot be release",
		"store atomic i8 0, ptr %p seq_cst":                                    "must state its alignment",
		"call void @llvm.masked.store(<2 x i8> undef, ptr %p, <4 x i1> undef)": "invalid operands",
		"ret i8 0":    "must return void",
		"br label %0": "other than the entry",
		"br label %b b: phi i8 [ 0, %0 ], [ 1, %b ]":                     "one entry for each edge",
		"switch i32 %x, label %b [ i32 1, label %b i32 1, label %b ] b:": "different constants",
	} {
		if _, err := ir.Parse("t.ll", []byte(inFunc(instructions))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", instructions, err, want)
		}
	}
}

func TestInvalidEdits(t *testing.T) {
	for want, edit := range map[string]func(b *ir.Block){
		"operand 1 is not in the function": func(b *ir.Block) { b.Instrs = b.Instrs[1:] },
		"appears twice":                    func(b *ir.Block) { b.Instrs[1] = b.Instrs[0] },
		"must end with":                    func(b *ir.Block) { b.Instrs = b.Instrs[:2] },
		"operand 2 has no value":           func(b *ir.Block) { b.Instrs[1].Args[1] = nil },
		"wrong number of operands":         func(b *ir.Block) { b.Instrs[0].Args = nil },
		"has a flag":                       func(b *ir.Block) { b.Instrs[1].Flags = ir.Weak },
		"malformed constant":               func(b *ir.Block) { b.Instrs[1].Args[0] = ir.Aggregate(ir.Vector(2, ir.I8)) },
		"initializer has type i8":          func(b *ir.Block) { b.Instrs[1].Args[1].Global.Init = ir.Zero(ir.I8) },
	} {
		f := irtest.Func(t, "@g = global i32 0 "+inFunc("%a = load i32, ptr %p store i32 %a, ptr @g"))
		edit(f.Blocks[0])
		if err := ir.Verify(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// A use is valid exactly if no path reaches it without passing the definition.
func TestDominanceAgainstPaths(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		f := &ir.Func{Name: "f"}
		for range 3 + rng.IntN(9) {
			f.AddBlock("")
		}
		anyBlock := func() *ir.Block { return f.Blocks[1+rng.IntN(len(f.Blocks)-1)] }
		def, use := anyBlock(), anyBlock()
		use.Append(ir.OpFreeze, ir.I8, def.Append(ir.OpFreeze, ir.I8, ir.Zero(ir.I8)))
		for _, b := range f.Blocks {
			b.Append(ir.OpBr, ir.Void, ir.Zero(ir.I1)).Targets = []*ir.Block{anyBlock(), anyBlock()}
		}
		reached := []*ir.Block{f.Blocks[0]}
		for i := 0; i < len(reached); i++ {
			for _, next := range reached[i].Terminator().Targets {
				if next != def && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
		if err := ir.Verify(f); (err != nil) != slices.Contains(reached, use) {
			t.Fatalf("got %v for\n%s", err, f)
		}
	}
}
