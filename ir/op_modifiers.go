package ir

// Pred is the predicate of a comparison.
type Pred uint8

// The floating-point predicates are bit sets: 1 equal, 2 greater, 4 less, 8 unordered.
// The integer ones follow.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

func (p Pred) String() string { return predNames[p] }

// Flags are an instruction's one-bit properties.
type Flags uint16

// The flags up to SameSign make the result poison when their promise is broken.
const (
	NUW Flags = 1 << iota
	NSW       // on getelementptr: nusw
	Exact
	Disjoint
	NonNeg
	InBounds
	SameSign
	Volatile
	Weak
	SingleThread // syncscope("singlethread")
	NonTemporal  // !nontemporal
	Invariant    // !invariant.load
	Inline       // a memcpy or memset that must not become a library call
	NoNaNs       // nnan: poison if an operand or the result is a NaN
	NoInfs       // ninf: the same for an infinity
)
