package llvm

import (
	"bytes"
	"time"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/ir"
)

// progressFlag makes llc print a line for each function, which costs it 2.5%.
// Its value is a pattern, which finds both "prologepilog" and "prolog-epilog".
const progressFlag = "-pass-remarks-analysis=prolog"

// progressWords are in each of those lines.
const progressWords = " stack bytes in function"

// fastHeap has glibc's malloc use huge pages and larger caches, which saves llc 6% of its time.
// Only the search has it: a finding is confirmed by llc as the user would run it.
const fastHeap = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:" +
	"glibc.malloc.tcache_count=2000:glibc.malloc.mxfast=0"

// limits gives a function that is alone its whole timeout. In company a tenth
// of it is enough to raise suspicion, and then the function is tried alone.
func (b *batch) limits(jobs []*job) proc.Command {
	const suspicion = 10
	var patience time.Duration
	work, funcs := 0, 0
	for _, j := range jobs {
		patience = max(patience, b.timeoutFor(j))
		work += j.traits.work()
		funcs += len(j.traits.funcs)
	}
	if len(jobs) > 1 {
		patience /= suspicion
	}
	// The whole module is parsed and prepared before the first function is finished.
	const perInstruction = 30 * time.Microsecond
	command := proc.Command{
		Patience: patience, Startup: time.Duration(work) * perInstruction, IsProgress: finishesOneOf(funcs),
		LastWords: true, MaxOutput: 64 << 20,
	}
	if !b.Runs() {
		// The verifier is slow, and a target without a stack frame reports no progress.
		const slowdown = 20
		command.Startup *= slowdown
	}
	if !b.isThorough() {
		command.Env = []string{fastHeap}
	}
	return command
}

// timeoutFor adds one timeout for each 2,000 instructions that llc has to select for j.
func (c *Compiler) timeoutFor(j *job) time.Duration {
	const workPerTimeout = 2000
	return c.timeout() + c.timeout()/workPerTimeout*time.Duration(j.traits.work())
}

// work estimates how many instructions llc makes of a function.
func (t traits) work() int { return min(t.size+t.elements, mostElements) }

// mostElements is far more than llc can select, and keeps sums and times from overflowing.
const mostElements = 1 << 20

// finishesOneOf recognizes the lines that progressFlag asks for, but no more of them than the module has functions.
func finishesOneOf(funcs int) func(line []byte) bool {
	return func(line []byte) bool {
		if !bytes.HasPrefix(line, []byte("remark: ")) || !bytes.Contains(line, []byte(progressWords)) {
			return false
		}
		funcs--
		return funcs >= 0
	}
}

// largeElements returns into how many parts llc may split the largest type that v takes or gives,
// or 0 if the type is of a size that registers commonly have.
func largeElements(v *ir.Value) int {
	const common = 64
	most := elementsOf(v.Type)
	for _, arg := range v.Args {
		most = max(most, elementsOf(arg.Type))
	}
	if most <= common {
		return 0
	}
	return most
}

// elementsOf counts the scalars in t, and a wide integer once for each 32 bits.
func elementsOf(t ir.Type) int {
	switch {
	case !t.IsAggregate():
		return min(max(1, t.Lanes())*max(1, t.LaneBits()/32), mostElements)
	case t.Kind() == ir.ArrayKind && t.Len() > 0:
		return min(min(t.Len(), mostElements)*elementsOf(t.Member(0)), mostElements)
	}
	sum := 0
	for i := range t.Len() {
		sum += elementsOf(t.Member(i))
	}
	return min(sum, mostElements)
}
