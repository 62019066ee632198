package ir

import (
	"strings"
	"testing"
)

// releasedOps names the operations of the first release in the order of their values.
const releasedOps = `
	invalid param const undef poison zeroinitializer splat aggregate global add sub mul udiv sdiv urem srem shl
	lshr ashr and or xor smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat icmp fshl fshr bswap bitreverse
	ctpop abs ctlz cttz fadd fsub fmul fdiv maxnum minnum maximum minimum copysign fcmp fneg fabs trunc zext sext
	fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast select freeze extractelement
	insertelement shufflevector extractvalue insertvalue getelementptr ptrmask vscale stepvector phi alloca load
	store atomicrmw cmpxchg fence memcpy memmove memset lifetime.start lifetime.end masked.load masked.store
	masked.gather masked.scatter masked.expandload masked.compressstore vp.load vp.store vp.gather vp.scatter
	experimental.vp.strided.load experimental.vp.strided.store assume call ret br switch unreachable`

func TestReleasedOpsKeepTheirValues(t *testing.T) {
	for value, want := range strings.Fields(releasedOps) {
		if got := Op(value).String(); got != want {
			t.Errorf("Op(%d) is %q, and was released as %q", value, got, want)
		}
	}
}

func TestRowsOfTheOpTableAreWhole(t *testing.T) {
	seen := map[string]bool{}
	for i, row := range opTable {
		op := Op(i)
		if row.name == "" {
			continue
		}
		if seen[row.name] {
			t.Errorf("two rows are named %s", op)
		}
		seen[row.name] = true
		if op.is(noClass) && op != OpInvalid && op != OpParam {
			t.Errorf("%s has no class", op)
		}
		for _, r := range row.suffixes {
			if !row.intrinsic || r != resultValue && op.indexOf(r) < 0 {
				t.Errorf("%s has a suffix for a value that it lacks, or is no intrinsic", op)
			}
		}
		if op.IsMasked() && (op.IsLoad() == op.IsStore() || op.indexOf(maskArg) < 0 || op.indexOf(pointerArg) < 0) {
			t.Errorf("%s must load or store, with a pointer and a mask", op)
		}
		isLanewise := (op.IsInteger() || op.IsFloat()) && !op.isComparison()
		for n := range row.operands {
			if isLanewise && op.OperandType(n, I32) == Void {
				t.Errorf("the result of %s does not decide the type of operand %d", op, n)
			}
		}
	}
}
