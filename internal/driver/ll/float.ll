{{/* Floating point in integers. Every format is widened to the bits of a double, worked on
there, and narrowed; a double has enough digits that rounding twice does no harm. */}}
declare i64 @llvm.ctlz.i64(i64, i1)
declare i128 @__multi3(i128, i128)
declare i128 @__udivti3(i128, i128)
declare i128 @__umodti3(i128, i128)
declare i128 @__ashlti3(i128, i32)

{{/* Takes apart the double of that name: it is worth digits × 2^scale. */}}
{{define "unpack"}}
  %{{.}}.negative = icmp slt i64 %{{.}}, 0
  %{{.}}.size = and i64 %{{.}}, u0x7FFFFFFFFFFFFFFF
  %{{.}}.nan = icmp ugt i64 %{{.}}.size, u0x7FF0000000000000
  %{{.}}.special = icmp uge i64 %{{.}}.size, u0x7FF0000000000000
  %{{.}}.zero = icmp eq i64 %{{.}}.size, 0
  %{{.}}.field = lshr i64 %{{.}}.size, 52
  %{{.}}.normal = icmp ne i64 %{{.}}.field, 0
  %{{.}}.biased = select i1 %{{.}}.normal, i64 %{{.}}.field, i64 1
  %{{.}}.scale = sub i64 %{{.}}.biased, 1075
  %{{.}}.fraction = and i64 %{{.}}, u0xFFFFFFFFFFFFF
  %{{.}}.lead = select i1 %{{.}}.normal, i64 u0x10000000000000, i64 0
  %{{.}}.digits = or i64 %{{.}}.fraction, %{{.}}.lead
  %{{.}}.wide = zext i64 %{{.}}.digits to i128
{{end}}

{{range .Formats}}{{$extra := add 52 (mul .Fraction -1)}}
; Rounds digits × 2^scale. The lowest digit stands for all that were dropped before.
define internal i64 @pack.{{.Mode}}(i1 %negative, i64 %first.scale, i128 %first.digits) nounwind {
entry:
  %sign = select i1 %negative, i64 {{.Sign}}, i64 0
  br label %fit
fit:
  %wide = phi i128 [%first.digits, %entry], [%sticky, %fit]
  %scale = phi i64 [%first.scale, %entry], [%raised, %fit]
  %halved = lshr i128 %wide, 1
  %dropped = and i128 %wide, 1
  %sticky = or i128 %halved, %dropped
  %raised = add i64 %scale, 1
  %fits = icmp ult i128 %wide, u0x8000000000000000
  br i1 %fits, label %measure, label %fit
measure:
  %digits = trunc i128 %wide to i64
  %zeros = call i64 @llvm.ctlz.i64(i64 %digits, i1 false)
  %top = sub i64 %scale, %zeros
  %field = add i64 %top, {{add 63 .Bias}}
  %normal = icmp sgt i64 %field, 0
  %biased = select i1 %normal, i64 %field, i64 1
  %below = sub i64 %biased, %field
  %excess = add i64 %below, {{add 10 $extra}}
  %tiny = icmp sgt i64 %excess, 63
  %none = icmp eq i64 %digits, 0
  %vanishes = or i1 %tiny, %none
  br i1 %vanishes, label %zero, label %round
zero:
  ret i64 %sign
round:
  %lift = sub i64 %zeros, 1
  %lifted = shl i64 %digits, %lift
  %kept = lshr i64 %lifted, %excess
  %back = shl i64 %kept, %excess
  %rest = sub i64 %lifted, %back
  %unit = shl i64 1, %excess
  %half = lshr i64 %unit, 1
  %odd = and i64 %kept, 1
  %leaning = add i64 %rest, %odd
  %up = icmp ugt i64 %leaning, %half
  %carry = zext i1 %up to i64
  %rounded = add i64 %kept, %carry
  %exponent = sub i64 %biased, 1
  %placed = shl i64 %exponent, {{.Fraction}}
  %finite = add i64 %placed, %rounded
  %huge = icmp sgt i64 %field, {{mul 2 .Bias}}
  %size = select i1 %huge, i64 {{.Infinity}}, i64 %finite
  %bits = or i64 %size, %sign
  ret i64 %bits
}

