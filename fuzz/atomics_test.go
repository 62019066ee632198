package fuzz_test

import (
	"encoding/binary"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	gopgen "github.com/leanovate/gopter/gen"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/mir"
	"github.com/memfuzz/memfuzz/oracle"
)

// cells is the model: four words that only sync/atomic touches, and what the last operation returned.
type cells struct {
	words [4]uint32
	old   uint32
}

// interpreted is the system under test: memory that the oracle updates, by running each
// operation as the builder and atomic expansion left it for a big-endian target with no native RMW.
type interpreted struct {
	t      *testing.T
	memory []byte
}

// atomicCommand is one operation on one word. A cmpxchg expects the word's value if hit is set.
type atomicCommand struct {
	Op      string
	Word    int
	Operand uint32
	Hit     bool
}

func (c atomicCommand) String() string {
	return fmt.Sprintf("%s %d, %#x, %t", c.Op, c.Word, c.Operand, c.Hit)
}

func (atomicCommand) PreCondition(commands.State) bool { return true }

func (c atomicCommand) expected(current uint32) uint32 {
	if c.Hit {
		return current
	}
	return c.Operand
}

func (c atomicCommand) NextState(state commands.State) commands.State {
	next := state.(cells)
	word := &next.words[c.Word]
	switch c.Op {
	case "xchg":
		next.old = atomic.SwapUint32(word, c.Operand)
	case "add":
		next.old = atomic.AddUint32(word, c.Operand) - c.Operand
	case "sub":
		next.old = atomic.AddUint32(word, -c.Operand) + c.Operand
	case "and":
		next.old = atomic.AndUint32(word, c.Operand)
	case "or":
		next.old = atomic.OrUint32(word, c.Operand)
	default:
		next.old = atomic.LoadUint32(word)
		atomic.CompareAndSwapUint32(word, c.expected(next.old), ^c.Operand)
	}
	return next
}

func (c atomicCommand) Run(system commands.SystemUnderTest) commands.Result {
	s := system.(*interpreted)
	body := fmt.Sprintf("%%old = atomicrmw %s ptr %%p, i32 %d seq_cst", c.Op, int32(c.Operand))
	if c.Op == "cmpxchg" {
		expected := c.expected(binary.BigEndian.Uint32(s.memory[4*c.Word:]))
		body = fmt.Sprintf("%%c = cmpxchg ptr %%p, i32 %d, i32 %d acq_rel acquire\n%%old = extractvalue { i32, i1 } %%c, 0", int32(expected), int32(^c.Operand))
	}
	f, err := mir.Translate(irtest.Func(s.t, "define i32 @f(ptr %p) {\n"+body+"\nret i32 %old\n}"), named(s.t, "mips"))
	if err != nil {
		return err
	}
	for _, pass := range combine.MIRPasses() {
		pass.Run(f)
	}
	program, err := oracle.FromMIR(f)
	if err != nil {
		return err
	}
	in := ir.Input{Objects: [][]byte{s.memory}}
	in.Args = [][]ir.Uint128{{ir.U128(in.Address(0) + 4*uint64(c.Word))}}
	outcome, err := program.Run(in)
	if err != nil {
		return err
	}
	s.memory = outcome.Memory[0].Bytes
	seen := cells{old: uint32(outcome.Result[0].Bits.Lo)}
	for i := range seen.words {
		seen.words[i] = binary.BigEndian.Uint32(s.memory[4*i:])
	}
	return seen
}

func (atomicCommand) PostCondition(state commands.State, result commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(result == state, fmt.Sprintf("the oracle gives %x, and sync/atomic %x", result, state))
}

func TestAtomicSequencesAgreeWithSyncAtomic(t *testing.T) {
	anyCommand := gopter.CombineGens(
		gopgen.OneConstOf("xchg", "add", "sub", "and", "or", "cmpxchg"), gopgen.IntRange(0, 3), gopgen.UInt32(), gopgen.Bool(),
	).Map(func(fields []any) commands.Command {
		return atomicCommand{fields[0].(string), fields[1].(int), fields[2].(uint32), fields[3].(bool)}
	})
	properties := gopter.NewProperties(gopter.DefaultTestParametersWithSeed(1))
	properties.Property("atomic sequences", commands.Prop(&commands.ProtoCommands{
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest { return &interpreted{t, make([]byte, 16)} },
		InitialStateGen:        gopgen.Const(cells{}),
		GenCommandFunc:         func(commands.State) gopter.Gen { return anyCommand },
	}))
	properties.TestingRun(t)
}
