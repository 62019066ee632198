package toolrun

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/memfuzz/memfuzz/internal/proc"
)

// Triage starts each tool hundreds of times for a few small functions, so one that is started often
// gets a fork server. That saves only time, and so a tool that can have none goes without notice.

// startsBeforeServer is how many starts cost as much as a server does.
const startsBeforeServer = 8

// noSymbols is set for every tool: symbolizing a crash takes far longer than compiling a batch.
const noSymbols = "LLVM_DISABLE_SYMBOLIZATION=1"

// servers are those of one workspace.
type servers struct {
	mu     sync.Mutex
	starts map[string]int // by the program's path
	byPath map[string]*proc.Server

	building sync.Once
	library  string // empty if it cannot be built
}

type afreshKey struct{}

// Afresh returns a context under which no tool is forked. Forks all have their server's addresses,
// so a fault that depends on those shows in every one of them or in none.
func Afresh(ctx context.Context) context.Context { return context.WithValue(ctx, afreshKey{}, true) }

// Execute is proc.Run for a tool of LLVM's.
func (w *Workspace) Execute(ctx context.Context, command proc.Command) (proc.Result, error) {
	if len(command.Env) == 0 && ctx.Value(afreshKey{}) == nil {
		command.Server = w.serverOf(ctx, command.Args[0])
	}
	command.Env = append(slices.Clip(command.Env), noSymbols)
	return proc.Run(ctx, command)
}

// serverOf counts a start of a program, and returns its server if it has one.
func (w *Workspace) serverOf(ctx context.Context, program string) *proc.Server {
	s := &w.servers
	due := startsBeforeServer
	if w.ServesAtOnce {
		due = 1
	}
	s.mu.Lock()
	s.starts[program]++
	server, isDue := s.byPath[program], s.starts[program] == due
	s.mu.Unlock()
	if !isDue || runtime.GOARCH != "amd64" {
		return server
	}
	s.building.Do(func() { s.library, _ = buildServerLibrary(ctx, w) })
	if s.library == "" {
		return nil
	}
	server, err := proc.StartServer(program, s.library, []string{noSymbols})
	if err != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byPath[program] = server
	return server
}

// buildServerLibrary takes an installed llc: the build under test may have the mistake that is being looked for.
func buildServerLibrary(ctx context.Context, w *Workspace) (string, error) {
	llc, err := Find(ctx, "llc", w.HelperLLC)
	if err != nil {
		return "", err
	}
	return w.LibraryToPreload(ctx, llc, proc.ServerSource)
}

func (s *servers) close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, server := range s.byPath {
		err = errors.Join(err, server.Close())
	}
	clear(s.byPath)
	return err
}
