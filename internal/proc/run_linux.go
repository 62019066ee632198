package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const tick = 40 * time.Millisecond

// Run runs a program in a process group of its own, and leaves none of the group behind.
// The error is for a program that could not be started, or for ctx being done.
func Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	// The death signal comes when the thread that started the child ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	lifeline, held, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer lifeline.Close()
	defer held.Close()

	w := watcher{command: c, maxMemory: maxResident, maxOutput: int64(cmp.Or(c.MaxOutput, 16<<20))}
	if w.stdout, err = newOutput(); err != nil {
		return Result{}, err
	}
	defer w.stdout.Close()
	if w.stderr, err = newOutput(); err != nil {
		return Result{}, err
	}
	defer w.stderr.Close()
	input, stdin, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer stdin.Close()
	process, err := start(c, descriptors{input, w.stdout.File, w.stderr.File, lifeline})
	if input.Close(); err != nil {
		return Result{}, err
	}
	w.pid = process.Pid
	confine(w.pid, lifeline)
	var writing sync.WaitGroup
	defer writing.Wait() // the caller may reuse c.Stdin
	defer stdin.Close()
	writing.Go(func() {
		_, _ = stdin.Write(c.Stdin) // a child may end without reading it all
		stdin.Close()
	})

	exceeded := w.watch(ctx)
	// The leader is not yet reaped, so the group's number cannot have passed to another.
	_ = syscall.Kill(-w.pid, syscall.SIGKILL)
	state, err := process.Wait()
	if err != nil {
		return Result{}, err
	}
	r := Result{Stdout: w.stdout.read(w.maxOutput), Stderr: w.stderr.read(w.maxOutput), Exceeded: exceeded}
	r.setStatus(state.Sys().(syscall.WaitStatus))
	return r, ctx.Err()
}

// descriptors are a child's 0 to 3.
type descriptors struct{ stdin, stdout, stderr, lifeline *os.File }

func start(c Command, files descriptors) (*os.Process, error) {
	if c.Server != nil {
		if process := c.Server.fork(c, files); process != nil {
			return process, nil
		}
	}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, files.stdin, files.stdout, files.stderr
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.ExtraFiles = []*os.File{files.lifeline, c.Extra}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	err := cmd.Start()
	return cmd.Process, err
}

func (r *Result) setStatus(status syscall.WaitStatus) {
	switch {
	case status.Signaled():
		r.Signal = status.Signal()
	case status.ExitStatus() > 128 && status.ExitStatus() < 128+32:
		r.Signal = syscall.Signal(status.ExitStatus() - 128)
	default:
		r.Exit = status.ExitStatus()
	}
}

// output is a file in memory. Unlike a pipe it wakes nobody for each line, and a full disk cannot cut it short.
type output struct{ *os.File }

func newOutput() (output, error) {
	fd, err := unix.MemfdCreate("output", unix.MFD_CLOEXEC)
	if err != nil {
		return output{}, os.NewSyscallError("memfd_create", err)
	}
	return output{os.NewFile(uintptr(fd), "output")}, nil
}

func (o output) size() int64 {
	info, err := o.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func (o output) read(most int64) []byte {
	data := make([]byte, min(most, o.size()))
	n, _ := o.ReadAt(data, 0)
	return data[:n]
}

// confine forbids core dumps, and has the kernel kill the whole group once the other end of
// the lifeline closes; the death signal alone would miss the children of a wrapper script.
// These calls fail only if the child has ended already.
func confine(pid int, lifeline *os.File) {
	_ = unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
	fd := lifeline.Fd()
	_, _ = unix.FcntlInt(fd, unix.F_SETOWN, -pid)
	_, _ = unix.FcntlInt(fd, unix.F_SETSIG, int(unix.SIGKILL))
	_, _ = unix.FcntlInt(fd, unix.F_SETFL, unix.O_ASYNC)
}

type watcher struct {
	command              Command
	pid                  int
	maxMemory, maxOutput int64
	stdout, stderr       output

	stdoutSeen, stderrSeen int64
	cpu                    time.Duration
	stalled                time.Duration // charged since the last progress
}

// watch returns when the child has ended, without reaping it, or when it must be killed.
func (w *watcher) watch(ctx context.Context) Limit {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for errors.Is(unix.Waitid(unix.P_PID, w.pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
			continue
		}
	}()
	exceeded := w.await(ctx, ended)
	if w.command.LastWords && (exceeded == TimeLimit || exceeded == MemoryLimit) {
		_ = syscall.Kill(-w.pid, syscall.SIGABRT)
		w.stalled, w.command.Patience, w.command.Startup = 0, 4*tick, 0
		w.maxMemory += w.maxMemory / 2
		w.await(ctx, ended)
	}
	return exceeded
}

func (w *watcher) await(ctx context.Context, ended <-chan struct{}) Limit {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ended:
			return NoLimit
		case <-ctx.Done():
			return NoLimit
		case <-ticker.C:
			if exceeded := w.poll(); exceeded != NoLimit {
				return exceeded
			}
		}
	}
}

func (w *watcher) poll() Limit {
	stdout, stderr := w.stdout.size(), w.stderr.size()
	if max(stdout, stderr) > w.maxOutput {
		return OutputLimit
	}
	u := usageOf(w.pid)
	spent := max(0, u.cpu-w.cpu)
	if !u.busy {
		spent = max(spent, tick)
	}
	w.cpu, w.stalled = u.cpu, w.stalled+spent
	if w.readProgress(stdout, stderr) {
		w.stalled, w.command.Startup = 0, 0
	}
	switch {
	case u.resident > w.maxMemory:
		return MemoryLimit
	case w.stalled > w.command.Patience+w.command.Startup:
		return TimeLimit
	}
	return NoLimit
}

// readProgress reports whether the outputs, which have reached these sizes, show progress since the last call.
func (w *watcher) readProgress(stdout, stderr int64) bool {
	progress := w.command.StdoutIsProgress && stdout > w.stdoutSeen
	w.stdoutSeen = stdout
	if w.command.IsProgress == nil || stderr <= w.stderrSeen {
		return progress
	}
	fresh := make([]byte, stderr-w.stderrSeen)
	n, _ := w.stderr.ReadAt(fresh, w.stderrSeen)
	wholeLines := fresh[:bytes.LastIndexByte(fresh[:n], '\n')+1]
	w.stderrSeen += int64(len(wholeLines))
	for line := range bytes.Lines(wholeLines) {
		progress = w.command.IsProgress(line) || progress
	}
	return progress
}

// lock takes the lock of an open file or folder, which ends with this process.
func lock(f *os.File) bool { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil }
