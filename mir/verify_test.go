package mir_test

import (
	"slices"
	"testing"

	"github.com/memfuzz/memfuzz/mir"
)

// verify has Parse check a body that follows these registers.
func verify(t *testing.T, body string) error {
	t.Helper()
	_, err := parse(t, "aarch64", "void @f(i32 %x)", document("", `
bb.0:
  %1:_(s1) = G_IMPLICIT_DEF
  %8:_(s8) = G_IMPLICIT_DEF
  %32:_(s32) = G_IMPLICIT_DEF
  %64:_(p0) = G_IMPLICIT_DEF
  %2:_(<2 x s32>) = G_IMPLICIT_DEF
`+body))
	return err
}

// Each row has an instruction that obeys an operand rule, and a like one that breaks it.
var operandRules = []struct{ valid, invalid, cause string }{
	{"%0:_(s32) = G_ADD %32, %32", "%0:_(s32) = G_ADD %32, %8", "must have one type"},
	{"%0:_(p0) = G_FREEZE %64", "%0:_(p0) = G_AND %64, %64", "must not be a pointer"},
	{"%0:_(s32) = G_FNEG %32", "%0:_(s8) = G_FNEG %8", "no float has the result's width"},
	{"%0:_(s32) = G_BSWAP %32", "%0:_(s8) = G_BSWAP %8", "must be even"},
	{"%0:_(s32) = G_ROTR %32, %8", "%0:_(s32) = G_ROTR %32, %2", "the amount its shape"},
	{"%0:_(s32) = G_UBFX %32, %8, %8", "%0:_(s8) = G_UBFX %32, %8, %8", "the first of the result's type"},
	{"%0:_(s32) = G_SEXT_INREG %32, 31", "%0:_(s32) = G_SEXT_INREG %32, 32", "below the register's"},
	{"%0:_(s8), %3:_(s1) = G_UADDE %8, %8, %1", "%0:_(s8), %3:_(s1) = G_UADDE %8, %8, %8", "the carries"},
	{"%0:_(s8) = G_FCMP floatpred(ult), %32, %32", "%0:_(s8) = G_ICMP floatpred(ult), %32, %32", "the predicate does not suit"},
	{"%0:_(<2 x s1>) = G_ICMP intpred(ne), %2, %2", "%0:_(s1) = G_ICMP intpred(ne), %2, %2", "the result their shape"},
	{"%0:_(s8) = G_PTRTOINT %64", "%0:_(s8) = G_TRUNC %64", "wrong kind or shape"},
	{"%0:_(s32) = G_SITOFP %8", "%0:_(s32) = G_FPTOSI %8", "no float has that width"},
	{"%0:_(s31) = G_TRUNC %32", "%0:_(s32) = G_TRUNC %32", "must be narrower"},
	{"%0:_(s9) = G_ANYEXT %8", "%0:_(s8) = G_ANYEXT %8", "must be wider"},
	{"%0:_(s64) = G_BITCAST %2", "%0:_(s32) = G_BITCAST %2", "the operand's size"},
	{"%0:_(<2 x s32>) = G_SELECT %2, %2, %2", "%0:_(s32) = G_SELECT %2, %32, %32", "the condition must be"},
	{"%0:_(s32) = G_EXTRACT_VECTOR_ELT %2, %8", "%0:_(s8) = G_EXTRACT_VECTOR_ELT %2, %8", "a vector of the result's type"},
	{"%0:_(<2 x s32>) = G_INSERT_VECTOR_ELT %2, %32, %8", "%0:_(<2 x s32>) = G_INSERT_VECTOR_ELT %2, %8, %8", "one lane"},
	{"%3:_(s64) = G_SEXT %32\n%0:_(p0) = G_PTR_ADD %64, %3", "%0:_(p0) = G_PTR_ADD %64, %32", "an integer as wide"},
	{"%0:_(s32) = COPY $arg0", "%0:_(s8) = COPY $arg0", "the argument's type"},
	{"%0:_(s32) = COPY $arg0", "%0:_(s32) = COPY $arg1", "no such argument"},
	{"%0:_(s8) = G_CONSTANT i8 -1", "%0:_(s8) = G_CONSTANT i32 256", "holds the constant"},
	{"%0:_(p0) = G_GLOBAL_VALUE @g", "%0:_(s64) = G_GLOBAL_VALUE @g", "must be a pointer"},
	{"%0:_(s16) = G_MERGE_VALUES %8, %8", "%0:_(s32) = G_MERGE_VALUES %8, %8", "add up to the result"},
	{"%0:_(<4 x s32>) = G_CONCAT_VECTORS %2, %2", "%0:_(s128) = G_CONCAT_VECTORS %2, %2", "wrong kind"},
	{"%0:_(s32), %3:_(s32) = G_UNMERGE_VALUES %2", "%0:_(s32) = G_UNMERGE_VALUES %32", "add up to the operand"},
	{"%0:_(s8) = G_EXTRACT %32, 24", "%0:_(s8) = G_EXTRACT %32, 25", "inside the register"},
	{"%0:_(s32) = G_INSERT %32, %8, 24", "%0:_(s8) = G_INSERT %32, %8, 0", "the first operand's type"},
	{"%0:_(<2 x s8>) = G_BUILD_VECTOR_TRUNC %32, %32", "%0:_(<2 x s32>) = G_BUILD_VECTOR %8, %8", "no narrower than a lane"},
	{"%0:_(<2 x s8>) = G_BUILD_VECTOR %8, %8", "%0:_(<3 x s8>) = G_BUILD_VECTOR %8, %8", "one operand for each lane"},
	{"%0:_(s32) = G_SHUFFLE_VECTOR %2, %2, shufflemask(3)", "%0:_(s32) = G_SHUFFLE_VECTOR %2, %2, shufflemask(4)", "the mask must choose"},
	{"G_MEMSET %64, %8, %32, 0 :: (store (s8))", "G_MEMSET %64, %64, %32, 0 :: (store (s8))", "a pointer or byte"},
	{"G_MEMCPY %64, %64, %32, 0 :: (store (s8)), (load (s8))", "G_MEMCPY %64, %64, %32, 0 :: (store (s8))", "one memory operand for each address"},
	{"G_MEMMOVE %64, %64, %32, 1 :: (store (s8)), (load (s8))", "G_MEMMOVE %64, %64, %32, 1 :: (load (s8)), (store (s8))", "wrong direction"},
	{"%0:_(s8) = G_FREEZE %8", "%0:_(s8) = G_FREEZE %8 :: (load (s8))", "takes no memory operand"},
	{"%0:_(s8) = G_FREEZE %8", "%0:_(s8) = G_FREEZE %8, %bb.0", "takes no block"},
	{"G_BRCOND %8, %bb.0\nG_BR %bb.0", "G_BRCOND %64, %bb.0\nG_BR %bb.0", "a scalar condition"},
}

