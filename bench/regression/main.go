// Regression measures how well test.ll tells right from wrong, on the known bugs that have a good release.
//
//	go run ./bench/regression [-run REGEXP] [-tool llc|opt] [-keep DIR] [-builds GLOB]
//
// For each bug it reduces the first case on the newest bad build, and writes test.ll with the help of a single
// good build, the nearest. It then runs the test with FileCheck: on those two, on the next good build, and on
// the next bad one. The last two had no part in the test. Good and bad are as the bug's record has them.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/crosscheck"
	"github.com/memfuzz/memfuzz/internal/replay"
	"github.com/memfuzz/memfuzz/internal/toolrun"
	"github.com/memfuzz/memfuzz/internal/triage"
	"github.com/memfuzz/memfuzz/report"
)

var (
	pattern   = flag.String("run", "", "only the bugs whose name matches this regular expression")
	tool      = flag.String("tool", "llc", "llc or opt")
	keep      = flag.String("keep", "memfuzz-out", "the `folder` for the findings, which a second run reuses")
	more      = flag.String("builds", "", "a `pattern` for the paths of further builds, besides those on PATH")
	fileCheck = flag.String("filecheck", "FileCheck-22", "the command for FileCheck")
)

// The measures.
const (
	failsOnBad       = "1. fails on the bad build"
	passesOnGood     = "2. passes on the good build"
	passesOnNextGood = "3. passes on a second good build"
	allThree         = "4. all of these that apply"
	failsOnNextBad   = "5. fails on a second bad build"
)

type score struct{ met, of int }

type bench struct {
	builds []*toolrun.Binary
	store  *corpus.Store
	scores map[string]score
}

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "regression:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context) error {
	chosen, err := regexp.Compile(*pattern)
	known, knownErr := corpus.EmbeddedKnown()
	paths, globErr := filepath.Glob(*more)
	_, lookErr := exec.LookPath(*fileCheck)
	if err := errors.Join(err, knownErr, globErr, lookErr); err != nil {
		return err
	}
	b := bench{builds: crosscheck.Installed(ctx, *tool), scores: map[string]score{}}
	for _, path := range paths {
		build, err := toolrun.Find(ctx, *tool, path)
		if err != nil {
			return err
		}
		b.builds = append(b.builds, build)
	}
	if b.store, err = corpus.Open(*keep); err != nil {
		return err
	}
	defer b.store.Close()
	for _, bug := range known {
		if bug.Tool == *tool && len(bug.Good) > 0 && chosen.MatchString(bug.Name) && ctx.Err() == nil {
			fmt.Printf("%s: %s\n", bug.Name, b.measure(ctx, bug))
		}
	}
	for _, measure := range slices.Sorted(maps.Keys(b.scores)) {
		fmt.Printf("%s: %d of %d\n", measure, b.scores[measure].met, b.scores[measure].of)
	}
	return ctx.Err()
}

// buildsOf returns one build for each of the versions that is at hand, the nearest to a release first.
func (b *bench) buildsOf(versions []string, release int) (builds []*toolrun.Binary) {
	for _, version := range slices.Backward(versions) {
		if i := slices.IndexFunc(b.builds, func(b *toolrun.Binary) bool { return b.Version == version }); i >= 0 {
			builds = append(builds, b.builds[i])
		}
	}
	distance := func(b *toolrun.Binary) int { return max(b.Release-release, release-b.Release) }
	slices.SortStableFunc(builds, func(a, b *toolrun.Binary) int { return cmp.Compare(distance(a), distance(b)) })
	return builds
}

func (b *bench) count(measure string, met bool) {
	s := b.scores[measure]
	s.of++
	if met {
		s.met++
	}
	b.scores[measure] = s
}

