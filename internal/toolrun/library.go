package toolrun

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/proc"
)

// SharedLibrary has llc compile IR for the host, which the flags name. It links that, and returns the library's path.
func (w *Workspace) SharedLibrary(ctx context.Context, llc *Binary, host []string, source []byte) (string, error) {
	flags := append(slices.Clip(host), "-relocation-model=pic", "-filetype=obj")
	library, err := Cached(llc, source, flags, func() ([]byte, error) {
		object, err := w.Translate(ctx, llc, source, flags)
		if err != nil {
			return nil, err
		}
		return w.linkShared(ctx, object)
	})
	if err != nil {
		return "", err
	}
	return w.Write(".so", library)
}

// LibraryToPreload is SharedLibrary for LD_PRELOAD on an x86-64 host.
func (w *Workspace) LibraryToPreload(ctx context.Context, llc *Binary, source []byte) (string, error) {
	if strings.ContainsAny(w.Dir(), " :") {
		return "", fmt.Errorf("LD_PRELOAD cannot name a file in %q: set TMPDIR to another folder", w.Dir())
	}
	return w.SharedLibrary(ctx, llc, []string{"-mtriple=x86_64-linux-gnu"}, source)
}

func (w *Workspace) linkShared(ctx context.Context, object []byte) ([]byte, error) {
	linker, err := FindLinker()
	if err != nil {
		return nil, err
	}
	input, err := w.Write(".o", object)
	if err != nil {
		return nil, err
	}
	output := w.NewPath(".so")
	result, err := proc.Run(ctx, proc.Command{
		Args: []string{linker.Path, "-shared", "--eh-frame-hdr", "-o", output, input}, Patience: SetupPatience,
	})
	if err == nil {
		err = ErrorOf(linker, result)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}
