package mir

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Verify checks that f is well formed: every instruction obeys its operand rules, every block ends
// in one terminator, and every register has one definition, which dominates its uses.
func Verify(f *Func) error {
	if len(f.Blocks) == 0 {
		return errors.New("the function has no block")
	}
	v := verifiers.Get().(*verifier)
	defer verifiers.Put(v)
	v.f, v.defs = f, append(v.defs[:0], make([]position, len(f.regs))...)
	if err := v.each(v.checkForm); err != nil {
		return err
	}
	v.preds = append(v.preds[:0], make([][]*Block, len(f.Blocks))...)
	v.reached = append(v.reached[:0], make([][]bool, len(f.Blocks))...)
	for _, b := range f.Blocks {
		for _, next := range b.Terminator().Targets {
			v.preds[next.index] = append(v.preds[next.index], b)
		}
	}
	return v.each(v.checkUses)
}

// position is a place in a function. Instructions count from 1, so that the zero value is nowhere.
type position struct{ block, instr int32 }

type verifier struct {
	f     *Func
	defs  []position
	preds [][]*Block
	// reached[a][b] tells whether a path from the entry gets to b without passing a. Rows are filled on demand.
	reached [][]bool
}

var verifiers = sync.Pool{New: func() any { return new(verifier) }}

func (v *verifier) each(check func(*Block, *Instr, position) error) error {
	for i, b := range v.f.Blocks {
		if b.index != i || len(b.Instrs) == 0 {
			return fmt.Errorf("bb.%d is empty or out of place", i)
		}
		for k, in := range b.Instrs {
			if err := check(b, in, position{int32(i), int32(k + 1)}); err != nil {
				return fmt.Errorf("bb.%d: %s: %w", i, v.f.format(in), err)
			}
		}
	}
	return nil
}

func (v *verifier) checkForm(b *Block, in *Instr, at position) error {
	if err := v.f.checkOperands(in); err != nil {
		return err
	}
	if in.Op.IsTerminator() != (int(at.instr) == len(b.Instrs)) {
		return errors.New("a block must have exactly one terminator, at its end")
	}
	if in.Op == Phi && (at.block == 0 || at.instr > 1 && b.Instrs[at.instr-2].Op != Phi) {
		return errors.New("a phi must be at the start of a block other than the entry")
	}
	for _, next := range in.Targets {
		if next == nil || next.index >= len(v.f.Blocks) || v.f.Blocks[next.index] != next {
			return errors.New("it names a block of another function")
		}
	}
	for _, r := range in.Defs {
		if v.defs[r].instr != 0 {
			return fmt.Errorf("%%%d is defined twice", r)
		}
		v.defs[r] = at
	}
	return nil
}

func (v *verifier) checkUses(b *Block, in *Instr, at position) error {
	if in.Op == Phi && !phiFits(in, v.preds[b.index]) {
		return errors.New("a phi must have one value for each predecessor")
	}
	for i, r := range in.Uses {
		if in.Op == Phi {
			at = position{int32(in.Targets[i].index), int32(len(in.Targets[i].Instrs))}
		}
		if !v.dominates(v.defs[r], at) {
			return fmt.Errorf("%%%d is not defined on every path to this use", r)
		}
	}
	return nil
}

// phiFits lets a phi repeat a predecessor with the same value: one block may have two edges to the phi's.
func phiFits(phi *Instr, preds []*Block) bool {
	if len(phi.Targets) != len(phi.Uses) {
		return false
	}
	for i, from := range phi.Targets {
		if !slices.Contains(preds, from) || phi.Uses[i] != phi.Uses[slices.Index(phi.Targets, from)] {
			return false
		}
	}
	return !slices.ContainsFunc(preds, func(b *Block) bool { return !slices.Contains(phi.Targets, b) })
}

func (v *verifier) dominates(def, use position) bool {
	switch {
	case def.instr == 0:
		return false
	case def.block == use.block:
		return def.instr < use.instr
	case def.block == 0:
		return true
	}
	if v.reached[def.block] == nil {
		v.reached[def.block] = make([]bool, len(v.f.Blocks))
		reach(v.f.Blocks[0], v.f.Blocks[def.block], v.reached[def.block])
	}
	return !v.reached[def.block][use.block]
}

func reach(b, avoid *Block, reached []bool) {
	if b == avoid || reached[b.index] {
		return
	}
	reached[b.index] = true
	for _, next := range b.Terminator().Targets {
		reach(next, avoid, reached)
	}
}
