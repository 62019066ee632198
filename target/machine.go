package target

import (
	"regexp"

	"github.com/memfuzz/memfuzz/ir"
)

var (
	exchangeAndAdd = []ir.RMW{ir.RMWXchg, ir.RMWAdd, ir.RMWSub}
	bitwiseAndAdd  = []ir.RMW{ir.RMWAdd, ir.RMWSub, ir.RMWAnd, ir.RMWOr, ir.RMWXor}
	integerRMW     = []ir.RMW{ir.RMWXchg, ir.RMWAdd, ir.RMWSub, ir.RMWAnd, ir.RMWOr, ir.RMWXor, ir.RMWMax, ir.RMWMin, ir.RMWUMax, ir.RMWUMin}

	x86Hooks = Hooks{
		MinIntBits: 8, MaxIntBits: 64, VectorBits: 128, FastUnaligned: true, CheapVectorConstants: true,
		NarrowingProfitable: true, Rotate: true, ByteSwap: true, MinCmpXchgBits: 8, MaxAtomicBits: 128, NativeRMW: exchangeAndAdd,
	}
	aarch64Hooks = Hooks{
		MinIntBits: 32, MaxIntBits: 64, VectorBits: 128, FastUnaligned: true, PairedLoads: true, Rotate: true,
		ByteSwap: true, IRAliasAnalysis: true, MinCmpXchgBits: 8, MaxAtomicBits: 128, NativeRMW: integerRMW,
	}
	armHooks = Hooks{
		MinIntBits: 32, MaxIntBits: 32, VectorBits: 128, FastUnaligned: true, Rotate: true, ByteSwap: true,
		IRAliasAnalysis: true, MinCmpXchgBits: 8, MaxAtomicBits: 64, FencedAtomics: true,
	}
	// MIPS and PowerPC agree in all that the hooks ask.
	fencedHooks = Hooks{MinIntBits: 32, MaxIntBits: 32, FastUnaligned: true, Rotate: true, ByteSwap: true, MinCmpXchgBits: 32, MaxAtomicBits: 32, FencedAtomics: true}
	riscvHooks  = Hooks{MinIntBits: 64, MaxIntBits: 64, IRAliasAnalysis: true, MinCmpXchgBits: 32, MaxAtomicBits: 64, NativeRMW: integerRMW}
	s390xHooks  = Hooks{
		MinIntBits: 8, MaxIntBits: 64, VectorBits: 128, FastUnaligned: true, CheapVectorConstants: true, NarrowingProfitable: true,
		Rotate: true, ByteSwap: true, IRAliasAnalysis: true, MinCmpXchgBits: 32, MaxAtomicBits: 128, NativeRMW: bitwiseAndAdd,
	}
)

// withWord returns the hooks of the same instruction set with registers of another width.
func (h Hooks) withWord(bits int) Hooks {
	h.MaxAtomicBits = h.MaxAtomicBits * bits / h.MaxIntBits
	h.MinIntBits, h.MaxIntBits = min(h.MinIntBits, bits), bits
	return h
}

// machine is an instruction set in one byte order.
type machine struct {
	name      string // as QEMU calls it
	spellings string // a pattern for the first part of a triple, and for -march
	arch      string
	triple    string // stands in for one that does not name Linux
	layout    string // what matters of the newest release's; the llc under test has the last word
	hooks     Hooks
	// configure applies what the CPU and its features change.
	configure func(*Target, options) error
}

const (
	layout32  = "-p:32:32-i64:64"
	layout64  = "-i64:64-i128:128"
	layoutARM = layout32 + "-v128:64"
)

// The first match wins, so big-endian ARM comes before little-endian.
var machines = []machine{
	{"x86_64", `x86[_-]64h?|amd64`, "x86_64", "x86_64-linux-gnu", "e" + layout64, x86Hooks, configureX86},
	{"i386", `i[3-9]86|x86`, "i386", "i686-linux-gnu", "e-p:32:32-i128:128-f64:32", x86Hooks.withWord(32), configureX86},
	{"aarch64", `aarch64|arm64e?`, "aarch64", "aarch64-linux-gnu", "e" + layout64, aarch64Hooks, configureAArch64},
	{"aarch64_be", `aarch64_be`, "aarch64", "aarch64_be-linux-gnu", "E" + layout64, aarch64Hooks, configureAArch64},
	{"armeb", `(arm|thumb)(eb(v.*)?|v.*eb)`, "arm", "armeb-linux-gnueabi", "E" + layoutARM, armHooks, configureARM},
	{"arm", `(arm|thumb)(v.*)?`, "arm", "arm-linux-gnueabi", "e" + layoutARM, armHooks, configureARM},
	{"riscv64", `riscv64`, "riscv64", "riscv64-linux-gnu", "e" + layout64, riscvHooks, configureRISCV},
	{"riscv32", `riscv32`, "riscv32", "riscv32-linux-gnu", "e" + layout32, riscvHooks.withWord(32), configureRISCV},
	{"ppc64le", `(ppc|powerpc)64le`, "ppc64", "powerpc64le-linux-gnu", "e" + layout64, fencedHooks.withWord(64), configurePPC64},
	{"ppc64", `(ppc|powerpc)64`, "ppc64", "powerpc64-linux-gnu", "E" + layout64, fencedHooks.withWord(64), configurePPC64},
	{"ppc", `ppc(32)?|powerpc`, "ppc", "powerpc-linux-gnu", "E" + layout32, fencedHooks, configurePPC},
	{"s390x", `s390x|systemz`, "s390x", "s390x-linux-gnu", "E-i64:64-v128:64", s390xHooks, configureS390x},
	{"mips", `mips(isa32r6)?`, "mips", "mips-linux-gnu", "E" + layout32, fencedHooks, configureMIPS},
	{"mipsel", `mips(isa32r6)?el`, "mips", "mipsel-linux-gnu", "e" + layout32, fencedHooks, configureMIPS},
	{"mips64", `mips(64|isa64r6)`, "mips64", "mips64-linux-gnuabi64", "E" + layout64, fencedHooks.withWord(64), configureMIPS64},
	{"mips64el", `mips(64|isa64r6)el`, "mips64", "mips64el-linux-gnuabi64", "e" + layout64, fencedHooks.withWord(64), configureMIPS64},
	{"loongarch64", `loongarch64`, "loongarch64", "loongarch64-linux-gnu", "e" + layout64, riscvHooks, configureLoongArch},
}

var spellings = func() []*regexp.Regexp {
	patterns := make([]*regexp.Regexp, len(machines))
	for i, m := range machines {
		patterns[i] = regexp.MustCompile("^(" + m.spellings + ")$")
	}
	return patterns
}()

// machineFor returns the machine that a triple's first part or a -march names, or nil.
func machineFor(spelling string) *machine {
	for i, pattern := range spellings {
		if pattern.MatchString(spelling) {
			return &machines[i]
		}
	}
	return nil
}
