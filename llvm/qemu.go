package llvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/internal/tracer"
	"github.com/memfuzz/memfuzz/target"
)

// withPlugins ends the name of a QEMU that stands in for one without plugins, as in qemu-arm-plugins.
const withPlugins = "-plugins"

// findEmulator finds the QEMU of that name, or else the one that stands in for it.
func findEmulator(ctx context.Context, name string) (*toolrun.Binary, error) {
	for _, command := range []string{name, name + withPlugins} {
		if emulator, err := toolrun.Identify(ctx, command); !errors.Is(err, exec.ErrNotFound) {
			return emulator, err
		}
	}
	return nil, toolrun.Missing(name, qemuPackage)
}

// valuesOnlyNotice tells the user that there are no traces, and why.
func valuesOnlyNotice(cause error) string {
	return fmt.Sprintf("only values are checked, and not access traces: %v", cause)
}

// loadTracer gives the platform a plugin, and changes to the QEMU with plugins if that takes it.
// The first QEMU stays if the other cannot run the program either, as when it lacks the processor.
func (p *platform) loadTracer(ctx context.Context, program *program) error {
	first := p.emulator
	err := p.loadPlugin(ctx, program)
	if !errors.As(err, &refusedPlugin{}) {
		return err
	}
	second, findErr := toolrun.Identify(ctx, first.Name+withPlugins)
	if errors.Is(findErr, exec.ErrNotFound) {
		return fmt.Errorf("%w; on Debian, ci/install-tools.sh installs a QEMU that traces", err)
	} else if findErr != nil {
		return fmt.Errorf("%w, and %w", err, findErr)
	}
	p.emulator = second
	if secondErr := p.loadPlugin(ctx, program); secondErr != nil {
		p.emulator = first
		return fmt.Errorf("%w, and %w", err, secondErr)
	}
	return nil
}

// refusedPlugin is the error of a QEMU that does not run a program with the plugin.
type refusedPlugin struct{ error }

// loadPlugin builds the plugin for a version of the interface that the emulator accepts.
func (p *platform) loadPlugin(ctx context.Context, program *program) error {
	result, err := p.runWithPlugin(ctx, program, tracer.FirstVersion)
	wanted := tracer.WantedVersion(result.Stderr)
	if err == nil && tracer.Supports(wanted) {
		result, err = p.runWithPlugin(ctx, program, wanted)
	}
	// The first two messages name no architecture, so that each is given once for all targets.
	switch qemu := p.emulator; {
	case err != nil || result.OK():
		return err
	case bytes.Contains(result.Stderr, []byte("unknown option 'plugin'")):
		err = fmt.Errorf("QEMU %s was built without plugins", qemu.Version)
	case wanted > tracer.LastVersion:
		err = fmt.Errorf("QEMU %s wants version %d of the plugin interface, and memfuzz has %d to %d",
			qemu.Version, wanted, tracer.FirstVersion, tracer.LastVersion)
	default:
		err = fmt.Errorf("with the plugin, %w", result.Err(qemu.Name))
	}
	return refusedPlugin{err}
}

func (p *platform) runWithPlugin(ctx context.Context, program *program, version int) (proc.Result, error) {
	var err error
	if p.plugin, err = p.tools.buildPlugin(ctx, version); err != nil {
		return proc.Result{}, fmt.Errorf("building the QEMU plugin (--helper-llc names another llc for that): %w", err)
	}
	command := proc.Command{Args: p.emulated(program, tracing), Dir: p.tools.Dir(), Patience: toolrun.SetupPatience}
	return proc.Run(ctx, command)
}

func (t *toolchain) buildPlugin(ctx context.Context, version int) (path string, err error) {
	host, err := target.FromFlags(nil)
	if err != nil {
		return "", err
	}
	return t.SharedLibrary(ctx, t.helper, host.Flags, tracer.Source(version))
}
