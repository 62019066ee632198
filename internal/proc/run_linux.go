package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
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

	limit := cmp.Or(c.MaxOutput, 16<<20)
	w := watcher{command: c, maxMemory: MaxMemory, stdout: output{limit: limit}, stderr: output{limit: limit}}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, &w.stdout, &w.stderr, 10*time.Second
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.ExtraFiles = []*os.File{lifeline, c.Extra}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	w.pid = cmd.Process.Pid
	confine(w.pid, lifeline)

	exceeded := w.watch(ctx)
	// The leader is not yet reaped, so the group's number cannot have passed to another.
	_ = syscall.Kill(-w.pid, syscall.SIGKILL)
	var exit *exec.ExitError
	if err := cmd.Wait(); err != nil && !errors.As(err, &exit) && !errors.Is(err, exec.ErrWaitDelay) {
		return Result{}, err
	}
	r := Result{Stdout: w.stdout.data.Bytes(), Stderr: w.stderr.data.Bytes(), Exceeded: exceeded}
	switch status := cmd.ProcessState.Sys().(syscall.WaitStatus); {
	case status.Signaled():
		r.Signal = status.Signal()
	case status.ExitStatus() > 128 && status.ExitStatus() < 128+32:
		r.Signal = syscall.Signal(status.ExitStatus() - 128)
	default:
		r.Exit = status.ExitStatus()
	}
	return r, ctx.Err()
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
	command        Command
	pid            int
	maxMemory      int64
	stdout, stderr output

	printed int
	cpu     time.Duration
	silent  time.Duration // charged since the last output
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
		w.silent, w.command.Patience, w.command.Startup = 0, 4*tick, 0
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
	u := usageOf(w.pid)
	spent := max(0, u.cpu-w.cpu)
	if !u.busy {
		spent = max(spent, tick)
	}
	w.cpu, w.silent = u.cpu, w.silent+spent
	stdout, stderr := w.stdout.size(), w.stderr.size()
	if stdout+stderr != w.printed {
		w.printed, w.silent, w.command.Startup = stdout+stderr, 0, 0
	}
	switch {
	case max(stdout, stderr) > w.stdout.limit:
		return OutputLimit
	case u.resident > w.maxMemory:
		return MemoryLimit
	case w.silent > w.command.Patience+w.command.Startup:
		return TimeLimit
	}
	return NoLimit
}

// lock takes the lock of an open file or folder, which ends with this process.
func lock(f *os.File) bool { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil }
