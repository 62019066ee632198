package dag_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/target"
)

func build(t *testing.T, text string) *dag.Func {
	t.Helper()
	f, err := dag.Build(irtest.Func(t, text), target.BuiltIn()[0])
	if err == nil {
		err = dag.Verify(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var buildCases = []struct{ name, text, want string }{
	{"loads wait for the next store", `
@c = constant i8 7
define i8 @f(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %again = load i8, ptr %p, align 8
  %b = load i8, ptr %q
  %c = load i8, ptr @c
  store i8 %c, ptr %p
  %v = load volatile i8, ptr %q
  fence syncscope("singlethread") acquire
  ret i8 %again
}`, `
bb0.0:
  t0: ch = entry_token
  t1: i64 = copy_from_reg r0
  t2: i8,ch = load t0, t1 (i8 at %p, align 8)
  t3: i64 = copy_from_reg r1
  t4: i8,ch = load t0, t3 (i8 at %q, align 1)
  t7: ch = token_factor t2:ch, t4:ch
  t6: i8,ch = load t0, i64 @c (dereferenceable invariant i8 at @c, align 1)
  t8: ch = store t7, t6, t1 (i8 at %p, align 1)
  t9: i8,ch = load t8, t3 (volatile i8 at %q, align 1)
  t10: ch = fence t9:ch (singlethread acquire)
  ret t10, t2
`},
	{"slots and atomics", `
define i1 @f(i32 %n) {
  %a = alloca i8
  %b = alloca { i8, i32 }
  %c = alloca i16, i32 %n
  %field = getelementptr { i8, i32 }, ptr %b, i64 0, i32 1
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @llvm.memset.p0.i32(ptr %field, i8 0, i32 4, i1 false)
  %old = atomicrmw umax ptr %field, i32 %n release
  %pair = cmpxchg weak ptr %field, i32 %old, i32 1 acq_rel monotonic
  %ok = extractvalue { i32, i1 } %pair, 1
  ret i1 %ok
}`, `
bb0.0:
  t0: ch = entry_token
  t2: i32 = copy_from_reg r0
  t3: i64 = zext t2
  t4: i64 = mul t3, i64 2
  t5: i64,ch = stack_alloc align 2 t0, t4
  t6: i64 = slot1
  t9: ch = lifetime.start t5:ch, t6
  t8: i64 = add t6, i64 4
  t11: i64 = zext i32 4
  t13: ch = memset t9, t8, i8 0, t11 (unknown-size at %field, align 1)
  t14: i32,ch = atomicrmw umax t13, t2, t8 (release i32 at %field, align 4)
  t16: i32,i1,ch = cmpxchg weak t14:ch, t14, i32 1, t8 (acq_rel monotonic i32 at %field, align 4)
  ret t16:ch, t16:1
`},
	{"masked and VP operations", `
define void @f(ptr %p, <2 x i32> %i, <2 x i1> %m, i32 %n) {
  %uniform = getelementptr i32, ptr %p, <2 x i32> %i
  %odd = getelementptr i16, ptr %p, <2 x i32> %i
  %a = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %uniform, <2 x i1> %m, <2 x i32> %i)
  %b = call <2 x i32> @llvm.vp.load.v2i32.p0(ptr %p, <2 x i1> %m, i32 %n)
  call void @llvm.vp.scatter.v2i32.v2p0(<2 x i32> %a, <2 x ptr> %odd, <2 x i1> %m, i32 %n)
  call void @llvm.experimental.vp.strided.store.v2i32.p0.i32(<2 x i32> %b, ptr %p, i32 %n, <2 x i1> %m, i32 2)
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %b, ptr %p, <2 x i1> %m)
  ret void
}`, `
bb0.0:
  t0: ch = entry_token
  t1: i64 = copy_from_reg r0
  t3: <2 x i32> = copy_from_reg r1
  t13: <2 x i1> = copy_from_reg r2
  t14: <2 x i32>,ch = masked.gather scale 4 t0, t1, t3, t13, t3 (<2 x i32> unknown-size, align 1)
  t15: i32 = copy_from_reg r3
  t16: i64 = zext t15
  t17: <2 x i32>,ch = vp.load t0, t1, t13, t16 (<2 x i32> unknown-size at %p, align 8)
  t19: ch = token_factor t14:ch, t17:ch
  t2: <2 x i64> = splat_vector t1
  t4: <2 x i64> = sext t3
  t10: <2 x i64> = splat_vector i64 2
  t11: <2 x i64> = mul t4, t10
  t12: <2 x i64> = add t2, t11
  t20: ch = vp.scatter scale 1 t19, t14, i64 0, t12, t13, t16 (<2 x i32> unknown-size, align 4)
  t23: i64 = sext t15
  t22: i64 = zext i32 2
  t24: ch = experimental.vp.strided.store t20, t17, t1, t23, t13, t22 (<2 x i32> unknown-size, align 4)
  t25: ch = masked.store packed t24, t17, t1, t13 (<2 x i32> unknown-size at %p, align 1)
  ret t25
`},
	{"values between blocks", `
define i8 @f(i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}`, `
bb0.entry:
  t0: ch = entry_token
  t1: i8 = copy_from_reg r0
  t2: ch = copy_to_reg r1 t0, t1
  t3: ch = token_factor t0, t2
  br t3, bb1.loop
bb1.loop:
  t0: ch = entry_token
  t1: i8 = copy_from_reg r1
  t3: i8 = add nuw t1, i8 1
  t6: ch = copy_to_reg r1 t0, t3
  t7: ch = copy_to_reg r2 t0, t1
  t8: ch = token_factor t0, t6, t7
  t5: i1 = icmp ult t3, i8 9
  br t8, t5, bb1.loop, bb2.done
bb2.done:
  t0: ch = entry_token
  t1: i8 = copy_from_reg r2
  ret t0, t1
`},
}

func TestBuild(t *testing.T) {
	for _, c := range buildCases {
		t.Run(c.name, func(t *testing.T) {
			_, graphs, _ := strings.Cut(build(t, c.text).String(), "\nbb0")
			if diff := cmp.Diff(c.want, "\nbb0"+graphs); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestUnsupported(t *testing.T) {
	for _, text := range []string{
		"define void @f() {\n call void @f()\n ret void\n}",
		"define void @f(ptr byval(i32) %p) {\n ret void\n}",
		"define i8 @f() {\n %x = extractvalue [2 x [9000 x i8]] zeroinitializer, 1, 0\n ret i8 %x\n}",
		"define void @f(ptr %p) {\n store [200 x [100 x i8]] zeroinitializer, ptr %p\n ret void\n}",
	} {
		if _, err := dag.Build(irtest.Func(t, text), target.BuiltIn()[0]); !errors.Is(err, dag.ErrUnsupported) {
			t.Errorf("got %v for\n%s", err, text)
		}
	}
}

func TestDotEscapesNamesAndDashesChains(t *testing.T) {
	dot := build(t, "define void @\"a\\22b\"(ptr %\"c\\5C\") {\n store i8 1, ptr %\"c\\5C\"\n ret void\n}").Dot()
	for _, want := range []string{`digraph "a\"b" {`, `at %c\\, align 1)"`, "b0t0 -> b0t3 [style=dashed", "b0t1 -> b0t3;"} {
		if !strings.Contains(dot, want) {
			t.Errorf("no %s in\n%s", want, dot)
		}
	}
}

// Where nothing leads, a value may be used before its definition, or be defined by itself.
func TestUnreachableBlocksAreEmptied(t *testing.T) {
	f := build(t, `
define i8 @f(ptr %p) {
entry:
  br label %exit
dead:
  %a = getelementptr i8, ptr %b, i64 1
  %b = getelementptr i8, ptr %a, i64 1
  %x = load i8, ptr %b
  br label %exit
exit:
  %r = phi i8 [ 1, %entry ], [ %x, %dead ]
  ret i8 %r
}`)
	if want := "bb1.dead:\n  t0: ch = entry_token\n  unreachable t0\nbb2.exit:"; !strings.Contains(f.String(), want) {
		t.Errorf("no\n%s\nin\n%s", want, f)
	}
}

func TestVerifyNamesAnOperandFromAnotherBlock(t *testing.T) {
	f := build(t, `
define i8 @f(i8 %x) {
  %a = add i8 %x, 1
  %b = mul i8 %a, 3
  %c = xor i8 %b, 5
  br label %exit
exit:
  ret i8 %c
}`)
	entry, exit := f.Blocks[0], f.Blocks[1]
	exit.SetArg(exit.Root(), 1, entry.ConstInt(ir.I8, 7))
	if err := dag.Verify(f); err == nil || !strings.Contains(err.Error(), "operand 1 belongs to another block") {
		t.Errorf("got %v", err)
	}
}
