// Package disasm reads machine code with llvm-objdump.
package disasm

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/subtarget"
)

// Objdump is the path of an llvm-objdump.
type Objdump string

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
func (o Objdump) Range(ctx context.Context, path string, s subtarget.Subtarget, from, to uint64) ([]Instruction, error) {
	args := []string{
		string(o), "--disassemble", "--disassemble-zeroes", "--no-show-raw-insn",
		fmt.Sprintf("--start-address=%#x", from), fmt.Sprintf("--stop-address=%#x", to),
	}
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
	result, err := proc.Run(ctx, proc.Command{Args: append(args, path), Patience: time.Minute})
	if err != nil {
		return nil, err
	}
	return parse(string(result.Stdout)), result.Err(string(o))
}

var instructionLine = regexp.MustCompile(`(?m)^ *([0-9a-f]+):[ \t]+(\S+)(.*)$`)

// mnemonic does not match "<unknown>", nor the bytes in hexadecimal that precede a directive such as ".word".
var mnemonic = regexp.MustCompile(`^[a-z{]`)

var dataDirective = regexp.MustCompile(`\s\.(word|short|byte)\s`)

func parse(listing string) []Instruction {
	var all []Instruction
	for _, match := range instructionLine.FindAllStringSubmatch(listing, -1) {
		var i Instruction
		i.Address, _ = strconv.ParseUint(match[1], 16, 64) // the pattern admits digits only
		if mnemonic.MatchString(match[2]) && !dataDirective.MatchString(match[0]) {
			i.Mnemonic, i.Operands = match[2], strings.Join(strings.Fields(match[3]), " ")
		}
		all = append(all, i)
	}
	return all
}
