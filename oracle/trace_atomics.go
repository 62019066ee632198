package oracle

import (
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/ir"
)

// matchAtomics finds the counterpart of each atomic access and fence, in order.
func (c *traceCheck) matchAtomics() *Failure {
	if c.how != SameAtomics {
		m := effectMatcher{traceCheck: c, furthest: -1}
		if m.match(0, 0) {
			slices.Reverse(c.atomics)
			return nil
		}
		return m.failure
	}
	j := 0
	for i := nextAtomic(c.want, 0); i < len(c.want); i = nextAtomic(c.want, i+1) {
		want := c.want[i]
		if j = nextAtomic(c.got, j); j == len(c.got) {
			return c.fail(AtomicChanged, "the %s is missing", want)
		}
		switch got := c.got[j]; {
		case !got.sameShape(want) || !got.Ordering.AtLeast(want.Ordering):
			return c.fail(AtomicChanged, "there is a %s where the %s should be", got, want)
		case got.SingleThread && !want.SingleThread:
			return c.fail(AtomicChanged, "the %s now holds for a single thread only", want)
		}
		c.atomics = append(c.atomics, pair{i, j})
		j++
	}
	if j = nextAtomic(c.got, j); j < len(c.got) {
		return c.fail(AtomicChanged, "a %s is added", c.got[j])
	}
	return nil
}

func nextAtomic(trace []Access, from int) int {
	for from < len(trace) && !trace[from].isAtomic() {
		from++
	}
	return from
}

// effectMatcher matches expanded atomics, which bring extra reads and fences but no extra update.
// Which read stands for which access is not always plain, so it backtracks.
type effectMatcher struct {
	*traceCheck
	deadEnds map[pair]bool
	// failure explains the attempt that got furthest.
	failure  *Failure
	furthest int
}

// match matches want[i:] with got[j:].
func (m *effectMatcher) match(i, j int) bool {
	i = nextAtomic(m.want, i)
	if m.deadEnds[pair{i, j}] {
		return false
	}
	if i == len(m.want) {
		extra := slices.IndexFunc(m.got[j:], func(a Access) bool { return a.isAtomic() && a.Write })
		return extra < 0 || m.giveUp(i, j, "a %s is added", m.got[j+extra])
	}
	want := m.want[i]
	problem := "the %s is missing"
	for k := nextAtomic(m.got, j); k < len(m.got); k = nextAtomic(m.got, k+1) {
		if got := m.got[k]; standsFor(got, want) {
			if weakness := m.weakness(want, k); weakness != "" {
				problem = weakness
			} else if m.match(i+1, k+1) {
				m.atomics = append(m.atomics, pair{i, k})
				return true
			}
		}
		if m.got[k].Write {
			break
		}
	}
	if m.how == CompilerOutput && m.run.mayVanish(want) && m.match(i+1, j) {
		return true
	}
	return m.giveUp(i, j, problem, want)
}

func (m *effectMatcher) giveUp(i, j int, format string, about Access) bool {
	if m.deadEnds == nil {
		m.deadEnds = map[pair]bool{}
	}
	m.deadEnds[pair{i, j}] = true
	if i > m.furthest {
		m.furthest, m.failure = i, m.fail(AtomicChanged, format, about)
	}
	return false
}

// standsFor reports whether got can have the effect of want. An update that changes nothing may be a mere read.
func standsFor(got, want Access) bool {
	if got.isFence() || want.isFence() {
		return got.isFence() && want.isFence()
	}
	return got.contains(want) && (got.Read || !want.Read) && (got.Write || !want.Write || want.unchanged)
}

// weakness says in what way got[k], with the fences beside it, promises less than want; "" if in none.
func (m *effectMatcher) weakness(want Access, k int) string {
	got := m.got[k]
	// LLVM's IR passes leave the flag off the atomics that they build. No later pass drops, repeats
	// or reorders a monotonic access either way, and the trace of the machine code shows that.
	rebuiltInIR := m.how == CompilerOutput && got.Instr != nil && got.Ordering.AtLeast(ir.Monotonic)
	switch {
	case got.SingleThread && !want.SingleThread:
		return "the %s now holds for a single thread only"
	case want.Volatile && !got.Volatile && !rebuiltInIR:
		return "the %s is no longer volatile"
	case got.Ordering.AtLeast(want.Ordering):
		return ""
	case want.isFence() || !got.Ordering.AtLeast(ir.Monotonic) || !m.fencesMakeUp(want, k):
		return "the %s has a weaker ordering"
	}
	return ""
}

// fencesMakeUp reports whether the fences around got[k] give it the ordering of want.
func (m *effectMatcher) fencesMakeUp(want Access, k int) bool {
	has := func(direction int, ordering ir.Ordering) bool {
		return m.got[k].Ordering.AtLeast(ordering) || m.fencedBy(k, direction, ordering, want.SingleThread)
	}
	t := &m.run.program.target
	riscv := m.how == CompilerOutput && strings.HasPrefix(t.Arch, "riscv") && !isUpdate(&want)
	// Under Ztso every load acquires and every store releases.
	totalStoreOrder := riscv && mentions(t.SpeltOut(), "ztso") || riscv && mentions(m.run.attributesAt(&want), "ztso")
	switch {
	case totalStoreOrder:
	case want.releases() && !has(-1, ir.Release), want.acquires() && !has(+1, ir.Acquire):
		return false
	}
	// RISC-V's mapping puts the full fence before a seq_cst load, and needs none at a store.
	return want.Ordering != ir.SeqCst || riscv && want.Write || has(-1, ir.SeqCst) || has(+1, ir.SeqCst)
}

func mentions(texts []string, word string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, word) })
}

// fencedBy reports whether a fence of the given strength stands before or after got[k], with only its loop's reads between.
func (m *effectMatcher) fencedBy(k, direction int, ordering ir.Ordering, singleThread bool) bool {
	for n := k + direction; n >= 0 && n < len(m.got); n += direction {
		a := m.got[n]
		switch {
		case a.isFence() && a.Ordering.AtLeast(ordering) && (singleThread || !a.SingleThread):
			return true
		case !a.isFence() && (a.Write || !a.overlaps(m.got[k])):
			return false
		}
	}
	return false
}

// mayVanish reports whether a compiler may drop an atomic access of the original:
//
//   - An unordered access may be forwarded or overwritten like an ordinary one.
//   - A store of undef may be taken to store the value that is there, so that no reader can tell.
//   - A monotonic access that changes nothing orders nothing, and may go if its result is not needed.
//     So may any such update on x86, where the accesses around it are ordered without it, or by
//     a locked instruction on the stack.
func (run *Run) mayVanish(a Access) bool {
	switch {
	case a.Volatile || a.isFence():
		return false
	case a.Ordering == ir.Unordered || a.undefined:
		return true
	case a.Write && !a.unchanged:
		return false
	}
	ordersNothing := a.Ordering == ir.Monotonic || a.Write && run.program.target.IsX86()
	return ordersNothing && !run.dependsOn(a)
}
