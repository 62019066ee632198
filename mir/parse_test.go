package mir_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/mir"
)

// parse reads a listing that stands for a function with the given result and parameters, the alloca %buf and the global @g.
func parse(t *testing.T, machine, signature, text string) (*mir.Func, error) {
	t.Helper()
	source := irtest.Func(t, "@g = global i8 0\ndefine "+signature+" {\n%buf = alloca i64\nstore i8 0, ptr @g\nunreachable\n}")
	return listing(t, text).Parse(source, named(t, machine))
}

func liveIns(registers string) string {
	section := "\nliveins:"
	for name := range strings.FieldsSeq(registers) {
		section += "\n  - { reg: '$" + name + "', virtual-reg: '' }"
	}
	return section
}

var parseCases = []struct{ name, machine, signature, sections, body, want string }{
	{"arguments arrive widened as their attributes say", "aarch64", "i8 @f(i8 signext %a, i16 %b, i1 %c, ptr %p)", liveIns("w0 w1 w2 x3"), `
  bb.1.entry:
    liveins: $w0, $w1, $w2, $x3

    %0:_(s32) = COPY $w0
    %1:_(s32) = COPY $w1
    %2:_(s32) = COPY $w2
    %3:gpr(s64) = COPY $x3
    %4:_(s32) = G_ASSERT_SEXT %0, 8
    $w0 = COPY %4(s32)
    RET_ReallyLR implicit $w0`, `
bb.0:
  %5:_(s8) = COPY $arg0
  %6:_(s32) = G_SEXT %5(s8)
  %0:_(s32) = COPY %6(s32)
  %7:_(s16) = COPY $arg1
  %8:_(s32) = G_ANYEXT %7(s16)
  %1:_(s32) = COPY %8(s32)
  %9:_(s1) = COPY $arg2
  %10:_(s32) = G_ZEXT %9(s1)
  %2:_(s32) = COPY %10(s32)
  %11:_(p0) = COPY $arg3
  %12:_(s64) = G_PTRTOINT %11(p0)
  %3:_(s64) = COPY %12(s64)
  %4:_(s32) = COPY %0(s32)
  %13:_(s8) = G_TRUNC %4(s32)
  RET %13(s8)`},
	{"a wide integer travels in two registers", "x86_64", "i128 @f(i128 %x)", liveIns("rdi rsi"), `
  bb.1 (%ir-block.0):
    %0:_(s64) = COPY $rdi
    %1:_(s64) = COPY $rsi
    $rax = COPY %1(s64)
    $rdx = COPY %0(s64)
    RET 0, implicit $rax, implicit $rdx`, `
bb.0:
  %2:_(s128) = COPY $arg0
  %3:_(s64) = G_EXTRACT %2(s128), 0
  %0:_(s64) = COPY %3(s64)
  %4:_(s128) = COPY $arg0
  %5:_(s64) = G_EXTRACT %4(s128), 64
  %1:_(s64) = COPY %5(s64)
  %6:_(s128) = G_MERGE_VALUES %1(s64), %0(s64)
  RET %6(s128)`},
	{"falling through is spelled out", "aarch64", "void @f()", "", `
  bb.1.entry:
    successors: %bb.2(0x80000000)
    %0:_(s1) = G_CONSTANT i1 true

  bb.2.loop (align 16):
    successors: %bb.2(0x40000000), %bb.7(0x40000000)
    ; predecessors: %bb.1, %bb.2
    %1:_(s1) = G_PHI %0(s1), %bb.1, %2(s1), %bb.2
    %2:_(s1) = G_XOR %1, %0
    G_BRCOND %2(s1), %bb.2

  bb.7:
    successors:

  bb.8:
    G_FENCE 5, 0`, `
bb.0:
  %0:_(s1) = G_CONSTANT i1 true
  G_BR %bb.1
bb.1:
  %1:_(s1) = G_PHI %0(s1), %bb.0, %2(s1), %bb.1
  %2:_(s1) = G_XOR %1(s1), %0(s1)
  G_BRCOND %2(s1), %bb.1
  G_BR %bb.2
bb.2:
  UNREACHABLE
bb.3:
  G_FENCE 5, 0
  UNREACHABLE`},
	{"promises and debug information are dropped", "aarch64", "void @f()", "", `
  bb.0:
    %0:_(s32) = G_FCONSTANT float 1.000000e+00
    DBG_VALUE %0(s32), $noreg, !7, !DIExpression()
    %1:_(i32) = nuw nsw G_ADD killed %0, %0, debug-location !9
    %2:_(s8) = G_CTLZ_ZERO_UNDEF %1(s32)
    %3:_(s1) = samesign G_ICMP intpred(ult), %1(s32), %0
    RET_ReallyLR`, `
bb.0:
  %0:_(s32) = G_CONSTANT i32 1065353216
  %1:_(s32) = G_ADD %0(s32), %0(s32)
  %2:_(s8) = G_CTLZ %1(s32)
  %3:_(s1) = G_ICMP intpred(ult), %1(s32), %0(s32)
  RET`},
	{"objects and memory operands", "aarch64", "void @f()", `
stack:
  - { id: 3, name: buf, type: default, offset: 0, size: 8, alignment: 8,
      stack-id: default, debug-info-variable: '' }`, `
  bb.0:
    %0:_(p0) = G_FRAME_INDEX %stack.3.buf
    %1:_(p0) = G_GLOBAL_VALUE @g
    LIFETIME_START %stack.3.buf
    %2:_(s32) = G_SEXTLOAD %1(p0) :: (volatile "a-target-flag" load (s8) from @g, !tbaa !4, addrspace 1)
    G_STORE %2(s32), %0(p0) :: (store (s16) into %stack.3.buf + 6, basealign 8)
    G_STORE %2(s32), %0(p0) :: (store unordered (s32) into %ir.buf, align 8)
    RET_ReallyLR`, `
bb.0:
  %0:_(p0) = G_FRAME_INDEX %stack.0
  %1:_(p0) = G_GLOBAL_VALUE @g
  %2:_(s32) = G_SEXTLOAD %1(p0) :: (volatile load (s8) from @g, addrspace 1)
  G_STORE %2(s32), %0(p0) :: (store (s16) into %stack.0 + 6, basealign 8)
  G_STORE %2(s32), %0(p0) :: (store unordered (s32) into %ir.buf, align 8)
  RET`},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		t.Run(c.name, func(t *testing.T) {
			f, err := parse(t, c.machine, c.signature, document(c.sections, c.body))
			if err != nil {
				t.Fatal(err)
			}
			wantLines(t, lines(f), c.want)
			wantRoundTrip(t, f)
		})
	}
}

