// Releases compares how much of the same programs each check covers on several releases of llc.
//
//	go run ./bench/releases [-n PROGRAMS] [-seed N] [-run REGEXP] [-v] llc-22 llc-23 llc-main
//
// For each named target it prints the percentage of programs that each check covers on each llc,
// and the largest gap to the first llc, for which the programs are generated.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/llvm"
	"github.com/memfuzz/memfuzz/target"
)

var (
	programs = flag.Uint64("n", 200, "programs for each target")
	seed     = flag.Uint64("seed", 1, "of the programs")
	pattern  = flag.String("run", "", "only the targets whose name matches this regular expression")
	verbose  = flag.Bool("v", false, "also count the failures and the reasons why a check was left out")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compareAll(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "releases:", err)
		os.Exit(2)
	}
}

func compareAll(ctx context.Context, llcs []string) error {
	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	if len(llcs) < 2 || *programs == 0 {
		return errors.New("name at least two llc commands, and ask for at least one program")
	}
	for _, t := range target.All() {
		if !chosen.MatchString(t.Name) {
			continue
		}
		if err := compare(ctx, t, llcs); err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	return nil
}

func compare(ctx context.Context, t target.Target, llcs []string) error {
	var cases []ir.Case
	var tallies []tally
	for _, llc := range llcs {
		compiler, err := llvm.Open(ctx, llvm.Options{LLC: llc, Flags: t.Flags, Thorough: true})
		if err != nil {
			return err
		}
		if cases == nil {
			cases = generate(compiler.Target())
		}
		counts, err := measure(ctx, compiler, cases)
		if err := errors.Join(err, compiler.Close()); err != nil {
			return err
		}
		tallies = append(tallies, counts)
	}
	printShares(t.Name, tallies)
	if *verbose {
		printReasons(tallies)
	}
	return nil
}

func generate(t target.Target) []ir.Case {
	config := gen.Config{Target: t}
	var cases []ir.Case
	for i := range *programs {
		cases = append(cases, gen.Program(config, gen.MixOf(config, *seed, i), *seed, i))
	}
	return cases
}

func printShares(name string, tallies []tally) {
	largestGap := 0.0
	for _, check := range tallies[0].checks {
		fmt.Printf("%-16s %-32s", name, check)
		for _, counts := range tallies {
			fmt.Printf(" %6.1f", counts.share(check))
			if gap := counts.share(check) - tallies[0].share(check); math.Abs(gap) > math.Abs(largestGap) {
				largestGap = gap
			}
		}
		fmt.Println()
	}
	fmt.Printf("%-16s %-32s %+6.1f\n", name, "largest gap", largestGap)
}

func printReasons(tallies []tally) {
	reasons := map[string]int{}
	for _, counts := range tallies {
		maps.Copy(reasons, counts.reasons)
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		for _, counts := range tallies {
			fmt.Printf(" %4d", counts.reasons[reason])
		}
		fmt.Println("  " + strings.TrimSpace(reason))
	}
}
