package toolrun

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/memfuzz/memfuzz/internal/proc"
)

// Workspace is what the runs of one opened tool share: a scratch folder, fork servers, the notices that
// the user has had, and the hangs that were seen. It is safe for concurrent use.
type Workspace struct {
	// HelperLLC compiles the fork server. If it is empty, the newest llc on PATH does.
	HelperLLC string
	// ServesAtOnce gives a tool its fork server at its first start. That pays for one that prints much to standard error.
	ServesAtOnce bool

	scratch *proc.Scratch
	files   atomic.Int64
	servers servers

	mu      sync.Mutex
	listen  func(string)
	told    map[string]bool
	hanging map[string]bool
}

// NewWorkspace returns a workspace, which must be closed. listen, which may be nil, gets the notices.
func NewWorkspace(listen func(string)) (*Workspace, error) {
	scratch, err := proc.NewScratch()
	if err != nil {
		return nil, err
	}
	return &Workspace{
		scratch: scratch, servers: servers{starts: map[string]int{}, byPath: map[string]*proc.Server{}},
		listen: listen, told: map[string]bool{}, hanging: map[string]bool{},
	}, nil
}

// Close ends the servers, and removes the scratch folder.
func (w *Workspace) Close() error { return errors.Join(w.servers.close(), w.scratch.Remove()) }

// Dir returns the scratch folder.
func (w *Workspace) Dir() string { return w.scratch.Dir }

// NoteHang records that a function, alone, has hung the tool at a place that the key describes.
func (w *Workspace) NoteHang(key string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hanging[key] = true
}

// HasHung reports whether NoteHang was told of the key. Hangs come in numbers, and waiting out
// the timeout for each would take all the time.
func (w *Workspace) HasHung(key string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hanging[key]
}

// Notify tells the user something, unless it is empty or was told before.
func (w *Workspace) Notify(message string) { w.NotifyAbout(message, message) }

// NotifyAbout is Notify for messages that differ in their details, of which the first on a topic is enough.
func (w *Workspace) NotifyAbout(topic, message string) {
	const most = 50
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.listen != nil && message != "" && !w.told[topic] && len(w.told) < most {
		w.told[topic] = true
		w.listen(message)
	}
}

// NewPath returns an unused name in the scratch folder.
func (w *Workspace) NewPath(extension string) string {
	return filepath.Join(w.scratch.Dir, fmt.Sprint(w.files.Add(1), extension))
}

// Write saves a scratch file, and returns its path.
func (w *Workspace) Write(extension string, content []byte) (string, error) {
	path := w.NewPath(extension)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		return "", fmt.Errorf("writing a scratch file: %w", err)
	}
	return path, nil
}

// Run gives a module to a tool, under the limits in command. The output is nil unless the tool succeeds.
func (w *Workspace) Run(
	ctx context.Context, b *Binary, module []byte, flags []string, command proc.Command,
) ([]byte, proc.Result, error) {
	dir := w.NewPath("")
	if err := os.Mkdir(dir, 0o777); err != nil {
		return nil, proc.Result{}, fmt.Errorf("making a scratch folder: %w", err)
	}
	defer os.RemoveAll(dir)
	// Fixed names keep scratch paths out of assembly and logs.
	const input, output = "module.ll", "output"
	if err := os.WriteFile(filepath.Join(dir, input), module, 0o666); err != nil {
		return nil, proc.Result{}, fmt.Errorf("writing a scratch file: %w", err)
	}
	command.Args = slices.Concat([]string{b.Path}, flags, []string{"-o", output, input})
	command.Dir = dir
	result, err := w.Execute(ctx, command)
	if err != nil || !result.OK() {
		return nil, result, err
	}
	written, err := os.ReadFile(filepath.Join(dir, output))
	if err != nil {
		return nil, result, fmt.Errorf("%s succeeded, but wrote no output file", b.Name)
	}
	return written, result, nil
}

// Refusal is the error for a tool that ran and failed.
type Refusal struct{ error }

// ErrorOf returns the error for a tool's result: a Refusal, unless the machine is at fault.
func ErrorOf(b *Binary, result proc.Result) error {
	result.Stderr = []byte(cleanLog(result.Stderr))
	err := result.Err(b.Name)
	if err == nil || IsOutsideTrouble(result) {
		return err
	}
	return Refusal{err}
}

// IsOutsideTrouble reports whether the machine made a tool fail, as a full disk does.
func IsOutsideTrouble(result proc.Result) bool {
	signs := []string{
		"No space left", "quota exceeded", "IO failure on output", "Read-only file system",
		"Input/output error", "Too many open files",
	}
	printed := func(sign string) bool { return bytes.Contains(result.Stderr, []byte(sign)) }
	return result.Killed() || slices.ContainsFunc(signs, printed)
}

// Translate runs a tool that is expected to succeed.
func (w *Workspace) Translate(ctx context.Context, b *Binary, module []byte, flags []string) ([]byte, error) {
	output, result, err := w.Run(ctx, b, module, flags, proc.Command{Patience: SetupPatience})
	if err != nil {
		return nil, err
	}
	return output, ErrorOf(b, result)
}

// KeepModule saves a module in dir, under its RUN line. The file is named by its content after
// the prefix, so that runs and jobs cannot collide.
func KeepModule(dir, prefix, runLine string, module []byte) error {
	text := append([]byte(runLine+"\n\n"), module...)
	sum := sha256.Sum256(text)
	if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%x.ll", prefix, sum[:6])), text, 0o666); err != nil {
		return fmt.Errorf("keeping modules: %w", err)
	}
	return nil
}
