package combine

import (
	"fmt"
	"sync"

	"github.com/memfuzz/memfuzz/mir"
)

// MIRPass is a transform of machine IR.
type MIRPass struct {
	Name string
	Run  func(*mir.Func) (changed bool)
	// ExpandsAtomics tells that the pass may replace an atomic access with others of the same effect.
	ExpandsAtomics bool
}

// MIRPasses returns the machine IR pipeline, in order.
func MIRPasses() []MIRPass {
	return []MIRPass{
		{Name: "mir-merge-stores", Run: mirMergeStores},
		{Name: "mir-merge-trunc-stores", Run: mirMergeTruncStores},
		// Last, because its loops cut up the blocks in which stores merge.
		{Name: "expand-atomics", Run: mirExpandAtomics, ExpandsAtomics: true},
	}
}

// mirMerge is a decision to replace stores with one, at the place of the last.
type mirMerge struct {
	members []mirAccess
	emit    func(*mir.Builder)
}

var mirAccessLists = sync.Pool{New: func() any { return new([]mirAccess) }}

// mirMergeInBlocks asks plan for the merges in each block and carries them out. Planning comes first,
// on the unchanged block, so that a block is rewritten once however many merges it has.
func mirMergeInBlocks(f *mir.Func, plan func(*mir.Func, []mirAccess) []mirMerge) (changed bool) {
	accesses := mirAccessLists.Get().(*[]mirAccess)
	defer mirAccessLists.Put(accesses)
	for _, block := range f.Blocks {
		*accesses = appendMIRAccesses((*accesses)[:0], f, block)
		if merges := plan(f, *accesses); len(merges) > 0 {
			mirApplyMerges(f, block, merges)
			changed = true
		}
	}
	return changed
}

func mirApplyMerges(f *mir.Func, block *mir.Block, merges []mirMerge) {
	old := block.Instrs
	replacements := make([]*mirMerge, len(old))
	for i, merge := range merges {
		last := 0
		for _, m := range merge.members {
			old[m.position] = nil
			last = max(last, m.position)
		}
		replacements[last] = &merges[i]
	}
	block.Instrs = make([]*mir.Instr, 0, len(old)+len(merges))
	b := &mir.Builder{Func: f, Block: block}
	for i, in := range old {
		if in != nil {
			b.Keep(in)
		} else if replacements[i] != nil {
			replacements[i].emit(b)
		}
	}
	mirMustBuild(b, "store merging")
}

func mirMustBuild(b *mir.Builder, pass string) {
	if err := b.Err(); err != nil {
		panic(fmt.Sprintf("%s in @%s: %v", pass, b.Func.Source.Name, err))
	}
}
