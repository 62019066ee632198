package llvm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/memfuzz/memfuzz/internal/proc"
)

// toolchain is what the compilers that come from one Open share.
type toolchain struct {
	llc, helper, linker *tool
	noLinker            error // why linker is nil, which matters only where code is run
	scratch             *proc.Scratch
	files               atomic.Int64

	objdumpOnce sync.Once
	objdump     *tool // nil if there is none

	platformsMu sync.Mutex
	platforms   map[string]*platform // by ABI flags

	mu      sync.Mutex
	listen  func(string)
	told    map[string]bool
	hanging map[string]bool // the flags and pass of each hang that was confirmed
}

func openToolchain(ctx context.Context, options Options) (*toolchain, error) {
	t := &toolchain{listen: options.Notify, platforms: map[string]*platform{}, told: map[string]bool{}, hanging: map[string]bool{}}
	var err error
	if t.llc, err = findLLC(ctx, options.LLC); err != nil {
		return nil, err
	}
	if t.helper = t.llc; options.HelperLLC != "" {
		if t.helper, err = findLLC(ctx, options.HelperLLC); err != nil {
			return nil, err
		}
	}
	t.linker, t.noLinker = findLinker()
	t.scratch, err = proc.NewScratch()
	return t, err
}

// notify tells the user something, unless it is empty or was told before.
func (t *toolchain) notify(message string) { t.notifyAbout(message, message) }

// notifyAbout is notify for messages that differ in their details, of which the first on a topic is enough.
func (t *toolchain) notifyAbout(topic, message string) {
	const most = 50
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.listen != nil && message != "" && !t.told[topic] && len(t.told) < most {
		t.told[topic] = true
		t.listen(message)
	}
}

// newPath returns an unused name in the scratch folder.
func (t *toolchain) newPath(extension string) string {
	return filepath.Join(t.scratch.Dir, fmt.Sprint(t.files.Add(1), extension))
}

// write saves a scratch file, and returns its path.
func (t *toolchain) write(extension string, content []byte) (string, error) {
	path := t.newPath(extension)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		return "", fmt.Errorf("writing a scratch file: %w", err)
	}
	return path, nil
}

// runLLC gives a module to llc, under the limits in command. The output is nil unless llc succeeds.
func (t *toolchain) runLLC(ctx context.Context, llc *tool, module []byte, flags []string, command proc.Command) ([]byte, proc.Result, error) {
	dir := t.newPath("")
	if err := os.Mkdir(dir, 0o777); err != nil {
		return nil, proc.Result{}, fmt.Errorf("making a scratch folder: %w", err)
	}
	defer os.RemoveAll(dir)
	// Fixed names keep scratch paths out of assembly and logs.
	const input, output = "module.ll", "output"
	if err := os.WriteFile(filepath.Join(dir, input), module, 0o666); err != nil {
		return nil, proc.Result{}, fmt.Errorf("writing a scratch file: %w", err)
	}
	command.Args = slices.Concat([]string{llc.path}, flags, []string{"-o", output, input})
	// Symbolizing a crash takes far longer than compiling a batch.
	command.Dir, command.Env = dir, append(command.Env, "LLVM_DISABLE_SYMBOLIZATION=1")
	result, err := proc.Run(ctx, command)
	if err != nil || !result.OK() {
		return nil, result, err
	}
	written, err := os.ReadFile(filepath.Join(dir, output))
	if err != nil {
		return nil, result, fmt.Errorf("%s succeeded, but wrote no output file", llc.name)
	}
	return written, result, nil
}

// refusal is the error for a tool that ran and failed.
type refusal struct{ error }

// failure returns the error for a tool's result: a refusal, unless the machine is at fault.
func failure(t *tool, result proc.Result) error {
	result.Stderr = []byte(cleanLog(result.Stderr))
	err := result.Err(t.name)
	if err == nil || isOutsideTrouble(result) {
		return err
	}
	return refusal{err}
}

func isOutsideTrouble(result proc.Result) bool {
	signs := []string{"No space left", "quota exceeded", "IO failure on output", "Read-only file system", "Input/output error", "Too many open files"}
	return result.Killed() || slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(result.Stderr, []byte(sign)) })
}

// translate runs an llc that is expected to succeed.
func (t *toolchain) translate(ctx context.Context, llc *tool, module []byte, flags []string) ([]byte, error) {
	output, result, err := t.runLLC(ctx, llc, module, flags, proc.Command{Patience: setupPatience})
	if err != nil {
		return nil, err
	}
	return output, failure(llc, result)
}

// link runs the linker, and returns the path of its output.
func (t *toolchain) link(ctx context.Context, arguments []string) (string, error) {
	path := t.newPath(".elf")
	command := proc.Command{Args: slices.Concat([]string{t.linker.path, "-o", path}, arguments), Patience: setupPatience}
	result, err := proc.Run(ctx, command)
	if err != nil {
		return "", err
	}
	return path, failure(t.linker, result)
}

// cached returns what build gives, from the user's cache if the same llc has had the same
// source and flags before. A cache that is damaged or cannot be written only costs time.
func cached(llc *tool, source []byte, flags []string, build func() ([]byte, error)) ([]byte, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return build()
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s", llc.hash, strings.Join(flags, "\n"), source))
	path := filepath.Join(root, "memfuzz", fmt.Sprintf("%x", key))
	if stored, _ := os.ReadFile(path); len(stored) > sha256.Size {
		if content := stored[sha256.Size:]; sha256.Sum256(content) == [sha256.Size]byte(stored) {
			return content, nil
		}
	}
	content, err := build()
	if err == nil {
		sum := sha256.Sum256(content)
		_ = writeAtomically(path, append(sum[:], content...))
	}
	return content, err
}

func writeAtomically(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
