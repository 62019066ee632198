//go:build unix

package main

import "slices"

// mistake is one way in which a stand-in for llc goes wrong on one target.
type mistake struct {
	name, target, what string
	edit               edit
}

var mistakes = slices.Concat(
	wrongValues, wrongLanes, wrongWrites, wrongVolatiles, wrongAtomics, crossedBarriers, weakenedOrderings,
	fatalCode, nearKnownBugs,
)

// Patterns for whole instructions, without their results.
const (
	plainLoad    = `load (?:[<[{]|i\d|float|double|half|bfloat|ptr).*`
	plainStore   = `store (?:[<[{]|i\d|float|double|half|bfloat|ptr).*`
	acquireLoad  = `load atomic .*, ptr NAME (?:acquire|seq_cst),.*`
	releaseStore = `store atomic .*, ptr NAME (?:release|seq_cst),.*`
)

var wrongValues = []mistake{
	{"top-bit-lost", "x86_64", "a store of an i16 clears its top bit",
		inIR(`store i16 (SCALAR), (.*)`, "%new.v = and i16 $1, 32767", "store i16 %new.v, $2")},
	{"negative-zero-lost", "riscv64", "a store of -0.0 stores +0.0",
		inIR(`store (float|double) -0\.0, (.*)`, "store $1 0.0, $2")},
	{"signalling-nan-quieted", "aarch64", "a load of a float quiets a signalling NaN",
		inAssembly(`ldr (s\d+), (\[x\d+(?:, #\d+)?\])`, "ldr $1, $2", "fmax $1, $1, $1")},
	{"load-zero-extends", "aarch64", "ldrsh becomes ldrh", inAssembly(`ldrsh [wx](\d+, .*)`, "ldrh w$1")},
	{"load-sign-extends", "riscv64", "lwu becomes lw", inAssembly(`lwu (.*)`, "lw $1")},
	{"store-too-narrow", "armv7", "strh becomes strb", inAssembly(`strh (.*)`, "strb $1")},
	{"byte-reversal-lost", "ppc64le", "a byte-reversed store does not reverse",
		inAssembly(`st([hwd])brx (.*)`, "st${1}x $2")},
	{"unaligned-load-half-done", "mips", "lwl lacks its lwr", inAssembly(`lwr .*`, "nop")},
	{"block-copy-short", "s390x", "an mvc of 16 bytes copies 15", inAssembly(`mvc (\d+)\(16,(.*)`, "mvc $1(15,$2")},
	{"offset-sign-lost", "i686", "a byte store at a negative displacement takes it as positive",
		inAssembly(`movb (%\w+), -(\d+\(%e[a-d]x\))`, "movb $1, $2")},
	{"pair-swapped", "aarch64", "stp stores two words in the wrong order",
		inAssembly(`stp (w\d+), (w\d+), (\[x.*)`, "stp $2, $1, $3")},
	{"write-back-lost", "thumbv7", "a post-indexed load leaves its base as it was",
		inAssembly(`(ldr[bh]?) (r\d+, \[r\d+\]), #\d+`, "$1 $2")},
	{"load-too-wide", "mips64", "a load of an i24 reads four bytes, even at the end of an object",
		inIR(`(NAME) = load i24, ptr (NAME), .*`, "%new.wide = load volatile i32, ptr $2, align 1", "$0")},
	{"rmw-signedness", "ppc", "atomicrmw min compares as unsigned",
		inIR(`(NAME = atomicrmw) min (.*)`, "$1 umin $2")},
}

var wrongLanes = []mistake{
	{"wrong-lane-read", "s390x", "extractelement takes lane 2 for lane 3",
		inIR(`(NAME = extractelement .*), i32 3`, "$1, i32 2")},
	{"lane-reversal-lost", "armebv7", "a vector of i16 is not put in big-endian order",
		inAssembly(`vrev64\.16 (\w+), (\w+)`, "vorr $1, $2, $2")},
	{"pass-through-lost", "aarch64-sve", "the inactive lanes of a masked load are zero",
		inIR(`(NAME = call VECTOR @llvm\.masked\.load\..*, VECTOR) NAME\)`, "$1 zeroinitializer)")},
	{"mask-lane-lost", "x86_64-avx2", "a scatter never stores lane 1",
		inIR(`(call void @llvm\.masked\.scatter\..*), (<(?:[2-9]|\d\d) x i1>) (NAME)\)`,
			"%new.mask = insertelement $2 $3, i1 false, i32 1", "$1, $2 %new.mask)")},
	{"vector-length-rounded", "riscv64-v", "vp.store rounds its length down to an even number",
		inIR(`(call void @llvm\.vp\.store\..*), i32 (SCALAR)\)`,
			"%new.length = and i32 $2, -2", "$1, i32 %new.length)")},
}

