package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/term"
)

// output is standard output or standard error. When its reader has gone, as in "memfuzz run | head",
// the command is interrupted, and so still saves its record and removes its scratch files.
type output struct {
	file      *os.File
	interrupt context.CancelFunc

	mu  sync.Mutex
	err error // of the first write that failed
}

// surviveClosedPipes makes a write to a closed pipe fail, and not end the process.
// To ignore the signal would do that for the child processes too.
func surviveClosedPipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func (o *output) Write(data []byte) (int, error) {
	n, err := o.file.Write(data)
	if isClosedPipe(err) {
		o.interrupt()
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil {
		o.err = err
	}
	return n, err
}

func (o *output) failure() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.err
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

func isTerminal(w io.Writer) bool {
	o, ok := w.(*output)
	return ok && term.IsTerminal(int(o.file.Fd())) && os.Getenv("TERM") != "dumb"
}
