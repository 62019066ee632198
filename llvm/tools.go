package llvm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/ir"
)

// The Debian packages that hold the tools.
const (
	llcPackage  = "llvm-22"
	lldPackage  = "lld-22"
	qemuPackage = "qemu-user"
)

// snapshotLLC is the command for a snapshot of LLVM's main branch. It changes from day to day, so
// it is never the default.
const snapshotLLC = "llc-main"

// setupPatience limits the work that is not under test, such as building the driver.
const setupPatience = time.Minute

// tool is a program that was found.
type tool struct {
	name, path string
	version    string
	release    int    // of an llc: the one whose IR it is given
	hash       string // of an llc: changes with the binary
}

func missing(name, debianPackage string) error {
	return fmt.Errorf("%s is not on PATH: install the Debian package %s", name, debianPackage)
}

var versionPattern = regexp.MustCompile(`(?:LLVM version|LLD|qemu-\S+ version) ((\d+)\.[\w.]+)`)

// identify finds a program and asks for its version, which stays "unknown" if it tells none.
func identify(ctx context.Context, name string) (*tool, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, err
	}
	t := &tool{name: name, version: "unknown"}
	if t.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	result, err := proc.Run(ctx, proc.Command{Args: []string{t.path, "--version"}, Patience: 10 * time.Second})
	if err != nil {
		return nil, fmt.Errorf("running %s: %w", name, err)
	}
	if match := versionPattern.FindSubmatch(result.Stdout); match != nil {
		t.version = string(match[1])
		t.release, _ = strconv.Atoi(string(match[2]))
	}
	return t, nil
}

// versioned returns the commands on PATH that are called name-N, the newest first.
func versioned(name string) []string {
	const releasesAhead = 20
	var found []string
	for release := ir.NewestRelease + releasesAhead; release >= ir.OldestRelease; release-- {
		command := name + "-" + strconv.Itoa(release)
		if isOnPath(command) {
			found = append(found, command)
		}
	}
	return found
}

// newest finds the latest release of a program among name and name-N.
func newest(ctx context.Context, name, debianPackage string) (*tool, error) {
	var best *tool
	numbered := versioned(name)
	for _, command := range append(slices.Clip(numbered[:min(1, len(numbered))]), name) {
		t, err := identify(ctx, command)
		if errors.Is(err, exec.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if best == nil || t.release > best.release {
			best = t
		}
	}
	if best == nil {
		return nil, missing(name, debianPackage)
	}
	return best, nil
}

var numberedLLC = regexp.MustCompile(`^llc-(\d+)$`)

func isOnPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// defaultLLC finds the newest among llc and llc-N.
func defaultLLC(ctx context.Context) (*tool, error) {
	llc, err := newest(ctx, "llc", llcPackage)
	if err != nil && isOnPath(snapshotLLC) {
		return nil, fmt.Errorf("%s is tested only if --llc names it, and %w", snapshotLLC, err)
	}
	return llc, err
}

// findLLC finds the llc of that name, or the default if name is empty.
func findLLC(ctx context.Context, name string) (llc *tool, err error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("testing LLVM needs Linux, to link and run the compiled code")
	}
	if name == "" {
		llc, err = defaultLLC(ctx)
	} else if llc, err = identify(ctx, name); errors.Is(err, exec.ErrNotFound) {
		if name == snapshotLLC {
			return nil, fmt.Errorf("%s is not on PATH: ci/install-tools.sh main installs it", name)
		}
		if match := numberedLLC.FindStringSubmatch(name); match != nil {
			return nil, fmt.Errorf("%w, or run ci/install-tools.sh %s", missing(name, "llvm-"+match[1]), match[1])
		}
		return nil, fmt.Errorf("%s is not on PATH: give the path of an llc, or the name of an installed one; the Debian package %s has llc-22", name, llcPackage)
	}
	if err != nil {
		return nil, fmt.Errorf("finding llc: %w", err)
	}
	llc.release = min(cmp.Or(llc.release, ir.NewestRelease), ir.NewestRelease)
	if llc.release < ir.OldestRelease {
		return nil, fmt.Errorf("%s is LLVM %s, and the oldest that can be tested is %d", llc.name, llc.version, ir.OldestRelease)
	}
	return llc, llc.fingerprint()
}

// fingerprint takes in the version too, since the binary may be a thin front to a shared library.
func (t *tool) fingerprint() error {
	content, err := os.Open(t.path)
	if err != nil {
		return err
	}
	defer content.Close()
	hash := sha256.New()
	const longestScript = 4096
	reader := bufio.NewReaderSize(content, longestScript)
	if start, _ := reader.Peek(longestScript); bytes.HasPrefix(start, []byte("#!")) {
		describePrograms(hash, start)
	}
	if _, err := io.Copy(hash, reader); err != nil {
		return err
	}
	t.hash = fmt.Sprintf("%x %s", hash.Sum(nil), t.version)
	return nil
}

var absolutePath = regexp.MustCompile(`"/[^"\n]+"|'/[^'\n]+'|/[^\s"';]+`)

// describePrograms writes the size and date of each program that a script names by its absolute path.
// All snapshots of main tell one version, and the script that starts them may stay the same too.
func describePrograms(w io.Writer, script []byte) {
	for _, word := range absolutePath.FindAll(script, -1) {
		info, err := os.Stat(string(bytes.Trim(word, `"'`)))
		if err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			fmt.Fprintln(w, info.Size(), info.ModTime().UnixNano())
		}
	}
}

// disassembler returns the llvm-objdump beside llc, or else the newest on PATH, or nil.
// Few runs need one, so it is looked for on first use.
func (t *toolchain) disassembler(ctx context.Context) *tool {
	const name = "llvm-objdump"
	t.objdumpOnce.Do(func() {
		ctx := context.WithoutCancel(ctx) // the answer serves later batches too
		llc, _ := filepath.EvalSymlinks(t.llc.path)
		var err error
		if t.objdump, err = identify(ctx, filepath.Join(filepath.Dir(llc), name)); err == nil {
			return
		}
		if t.objdump, err = newest(ctx, name, llcPackage); err != nil {
			t.notify(fmt.Sprintf("an illegal instruction cannot always be told from one that the machine lacks: %v", err))
		}
	})
	return t.objdump
}

// findLinker takes the highest ld.lld-N without asking for versions, which would cost as much as a link.
func findLinker() (*tool, error) {
	name := append(versioned("ld.lld"), "ld.lld")[0]
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, missing("ld.lld", lldPackage)
	}
	return &tool{name: name, path: path}, nil
}
