package mir_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
)

// The registers that a bench starts with.
const (
	ptr mir.Reg = iota
	word
	otherWord
	byteValue
	vector
	pointers
)

// bench is a builder in a block that has only arguments.
type bench struct {
	mir.Builder
	at memop.PointerInfo // of ptr
}

func newBench(t *testing.T, machine string) *bench {
	t.Helper()
	f := translate(t, machine, "define void @f(ptr %p, i32 %x, i32 %y, i8 %b, <2 x float> %v, <2 x ptr> %ps) {\nret void\n}")
	entry := f.Blocks[0]
	entry.Instrs = entry.Instrs[:pointers+1]
	return &bench{mir.Builder{Func: f, Block: entry}, memop.PointerInfo{Kind: memop.IRValue, Base: f.Source.Params[0]}}
}

// finish returns the lines that were emitted after the arguments.
func (b *bench) finish(t *testing.T) []string {
	t.Helper()
	b.Emit(mir.Instr{Op: mir.Return}, nil)
	if err := errors.Join(b.Err(), mir.Verify(b.Func)); err != nil {
		t.Fatal(err)
	}
	all := lines(b.Func)
	return all[pointers+2 : len(all)-1]
}

// access describes a t at ptr, which is aligned to 16.
func (b *bench) access(flags memop.Flags, t ir.Type, ordering ir.Ordering) mir.Access {
	size := b.Func.Target.Layout.StoreSize(t)
	return mir.Access{Operand: memop.Operand{Flags: flags, Ordering: ordering, Size: size, BaseAlign: 16, Ptr: b.at}, Type: t}
}

func (b *bench) read(t ir.Type) mir.Access { return b.access(memop.Load, t, ir.NotAtomic) }

func (b *bench) write(t ir.Type) mir.Access { return b.access(memop.Store, t, ir.NotAtomic) }

func (b *bench) update(r mir.Reg, success, failure ir.Ordering) memop.Operand {
	m := b.access(memop.Load|memop.Store, b.Func.Type(r), success).Operand
	m.Failure = failure
	return m
}

