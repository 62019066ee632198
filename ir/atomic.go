package ir

// Ordering is the memory ordering of an access or fence.
type Ordering uint8

// The orderings. Compare them with AtLeast: acquire and release are incomparable.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var orderingNames = [...]string{"not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return orderingNames[o] }

// AtLeast reports whether o is as strong as other, or stronger.
func (o Ordering) AtLeast(other Ordering) bool {
	return o >= other && (o != Release || other != Acquire)
}

// RMW is the operation of an atomicrmw.
type RMW uint8

// The atomicrmw operations.
const (
	RMWXchg RMW = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWFMaximum
	RMWFMinimum
)

var rmwNames = [...]string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum",
}

func (r RMW) String() string { return rmwNames[r] }

// IsFloat reports whether r is floating-point arithmetic.
func (r RMW) IsFloat() bool { return r >= RMWFAdd }

// Since returns the first supported LLVM release that has r.
func (r RMW) Since() int {
	switch r {
	case RMWFMax, RMWFMin:
		return 15
	case RMWUIncWrap, RMWUDecWrap:
		return 16
	case RMWUSubCond, RMWUSubSat:
		return 20
	case RMWFMaximum, RMWFMinimum:
		return 21
	}
	return OldestRelease
}
