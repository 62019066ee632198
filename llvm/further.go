package llvm

import (
	"bytes"
	"context"
)

// furtherOneIn is the share of functions that get the checks which need another run of llc,
// unless the compiler is Thorough. A function's hash decides, so batching does not.
const furtherOneIn = 64

func (c *Compiler) getsFurtherChecks(j *job) bool {
	return c.isThorough() || j.traits.hash>>32%furtherOneIn == 0
}

// checkFurther is the place for each check that needs another run of llc. The jobs
// have been compiled and have a reference, and some may have failed when they were run.
func (b *batch) checkFurther(ctx context.Context, sample []*job) error {
	if len(sample) == 0 {
		return nil
	}
	if err := b.checkMachineIR(ctx, sample); err != nil || b.focus != Sampled {
		return err
	}
	return b.probeStoreMerging(ctx, sample)
}

// probeStoreMerging compiles the jobs again without store merging, to see whose code it changed.
func (b *batch) probeStoreMerging(ctx context.Context, jobs []*job) error {
	const transform = "merge-stores"
	off := "-combiner-store-merging=false"
	if b.target.GlobalISel() {
		if b.target.Arch != "aarch64" || b.target.Release < 14 {
			return nil // no other pipeline has the pass
		}
		off = "-aarch64-enable-gisel-ldst-prelegal=false"
	}
	content, result, err := b.runLLC(ctx, jobs, off)
	if err != nil || !result.OK() {
		// A failure under flags that the user did not give is no finding.
		return err
	}
	unmerged, err := parseImage(content)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		j.verdict.Probed = append(j.verdict.Probed, transform)
		if !bytes.Equal(j.object.bytesOf(j.fn.Name), unmerged.bytesOf(j.fn.Name)) {
			j.verdict.Changed = append(j.verdict.Changed, transform)
		}
	}
	return nil
}
