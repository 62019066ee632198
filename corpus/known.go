package corpus

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// KnownBug is a bug with its reproducer. It is read from a .ll file, whose comments of the
// form "; Name: value" describe it.
type KnownBug struct {
	Name   string // of the file, or of the finding's folder
	What   string
	Report string // where it was reported; empty if no report is known
	Kind   oracle.Kind
	Tool   string   // that its RUN line names; empty for a bug of a Go subject
	Flags  []string // the tool's
	// Bad and Good are the tool's versions that were seen to fail and to pass, such as "22.1.8".
	Bad, Good []string
	// Collected tells that the bug was known before memfuzz could have found it.
	Collected bool
	// Cases each show the bug. A function that one of them calls is part of that case.
	Cases []ir.Case

	signature   string
	isExported  bool      // it was a finding
	formOf      string    // the name of the bug of which this is a further reproducer
	root        *KnownBug // that bug, if its folder has it
	cause       cause
	rule        oracle.Rule
	passes      []string // one of these is blamed; empty if it does not matter
	messages    []string // one of these is part of what the compiler prints
	arches      []string
	feature     string              // is among the flags that reduction could not remove
	anySelector bool                // the fault is in a pass that both selectors share
	shapes      []fingerprint.Shape // each is enough for a match
	incidental  fingerprint.Shape   // may be present as well
	needs       []*regexp.Regexp    // each is found in the reduced program
}

//go:embed known/*.ll
var embedded embed.FS

var embeddedKnown = sync.OnceValues(func() ([]*KnownBug, error) {
	folder, err := fs.Sub(embedded, "known")
	if err != nil {
		return nil, err
	}
	return readKnown(folder, "known")
})

// EmbeddedKnown returns the known bugs that are built in, by name. Callers must not change them.
func EmbeddedKnown() ([]*KnownBug, error) { return embeddedKnown() }

// LoadKnown reads the .ll files in dir and below, which may include copied folders of findings.
// If dir is empty it returns EmbeddedKnown.
func LoadKnown(dir string) ([]*KnownBug, error) {
	if dir == "" {
		return EmbeddedKnown()
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; known bugs are read from a folder, such as the one that holds it", dir)
	}
	return readKnown(os.DirFS(dir), dir)
}

func readKnown(folder fs.FS, dir string) ([]*KnownBug, error) {
	var bugs []*KnownBug
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".ll" || IsTestOfFinding(folder, name) {
			return err
		}
		src, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		bug, err := parseKnown(filepath.Join(dir, filepath.FromSlash(name)), src)
		bugs = append(bugs, bug)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the known bugs in %s: %w", dir, err)
	}
	for _, form := range bugs {
		isRoot := func(b *KnownBug) bool { return b.Name == form.formOf && b.Kind == form.Kind }
		if i := slices.IndexFunc(bugs, isRoot); i >= 0 {
			form.root = bugs[i]
		}
	}
	return bugs, nil
}

// Root returns the bug whose name the findings of b get: the one that its comment Form-of names, or else b.
func (b *KnownBug) Root() *KnownBug { return cmp.Or(b.root, b) }

func parseKnown(name string, src []byte) (*KnownBug, error) {
	file, err := ir.Parse(name, src)
	if err != nil {
		return nil, err
	}
	bug := &KnownBug{Name: strings.TrimSuffix(filepath.Base(name), ".ll"), Cases: withoutCallees(file.Cases)}
	if bug.Name == "repro" {
		bug.Name = filepath.Base(filepath.Dir(name))
	}
	bug.signature = bug.Name
	for _, comment := range file.Comments {
		if key, value, ok := strings.Cut(strings.TrimLeft(comment.Text, "; \t"), ":"); ok {
			if err := bug.setHeader(key, strings.TrimSpace(value)); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	if err := errors.Join(bug.setTarget(file), bug.validate()); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	stated := len(bug.shapes) > 0
	for _, c := range bug.Cases {
		if stated {
			bug.incidental = append(bug.incidental, fingerprint.ShapeOf(c.Func)...)
		} else {
			bug.shapes = append(bug.shapes, fingerprint.ShapeOf(c.Func))
		}
	}
	return bug, nil
}

func withoutCallees(cases []ir.Case) []ir.Case {
	var callees []*ir.Func
	for _, c := range cases {
		funcs, _ := c.Func.Uses()
		callees = append(callees, funcs[1:]...)
	}
	return slices.DeleteFunc(cases, func(c ir.Case) bool { return slices.Contains(callees, c.Func) })
}

func (b *KnownBug) setHeader(key, value string) error {
	switch key {
	case "What":
		b.What = value
	case "Report":
		if strings.Contains(value, "://") {
			b.Report = value
		}
	case "Kind":
		b.Kind = oracle.Kind(value)
	case "Rule":
		b.rule = oracle.Rule(value)
	case "Bad":
		b.Bad = versions(value)
	case "Good":
		b.Good = versions(value)
	case "Origin":
		b.Collected = value == "collected"
	case "Form-of":
		b.formOf = value
	case "Signature":
		b.signature, b.isExported = bareSignature(value), true
	case "Pass":
		b.passes = append(b.passes, value)
	case "Message":
		b.messages = append(b.messages, value)
	case "Architectures":
		b.arches = strings.Fields(value)
	case "Feature":
		b.feature = value
	case "Selector":
		b.anySelector = value == "any"
	case "Shape":
		b.shapes = append(b.shapes, fingerprint.ParseShape(value))
	case "Varies":
		b.incidental = append(b.incidental, strings.Fields(value)...)
	case "Needs-IR":
		pattern, err := regexp.Compile(value)
		if err != nil {
			return fmt.Errorf("its comment Needs-IR: %w", err)
		}
		b.needs = append(b.needs, pattern)
	}
	return nil
}

func versions(list string) []string {
	return slices.DeleteFunc(strings.Fields(list), func(word string) bool { return word == "none" })
}

func (b *KnownBug) setTarget(file *ir.File) error {
	commands, err := lit.Read(file)
	if err != nil || len(commands) == 0 {
		return err
	}
	b.Tool, b.Flags = commands[0].Tool, commands[0].Flags
	if b.Tool == lit.Opt {
		b.Flags = lit.WithModuleTarget(b.Flags, file.Triple, file.DataLayout)
	}
	t := target.Resolve(b.Flags, nil)
	b.cause = cause{tool: b.Tool, arch: t.Arch, bigEndian: t.Layout.BigEndian, globalISel: t.GlobalISel()}
	return nil
}

func (b *KnownBug) validate() error {
	kinds := []oracle.Kind{
		oracle.Crash, oracle.Hang, oracle.WrongCode, oracle.AccessTrace, oracle.Atomicity, oracle.Ordering,
		oracle.MemoryOperand,
	}
	switch {
	case len(b.Cases) == 0:
		return errors.New("it has no function that memfuzz can check")
	case !slices.Contains(kinds, b.Kind):
		return fmt.Errorf(`it needs a comment "; Kind: K", where K is one of %v`, kinds)
	}
	return nil
}
