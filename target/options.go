package target

import (
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/internal/subtarget"
)

// options are llc flags, each one word with one dash.
type options []string

// The flags whose value matters here. llc also takes it as the next word.
var valued = []string{
	"-mtriple", "-march", "-mcpu", "-mattr", "-target-abi", "-float-abi", "-relocation-model", "-code-model", "-global-isel-abort",
	"-aarch64-sve-vector-bits-min", "-aarch64-sve-vector-bits-max", "-riscv-v-vector-bits-min", "-riscv-v-vector-bits-max",
}

func parseOptions(flags []string) options {
	var o options
	for i := 0; i < len(flags); i++ {
		flag := flags[i]
		if strings.HasPrefix(flag, "--") {
			flag = flag[1:]
		}
		if slices.Contains(valued, flag) && i+1 < len(flags) {
			i++
			flag += "=" + flags[i]
		}
		if strings.HasPrefix(flag, "-mcpu=") {
			o = o.without("-mcpu") // older releases refuse a second one
		}
		o = append(o, flag)
	}
	return o
}

// value returns what the last flag of that name is set to.
func (o options) value(name string) string {
	for _, flag := range slices.Backward(o) {
		if value, ok := strings.CutPrefix(flag, name+"="); ok {
			return value
		}
	}
	return ""
}

// number returns 0 for a flag that is absent or no number, which llc will complain of.
func (o options) number(name string) int {
	n, _ := strconv.Atoi(o.value(name))
	return n
}

func (o options) without(name string) options {
	return slices.DeleteFunc(slices.Clone(o), func(flag string) bool { return strings.HasPrefix(flag, name+"=") })
}

// features returns, in order, the features that -mattr leaves switched on.
func (o options) features() []string { return subtarget.Of(o, nil).Enabled() }

func (o options) has(feature string) bool { return slices.Contains(o.features(), feature) }

// hasFamily reports whether a feature that starts with one of the prefixes is on.
func (o options) hasFamily(prefixes ...string) bool {
	return slices.ContainsFunc(o.features(), func(feature string) bool { return startsWithAny(feature, prefixes) })
}

// disables reports whether -mattr switches a feature off.
func (o options) disables(feature string) bool {
	assumed := append(options{"-mattr=+" + feature}, o...)
	return !assumed.has(feature)
}

func (o options) cpuIs(prefixes ...string) bool { return startsWithAny(o.value("-mcpu"), prefixes) }

func (o options) globalISel() bool {
	on := false
	for _, flag := range o {
		if name, value, _ := strings.Cut(flag, "="); name == "-global-isel" {
			on = value != "0" && !strings.EqualFold(value, "false")
		}
	}
	return on
}

func startsWithAny(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