func TestConstantPoolEntryBecomesAGlobal(t *testing.T) {
	f, err := parse(t, "aarch64", "void @f()", document(`
constants:
  - id:              0
    value:           i64 1
    alignment:       8
  - id:              1
    value:           '<2 x i16> <i16 5, i16 -6>'
    alignment:       4
    isTargetSpecific: false`, `
  bb.0:
    %0:_(p0) = G_CONSTANT_POOL %const.1
    RET_ReallyLR`))
	if err != nil {
		t.Fatal(err)
	}
	g := f.Def(0).Global
	if !g.Constant || g.Align != 4 || g.Type.String() != "<2 x i16>" || g.Init.Member(0).Int64() != 5 || g.Init.Member(1).Int64() != -6 {
		t.Errorf("got %+v", g)
	}
}

func TestParseRefusesCallingConventionsThatDoNotAddUp(t *testing.T) {
	const reads = "\nbb.0:\n%0:_(s64) = COPY $x0\n"
	for _, c := range []struct{ name, machine, signature, sections, body string }{
		{"an aggregate", "aarch64", "void @f([1 x i64] %a)", liveIns("x0"), reads},
		{"byval", "aarch64", "void @f(ptr byval(i64) %p)", liveIns("x0"), reads},
		{"a hidden argument", "aarch64", "void @f(i64 %a)", liveIns("x8 x0"), reads},
		{"a register that is no argument", "aarch64", "void @f(i64 %a)", liveIns("x1"), reads},
		{"an argument on the stack", "aarch64", "void @f(i64 %a)", liveIns("x0") + "\nfixedStack:\n  - { id: 0 }", reads},
		{"a big-endian pair", "aarch64_be", "void @f(i128 %a)", liveIns("x0 x1"), reads},
		{"a padded vector", "aarch64", "void @f(<2 x i8> %v)", liveIns("x0"), reads},
		{"a read after the entry", "aarch64", "void @f(i64 %a)", liveIns("x0"), "\nbb.1:" + reads},
		{"a result in memory", "aarch64", "i64 @f()", "", "\nbb.0:\nRET_ReallyLR"},
		{"half of a result", "aarch64", "i128 @f(i64 %a)", liveIns("x0"), reads + "$x0 = COPY %0\nRET_ReallyLR implicit $x0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := parse(t, c.machine, c.signature, document(c.sections, c.body))
			if wantError(t, err, "the calling convention"); !errors.Is(err, mir.ErrUnsupported) {
				t.Errorf("%v does not wrap ErrUnsupported", err)
			}
		})
	}
}

