package target

import (
	"strings"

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
	mipsHooks  = Hooks{MinIntBits: 32, MaxIntBits: 32, FastUnaligned: true, Rotate: true, ByteSwap: true, MinCmpXchgBits: 32, MaxAtomicBits: 32, FencedAtomics: true}
	riscvHooks = Hooks{MinIntBits: 64, MaxIntBits: 64, IRAliasAnalysis: true, MinCmpXchgBits: 32, MaxAtomicBits: 64, NativeRMW: integerRMW}
	s390xHooks = Hooks{
		MinIntBits: 8, MaxIntBits: 64, VectorBits: 128, FastUnaligned: true, CheapVectorConstants: true, NarrowingProfitable: true,
		Rotate: true, ByteSwap: true, IRAliasAnalysis: true, MinCmpXchgBits: 32, MaxAtomicBits: 128, NativeRMW: bitwiseAndAdd,
	}
	ppcHooks = Hooks{MinIntBits: 32, MaxIntBits: 32, FastUnaligned: true, Rotate: true, ByteSwap: true, MinCmpXchgBits: 32, MaxAtomicBits: 32, FencedAtomics: true}
)

var table = []Target{
	row("x86_64", "x86_64", "-mtriple=x86_64-linux-gnu -mattr=+cx16", "e-i64:64-i128:128", "qemu-x86_64 -cpu max", x86Hooks),
	row("aarch64", "aarch64", "-mtriple=aarch64-linux-gnu", "e-i64:64-i128:128", "qemu-aarch64", aarch64Hooks),
	row("aarch64_be", "aarch64", "-mtriple=aarch64_be-linux-gnu", "E-i64:64-i128:128", "qemu-aarch64_be", aarch64Hooks),
	row("armv7", "arm", "-mtriple=armv7a-linux-gnueabihf -mattr=+neon", "e-p:32:32-i64:64-v128:64", "qemu-arm", armHooks),
	row("riscv64", "riscv64", "-mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d", "e-i64:64-i128:128", "qemu-riscv64", riscvHooks),
	row("s390x", "s390x", "-mtriple=s390x-linux-gnu -mcpu=z13", "E-i64:64-v128:64", "qemu-s390x", s390xHooks),
	row("mips", "mips", "-mtriple=mips-linux-gnu -mcpu=mips32r2 -mattr=+noabicalls -relocation-model=static", "E-p:32:32-i64:64", "qemu-mips", mipsHooks),
	row("ppc", "ppc", "-mtriple=powerpc-linux-gnu", "E-p:32:32-i64:64", "qemu-ppc", ppcHooks),
}

func row(name, arch, flags, dataLayout, emulator string, hooks Hooks) Target {
	layout, err := ir.ParseLayout(dataLayout)
	if err != nil {
		panic("target " + name + ": " + err.Error())
	}
	return Target{Name: name, Arch: arch, Flags: strings.Fields(flags), Layout: layout, Emulator: strings.Fields(emulator), Hooks: hooks}
}
