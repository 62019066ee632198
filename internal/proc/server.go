package proc

import (
	_ "embed" // for the library's source
	"errors"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// ServerSource is the IR of the library that StartServer needs.
//
//go:embed server.ll
var ServerSource []byte

// A Server is a program that has been loaded and has run its constructors, which for a tool of LLVM's is half
// of a short run. A command that names it starts as a copy of that process. It is safe for concurrent use.
type Server struct {
	process *exec.Cmd
	mu      sync.Mutex
	socket  *net.UnixConn
}

// Close ends the server. Its copies go on.
func (s *Server) Close() error {
	err := errors.Join(s.socket.Close(), s.process.Process.Kill())
	_ = s.process.Wait() // it tells of the kill
	return err
}

// Preload returns the setting that loads a library into a program. The user's own come first, as a sanitizer's must.
func Preload(library string) string {
	return "LD_PRELOAD=" + strings.TrimSpace(os.Getenv("LD_PRELOAD")+" "+library)
}
