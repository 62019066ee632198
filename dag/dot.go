package dag

import (
	"fmt"
	"strings"
)

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;")

// Dot returns the graphs in the language of Graphviz. An edge leads from an operand
// to its user, and is dashed for a chain.
func (f *Func) Dot() string {
	var text strings.Builder
	fmt.Fprintf(&text, "digraph \"%s\" {\n  node [shape=box, fontname=monospace];\n", dotEscaper.Replace(f.Source.Name))
	for i, b := range f.Blocks {
		fmt.Fprintf(&text, "  subgraph cluster%d {\n    label=\"%s\";\n", i, dotEscaper.Replace(b.label()))
		for _, n := range b.shown() {
			style := ""
			if n.Mem != nil {
				style = ", style=filled, fillcolor=lightyellow"
			}
			fmt.Fprintf(&text, "    b%dt%d [label=\"%s\"%s];\n", i, n.id, dotEscaper.Replace(b.line(n)), style)
			for k := range n.operands {
				switch v := n.Arg(k); {
				case v.Result == Chain:
					fmt.Fprintf(&text, "    b%dt%d -> b%[1]dt%[3]d [style=dashed, color=blue];\n", i, v.id, n.id)
				case v.Kind != Constant:
					fmt.Fprintf(&text, "    b%dt%d -> b%[1]dt%[3]d;\n", i, v.id, n.id)
				}
			}
		}
		text.WriteString("  }\n")
	}
	text.WriteString("}\n")
	return text.String()
}
