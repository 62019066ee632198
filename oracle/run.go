package oracle

import (
	"slices"
	"sync"

	"github.com/memfuzz/memfuzz/ir"
)

// Limits on one run of an original program.
const (
	maxSteps     = 200_000
	maxCallDepth = 200
	maxStackSize = 1 << 20
	maxTrace     = 20_000
)

const tooLong = "runs too long"

// machine is the state of one run.
type machine struct {
	*Program
	layout ir.Layout
	strict bool // the program is IR
	input  ir.Input
	memory
	trace  []Access
	result []Word
	// pointers is kept only if notesPointers is set: an original's are needed for the audit.
	pointers      []pointerSeen
	notesPointers bool

	at       int32 // the current step
	fuel     int
	depth    int
	routine  *routine
	stopped  *Undecided
	choices  choices
	intruder *intruder
	watcher  func(*ir.Value, []Word) bool
	onCall   func(Entry)
	caller   *step // the call of the running routine; nil for the first
	calls    callLog
	// placed is as in Outcome; placements finds it.
	placed     []placedWord
	placements *placedAddresses
	spoiled    *step // its result is inverted, to learn whether anything needs it

	followers []follower
	contracts *contracts    // one of them, if the program has any
	frozen    *frozenValues // one of them, if the program has a freeze

	// against is the original's run, if this is a run of a transformed program.
	against *Run
	rules   Rules
	// falseClaim is the first memory operand that the audit found false.
	falseClaim *Failure
	junk       uint64
	// trial is set if the program is an optimizer's output.
	trial *trial
	veil  *veil
	// writable holds the bytes that a parameter allows to be written back unchanged.
	writable byteSet
	// publishesSlot says that the address of a stack slot or a global has been in shared memory.
	publishesSlot bool
}

// pointerSeen records a value that a pointer of the IR had, and the bounds of its object.
type pointerSeen struct {
	value             *ir.Value
	address, from, to uint64
}

// Machines are reused for the sake of their buffers: a campaign makes millions of runs.
var machines = sync.Pool{New: func() any { return new(machine) }}

func newMachine(p *Program, in ir.Input) *machine {
	m := machines.Get().(*machine)
	*m = machine{
		Program: p, layout: p.target.Layout, strict: p.isIR(), input: in, fuel: maxSteps,
		memory: m.memory, trace: m.trace[:0], pointers: m.pointers[:0], result: m.result[:0],
	}
	m.resetMemory()
	return m
}

func (m *machine) release() { machines.Put(m) }

func (m *machine) reg(r reg) []Word { return m.words[r.at : r.at+r.n] }

// stop ends the run as one that proves nothing.
func (m *machine) stop(reason string) {
	if m.stopped == nil {
		instr := m.steps[m.at].instr
		m.stopped = &Undecided{Reason: reason, At: instr, Detail: lineOf(instr)}
	}
}

func (m *machine) undefined(what string) { m.stop("undefined: " + what) }

func (m *machine) run() {
	main := &m.routines[0]
	if len(m.input.Args) != len(main.params) {
		m.stop("the input does not fit the parameters")
		return
	}
	for i, p := range main.params {
		if len(m.input.Args[i]) != int(p.n) {
			m.stop("the input does not fit the parameters")
			return
		}
		for k, bits := range m.input.Args[i] {
			if !p.typ.IsAggregate() {
				bits = bits.Trunc(p.wordBits(k))
			}
			m.reg(p)[k] = known(bits)
		}
	}
	m.setGlobals()
	m.startFollowers()
	result := m.execute(main)
	if m.stopped == exited {
		m.stopped, result = nil, reg{}
	}
	if m.stopped == nil {
		m.result = append(m.result, m.reg(result)...)
		m.forgetOrigins(result.typ, m.result)
		m.intruder.finish(m)
		m.checkInvariantLoads()
		m.finishCalls()
		m.placements.finish(result)
	}
}

// forgetOrigins leaves only the address in the words of pointers.
func (m *machine) forgetOrigins(t ir.Type, words []Word) {
	for i := range t.Len() {
		n := m.layout.Words(t.Member(i))
		m.forgetOrigins(t.Member(i), words[:n])
		words = words[n:]
	}
	if t.IsPtr() {
		for i := range words {
			words[i] = words[i].trunc(m.layout.PtrBits)
		}
	}
}

// execute runs a routine whose parameters are set, and returns the register of its result.
func (m *machine) execute(r *routine) reg {
	m.routine = r
	m.enter(r)
	result := m.executeSteps(r)
	for _, f := range m.followers {
		if m.stopped == nil {
			f.leave(result)
		}
	}
	return result
}

