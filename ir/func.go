// Package ir is the test program: a subset of LLVM IR with its parser, printer and
// verifier, and the inputs that a program is run on.
//
// A Func points to the globals and functions that it uses, so it is a whole program by itself.
package ir

import (
	"iter"
	"slices"
)

// The LLVM releases whose spelling of IR this package knows. Later ones are treated as the newest.
const (
	OldestRelease = 13
	NewestRelease = 24
)

// Func is a function definition. Its first block is the entry.
type Func struct {
	Name        string
	Result      Type
	ResultAttrs *Attrs
	Params      []*Value
	Blocks      []*Block
	Line        int // in the source file; 0 if there is none

	Linkage     string   // the words before the calling convention, such as "internal"
	CallingConv string   // such as "fastcc"; empty for the default
	Attributes  []string // as written: nounwind, "target-cpu"="z13"

	// External marks a function that the module only declares, such as memcmp. Its blocks are a stand-in
	// that says what it does. They are never printed or changed, and Uses leaves the function out.
	External bool
	// Dropped names the kinds of promise that Parse found in the function and did not keep.
	Dropped []string

	metadataArgs []string // the strings that a call to an external intrinsic ends with

	numValues int32
	spare     []Value // allocated together, since generators make millions
	spareArgs []*Value
}

// Block is a basic block. Its last instruction is a terminator.
type Block struct {
	Name   string
	Func   *Func
	Instrs []*Value
}

// Global is a global variable, or an alias of one.
type Global struct {
	Name     string
	Type     Type
	Linkage  string // the words before "global", such as "internal unnamed_addr"
	Constant bool
	Align    int     // 0 if not stated
	Init     *Value  // nil for an external variable; may hold OpGEP of constants
	Aliasee  *Global // non-nil for an alias
}

// Address returns the constant that points to g.
func (g *Global) Address() *Value { return &Value{Op: OpGlobal, Type: Ptr, Global: g} }

// Variable returns the variable that g names: g itself unless it is an alias.
func (g *Global) Variable() *Global {
	for g.Aliasee != nil {
		g = g.Aliasee
	}
	return g
}

// NumValues returns a bound on the IDs of f's parameters and instructions.
func (f *Func) NumValues() int { return int(f.numValues) }

// NewValue makes an instruction of f that is in no block yet.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	const chunk = 16
	if len(f.spare) == 0 {
		f.spare = make([]Value, chunk)
	}
	if len(f.spareArgs) < len(args) {
		f.spareArgs = make([]*Value, max(4*chunk, len(args)))
	}
	v := &f.spare[0]
	f.spare = f.spare[1:]
	v.Op, v.Type, v.id = op, t, f.numValues
	f.numValues++
	if n := copy(f.spareArgs, args); n > 0 {
		v.Args, f.spareArgs = f.spareArgs[:n:n], f.spareArgs[n:]
	}
	return v
}

// AddParam appends a parameter.
func (f *Func) AddParam(name string, t Type) *Value {
	v := f.NewValue(OpParam, t)
	v.Name = name
	f.Params = append(f.Params, v)
	return v
}

// AddBlock appends an empty block.
func (f *Func) AddBlock(name string) *Block {
	b := &Block{Name: name, Func: f}
	f.Blocks = append(f.Blocks, b)
	return b
}

// Append adds an instruction with result type t to the end of b.
func (b *Block) Append(op Op, t Type, args ...*Value) *Value {
	v := b.Func.NewValue(op, t, args...)
	b.Instrs = append(b.Instrs, v)
	return v
}

// Terminator returns b's last instruction.
func (b *Block) Terminator() *Value { return b.Instrs[len(b.Instrs)-1] }

// Instrs yields f's instructions, block by block.
func (f *Func) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.Blocks {
			for _, v := range b.Instrs {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// ReplaceUses makes every instruction that uses old use replacement instead.
func (f *Func) ReplaceUses(old, replacement *Value) {
	for v := range f.Instrs() {
		for i, arg := range v.Args {
			if arg == old {
				v.Args[i] = replacement
			}
		}
	}
}

// Uses returns the functions that f calls and the globals that it names, directly or not,
// each in order of first use. The functions start with f itself.
func (f *Func) Uses() (funcs []*Func, globals []*Global) {
	u := uses{funcs: []*Func{f}}
	u.close()
	return u.funcs, u.globals
}

// uses collects what some functions need. Its sets are made on demand: most programs need nothing.
type uses struct {
	funcs      []*Func
	externals  []*Func // once for each call
	globals    []*Global
	seenFunc   map[*Func]bool
	seenGlobal map[*Global]bool
}

// close adds whatever u.funcs use.
func (u *uses) close() {
	for i := 0; i < len(u.funcs); i++ {
		u.addOperandsOf(u.funcs[i])
	}
}

func (u *uses) addOperandsOf(f *Func) {
	for v := range f.Instrs() {
		if v.Op == OpCall && v.Callee != nil && v.Callee.External {
			u.externals = append(u.externals, v.Callee)
		} else if v.Op == OpCall && v.Callee != nil {
			u.addFunc(v.Callee)
		}
		for _, arg := range v.Args {
			if arg.Op == OpGlobal || arg.Op == OpAggregate || arg.Op == OpSplat {
				u.addConstant(arg)
			}
		}
	}
}

func (u *uses) addFunc(f *Func) {
	if u.seenFunc == nil {
		u.seenFunc = map[*Func]bool{}
		for _, root := range u.funcs {
			u.seenFunc[root] = true
		}
	}
	if !u.seenFunc[f] {
		u.seenFunc[f] = true
		u.funcs = append(u.funcs, f)
	}
}

func (u *uses) addConstant(v *Value) {
	for g := v.Global; g != nil && !u.seenGlobal[g]; g = g.Aliasee {
		if u.seenGlobal == nil {
			u.seenGlobal = map[*Global]bool{}
		}
		u.seenGlobal[g] = true
		u.globals = append(u.globals, g)
		if g.Init != nil {
			u.addConstant(g.Init)
		}
	}
	for _, arg := range v.Args {
		u.addConstant(arg)
	}
}

// Variables returns the global variables whose final bytes are part of f's outcome:
// those of Uses that are neither aliases nor constant.
func (f *Func) Variables() []*Global {
	_, globals := f.Uses()
	return slices.DeleteFunc(globals, func(g *Global) bool { return g.Aliasee != nil || g.Constant })
}
