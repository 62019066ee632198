package opt

import (
	"context"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/lit"
	"github.com/memfuzz/memfuzz/internal/passname"
	"github.com/memfuzz/memfuzz/internal/subject"
)

// flagParts are opt's flags by what they decide, each one word with one dash.
type flagParts struct{ target, pipeline, other []string }

// targetOptions decide the data layout and the cost model.
var targetOptions = []string{
	"mtriple", "march", "mcpu", "mattr", "target-abi", "float-abi", "data-layout",
	"aarch64-sve-vector-bits-min", "aarch64-sve-vector-bits-max", "riscv-v-vector-bits-min", "riscv-v-vector-bits-max",
}

// ignoredOptions would change the form of the output, hide invalid output, or make opt abort on
// something that is no miscompilation.
var ignoredOptions = []string{
	"S", "f", "disable-output", "disable-verify", "instcombine-infinite-loop-threshold", "lint-abort-on-error",
}

func (b *build) split(flags []string) (parts flagParts) {
	for _, flag := range joinValues(flags) {
		switch option := optionOf(flag); {
		case slices.Contains(ignoredOptions, option):
		case slices.Contains(targetOptions, option):
			parts.target = append(parts.target, flag)
		case option == "passes" || defaultLevel.MatchString(flag) || b.isLegacyName(flag):
			parts.pipeline = append(parts.pipeline, flag)
		default:
			parts.other = append(parts.other, flag)
		}
	}
	return parts
}

// isLegacyName reports whether a flag names a pass or an analysis in the way of LLVM 15 and before, as -dse does.
func (b *build) isLegacyName(flag string) bool {
	return slices.Contains(b.passes, flag[1:]) || slices.Contains(b.analyses, flag[1:]) || flag[1:] == earlyCSEByName
}

// joinValues gives each flag one dash, and makes one word of "-passes dse" and its like.
func joinValues(flags []string) (joined []string) {
	for i := 0; i < len(flags); i++ {
		flag := flags[i]
		if strings.HasPrefix(flag, "--") {
			flag = flag[1:]
		}
		if optionOf(flag) == "p" {
			flag = "-passes" + strings.TrimPrefix(flag, "-p")
		}
		name := strings.TrimPrefix(flag, "-")
		if i+1 < len(flags) && (name == "passes" || slices.Contains(targetOptions, name)) {
			i++
			flag += "=" + flags[i]
		}
		if flag != "" {
			joined = append(joined, flag)
		}
	}
	return joined
}

func optionOf(flag string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return name
}

// valueOf returns what the last flag with that option is set to.
func valueOf(flags []string, option string) string {
	for _, flag := range slices.Backward(flags) {
		if value, ok := strings.CutPrefix(flag, "-"+option+"="); ok {
			return value
		}
	}
	return ""
}

// overriding returns flags followed by more, without those that more sets anew. Features add up.
func overriding(flags, more []string) []string {
	isSetAnew := func(flag string) bool {
		isSameOption := func(other string) bool { return optionOf(other) == optionOf(flag) }
		return optionOf(flag) != "mattr" && slices.ContainsFunc(more, isSameOption)
	}
	return append(slices.DeleteFunc(slices.Clone(flags), isSetAnew), more...)
}

// flagSets starts from each RUN line. The command line's pipeline and target replace the file's,
// and its other flags are added. Where no pipeline is named, there is a set for each of the usual ones.
func flagSets(_ context.Context, request subject.Request) ([][]string, error) {
	// With a layout and no triple, any build opens, whichever targets it has.
	bare, err := request.Open([]string{"-data-layout=e"})
	if err != nil {
		return nil, err
	}
	b := bare.(*optimizer).build
	given := b.split(request.Given)
	if request.Target != nil {
		given.target = overriding(b.split(request.Target.Flags).target, given.target)
	}
	script := request.Script()
	runLines := script.FlagsOf(lit.Opt)
	if len(runLines)+len(given.pipeline) == 0 && slices.Contains(script.Tools, lit.Opt) {
		return nil, nil
	}
	if len(runLines) == 0 {
		runLines = [][]string{nil}
	}
	var sets [][]string
	for _, flags := range runLines {
		own := b.split(lit.WithModuleTarget(flags, request.Triple, request.DataLayout))
		if valueOf(given.target, "mtriple")+valueOf(given.target, "march") != "" {
			own.target = nil
		}
		common := slices.Concat(overriding(own.target, given.target), overriding(own.other, given.other))
		for _, pipeline := range b.pipelines(given.pipeline, own.pipeline) {
			sets = append(sets, slices.Concat(common, pipeline))
		}
	}
	return sets, nil
}

// memoryPasses are the passes that merge, split, move or delete accesses.
var memoryPasses = []string{
	"dse", "memcpyopt", "sroa", "gvn", "newgvn", "early-cse<memssa>", "instcombine", "aggressive-instcombine", "licm",
	"simplifycfg", "mldst-motion", "vector-combine", "slp-vectorizer", "load-store-vectorizer", "loop-idiom",
	"loop-vectorize", "mergeicmps", "gvn-hoist", "gvn-sink",
}

// pipelines returns the first of the choices that is not empty, or else the memory passes and the default pipelines.
func (b *build) pipelines(choices ...[]string) (pipelines [][]string) {
	for _, flags := range choices {
		if len(flags) > 0 {
			return [][]string{flags}
		}
	}
	levels := []string{"O1", "O2", "O3"}
	if b.opt.Release < sizeLevelsGoneSince {
		levels = append(levels, "Os", "Oz")
	}
	for _, pass := range memoryPasses {
		if _, found := passname.Find(b.passes, nameOf(pass)); found {
			pipelines = append(pipelines, []string{"-passes=" + pass})
		} else {
			b.Notify(b.opt.Name + " has no pass " + nameOf(pass) + ", which is left out")
		}
	}
	for _, level := range levels {
		pipelines = append(pipelines, []string{"-passes=default<" + level + ">"})
	}
	return pipelines
}
