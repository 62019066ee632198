package mir_test

import (
	"errors"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/mir"
)

var translateCases = []struct{ name, machine, text, want string }{
	{"an aggregate is accessed field by field", "aarch64", `
define { i8, float } @f(ptr %p, [2 x i16] %a) {
  store volatile [2 x i16] %a, ptr %p, align 8
  %s = load { i8, float }, ptr %p, align 8
  %t = insertvalue { i8, float } %s, i8 7, 0
  ret { i8, float } %t
}`, `
bb.0:
  %0:_(p0) = COPY $arg0
  %1:_(s16) = COPY $arg1
  %2:_(s16) = COPY $arg2
  G_STORE %1(s16), %0(p0) :: (volatile store (s16) into %ir.p, align 8)
  %3:_(s64) = G_CONSTANT i64 2
  %4:_(p0) = G_PTR_ADD %0(p0), %3(s64)
  G_STORE %2(s16), %4(p0) :: (volatile store (s16) into %ir.p + 2, basealign 8)
  %5:_(s8) = G_LOAD %0(p0) :: (load (s8) from %ir.p, align 8)
  %6:_(s64) = G_CONSTANT i64 4
  %7:_(p0) = G_PTR_ADD %0(p0), %6(s64)
  %8:_(s32) = G_LOAD %7(p0) :: (load (s32) from %ir.p + 4, basealign 8)
  %9:_(s8) = G_CONSTANT i8 7
  RET %9(s8), %8(s32)`},
	{"an odd integer is loaded in pieces, in the target's byte order", "mips", `
define i24 @f(ptr %p) {
  %x = load i24, ptr %p, align 4
  ret i24 %x
}`, `
bb.0:
  %0:_(p0) = COPY $arg0
  %1:_(s24) = G_ZEXTLOAD %0(p0) :: (load (s16) from %ir.p, align 4)
  %2:_(s24) = G_CONSTANT i24 8
  %3:_(s24) = G_SHL %1(s24), %2(s24)
  %4:_(s32) = G_CONSTANT i32 2
  %5:_(p0) = G_PTR_ADD %0(p0), %4(s32)
  %6:_(s8) = G_LOAD %5(p0) :: (load (s8) from %ir.p + 2, align 2, basealign 4)
  %7:_(s24) = G_ZEXT %6(s8)
  %8:_(s24) = G_OR %3(s24), %7(s24)
  RET %8(s24)`},
	{"a volatile one is loaded whole", "mips", `
define i24 @f(ptr %p) {
  %x = load volatile i24, ptr %p, align 4
  ret i24 %x
}`, `
bb.0:
  %0:_(p0) = COPY $arg0
  %1:_(s24) = G_LOAD %0(p0) :: (volatile load (s24) from %ir.p, align 4)
  RET %1(s24)`},
	{"atomics keep their orderings, and a cmpxchg becomes strong", "aarch64", `
define i1 @f(ptr %p, i32 %x, half %h) {
  %a = load atomic i32, ptr %p acquire, align 4
  store atomic i32 %a, ptr %p syncscope("singlethread") release, align 4
  %b = atomicrmw volatile uinc_wrap ptr %p, i32 %x monotonic
  %c = atomicrmw fmaximum ptr %p, half %h seq_cst
  fence acq_rel
  %pair = cmpxchg weak ptr %p, i32 %b, i32 %x release acquire
  %ok = extractvalue { i32, i1 } %pair, 1
  ret i1 %ok
}`, `
bb.0:
  %0:_(p0) = COPY $arg0
  %1:_(s32) = COPY $arg1
  %2:_(s16) = COPY $arg2
  %3:_(s32) = G_LOAD %0(p0) :: (load acquire (s32) from %ir.p)
  G_STORE %3(s32), %0(p0) :: (store syncscope("singlethread") release (s32) into %ir.p)
  %4:_(s32) = G_ATOMICRMW_UINC_WRAP %0(p0), %1(s32) :: (volatile load store monotonic (s32) on %ir.p)
  %5:_(s16) = G_ATOMICRMW_FMAXIMUM %0(p0), %2(s16) :: (load store seq_cst (s16) on %ir.p)
  G_FENCE 6, 1
  %6:_(s32), %7:_(s1) = G_ATOMIC_CMPXCHG_WITH_SUCCESS %0(p0), %4(s32), %1(s32) :: (load store release acquire (s32) on %ir.p)
  RET %7(s1)`},
	{"constant indices are added together, last", "aarch64", `
@"a b" = global [4 x { i8, [3 x i16] }] zeroinitializer
define void @f(i32 %i) {
  %slot = alloca i32, i32 2
  %q = getelementptr { i8, [3 x i16] }, ptr @"a b", i32 %i, i32 1, i64 2
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %slot, ptr %q, i32 %i, i1 true)
  ret void
}`, `
bb.0:
  %0:_(s32) = COPY $arg0
  %1:_(p0) = G_FRAME_INDEX %stack.0
  %2:_(p0) = G_GLOBAL_VALUE @"a b"
  %3:_(s64) = G_SEXT %0(s32)
  %4:_(s64) = G_CONSTANT i64 8
  %5:_(s64) = G_MUL %3(s64), %4(s64)
  %6:_(p0) = G_PTR_ADD %2(p0), %5(s64)
  %7:_(s64) = G_CONSTANT i64 6
  %8:_(p0) = G_PTR_ADD %6(p0), %7(s64)
  G_MEMCPY %1(p0), %8(p0), %0(s32), 0 :: (volatile store unknown-size into %ir.slot, align 4), (volatile load unknown-size from %ir.q, align 1)
  RET`},
	{"a switch becomes comparisons, and an unreachable block goes", "aarch64", `
define i8 @f(i8 %x) {
entry:
  switch i8 %x, label %exit [ i8 1, label %exit
                              i8 2, label %never ]
dead:
  br label %exit
never:
  unreachable
exit:
  %r = phi i8 [ %x, %entry ], [ %x, %entry ], [ 9, %dead ]
  ret i8 %r
}`, `
bb.0:
  %0:_(s8) = COPY $arg0
  %1:_(s8) = G_CONSTANT i8 1
  %2:_(s1) = G_ICMP intpred(eq), %0(s8), %1(s8)
  G_BRCOND %2(s1), %bb.2
  G_BR %bb.1
bb.1:
  %3:_(s8) = G_CONSTANT i8 2
  %4:_(s1) = G_ICMP intpred(eq), %0(s8), %3(s8)
  G_BRCOND %4(s1), %bb.4
  G_BR %bb.3
bb.2:
  %5:_(s8) = G_PHI %0(s8), %bb.0, %0(s8), %bb.3
  RET %5(s8)
bb.3:
  G_BR %bb.2
bb.4:
  UNREACHABLE`},
	{"a phi's constant is made before the jump", "aarch64", `
define <2 x i8> @f(i1 %c) {
entry:
  br label %loop
loop:
  %v = phi <2 x i8> [ <i8 1, i8 poison>, %entry ], [ %swapped, %loop ]
  %swapped = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 3, i32 poison>
  br i1 %c, label %loop, label %exit
exit:
  ret <2 x i8> %v
}`, `
bb.0:
  %0:_(s1) = COPY $arg0
  %3:_(s8) = G_CONSTANT i8 1
  %4:_(s8) = G_IMPLICIT_DEF
  %5:_(<2 x s8>) = G_BUILD_VECTOR %3(s8), %4(s8)
  G_BR %bb.1
bb.1:
  %1:_(<2 x s8>) = G_PHI %5(<2 x s8>), %bb.0, %2(<2 x s8>), %bb.1
  %2:_(<2 x s8>) = G_SHUFFLE_VECTOR %1(<2 x s8>), %1(<2 x s8>), shufflemask(3, undef)
  G_BRCOND %0(s1), %bb.1
  G_BR %bb.2
bb.2:
  RET %1(<2 x s8>)`},
	{"pure operations on aggregates and on vectors of pointers", "mips", `
define <2 x ptr> @f({ i8, [2 x ptr] } %s, i1 %c, <2 x i32> %i) {
  %a = extractvalue { i8, [2 x ptr] } %s, 1
  %chosen = select i1 %c, [2 x ptr] %a, [2 x ptr] zeroinitializer
  %frozen = freeze [2 x ptr] %chosen
  %p = extractvalue [2 x ptr] %frozen, 1
  %lanes = getelementptr i8, ptr %p, <2 x i32> %i
  ret <2 x ptr> %lanes
}`, `
bb.0:
  %0:_(s8) = COPY $arg0
  %1:_(p0) = COPY $arg1
  %2:_(p0) = COPY $arg2
  %3:_(s1) = COPY $arg3
  %4:_(<2 x s32>) = COPY $arg4
  %5:_(p0) = G_CONSTANT i32 0
  %6:_(p0) = G_CONSTANT i32 0
  %7:_(p0) = G_SELECT %3(s1), %1(p0), %5(p0)
  %8:_(p0) = G_SELECT %3(s1), %2(p0), %6(p0)
  %9:_(p0) = G_FREEZE %7(p0)
  %10:_(p0) = G_FREEZE %8(p0)
  %11:_(<2 x p0>) = G_BUILD_VECTOR %10(p0), %10(p0)
  %12:_(<2 x p0>) = G_PTR_ADD %11(<2 x p0>), %4(<2 x s32>)
  RET %12(<2 x p0>)`},
}

