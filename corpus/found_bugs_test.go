package corpus_test

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/corpus"
)

// mainVersion is what the snapshot of LLVM's main branch calls itself.
const mainVersion = "24.0.0"

// entry is a known bug with its text, whose comments for the findings page KnownBug does not keep.
type entry struct {
	*corpus.KnownBug
	text string
}

func (e entry) comment(name string) string {
	_, rest, _ := strings.Cut(e.text, "\n; "+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

// foundBug is one cause: the entry that describes it, and all the entries of it that memfuzz found.
type foundBug struct {
	entry
	found []entry
}

// foundBugs returns, for each tool, the causes of the entries that were not collected.
func foundBugs(t *testing.T) map[string][]foundBug {
	known, err := corpus.EmbeddedKnown()
	if err != nil {
		t.Fatal(err)
	}
	entries := map[string]entry{}
	for _, bug := range known {
		text, err := os.ReadFile("known/" + bug.Name + ".ll")
		if err != nil {
			t.Fatal(err)
		}
		entries[bug.Name] = entry{bug, string(text)}
	}
	found := map[string][]entry{}
	for _, bug := range known {
		e := entries[bug.Name]
		causeOf := func(e entry) string { return cmp.Or(e.comment("Form-of"), e.comment("Same-cause")) }
		switch cause := causeOf(e); {
		case e.comment("Form-of") != "" && e.Root() == e.KnownBug:
			t.Fatalf("%s: Form-of must name an entry of its kind, not %q", e.Name, cause)
		case e.Collected:
		case cause == "":
			found[e.Name] = slices.Insert(found[e.Name], 0, e)
		case entries[cause].KnownBug == nil || causeOf(entries[cause]) != "":
			t.Fatalf("%s: its cause must be an entry that names none, not %q", e.Name, cause)
		default:
			found[cause] = append(found[cause], e)
		}
	}
	bugs := map[string][]foundBug{}
	for _, bug := range known {
		if len(found[bug.Name]) > 0 {
			bugs[bug.Tool] = append(bugs[bug.Tool], foundBug{entries[bug.Name], found[bug.Name]})
		}
	}
	return bugs
}

func (b foundBug) failsOnMain() bool {
	return slices.ContainsFunc(b.found, func(e entry) bool { return slices.Contains(e.Bad, mainVersion) })
}

var (
	vectorType = regexp.MustCompile(`<(vscale x )?\d+ x \w+>`)
	// A name from the IR keeps its case at the start of a sentence.
	nameFirst = regexp.MustCompile(`^(\w*_|[sz]ext\b|bfloat\b)`)
)

func (b foundBug) sentence() string {
	what := vectorType.ReplaceAllString(b.What, "`$0`")
	if what == "" || nameFirst.MatchString(what) {
		return what
	}
	return strings.ToUpper(what[:1]) + what[1:]
}

func (b foundBug) upstream() string {
	var links []string
	fix := b.comment("Fix")
	if b.Report != "" && b.Report != fix {
		links = append(links, fmt.Sprintf("[report %s](%s)", path.Base(b.Report), b.Report))
	}
	if fix != "" {
		links = append(links, fmt.Sprintf("[fix %s](%s)", path.Base(fix), fix))
	}
	if len(links) == 0 {
		return ""
	}
	return " (" + strings.Join(links, ", ") + ")"
}

func (b foundBug) target() string {
	var words []string
	for _, flag := range b.Flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "-mtriple":
			arch, _, _ := strings.Cut(value, "-")
			words = append(words, arch)
		case "-mcpu", "-mattr", "-passes":
			words = append(words, value)
		case "-global-isel":
			words = append(words, "GlobalISel")
		}
	}
	target := "`" + strings.Join(words, " ") + "`"
	if arches := b.comment("Architectures"); arches == "any" || strings.Contains(arches, " ") {
		return target + " and others"
	}
	return target
}

// releases writes the major versions on which any of the entries fails, as in "13–14, 18–main".
func (b foundBug) releases() string {
	var majors []int
	names := map[int]string{}
	for _, e := range b.found {
		for _, version := range e.Bad {
			name, _, _ := strings.Cut(version, ".")
			major, _ := strconv.Atoi(name)
			if version == mainVersion {
				name = "main"
			}
			majors = append(majors, major)
			names[major] = name
		}
	}
	slices.Sort(majors)
	var runs []string
	for _, major := range slices.Compact(majors) {
		switch {
		case names[major-1] == "":
			runs = append(runs, names[major])
		case names[major+1] == "":
			runs[len(runs)-1] += "–" + names[major]
		}
	}
	return strings.Join(runs, ", ")
}

func (b foundBug) links() string {
	var links []string
	for _, e := range b.found {
		link := fmt.Sprintf("[%s](../corpus/known/%[1]s.ll)", e.Name)
		if b.failsOnMain() && !slices.Contains(e.Bad, mainVersion) {
			link += " (not on main)"
		}
		links = append(links, link)
	}
	return strings.Join(links, ", ")
}
