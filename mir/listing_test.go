package mir_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/mir"
)

const twoFunctions = `--- |
  define void @f() {
    ret void
  }
...
---
name:            f
body:             |
  bb.0:
    RET_ReallyLR
...
---
name:            'it''s'
registers:
  - { id: 0, class: _ }
body:             |
  bb.0:
    NOP
...
`

func TestSplit(t *testing.T) {
	for _, text := range []string{twoFunctions, strings.ReplaceAll(twoFunctions, "\n", "\r\n")} {
		file, err := mir.Split(text)
		if err != nil || len(file.Listings) != 2 || file.Listings[0].Name != "f" || file.Listings[1].Name != "it's" {
			t.Fatalf("got %+v and %v", file, err)
		}
		source, machine := irtest.Func(t, file.IR), named(t, "aarch64")
		if _, err := file.Listings[0].Parse(source, machine); err != nil {
			t.Error(err)
		}
		_, err = file.Listings[1].Parse(source, machine)
		wantError(t, err, "@it's: line 18: NOP")
	}
}

func TestSplitErrors(t *testing.T) {
	for text, want := range map[string]string{
		strings.TrimSuffix(twoFunctions, "...\n"): "line 12: expected a document",
		"name: f\n...\n":      "line 1: expected a document",
		"---\nbody: |\n...\n": "line 1: a machine function has no name",
	} {
		_, err := mir.Split(text)
		wantError(t, err, want)
	}
}

const selectedSource = `
@g = global i64 0
define void @f(ptr %p) {
  %buf = alloca i64
  br label %"next one"
"next one":
  store i8 0, ptr @g
  br label %exit
exit:
  ret void
}`

func selection(t *testing.T, sections, body string) (*mir.Selection, error) {
	t.Helper()
	return listing(t, document(sections, body)).Selection(irtest.Func(t, selectedSource), named(t, "aarch64").Layout)
}

func describeClaim(c mir.Claim) string {
	block, base := "?", "?"
	if c.Block != nil {
		block = c.Block.Name
	}
	if v := c.Ptr.Base; v != nil && v.Op == ir.OpGlobal {
		base = v.Global.Name
	} else if v != nil {
		base = v.Name
	}
	kind := [...]string{memop.NoBase: "none", memop.IRValue: "value", memop.StackSlot: "slot", memop.ConstantPool: "pool"}[c.Ptr.Kind]
	direction := [...]string{memop.Load: "reads", memop.Store: "writes", memop.Load | memop.Store: "updates"}[c.Flags&(memop.Load|memop.Store)]
	return fmt.Sprintf("%s: %s %s %d at %s %s%+d, align %d of %d", block, c.Opcode, direction, c.Size, kind, base, c.Ptr.Offset, c.Align(), c.BaseAlign)
}

func TestSelectionReadsEveryMemoryOperand(t *testing.T) {
	s, err := selection(t, `
stack:
  - { id: 0, name: buf, size: 8, alignment: 8 }
  - { id: 1, name: '', type: spill-slot, size: 16, alignment: 16 }`, `
  bb.0:
    %1:gpr32, early-clobber %2:gpr32 = PAIR %0, 0 :: (load (s32) from %ir.p + 4, basealign 16), (load (s32) from %ir.p - 8, align 8)
    frame-setup SPILL %1, %stack.1 :: (store (s128) into %stack.1)
    PUT %1, %stack.0.buf :: (store (s24) into %stack.0.buf + 1, align 1, basealign 8)
  bb.1 (%ir-block."next one", align 16):
    SWAP %1 :: (load store seq_cst (s64) on @g)
    %3:fpr64 = GET %const.0 :: (load (<2 x s32>) from constant-pool)
  bb.2:
    SCATTER %3 :: (store unknown-size, align 2)
    WIDE %3 :: (store (<vscale x 4 x s32>) into %ir.p)
  bb.3.exit:
    PUT %1 :: (store (s8) into `+"`ptr getelementptr (i8, ptr @g, i64 1)`"+` + 2)`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range s.Claims {
		got = append(got, describeClaim(c))
	}
	wantLines(t, got, `
		0: PAIR reads 4 at value p+4, align 4 of 16
		0: PAIR reads 4 at value p-8, align 8 of 8
		0: SPILL writes 16 at slot ?+0, align 16 of 16
		0: PUT writes 3 at slot buf+1, align 1 of 8
		next one: SWAP updates 8 at value g+0, align 8 of 8
		next one: GET reads 8 at pool ?+0, align 8 of 8
		?: SCATTER writes -1 at none ?+0, align 2 of 2
		?: WIDE writes -1 at value p+0, align 16 of 16
		exit: PUT writes 1 at value ?+2, align 1 of 1`)
	if len(s.Frame) != 2 || s.Frame[0].Alloca.Name != "buf" || s.Frame[1] != (mir.Slot{Size: 16, Align: 16}) || s.HasCalls {
		t.Errorf("got the frame %+v, and HasCalls is %t", s.Frame, s.HasCalls)
	}
}

func TestSelectionNoticesCalls(t *testing.T) {
	for _, line := range []string{"ADJCALLSTACKDOWN 0, 0", "TCRETURNdi &memcpy, 0, csr_aarch64_aapcs"} {
		if s, err := selection(t, "", "\nbb.0:\n"+line); err != nil || !s.HasCalls {
			t.Errorf("%s: got %+v and %v", line, s, err)
		}
	}
}

func TestSelectionErrors(t *testing.T) {
	_, err := selection(t, "", "\nbb.0:\nPUT %1 :: (store (s8) into %ir.p + x)")
	wantError(t, err, "@f: line 5: memory operand (store (s8) into %ir.p + x)")
	_, err = selection(t, "\nstack:\n  - { id: 0, size: 4, alignment: 3 }", "\nbb.0:")
	wantError(t, err, "needs an id, and an alignment that is a power of two")
}