func (m *machine) executeSteps(r *routine) reg {
	for next := m.labels[r.entry]; m.stopped == nil; {
		m.at = next
		s := &m.steps[next]
		next++
		if m.fuel--; m.fuel < 0 || len(m.trace) > maxTrace && len(m.trace) > m.splitAccesses() {
			m.stop(tooLong)
		}
		if m.frozen != nil {
			m.frozen.prepare(s)
		}
		firstAccess := len(m.trace)
		switch s.op {
		case ir.OpRet:
			if m.show(s); len(s.args) == 0 {
				return reg{}
			}
			return s.args[0]
		case ir.OpBr, ir.OpSwitch:
			next = m.labels[s.targets[m.branch(s)]]
			m.follow(s, firstAccess)
			m.show(s)
		default:
			if m.trial == nil {
				m.perform(s)
			} else {
				m.performInTrial(s)
			}
			if s == m.spoiled && s.dst.n > 0 {
				m.spoil(s)
			}
			if m.followers != nil {
				m.follow(s, firstAccess)
			}
			if s.isSeenAtOnce() {
				m.noteStored(m.trace[firstAccess:])
			}
			m.show(s)
			if m.notesPointers && s.dst.typ == ir.Ptr && s.instr != nil && s.op != opKeepAtCall {
				m.notePointer(s.instr, m.words[s.dst.at])
			}
		}
	}
	return reg{}
}

// splitAccesses bounds those that a transformed program may need for the aggregates of its original.
func (m *machine) splitAccesses() int {
	if m.against == nil {
		return 0
	}
	return maxTrace + 2*leavesPerStep*m.against.steps
}

func (m *machine) perform(s *step) {
	switch op := s.op; {
	case op == ir.OpGEP:
		m.offsetPointer(s)
	case op == ir.OpLoad:
		m.load(s)
	case op == ir.OpStore:
		m.store(s)
	case op.IsInteger():
		m.integerLanes(s)
	case op.IsFloat():
		m.floatLanes(s)
	case op.IsCast(), op == opAnyExtend:
		m.cast(s)
	case op.IsPure(), op == opMove:
		m.rearrange(s)
	case op.IsMasked():
		m.maskedAccess(s)
	default:
		m.effect(s)
	}
}

func (m *machine) effect(s *step) {
	switch s.op {
	case ir.OpAtomicRMW:
		m.atomicRMW(s)
	case ir.OpCmpXchg:
		m.cmpXchg(s)
	case ir.OpFence:
		m.record(s, 0, 0, false, false)
	case ir.OpAlloca:
		m.alloca(s)
	case ir.OpLifetimeStart, ir.OpLifetimeEnd:
		m.lifetime(s)
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet, opPad:
		m.bulk(s)
	case ir.OpCall:
		m.call(s)
	case ir.OpVAArg:
		m.nextArgument(s)
	case opTouch:
		m.reach(s, m.words[s.args[0].at], int(s.imm), 1, true, false)
	case opKeep, opKeepResult, opKeepAtCall:
		m.keepPromises(s, m.promisesOf(s))
	case opFastMath:
		m.keepFastMath(s)
	case opWide:
		m.wideLanes(s)
	case ir.OpAssume:
		m.assume(s)
	case ir.OpUnreachable:
		m.undefined("reaches unreachable")
	default:
		panic("oracle: no meaning for " + s.op.String())
	}
}

// branch returns which of its targets a branch takes.
func (m *machine) branch(s *step) int {
	if len(s.args) == 0 {
		return 0
	}
	if m.isFrozen(s.args[0].at) {
		return m.frozen.choose(len(s.targets))
	}
	value := m.definite(m.words[s.args[0].at], "a branch on undef or poison")
	if s.op == ir.OpBr {
		return int(1 - value.Lo&1)
	}
	return 1 + slices.IndexFunc(s.args[1:], func(c reg) bool { return m.words[c.at].Bits == value })
}

// definite returns the bits of a word that decides what the program does. In IR it must be known;
// machine code just takes whatever the bits are.
func (m *machine) definite(w Word, otherwise string) ir.Uint128 {
	if !w.isKnown() && m.strict {
		m.undefined(otherwise)
	}
	return m.settle(w).Bits
}

// settle picks a value for w's unknown bits.
func (m *machine) settle(w Word) Word {
	if w.isKnown() {
		return w
	}
	m.junk = m.junk*6364136223846793005 + 1442695040888963407
	junk := m.junk>>32 | m.junk<<32
	return known(w.least().Or(w.Unknown.And(ir.Uint128{Lo: junk, Hi: ^junk})))
}

// outcome copies what the run did out of the machine.
func (m *machine) outcome() *Outcome {
	view := m.view()
	return view.clone()
}

// view is outcome without the copying. It is valid until the machine is released.
func (m *machine) view() Outcome {
	return Outcome{
		Result: m.result, Memory: m.withHeap(m.regions[:len(m.input.Objects)+m.globals.variables]), Trace: m.trace,
		Calls: m.calls.made, Exited: m.calls.exited, placed: m.placed, heapAtStart: m.calls.heapAtStart,
	}
}