define internal i64 @narrow.{{.Mode}}(i64 %a) nounwind { {{template "unpack" "a"}}
  br i1 %a.special, label %special, label %finite
finite:
  %packed = call i64 @pack.{{.Mode}}(i1 %a.negative, i64 %a.scale, i128 %a.wide)
  ret i64 %packed
special:
  %payload = lshr i64 %a.fraction, {{$extra}}
  %empty = icmp eq i64 %payload, 0
  %lost = and i1 %empty, %a.nan
  %fraction = select i1 %lost, i64 {{.Quiet}}, i64 %payload
  %sign = select i1 %a.negative, i64 {{.Sign}}, i64 0
  %size = or i64 %fraction, {{.Infinity}}
  %bits = or i64 %size, %sign
  ret i64 %bits
}

define internal i64 @widen.{{.Mode}}(i64 %a) nounwind {
  %negative = icmp uge i64 %a, {{.Sign}}
  %placed = and i64 %a, {{.Infinity}}
  %field = lshr i64 %placed, {{.Fraction}}
  %fraction = urem i64 %a, {{mul 2 .Quiet}}
  %all.set = icmp eq i64 %placed, {{.Infinity}}
  br i1 %all.set, label %special, label %finite
finite:
  %normal = icmp ne i64 %field, 0
  %biased = select i1 %normal, i64 %field, i64 1
  %scale = sub i64 %biased, {{add .Bias .Fraction}}
  %lead = select i1 %normal, i64 {{mul 2 .Quiet}}, i64 0
  %digits = or i64 %fraction, %lead
  %wide = zext i64 %digits to i128
  %packed = call i64 @pack.df(i1 %negative, i64 %scale, i128 %wide)
  ret i64 %packed
special:
  %payload = shl i64 %fraction, {{$extra}}
  %head = select i1 %negative, i64 u0xFFF0000000000000, i64 u0x7FF0000000000000
  %bits = or i64 %head, %payload
  ret i64 %bits
}
{{end}}

{{/* Ends an operation one of whose operands is infinite or NaN, or that divides by zero. */}}
{{define "special"}}
  %either.nan = or i1 %a.nan, %b.nan
  %no.number = or i1 %either.nan, %invalid
  %answer = select i1 %no.number, i64 u0x7FF8000000000000, i64 %limit
  ret i64 %answer
{{end}}

define internal i64 @add(i64 %x, i64 %y) nounwind {
  %x.size = shl i64 %x, 1
  %y.size = shl i64 %y, 1
  %in.order = icmp uge i64 %x.size, %y.size
  %a = select i1 %in.order, i64 %x, i64 %y
  %b = select i1 %in.order, i64 %y, i64 %x
  {{template "unpack" "a"}}{{template "unpack" "b"}}
  %opposed = xor i1 %a.negative, %b.negative
  br i1 %a.special, label %special, label %finite
finite:
  %gap = sub i64 %a.scale, %b.scale
  %far = icmp ugt i64 %gap, 63
  %distance = select i1 %far, i64 63, i64 %gap
  %large = shl i64 %a.digits, 10
  %b.lifted = shl i64 %b.digits, 10
  %b.kept = lshr i64 %b.lifted, %distance
  %b.back = shl i64 %b.kept, %distance
  %inexact = icmp ne i64 %b.back, %b.lifted
  %sticky = zext i1 %inexact to i64
  %small = or i64 %b.kept, %sticky
  %minus = sub i64 0, %small
  %term = select i1 %opposed, i64 %minus, i64 %small
  %sum = add i64 %large, %term
  %cancelled = icmp eq i64 %sum, 0
  %both.negative = and i1 %a.negative, %b.negative
  %negative = select i1 %cancelled, i1 %both.negative, i1 %a.negative
  %scale = sub i64 %a.scale, 10
  %wide = zext i64 %sum to i128
  %packed = call i64 @pack.df(i1 %negative, i64 %scale, i128 %wide)
  ret i64 %packed
special:
  %invalid = and i1 %b.special, %opposed
  %limit = or i64 %a, 0
  {{template "special"}}
}