func TestTranslate(t *testing.T) {
	for _, c := range translateCases {
		t.Run(c.name, func(t *testing.T) {
			f := translate(t, c.machine, c.text)
			wantLines(t, lines(f), c.want)
			wantRoundTrip(t, f)
		})
	}
}

func TestTranslateNamesWhatItCannotExpress(t *testing.T) {
	for _, c := range []struct{ params, body, cause string }{
		{"", "call void @f()", "a call"},
		{"ptr byval(i32) %p", "", "a byval argument"},
		{"<vscale x 2 x i8> %v", "", "a scalable vector"},
		{"", "%n = call i64 @llvm.vscale.i64()", "vscale"},
		{"ptr %p", "store [200 x [100 x i8]] zeroinitializer, ptr %p", "a large or scalable aggregate"},
		{"ptr %p, <2 x i1> %m", "call void @llvm.masked.store.v2i1.p0(<2 x i1> %m, ptr %p, <2 x i1> %m)", "a masked or VP operation"},
		{"bfloat %x", "%y = fadd bfloat %x, %x", "bfloat arithmetic"},
		{"ptr %p, bfloat %x", "%y = atomicrmw fadd ptr %p, bfloat %x monotonic", "bfloat arithmetic"},
		{"i32 %n", "%a = alloca i8, i32 %n", "an alloca that is not static"},
		{"", "br label %next\nnext:\n%a = alloca i8", "an alloca that is not static"},
		{"", "%a = alloca i32, i64 -1", "an alloca that is not static"},
	} {
		_, err := mir.Translate(irtest.Func(t, "define void @f("+c.params+") {\n"+c.body+"\nret void\n}"), named(t, "aarch64"))
		if wantError(t, err, "@f: "+c.cause); !errors.Is(err, mir.ErrUnsupported) {
			t.Errorf("%q: %v does not wrap ErrUnsupported", c.body, err)
		}
	}
}