var builderCases = []struct {
	name, machine string
	build         func(b *bench)
	want          string
}{
	{"a load makes its operand", "aarch64", func(b *bench) {
		b.Load(ir.I16, ptr, b.at, 2, 0)
		b.Load(ir.Ptr, ptr, memop.PointerInfo{}, 1, memop.Volatile|memop.NonTemporal)
		b.Load(ir.Vector(3, ir.I8), ptr, b.at, 4, memop.Load|memop.Invariant|memop.Dereferenceable)
	}, `
		%6:_(s16) = G_LOAD %0(p0) :: (load (s16) from %ir.p)
		%7:_(p0) = G_LOAD %0(p0) :: (volatile non-temporal load (p0), align 1)
		%8:_(<3 x s8>) = G_LOAD %0(p0) :: (dereferenceable invariant load (<3 x s8>) from %ir.p, align 4)`},
	{"loads that extend", "aarch64", func(b *bench) {
		b.LoadInstr(mir.SExtLoad, ir.I32, ptr, b.read(ir.I8))
		b.LoadInstr(mir.ZExtLoad, ir.I64, ptr, b.access(memop.Load, ir.I16, ir.Acquire))
		b.LoadInstr(mir.Load, ir.I32, ptr, b.read(ir.I8))
	}, `
		%6:_(s32) = G_SEXTLOAD %0(p0) :: (load (s8) from %ir.p, align 16)
		%7:_(s64) = G_ZEXTLOAD %0(p0) :: (load acquire (s16) from %ir.p, align 16)
		%8:_(s32) = G_LOAD %0(p0) :: (load (s8) from %ir.p, align 16)`},
	{"offset 0 needs no arithmetic, but changes the type", "aarch64", func(b *bench) {
		b.LoadFromOffset(ir.I16, ptr, b.read(ir.I64).Operand, 0)
	}, `
		%6:_(s16) = G_LOAD %0(p0) :: (load (s16) from %ir.p, align 16)`},
	{"an offset is signed and as wide as a pointer", "mips", func(b *bench) {
		b.LoadFromOffset(ir.I16, ptr, b.read(ir.I64).Operand, -4)
	}, `
		%6:_(s32) = G_CONSTANT i32 -4
		%7:_(p0) = G_PTR_ADD %0(p0), %6(s32)
		%8:_(s16) = G_LOAD %7(p0) :: (load (s16) from %ir.p - 4, align 4, basealign 16)`},
	{"an offset from no base lowers the base alignment", "aarch64", func(b *bench) {
		b.at = memop.PointerInfo{}
		b.LoadFromOffset(ir.I32, ptr, b.read(ir.I64).Operand, 2)
	}, `
		%6:_(s64) = G_CONSTANT i64 2
		%7:_(p0) = G_PTR_ADD %0(p0), %6(s64)
		%8:_(s32) = G_LOAD %7(p0) :: (load (s32) from unknown-address + 2, align 2)`},
	{"stores", "mips", func(b *bench) {
		b.Store(word, ptr, b.at, 4, memop.Volatile)
		b.Store(pointers, ptr, b.at, 4, memop.Store)
		b.StoreInstr(word, ptr, b.access(memop.Store, ir.I8, ir.Release))
	}, `
		G_STORE %1(s32), %0(p0) :: (volatile store (s32) into %ir.p)
		G_STORE %5(<2 x p0>), %0(p0) :: (store (<2 x p0>) into %ir.p, align 4)
		G_STORE %1(s32), %0(p0) :: (store release (s8) into %ir.p, align 16)`},
	{"both forms of cmpxchg, and their results", "aarch64", func(b *bench) {
		m := b.update(word, ir.AcqRel, ir.Monotonic)
		first := b.AtomicCmpXchg(ptr, word, otherWord, m)
		m.SingleThread, m.Failure = true, ir.SeqCst
		old, ok := b.AtomicCmpXchgWithSuccess(ptr, otherWord, first, m)
		b.Select(ok, old, first)
	}, `
		%6:_(s32) = G_ATOMIC_CMPXCHG %0(p0), %1(s32), %2(s32) :: (load store acq_rel monotonic (s32) on %ir.p, align 16)
		%7:_(s32), %8:_(s1) = G_ATOMIC_CMPXCHG_WITH_SUCCESS %0(p0), %2(s32), %6(s32) :: (load store syncscope("singlethread") acq_rel seq_cst (s32) on %ir.p, align 16)
		%9:_(s32) = G_SELECT %8(s1), %7(s32), %6(s32)`},
	{"updates of vectors and pointers, and those without a shorthand", "aarch64", func(b *bench) {
		b.AtomicRMWFAdd(ptr, vector, b.update(vector, ir.Release, 0))
		b.AtomicRMWXchg(ptr, ptr, b.update(ptr, ir.Acquire, 0))
		b.AtomicRMW(ir.RMWUIncWrap, ptr, byteValue, b.update(byteValue, ir.Monotonic, 0))
		b.AtomicRMW(ir.RMWUDecWrap, ptr, byteValue, b.update(byteValue, ir.Monotonic, 0))
	}, `
		%6:_(<2 x s32>) = G_ATOMICRMW_FADD %0(p0), %4(<2 x s32>) :: (load store release (<2 x s32>) on %ir.p, align 16)
		%7:_(p0) = G_ATOMICRMW_XCHG %0(p0), %0(p0) :: (load store acquire (p0) on %ir.p, align 16)
		%8:_(s8) = G_ATOMICRMW_UINC_WRAP %0(p0), %3(s8) :: (load store monotonic (s8) on %ir.p, align 16)
		%9:_(s8) = G_ATOMICRMW_UDEC_WRAP %0(p0), %3(s8) :: (load store monotonic (s8) on %ir.p, align 16)`},
	{"fences", "aarch64", func(b *bench) {
		b.Fence(ir.Acquire, false)
		b.Fence(ir.SeqCst, true)
	}, `
		G_FENCE 4, 1
		G_FENCE 7, 0`},
	{"constants and conversions", "aarch64", func(b *bench) {
		b.Int(ir.Vector(2, ir.I8), 0x1ff)
		b.Resize(ir.OpSExt, ir.I128, b.Resize(ir.OpSExt, ir.I8, b.Resize(ir.OpSExt, ir.I32, word)))
		b.Cast(ir.Ptr, b.Cast(ir.I64, b.Cast(ir.Ptr, ptr)))
		b.Compare(ir.FOLT, vector, vector)
	}, `
		%6:_(s8) = G_CONSTANT i8 -1
		%7:_(<2 x s8>) = G_BUILD_VECTOR %6(s8), %6(s8)
		%8:_(s8) = G_TRUNC %1(s32)
		%9:_(s128) = G_SEXT %8(s8)
		%10:_(s64) = G_PTRTOINT %0(p0)
		%11:_(p0) = G_INTTOPTR %10(s64)
		%12:_(<2 x s1>) = G_FCMP floatpred(olt), %4(<2 x s32>), %4(<2 x s32>)`},
}

