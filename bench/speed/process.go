package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// usage is what a process cost. cpu includes its children; peakMB does not.
type usage struct {
	cpu, clock time.Duration
	peakMB     float64
	stdout     []byte
}

// run runs a command. Status 1 is no error, since memfuzz gives it for findings.
func run(name string, args ...string) (usage, error) { return runWith(nil, name, args...) }

// runWith is run with more variables in the environment.
func runWith(env []string, name string, args ...string) (usage, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Env = append(cmd.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return usage{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	var u usage
	for ticker := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticker:
			u.peakMB = max(u.peakMB, peakMB(cmd.Process.Pid))
		case err := <-done:
			state := cmd.ProcessState
			u.cpu, u.clock, u.stdout = state.UserTime()+state.SystemTime(), time.Since(started), stdout.Bytes()
			if err != nil && (state.ExitCode() != 1 || !strings.HasSuffix(name, "memfuzz")) {
				return u, fmt.Errorf("%s: %w\n%s", cmd, err, stderr.String())
			}
			return u, nil
		}
	}
}

// peakMB returns the most memory that a process has had resident, or 0 once it has ended.
func peakMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kB float64
	_, _ = fmt.Sscan(rest, &kB)
	return kB / 1024
}
