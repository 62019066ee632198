// Package mir is generic machine IR, the form that LLVM's GlobalISel works on, with its builder,
// printer, parser and verifier. It holds both what Translate makes of a test program and what llc prints.
//
// A register's type is an ir.Type made of integers and pointers alone: as in LLVM, a float is a scalar
// of its width, and only an opcode says that the bits are a float. Unlike LLVM's, a block never
// falls through, and arguments and results are not tied to physical registers.
package mir

import (
	"errors"
	"iter"

	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/memop"
	"github.com/memfuzz/memfuzz/target"
)

// ErrUnsupported is wrapped by the error for valid input that this package cannot express.
var ErrUnsupported = errors.New("not supported in machine IR")

// Func is a function in SSA form. Its first block is the entry.
type Func struct {
	// Source is the IR that the function stands for. It gives the signature and the globals,
	// and memory operands name its values.
	Source *ir.Func
	Target target.Target
	Blocks []*Block
	Frame  []Slot

	regs    []register
	storage *storage
}

// Slot is an object on the stack.
type Slot struct {
	Size, Align int
	Alloca      *ir.Value // nil for a slot that the compiler added
}

// Block is a basic block. Its last instruction is a terminator.
type Block struct {
	Instrs []*Instr
	index  int
}

// Reg is a virtual register.
type Reg int32

// NoReg is what a Builder returns in place of a register once it has failed.
const NoReg Reg = -1

type register struct {
	typ ir.Type
	def *Instr
}

// Instr is one instruction. The comments on the opcodes say which fields each one uses.
type Instr struct {
	Op   Opcode
	Pred ir.Pred
	RMW  ir.RMW
	Defs []Reg
	Uses []Reg

	Imm     ir.Uint128
	Mask    []int
	Targets []*Block
	Global  *ir.Global
	// Mem describes the access. For a copy it is the write, and From is the read.
	Mem, From *Access
}

// Access is a memory operand with the type that the memory holds, which may be narrower than the register.
type Access struct {
	memop.Operand
	Type ir.Type
}

// newFunc returns a function without blocks that stands for source.
func newFunc(source *ir.Func, t target.Target) *Func {
	s := storages.Get().(*storage)
	return &Func{Source: source, Target: t, regs: s.registers.Take(2 * source.NumValues())[:0], storage: s}
}

// AddBlock appends an empty block.
func (f *Func) AddBlock() *Block {
	b := &Block{index: len(f.Blocks)}
	f.Blocks = append(f.Blocks, b)
	return b
}

// Index returns b's position in its function's Blocks.
func (b *Block) Index() int { return b.index }

// Terminator returns b's last instruction.
func (b *Block) Terminator() *Instr { return b.Instrs[len(b.Instrs)-1] }

// NewReg returns a register of type t that nothing defines yet.
func (f *Func) NewReg(t ir.Type) Reg {
	f.regs = append(f.regs, register{typ: t})
	return Reg(len(f.regs) - 1)
}

// NumRegs returns a bound on f's registers.
func (f *Func) NumRegs() int { return len(f.regs) }

// Type returns r's type, or ir.Void if f has no such register.
func (f *Func) Type(r Reg) ir.Type {
	if uint(r) >= uint(len(f.regs)) {
		return ir.Void
	}
	return f.regs[r].typ
}

// Def returns the instruction that a Builder last emitted to define r.
func (f *Func) Def(r Reg) *Instr { return f.regs[r].def }

// Instrs yields f's instructions, block by block.
func (f *Func) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, b := range f.Blocks {
			for _, in := range b.Instrs {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Address returns the register that holds the address of a load, store or atomic update,
// or the destination of a copy or fill, and NoReg for anything else.
func (in *Instr) Address() Reg {
	switch in.Op {
	case Store:
		return in.Uses[1]
	case Load, SExtLoad, ZExtLoad, AtomicCmpXchg, AtomicCmpXchgWithSuccess, AtomicRMW, MemCpy, MemMove, MemSet:
		return in.Uses[0]
	}
	return NoReg
}
