package llvmtest

import (
	"os/exec"
	"testing"
)

// EachNewer runs a subtest with the path of each installed llc that is newer than those of continuous
// integration. These come from suites that move, so one that is missing is a skip even there.
func EachNewer(t *testing.T, test func(t *testing.T, llc string)) {
	t.Helper()
	for _, name := range []string{"llc-23", "llc-main"} {
		t.Run(name, func(t *testing.T) {
			path, err := exec.LookPath(name)
			if err != nil {
				t.Skip(err)
			}
			test(t, path)
		})
	}
}
