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

// rmwTable says what each atomicrmw operation is.
var rmwTable = [...]struct {
	name  string
	float bool
	since int // the first release that has it; 0 if all do
}{
	RMWXchg:     {name: "xchg"},
	RMWAdd:      {name: "add"},
	RMWSub:      {name: "sub"},
	RMWAnd:      {name: "and"},
	RMWNand:     {name: "nand"},
	RMWOr:       {name: "or"},
	RMWXor:      {name: "xor"},
	RMWMax:      {name: "max"},
	RMWMin:      {name: "min"},
	RMWUMax:     {name: "umax"},
	RMWUMin:     {name: "umin"},
	RMWUIncWrap: {name: "uinc_wrap", since: 16},
	RMWUDecWrap: {name: "udec_wrap", since: 16},
	RMWUSubCond: {name: "usub_cond", since: 20},
	RMWUSubSat:  {name: "usub_sat", since: 20},
	RMWFAdd:     {name: "fadd", float: true},
	RMWFSub:     {name: "fsub", float: true},
	RMWFMax:     {name: "fmax", float: true, since: 15},
	RMWFMin:     {name: "fmin", float: true, since: 15},
	RMWFMaximum: {name: "fmaximum", float: true, since: 21},
	RMWFMinimum: {name: "fminimum", float: true, since: 21},
}

var rmwNames = func() (names [len(rmwTable)]string) {
	for r, row := range rmwTable {
		names[r] = row.name
	}
	return names
}()

func (r RMW) String() string { return rmwTable[r].name }

// IsValid reports whether r is one of the operations. They are numbered from 0 without gaps.
func (r RMW) IsValid() bool { return int(r) < len(rmwTable) }

// IsFloat reports whether r is floating-point arithmetic.
func (r RMW) IsFloat() bool { return r.IsValid() && rmwTable[r].float }

// Since returns the first supported LLVM release that has r.
func (r RMW) Since() int {
	if !r.IsValid() {
		return OldestRelease
	}
	return max(OldestRelease, rmwTable[r].since)
}
