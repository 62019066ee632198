package oracle

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

func (m *machine) call(s *step) {
	if m.depth++; m.depth > maxCallDepth {
		m.stop("calls nest too deep")
		return
	}
	if m.onCall != nil {
		m.onCall(s.instr)
	}
	caller, callee := m.routine, &m.routines[s.imm]
	m.fuel -= int(callee.end-callee.first) / 16
	top, objects, unshared := m.stackTop, len(m.objects), len(m.unshared)

	savedWords := passArguments(m.words, s, callee)
	var savedMarks [][]mark
	for _, f := range m.followers {
		savedMarks = append(savedMarks, passArguments(f.marks().words, s, callee))
	}
	result := m.execute(callee)
	passResult(m.words, savedWords, s, callee, result)
	for i, f := range m.followers {
		passResult(f.marks().words, savedMarks[i], s, callee, result)
	}
	if m.returnsThroughX87() {
		m.maybeQuiet(s.dst.typ, m.reg(s.dst))
	}

	for i := range m.objects[objects:] {
		m.objects[objects+i].returned = true
	}
	for _, i := range m.unshared[unshared:] {
		m.objects[i].unshared = false
	}
	m.routine, m.stackTop, m.unshared = caller, top, m.unshared[:unshared]
	m.depth--
}

// passArguments sets the callee's parameters, in the registers or in a shadow of them.
// It returns what the callee's registers held, which a recursive call must put back.
func passArguments[T Word | mark](words []T, call *step, callee *routine) (saved []T) {
	saved = slices.Clone(words[callee.first:callee.end])
	var args []T
	for _, arg := range call.args {
		args = append(args, words[arg.at:arg.at+arg.n]...)
	}
	for _, p := range callee.params {
		args = args[copy(words[p.at:p.at+p.n], args):]
	}
	return saved
}

func passResult[T Word | mark](words, saved []T, call *step, callee *routine, result reg) {
	value := slices.Clone(words[result.at : result.at+result.n])
	copy(words[callee.first:], saved)
	copy(words[call.dst.at:call.dst.at+call.dst.n], value)
}

// returnsThroughX87 reports whether the code runs on a real 32-bit x86. The language reference
// admits that a float which is returned there may be converted to x86_fp80 and back.
func (m *machine) returnsThroughX87() bool {
	return !m.target.IsBuiltIn() && m.target.Arch == "i386" && m.against == nil && !m.feedsOptimizer
}

// hasMachineFloats reports whether an original's floats may follow a real machine and not the language.
func (p *Program) hasMachineFloats() bool {
	return !p.target.IsBuiltIn() && (p.target.Arch == "i386" || strings.HasPrefix(p.target.Arch, "mips"))
}

// maybeQuiet lets each signalling NaN of a result become quiet.
func (m *machine) maybeQuiet(t ir.Type, words []Word) {
	for i := range t.Len() {
		n := m.layout.Words(t.Member(i))
		m.maybeQuiet(t.Member(i), words[:n])
		words = words[n:]
	}
	if t.Kind() != ir.FloatKind && t.Kind() != ir.DoubleKind {
		return
	}
	f := formatOf(reg{typ: t, bits: int32(t.LaneBits())})
	for i, w := range words {
		switch {
		case !w.isKnown() || !f.isNaN(w.Bits.Lo) || w.Bits.Lo&f.quietBit() != 0:
		case m.choices.blursFloats:
			words[i].Unknown.Lo = f.quietBit()
		case m.choices.choose(2) == 1:
			words[i].Bits.Lo |= f.quietBit()
		}
	}
}
