package llvm

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/disasm"
	"github.com/memfuzz/memfuzz/internal/ordering"
	"github.com/memfuzz/memfuzz/internal/subtarget"
)

// machineCode is the disassembly of a program's functions with atomics, for one subtarget.
type machineCode struct {
	machine    *ordering.Machine
	listed     []disasm.Instruction // by address
	classified []*ordering.Instruction
	err        error
	isWhole    bool // see wholeCodeOf
}

func (c *machineCode) find(address uint64) (int, bool) {
	return slices.BinarySearchFunc(c.listed, address, func(i disasm.Instruction, address uint64) int {
		return cmp.Compare(i.Address, address)
	})
}

func (c *machineCode) classify(i int) *ordering.Instruction {
	if c.classified[i] == nil {
		c.classified[i] = new(c.machine.Classify(c.listed[i]))
	}
	return c.classified[i]
}

// follows reports whether the instructions that j runs are judged, and not only its accesses.
func (b *batch) follows(j *job) bool {
	isSingleThreaded := slices.Contains(b.target.Flags, "-thread-model=single")
	return j.traits.atomic && !isSingleThreaded && b.focus != Accesses
}

// followsStep is follows for one input. A sample leaves out those that take no atomic a new way.
func (b *batch) followsStep(s step) bool {
	return s.traced && b.follows(s.job) && (b.isThorough() || s.takesNewWay(s.run))
}

// codeOf disassembles j's functions, and at the same time those of the other jobs with its subtarget.
func (e *execution) codeOf(ctx context.Context, j *job) *machineCode {
	if e.code[j] != nil {
		return e.code[j]
	}
	flags := e.target.SpeltOut()
	own := subtarget.Of(flags, j.fn.Attributes)
	code := &machineCode{machine: ordering.For(e.target.Arch, own)}
	names, objects := map[string]bool{}, map[*image]bool{}
	for _, other := range e.jobs {
		if !e.follows(other) || !own.Equal(subtarget.Of(flags, other.fn.Attributes)) {
			continue
		}
		e.code[other], objects[other.object] = code, true
		for _, name := range other.symbols {
			names[name] = true
		}
	}
	for object := range objects {
		for name := range object.defined {
			if strings.HasPrefix(name, "OUTLINED_FUNCTION") { // the machine outliner may have moved a barrier there
				names[name] = true
			}
		}
	}
	e.disassemble(ctx, code, func(objdump disasm.Objdump) ([]disasm.Instruction, error) {
		return objdump.Functions(ctx, e.program.path, own, slices.Sorted(maps.Keys(names)))
	})
	return code
}

// wholeCodeOf disassembles j's functions by their addresses, which takes a process for each.
// Given a name, llvm-objdump stops at the first constant within an ARM function.
func (e *execution) wholeCodeOf(ctx context.Context, j *job) *machineCode {
	own := subtarget.Of(e.target.SpeltOut(), j.fn.Attributes)
	e.code[j] = &machineCode{machine: e.code[j].machine, isWhole: true}
	e.disassemble(ctx, e.code[j], func(objdump disasm.Objdump) (all []disasm.Instruction, err error) {
		for _, name := range j.symbols {
			symbol := e.program.defined[name]
			start := e.program.addressOf(symbol)
			listed, err := objdump.Range(ctx, e.program.path, own, start, start+max(symbol.Size, 1))
			if err != nil {
				return nil, err
			}
			all = append(all, listed...)
		}
		slices.SortFunc(all, func(a, b disasm.Instruction) int { return cmp.Compare(a.Address, b.Address) })
		return all, nil
	})
	return e.code[j]
}

var errNoDisassembler = errors.New("llvm-objdump is missing")

// disassemble fills code in with what list returns.
func (e *execution) disassemble(
	ctx context.Context, code *machineCode, list func(disasm.Objdump) ([]disasm.Instruction, error),
) {
	objdump := e.tools.disassembler(ctx)
	if objdump == nil {
		code.err = errNoDisassembler
		return
	}
	listed, err := list(*objdump)
	if err != nil {
		e.tools.NotifyAbout("disassembly", fmt.Sprint("atomicity and ordering are not checked: ", err))
		code.err = errors.New("llvm-objdump fails")
		return
	}
	code.listed, code.classified = listed, make([]*ordering.Instruction, len(listed))
}

// Disassembles reports whether there is an llvm-objdump, without which atomicity and ordering are not checked.
//
// Not for users: it is exported for memfuzz's own packages.
func (c *Compiler) Disassembles() bool { return c.tools.disassembler(context.Background()) != nil }

// atomicRoutineAt returns the name of the library's atomic routine that holds an address.
func (p *program) atomicRoutineAt(address uint64) (name string, ok bool) {
	if p.atomicRoutines == nil {
		p.atomicRoutines = []elf.Symbol{}
		for name, symbol := range p.defined {
			if ordering.IsAtomicRoutine(name) {
				p.atomicRoutines = append(p.atomicRoutines, symbol)
			}
		}
		slices.SortFunc(p.atomicRoutines, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	}
	i, ok := slices.BinarySearchFunc(p.atomicRoutines, address, func(s elf.Symbol, address uint64) int {
		if !p.holds(s, address) {
			return cmp.Compare(p.addressOf(s), address)
		}
		return 0
	})
	if !ok {
		return "", false
	}
	return p.atomicRoutines[i].Name, true
}