func TestBuilder(t *testing.T) {
	for _, c := range builderCases {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, c.machine)
			c.build(b)
			wantLines(t, b.finish(t), c.want)
		})
	}
}

func TestLoadFromOffsetKeepsAllButTheRange(t *testing.T) {
	b := newBench(t, "aarch64")
	whole := b.access(memop.Load|memop.Volatile, ir.I64, ir.Acquire).Operand
	whole.SingleThread, whole.Ptr.Offset = true, 4
	whole.AliasTags, whole.Ranges = []ir.Hint{{Kind: "tbaa"}}, []ir.Range{{Hi: ir.U128(9)}}

	want := mir.Access{Operand: whole, Type: ir.I16}
	want.Size, want.Ptr.Offset, want.Ranges = 2, 8, nil
	if got := b.Func.Def(b.LoadFromOffset(ir.I16, ptr, whole, 4)).Mem; !reflect.DeepEqual(*got, want) || got.Align() != 8 {
		t.Errorf("got %+v, want %+v", *got, want)
	}
}

func TestAtomicRMWShorthands(t *testing.T) {
	type builder = *mir.Builder
	for name, shorthand := range map[string]func(builder, mir.Reg, mir.Reg, memop.Operand) mir.Reg{
		"XCHG": builder.AtomicRMWXchg, "ADD": builder.AtomicRMWAdd, "SUB": builder.AtomicRMWSub,
		"AND": builder.AtomicRMWAnd, "NAND": builder.AtomicRMWNand, "OR": builder.AtomicRMWOr, "XOR": builder.AtomicRMWXor,
		"MAX": builder.AtomicRMWMax, "MIN": builder.AtomicRMWMin, "UMAX": builder.AtomicRMWUMax, "UMIN": builder.AtomicRMWUMin,
		"FADD": builder.AtomicRMWFAdd, "FSUB": builder.AtomicRMWFSub, "FMAX": builder.AtomicRMWFMax, "FMIN": builder.AtomicRMWFMin,
		"FMAXIMUM": builder.AtomicRMWFMaximum, "FMINIMUM": builder.AtomicRMWFMinimum,
		"USUB_COND": builder.AtomicRMWUSubCond, "USUB_SAT": builder.AtomicRMWUSubSat,
	} {
		b := newBench(t, "aarch64")
		b.Binary(ir.OpAdd, shorthand(&b.Builder, ptr, word, b.update(word, ir.SeqCst, 0)), word)
		wantLines(t, b.finish(t), fmt.Sprintf(`
			%%6:_(s32) = G_ATOMICRMW_%s %%0(p0), %%1(s32) :: (load store seq_cst (s32) on %%ir.p, align 16)
			%%7:_(s32) = G_ADD %%6(s32), %%1(s32)`, name))
	}
}

