package ir

import (
	"fmt"
	"slices"
	"strings"
)

// An external function has a meaning if it has a stand-in: a body in IR, which the oracle runs and LLVM
// never sees. Each is written for the types of the call, which $R and $0, $1 and so on stand for;
// its parameters are %a0, %a1 and so on.

// externalCall is a call to a function that the module only declares.
type externalCall struct {
	name   string // of an intrinsic, without "llvm." and type suffixes
	result Type
	args   []*Value
	// metadata holds the strings that follow the arguments, as they are written.
	metadata []string
}

func (f *Func) isIntrinsic() bool { return f.External && strings.HasPrefix(f.Name, "llvm.") }

// standIn returns the function to call for a body, or nil if the types of the call do not suit it.
func (p *parser) standIn(symbol string, c externalCall, body string) *Func {
	replacements := []string{"$R", c.result.String()}
	var params []string
	for i, arg := range c.args {
		replacements = append(replacements, fmt.Sprintf("$%d", i), arg.Type.String())
		params = append(params, fmt.Sprintf("%s %%a%d", arg.Type, i))
	}
	body = strings.NewReplacer(replacements...).Replace(body)
	text := fmt.Sprintf("define %s @f(%s) {\n%s\n}", c.result, strings.Join(params, ", "), body)
	key := symbol + strings.Join(c.metadata, "") + text
	if f, isKnown := p.standIns[key]; isKnown {
		return f
	}
	file, err := Parse(symbol, []byte(text))
	if err != nil || len(file.Cases) == 0 {
		return nil
	}
	f := file.Cases[0].Func
	f.Name, f.Line, f.External, f.metadataArgs = symbol, 0, true, c.metadata
	for v := range f.Instrs() {
		v.Line = 0
	}
	p.standIns[key] = f
	return f
}

// libraryBodies are the stand-ins for the C library.
var libraryBodies = map[string]string{
	"memcmp": comparesBytes,
	"bcmp":   comparesBytes,
	"strlen": `
		entry:
			br label %loop
		loop:
			%i = phi $R [ 0, %entry ], [ %next, %loop ]
			%at = getelementptr i8, ptr %a0, $R %i
			%byte = load i8, ptr %at
			%next = add $R %i, 1
			%ends = icmp eq i8 %byte, 0
			br i1 %ends, label %exit, label %loop
		exit:
			ret $R %i`,
	"memset_pattern16": repeat("$2", "%a2", "1", `
		%k = and $2 %i, 15
		%from = getelementptr i8, ptr %a1, $2 %k
		%to = getelementptr i8, ptr %a0, $2 %i
		%byte = load i8, ptr %from
		store i8 %byte, ptr %to`),
	"memcpy":  "call void @llvm.memcpy.p0.p0.$2(ptr %a0, ptr %a1, $2 %a2, i1 false)\nret ptr %a0",
	"memmove": "call void @llvm.memmove.p0.p0.$2(ptr %a0, ptr %a1, $2 %a2, i1 false)\nret ptr %a0",
	"memset": `
		%byte = trunc $1 %a1 to i8
		call void @llvm.memset.p0.$2(ptr %a0, i8 %byte, $2 %a2, i1 false)
		ret ptr %a0`,
}

// comparesBytes reads all the bytes, as a library may. C fixes only the sign of the result,
// and LLVM folds a call either to the difference of two bytes or to -1 and 1.
const comparesBytes = `
	entry:
		br label %head
	head:
		%i = phi $2 [ 0, %entry ], [ %next, %loop ]
		%found = phi $R [ 0, %entry ], [ %first, %loop ]
		%more = icmp ult $2 %i, %a2
		br i1 %more, label %loop, label %done
	loop:
		%p = getelementptr i8, ptr %a0, $2 %i
		%q = getelementptr i8, ptr %a1, $2 %i
		%x = load i8, ptr %p
		%y = load i8, ptr %q
		%wideX = zext i8 %x to $R
		%wideY = zext i8 %y to $R
		%difference = sub $R %wideX, %wideY
		%same = icmp eq $R %found, 0
		%first = select i1 %same, $R %difference, $R %found
		%next = add $2 %i, 1
		br label %head
	done:
		%sign = call $R @llvm.scmp.$R.$R($R %found, $R 0)
		%either = freeze i1 poison
		%result = select i1 %either, $R %sign, $R %found
		ret $R %result`

// repeat returns a body that does step for each %i from 0 up to limit, and returns nothing.
func repeat(t, limit, stride, step string) string {
	return strings.NewReplacer("$T", t, "$LIMIT", limit, "$STRIDE", stride, "$STEP", step).Replace(`
		entry:
			br label %head
		head:
			%i = phi $T [ 0, %entry ], [ %next, %loop ]
			%more = icmp ult $T %i, $LIMIT
			br i1 %more, label %loop, label %exit
		loop:
			$STEP
			%next = add $T %i, $STRIDE
			br label %head
		exit:
			ret void`)
}

