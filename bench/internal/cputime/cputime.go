//go:build unix

// Package cputime gives benchmarks a budget that other work on the machine does not use up.
package cputime

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A Clock counts the CPU time of this process and of its children.
type Clock struct {
	mu    sync.Mutex
	start time.Duration
}

// Start returns a clock that stands at zero.
func Start() *Clock { return &Clock{start: used()} }

// Spent returns the time since the start.
func (c *Clock) Spent() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return used() - c.start
}

// Excuse stops the clock while work runs, which must not read it.
func (c *Clock) Excuse(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := used()
	work()
	c.start += used() - before
}

// Limit returns a context that ends once the budget is spent.
func (c *Clock) Limit(ctx context.Context, budget time.Duration) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		for ticker := time.Tick(100 * time.Millisecond); ctx.Err() == nil && c.Spent() < budget; {
			<-ticker
		}
		stop()
	}()
	return ctx, stop
}

func used() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			panic("getrusage: " + err.Error())
		}
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total + usedByLiveChildren()
}

// usedByLiveChildren is for the fork servers, which end only with the run.
func usedByLiveChildren() (total time.Duration) {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list) // a thread or a child may have ended meanwhile
		for child := range strings.FieldsSeq(string(children)) {
			var onCPU time.Duration
			stat, _ := os.ReadFile("/proc/" + child + "/schedstat")
			_, _ = fmt.Sscan(string(stat), &onCPU)
			total += onCPU
		}
	}
	return total
}
