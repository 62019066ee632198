package oracle

import (
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// The oracle's undef is an upper bound: a product with an undef bit is all undef, and a flag on it makes
// it poison. In an original that errs towards silence. In an optimizer's output it could raise a false
// alarm, so there a failure stands only if it also shows with real values in place of undef.

const mayUseUndef = "the optimizer's output may be undefined through a value computed from undef"

// trial is one way to run an optimizer's output, with what the run notes on its way.
type trial struct {
	variant        int
	script         []int
	undef          undefChoice
	racing         byteSet // see judgeRace
	spoiled        *step
	followsNoAlias bool
	// These leave a part of the language out, to learn whether a failure needs it.
	ignoresPromises, fillsLanesWithUndef, keepsPoisonInPlace bool

	isRough           bool
	brokenPromise     string
	poisonedReads     map[int]byteSet // by their places in the trace
	hasTranslatedStop bool
}

// undefChoice says which value undef takes where it is computed with.
type undefChoice uint8

const (
	staysUndef undefChoice = iota
	zeroBits
	oneBits
	junkBits   // and each later one is other junk
	lastChoice = junkBits + 3
)

// confirm is try, less the failures that come only from the rough bounds on undef.
func (o *optimization) confirm(run *Run, t trial) finding {
	rough := o.try(run, t)
	if rough.failure == nil || !rough.isRough {
		return rough
	}
	var exact finding
	for t.undef = zeroBits; t.undef <= lastChoice; t.undef++ {
		if exact = o.try(run, t); exact.failure != nil {
			return exact
		}
	}
	if rough.stopped {
		run.doubt(mayUseUndef) // a branch on undef is undefined, whichever way it goes
	}
	return exact
}

// execute runs the output. A read that breaks a promise gives poison, but some show only by what
// follows them, so a run that has any is made again.
func (o *optimization) execute(run *Run, t trial) *machine {
	start := func(t trial, poisoned map[int]byteSet) *machine {
		m := run.start(o.after, OptimizerOutput, t.variant+int(t.undef)<<16)
		t.followsNoAlias = o.followsNoAlias
		m.trial, m.choices.script, m.spoiled = &t, t.script, t.spoiled
		if poisoned != nil || t.racing != nil {
			m.veil = &veil{poisoned: poisoned, racing: o.inOutputsAddresses(t.racing)}
		}
		m.run()
		return m
	}
	m := start(t, nil)
	poisoned := m.trial.poisonedReads
	if poisoned == nil {
		return m
	}
	m.release()
	return start(t, poisoned)
}

// performInTrial is perform for an optimizer's output.
func (m *machine) performInTrial(s *step) {
	if m.trial.keepsPoisonInPlace && s.onlyRegroupsBits() {
		m.strict = false
		m.perform(s)
		m.strict = true
		return
	}
	var replaced map[int32]Word
	for _, r := range m.roughOperands(s) {
		for at := r.at; at < r.at+r.n; at++ {
			w := m.words[at]
			if w.isKnown() || w.hasPoison() {
				continue
			}
			m.trial.isRough = true
			if m.trial.undef != staysUndef {
				if replaced == nil {
					replaced = map[int32]Word{}
				}
				replaced[at], m.words[at] = w, m.chooseUndef(w)
			}
		}
	}
	m.perform(s)
	for at, w := range replaced {
		if at < s.dst.at || at >= s.dst.at+s.dst.n {
			m.words[at] = w
		}
	}
	if m.trial.fillsLanesWithUndef && (s.op == ir.OpShuffleVector || s.op == ir.OpInsertElement) {
		for i, w := range m.reg(s.dst) {
			m.reg(s.dst)[i].Bits = w.least()
		}
	}
}

// namesUndef reports whether undef is an operand, or a lane of one.
func (p *Program) namesUndef() bool {
	isUndef := func(v *ir.Value) bool { return v.Op == ir.OpUndef }
	return slices.ContainsFunc(p.steps, func(s step) bool {
		return slices.ContainsFunc(s.instr.Args, func(v *ir.Value) bool {
			return isUndef(v) || v.Op == ir.OpAggregate && slices.ContainsFunc(v.Args, isUndef)
		})
	})
}

func (m *machine) chooseUndef(w Word) Word {
	switch m.trial.undef {
	case zeroBits:
		return known(w.least())
	case oneBits:
		return known(w.most())
	}
	return m.settle(w)
}

// roughOperands returns those in which undef makes a step's result more unknown than it need be.
func (m *machine) roughOperands(s *step) []reg {
	switch op := s.operation(); op {
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpZExt, ir.OpTrunc, ir.OpBSwap, ir.OpBitReverse:
		if s.flags == 0 {
			return nil
		}
	case ir.OpShl, ir.OpLShr:
		if s.flags == 0 {
			return s.args[1:]
		}
	case ir.OpSelect:
		return s.args[:1]
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpAtomicRMW:
		return s.args[len(s.args)-1:]
	case ir.OpBitcast, ir.OpFreeze, ir.OpShuffleVector:
		return nil
	default:
		if !op.IsPure() {
			return nil
		}
	}
	return s.args
}

// onlyRegroupsBits reports whether a step is of those that pack several values into one integer, or unpack them.
func (s *step) onlyRegroupsBits() bool {
	switch s.operation() {
	case ir.OpLoad, ir.OpBitcast, ir.OpZExt, ir.OpTrunc, ir.OpShl, ir.OpLShr, ir.OpBSwap:
		return true
	case ir.OpAnd, ir.OpOr:
		return s.dst.bits > 1
	}
	return false
}

func withUndefForPoison(o *Outcome) *Outcome {
	weaker := (&Outcome{Result: o.Result, Memory: o.Memory}).clone()
	for i, w := range weaker.Result {
		weaker.Result[i].Bits = w.least()
	}
	for _, object := range weaker.Memory {
		for i, unknown := range object.Unknown {
			object.Bytes[i] &^= unknown
		}
	}
	return weaker
}

// checkFrozen sees that got has a defined value wherever the original has a frozen one.
func (run *Run) checkFrozen(got *Outcome) *Failure {
	at := slices.IndexFunc(run.witnesses, func(w witness) bool {
		_, isDefined := w.valueIn(got, run.program.target.Layout.BigEndian)
		return !isDefined
	})
	if at < 0 {
		return nil
	}
	if w := run.witnesses[at]; w.object >= 0 {
		place := got.Place(got.Memory[w.object].Address + uint64(w.offset))
		return &Failure{Rule: WrongMemory,
			Detail: "the value at " + place + " is undef or poison, and should be frozen"}
	}
	return &Failure{Rule: WrongResult, Detail: "the result is undef or poison, and should be frozen"}
}

// veil changes what some reads find, and leaves memory as it is.
type veil struct {
	poisoned map[int]byteSet // for the read at each place in the trace
	racing   byteSet         // undef to every read that is not atomic
}

// cover returns the bytes of the latest access, a read, as it finds them.
func (v *veil) cover(m *machine, sp span) span {
	a, poisoned := &m.trace[len(m.trace)-1], v.poisoned[len(m.trace)-1]
	races := !a.isAtomic() && v.racing.intersects(a)
	if poisoned == nil && !races {
		return sp
	}
	bytes, unknown := m.read(sp)
	seen := &Object{Bytes: slices.Clone(bytes), Unknown: make([]byte, sp.size)}
	copy(seen.Unknown, unknown)
	for i := range seen.Bytes {
		switch address := a.Address + uint64(i); {
		case poisoned.has(address):
			seen.Bytes[i], seen.Unknown[i] = 0xff, 0xff
		case races && v.racing.has(address):
			seen.Bytes[i], seen.Unknown[i] = seen.Bytes[i]&seen.Unknown[i], 0xff
		}
	}
	return span{seen, 0, sp.size}
}
