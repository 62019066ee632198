package driver

import (
	"hash/crc32"

	"github.com/memfuzz/memfuzz/ir"
)

// stackPeriod is the alignment up to which the stack pointer at a call is the same in every run.
const stackPeriod = 4096

// stackOffset returns where within stackPeriod the stack pointer stands when an input is run; the
// driver rounds it to the alignment that the ABI promises. It follows from the input's content alone,
// so code that relies on more alignment fails on some inputs, and on those in every replay.
func stackOffset(in ir.Input) uint64 {
	var hash uint64
	add := func(value uint64) {
		hash = (hash ^ value) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	for _, object := range in.Objects {
		add(uint64(crc32.ChecksumIEEE(object)))
	}
	for _, words := range in.Args {
		for _, word := range words {
			add(word.Lo)
			add(word.Hi)
		}
	}
	return hash >> 32 % stackPeriod &^ 7
}