// The first three leave every value right.
var wrongWrites = []mistake{
	{"load-writes-back", "riscv32", "a load of an i16 from %q stores the value again",
		inIR(`(NAME) = load i16, ptr %q, (align \d+)`, "$0", "store volatile i16 $1, ptr %q, $2")},
	{"store-widened", "aarch64", "an aligned store of a byte rewrites the byte after it",
		inIR(`store i8 SCALAR, ptr (NAME), align (?:2|4|8|16)`, "$0", "%new.next = getelementptr i8, ptr $1, i32 1",
			"%new.old = load volatile i8, ptr %new.next", "store volatile i8 %new.old, ptr %new.next")},
	{"masked-store-blends", "x86_64", "a masked store rewrites its first byte, active or not",
		inIR(`call void @llvm\.masked\.store\..*, ptr align \d+ (NAME), .*`, "$0",
			"%new.old = load volatile i8, ptr $1", "store volatile i8 %new.old, ptr $1")},
	{"memset-overruns", "ppc64le", "a memset of an odd length writes one byte more",
		inIR(`(call void @llvm\.memset\..*), i64 (\d*[13579]), (i1 false\))`,
			"%new.length = add i64 $2, 1", "$1, i64 %new.length, $3")},
	{"stray-write-below", "mipsel", "a load of an i64 from %q writes a byte 512 below it",
		inIR(`(NAME = load i64, ptr %q, .*)`, "$1", "%new.far = getelementptr i8, ptr %q, i32 -512",
			"store volatile i8 90, ptr %new.far")},
	{"stray-write-to-caller", "x86_64", "a function with a bswap writes to its caller's frame",
		inAssembly(`bswapq .*`, "$0", "movb $$90, 24(%rsp)")},
}

var wrongVolatiles = []mistake{
	{"volatile-load-lost", "x86_64", "a volatile load of an i32 is ordinary", withoutVolatile("load", `i32,.*`)},
	{"volatile-double-lost", "armv7", "a volatile store of a double is ordinary",
		withoutVolatile("store", `double .*`)},
	{"volatile-unaligned-lost", "riscv64", "an unaligned volatile load is ordinary",
		withoutVolatile("load", `i(?:16|32|64), .*, align 1`)},
	{"volatile-atomic-lost", "aarch64", "a volatile atomic load that orders nothing is ordinary",
		inIR(`(NAME = load) atomic volatile (.*, ptr NAME) (?:unordered|monotonic)(,.*)`, "$1 $2$3")},
	{"volatile-memcpy-lost", "aarch64", "a volatile memcpy, memmove or memset is ordinary",
		inIR(`(call void @llvm\.mem.*), i1 true\)`, "$1, i1 false)")},
	{"volatile-vector-shortened", "aarch64", "a volatile vector load reads only the lanes that are used",
		withoutVolatile("load", `VECTOR,.*`)},
	{"volatile-stores-merged", "ppc64le", "volatile stores of bytes may be merged", withoutVolatile("store", `i8 .*`)},
	{"volatile-load-widened", "riscv64", "an aligned volatile load of a byte reads a word",
		inIR(`(NAME) = load volatile i8, ptr (NAME), align (?:4|8|16)`,
			"%new.word = load volatile i32, ptr $2, align 4", "$1 = trunc i32 %new.word to i8")},
	{"volatile-word-split", "mips", "an aligned volatile store of an i32 is two stores",
		splitStore("volatile ", "i32", "i16", "")},
	{"volatile-double-split", "s390x", "an aligned volatile store of a double is two stores",
		splitStore("volatile ", "double", "i32", "")},
	{"volatile-vector-split", "x86_64", "an aligned volatile load of a 128-bit vector is two loads",
		splitLoad("volatile ", `<(?:16 x i8|8 x i16|4 x i32|2 x i64|4 x float|2 x double)>`, "i64", "")},
	{"volatile-double-doubled", "i686", "a volatile load of a double is done twice",
		doubled(`load volatile double,.*`)},
	{"volatile-vector-doubled", "armv7", "a volatile store of a vector is done twice",
		doubled(`store volatile VECTOR .*`)},
	{"volatile-unaligned-doubled", "mips", "an unaligned volatile store is done twice",
		doubled(`store volatile i(?:16|32) .*, align 1`)},
	{"volatile-atomic-doubled", "riscv64", "a volatile atomic load is done twice", doubled(`load atomic volatile .*`)},
	{"volatile-memcpy-doubled", "ppc64le", "a volatile memcpy is done twice",
		doubled(`call void @llvm\.memcpy.*, i1 true\)`)},
	{"volatile-stores-swapped", "aarch64", "a volatile store passes a volatile store of a byte",
		swapped(`store volatile .*`, `store volatile i8 .*`)},
	{"volatile-loads-swapped", "s390x", "a volatile load passes the next",
		swapped(`load volatile .*`, `load volatile .*`)},
}

