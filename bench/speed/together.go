package main

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

// A shared host's speed drifts by a third within a minute, so the two sides of a ratio run at the same time.

// inBackground returns a channel that is closed when work has returned.
func inBackground(work func()) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		work()
	}()
	return ended
}

// onEveryCore has as many workers as a campaign. A single one would fall behind, and then
// have the machine to itself, where a process needs less CPU time for the same work.
func onEveryCore(files iter.Seq[string], work func(string) error) error {
	queue, errs := make(chan string), make([]error, runtime.NumCPU())
	var workers sync.WaitGroup
	for i := range errs {
		workers.Go(func() {
			for file := range queue {
				errs[i] = cmp.Or(errs[i], work(file))
			}
		})
	}
	for file := range files {
		queue <- file
	}
	close(queue)
	workers.Wait()
	return cmp.Or(errs...)
}

// arrivals yields each file that is written to a folder, once it is whole, until the writer has ended.
func arrivals(dir string, ended <-chan struct{}) iter.Seq[string] {
	const settled = time.Second
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		for last := false; !last; {
			select {
			case <-ended:
				last = true
			case <-time.After(settled / 10):
			}
			entries, _ := os.ReadDir(dir) // it may not exist yet
			for _, entry := range entries {
				if info, err := entry.Info(); err == nil && !seen[entry.Name()] && (last || time.Since(info.ModTime()) > settled) {
					seen[entry.Name()] = true
					if !yield(filepath.Join(dir, entry.Name())) {
						return
					}
				}
			}
		}
	}
}
