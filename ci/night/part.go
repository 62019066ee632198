package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
)

// part is one command of a night.
type part struct {
	run     corpus.Run
	allowed int
	notice  *regexp.Regexp
	limit   time.Duration
}

// runPart runs a command and records how that went. Its error is about the recording only.
func runPart(ctx context.Context, args []string, log io.Writer) error {
	var p part
	flags := flag.NewFlagSet("part", flag.ExitOnError)
	out := flags.String("out", "", "the results `folder`")
	flags.StringVar(&p.run.Title, "title", "", "what reports call the part")
	flags.IntVar(&p.allowed, "allow", 0, "the highest exit `status` that is no error")
	flags.DurationVar(&p.limit, "limit", time.Hour, "the time after which the command is stopped, which is an error")
	flags.Func("shard", "this machine's part, as `I/N`", func(text string) error {
		_, err := fmt.Sscanf(text, "%d/%d", &p.run.Shard.Index, &p.run.Shard.Count)
		return err
	})
	flags.Func("notice", "a `pattern` for the lines of output that reports show", func(text string) (err error) {
		p.notice, err = regexp.Compile(text)
		return err
	})
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return errors.New("part needs a command")
	}
	p.run.Command, p.run.Started = flags.Args(), time.Now()
	p.run.ID = fmt.Sprintf("nightly %s %d %s", p.run.Title, p.run.Shard.Index, p.run.Started.Format(time.RFC3339Nano))

	// This record stays if the machine or this process dies.
	p.run.End = corpus.Unfinished
	if err := record(*out, &p.run); err != nil {
		return err
	}
	fmt.Fprintf(log, "\n== %s\n", p.run.Title)
	p.execute(ctx, log)
	return record(*out, &p.run)
}

func (p *part) execute(ctx context.Context, log io.Writer) {
	ctx, cancel := context.WithTimeout(ctx, p.limit)
	defer cancel()
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, p.run.Command[0], p.run.Command[1:]...)
	cmd.Stdout = io.MultiWriter(&output, log)
	cmd.Stderr = cmd.Stdout
	// An interrupt lets the command end its own children.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	err := cmd.Run()
	p.run.Seconds = time.Since(p.run.Started).Seconds()

	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	for _, line := range lines {
		if p.notice != nil && p.notice.MatchString(line) {
			p.run.Notices = append(p.run.Notices, line)
		}
	}
	if status := cmd.ProcessState.ExitCode(); ctx.Err() != nil {
		err = fmt.Errorf("stopped at its time limit of %v", p.limit)
	} else if status > 0 && status <= p.allowed {
		err = nil
	}
	p.run.End = corpus.Finished
	if err != nil {
		const shownLines = 40
		tail := lines[max(0, len(lines)-shownLines):]
		p.run.Errors = []string{strings.TrimSpace(headline(err, tail) + "\n" + strings.Join(tail, "\n"))}
	}
}

// headline adds the first error that memfuzz printed, since the verdict shows one line for each part.
func headline(err error, lines []string) string {
	for _, line := range lines {
		if cause, found := strings.CutPrefix(line, "error: "); found {
			return err.Error() + ": " + cause
		}
	}
	return err.Error()
}