define internal i64 @sub(i64 %a, i64 %b) nounwind {
  %minus = xor i64 %b, u0x8000000000000000
  %sum = call i64 @add(i64 %a, i64 %minus)
  ret i64 %sum
}

define internal i64 @mul(i64 %a, i64 %b) nounwind { {{template "unpack" "a"}}{{template "unpack" "b"}}
  %negative = xor i1 %a.negative, %b.negative
  %either.special = or i1 %a.special, %b.special
  br i1 %either.special, label %special, label %finite
finite:
  %product = call i128 @__multi3(i128 %a.wide, i128 %b.wide)
  %scale = add i64 %a.scale, %b.scale
  %packed = call i64 @pack.df(i1 %negative, i64 %scale, i128 %product)
  ret i64 %packed
special:
  %invalid = or i1 %a.zero, %b.zero
  %limit = select i1 %negative, i64 u0xFFF0000000000000, i64 u0x7FF0000000000000
  {{template "special"}}
}

define internal i64 @div(i64 %a, i64 %b) nounwind { {{template "unpack" "a"}}{{template "unpack" "b"}}
  %negative = xor i1 %a.negative, %b.negative
  %either.special = or i1 %a.special, %b.special
  %unusual = or i1 %either.special, %b.zero
  br i1 %unusual, label %special, label %finite
finite:
  %zeros = call i64 @llvm.ctlz.i64(i64 %a.digits, i1 false)
  %lift = add i64 %zeros, 63
  %count = trunc i64 %lift to i32
  %dividend = call i128 @__ashlti3(i128 %a.wide, i32 %count)
  %quotient = call i128 @__udivti3(i128 %dividend, i128 %b.wide)
  %remainder = call i128 @__umodti3(i128 %dividend, i128 %b.wide)
  %inexact = icmp ne i128 %remainder, 0
  %sticky = zext i1 %inexact to i128
  %digits = or i128 %quotient, %sticky
  %gap = sub i64 %a.scale, %b.scale
  %scale = sub i64 %gap, %lift
  %packed = call i64 @pack.df(i1 %negative, i64 %scale, i128 %digits)
  ret i64 %packed
special:
  %invalid = icmp eq i64 %a.size, %b.size
  %size = select i1 %b.special, i64 0, i64 u0x7FF0000000000000
  %sign = select i1 %negative, i64 u0x8000000000000000, i64 0
  %limit = or i64 %size, %sign
  {{template "special"}}
}

; Gives -1, 0 or 1, and unordered if either is NaN.
define internal i32 @compare(i64 %a, i64 %b, i32 %unordered) nounwind {
{{- range words "a b"}}{{template "unpack" .}}
  %{{.}}.minus = sub i64 0, %{{.}}.size
  %{{.}}.rank = select i1 %{{.}}.negative, i64 %{{.}}.minus, i64 %{{.}}.size
{{- end}}
  %less = icmp slt i64 %a.rank, %b.rank
  %differ = icmp ne i64 %a.rank, %b.rank
  %above = zext i1 %differ to i32
  %order = select i1 %less, i32 -1, i32 %above
  %either.nan = or i1 %a.nan, %b.nan
  %answer = select i1 %either.nan, i32 %unordered, i32 %order
  ret i32 %answer
}

{{range variants "" "fmax:sgt fmin:slt"}}
define internal i64 @{{.Name}}.bits(i64 %a, i64 %b) nounwind { {{template "unpack" "a"}}{{template "unpack" "b"}}
  %order = call i32 @compare(i64 %a, i64 %b, i32 0)
  %wins = icmp {{.Op}} i32 %order, 0
  %first = or i1 %wins, %b.nan
  %answer = select i1 %first, i64 %a, i64 %b
  ret i64 %answer
}
{{end}}

define internal i128 @truncate(i64 %a) nounwind { {{template "unpack" "a"}}
  %whole = icmp sge i64 %a.scale, 0
  %down = sub i64 0, %a.scale
  %far = icmp sgt i64 %down, 63
  %bounded = select i1 %far, i64 63, i64 %down
  %right = select i1 %whole, i64 0, i64 %bounded
  %left = select i1 %whole, i64 %a.scale, i64 0
  %kept = lshr i64 %a.digits, %right
  %wide = zext i64 %kept to i128
  %count = trunc i64 %left to i32
  %size = call i128 @__ashlti3(i128 %wide, i32 %count)
  %minus = sub i128 0, %size
  %answer = select i1 %a.negative, i128 %minus, i128 %size
  ret i128 %answer
}