// brokenRules lists, by the cause that the error must name, requests that break one operand rule.
var brokenRules = map[string][]func(b *bench){
	"the address must be a single pointer": {
		func(b *bench) { b.Load(ir.I32, word, b.at, 4, 0) },
		func(b *bench) { b.Load(ir.I32, pointers, b.at, 4, 0) },
		func(b *bench) { b.LoadFromOffset(ir.I32, word, b.read(ir.I32).Operand, 0) },
		func(b *bench) { b.Store(ptr, word, b.at, 8, 0) },
		func(b *bench) { b.AtomicCmpXchg(word, word, word, b.update(word, ir.SeqCst, ir.SeqCst)) },
		func(b *bench) { b.AtomicRMWAdd(pointers, word, b.update(word, ir.SeqCst, 0)) },
	},
	"wrong direction": {
		func(b *bench) { b.Load(ir.I32, ptr, b.at, 4, memop.Store) },
		func(b *bench) { b.LoadInstr(mir.Load, ir.I32, ptr, b.write(ir.I32)) },
		func(b *bench) { b.Store(word, ptr, b.at, 4, memop.Load) },
		func(b *bench) { b.StoreInstr(word, ptr, b.read(ir.I32)) },
		func(b *bench) { b.AtomicRMWAdd(ptr, word, b.access(memop.Load, ir.I32, ir.SeqCst).Operand) },
	},
	"exactly one memory operand": {
		func(b *bench) { b.Compute(mir.Load, ir.I32, ptr) },
		func(b *bench) {
			b.Emit(mir.Instr{Op: mir.Store, Mem: new(b.write(ir.I32)), From: new(b.read(ir.I32))}, nil, word, ptr)
		},
	},
	"takes no memory operand": {func(b *bench) { b.LoadInstr(mir.Copy, ir.Ptr, ptr, b.read(ir.Ptr)) }},
	"must not be wider than the register": {
		func(b *bench) { b.LoadInstr(mir.Load, ir.I16, ptr, b.read(ir.I32)) },
		func(b *bench) { b.StoreInstr(byteValue, ptr, b.write(ir.I16)) },
	},
	"size must be that of its type": {func(b *bench) { b.AtomicRMWAdd(ptr, word, b.update(byteValue, ir.SeqCst, 0)) }},
	"alignment must be a power of two": {
		func(b *bench) { b.Load(ir.I32, ptr, b.at, 0, 0) },
		func(b *bench) { b.Store(word, ptr, b.at, 6, 0) },
	},
	"an extending load must widen": {
		func(b *bench) { b.LoadInstr(mir.SExtLoad, ir.I32, ptr, b.read(ir.I32)) },
		func(b *bench) { b.LoadInstr(mir.ZExtLoad, ir.I32, ptr, b.read(ir.I32)) },
	},
	"a load cannot release": {
		func(b *bench) { b.LoadInstr(mir.Load, ir.I32, ptr, b.access(memop.Load, ir.I32, ir.Release)) },
		func(b *bench) { b.LoadInstr(mir.Load, ir.I32, ptr, b.access(memop.Load, ir.I32, ir.AcqRel)) },
	},
	"a store cannot acquire": {
		func(b *bench) { b.StoreInstr(word, ptr, b.access(memop.Store, ir.I32, ir.Acquire)) },
		func(b *bench) { b.StoreInstr(word, ptr, b.access(memop.Store, ir.I32, ir.AcqRel)) },
	},
	"the old value and the operands must have one type": {
		func(b *bench) { b.AtomicCmpXchg(ptr, word, byteValue, b.update(word, ir.SeqCst, ir.SeqCst)) },
		func(b *bench) { b.AtomicCmpXchgWithSuccess(ptr, word, ptr, b.update(word, ir.SeqCst, ir.SeqCst)) },
		func(b *bench) {
			m := mir.Access{Operand: b.update(word, ir.SeqCst, 0), Type: ir.I32}
			b.Emit(mir.Instr{Op: mir.AtomicRMW, Mem: &m}, []mir.Reg{b.Func.NewReg(ir.I64)}, ptr, word)
		},
	},
	"the results must be scalars": {
		func(b *bench) { b.AtomicCmpXchg(ptr, vector, vector, b.update(vector, ir.SeqCst, ir.SeqCst)) },
		func(b *bench) {
			m := mir.Access{Operand: b.update(word, ir.SeqCst, ir.SeqCst), Type: ir.I32}
			b.Emit(mir.Instr{Op: mir.AtomicCmpXchgWithSuccess, Mem: &m}, []mir.Reg{b.Func.NewReg(ir.I32), b.Func.NewReg(ir.Ptr)}, ptr, word, word)
		},
	},
	"must be atomic": {
		func(b *bench) { b.AtomicRMWAdd(ptr, word, b.update(word, ir.NotAtomic, 0)) },
		func(b *bench) { b.AtomicRMWAdd(ptr, word, b.update(word, ir.Unordered, 0)) },
		func(b *bench) { b.AtomicCmpXchg(ptr, word, word, b.update(word, ir.NotAtomic, ir.Monotonic)) },
	},
	"the failure ordering": {
		func(b *bench) { b.AtomicCmpXchg(ptr, word, word, b.update(word, ir.SeqCst, ir.NotAtomic)) },
		func(b *bench) { b.AtomicCmpXchgWithSuccess(ptr, word, word, b.update(word, ir.SeqCst, ir.Release)) },
	},
	"does not suit the type": {
		func(b *bench) { b.AtomicRMWFAdd(ptr, byteValue, b.update(byteValue, ir.SeqCst, 0)) },
		func(b *bench) { b.AtomicRMWAdd(ptr, ptr, b.update(ptr, ir.SeqCst, 0)) },
		func(b *bench) { b.AtomicRMW(ir.RMWFMinimum+1, ptr, word, b.update(word, ir.SeqCst, 0)) },
	},
	"a fence must acquire or release": {func(b *bench) { b.Fence(ir.Monotonic, false) }},
	"is not a register": {
		func(b *bench) { b.Load(ir.Float, ptr, b.at, 4, 0) },
		func(b *bench) { b.Load(ir.ScalableVector(2, ir.I32), ptr, b.at, 4, 0) },
		func(b *bench) { b.Store(mir.NoReg, ptr, b.at, 4, 0) },
		func(b *bench) { b.Store(word, 1000, b.at, 4, 0) },
	},
	"no such opcode":   {func(b *bench) { b.Compute(mir.Like(ir.OpGEP), ir.Ptr, ptr) }},
	"the wrong number": {func(b *bench) { b.LoadInstr(mir.Store, ir.I32, ptr, b.write(ir.I32)) }},
}

