package report

import (
	"crypto/sha256"
	"fmt"

	"github.com/memfuzz/memfuzz/corpus"
)

// goTest is what regression_test.go is made from.
type goTest struct {
	*exhibit
	Name      string
	IsBuiltIn bool
}

func (e *exhibit) goTest() string {
	// The hash lets the tests of several findings share a package.
	hash := sha256.Sum256([]byte(e.Signature))
	return render("regression_test.go.tmpl", goTest{e, fmt.Sprintf("TestFinding%X", hash[:4]), e.Subject.Class == corpus.BuiltInSubject})
}
