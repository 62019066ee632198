package report

import (
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
)

func TestFilesSayThatAProgramIsUnreduced(t *testing.T) {
	for _, reduction := range []corpus.Reduction{"", corpus.NotReduced, corpus.PartlyReduced} {
		f := findingOf(t, "x86_64", wrongByte)
		f.Reduction = reduction
		files := Files(f)
		for _, name := range []string{"repro.ll", "report.md"} {
			if says := strings.Contains(string(files[name]), "this program is "+string(reduction)); says != (reduction != "") {
				t.Errorf("%s of a finding whose reduction is %q:\n%s", name, reduction, files[name])
			}
		}
	}
}
