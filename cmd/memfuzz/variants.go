package main

import (
	"fmt"
	"slices"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/target"
)

// variants opens the other optimization levels and processors that a run on "all" spends some time on.
// It is called after named, which has told of the configurations that do not work.
func (cs *compilers) variants() (opened []subject.Subject, err error) {
	tool := cs.tool()
	if tool.Vary == nil || !slices.Contains(cs.targets, "all") || cs.withoutVariants {
		return nil, nil
	}
	for _, v := range target.Variants() {
		named, err := target.Named(v.Base)
		if err != nil {
			return nil, err
		}
		flags := slices.Concat(named.Flags, cs.given)
		base, err := cs.open(tool, flags)
		if err != nil || v.IsSettledBy(cs.given) {
			continue
		}
		varied, err := tool.Vary(cs.inv.ctx, base, v, func(flag string) (subject.Subject, error) {
			return cs.open(tool, append(flags, flag))
		})
		if err != nil {
			cs.notify(fmt.Sprintf("%s is left out: %v", v.Base+v.Suffix(), err))
			cs.leftOut = append(cs.leftOut, corpus.Gap{Kind: corpus.NotTested, Target: v.Base + v.Suffix()})
		} else if varied != nil {
			opened = append(opened, varied)
		}
	}
	return opened, cs.inv.ctx.Err()
}
