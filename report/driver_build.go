package report

import (
	"regexp"
	"slices"
	"strings"
)

// clangFlags makes clang agree with the objects that llc writes, by instruction set.
var clangFlags = map[string][]string{
	"mips":   {"-mno-abicalls", "-G0"},
	"mips64": {"-mno-abicalls", "-G0"},
}

// IsCross reports whether the driver needs an emulator on the x86-64 machine that most readers have.
func (d *driver) IsCross() bool { return d.machine.Arch != "x86_64" }

// Commands builds and runs the driver. For a cross target clang does without a C library,
// which few people have for every target and some targets do not have at all.
func (d *driver) Commands() []string {
	compile := d.toolCommand("-filetype=obj", reproFile, "-o", "repro.o")
	if !d.IsCross() {
		return []string{compile, d.gccCommand("cc", "-no-pie"), "./driver"}
	}
	clang := slices.Concat([]string{d.clang(), "--target=" + d.triple()}, clangFlags[d.machine.Arch], d.abiFlags(),
		strings.Fields("-ffreestanding -nostdlibinc -nostdlib -static -fno-pic -fuse-ld=lld driver.c repro.o -o driver"))
	return []string{compile, shellCommand(clang...), shellCommand(slices.Concat(d.machine.Emulator, []string{"./driver"})...)}
}

var numberedLLC = regexp.MustCompile(`\bllc(-\d+)$`)

// clang is named as the llc is: where that is llc-22, there may be no plain clang.
func (d *driver) clang() string {
	if match := numberedLLC.FindStringSubmatch(d.Subject.LLC); match != nil {
		return "clang" + match[1]
	}
	return "clang"
}

func (d *driver) Script() string { return strings.Join(d.Commands(), "\n") }

// GCCCommand builds a cross target's driver against its C library.
func (d *driver) GCCCommand() string {
	prefix := strings.NewReplacer("armv7a-", "arm-", "thumbv7a-", "arm-", "armebv7a-", "armeb-").Replace(d.triple())
	return d.gccCommand(prefix+"-gcc", "-static")
}

func (d *driver) gccCommand(gcc, linking string) string {
	command := []string{gcc, linking, driverFile, "repro.o", "-o", "driver"}
	if strings.Contains(d.Assembly, "__atomic_") {
		command = append(command, "-latomic")
	}
	return shellCommand(append(command, "-lm")...)
}

func (d *driver) triple() string { return strings.TrimPrefix(d.machine.Flags[0], "-mtriple=") }

// abiFlags passes on llc's choice of ABI. On RISC-V clang's default has floating-point registers, and llc's need not.
func (d *driver) abiFlags() []string {
	for _, flag := range slices.Backward(d.Subject.Flags) {
		if abi, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "target-abi="); ok {
			return []string{"-mabi=" + abi}
		}
	}
	soft, isRISCV := map[string]string{"riscv32": "-mabi=ilp32", "riscv64": "-mabi=lp64"}[d.machine.Arch]
	// The assembly names the extensions, as in "rv64i2p1_f2p2_d2p2".
	if isRISCV && !strings.Contains(d.Assembly, "_d2p") {
		return []string{soft}
	}
	return nil
}
