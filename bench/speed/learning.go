package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
)

// yield is what timed runs achieved.
type yield struct{ checked, failing, causes int }

func (y yield) String() string {
	return fmt.Sprintf("%d causes in %d programs, %.1f%% of them failing", y.causes, y.checked, 100*float64(y.failing)/float64(max(1, y.checked)))
}

// learning compares timed runs that adapt their mix with runs that do not, on targets with frequent bugs.
func (b *bench) learning() (string, error) {
	var learned, fixed yield
	for seed, target := range []string{"aarch64-gisel", "mips", "riscv64-v"} {
		flags := []string{"run", "--json", "--llc", b.llc, "--target", target, "--seed", strconv.Itoa(seed), "--time", b.time.String()}
		if err := b.addYield(&learned, flags); err != nil {
			return "", err
		}
		if err := b.addYield(&fixed, append(flags, "--no-learn")); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s; without learning, %s", learned, fixed), nil
}

func (b *bench) addYield(sum *yield, flags []string) error {
	out, err := os.MkdirTemp(b.dir, "out")
	if err != nil {
		return err
	}
	u, err := run(b.memfuzz, append(flags, "--out", out)...)
	if err != nil {
		return err
	}
	var summary struct {
		Checked  int
		Findings []struct{ Hits int }
	}
	if err := json.Unmarshal(u.stdout, &summary); err != nil {
		return err
	}
	sum.checked, sum.causes = sum.checked+summary.Checked, sum.causes+len(summary.Findings)
	for _, f := range summary.Findings {
		sum.failing += f.Hits
	}
	return nil
}
