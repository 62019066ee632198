// Command memfuzz fuzzes what compiler backends do to memory. See memfuzz --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/memfuzz/memfuzz/internal/cmdline"
)

// The exit statuses.
const (
	statusClean    = 0
	statusFindings = 1
	statusError    = 2
)

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

type commands struct {
	Run      runCommand      `cmd:"" help:"Generate programs and check them."`
	Check    bisectableCheck `cmd:"" help:"Check the functions of .ll files."`
	Reduce   reduceCommand   `cmd:"" help:"Minimize a failing file and export the finding."`
	Releases releasesCommand `cmd:"" help:"Tell which of several llc or opt binaries fail a file."`
	Gen      genCommand      `cmd:"" help:"Print generated programs as one module."`
	Dump     dumpCommand     `cmd:"" help:"Print a file's functions at the stages of the built-in backend."`
	Merge    mergeCommand    `cmd:"" help:"Join the results of several runs or shards."`
	Accept   acceptCommand   `cmd:"" help:"Add findings to a folder of known bugs, for --accept."`
	Report   reportCommand   `cmd:"" help:"Write DIR/index.html, with a Markdown summary and JUnit XML."`
	Doctor   doctorCommand   `cmd:"" help:"Show the tools found, the targets that work, and how to install the rest."`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `Fuzz what compiler backends do to memory: merged, narrowed, reordered and expanded accesses.

Examples:

  memfuzz run
  memfuzz run --llc llc-22 --target aarch64-gisel --time 40s
  memfuzz run --llc build/bin/llc --baseline llc-22 -- -mtriple=riscv64 -mattr=+v
  memfuzz run --opt opt-22 --passes dse
  memfuzz check bug.ll

Exit status: 0 if something was checked and nothing found, 1 for findings, 2 if the job could not be done.`

// invocation is what every command gets besides its own flags.
type invocation struct {
	ctx      context.Context
	args     []string // the whole command line, without the program
	toolArgs []string // what follows --
	stdin    io.Reader
	stdout   io.Writer
	console  *console
}

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills
	surviveClosedPipes()
	ctx, interrupt := context.WithCancel(ctx)
	stdout := &output{file: os.Stdout, interrupt: interrupt}
	stderr := &output{file: os.Stderr, interrupt: interrupt}
	inv := &invocation{ctx: ctx, args: os.Args[1:], stdin: os.Stdin, stdout: stdout, console: newConsole(stderr)}
	status := statusOf(inv, execute(inv))
	if err := stdout.failure(); err != nil && status == statusClean {
		status = statusOf(inv, err)
	}
	os.Exit(int(forBisect(inv.args, status)))
}

// statusOf returns the exit status for a command's error, and prints the error if that is still to be done.
func statusOf(inv *invocation, err error) exitStatus {
	if status, said := errors.AsType[exitStatus](err); said || err == nil {
		return status
	}
	if !isClosedPipe(err) {
		inv.console.problem(err)
	}
	return statusError
}

func execute(inv *invocation) error {
	parsed, err := parseCommand(inv)
	if err == nil {
		err = recordStart(inv, nil)
	}
	if err == nil {
		err = parsed.Run(inv)
	}
	if _, said := errors.AsType[exitStatus](err); said || err == nil {
		return err
	}
	if inv.ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted, so the job is incomplete")
	}
	_ = recordStart(inv, err) // a folder that cannot be written is the cause, or matters less
	return err
}

func parseCommand(inv *invocation) (*kong.Context, error) {
	args, toolArgs := cmdline.Split(inv.args)
	inv.toolArgs = toolArgs
	if len(inv.args) == 0 {
		args = []string{"--help"}
	} else if inv.args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	parser := kong.Must(new(commands), kong.Name("memfuzz"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), variables())
	parsed, err := parser.Parse(args)
	if mistake, ok := errors.AsType[*kong.ParseError](err); ok {
		return nil, fmt.Errorf("%w\n%s", err, whatIsValid(mistake.Context))
	} else if err != nil {
		return nil, err
	}
	for _, step := range parsed.Path {
		if step.Flag == nil {
			continue
		}
		if err := checkValue(step.Flag); err != nil {
			return nil, err
		}
	}
	if name := parsed.Selected().Name; len(inv.toolArgs) > 0 && !takesToolArgs(name) {
		return nil, fmt.Errorf("%s takes no flags for llc or opt", name)
	}
	return parsed, nil
}

// checkValue refuses a value that would pass for the flag's absence: with --llc "$UNSET",
// a job that is meant for LLVM would test the built-in backend, and succeed.
func checkValue(flag *kong.Flag) error {
	empty, positive := false, true
	switch value := flag.Target.Interface().(type) {
	case string:
		empty = value == ""
	case []string:
		empty = len(value) == 0 || slices.Contains(value, "")
	case time.Duration:
		positive = value > 0
	case int:
		positive = value > 0
	case uint64:
		positive = value > 0 || flag.Name == "seed"
	}
	switch {
	case empty:
		return fmt.Errorf("--%s is given an empty value", flag.Name)
	case !positive:
		return fmt.Errorf("--%s must be more than 0", flag.Name)
	}
	return nil
}

func takesToolArgs(command string) bool {
	return slices.Contains([]string{"run", "check", "reduce", "releases", "gen"}, command)
}

func variables() kong.Vars {
	return kong.Vars{"version": "memfuzz " + version(), "cores": strconv.Itoa(runtime.GOMAXPROCS(0))}
}

// whatIsValid lists the flags of the command that was named, or else the commands.
func whatIsValid(parsed *kong.Context) string {
	var names []string
	command := parsed.Selected()
	if command == nil {
		for _, child := range parsed.Model.Children {
			names = append(names, child.Name)
		}
		return "The commands are " + strings.Join(names, ", ") + "; see memfuzz --help."
	}
	for _, flag := range command.Flags {
		names = append(names, "--"+flag.Name)
	}
	names = append(names, "--help")
	text := fmt.Sprintf("The flags of %s are %s.", command.Name, strings.Join(names, ", "))
	if takesToolArgs(command.Name) {
		text += " Flags for llc or opt go after --."
	}
	return text
}

func version() string {
	info, _ := debug.ReadBuildInfo()
	return info.Main.Version
}
