package corpus_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/oracle"
)

var updatePage = flag.Bool("update-findings", false, "rewrite the lists in docs/findings.md from corpus/known")

const pagePath = "../docs/findings.md"

// A list on the page stands between <!-- TOOL NAME --> and <!-- end -->.
var listOnPage = regexp.MustCompile(`(?s)<!-- (\w+) ([\w-]+) -->\n.*?<!-- end -->`)

// lists gives the text of each list, from the bugs of one tool.
var lists = map[string]func([]foundBug) string{
	"counts":         countsTable,
	"plain-c":        only(inPlainC, withTheirC),
	"vector-c":       only(inVectorC, withTheirC),
	"wrong-code":     only(wrongCode, bugTable),
	"wrong-accesses": only(wrongAccesses, bugTable),
	"crashes":        only(crashes, bugTable),
	"unreported":     func(bugs []foundBug) string { return bugTable(unreported(bugs)) },
	"reported":       only(reported, bugTable),
	"gone":           only(gone, bugTable),
	"collected":      only(collected, bugTable),
}

// group is the one list that a bug belongs in.
type group int

const (
	inPlainC group = iota
	inVectorC
	wrongCode
	wrongAccesses
	crashes
	reported
	gone
	collected
)

func (b foundBug) group() group {
	switch c := b.comment("C"); {
	case b.Collected:
		return collected
	case !b.failsOnMain():
		return gone
	case b.Report != "":
		return reported
	case strings.Contains(c, "vector_size"), strings.Contains(c, "ext_vector_type"):
		return inVectorC
	case c != "":
		return inPlainC
	case b.Kind == oracle.WrongCode:
		return wrongCode
	case b.Kind == oracle.Crash, b.Kind == oracle.Hang:
		return crashes
	}
	return wrongAccesses
}

func inGroups(bugs []foundBug, groups ...group) []foundBug {
	return slices.DeleteFunc(slices.Clone(bugs), func(b foundBug) bool { return !slices.Contains(groups, b.group()) })
}

func only(g group, write func([]foundBug) string) func([]foundBug) string {
	return func(bugs []foundBug) string { return write(inGroups(bugs, g)) }
}

func unreported(bugs []foundBug) []foundBug {
	return inGroups(bugs, inPlainC, inVectorC, wrongCode, wrongAccesses, crashes)
}

func countsTable(bugs []foundBug) string {
	withFix := slices.DeleteFunc(inGroups(bugs, gone), func(b foundBug) bool { return b.comment("Fix") == "" })
	text := "| State | Bugs | Of them wrong code |\n|---|---|---|\n"
	for _, row := range []struct {
		state string
		bugs  []foundBug
	}{
		{"Fails on main, and no report was found", unreported(bugs)},
		{"… and plain C reaches it", inGroups(bugs, inPlainC)},
		{"… and C with vector types reaches it", inGroups(bugs, inVectorC)},
		{"Fails on main, and is reported", inGroups(bugs, reported)},
		{"Does not fail on main", inGroups(bugs, gone)},
		{"… and its fix was found upstream", withFix},
		{"All", slices.Concat(unreported(bugs), inGroups(bugs, reported, gone))},
	} {
		wrong := slices.DeleteFunc(slices.Clone(row.bugs), func(b foundBug) bool { return b.Kind != oracle.WrongCode })
		text += fmt.Sprintf("| %s | %d | %d |\n", row.state, len(row.bugs), len(wrong))
	}
	return text
}

func bugTable(bugs []foundBug) string {
	text := "| Bug | Target | Fails on | Reproducers |\n|---|---|---|---|\n"
	for _, b := range bugs {
		text += fmt.Sprintf("| %s%s | %s | %s | %s |\n", b.sentence(), b.upstream(), b.target(), b.releases(), b.links())
	}
	return text
}

func withTheirC(bugs []foundBug) string {
	var items []string
	for _, b := range bugs {
		items = append(items, fmt.Sprintf("%s. %s; fails on %s. %s\n\n```c\n// clang -O2 %s\n%s\n```\n",
			b.sentence(), b.target(), b.releases(), b.links(), b.comment("C-flags"), b.comment("C")))
	}
	return strings.Join(items, "\n")
}

func TestFindingsPageAgreesWithTheCorpus(t *testing.T) {
	saved, err := os.ReadFile(pagePath)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(saved), "\r\n", "\n")
	bugs := foundBugs(t)
	want := listOnPage.ReplaceAllStringFunc(page, func(old string) string {
		match := listOnPage.FindStringSubmatch(old)
		tool, name := match[1], match[2]
		if lists[name] == nil {
			t.Fatalf("the page asks for the unknown list %q", name)
		}
		return fmt.Sprintf("<!-- %s %s -->\n\n%s\n<!-- end -->", tool, name, lists[name](bugs[tool]))
	})
	if *updatePage {
		if err := os.WriteFile(pagePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if want != page {
		t.Error("docs/findings.md is out of date: go test ./corpus -run FindingsPage -update-findings")
	}
	for tool, ofTool := range bugs {
		for _, b := range ofTool {
			if !strings.Contains(want, b.links()) {
				t.Errorf("the page has no list of %s for %s", tool, b.Name)
			}
		}
	}
}

func TestReadmeCountsAsTheFindingsPageDoes(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	found := foundBugs(t)
	bugs, ofOpt := found["llc"], found["opt"]
	for _, claim := range []string{
		fmt.Sprintf("%d distinct bugs in llc", len(unreported(bugs))),
		fmt.Sprintf("%d can be triggered from plain C", len(inGroups(bugs, inPlainC))),
		fmt.Sprintf("%d more are reported", len(inGroups(bugs, reported))),
		fmt.Sprintf("%d are gone from main", len(inGroups(bugs, gone))),
		fmt.Sprintf("In opt, %d bugs on main with no report, %d reported, and %d gone from main",
			len(unreported(ofOpt)), len(inGroups(ofOpt, reported)), len(inGroups(ofOpt, gone))),
	} {
		if !strings.Contains(string(readme), claim) {
			t.Errorf("README.md should say %q", claim)
		}
	}
}