func TestBuilderNamesTheBrokenRuleAndEmitsNothing(t *testing.T) {
	for cause, requests := range brokenRules {
		for i, request := range requests {
			t.Run(fmt.Sprint(cause, " ", i), func(t *testing.T) {
				b := newBench(t, "aarch64")
				before := len(b.Block.Instrs)
				request(b)
				wantError(t, b.Err(), cause)
				if len(b.Block.Instrs) != before {
					t.Errorf("it was emitted:\n%s", b.Func)
				}
			})
		}
	}
}

func TestBuilderStopsAtItsFirstError(t *testing.T) {
	b := newBench(t, "aarch64")
	failed := b.Load(ir.I32, word, b.at, 4, 0)
	later := b.Binary(ir.OpAdd, word, word)
	old, ok := b.AtomicCmpXchgWithSuccess(ptr, word, word, b.update(word, ir.SeqCst, ir.SeqCst))
	b.Fence(ir.Monotonic, false)
	if got := [...]mir.Reg{failed, later, old, ok}; got != [...]mir.Reg{mir.NoReg, mir.NoReg, mir.NoReg, mir.NoReg} {
		t.Errorf("got the registers %v", got)
	}
	wantError(t, b.Err(), "%6:_(s32) = G_LOAD %1(s32) :: (load (s32) from %ir.p): the address must be a single pointer")
}
