package llvm

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/memfuzz/memfuzz/internal/disasm"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
)

// The Debian packages that hold the tools other than llc.
const (
	lldPackage  = "lld-22"
	qemuPackage = "qemu-user"
)

// toolchain is what the compilers that come from one Open share.
type toolchain struct {
	*toolrun.Workspace
	llc, helper, linker *toolrun.Binary
	noLinker            error // why linker is nil, which matters only where code is run

	objdumpOnce sync.Once
	objdump     *disasm.Objdump // nil if there is none

	platformsMu sync.Mutex
	platforms   map[string]*platform // by ABI flags
}

func openToolchain(ctx context.Context, options Options) (*toolchain, error) {
	llc, err := toolrun.Find(ctx, "llc", options.LLC)
	if err != nil {
		return nil, err
	}
	t := &toolchain{llc: llc, helper: llc, platforms: map[string]*platform{}}
	if options.HelperLLC != "" {
		if t.helper, err = toolrun.Find(ctx, "llc", options.HelperLLC); err != nil {
			return nil, err
		}
	}
	t.linker, t.noLinker = toolrun.FindLinker()
	if t.Workspace, err = toolrun.NewWorkspace(options.Notify); err != nil {
		return nil, err
	}
	t.HelperLLC = options.HelperLLC
	return t, nil
}

// link runs the linker, and returns the path of its output.
func (t *toolchain) link(ctx context.Context, arguments []string) (string, error) {
	path := t.NewPath(".elf")
	command := proc.Command{Args: slices.Concat([]string{t.linker.Path, "-o", path}, arguments), Patience: toolrun.SetupPatience}
	result, err := t.Execute(ctx, command)
	if err != nil {
		return "", err
	}
	return path, toolrun.ErrorOf(t.linker, result)
}

// disassembler returns the llvm-objdump beside llc, or else the newest on PATH, or nil.
// It is looked for on first use.
func (t *toolchain) disassembler(ctx context.Context) *disasm.Objdump {
	const name = "llvm-objdump"
	t.objdumpOnce.Do(func() {
		ctx := context.WithoutCancel(ctx) // the answer serves later batches too
		found, err := toolrun.Identify(ctx, t.llc.Beside(name))
		if err != nil {
			found, err = toolrun.Newest(ctx, name, toolrun.LLVMPackage)
		}
		if err == nil {
			t.objdump = &disasm.Objdump{Path: found.Path, Release: found.Release, Run: t.Execute}
		} else {
			t.Notify(fmt.Sprintf("atomicity and ordering are not checked, and an illegal instruction cannot always be"+
				" told from one that the machine lacks: %v", err))
		}
	})
	return t.objdump
}
