package llc

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/internal/fingerprint"
	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/internal/proc"
	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
)

// A cure is an llc switch that turns one transform off.
type cure struct {
	flag     string
	pass     string
	arch     string // a prefix of the architectures that have it
	selector selector
	onMIR    bool // -run-pass knows the pass by this name
}

type selector uint8

const (
	eitherSelector selector = iota
	selectionDAG
	globalISel
)

// Late passes come first. Turning an early transform off also takes away the input that a late
// pass gets wrong, but nothing that comes later can mend what is already wrong.
var cures = []cure{
	{"-aarch64-enable-ldst-opt=false", "aarch64-ldst-opt", "aarch64", eitherSelector, true},
	{"-arm-load-store-opt=false", "arm-ldst-opt", "arm", eitherSelector, true},
	{"-x86-cmov-converter=false", "x86-cmov-conversion", "x86", eitherSelector, true},
	{"-aarch64postlegalizercombiner-disable-rule=*", "aarch64-postlegalizer-combiner", "aarch64", globalISel, true},
	{"-aarch64-enable-gisel-ldst-prelegal=false", "loadstore-opt", "aarch64", globalISel, true},
	{"-combiner-store-merging=false", "DAG store merging", "", selectionDAG, false},
	{"-combiner-reduce-load-op-store-width=false", "DAG load-op-store narrowing", "", selectionDAG, false},
}

// batchSwitch returns flag if it means the same for every function of a module, and else "".
func batchSwitch(flag string) string {
	if slices.ContainsFunc(cures, func(c cure) bool { return passname.Same(c.flag, flag) }) {
		return flag
	}
	return ""
}

// blame also reports whether the pass is one that -run-pass can run.
func (e *experiment) blame(ctx context.Context) (b corpus.Blame, onMIR bool) {
	b = corpus.Blame{Pass: e.Failure.Pass}
	t, flags := e.compiler.Target(), e.compiler.Flags()
	own, other := selectionDAG, append(slices.Clone(flags), "-global-isel", "-global-isel-abort=2")
	if t.GlobalISel() {
		own, other = globalISel, withoutGlobalISel(flags)
	}
	b.OtherSelector = e.control(ctx, other)
	if !slices.Contains(flags, "-O0") {
		b.AtO0 = e.control(ctx, append(subject.WithoutFlags(flags, "-O"), "-O0"))
	}
	if kind := e.Failure.Rule.Kind(); kind == oracle.Crash || kind == oracle.Hang {
		return b, false
	}
	var tried []string
	for _, c := range cures {
		applies := strings.HasPrefix(strings.Replace(t.Arch, "i386", "x86", 1), c.arch) && (c.selector == eitherSelector || c.selector == own)
		if !applies || isStage(b.Pass) && !passname.Same(b.Pass, c.pass) {
			continue
		}
		flag, cured := e.tryCure(ctx, c)
		if cured {
			b.Pass, b.Switch = e.compiler.PassName(ctx, c.pass), flag
			return b, c.onMIR
		}
		tried = append(tried, cmp.Or(flag, c.flag))
	}
	if isStage(b.Pass) {
		return b, !passname.Same(b.Pass, "irtranslator")
	}
	b.Pass, b.Switch, onMIR = e.bisect(ctx)
	if b.Pass == "" && ctx.Err() == nil {
		b.Tried = append(tried, "-opt-bisect-limit")
	}
	return b, onMIR
}

// isStage reports whether the subject has named a pass of llc, and not just where it looked.
func isStage(pass string) bool { return pass != "" && !passname.Same(pass, "finalize-isel") }

// tryCure reports whether c's switch makes the case pass, and how this llc spells the switch.
func (e *experiment) tryCure(ctx context.Context, c cure) (flag string, cured bool) {
	if control := e.control(ctx, append(e.compiler.Flags(), c.flag)); control != "" {
		return c.flag, control == corpus.ControlRight
	}
	flag, found := e.compiler.Switch(ctx, c.flag)
	return flag, found && flag != c.flag && e.curedBy(ctx, flag)
}

// withoutGlobalISel gives the flags for SelectionDAG, which is not the default everywhere at -O0.
func withoutGlobalISel(flags []string) []string {
	if flags = subject.WithoutFlags(flags, "-global-isel"); slices.Contains(flags, "-O0") {
		return append(flags, "-global-isel=0")
	}
	return flags
}

func (e *experiment) curedBy(ctx context.Context, flag string) bool {
	return e.control(ctx, append(e.compiler.Flags(), flag)) == corpus.ControlRight
}

// bisect finds the first optional pass after which the case fails.
func (e *experiment) bisect(ctx context.Context) (pass, flag string, onMIR bool) {
	limit := func(n int) string { return "-opt-bisect-limit=" + strconv.Itoa(n) }
	if !e.curedBy(ctx, limit(0)) {
		return "", "", false
	}
	steps := e.optionalPasses(ctx)
	// The selector is the likeliest, and takes two runs to confirm.
	selectorStep := slices.IndexFunc(steps, passname.IsSelector)
	first := selectorStep + 1
	if e.curedBy(ctx, limit(first)) {
		first += sort.Search(len(steps)-first, func(i int) bool { return !e.curedBy(ctx, limit(first+i+1)) })
	} else if first--; first > 0 && !e.curedBy(ctx, limit(first)) {
		first = sort.Search(first, func(i int) bool { return !e.curedBy(ctx, limit(i+1)) })
	}
	switch {
	case first < 0 || first >= len(steps) || ctx.Err() != nil:
		return "", "", false
	case first == selectorStep:
		return fingerprint.InstructionSelection, limit(first), false
	}
	pass = e.compiler.PassName(ctx, steps[first])
	return pass, limit(first), first > selectorStep && !strings.Contains(pass, " ")
}

var bisectStep = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)

// optionalPasses lists the steps that -opt-bisect-limit counts, or nothing if llc fails.
func (e *experiment) optionalPasses(ctx context.Context) []string {
	const usualPatience = 3 * time.Second
	options := e.compiler.Options()
	flags := append(e.compiler.Flags(), "-opt-bisect-limit=-1", "-o", os.DevNull)
	result, err := proc.Run(ctx, proc.Command{
		Args:     append([]string{options.LLC}, flags...),
		Stdin:    ir.Print(e.compiler.Target().Release, e.Case.Func),
		Patience: cmp.Or(options.Timeout, usualPatience),
	})
	if err != nil || !result.OK() {
		return nil
	}
	var steps []string
	for _, m := range bisectStep.FindAllSubmatch(result.Stderr, -1) {
		steps = append(steps, string(m[1]))
	}
	return steps
}
