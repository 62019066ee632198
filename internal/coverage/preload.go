package coverage

import (
	"bytes"
	"context"
	_ "embed" // for the library's source
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/toolrun"
)

//go:embed preload.ll
var libraryTemplate string

// The environment variables that the preloaded library reads.
const (
	surveyVariable = "MEMFUZZ_COVERAGE_SURVEY" // a template for mkstemp; each process copies its memory map there
	planVariable   = "MEMFUZZ_COVERAGE_PLAN"
	logVariable    = "MEMFUZZ_COVERAGE_LOG"
)

func librarySource() []byte {
	var text bytes.Buffer
	err := template.Must(template.New("preload").Parse(libraryTemplate)).Execute(&text, struct {
		Survey, Plan, Log                          string
		Capacity, Payload, Started, Entered, Frame uint64
	}{
		surveyVariable + "\x00", planVariable + "\x00", logVariable + "\x00",
		logCapacity, payloadMask, startedRecord, enteredRecord, frameRecord,
	})
	if err != nil {
		panic("coverage: " + err.Error())
	}
	return bytes.ReplaceAll(text.Bytes(), []byte{0}, []byte(`\00`))
}

// buildLibrary returns the path of the preloaded library.
func (b *Build) buildLibrary(ctx context.Context, options Options) (string, error) {
	llc, err := b.findHelper(ctx, options)
	if err != nil {
		return "", err
	}
	library, err := b.workspace.LibraryToPreload(ctx, llc, librarySource())
	if err != nil {
		return "", fmt.Errorf("building the library that records coverage: %w", err)
	}
	return library, nil
}

// findHelper prefers a release to the build under test, which may have the mistake that is being looked for.
func (b *Build) findHelper(ctx context.Context, options Options) (*toolrun.Binary, error) {
	helper, err := toolrun.Find(ctx, "llc", options.HelperLLC)
	switch {
	case err == nil || options.HelperLLC != "":
		return helper, err
	case options.Tool == "llc":
		return b.tool, nil
	}
	return toolrun.Find(ctx, "llc", b.tool.Beside("llc"))
}

// openImages starts the tool to see what it loads. Of the programs that a wrapper script starts,
// the tool is taken to be the one with the most code.
func (b *Build) openImages(ctx context.Context) error {
	prefix := b.workspace.NewPath(".maps")
	result, err := proc.Run(ctx, proc.Command{
		Args: []string{b.tool.Path, "--version"}, Patience: toolrun.SetupPatience,
		Env: []string{proc.Preload(b.library), surveyVariable + "=" + prefix + "XXXXXX"},
	})
	if err != nil {
		return err
	}
	if !result.OK() {
		return fmt.Errorf("with a preloaded library, %w", result.Err(b.tool.Name))
	}
	paths, err := largestProcess(prefix)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return fmt.Errorf("%s does not load a preloaded library; it may be linked with -static", b.tool.Name)
	}
	var next Block
	for _, path := range paths {
		im, err := openImage(path, next)
		if err != nil {
			return err
		}
		b.images, next = append(b.images, im), im.end()
	}
	return nil
}

// largestProcess reads the memory maps in the files whose paths start with prefix, and returns the
// images of the largest. A shell is far too small to be taken for a tool that did not load the library.
func largestProcess(prefix string) (paths []string, err error) {
	const smallestTool = 8 << 20
	entries, err := os.ReadDir(filepath.Dir(prefix))
	if err != nil {
		return nil, err
	}
	largest := uint64(smallestTool)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), filepath.Base(prefix)) {
			continue
		}
		maps, err := os.ReadFile(filepath.Join(filepath.Dir(prefix), entry.Name()))
		if err != nil {
			return nil, err
		}
		if images, size := imagesIn(string(maps)); size > largest {
			paths, largest = images, size
		}
	}
	return paths, nil
}

var codeMapping = regexp.MustCompile(`(?m)^([0-9a-f]+-[0-9a-f]+) r.x. \S+ \S+ \d+ +(/.*)$`)

// imagesIn returns the executable and LLVM's libraries from a memory map, sorted, with the size of their code.
func imagesIn(maps string) (paths []string, size uint64) {
	for _, mapping := range codeMapping.FindAllStringSubmatch(maps, -1) {
		if name := filepath.Base(mapping[2]); strings.HasPrefix(name, "libLLVM") || !strings.Contains(name, ".so") {
			var from, to uint64
			_, _ = fmt.Sscanf(mapping[1], "%x-%x", &from, &to) // the pattern has checked it
			paths, size = append(paths, mapping[2]), size+to-from
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), size
}
