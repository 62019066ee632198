package codediff

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/internal/regression"
	"github.com/memfuzz/memfuzz/target"
)

// printMachineIR returns the flag that shows the memory operands when the passes that merge them are done.
// A target whose code is not run may lack that stage.
func printMachineIR(flags []string) string {
	if target.Resolve(flags, nil).NotRun != "" {
		return "-print-after=finalize-isel"
	}
	return "-print-after=stackmap-liveness"
}

const machineCodeHeading = "# Machine code for function "

func beginsMachineCode(line []byte) bool { return bytes.HasPrefix(line, []byte(machineCodeHeading)) }

var symbolPrefix = regexp.MustCompile(`program(\d+)_`)

const noJob = -1

// numberOf returns the number of the first job that text names, or noJob.
func numberOf(text string) int {
	if match := symbolPrefix.FindStringSubmatch(text); match != nil {
		number, _ := strconv.Atoi(match[1]) // it is one of ours
		return number
	}
	return noJob
}

var (
	// counted matches the labels whose numbers run through the whole module.
	counted = regexp.MustCompile(`(L|\$)(tmp|pcrel_hi|PC|pcsection|func_\w+?)\d+`)
	// ofFunction matches the labels that hold the function's place in the module.
	ofFunction = regexp.MustCompile(`(BB|CPI|JTI|PC)\d+_`)
	// inTOC matches PowerPC's entries, which are numbered as they are first used.
	inTOC    = regexp.MustCompile(`\.LC\d+`)
	fallback = regexp.MustCompile(`Instruction selection used fallback path for (\S+)`)
)

// standAlone makes a function's code the same wherever it stands in a module.
func standAlone(text string) string {
	text = ofFunction.ReplaceAllString(symbolPrefix.ReplaceAllString(text, ""), "${1}_")
	return inTOC.ReplaceAllString(counted.ReplaceAllString(text, "$1$2"), ".LC")
}

// sections returns the text from each begin up to the next end.
func sections(text, begin, end string) []string {
	parts := strings.Split(text, begin)[1:]
	for i, part := range parts {
		parts[i], _, _ = strings.Cut(part, end)
	}
	return parts
}

func readAssembly(assembly, stderr string) map[int]output {
	byJob := map[int]output{}
	var made []string // by llc itself, such as outlined functions and thunks
	for _, function := range sections(assembly, "-- Begin function ", "-- End function") {
		name, body, _ := strings.Cut(function, "\n")
		if numberOf(name) == noJob {
			made = append(made, function)
			continue
		}
		o := byJob[numberOf(name)]
		o.assembly += body + "\n"
		byJob[numberOf(name)] = o
	}
	for number, o := range byJob {
		o.assembly += bodiesUsedBy(o.assembly, made)
		byJob[number] = o
	}
	for _, match := range fallback.FindAllStringSubmatch(stderr, -1) {
		if o, found := byJob[numberOf(match[1])]; found {
			o.fellBack = true
			byJob[numberOf(match[1])] = o
		}
	}
	for _, function := range sections(stderr, machineCodeHeading, "# End machine code") {
		name, body, _ := strings.Cut(function, "\n")
		if o, found := byJob[numberOf(name)]; found {
			o.machineIR += body
			byJob[numberOf(name)] = o
		}
	}
	return byJob
}

// bodiesUsedBy returns the code of those functions that the assembly names. Each begins with a line for its name.
func bodiesUsedBy(assembly string, functions []string) (bodies string) {
	for _, function := range functions {
		name, body, _ := strings.Cut(function, "\n")
		if slices.Contains(strings.Fields(assembly), name) {
			bodies += body + "\n"
		}
	}
	return bodies
}

func (o output) code() code {
	switch {
	case o.stops:
		return code{instructions: "(it does not compile)\n"}
	case o.ir != "":
		return code{instructions: o.ir}
	}
	c := code{standAlone(regression.Read(regression.Assembly, o.assembly).Code()), memoryOperands(o.machineIR)}
	if o.fellBack {
		c.instructions = "(GlobalISel fell back)\n" + c.instructions
	}
	return c
}

var (
	metadataNumber = regexp.MustCompile(`!\d+|<0x[0-9a-f]+>`)
	// LLVM 23 tells integers from floats in the type of an access, where earlier releases have only the size.
	typedScalar = regexp.MustCompile(`([( ])(?:i|b?f)(\d+[)>])`)
	opcode      = regexp.MustCompile(`\b[A-Za-z]\w*[A-Z]\w*\b`)
)

func memoryOperands(function string) string {
	var text strings.Builder
	for line := range strings.Lines(function) {
		if instruction, operands, found := strings.Cut(line, " :: "); found {
			operands = typedScalar.ReplaceAllString(operands, "${1}s$2")
			text.WriteString(opcode.FindString(instruction) + " :: " + metadataNumber.ReplaceAllString(operands, "!"))
		}
	}
	return standAlone(text.String())
}

var (
	definition = regexp.MustCompile(`(?m)^(?:attributes )?([#!]\d+) = (.*)`)
	reference  = regexp.MustCompile(`[#!]\d+\b`)
)

// readIR writes attribute groups and metadata out where they are used, since their numbers depend on
// the other functions.
func readIR(module, _ string) map[int]output {
	definitions := map[string]string{}
	for _, match := range definition.FindAllStringSubmatch(module, -1) {
		definitions[match[1]] = match[2]
	}
	byJob := map[int]output{}
	for _, function := range sections(module, "\ndefine ", "\n}\n") {
		text := regression.Read(regression.IR, "define "+function).Code()
		const depth = 3 // metadata may refer to itself
		for range depth {
			text = reference.ReplaceAllStringFunc(text, func(name string) string { return definitions[name] })
		}
		o := byJob[numberOf(function)]
		o.ir += standAlone(reference.ReplaceAllString(text, "!"))
		byJob[numberOf(function)] = o
	}
	return byJob
}
