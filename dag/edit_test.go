package dag_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/memfuzz/memfuzz/dag"
	"github.com/memfuzz/memfuzz/ir"
)

// editor is the system under test. Its model is the operands alone: from them
// it works out anew what the use lists, the sharing and the verifier must say.
type editor struct {
	*dag.Block
	cycles *int // how many edits the verifier had to refuse
}

// edit is one command. a and b choose among the values that exist when it runs.
type edit struct {
	name string
	a, b int
}

var edits = map[string]func(e editor, a, b int) error{
	"store": func(e editor, a, b int) error {
		n, err := e.Store(e.pick(dag.Chain, a), e.pick(dag.Data, b), e.pick(dag.Data, a), noPromise)
		return e.keep(n, err)
	},
	"load": func(e editor, a, b int) error {
		n, err := e.Load(ir.I64, e.pick(dag.Chain, a), e.pick(dag.Data, b), noPromise)
		if err == nil {
			e.SetArg(e.Root(), 1, e.Compute(ir.OpAdd, ir.I64, e.Root().Arg(1), n.Value()))
		}
		return e.keep(n, err)
	},
	"unused node": func(e editor, a, b int) error {
		e.Compute(ir.OpXor, ir.I64, e.pick(dag.Data, a), e.ConstInt(ir.I64, int64(b)))
		return nil
	},
	"bypass": func(e editor, a, _ int) error {
		if n := e.pick(dag.Chain, a); n.Mem != nil && !n.Value().IsUsed() {
			e.Replace(n, n.In())
		}
		return nil
	},
	"replace value": func(e editor, a, b int) error {
		if old, v := e.pick(dag.Data, a), e.pick(dag.Data, b); !dependsOn(v.Node, old.Node, map[*dag.Node]bool{}) {
			e.Replace(old, v)
		}
		return nil
	},
	"rechain": func(e editor, a, b int) error {
		n, chain := e.pick(dag.Chain, a), e.pick(dag.Chain, b)
		if n.Mem == nil {
			return nil
		}
		old, cyclic := n.In(), dependsOn(chain.Node, n.Node, map[*dag.Node]bool{})
		if e.SetArg(n.Node, 0, chain); !cyclic {
			e.Replace(n, e.TokenFactor(old, n))
			return nil
		}
		*e.cycles++
		err := dag.Verify(e.Func)
		if e.SetArg(n.Node, 0, old); err == nil || !strings.Contains(err.Error(), "depends on itself") {
			return fmt.Errorf("for a cycle the verifier says: %w", err)
		}
		return nil
	},
}

func (e editor) pick(r dag.Result, choice int) dag.Value {
	nodes := slices.DeleteFunc(slices.Collect(e.Nodes()), func(n *dag.Node) bool { return !n.Has(r) })
	return dag.Value{Node: nodes[choice%len(nodes)], Result: r}
}

func (e editor) keep(n *dag.Node, err error) error {
	if err == nil {
		e.SetArg(e.Root(), 0, e.TokenFactor(e.Root().In(), n.Out()))
	}
	return err
}

func dependsOn(n, other *dag.Node, seen map[*dag.Node]bool) bool {
	seen[n] = true
	for i := range n.NumArgs() {
		if arg := n.Arg(i).Node; !seen[arg] {
			dependsOn(arg, other, seen)
		}
	}
	return seen[other]
}

// check compares a tidy block with what its operands imply.
func (e editor) check() error {
	if err := dag.Verify(e.Func); err != nil {
		return err
	}
	live, uses, spelled := map[*dag.Node]bool{e.Entry().Node: true}, map[dag.Value]int{}, map[string]bool{}
	dependsOn(e.Root(), nil, live)
	for n := range e.Nodes() {
		for i := range n.NumArgs() {
			uses[n.Arg(i)]++
		}
		definition := strings.TrimPrefix(n.String(), fmt.Sprintf("t%d", n.ID()))
		if !live[n] || spelled[definition] {
			return fmt.Errorf("%s is dead, or equals another node", n)
		}
		spelled[definition] = true
	}
	for n := range e.Nodes() {
		for _, v := range []dag.Value{n.Value(), n.Out()} {
			if users := slices.Collect(v.Users()); len(users) != uses[v] || (v.OnlyUser() != nil) != (uses[v] == 1) {
				return fmt.Errorf("%s lists %d uses, and has %d", v, len(users), uses[v])
			}
		}
	}
	return nil
}

func (c edit) command() commands.Command {
	return &commands.ProtoCommand{
		Name: fmt.Sprintf("%s(%d, %d)", c.name, c.a, c.b),
		RunFunc: func(system commands.SystemUnderTest) commands.Result {
			e := system.(editor)
			if err := edits[c.name](e, c.a, c.b); err != nil {
				return err
			}
			e.Tidy()
			return e.check()
		},
		PostConditionFunc: func(_ commands.State, result commands.Result) *gopter.PropResult {
			return gopter.NewPropResult(result == nil, fmt.Sprint(result))
		},
	}
}

func TestEditsKeepTheGraphValid(t *testing.T) {
	cycles := 0
	names, choice := gen.OneConstOf("store", "load", "load", "unused node", "bypass", "replace value", "rechain", "rechain"), gen.IntRange(0, 63)
	session := &commands.ProtoCommands{
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest {
			return editor{build(t, "define i64 @f(i64 %x) {\n %y = add i64 %x, 1\n ret i64 %y\n}").Blocks[0], &cycles}
		},
		InitialStateGen: gen.Const(struct{}{}),
		GenCommandFunc: func(commands.State) gopter.Gen {
			return gopter.CombineGens(names, choice, choice).Map(func(drawn []any) commands.Command {
				return edit{drawn[0].(string), drawn[1].(int), drawn[2].(int)}.command()
			})
		},
	}
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests, parameters.MaxSize = 100, 50
	properties := gopter.NewProperties(parameters)
	properties.Property("edits", commands.Prop(session))
	properties.TestingRun(t, gopter.NewFormatedReporter(false, 100, t.Output()))
	if cycles == 0 {
		t.Error("no edit made a cycle")
	}
}
