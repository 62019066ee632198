package oracle

import "slices"

// maxAlternatives bounds the search among the outcomes that an original may have.
const maxAlternatives = 1024

// The reasons for which a difference is neither reported nor known to be allowed.
const (
	tooManyOutcomes = "an input has too many possible outcomes to compare"
	mayBeUndefined  = "an input is undefined in one of its possible outcomes"
)

// allows returns nil if check accepts any outcome that the original may have on run's input,
// and otherwise the mildest failure that check gave. got is the outcome that check compares with.
// derailed says that the transformed program faulted, never ended or wrote outside its objects.
func (run *Run) allows(got *Outcome, derailed bool, check func(*Run) *Failure) *Failure {
	run, unpin := run.pinFrozen(got)
	defer unpin()
	failure := check(run)
	if failure == nil || len(run.options) == 0 {
		return failure
	}
	if failure.Rule == WrongCall {
		run.doubt("the calls on an input that has several possible outcomes") // the stand-ins know only the first
		return nil
	}
	nearest, defined := run.approach(got)
	if !defined {
		run.doubt(mayBeUndefined)
		return nil
	}
	if failure = milder(check(nearest), failure); failure == nil {
		return nil
	}
	doubt := tooManyOutcomes
	if run.hasFewOutcomes() {
		var mildest *Failure
		if mildest, doubt = run.search(nil, check); doubt == "" {
			return milder(failure, mildest)
		}
	}
	if doubt == tooManyOutcomes && (derailed || run.failsForAnyFloats(got, failure)) {
		return failure
	}
	run.doubt(doubt)
	return nil
}

func (run *Run) hasFewOutcomes() bool {
	outcomes := 1
	for _, options := range run.options {
		if outcomes *= options; outcomes > maxAlternatives {
			return false
		}
	}
	return true
}

// failsForAnyFloats reports whether a failure is independent of which NaNs and zeros the original
// computes. It runs the original with undef in their place, which covers all of them at once.
// If that run is defined, they decide no branch and no address, and so change only the values in the trace.
func (run *Run) failsForAnyFloats(got *Outcome, failure *Failure) bool {
	blurred := *run
	blurred.blursFloats = true
	found, doubt := blurred.search(nil, func(want *Run) *Failure {
		if failure.Rule.Kind().NeedsTrace() && failure.Rule != WrongWrite && len(want.options) == 0 {
			return failure
		}
		return compareValues(want.Outcome, got, true)
	})
	return found != nil && doubt == ""
}

// milder returns the failure of the lesser kind, a if they are equal, and nil if either is.
func milder(a, b *Failure) *Failure {
	if b == nil || a != nil && a.Rule.Kind().Outranks(b.Rule.Kind()) {
		return b
	}
	return a
}

// approach settles the original's choices one by one, each so that the outcome comes nearest to got.
// Choices seldom affect each other, so this finds in a few runs what a full search finds in thousands.
func (run *Run) approach(got *Outcome) (nearest *Run, defined bool) {
	nearest, least := run, distance(run.Outcome, got)
	var settled []int
	for runs := 0; len(settled) < len(nearest.options) && least > 0 && runs < maxAlternatives; {
		best, options := 0, nearest.options[len(settled)]
		for option := 1; option < options && least > 0; option++ {
			other, defined := run.rerun(append(settled, option), nil)
			if !defined {
				return nil, false
			}
			if d := distance(other.Outcome, got); d < least {
				nearest, least, best = other, d, option
			}
			runs++
		}
		settled = append(settled, best)
	}
	return nearest, true
}

// distance counts the bytes and result words in which got does not refine want.
func distance(want, got *Outcome) (n int) {
	for i, object := range want.Memory[:min(len(want.Memory), len(got.Memory))] {
		for at, b := range object.Bytes[:min(len(object.Bytes), len(got.Memory[i].Bytes))] {
			if b != got.Memory[i].Bytes[at] && !refines(object.byteAt(at), got.Memory[i].byteAt(at)) {
				n++
			}
		}
	}
	for i, w := range want.Result[:min(len(want.Result), len(got.Result))] {
		if !refines(w, got.Result[i]) {
			n++
		}
	}
	return n
}

// search runs the original in every way until check accepts one, and returns the mildest failure.
// It gives up with a doubt if one of those runs is undefined, or if there are too many.
func (run *Run) search(second *intruder, check func(*Run) *Failure) (mildest *Failure, doubt string) {
	var script []int
	for range maxAlternatives {
		other, defined := run.rerun(script, second)
		if !defined {
			return nil, mayBeUndefined
		}
		failure := check(other)
		if failure == nil {
			return nil, ""
		}
		if mildest == nil {
			mildest = failure
		}
		mildest = milder(mildest, failure)
		var more bool
		if script, more = (&choices{script: script, options: other.options}).next(); !more {
			return mildest, ""
		}
	}
	return nil, tooManyOutcomes
}

// rerun runs the original again with other choices, and with a second thread if there is one.
func (run *Run) rerun(script []int, second *intruder) (other *Run, defined bool) {
	m := newMachine(run.program, run.Input)
	defer m.release()
	m.choices.script, m.choices.blursFloats, m.notesPointers = script, run.blursFloats, true
	if run.racing != nil {
		m.veil = &veil{racing: run.racing}
	}
	if second != nil {
		m.intruder = new(*second)
	}
	m.run()
	other = new(*run)
	other.Outcome, other.options, other.script = m.outcome(), m.choices.options, slices.Clone(script)
	other.written, other.pointers = bytesOf(m.trace, isWrite), slices.Clone(m.pointers)
	other.writable, other.second = m.writable, second
	return other, m.stopped == nil
}
