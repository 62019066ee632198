package oracle

import (
	"cmp"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// witness is a place in an outcome that holds a frozen word, and so shows which value it was given.
type witness struct {
	word frozenWord
	// object indexes the outcome's Memory, and is -1 for its Result.
	object, offset, size int
}

// witnesses returns those of a run that has ended.
func (f *frozenValues) witnesses() (all []witness) {
	for i, k := range f.of(f.result) {
		if k > 0 {
			all = append(all, witness{word: f.picked[k-1], object: -1, offset: i})
		}
	}
	objects := f.m.view().Memory
	for address, b := range f.bytes {
		object := slices.IndexFunc(objects, func(o Object) bool { return address-o.Address < uint64(len(o.Bytes)) })
		if object >= 0 && b.mark > 0 && f.wordAt(address, b.size) == b.mark {
			all = append(all, witness{f.picked[b.mark-1], object, int(address - objects[object].Address), int(b.size)})
		}
	}
	slices.SortFunc(all, func(a, b witness) int { return cmp.Or(a.object-b.object, a.offset-b.offset) })
	return all
}

// surveyFrozen goes through the outcomes of a run that has frozen something. Each must be defined,
// since a compiler may pick any. It keeps the witnesses that all have, and the pointers that any has.
func (run *Run) surveyFrozen(first *machine) *Undecided {
	run.witnesses, run.choosesFrozen = first.frozen.witnesses(), first.frozen.outcomes > 1
	script, more := first.choices.next()
	for n := 1; more && n < maxAlternatives; n++ {
		m := newMachine(run.program, run.Input)
		m.choices.script, m.notesPointers = script, true
		m.run()
		stopped := m.stopped
		if stopped == nil {
			run.addOutcome(m)
			script, more = m.choices.next()
		}
		m.release()
		if stopped != nil {
			return stopped
		}
	}
	if more && run.choosesFrozen {
		return &Undecided{Reason: tooManyFrozen}
	}
	if more {
		run.witnesses = nil
	}
	return nil
}

func (run *Run) addOutcome(m *machine) {
	others := map[witness]bool{}
	for _, w := range m.frozen.witnesses() {
		others[w] = true
	}
	run.witnesses = slices.DeleteFunc(run.witnesses, func(w witness) bool { return !others[w] })
	run.choosesFrozen = run.choosesFrozen || m.frozen.outcomes > 1
	if len(run.pointers) < maxTrace {
		run.pointers = append(slices.Clip(run.pointers), m.pointers...)
	}
}

// pinFrozen returns the run in which each frozen word that has a witness has the value that got
// shows there, so that its other uses must agree. The program keeps those values until unpin is called.
func (run *Run) pinFrozen(got *Outcome) (exact *Run, unpin func()) {
	if len(run.witnesses) == 0 {
		return run, func() {}
	}
	p := run.program
	p.pinned = map[frozenWord]ir.Uint128{}
	for _, w := range slices.Backward(run.witnesses) {
		if value, ok := w.valueIn(got, p.target.Layout.BigEndian); ok {
			p.pinned[w.word] = value
		}
	}
	exact, defined := run.rerun(nil, nil)
	if !defined {
		exact, p.pinned = run, nil
	}
	return exact, func() { p.pinned = nil }
}

func (w witness) valueIn(got *Outcome, bigEndian bool) (value ir.Uint128, ok bool) {
	switch {
	case w.object < 0 && w.offset < len(got.Result):
		return got.Result[w.offset].Bits, got.Result[w.offset].isKnown()
	case w.object < 0 || w.object >= len(got.Memory):
		return value, false
	}
	var whole Word
	for i := range w.size {
		place := i
		if bigEndian {
			place = w.size - 1 - i
		}
		whole = whole.join(got.Memory[w.object].byteAt(w.offset + i).shl(8 * place))
	}
	return whole.Bits, whole.isKnown()
}
