package llvm

import (
	"math/bits"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// rewrite is how an access of the compiled code relates to those of the original.
// The traces show it, so it costs no further run of llc, and holds for any pipeline.
type rewrite uint8

const (
	merged   rewrite = iota // it does the work of several instructions
	narrowed                // it is part of an access, of which some bytes are left out
	split                   // it is part of an access that is still made in full
	widened                 // it takes in bytes around an access
	kept
)

// transforms names the first two rewrites, each for loads and for stores.
var transforms = []string{"merge-loads", "merge-stores", "narrow-loads", "narrow-stores"}

// noteRewrites records which transforms fired, and fingerprints the set of rewrites by their direction and width.
func noteRewrites(v *oracle.Verdict, original, compiled []oracle.Access) {
	const widths, longestTrace = 8, 500
	if len(compiled) == 0 || max(len(original), len(compiled)) > longestTrace {
		return // each access is compared with all the others
	}
	var kinds uint64
	for i := range compiled {
		a := &compiled[i]
		if how := rewriteOf(a, original, compiled); how != kept {
			row := 2 * int(how)
			if a.Write {
				row++
			}
			kinds |= 1 << (row*widths + min(bits.Len(uint(a.Size-1)), widths-1))
		}
	}
	v.Probed, v.Changed, v.Fingerprint = slices.Clip(transforms), nil, mix(0, ^kinds)
	for row, name := range transforms {
		if uint8(kinds>>(row*widths)) != 0 {
			v.Changed = append(v.Changed, name)
		}
	}
}

func rewriteOf(a *oracle.Access, original, compiled []oracle.Access) rewrite {
	var first, whole *oracle.Access
	several := false
	for i := range original {
		o := &original[i]
		switch {
		case !meets(a, o):
			continue
		case o.Ordering != ir.NotAtomic, o.Address == a.Address && o.Size == a.Size:
			return kept // an expanded atomic has no choice of width
		case o.Address <= a.Address && end(a) <= end(o):
			whole = o
		}
		if first == nil {
			first = o
		}
		several = several || o.Instr != first.Instr && o.Address != first.Address
	}
	switch {
	case whole != nil && isCovered(whole, a.Write, compiled):
		return split
	case whole != nil:
		return narrowed
	case several:
		return merged
	}
	return widened
}

func end(a *oracle.Access) uint64 { return a.Address + uint64(a.Size) }

// meets reports whether o moves some of a's bytes in a's direction.
func meets(a, o *oracle.Access) bool {
	return (a.Write && o.Write || a.Read && o.Read) && a.Address < end(o) && o.Address < end(a)
}

// isCovered reports whether the reads or the writes of a trace touch each of the first 64 bytes of whole.
func isCovered(whole *oracle.Access, write bool, trace []oracle.Access) bool {
	missing := ir.Ones(min(whole.Size, 64)).Lo
	for i := range trace {
		if a := &trace[i]; a.Write == write && meets(a, whole) {
			from, to := max(a.Address, whole.Address)-whole.Address, end(a)-whole.Address
			missing &^= 1<<to - 1<<from
		}
	}
	return missing == 0
}
