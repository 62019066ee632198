package mir

import (
	"testing"

	"github.com/memfuzz/memfuzz/ir"
)

func TestReleasedOpcodesKeepTheirValues(t *testing.T) {
	released := []Opcode{
		Argument, Constant, ImplicitDef, FrameIndex, GlobalValue, Copy, Phi, PtrAdd, AnyExt, SExtInReg, RotL,
		RotR, UBFX, SBFX, UMulH, SMulH, UAddO, USubO, UAddE, USubE, MergeValues, UnmergeValues, Extract, Insert,
		BuildVector, ConcatVectors, ShuffleVector, Load, SExtLoad, ZExtLoad, Store, AtomicCmpXchg,
		AtomicCmpXchgWithSuccess, AtomicRMW, MemCpy, MemMove, MemSet, Fence, Br, BrCond, Return, Unreachable,
	}
	for i, op := range released {
		if want := 128 + i; int(op) != want {
			t.Errorf("%s is %d, and was released as %d", op, op, want)
		}
	}
}

func TestNoOperationOfTheIRSharesAValueWithAnOwnOpcode(t *testing.T) {
	for i := range opcodes {
		if op := ir.Op(i); op.String() != "" && Like(op).IR() != op {
			t.Errorf("Like(%s) is among the opcodes that the IR lacks", op)
		}
	}
}