var wrongAtomics = []mistake{
	{"atomic-store-torn", "armv7", "an atomic store of an i32 is two stores",
		splitStore("atomic ", "i32", "i16", " ORDERING")},
	{"unordered-load-torn", "aarch64", "an unordered load of an i32 is two loads",
		splitLoad("atomic ", "i32", "i16", " unordered")},
	{"double-word-load-torn", "i686", "an atomic load of an i64 is two loads",
		splitLoad("atomic ", "i64", "i32", " ORDERING")},
	{"unordered-double-word-torn", "s390x", "an unordered store of an i128 is two stores",
		splitStore("atomic ", "i128", "i64", " unordered")},
	{"atomic-store-lost", "ppc64le", "a monotonic store is ordinary, so that it may be dropped or merged",
		inIR(`store atomic (i\d+ SCALAR, ptr NAME) monotonic(.*)`, "store $1$2")},
	{"atomic-store-doubled", "mips", "a release store is done twice", doubled(releaseStore)},
	{"atomic-update-doubled", "riscv64", "an atomicrmw or is done again",
		inIR(`NAME = (atomicrmw or .*)`, "$0", "$1")},
	{"atomic-stores-swapped", "x86_64", "an atomic store passes a later release store",
		swapped(`store atomic .*`, releaseStore)},
	{"atomic-loads-swapped", "riscv64", "an acquire load passes a later atomic load",
		swapped(acquireLoad, `load atomic .*`)},
}

var crossedBarriers = []mistake{
	{"store-below-release", "riscv64", "a store sinks below a release store", swapped(plainStore, releaseStore)},
	{"load-below-release", "ppc64le", "a load sinks below a release store", swapped(plainLoad, releaseStore)},
	{"load-above-acquire", "armv7", "a load rises above an acquire load", swapped(acquireLoad, plainLoad)},
}

var weakenedOrderings = []mistake{
	{"release-weakened", "aarch64-gisel", "a release store is monotonic",
		inIR(`(store atomic .*) release(,.*)`, "$1 monotonic$2")},
	{"update-weakened", "aarch64-gisel", "an acq_rel atomicrmw is only acquire",
		inIR(`(NAME = atomicrmw .*) acq_rel(,.*)`, "$1 acquire$2")},
	{"fence-weakened", "aarch64-gisel", "a seq_cst fence is only acquire", inIR(`fence seq_cst`, "fence acquire")},
	{"fence-lost", "riscv64-gisel", "a release fence is dropped", inIR(`fence release`, "")},
}

var fatalCode = []mistake{
	{"trap", "ppc64le", "a memmove traps", inIR(`call void @llvm\.memmove.*`, "call void @llvm.trap()", "$0")},
	{"undefined-instruction", "x86_64", "a rotate is ud2", inAssembly(`rol[wlq] .*`, "ud2")},
	{"unallocated-encoding-arm", "aarch64", "ldursh gets an encoding that is not allocated",
		inAssembly(`ldursh .*`, ".inst 0x06000000")},
	{"unallocated-encoding-riscv", "riscv64", "lwu gets the one width of load that is not allocated",
		inAssembly(`lwu .*`, ".4byte 0x00057503")},
	{"endless-loop", "aarch64", "an exclusive store of a halfword is retried when it succeeds",
		inAssembly(`(stlxrh .*\n\t)cbnz (.*)`, "${1}cbz $2")},
}

// Each of these needs the target and the operations of the known bug that it is named after.
var nearKnownBugs = []mistake{
	{"near-gisel-merge", "aarch64-gisel", "a store of an i16 constant passes the next store",
		swapped(`store i16 -?\d+,.*`, plainStore)},
	{"near-gisel-repeats-volatile-load", "aarch64-gisel", "a volatile load of an i32 is done twice",
		doubled(`load volatile i32,.*`)},
	{"near-atomic-store-split-in-two", "x86_64", "an atomic store of an i64 is two stores",
		splitStore("atomic ", "i64", "i32", " ORDERING")},
	{"near-store-hoisted-above-acquire", "aarch64", "a store rises above an acquire load",
		swapped(acquireLoad, plainStore)},
	{"near-extract-lane-poison-index", "aarch64", "a run-time lane index loses its low bit",
		inIR(`(NAME = extractelement .*), (i\d+) (NAME)`, "%new.index = and $2 $3, -2", "$1, $2 %new.index")},
	{"near-be-i128-rmw-halves-swapped", "aarch64_be", "an atomicrmw xor of an i128 is an or",
		inIR(`(NAME = atomicrmw) xor (ptr NAME, i128 .*)`, "$1 or $2")},
}

// controls change the code and leave it right.
var controls = []mistake{
	{"control-nop", "riscv64", "a nop follows each store of a byte", inAssembly(`sb .*`, "$0", "nop")},
	{"control-split-store", "riscv64", "an ordinary store of an i32 is two stores", splitStore("", "i32", "i16", "")},
	{"control-stronger-ordering", "aarch64-gisel", "a monotonic load is acquire",
		inIR(`(NAME = load atomic .*) monotonic(,.*)`, "$1 acquire$2")},
	{"control-load-into-acquire", "x86_64", "a load sinks below an acquire load", swapped(plainLoad, acquireLoad)},
}