func TestParseErrorsGiveTheLineAndTheCause(t *testing.T) {
	const unsupported, malformed = true, false
	for _, c := range []struct {
		text, want  string
		unsupported bool
	}{
		{"BL @h, csr_aarch64_aapcs", "line 7: BL", unsupported},
		{"%2:gpr32 = MOVi32imm 1", "line 7: a register without a type", unsupported},
		{"%2:_(<vscale x 2 x s8>) = G_IMPLICIT_DEF", "line 7: a scalable vector", unsupported},
		{"%2:_(p0) = G_GLOBAL_VALUE @h", "line 7: G_GLOBAL_VALUE: @h", unsupported},
		{"%2:_(p0) = G_FRAME_INDEX %fixed-stack.0", "line 7: G_FRAME_INDEX: %fixed-stack.0", unsupported},
		{"%2:_(s128) = G_FCONSTANT fp128 0xL00000000000000000000000000000000", "line 7: G_FCONSTANT: the constant fp128", unsupported},
		{"%2:_(s32) = G_ADD %0, $w1", "line 7: G_ADD: the operand $w1", unsupported},
		{"%2:_(bf16) = G_FCONSTANT bfloat +inf\n%3:_(bf16) = G_FNEG %2", "line 8: G_FNEG of bf16", unsupported},
		{"%2:_(q32) = G_IMPLICIT_DEF", `line 7: "q32" is not a type`, malformed},
		{"%9999999:_(s32) = G_IMPLICIT_DEF", `line 7: "%9999999:_(s32)" is not a virtual register`, malformed},
		{"%2:_(s32) = G_CONSTANT", "line 7: G_CONSTANT: an operand is missing", malformed},
		{"%2:_(s32) = G_CONSTANT i32 one", `line 7: G_CONSTANT: "i32 one" is not a constant`, malformed},
		{"%2:_(s1) = G_ICMP intpred(oeq), %0, %0", `line 7: G_ICMP: "intpred(oeq)" is not a predicate`, malformed},
		{"G_FENCE 2, 1", "line 7: G_FENCE: expected an ordering and a scope", malformed},
		{"G_STORE %0, %1 :: store", "line 7: memory operand store: expected a load or store in parentheses", malformed},
		{"G_STORE %0, %1 :: (store)", "line 7: memory operand (store): expected a size", malformed},
		{"G_STORE %0, %1 :: (store (s32), align 3)", "line 7: memory operand (store (s32), align 3): the alignment", malformed},
		{"G_STORE %0, %7 :: (store (s32))", "%7 is not a register", malformed},
		// None of these may lose the condition.
		{"G_BRCOND %0, %bb.0\n%2:_(s32) = G_IMPLICIT_DEF", "line 8: expected G_BR", malformed},
		{"G_BRCOND %0, %bb.0\n%2:_(s32) = COPY %0\nG_BR %bb.0", "line 8: expected G_BR", malformed},
		{"G_BRCOND %0, %bb.0\nRET_ReallyLR", "line 8: expected G_BR", malformed},
		{"G_BRCOND %0, %bb.0", "G_BRCOND has no block to fall through to", malformed},
	} {
		_, err := parse(t, "aarch64", "void @f()", document("", "\nbb.0:\n%0:_(s32) = G_IMPLICIT_DEF\n%1:_(p0) = G_IMPLICIT_DEF\n"+c.text))
		if wantError(t, err, c.want); errors.Is(err, mir.ErrUnsupported) != c.unsupported {
			t.Errorf("%v: wrapping ErrUnsupported should be %t", err, c.unsupported)
		}
	}
}

// A listing that lacks any one byte is either refused or is a valid function that prints and parses.
func TestParseSurvivesDamage(t *testing.T) {
	for _, c := range parseCases {
		whole, err := parse(t, c.machine, c.signature, document(c.sections, c.body))
		if err != nil {
			t.Fatal(err)
		}
		text := document(c.sections, c.body)
		for i := range text {
			file, err := mir.Split(text[:i] + text[i+1:])
			if err != nil || len(file.Listings) == 0 {
				continue
			}
			if f, err := file.Listings[0].Parse(whole.Source, whole.Target); err == nil {
				wantRoundTrip(t, f)
			}
		}
	}
}
