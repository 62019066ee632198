//go:build !linux

package proc

import (
	"context"
	"errors"
	"os"
)

// Run fails on this system.
func Run(context.Context, Command) (Result, error) {
	return Result{}, errors.New("running LLVM's tools needs Linux")
}

// StartServer fails on this system.
func StartServer(string, string, []string) (*Server, error) {
	return nil, errors.New("a fork server needs Linux")
}

func lock(*os.File) bool { return true }