// mayHaveStandIn spares the parser the arguments of most other intrinsics, which may be of any kind.
func mayHaveStandIn(name string) bool {
	families := []string{"constrained.", "invariant.", "mem", "is.fpclass", "vector.", "vp.", "cttz.elts"}
	return slices.ContainsFunc(families, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// intrinsicBody returns the stand-in for an intrinsic, or "" if it has none.
func (c externalCall) intrinsicBody() string {
	if op, ok := strings.CutPrefix(c.name, "constrained."); ok {
		return c.constrainedBody(op)
	}
	switch c.name {
	case "invariant.start": // the oracle watches the bytes
		return "ret ptr null"
	case "invariant.end":
		return "ret void"
	case "memset.pattern":
		if len(c.args) == 4 && c.args[3].isZero() {
			return repeat("$2", "%a2", "1", "%to = getelementptr $1, ptr %a0, $2 %i\nstore $1 %a1, ptr %to, align 1")
		}
	case "memcpy.element.unordered.atomic", "memset.element.unordered.atomic":
		return c.elementwiseBody()
	case "is.fpclass":
		return c.classTestBody()
	}
	return c.vectorBody()
}

func (c externalCall) elementwiseBody() string {
	if len(c.args) != 4 || c.args[3].Op != OpConst || c.args[3].Int64() < 1 || c.args[3].Int64() > 16 {
		return ""
	}
	size := c.args[3].Int64()
	element := "%from = getelementptr i8, ptr %a1, $2 %i\n%element = load atomic $E, ptr %from unordered, align $SIZE"
	if c.args[1].Type == I8 {
		element = `
			%one = insertelement <$SIZE x i8> poison, i8 %a1, i32 0
			%all = shufflevector <$SIZE x i8> %one, <$SIZE x i8> poison, <$SIZE x i32> zeroinitializer
			%element = bitcast <$SIZE x i8> %all to $E`
	}
	body := repeat("$2", "%a2", "$SIZE", element+`
		%to = getelementptr i8, ptr %a0, $2 %i
		store atomic $E %element, ptr %to unordered, align $SIZE`)
	return strings.NewReplacer("$E", Int(8*int(size)).String(), "$SIZE", fmt.Sprint(size)).Replace(body)
}

// constrainedBody serves the default floating-point environment, in which these are the plain operations.
func (c externalCall) constrainedBody(op string) string {
	predicate := ""
	for _, text := range c.metadata {
		switch text = strings.Trim(text, `!"`); {
		case text == "round.tonearest" || text == "fpexcept.ignore":
		case strings.HasPrefix(op, "fcmp") && predicate == "" && !strings.Contains(text, "."):
			predicate = text
		default:
			return ""
		}
	}
	switch known := opcodes[op]; {
	case op == "fcmp" || op == "fcmps":
		return "%r = fcmp " + predicate + " $0 %a0, %a1\nret $R %r"
	case known.IsFloat():
		return "%r = " + op + " $0 %a0, %a1\nret $R %r"
	case known.IsCast():
		return "%r = " + op + " $0 %a0 to $R\nret $R %r"
	}
	return ""
}

// classTestBody tests the bits of a float against the range of each class.
func (c externalCall) classTestBody() string {
	if len(c.args) != 2 || !c.args[0].Type.IsFloat() || c.args[1].Op != OpConst {
		return ""
	}
	t := c.args[0].Type
	sign, normal := uint64(1)<<(t.LaneBits()-1), uint64(1)<<fractionBits[t.kind]
	infinity, quiet := sign-normal, sign-normal/2
	type span struct {
		class       string
		first, last uint64
	}
	magnitudes := []span{
		{"zero", 0, 0}, {"sub", 1, normal - 1}, {"norm", normal, infinity - 1}, {"inf", infinity, infinity},
		{"snan", infinity + 1, quiet - 1}, {"qnan", quiet, sign - 1},
	}
	integer := t.WithLane(Int(t.LaneBits()))
	constant := func(n uint64) string {
		if t.IsVector() {
			return fmt.Sprintf("splat (%s %d)", integer.Lane(), n)
		}
		return fmt.Sprint(n)
	}
	body := fmt.Sprintf("%%bits = bitcast $0 %%a0 to %s\n%%in0 = icmp ult %[1]s %%bits, zeroinitializer\n", integer)
	count := 0
	for _, m := range magnitudes {
		for i, prefix := range []string{"p", "n"} {
			if FPClass(c.args[1].Bits.Lo)&(fpClassWords[prefix+
				m.class]|fpClassWords[m.class]&fpClassWords["nan"]) == 0 {
				continue
			}
			count++
			body += fmt.Sprintf("%%from%d = sub %s %%bits, %s\n", count, integer, constant(m.first+uint64(i)*sign))
			body += fmt.Sprintf("%%is%d = icmp ule %s %%from%[1]d, %[3]s\n", count, integer, constant(m.last-m.first))
			body += fmt.Sprintf("%%in%d = or $R %%is%[1]d, %%in%d\n", count, count-1)
		}
	}
	return body + fmt.Sprintf("ret $R %%in%d", count)
}