{{/* The routines that llc calls. "widen" turns a parameter into a double; "return" gives back %packed. */}}
{{define "widen"}}
  %{{.Name}}.raw = bitcast {{.Type}} %{{.Name}} to i{{.Bits}}
  %{{.Name}}.bits = {{cast "zext" .Bits 64}} i{{.Bits}} %{{.Name}}.raw to i64
  %{{.Name}}.double = call i64 @widen.{{.Mode}}(i64 %{{.Name}}.bits)
{{end}}
{{define "return"}}
  %raw = {{cast "zext" 64 .Bits}} i64 %packed to i{{.Bits}}
  %result = bitcast i{{.Bits}} %raw to {{.Type}}
  ret {{.Type}} %result
{{end}}

{{range .FloatRoutines}}{{$from := .From}}{{$to := .To}}
{{if eq .Kind "binary"}}
define {{$to.Type}} @{{.Name}}({{$from.Type}} %a, {{$from.Type}} %b) nounwind {
  {{template "widen" $from.Named "a"}}{{template "widen" $from.Named "b"}}
  %exact = call i64 @{{.Op}}(i64 %a.double, i64 %b.double)
  %packed = call i64 @narrow.{{$to.Mode}}(i64 %exact)
  {{template "return" $to}}
}
{{else if eq .Kind "order"}}
define {{$.Word}} @{{.Name}}({{$from.Type}} %a, {{$from.Type}} %b) nounwind {
  {{template "widen" $from.Named "a"}}{{template "widen" $from.Named "b"}}
  %order = call i32 @compare(i64 %a.double, i64 %b.double, i32 {{.Op}})
  %result = {{cast "sext" 32 $.Layout.PtrBits}} i32 %order to {{$.Word}}
  ret {{$.Word}} %result
}
{{else if eq .Kind "test"}}
define {{$.Word}} @{{.Name}}({{$from.Type}} %a, {{$from.Type}} %b) nounwind {
  {{template "widen" $from.Named "a"}}{{template "widen" $from.Named "b"}}
  %order = call i32 @compare(i64 %a.double, i64 %b.double, i32 2)
  %outcome = add i32 %order, 1
  %accepted = lshr i32 {{.Op}}, %outcome
  %holds = trunc i32 %accepted to i1
  %result = zext i1 %holds to {{$.Word}}
  ret {{$.Word}} %result
}
{{else if eq .Kind "convert"}}
define {{if eq $to.Type "i16"}}zeroext {{end}}{{$to.Type}} @{{.Name}}({{$from.Type}} %a) nounwind {
  {{template "widen" $from.Named "a"}}
  %packed = call i64 @narrow.{{$to.Mode}}(i64 %a.double)
  {{template "return" $to}}
}
{{else if eq .Kind "fix"}}
define {{if eq .Op "sext"}}signext {{$to.Type}}{{else}}{{$.Result $to.Bits}}{{end}} @{{.Name}}({{$from.Type}} %a) nounwind {
  {{template "widen" $from.Named "a"}}
  %whole = call i128 @truncate(i64 %a.double)
  %result = {{cast "" 128 $to.Bits}} i128 %whole to {{$to.Type}}
  ret {{$to.Type}} %result
}
{{else}}
define {{$to.Type}} @{{.Name}}({{$from.Type}} %a) nounwind {
  %wide = {{cast .Op $from.Bits 128}} {{$from.Type}} %a to i128
  %negative = icmp {{if eq .Op "sext"}}slt{{else}}ult{{end}} i128 %wide, 0
  %minus = sub i128 0, %wide
  %size = select i1 %negative, i128 %minus, i128 %wide
  %packed = call i64 @pack.{{$to.Mode}}(i1 %negative, i64 0, i128 %size)
  {{template "return" $to}}
}
{{end}}
{{end}}
