package llvm

const emulatorFault = "meets a known fault of the emulator"

// emulatorFaults lists the instructions that QEMU gets wrong. All have 32 bits.
var emulatorFaults = []struct {
	arch       string
	fixedIn    int // the major version of QEMU
	step       int // the alignment of instructions
	mask, bits uint32
	detail     string
}{
	{"ppc64", 8, 4, 0xfc0007ff, 0x7c00016d, "stqcx. always fails"},
	{"riscv32", 8, 2, 0xf800707f, 0x38005057, "vfslide1up and vfslide1down cut a double to 32 bits"},
}

// knownEmulatorFault looks for those instructions in j's code.
func (b *batch) knownEmulatorFault(j *job) (reason, detail string) {
	for _, fault := range emulatorFaults {
		if fault.arch != b.target.Arch || b.platform.emulator.release >= fault.fixedIn {
			continue
		}
		for _, name := range j.symbols {
			code := j.object.bytesOf(name)
			for at := 0; at+4 <= len(code); at += fault.step {
				if j.object.file.ByteOrder.Uint32(code[at:])&fault.mask == fault.bits {
					return emulatorFault, fault.detail
				}
			}
		}
	}
	return "", ""
}
