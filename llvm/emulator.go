package llvm

import "slices"

const emulatorFault = "meets a known fault of the emulator"

// emulatorFaults lists the instructions that QEMU gets wrong. All have 32 bits.
var emulatorFaults = []struct {
	arch       string
	fixedIn    int // the major version of QEMU
	mask, bits uint32
	detail     string
}{
	{"ppc64", 8, 0xfc0007ff, 0x7c00016d, "stqcx. always fails"},
}

// knownEmulatorFault looks for those instructions in j's code.
func (b *batch) knownEmulatorFault(j *job) (reason, detail string) {
	for _, fault := range emulatorFaults {
		if fault.arch != b.target.Arch || b.platform.emulator.release >= fault.fixedIn {
			continue
		}
		for _, name := range j.symbols {
			for word := range slices.Chunk(j.object.bytesOf(name), 4) {
				if len(word) == 4 && j.object.file.ByteOrder.Uint32(word)&fault.mask == fault.bits {
					return emulatorFault, fault.detail
				}
			}
		}
	}
	return "", ""
}
