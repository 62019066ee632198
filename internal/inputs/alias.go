package inputs

import (
	"cmp"
	"slices"

	"github.com/memfuzz/memfuzz/internal/aliashint"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// isExclusive reports whether a parameter must be the only way to its object.
func isExclusive(attrs *ir.Attrs) bool {
	return attrs != nil && (attrs.NoAlias || attrs.StructRet != ir.Void)
}

// mayBreakAliasPromises checks what llc trusts and the oracle does not see: alias hints,
// and pointers in memory or in integers that lead to a noalias parameter's object.
func (s *search) mayBreakAliasPromises(r *record) bool {
	for i, param := range s.f.Params {
		if !isExclusive(param.Attrs) {
			continue
		}
		if object, _, ok := r.draft.Locate(r.draft.Args[i][0].Lo); ok {
			pointers := 0
			r.draft.mapAddresses(object, func(address uint64) uint64 {
				pointers++
				return address
			})
			if pointers > len(r.draft.Args[i]) {
				return true
			}
		}
	}
	return hintsMayBeFalse(r.outcome.Trace)
}

func hintsMayBeFalse(trace []oracle.Access) bool {
	var hinted []oracle.Access
	for _, a := range trace {
		if a.Instr != nil && a.Instr.Attrs != nil && len(a.Instr.Attrs.Hints) > 0 {
			hinted = append(hinted, a)
		}
	}
	slices.SortStableFunc(hinted, func(a, b oracle.Access) int { return cmp.Compare(a.Address, b.Address) })
	var open []oracle.Access // the earlier ones that reach the current address, one for each instruction
	for _, a := range hinted {
		open = slices.DeleteFunc(open, func(b oracle.Access) bool { return b.Address+uint64(b.Size) <= a.Address })
		for _, b := range open {
			if (a.Write || b.Write) && mayBeSeparated(a.Instr, b.Instr) {
				return true
			}
		}
		open = append(slices.DeleteFunc(open, func(b oracle.Access) bool {
			return b.Instr == a.Instr && b.Write == a.Write && b.Size <= a.Size
		}), a)
	}
	return false
}

// mayBeSeparated errs towards true for a type tag that cannot be read.
func mayBeSeparated(a, b *ir.Value) bool {
	return aliashint.TypesDiffer(a, b) || len(aliashint.SeparatingScopes(a, b)) > 0 ||
		a != b && aliashint.HasUnknownTag(a) && aliashint.HasUnknownTag(b) && !slices.Equal(a.Attrs.Hints, b.Attrs.Hints)
}
