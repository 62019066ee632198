package llvm

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Atomic expansion leaves intrinsics of the target's in the IR. These patterns match the ones that
// plain IR can stand for, as far as one thread can tell.
var (
	targetFence    = regexp.MustCompile(`^\s*call void @llvm\.(arm\.dmb|ppc\.(sync|lwsync|cfence))\b`)
	clearExclusive = regexp.MustCompile(`^\s*call void @llvm\.(arm|aarch64)\.clrex\(`)
	loadExclusive  = regexp.MustCompile(
		`^\s*(%\S+) = call (?:\{ )?(i\d+).* @llvm\.(?:arm|aarch64)\.ld(a?)\w+[.\w]*\(` + exclusivePointer)
	storeExclusive = regexp.MustCompile(
		`^\s*(%\S+) = call i32 @llvm\.(?:arm|aarch64)\.st(l?)\w+[.\w]*\((i\d+) ([^ ,]+), (?:i\d+ ([^ ,]+), )?` +
			exclusivePointer)
	isExclusive = regexp.MustCompile(`@llvm\.(arm\.(ldrex|ldaex|strex|stlex)|aarch64\.(lda?x|stl?x)[rp])`)
)

// exclusivePointer matches the last argument. It has no element type if a pair of registers is moved.
const exclusivePointer = `ptr (?:elementtype\((i\d+)\) )?(.*)\)[^()]*$`

// withoutAtomicIntrinsics rewrites a module that llc's IR passes have left, so that the oracle can run it.
// A fence of the target's becomes a seq_cst one. A store-exclusive always succeeds, and becomes an
// exchange with the ordering that it and its load have together.
func withoutAtomicIntrinsics(module string) []byte {
	var r atomicRewriter
	for line := range strings.Lines(module) {
		r.rewrite(strings.TrimSuffix(line, "\n"))
	}
	return r.text
}

type atomicRewriter struct {
	text []byte
	// acquired says whether the last load-exclusive had acquire semantics.
	acquired    bool
	temporaries int
}

func (r *atomicRewriter) rewrite(line string) {
	switch {
	case !strings.Contains(line, "@llvm."):
	case targetFence.MatchString(line):
		line = "fence seq_cst"
	case clearExclusive.MatchString(line):
		return
	case !isExclusive.MatchString(line):
	case loadExclusive.MatchString(line):
		m := loadExclusive.FindStringSubmatch(line)
		r.acquired = m[3] != ""
		line = m[1] + " = " + r.load(m[2], m[4], m[5])
	case storeExclusive.MatchString(line):
		m := storeExclusive.FindStringSubmatch(line)
		r.store(m[2] != "", m[3], m[4], m[5], m[6], m[7])
		line = m[1] + " = add i32 0, 0"
	}
	r.text = append(append(r.text, line...), '\n')
}

// define adds an instruction, and returns the name of its result.
func (r *atomicRewriter) define(instruction string) string {
	r.temporaries++
	name := "%memfuzz.exclusive." + strconv.Itoa(r.temporaries)
	r.text = fmt.Appendf(r.text, "%s = %s\n", name, instruction)
	return name
}

// load returns the instruction that gives the intrinsic's result: a register, or a pair if element is empty.
func (r *atomicRewriter) load(register, element, pointer string) string {
	ordering := "monotonic"
	if r.acquired {
		ordering = "seq_cst" // the instruction is the same for acquire
	}
	read := func(t string) string {
		return r.define(fmt.Sprintf("load atomic %s, ptr %s %s, align %d", t, pointer, ordering, bitsOf(t)/8))
	}
	if element != "" {
		return resized(read(element), element, register)
	}
	// The first register of a pair has the lower address, as the first lane of a vector does.
	whole, lanes, pair := pairTypes(register)
	vector := r.define(fmt.Sprintf("bitcast %s %s to %s", whole, read(whole), lanes))
	first := r.define(fmt.Sprintf("extractelement %s %s, i32 0", lanes, vector))
	second := r.define(fmt.Sprintf("extractelement %s %s, i32 1", lanes, vector))
	half := r.define(fmt.Sprintf("insertvalue %s poison, %s %s, 0", pair, register, first))
	return fmt.Sprintf("insertvalue %s %s, %s %s, 1", pair, half, register, second)
}

func (r *atomicRewriter) store(releases bool, register, first, second, element, pointer string) {
	var value string
	if element != "" {
		value = r.define(resized(first, register, element))
	} else {
		whole, lanes, _ := pairTypes(register)
		half := r.define(fmt.Sprintf("insertelement %s poison, %s %s, i32 0", lanes, register, first))
		vector := r.define(fmt.Sprintf("insertelement %s %s, %s %s, i32 1", lanes, half, register, second))
		element, value = whole, r.define(fmt.Sprintf("bitcast %s %s to %s", lanes, vector, whole))
	}
	ordering := "monotonic"
	switch {
	case r.acquired && releases:
		ordering = "seq_cst" // the instructions are the same for acq_rel
	case r.acquired:
		ordering = "acquire"
	case releases:
		ordering = "release"
	}
	r.define(fmt.Sprintf("atomicrmw xchg ptr %s, %s %s %s", pointer, element, value, ordering))
}

func pairTypes(register string) (whole, lanes, pair string) {
	return "i" + strconv.Itoa(2*bitsOf(register)), "<2 x " + register + ">", "{" + register + ", " + register + "}"
}

func resized(value, from, to string) string {
	cast := "bitcast"
	switch {
	case bitsOf(from) < bitsOf(to):
		cast = "zext"
	case bitsOf(from) > bitsOf(to):
		cast = "trunc"
	}
	return fmt.Sprintf("%s %s %s to %s", cast, from, value, to)
}

// bitsOf returns the width of an integer type that one of the patterns has matched.
func bitsOf(integerType string) int {
	bits, _ := strconv.Atoi(integerType[1:])
	return bits
}
