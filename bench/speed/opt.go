package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

// optOverhead compares a campaign on each pass with bare opt on the same modules.
func (b *bench) optOverhead() (string, error) {
	var figures []string
	for pass := range strings.SplitSeq(b.passes, ",") {
		figure, err := b.passOverhead(pass)
		if err != nil {
			return "", fmt.Errorf("%s: %w", pass, err)
		}
		figures = append(figures, pass+" "+figure)
	}
	return strings.Join(figures, "; "), nil
}

// passOverhead gives bare opt each module while the campaign goes on. Both read text, verify, and write text to a file.
func (b *bench) passOverhead(pass string) (string, error) {
	kept := filepath.Join(b.dir, "opt-"+pass)
	var whole usage
	var campaignErr error
	ended := inBackground(func() {
		whole, _, campaignErr = b.campaignOnAll(b.count,
			"--opt", b.opt, "--passes", pass, "--target", "x86_64-avx2", "--keep-modules", kept)
	})
	var bare atomic.Int64
	err := onEveryCore(arrivals(kept, ended), func(module string) error {
		flags, err := runLineFlags(module)
		if err != nil {
			return err
		}
		// A crash is an error: bare opt would be spared the rest of the module.
		u, err := run(b.opt, append(flags, "-S", "-o", filepath.Join(b.dir, filepath.Base(module)+".out"), module)...)
		bare.Add(int64(u.cpu))
		return err
	})
	<-ended
	ours, theirs := whole.cpu, time.Duration(bare.Load())
	figure := fmt.Sprintf("%.2fx: %s a program against %s", float64(ours)/float64(theirs),
		each(ours, b.count), each(theirs, b.count))
	return figure, errors.Join(campaignErr, err)
}
