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

func lock(*os.File) bool { return true }
