package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// heapVariable tunes glibc's malloc. A campaign sets it for its llc, so bare llc must have it too.
const heapVariable = "GLIBC_TUNABLES"

// campaignHeap returns the value that a campaign gives heapVariable. It watches a short one, since
// a copy of the value could fall out of date and tilt the comparison.
func (b *bench) campaignHeap() (string, error) {
	const script = `#!/bin/sh
[ -z "$` + heapVariable + `" ] || echo "$` + heapVariable + `" >"$0.heap"
exec "$MEMFUZZ_SPEED_LLC" "$@"
`
	spy := filepath.Join(b.dir, "llc")
	err := errors.Join(
		os.WriteFile(spy, []byte(script), 0o755),
		os.WriteFile(spy+".heap", nil, 0o644),
		os.Setenv("MEMFUZZ_SPEED_LLC", b.llc),
		os.Unsetenv(heapVariable),
	)
	if err != nil {
		return "", err
	}
	if _, _, err := b.campaign(8, "--llc", spy, "--helper-llc", b.llc, "--target", "x86_64"); err != nil {
		return "", err
	}
	seen, err := os.ReadFile(spy + ".heap")
	return strings.TrimSpace(string(seen)), err
}

// runLLC runs bare llc in the environment that a campaign gives it.
func (b *bench) runLLC(args ...string) (usage, error) {
	return runWith([]string{heapVariable + "=" + b.heap}, b.llc, args...)
}
