package oracle

import (
	"hash/crc32"
	"slices"

	"github.com/memfuzz/memfuzz/ir"
)

// maxGlobalSize bounds each global, since every run copies them.
const maxGlobalSize = 1 << 20

// A real machine has the globals and the stack elsewhere; see placedAddresses.
const (
	globalsStart = 0x5000_0000
	stackStart   = 0x7000_0000
)

// globalTable holds a program's global variables, with their initial bytes.
type globalTable struct {
	list []global
	// variables counts those at the start of list that belong to an Outcome.
	variables int
	// These say where constants and initializers hold addresses.
	linkedWords []linkedWord
	linkedBytes []linkedBytes
}

type global struct {
	Object
	variable *ir.Global
	align    int
}

// addAll is given the globals that f uses.
func (t *globalTable) addAll(l *lowering, f *ir.Func, all []*ir.Global) {
	if len(all) == 0 {
		return
	}
	variables := f.Variables()
	t.variables = len(variables)
	// All get their addresses before any gets its bytes, which may name another.
	for _, g := range slices.Concat(variables, all) {
		t.reserve(l, g.Variable())
	}
	for i := range t.list {
		t.initialize(l, i)
	}
}

// address returns where a global lies, adding it if the source function did not use it.
func (t *globalTable) address(l *lowering, g *ir.Global) uint64 {
	i, added := t.reserve(l, g.Variable())
	if added {
		t.initialize(l, i)
	}
	return t.list[i].Address
}

// noteLinkedWord records that r holds a constant address, if that lies in a global.
func (t *globalTable) noteLinkedWord(r reg, address *ir.Value) {
	for address.Op == ir.OpGEP {
		address = address.Args[0]
	}
	if address.Global != nil {
		t.linkedWords = append(t.linkedWords, linkedWord{r.at, t.find(address.Global.Variable())})
	}
}

func namesGlobal(v *ir.Value) bool {
	return v != nil && (v.Global != nil || slices.ContainsFunc(v.Args, namesGlobal))
}

func (t *globalTable) find(g *ir.Global) int {
	// By name, since a pass works on a clone.
	return slices.IndexFunc(t.list, func(other global) bool { return other.variable.Name == g.Name })
}

func (t *globalTable) reserve(l *lowering, g *ir.Global) (index int, added bool) {
	if i := t.find(g); i >= 0 {
		return i, false
	}
	size := l.layout.Stride(g.Type)
	if size > maxGlobalSize {
		l.unsupported("a global of more than 1 MiB")
		size = 0
	}
	next := uint64(globalsStart)
	if n := len(t.list); n > 0 {
		next = t.list[n-1].Address + uint64(len(t.list[n-1].Bytes)) + 256
	}
	align := uint64(g.Align)
	if align == 0 {
		align = uint64(l.layout.Align(g.Type))
	}
	// No more aligned than promised, so that a false claim shows.
	address := alignUp(next, 2*align) + align
	t.list = append(t.list, global{Object{Name: "@" + g.Name, Address: address, Bytes: make([]byte, size)}, g, int(align)})
	return len(t.list) - 1, true
}

func alignUp(address, align uint64) uint64 { return (address + align - 1) &^ (align - 1) }

func (t *globalTable) initialize(l *lowering, i int) {
	g := t.list[i]
	switch {
	case l.err != nil:
	case g.variable.Init == nil:
		g.Bytes = ExternalBytes(g.variable, l.layout)
	default:
		g.Unknown = make([]byte, len(g.Bytes))
		l.writeConstant(g.variable.Init, g.Address, g.Bytes, g.Unknown)
		if !slices.ContainsFunc(g.Unknown, isSet) {
			g.Unknown = nil
		}
	}
	t.list[i] = g
}

// forgetLinkedAddresses makes undef what is left of the initializers that hold addresses, since a
// real linker fills in others. A write there that the original does not make is still an invented one.
func (m *machine) forgetLinkedAddresses() {
	if m.target.IsBuiltIn() && !m.feedsOptimizer || m.against != nil {
		return
	}
	for i, g := range m.globals.list[:m.globals.variables] {
		if !namesGlobal(g.variable.Init) {
			continue
		}
		region, written := &m.regions[len(m.input.Objects)+i], bytesOf(m.trace, isWrite)
		for at := range region.Bytes {
			if !written.has(region.Address + uint64(at)) {
				span{region, at, 1}.write([]byte{0}, []byte{0xff})
			}
		}
	}
}

func isSet(b byte) bool { return b != 0 }

func (l *lowering) writeConstant(v *ir.Value, address uint64, bytes, unknown []byte) {
	switch {
	case v.Op == ir.OpZero:
	case v.Type.IsAggregate():
		for i, at := range l.layout.Offsets(v.Type) {
			l.writeConstant(v.Member(i), address+uint64(at), bytes[at:], unknown[at:])
		}
	default:
		r, size := l.constant(v), l.layout.StoreSize(v.Type)
		if l.err == nil {
			pack(r, l.words[r.at:r.at+r.n], bytes[:size], unknown[:size], l.layout.BigEndian)
		}
		if namesGlobal(v) {
			l.globals.linkedBytes = append(l.globals.linkedBytes, linkedBytes{r, address})
		}
	}
}

// ExternalBytes returns the bytes that the oracle gives a global that has no initializer.
// Whoever runs the program elsewhere must define it with the same.
func ExternalBytes(g *ir.Global, layout ir.Layout) []byte {
	bytes := make([]byte, layout.Stride(g.Type))
	first := byte(crc32.ChecksumIEEE([]byte(g.Name)))
	for i := range bytes {
		bytes[i] = first + byte(29*i)
	}
	return bytes
}
