//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/llvmtest"
)

// process is memfuzz running by itself.
type process struct {
	*exec.Cmd
	stdout bytes.Buffer
	stderr *bufio.Scanner
}

// start returns once the process has said what it is testing.
func start(t *testing.T, scratch string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), "memfuzz", append([]string{"run", "--json"}, args...)...)}
	p.Env, p.Stdout = append(os.Environ(), "TMPDIR="+scratch), &p.stdout
	stderr, err := p.StderrPipe()
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	if p.stderr = bufio.NewScanner(stderr); !p.stderr.Scan() || !strings.HasPrefix(p.stderr.Text(), "testing ") {
		t.Fatalf("memfuzz began with %q", p.stderr.Text())
	}
	return p
}

func (p *process) signal(t *testing.T, signal os.Signal) {
	t.Helper()
	if err := p.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

// wait returns the reproducers that the process announced.
func (p *process) wait() (announced []string) {
	for p.stderr.Scan() {
		if line := p.stderr.Text(); strings.HasPrefix(line, "found ") {
			announced = append(announced, line[strings.LastIndex(line, ": ")+2:])
		}
	}
	_ = p.Wait() // the callers look at the state
	return announced
}

func (p *process) summary(t *testing.T) (s jsonSummary) {
	t.Helper()
	if err := json.Unmarshal(p.stdout.Bytes(), &s); err != nil {
		t.Fatalf("%v: %q", err, p.stdout.String())
	}
	return s
}

// manyCrashes is an llc with a bug for every run: it crashes, with a message of its own, on a module with a volatile store.
const manyCrashes = `if grep -q 'store volatile i16' "$module"; then
	echo "LLVM ERROR: $(cat "$(dirname "$0")/message")" >&2; kill -ABRT $$
fi
exec "$LLC" "$@"`

func TestKillsLoseNoAnnouncedFinding(t *testing.T) {
	llc, out, scratch := llvmtest.StandIn(t, manyCrashes), t.TempDir(), t.TempDir()
	random := rand.New(rand.NewPCG(1, 1))
	var announced []string
	for round := range 20 {
		message := "trouble " + strings.Repeat("x", round+1)
		if err := os.WriteFile(filepath.Join(filepath.Dir(llc), "message"), []byte(message), 0o644); err != nil {
			t.Fatal(err)
		}
		p := start(t, scratch, "--llc", llc, "--only", "chains", "--no-reduce", "--jobs", "1", "--seed", strconv.Itoa(round), "--time", "1h", "--out", out)
		if round%4 == 0 { // some of the kills must come after a finding, however slow the machine
			for p.stderr.Scan() && !strings.HasPrefix(p.stderr.Text(), "found ") {
			}
			announced = append(announced, p.stderr.Text()[strings.LastIndex(p.stderr.Text(), ": ")+2:])
		} else {
			time.Sleep(time.Duration(random.IntN(900)) * time.Millisecond)
		}
		p.signal(t, os.Kill)
		announced = append(announced, p.wait()...)

		results, err := corpus.Load(out)
		if err != nil || len(results.Damaged) > 0 {
			t.Fatalf("after kill %d the folder gives %v, %v", round, results, err)
		}
		for _, repro := range announced {
			if !slices.ContainsFunc(results.Findings, func(f corpus.Saved) bool { return f.Dir == filepath.Dir(repro) }) {
				t.Fatalf("after kill %d, %s is lost", round, repro)
			}
		}
	}
}

func TestAKilledRunResumesToTheSameCounts(t *testing.T) {
	out := t.TempDir()
	args := []string{"--seed", "3", "--count", "12000", "--jobs", "1", "--out", out}
	p := start(t, t.TempDir(), args...)
	for saved := 0; saved == 0; time.Sleep(50 * time.Millisecond) {
		if results, err := corpus.Load(out); err == nil {
			saved = results.Total().Programs
		}
	}
	p.signal(t, os.Kill)
	p.wait()
	resumed := start(t, t.TempDir(), "--resume", "--jobs", "2", "--out", out)
	resumed.wait()
	results, err := corpus.Load(out)
	if s := resumed.summary(t); err != nil || s.Programs != 12000 || len(results.Runs) != 1 {
		t.Errorf("got %+v, and the folder gives %v", s, err)
	}
}

func TestInterruptPrintsTheSummaryAndLeavesNothing(t *testing.T) {
	pids := filepath.Join(t.TempDir(), "pids")
	llc := llvmtest.StandIn(t, `if grep -q '@f[0-9]' "$module"; then echo $$ >> `+pids+`; exec sleep 600; fi; exec "$LLC" "$@"`)
	out, scratch := t.TempDir(), t.TempDir()
	p := start(t, scratch, "--llc", llc, "--time", "1h", "--timeout", "1h", "--out", out)

	second := exec.Command("memfuzz", "run", "--out", out)
	if text, _ := second.CombinedOutput(); second.ProcessState.ExitCode() != statusError || !strings.Contains(string(text), "another") {
		t.Errorf("a second run on the folder says %q", text)
	}
	var started []byte
	for ; len(started) == 0; time.Sleep(20 * time.Millisecond) {
		started, _ = os.ReadFile(pids)
	}
	p.signal(t, os.Interrupt)
	p.wait()
	if s := p.summary(t); len(s.Findings) > 0 || p.ProcessState.ExitCode() != statusError {
		t.Errorf("a run that checked nothing gives %+v and %v", s, p.ProcessState)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("scratch files are left: %v", left)
	}
	started, _ = os.ReadFile(pids)
	for pid := range strings.FieldsSeq(string(started)) {
		if exec.Command("kill", "-0", pid).Run() == nil {
			t.Errorf("process %s outlives the run", pid)
		}
	}
}