// measure returns a line about the bug. One for which no test comes about counts against allThree.
func (b *bench) measure(ctx context.Context, bug *corpus.KnownBug) string {
	const newest = 1000
	bad := b.buildsOf(bug.Bad, newest)
	if len(bad) == 0 || len(b.buildsOf(bug.Good, newest)) == 0 {
		return "not counted: no bad or no good build is at hand"
	}
	good := b.buildsOf(bug.Good, bad[0].Release)
	test, err := b.writeTest(ctx, bug, bad[0], good[0])
	if err != nil {
		b.count(allThree, false)
		return "EXCEPTION: " + err.Error()
	}
	var exceptions []string
	expect := func(measure string, builds []*toolrun.Binary, passes bool) {
		if len(builds) == 0 {
			return
		}
		passed, refused := runTest(ctx, test, builds[0])
		met := passed == passes && !refused
		b.count(measure, met)
		if !met {
			exceptions = append(exceptions, fmt.Sprintf("not %s (%s)", measure, builds[0].Version))
		}
	}
	expect(failsOnBad, bad, false)
	expect(passesOnGood, good, true)
	expect(passesOnNextGood, good[1:], true)
	b.count(allThree, len(exceptions) == 0)
	verdict := "ok"
	if len(exceptions) > 0 {
		verdict = "EXCEPTION"
	}
	expect(failsOnNextBad, bad[1:], false)
	return strings.Join(append([]string{verdict, bad[0].Version + " against " + good[0].Version}, exceptions...), "; ")
}

func (b *bench) writeTest(ctx context.Context, bug *corpus.KnownBug, bad, good *toolrun.Binary) (string, error) {
	var err error
	f, _ := b.store.Lookup("regression " + bug.Name)
	if f == nil {
		if f, err = findingOf(ctx, bug, bad); err != nil {
			return "", err
		}
		f.Signature = "regression " + bug.Name
	}
	if f.Comparison, err = crosscheck.Compare(ctx, f, crosscheck.Options{Others: []*toolrun.Binary{good}}); err != nil {
		return "", err
	}
	dir, err := b.store.Save(f, report.Files(f))
	return filepath.Join(dir, "test.ll"), err
}

func findingOf(ctx context.Context, bug *corpus.KnownBug, bad *toolrun.Binary) (*corpus.Finding, error) {
	s, err := replay.Open(ctx, bad.Name, bug)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	triager := triage.New(triage.Options{Known: []*corpus.KnownBug{bug}})
	defer triager.Close()
	for ctx := range replay.Tries(ctx, bug) {
		found, err := replay.Case(ctx, s, bug.Cases[0])
		if errors.Is(err, replay.ErrPasses) {
			continue
		} else if err != nil {
			return nil, err
		}
		if result, err := triager.Triage(ctx, s, found.Case, found.Failure); !result.Flaky {
			return result.Finding, err
		}
	}
	return nil, errors.New("the bug does not show")
}

// runTest runs the RUN line as lit does, with the build in place of the tool. XFAIL is not obeyed.
// A test that the build cannot read is refused, and neither passes nor fails.
func runTest(ctx context.Context, test string, build *toolrun.Binary) (passed, refused bool) {
	text, _ := os.ReadFile(test) // a missing test is refused
	line, _, _ := strings.Cut(string(text), "\n")
	script, isTest := strings.CutPrefix(line, "; RUN: "+*tool)
	if !isTest {
		return false, true
	}
	script = `set -o pipefail; ulimit -t 5 -c 0; export LLVM_DISABLE_SYMBOLIZATION=1; "$1"` +
		strings.NewReplacer("%%", "%", "%s", `"$2"`, "| FileCheck", `| "$3"`).Replace(script)
	output, err := exec.CommandContext(ctx, "bash", "-c", script, "lit", build.Path, test, *fileCheck).CombinedOutput()
	return err == nil, refusal.Match(output)
}

var refusal = regexp.MustCompile(`<stdin>:\d+:\d+: error: [^C]|Unknown command line|unknown .*pass|is not registered`)
