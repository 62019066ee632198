package llvm

import (
	"context"
	"regexp"

	"github.com/memfuzz/memfuzz/internal/disasm"
	"github.com/memfuzz/memfuzz/internal/subtarget"
	"github.com/memfuzz/memfuzz/internal/toolrun"
)

// neverRuns matches the instructions that are illegal in a program on every processor: those that
// are meant to trap, those of a kernel, and a lock prefix on an instruction that takes none.
var neverRuns = regexp.MustCompile(`^(ud[012]?[blqw]?|udf(\.w)?|(c\.)?unimp|trap|attn|sigrie|sdbbp|` +
	`hlt|hvc|smc|[ems]ret|rfid?|lock)( |$)|^amswap\.w \$zero, \$ra, \$zero`)

// explainIllegal describes the instruction that raised SIGILL, and reports whether the machine may
// merely lack it. That takes a real instruction, of the features that llc was given for the function.
func (e *execution) explainIllegal(ctx context.Context, j *job, pc uint64) (what string, isLacking bool) {
	repertoire := subtarget.OfEmulator(e.target.Arch)
	if !e.emulated {
		repertoire = subtarget.OfX86Host()
	}
	// Some disassemblers accept every extension, so this has to be asked first.
	mayLack := !repertoire.Covers(e.subtargetAt(j, pc)) || !repertoire.Covers(subtarget.Of(e.target.Flags, nil))
	instruction, err := e.instructionAt(ctx, j, pc)
	switch {
	case err != nil:
		return "an instruction that cannot be read: " + toolrun.Printable(err.Error()), mayLack
	case instruction.Mnemonic == "":
		// A disassembler that is older than llc may not know it yet.
		isOutdated := e.tools.disassembler(ctx).Release < e.tools.llc.Release
		return "an encoding that no instruction of the target has", mayLack && isOutdated
	}
	return instruction.String(), mayLack && !neverRuns.MatchString(instruction.String())
}

// subtargetAt returns the subtarget of the function of j's that holds an address.
// Outside them all it is that of j's entry, which its caller shares.
func (e *execution) subtargetAt(j *job, pc uint64) subtarget.Subtarget {
	attributes := j.fn.Attributes
	funcs, _ := j.fn.Uses()
	for _, f := range funcs {
		if e.program.holds(e.program.defined[f.Name], pc) {
			attributes = f.Attributes
		}
	}
	return subtarget.Of(e.target.Flags, attributes)
}

// instructionAt returns the instruction at an address, which has no mnemonic if there is none.
func (e *execution) instructionAt(ctx context.Context, j *job, pc uint64) (disasm.Instruction, error) {
	const longest = 16
	if instruction, ok := e.program.instructions[pc]; ok {
		return instruction, nil
	}
	objdump := e.tools.disassembler(ctx)
	if objdump == nil {
		return disasm.Instruction{}, errNoDisassembler
	}
	found, err := objdump.Range(ctx, e.program.path, e.subtargetAt(j, pc), pc, pc+longest)
	if err != nil {
		return disasm.Instruction{}, err
	}
	instruction := disasm.Instruction{Address: pc}
	if len(found) > 0 && found[0].Address == pc {
		instruction = found[0]
	}
	e.program.instructions[pc] = instruction
	return instruction, nil
}
