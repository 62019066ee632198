// Package proc runs child processes that cannot be trusted to end, and keeps scratch folders
// for them. Neither outlives this process for long, even if it is killed.
package proc

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
)

// Command is a program to run, with its limits.
type Command struct {
	Args  []string
	Dir   string
	Env   []string // added to this process's
	Stdin []byte
	Extra *os.File // becomes ExtraDescriptor, if not nil
	// Server, if not nil, was started for this program and with this Env.
	Server *Server

	// Patience is how long the program may go without progress. It counts CPU time, and time
	// spent asleep, but not time spent waiting for a CPU: load does not use it up.
	Patience time.Duration
	// Startup is added to Patience until the first progress.
	Startup time.Duration
	// StdoutIsProgress makes any standard output count as progress.
	StdoutIsProgress bool
	// IsProgress, if not nil, is asked once about each line of standard error. Nothing else
	// that a program prints is progress, since an endless loop may print too.
	IsProgress func(line []byte) bool
	// MaxOutput bounds each of standard output and standard error; 0 means 16 MiB.
	MaxOutput int
	// LastWords stops the program with SIGABRT before SIGKILL, so that it can say where it was.
	LastWords bool
}

// ExtraDescriptor is the number that Command.Extra has in the child.
const ExtraDescriptor = 4

// maxResident is the memory at which a program is stopped.
const maxResident = 2 << 30

// Limit names the limit for which a program was stopped.
type Limit uint8

// The limits.
const (
	NoLimit Limit = iota
	TimeLimit
	MemoryLimit
	OutputLimit
)

// Result is how a program ended.
type Result struct {
	Stdout, Stderr []byte
	Exit           int
	// Signal is what killed the program. A shell's status of 128+N counts as signal N.
	Signal   syscall.Signal
	Exceeded Limit
}

// OK reports whether the program ended by itself, with status 0.
func (r Result) OK() bool { return r.Exit == 0 && r.Signal == 0 && r.Exceeded == NoLimit }

// Killed reports whether someone else, such as the kernel when memory is short, ended the program.
func (r Result) Killed() bool {
	switch r.Signal {
	case syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT:
		return r.Exceeded == NoLimit
	}
	return false
}

// Ending says how the program ended, as in "exited with status 1".
func (r Result) Ending() string {
	switch {
	case r.Exceeded == TimeLimit:
		return "made no progress and was stopped"
	case r.Exceeded == MemoryLimit:
		return fmt.Sprintf("took more than %d GiB of memory and was stopped", maxResident>>30)
	case r.Exceeded == OutputLimit:
		return "printed without end and was stopped"
	case r.Killed() && r.Signal == syscall.SIGKILL:
		return "was killed from outside (signal 9), perhaps for lack of memory"
	case r.Killed():
		return fmt.Sprintf("was killed from outside (signal %d)", int(r.Signal))
	case r.Signal != 0:
		return fmt.Sprintf("died of signal %d (%v)", int(r.Signal), r.Signal)
	}
	return fmt.Sprintf("exited with status %d", r.Exit)
}

// Err returns nil if the program succeeded, and otherwise an error with the start of what it printed.
func (r Result) Err(program string) error {
	if r.OK() {
		return nil
	}
	const most = 600
	printed := strings.TrimSpace(strings.ToValidUTF8(string(r.Stderr[:min(most, len(r.Stderr))]), "?"))
	if printed == "" {
		return fmt.Errorf("%s %s", program, r.Ending())
	}
	return fmt.Errorf("%s %s: %s", program, r.Ending(), printed)
}
