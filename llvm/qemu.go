package llvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/tracer"
	"github.com/memfuzz/memfuzz/target"
)

// findEmulator finds the QEMU of that name.
func findEmulator(ctx context.Context, name string) (*tool, error) {
	emulator, err := identify(ctx, name)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, missing(name, qemuPackage)
	}
	return emulator, err
}

// valuesOnlyNotice tells the user that there are no traces, and why.
func valuesOnlyNotice(cause error) string {
	return fmt.Sprintf("only values are checked, and not access traces: %v", cause)
}

// loadTracer builds the plugin for the version of the interface that the emulator wants.
func (p *platform) loadTracer(ctx context.Context, program *program) error {
	version := tracer.FirstVersion
	for retried := false; ; retried = true {
		var err error
		if p.plugin, err = p.tools.buildPlugin(ctx, version); err != nil {
			return fmt.Errorf("building the QEMU plugin (--helper-llc names another llc for that): %w", err)
		}
		result, err := proc.Run(ctx, proc.Command{Args: p.emulated(program, true), Dir: p.tools.scratch.Dir, Patience: setupPatience})
		if err != nil || result.OK() {
			return err
		}
		if version = tracer.WantedVersion(result.Stderr); version == 0 || retried {
			return fmt.Errorf("this QEMU does not load plugins: %w", result.Err(p.emulator.name))
		}
	}
}

func (t *toolchain) buildPlugin(ctx context.Context, version int) (path string, err error) {
	host, err := target.FromFlags(nil)
	if err != nil {
		return "", err
	}
	source, flags := tracer.Source(version), append(host.Flags, "-relocation-model=pic", "-filetype=obj")
	plugin, err := cached(t.helper, source, flags, func() ([]byte, error) {
		content, err := t.translate(ctx, t.helper, source, flags)
		if err != nil {
			return nil, err
		}
		object, err := t.saveObject(t.helper, content)
		if err != nil {
			return nil, err
		}
		shared, err := t.link(ctx, []string{"-shared", object.path})
		if err != nil {
			return nil, err
		}
		return os.ReadFile(shared)
	})
	if err != nil {
		return "", err
	}
	return t.write(".so", plugin)
}
