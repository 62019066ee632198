package proc

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// These are as in server.ll.
const (
	serverVariable = "MEMFUZZ_FORK_SERVER"
	maxRequest     = 64 << 10
)

// plainWrapper matches a script that does the same whatever its arguments are, and then hands them on.
var plainWrapper = regexp.MustCompile(`^#!\S*sh\n(#.*\n)*(\w+=[-\w./'"]* )*exec [-\w./'"=:+ ]+ "\$@"\n*$`)

// looksAtItsArguments reports whether a program is any other script.
func looksAtItsArguments(program string) bool {
	const longestWrapper = 4096
	file, err := os.Open(program)
	if err != nil {
		return true
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestWrapper))
	return bytes.HasPrefix(start, []byte("#!")) && !plainWrapper.Match(start)
}

// StartServer starts a program with the library of ServerSource, and with env added to its environment. It fails for
// a script that does more than start a program, for a program that is linked statically, and for one that has threads before main.
func StartServer(program, library string, env []string) (*Server, error) {
	if looksAtItsArguments(program) {
		return nil, fmt.Errorf("%s must be run whole", program)
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "server"), os.NewFile(uintptr(pair[1]), "server")
	defer ours.Close()
	defer theirs.Close()
	socket, err := net.FileConn(ours)
	if err != nil {
		return nil, err
	}
	// What does not become a server prints its version and ends.
	s := &Server{process: exec.Command(program, "--version"), socket: socket.(*net.UnixConn)}
	s.process.Env = slices.Concat(os.Environ(), env, []string{Preload(library), serverVariable + "=1"})
	s.process.ExtraFiles, s.process.SysProcAttr = []*os.File{theirs}, &syscall.SysProcAttr{Setpgid: true}
	if err := s.process.Start(); err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	theirs.Close()
	_, err = s.answer()
	if threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", s.process.Process.Pid)); err != nil || len(threads) != 1 {
		return nil, errors.Join(fmt.Errorf("%s cannot be a fork server", program), s.Close())
	}
	return s, nil
}

// fork returns nil if the command has to be started in the usual way.
func (s *Server) fork(c Command, files descriptors) *os.Process {
	request := strings.Join(slices.Concat([]string{cmp.Or(c.Dir, ".")}, c.Args, []string{""}), "\x00")
	if len(request) > maxRequest || c.Extra != nil {
		return nil
	}
	rights := unix.UnixRights(int(files.stdin.Fd()), int(files.stdout.Fd()), int(files.stderr.Fd()), int(files.lifeline.Fd()))
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _, err := s.socket.WriteMsgUnix([]byte(request), rights, nil)
	pid := 0
	if err == nil {
		pid, err = s.answer()
	}
	if err != nil || pid <= 0 {
		s.socket.Close() // a late answer must not pass for that of the next request
		return nil
	}
	_ = unix.Setpgid(pid, pid)        // the copy does so too, but may not have run yet
	process, _ := os.FindProcess(pid) // it never fails on Linux
	return process
}

func (s *Server) answer() (pid int, err error) {
	const patience = time.Minute
	var number int32
	if err = s.socket.SetReadDeadline(time.Now().Add(patience)); err == nil {
		err = binary.Read(s.socket, binary.NativeEndian, &number)
	}
	return int(number), err
}
