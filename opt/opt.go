// Package opt tests LLVM's middle end from Go. An Optimizer is a fuzz.Subject.
//
// opt returns IR, so nothing is linked or emulated: the oracle runs each function before and after.
package opt

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/memfuzz/memfuzz/internal/subject"
	optsubject "github.com/memfuzz/memfuzz/internal/subject/opt"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// Options say which opt to test, and how.
type Options struct {
	// Opt is a path, or a command on PATH. The default is the newest opt on PATH.
	Opt string
	// Passes is the pipeline, as for -passes=. It must be set.
	Passes string
	// Flags are opt's other flags. Their triple decides the cost model and the data layout;
	// without one that is the host.
	Flags []string
	// Timeout limits optimizing one function, and grows with its size. The default is 3 seconds.
	Timeout time.Duration
	// KeepModules names a folder that gets a copy of each batch, with its RUN line.
	KeepModules string
	// Notify is told, once each, what the user should know but is no error.
	Notify func(string)
}

// Optimizer is an opt with its pipeline. It is safe for concurrent use.
type Optimizer struct{ subject subject.Subject }

// Open finds opt, and sees that a trivial function gets through the pipeline.
func Open(ctx context.Context, options Options) (*Optimizer, error) {
	if options.Passes == "" {
		return nil, errors.New(`opt.Options.Passes is empty: name a pipeline, such as "dse" or "default<O3>"`)
	}
	s, err := optsubject.Tool.Open(ctx, subject.Options{
		Program: options.Opt, Flags: append(slices.Clip(options.Flags), "-passes="+options.Passes),
		Timeout: options.Timeout, KeepModules: options.KeepModules, Notify: options.Notify,
	})
	if err != nil {
		return nil, err
	}
	return &Optimizer{s}, nil
}

// Close removes the scratch files.
func (o *Optimizer) Close() error { return o.subject.Close() }

// Name says what is tested, as in "opt 22.1.8 dse x86_64".
func (o *Optimizer) Name() string { return o.subject.Name() }

// Version returns opt's version, as in "22.1.8".
func (o *Optimizer) Version() string { return o.subject.Describe().Version }

// Target returns the target, with the release and the data layout of this opt.
func (o *Optimizer) Target() target.Target { return o.subject.Target() }

// Flags returns the flags that opt gets, the pipeline among them.
func (o *Optimizer) Flags() []string { return o.subject.Flags() }

// Check optimizes the cases in one module, and returns a verdict for each.
// A case on which opt crashes or hangs does not affect the others. Names may collide.
func (o *Optimizer) Check(ctx context.Context, cases []ir.Case) ([]oracle.Verdict, error) {
	return o.subject.Check(ctx, cases)
}

// Unwrap lets package fuzz reduce the pipeline and blame a pass.
//
// Not for users: it is exported for memfuzz's own packages.
func (o *Optimizer) Unwrap() subject.Subject { return o.subject }
