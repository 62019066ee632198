package target

import (
	"errors"
	"fmt"
	"strings"

	"github.com/memfuzz/memfuzz/internal/subtarget"
)

// Where flags leave a feature in doubt, these functions assume the target lacks it, so that
// the oracle asks less of it, and give it to the emulator all the same. The processors that
// they name are a first guess: what an llc shows of one comes as a last -mattr, and overrides it.

func (t *Target) emulate(cpu string) { t.Emulator = append(t.Emulator, "-cpu", cpu) }

func configureX86(t *Target, o options) error {
	t.emulate("max")
	modern := o.cpuIs("haswell", "broadwell", "skylake", "skx", "icelake", "alderlake", "sapphirerapids", "core-avx2", "znver", "x86-64-v3", "x86-64-v4")
	switch {
	case o.disables("sse") || o.disables("sse2"):
		t.Hooks.VectorBits = 0
	case (modern || o.hasFamily("avx2", "avx512")) && !o.disables("avx") && !o.disables("avx2"):
		t.Hooks.VectorBits = 256
	case t.Arch == "i386" && !o.cpuIs("pentium4", "core", "atom") && !o.hasFamily("sse2", "sse3", "ssse3", "sse4", "avx"):
		t.Hooks.VectorBits = 0
	}
	switch {
	case t.Arch == "x86_64" && (!o.has("cx16") && !modern || o.disables("cx16")):
		t.Hooks.MaxAtomicBits = 64
	case t.Arch == "i386" && (o.cpuIs("i386", "i486") || o.disables("cx8")):
		t.Hooks.MaxAtomicBits = 32
	}
	return nil
}

func configureAArch64(t *Target, o options) error {
	const granule, usual = 128, 256
	bits := granule
	sveCPU := o.cpuIs("a64fx", "neoverse-v", "neoverse-n2", "neoverse-n3", "neoverse-512tvb", "cortex-a510", "cortex-a710", "cortex-x2", "grace")
	if (sveCPU || o.hasFamily("sve")) && !o.disables("sve") {
		bits = vectorLength(usual, o.number("-aarch64-sve-vector-bits-min"), o.number("-aarch64-sve-vector-bits-max"))
		if bits%granule != 0 || bits > 2048 {
			return fmt.Errorf("SVE has no vectors of %d bits", bits)
		}
		t.Layout.VScale = bits / granule
	}
	if o.disables("neon") || o.disables("fp-armv8") {
		t.Hooks.VectorBits = 0
	}
	t.emulate(fmt.Sprintf("max,sve-default-vector-length=%d", bits/8))
	return nil
}

// vectorLength picks the length to run at, given the bounds that llc is told; 0 is no bound.
func vectorLength(usual, least, most int) int {
	switch {
	case least > 0:
		return least
	case most > 0:
		return min(usual, most)
	}
	return usual
}

func configureARM(t *Target, o options) error {
	if subtarget.Of(o, nil).NeedsMProfile() {
		t.emulate("cortex-m55")
	} else {
		t.emulate("max")
	}
	if !o.has("neon") {
		t.Hooks.VectorBits = 0
	}
	subArch, _, _ := strings.Cut(o.value("-mtriple"), "-")
	_, version, _ := strings.Cut(subArch, "v")
	if !o.has("aclass") && (version < "7" || strings.Contains(version, "m") || o.disables("aclass")) {
		t.Hooks.MaxAtomicBits = 32
	}
	return nil
}

func configureRISCV(t *Target, o options) error {
	const block, shortest, longest = 64, 128, 1024
	least := o.number("-riscv-v-vector-bits-min")
	for _, feature := range o.features() {
		var bits int
		if _, err := fmt.Sscanf(feature, "zvl%db", &bits); err == nil {
			least = max(least, bits)
		}
	}
	if o.cpuIs("sifive-x280") {
		least = max(least, 512)
	} else if o.cpuIs("spacemit-x60") {
		least = max(least, 256)
	}
	bits := max(shortest, least)
	vectors := o.has("v") || o.hasFamily("zve", "rva23") || o.cpuIs("sifive-x280", "sifive-p670", "spacemit-x60")
	if vectors && !o.disables("zve32x") {
		t.Layout.VScale, t.HasStrided = bits/block, true
	}
	if most := o.number("-riscv-v-vector-bits-max"); bits > longest || most > 0 && most < shortest {
		return fmt.Errorf("QEMU runs RISC-V vectors of %d to %d bits only", shortest, longest)
	}
	// Filling the lanes that an instruction may clobber shows up code that relies on them.
	cpu := fmt.Sprintf("rv%d,v=true,vlen=%d,vext_spec=v1.0,rvv_ta_all_1s=true,rvv_ma_all_1s=true", t.Layout.PtrBits, bits)
	if o.hasFamily("zfh", "zvfh") {
		cpu += ",Zfh=true"
	}
	t.emulate(cpu)
	return nil
}

func configurePPC64(t *Target, o options) error {
	if o.has("isa-v31-instructions") || o.cpuIs("pwr10", "pwr11", "future") {
		t.emulate("power10")
	} else {
		t.emulate("power9")
	}
	switch abi := o.value("-target-abi"); {
	case abi == "elfv1":
		return errors.New("ld.lld links the ELFv2 ABI only")
	case abi == "" && t.Layout.BigEndian:
		t.Flags = append(t.Flags, "-target-abi=elfv2")
	}
	return nil
}

func configurePPC(t *Target, o options) error {
	if o.has("spe") || o.cpuIs("e500") {
		t.emulate("e500v2")
	} else {
		t.emulate("g4")
	}
	return nil
}

func configureS390x(t *Target, o options) error {
	t.emulate("max")
	vectorCPU := o.cpuIs("z13", "z14", "z15", "z16", "z17", "arch11", "arch12", "arch13", "arch14", "arch15")
	if !vectorCPU && !o.has("vector") || o.disables("vector") {
		t.Hooks.VectorBits = 0
	}
	return nil
}

func isMIPSRelease6(o options) bool {
	return strings.Contains(o.value("-mtriple")+o.value("-mcpu"), "r6") || o.has("mips32r6") || o.has("mips64r6")
}

func configureMIPS(t *Target, o options) error {
	switch {
	case isMIPSRelease6(o):
		t.emulate("mips32r6-generic")
	case o.has("msa") || o.cpuIs("mips32r5", "p5600"):
		t.emulate("P5600")
	}
	return nil
}

func configureMIPS64(t *Target, o options) error {
	if abi := o.value("-target-abi"); abi != "" && abi != "n64" {
		return fmt.Errorf("64-bit MIPS runs with the n64 ABI only, not %s", abi)
	}
	if isMIPSRelease6(o) {
		t.emulate("I6400")
	} else {
		t.emulate("MIPS64R2-generic")
	}
	return nil
}

func configureLoongArch(t *Target, o options) error {
	if o.has("lsx") || o.has("lasx") {
		t.Hooks.VectorBits = 128
	}
	return nil
}
