package llvm

import (
	"time"

	"github.com/memfuzz/memfuzz/internal/toolrun"
)

// Focus says which checks a Compiler applies. Each costs processes of its own, so the search
// for one known failure should ask for no more than shows it.
//
// Not for users: it is exported for memfuzz's own packages.
type Focus uint8

// The focuses. Each includes that llc must not crash or hang.
const (
	// Sampled checks the values of every case, and the rest on a sample.
	Sampled Focus = iota
	// FirstCrash only compiles. Check then returns no verdicts past the first case on which llc fails.
	FirstCrash
	// Values runs the code.
	Values
	// Traces runs the code and traces it.
	Traces
	// MachineIR judges what llc prints between its passes, and runs nothing.
	MachineIR
	// Everything is Traces and MachineIR.
	Everything
	// Accesses is Traces without the checks of atomicity and ordering, and without a second thread.
	Accesses
	// FirstLoop is Values with little patience. Check then returns no verdicts past the first case that never ends.
	FirstLoop
)

// Focused returns the same llc and flags with another focus and timeout, and costs nothing.
// Like the result of With, it keeps no modules and needs no Close.
//
// Not for users: it is exported for memfuzz's own packages.
func (c *Compiler) Focused(focus Focus, timeout time.Duration) *Compiler {
	focused := *c
	focused.options.Timeout, focused.options.KeepModules = timeout, ""
	focused.owner, focused.focus = false, focus
	return &focused
}

// Watched returns the same Compiler, but for showing a watcher how llc compiles each module. It needs no Close.
//
// Not for users: it is exported for memfuzz's own packages.
func (c *Compiler) Watched(watcher toolrun.Watcher) *Compiler {
	watched := *c
	watched.owner, watched.watcher = false, watcher
	return &watched
}

// onlyRuns reports whether the machine IR is left unchecked.
func (f Focus) onlyRuns() bool { return f.onlyValues() || f == Traces || f == Accesses }

func (f Focus) onlyValues() bool { return f == Values || f == FirstLoop }

// isThorough reports whether no check is left to a sample.
func (c *Compiler) isThorough() bool { return c.focus != Sampled || c.options.Thorough }