func TestOperandRules(t *testing.T) {
	for _, c := range operandRules {
		t.Run(c.invalid, func(t *testing.T) {
			if err := verify(t, c.valid); err != nil {
				t.Error(err)
			}
			wantError(t, verify(t, c.invalid), c.cause)
		})
	}
}

func TestVerifyFollowsDefinitions(t *testing.T) {
	// bb.2 is reached from the entry, and through bb.1, which defines %3.
	const diamond = "G_BRCOND %1, %bb.2\nbb.1:\n%3:_(s8) = COPY %8\nbb.2:\n"
	if err := verify(t, diamond+"%0:_(s8) = G_PHI %8, %bb.0, %3, %bb.1"); err != nil {
		t.Error(err)
	}
	for body, cause := range map[string]string{
		"%8:_(s8) = G_IMPLICIT_DEF":                                  "bb.0: %8:_(s8) = G_IMPLICIT_DEF: %8 is defined twice",
		"%0:_(s8) = G_ADD %0, %8":                                    "%0 is not defined on every path",
		"%0:_(s8) = COPY %3\n%3:_(s8) = COPY %8":                     "%3 is not defined on every path",
		"%0:_(s8) = G_PHI":                                           "a phi must be at the start of a block other than the entry",
		"RET\nRET":                                                   "exactly one terminator",
		diamond + "%0:_(s8) = COPY %3":                               "bb.2: %0:_(s8) = COPY %3(s8): %3 is not defined on every path",
		diamond + "%0:_(s8) = G_PHI %3, %bb.0, %3, %bb.1":            "%3 is not defined on every path",
		diamond + "%0:_(s8) = G_PHI %3, %bb.1":                       "one value for each predecessor",
		diamond + "%0:_(s8) = G_PHI %8, %bb.0, %3, %bb.1, %3, %bb.2": "one value for each predecessor",
		diamond + "%0:_(s8) = G_PHI %8, %bb.0, %3, %bb.1, %8, %bb.1": "one value for each predecessor",
		diamond + "G_FENCE 4, 1\n%0:_(s8) = G_PHI %8, %bb.0":         "a phi must be at the start",
	} {
		wantError(t, verify(t, body), cause)
	}
}

// A pass may change a function without a Builder, in ways that no text can spell.
func TestVerifyCatchesEdits(t *testing.T) {
	for cause, edit := range map[string]func(f *mir.Func){
		"the function has no block":       func(f *mir.Func) { f.Blocks = nil },
		"bb.2 is empty":                   func(f *mir.Func) { f.AddBlock() },
		"bb.0 is empty or out of place":   func(f *mir.Func) { slices.Reverse(f.Blocks) },
		"a block of another function":     func(f *mir.Func) { f.Blocks[0].Terminator().Targets[0] = new(mir.Func).AddBlock() },
		"exactly one terminator":          func(f *mir.Func) { f.Blocks[0].Instrs = f.Blocks[0].Instrs[:1] },
		"%0 is not defined":               func(f *mir.Func) { f.Blocks[0].Instrs = f.Blocks[0].Instrs[1:] },
		"no such object":                  func(f *mir.Func) { f.Frame = nil },
		"parts of the function's result":  func(f *mir.Func) { f.Blocks[1].Terminator().Uses = nil },
		"exactly one memory operand":      func(f *mir.Func) { f.Blocks[1].Instrs[0].Mem = nil },
		"the number of blocks is wrong":   func(f *mir.Func) { f.Blocks[0].Terminator().Targets = nil },
		"0 operands are the wrong number": func(f *mir.Func) { f.Blocks[1].Instrs[0].Uses = nil },
	} {
		f := translate(t, "aarch64", "define i8 @f() {\n%p = alloca i8\nbr label %next\nnext:\n%x = load i8, ptr %p\nret i8 %x\n}")
		edit(f)
		wantError(t, mir.Verify(f), cause)
	}
}
