package opt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/memfuzz/memfuzz/internal/passname"
)

// The releases in which the syntax of pipelines changed.
const (
	earlyCSEParamsSince = 14
	fixpointCheckSince  = 18
	sizeLevelsGoneSince = 23
)

// pipeline is the passes that opt is asked to run.
type pipeline struct {
	flags []string // as this build spells them
	label string   // as in "dse" or "default<O3>"
	// names has the passes, without parameters and without adaptors such as function(...).
	names []string
}

var (
	// element matches a pass or an adaptor with its parameters, and the parenthesis that an adaptor opens.
	element      = regexp.MustCompile(`[\w-]+(<[^>]*>)?\(?`)
	defaultLevel = regexp.MustCompile(`^-O[0-3sz]$`)
	// standardPipeline matches the names that stand for many passes.
	standardPipeline = regexp.MustCompile(`^(O[0-3sz]|default|(thin|fat)?lto(-pre-link)?)$`)
)

// nameOf returns a pass without its parameters.
func nameOf(pass string) string {
	name, _, _ := strings.Cut(pass, "<")
	return name
}

func (b *build) readPipeline(flags []string) (p pipeline) {
	var labels []string
	for _, flag := range flags {
		text, isText := strings.CutPrefix(flag, "-passes=")
		if isText {
			text = element.ReplaceAllStringFunc(text, b.spell)
			flag = "-passes=" + text
		} else {
			text = flag[1:]
		}
		p.flags = append(p.flags, flag)
		if !isText && slices.Contains(b.analyses, text) && !slices.Contains(b.passes, text) {
			continue
		}
		labels = append(labels, strings.NewReplacer("<"+noFixpointCheck+">", "", ";"+noFixpointCheck, "").Replace(text))
		for _, pass := range element.FindAllString(text, -1) {
			if name := nameOf(pass); !strings.HasSuffix(pass, "(") && !isBookkeeping(name) {
				p.names = append(p.names, strings.TrimSuffix(name, "-memssa"))
			}
		}
	}
	p.label = cmp.Or(strings.Join(labels, ","), "without passes")
	return p
}

// isBookkeeping reports whether a pass only computes, checks or prints.
func isBookkeeping(name string) bool {
	return name == "require" || name == "invalidate" || name == "verify" || strings.HasPrefix(name, "print")
}

// solePass returns the name of the only pass, or "" if several run.
func (p pipeline) solePass() string {
	if len(p.names) != 1 || standardPipeline.MatchString(p.names[0]) {
		return ""
	}
	return p.names[0]
}

// noFixpointCheck is how the default pipelines run instcombine. Named on its own, it aborts if
// a second iteration would fold more, which is a missed optimization at worst.
const noFixpointCheck = "no-verify-fixpoint"

// The two ways to ask for early-cse with MemorySSA.
const earlyCSEByParam, earlyCSEByName = "early-cse<memssa>", "early-cse-memssa"

// spell returns one element of a pipeline as this build writes it.
func (b *build) spell(pass string) string {
	if strings.HasSuffix(pass, "(") {
		return pass
	}
	if pass == earlyCSEByParam || pass == earlyCSEByName {
		if b.opt.Release < earlyCSEParamsSince {
			return earlyCSEByName
		}
		return earlyCSEByParam
	}
	name, list, _ := strings.Cut(strings.TrimSuffix(pass, ">"), "<")
	if spelling, found := passname.Find(b.passes, name); found && !slices.Contains(b.passes, name) {
		name = spelling
	}
	params := strings.FieldsFunc(list, func(r rune) bool { return r == ';' })
	if name == "instcombine" {
		isAboutFixpoint := func(param string) bool { return strings.HasSuffix(param, "verify-fixpoint") }
		params = slices.DeleteFunc(params, isAboutFixpoint)
		if b.opt.Release >= fixpointCheckSince {
			params = append(params, noFixpointCheck)
		}
	}
	if len(params) == 0 {
		return name
	}
	return name + "<" + strings.Join(params, ";") + ">"
}

// changesMeaning matches the passes whose output is not meant to refine their input as IR: instrumentation,
// lowering for one thread or for a backend, and tools that rename, hide or cut up a module.
var changesMeaning = regexp.MustCompile(`san(-|$)|sancov|instr(prof|ument)|^pgo-|^memprof|gcov|^bounds-checking$|` +
	`^lower-?atomic$|^atomic-expand$|^safe-stack$|^stack-protector$|^rewrite-s|^place-safepoints$|^internalize$|` +
	`^metarenamer$|^extract-blocks$|^forceattrs$|^strip|^lowertypetests$`)

func (p pipeline) whyUnjudgeable() string {
	if slices.ContainsFunc(p.names, changesMeaning.MatchString) {
		return "the pipeline has a pass that is meant to change what a program does"
	}
	return ""
}

// irregularClasses has the passes whose name in a pipeline does not follow from that of their class.
var irregularClasses = map[string]string{
	"ArgumentPromotion": "argpromotion", "CorrelatedValuePropagation": "correlated-propagation",
	"DeadArgumentElimination": "deadargelim", "IndVarSimplify": "indvars", "Inliner": "inline",
	"LoopFullUnroll": "loop-unroll-full", "LoopIdiomRecognize": "loop-idiom", "LoopLoadElimination": "loop-load-elim",
	"MergedLoadStoreMotion": "mldst-motion", "PostOrderFunctionAttrs": "function-attrs", "Promote": "mem2reg",
	"ReversePostOrderFunctionAttrs": "rpo-function-attrs", "Sinking": "sink", "ConstantMerge": "constmerge",
	"InferFunctionAttrs": "inferattrs", "LoopStrengthReduce": "loop-reduce",
}

// passName returns a pipeline's name for what -opt-bisect-limit prints, which up to LLVM 21 is the
// class, as in "DSEPass". A name that it does not know stays.
func (b *build) passName(printed string) string {
	class := strings.TrimSuffix(strings.TrimPrefix(nameOf(printed), "llvm::"), "Pass")
	if name, found := passname.Find(b.passes, cmp.Or(irregularClasses[class], strings.ToLower(class))); found {
		return name
	}
	return printed
}
