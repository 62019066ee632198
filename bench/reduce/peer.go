package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/reduce"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// peerSize runs llvm-reduce on f, with this program as its test, and returns the size that it
// reached when it ended or its time was up.
func peerSize(ctx context.Context, llc string, bug *corpus.KnownBug, f *ir.Func) (size int, err error) {
	dir, err := os.MkdirTemp("", "memfuzz-reduce")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	in, out := filepath.Join(dir, "in.ll"), filepath.Join(dir, "out.ll")
	text := ir.Print(0, f)
	if err := errors.Join(os.WriteFile(in, text, 0o644), os.WriteFile(out, text, 0o644)); err != nil {
		return 0, err
	}
	limited, cancel := context.WithTimeout(ctx, *peerLimit)
	defer cancel()
	cmd := exec.CommandContext(limited, *peer, "--test="+self, "--test-arg=-test-with="+llc, "--test-arg=-run=^"+bug.Name+"$", "-o", out, in)
	cmd.Env = append(os.Environ(), "TMPDIR="+dir)
	// Waiting for the output also waits for a test that outlives a killed llvm-reduce.
	if log, err := cmd.CombinedOutput(); err != nil && limited.Err() == nil {
		return 0, errors.Join(err, errors.New(string(log)))
	}
	cases, err := readCases(out)
	for _, c := range cases {
		size = max(size, reduce.Size(c.Func))
	}
	return size, err
}

func readCases(path string) ([]ir.Case, error) {
	src, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := ir.Parse(path, src)
	if err != nil {
		return nil, err
	}
	return file.Cases, nil
}

// interesting is llvm-reduce's test: it returns nil if the file still gives wrong code.
func interesting(ctx context.Context, bug *corpus.KnownBug, path string) error {
	cases, err := readCases(path)
	if err != nil {
		return err
	}
	compiler, err := replay.Open(ctx, *testWith, bug)
	if err != nil {
		return err
	}
	defer compiler.Close()
	quick := compiler.CheapVariants(&oracle.Failure{Rule: oracle.WrongResult})[0]
	if !slices.ContainsFunc(cases, func(c ir.Case) bool {
		// llvm-reduce drops comments, and with them the inputs.
		if original := bug.Cases[0]; slices.EqualFunc(c.Func.Params, original.Func.Params, sameType) {
			c.Inputs = original.Inputs
		}
		found, err := replay.Case(ctx, quick, c)
		return err == nil && found.Failure.Rule.Kind() == oracle.WrongCode
	}) {
		return replay.ErrPasses
	}
	return nil
}

func sameType(a, b *ir.Value) bool { return a.Type == b.Type }
