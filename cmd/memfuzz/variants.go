package main

import (
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/target"
)

// variants opens the other optimization levels and processors that a run on "all" spends some time on.
// It is called after named, which has told of the configurations that do not work.
func (cs *compilers) variants() (opened []*llvm.Compiler, err error) {
	if !slices.Contains(cs.targets, "all") || cs.withoutVariants {
		return nil, nil
	}
	for _, v := range target.Variants() {
		named, err := target.Named(v.Base)
		if err != nil {
			return nil, err
		}
		flags := slices.Concat(named.Flags, cs.inv.llcFlags)
		base, err := cs.open(flags)
		if err != nil || v.IsSettledBy(cs.inv.llcFlags) || v.CPU != "" && !base.KnowsProcessor(cs.inv.ctx, v.CPU) {
			continue
		}
		c, err := cs.open(append(flags, v.Flag()))
		if err != nil {
			cs.notify(fmt.Sprintf("%s is left out: %v", v.Base+v.Suffix(), err))
			cs.leftOut = append(cs.leftOut, corpus.Gap{Kind: corpus.NotTested, Target: v.Base + v.Suffix()})
			continue
		}
		opened = append(opened, c.Renamed(base.Target().Name+v.Suffix()))
	}
	return opened, cs.inv.ctx.Err()
}
