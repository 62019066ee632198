// Package disasm reads machine code with llvm-objdump.
package disasm

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/subtarget"
)

// Objdump is an llvm-objdump, with what runs it.
type Objdump struct {
	Path    string
	Release int
	Run     func(context.Context, proc.Command) (proc.Result, error)
}

// Instruction is one line of a disassembly.
type Instruction struct {
	Address uint64
	// Mnemonic is empty where the bytes are data, or encode no instruction.
	Mnemonic, Operands string
}

func (i Instruction) String() string { return strings.TrimSpace(i.Mnemonic + " " + i.Operands) }

// Range disassembles the instructions of an ELF file that start from one address up to another.
// The disassemblers of x86, PowerPC and LoongArch know every extension. The others know
// those of the subtarget, and those that the file's attributes name.
func (o Objdump) Range(
	ctx context.Context, path string, s subtarget.Subtarget, from, to uint64,
) ([]Instruction, error) {
	return o.run(ctx, path, s, "--disassemble",
		fmt.Sprintf("--start-address=%#x", from), fmt.Sprintf("--stop-address=%#x", to))
}

// Functions is Range for the functions of these names, in the order of their addresses. An x86 instruction
// with a lock prefix has "lock" as its mnemonic, and the rest as its operands.
func (o Objdump) Functions(
	ctx context.Context, path string, s subtarget.Subtarget, names []string,
) ([]Instruction, error) {
	selection := make([]string, len(names))
	for i, name := range names {
		selection[i] = "--disassemble-symbols=" + name
	}
	listed, err := o.run(ctx, path, s, selection...)
	return joinLockPrefixes(listed), err
}

func joinLockPrefixes(listed []Instruction) []Instruction {
	joined := listed[:0]
	for i := 0; i < len(listed); i++ {
		instruction := listed[i]
		if instruction.Mnemonic == "lock" && instruction.Operands == "" && i+1 < len(listed) {
			i++
			instruction.Operands = listed[i].String()
		}
		joined = append(joined, instruction)
	}
	return joined
}

func (o Objdump) run(
	ctx context.Context, path string, s subtarget.Subtarget, selection ...string,
) ([]Instruction, error) {
	args := append([]string{o.Path, "--disassemble-zeroes", "--no-show-raw-insn"}, selection...)
	cpu := s.CPU
	if strings.HasPrefix(s.Triple, "aarch64") {
		cpu = cmp.Or(cpu, "generic") // without one, every extension is assumed
	}
	// The x86 disassembler needs none, and refuses the name of a 32-bit CPU in 64-bit code.
	if cpu != "" && !strings.HasPrefix(s.Triple, "x86") {
		args = append(args, "--mcpu="+cpu)
	}
	if len(s.Features) > 0 {
		args = append(args, "--mattr="+strings.Join(s.Features, ","))
	}
	const mostOutput = 256 << 20
	result, err := o.Run(ctx, proc.Command{Args: append(args, path), Patience: time.Minute, MaxOutput: mostOutput})
	if err != nil {
		return nil, err
	}
	return parse(string(result.Stdout)), result.Err(o.Path)
}

// parse uses no regular expressions, which would take as long as the disassembler.
func parse(listing string) []Instruction {
	all := make([]Instruction, 0, strings.Count(listing, "\n"))
	for line := range strings.Lines(listing) {
		digits, text, _ := strings.Cut(strings.TrimSpace(line), ":")
		address, err := strconv.ParseUint(digits, 16, 64)
		if text = strings.TrimSpace(text); err != nil || text == "" {
			continue
		}
		i := Instruction{Address: address}
		if isInstruction(text) {
			i.Mnemonic, i.Operands, _ = strings.Cut(withoutRemarks(singleSpaced(text)), " ")
		}
		all = append(all, i)
	}
	return all
}

// isInstruction is false of "<unknown>", and of data, which comes as bytes in hexadecimal and a directive.
func isInstruction(text string) bool {
	startsWithLetter := 'a' <= text[0] && text[0] <= 'z' || text[0] == '{'
	return startsWithLetter && !strings.Contains(text, ".word\t") && !strings.Contains(text, ".short\t") &&
		!strings.Contains(text, ".byte\t")
}

// withoutRemarks cuts off comments, and the symbol that is given for whatever may be an address.
// On MIPS even an instruction without operands can get one.
func withoutRemarks(text string) string {
	for _, start := range []string{" <", " # ", " @ ", " // "} {
		text, _, _ = strings.Cut(text, start)
	}
	return text
}

func singleSpaced(text string) string {
	if text = strings.ReplaceAll(text, "\t", " "); strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}
