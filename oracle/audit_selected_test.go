package oracle_test

import (
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

const auditedProgram = `; INPUT @f: %p=m0+0 %skip=0x1 m0=00*64
define void @f(ptr %p, i1 %skip) {
entry:
  %slot = alloca [3 x i32], align 4
  %pad = alloca i32, align 4
  %p4 = getelementptr i8, ptr %p, i64 4
  %p48 = getelementptr i8, ptr %p, i64 48
  store i32 -1, ptr %p4, align 4
  store i32 1, ptr %pad, align 4
  %m = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %slot, i32 4, <4 x i1> <i1 true, i1 false, i1 false, i1 false>, <4 x i32> zeroinitializer)
  %s = call <2 x i32> @llvm.experimental.vp.strided.load.v2i32.p0.i64(ptr align 4 %p48, i64 -8, <2 x i1> <i1 true, i1 true>, i32 2)
  br i1 %skip, label %exit, label %rare
rare:
  store i64 0, ptr %p4, align 8
  br label %exit
exit:
  ret void
}
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, i32, <4 x i1>, <4 x i32>)
declare <2 x i32> @llvm.experimental.vp.strided.load.v2i32.p0.i64(ptr, i64, <2 x i1>, i32)`

func TestAuditOfSelectedOperands(t *testing.T) {
	for _, tc := range []struct {
		name, body string
		release    int
		want       oracle.Rule
		untied     int
	}{
		{name: "true", body: "ST :: (store (s16) into %ir.p4 + 2, basealign 4)"},
		{name: "alignment", body: "ST :: (store (s32) into %ir.p4, align 8)", want: oracle.FalseAlignment},
		{name: "offset", body: "ST :: (store (s32) into %ir.p4 + 8)", want: oracle.FalseBase},
		{name: "size", body: "LD :: (load (s128) from %ir.slot, align 4)", want: oracle.FalseSize},
		{name: "size within the aligned block", body: "LD :: (load (s128) from %ir.slot)"},
		{name: "unknown size", body: "LD :: (load unknown-size from %ir.slot, align 4)"},
		{name: "slot that llc aligned", body: "ST :: (store (s32) into %ir.pad, align 8)"},
		{name: "more than llc aligned it", body: "ST :: (store (s32) into %stack.1.pad, align 16)", want: oracle.FalseAlignment},
		{name: "below the base", body: "LD :: (load unknown-size from %ir.p48, align 4)", release: 18, want: oracle.FalseBase},
		{name: "below the base, once that is allowed", body: "LD :: (load unknown-size from %ir.p48, align 4)", release: 19},
		{name: "block that does not run", body: "bb.1.rare:\nST :: (store (s64) into %ir.p4)", untied: 1},
		{name: "no base", body: "ST :: (store (s32))"},
		{name: "no base, too aligned", body: "ST :: (store (s32), align 16)", want: oracle.FalseAlignment},
		{name: "no base, but a call may write", body: "ADJCALLSTACKDOWN 0\nST :: (store (s32), align 16)", untied: 1},
		{name: "the compiler's own memory", body: "LD :: (load (s64) from got), (store (s32) into %fixed-stack.0)"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c, machine := irtest.Case(t, auditedProgram), target.BuiltIn()[0]
			machine.Release = tc.release
			reference, err := oracle.NewReference(c, machine)
			if err != nil {
				t.Fatal(err)
			}
			file, err := mir.Split("---\nname: f\nstack:\n  - { id: 0, name: slot, size: 12, alignment: 16 }\n" +
				"  - { id: 1, name: pad, size: 4,\n      alignment: 8 }\nbody: |\nbb.0.entry:\n" + tc.body + "\n...\n")
			if err != nil {
				t.Fatal(err)
			}
			selected, err := file.Listings[0].Selection(c.Func, machine.Layout)
			if err != nil {
				t.Fatal(err)
			}
			failure, untied := reference.Audit(selected)
			if failure == nil && (tc.want != "" || untied != tc.untied) || failure != nil && failure.Rule != tc.want {
				t.Errorf("got %v with %d untied, want %q with %d", failure, untied, tc.want, tc.untied)
			}
		})
	}
}

func TestAVolatileStoreToASlotNeedsAnInstruction(t *testing.T) {
	c, machine := irtest.Case(t, `; INPUT @f: %p=m0+0 m0=00*4
define void @f(ptr %p) {
  %slot = alloca [2 x i32], align 4
  %high = getelementptr i8, ptr %slot, i64 4
  store i32 0, ptr %p, align 4
  store volatile i16 1, ptr %high, align 4
  %top = getelementptr i8, ptr %high, i64 2
  store volatile i16 2, ptr %top, align 2
  ret void
}`), target.BuiltIn()[0]
	for body, isLost := range map[string]bool{
		"ST %stack.0.slot, 4 :: (volatile store (s32) into %ir.high)": false,
		"ST %stack.0.slot, 4 :: (store (s32) into %stack.0.slot + 4)": false,
		"ST %stack.0.slot, 4":                                                              false,
		"%1:gpr = ADD %stack.0.slot, 4":                                                    false,
		"ST %stack.0.slot, 4 :: (volatile store (s16) into %ir.high)":                      true,
		"ST %stack.0.slot :: (store (s16) into %ir.high), (store (s16) into %ir.high + 2)": false,
		"LIFETIME_END %stack.0.slot":                                                       true,
		"ST %0 :: (store (s32) into %ir.p)":                                                true,
		"LD %stack.0.slot, 4 :: (load (s32) from %ir.high)":                                true,
	} {
		reference, err := oracle.NewReference(c, machine)
		if err != nil {
			t.Fatal(err)
		}
		file, err := mir.Split("---\nname: f\nstack:\n  - { id: 0, name: slot, size: 8, alignment: 4 }\nbody: |\nbb.0:\n" + body + "\n...\n")
		if err != nil {
			t.Fatal(err)
		}
		selected, err := file.Listings[0].Selection(c.Func, machine.Layout)
		if err != nil {
			t.Fatal(err)
		}
		if failure, _ := reference.Audit(selected); isLost != (failure != nil) || isLost && failure.Rule != oracle.VolatileChanged {
			t.Errorf("%s: got %v", body, failure)
		}
	}
}
