package combine_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/combine"
	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/irtest"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// dagCase is the body of a function of %p, %q, the noalias %out, and the i64 %x.
// Instructions are separated by ";" or a new line, and [p+4] stands for that address.
type dagCase struct {
	name, target, body string
	// want lists the accesses left at the end, sorted. It is refused where the pass must change nothing.
	want string
}

const refused = ""

const dagPrelude = `@g = global [16 x i8] zeroinitializer, align 16
@h = global [16 x i8] zeroinitializer, align 16
@alias = alias [16 x i8], ptr @g
!0 = !{}
!1 = !{i32 1}
define void @f(ptr align 16 %p, ptr %q, ptr noalias %out, i64 %x) {
`

var addressShorthand = regexp.MustCompile(`\[(@?\w+)\+(\d+)\]`)

func (c dagCase) parse(t *testing.T) (ir.Case, target.Target) {
	t.Helper()
	text, count := dagPrelude, 0
	for line := range strings.Lines(strings.ReplaceAll(c.body, ";", "\n") + "\n") {
		line = addressShorthand.ReplaceAllStringFunc(line, func(match string) string {
			parts := addressShorthand.FindStringSubmatch(match)
			count++
			text += fmt.Sprintf("%%at%d = getelementptr i8, ptr %s, i32 %s\n", count, strings.Replace("%"+parts[1], "%@", "@", 1), parts[2])
			return fmt.Sprintf("ptr %%at%d", count)
		})
		text += line
	}
	machine, err := target.Named(c.target)
	if err != nil {
		t.Fatal(err)
	}
	return ir.Case{Func: irtest.Func(t, text+"ret void\n}\n"), Inputs: dagInputs()}, machine
}

// dagInputs gives %p and %q different objects, and then the same one.
func dagInputs() []ir.Input {
	objects := [][]byte{make([]byte, 256), make([]byte, 256), make([]byte, 256)}
	for i, object := range objects {
		for k := range object {
			object[k] = byte(0x81 + 37*i + 3*k)
		}
	}
	var inputs []ir.Input
	for q, x := range []uint64{0xf1e2d3c4b5a69787, 4} {
		in := ir.Input{Objects: objects}
		in.Args = [][]ir.Uint128{{ir.U128(in.Address(0))}, {ir.U128(in.Address(1 - q))}, {ir.U128(in.Address(2))}, {ir.U128(x)}}
		inputs = append(inputs, in)
	}
	return inputs
}

// runDAGPipeline fails the test unless the graph is valid and refines c at the end. It returns the passes that changed it.
func runDAGPipeline(t *testing.T, c ir.Case, f *dag.Func) (changed []string) {
	t.Helper()
	for _, pass := range combine.DAGPasses() {
		if !pass.Run(f) {
			continue
		}
		changed = append(changed, pass.Name)
		if err := dag.Verify(f); err != nil {
			t.Fatalf("after %s: %v\n%s\n%s", pass.Name, err, c, f)
		}
	}
	reference, err := oracle.NewReference(c, f.Target)
	if err != nil {
		t.Fatalf("%v\n%s", err, c)
	}
	after, err := oracle.FromDAG(f)
	if err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
	if failure := reference.Judge(after, oracle.SameAtomics); failure != nil {
		t.Fatalf("%v\n%s\n%s", failure, c, f)
	}
	return changed
}

func buildDAG(t *testing.T, c ir.Case, machine target.Target) *dag.Func {
	t.Helper()
	f, err := dag.Build(c.Func, machine)
	if err != nil {
		t.Fatalf("%v\n%s", err, c)
	}
	return f
}

func testDAGPass(t *testing.T, pass string, cases []dagCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			program, machine := c.parse(t)
			f := buildDAG(t, program, machine)
			if fired := slices.Contains(runDAGPipeline(t, program, f), pass); fired != (c.want != refused) {
				t.Fatalf("%s changed the graph: %t\n%s", pass, fired, f)
			}
			if got := describeAccesses(f); c.want != refused && got != c.want {
				t.Errorf("the accesses are\n%s\nwant\n%s\n%s", got, c.want, f)
			}
		})
	}
}

// describeAccesses leaves out the stores to %out, which only keep results alive.
func describeAccesses(f *dag.Func) string {
	var accesses []string
	for n := range f.Blocks[0].Nodes() {
		if n.Operand(dag.Pointer).Node == nil {
			continue
		}
		place := describeAddress(f, n.Operand(dag.Pointer))
		text := fmt.Sprintf("%s %s %s", n.Op, n.Mem.Type, place)
		if v := n.Operand(dag.Stored); v.Node != nil && v.Op == ir.OpConst {
			text += fmt.Sprintf(" = %#x", v.Bits.Trunc(n.Mem.Type.LaneBits()).Lo)
		}
		if !strings.HasPrefix(place, "out") {
			accesses = append(accesses, text)
		}
	}
	if len(accesses) == 0 {
		return "none"
	}
	slices.Sort(accesses)
	return strings.Join(accesses, "; ")
}

func describeAddress(f *dag.Func, v dag.Value) string {
	switch {
	case v.Op == ir.OpAdd && v.Arg(1).Op == ir.OpConst:
		return fmt.Sprintf("%s%+d", describeAddress(f, v.Arg(0)), v.Arg(1).Int64())
	case v.Op == ir.OpGlobal:
		return v.Global.Name
	case v.Kind == dag.StackSlot:
		return f.Slots[v.Number].Alloca.Name
	case v.Kind == dag.CopyFromReg:
		return f.Registers[v.Number].Source.Name
	}
	return "computed"
}

// repeated joins n copies of a format, each given its number times step.
func repeated(n, step int, format string) string {
	var text string
	for i := range n {
		text += fmt.Sprintf(format+"\n", i*step)
	}
	return text
}

func TestDAGPassesRefineGeneratedPrograms(t *testing.T) {
	const seed, programs = 7, 6000
	targets, fired, chains, merged := target.BuiltIn(), map[string]bool{}, 0, 0
	for index := range uint64(programs) {
		cfg := gen.Config{Target: targets[index/gen.BlockSize%uint64(len(targets))]}
		mix := gen.WideMixOf(cfg, seed, index)
		c := gen.WideProgram(cfg, mix, seed, index)
		changed := runDAGPipeline(t, c, buildDAG(t, c, cfg.Target))
		for _, pass := range changed {
			fired[pass] = true
		}
		if mix.Family == gen.Chains {
			chains++
			if slices.Contains(changed, "merge-stores") {
				merged++
			}
		}
	}
	for _, pass := range combine.DAGPasses() {
		if !fired[pass.Name] {
			t.Errorf("%s changed none of %d programs", pass.Name, programs)
		}
	}
	t.Logf("merge-stores changed %d of %d chains", merged, chains)
	if 100*merged < 60*chains {
		t.Error("that is under 60%")
	}
}
