{{/* Everything goes a bit at a time, so that no routine is compiled into a call to itself. */}}
{{range .Integers}}{{$t := .Type}}{{$mode := .Mode}}{{$result := $.Result .Bits}}{{$top := add .Bits -1}}
{{range variants $t "ashl:shl lshr:lshr ashr:ashr"}}
define {{$result}} @__{{.Name}}{{$mode}}3({{$t}} %a, i32 %count) nounwind {
entry:
  %steps = and i32 %count, {{$top}}
  br label %test
test:
  %value = phi {{$t}} [%a, %entry], [%shifted, %test]
  %left = phi i32 [%steps, %entry], [%fewer, %test]
  %shifted = {{.Op}} {{$t}} %value, 1
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %left, 0
  br i1 %done, label %return, label %test
return:
  ret {{$t}} %value
}
{{end}}

define {{$result}} @__mul{{$mode}}3({{$t}} %a, {{$t}} %b) nounwind {
entry:
  br label %step
step:
  %sum = phi {{$t}} [0, %entry], [%more, %step]
  %x = phi {{$t}} [%a, %entry], [%doubled, %step]
  %y = phi {{$t}} [%b, %entry], [%halved, %step]
  %odd = trunc {{$t}} %y to i1
  %term = select i1 %odd, {{$t}} %x, {{$t}} 0
  %more = add {{$t}} %sum, %term
  %doubled = shl {{$t}} %x, 1
  %halved = lshr {{$t}} %y, 1
  %done = icmp eq {{$t}} %halved, 0
  br i1 %done, label %return, label %step
return:
  ret {{$t}} %more
}

{{range variants $t "div:quotient mod:remainder"}}
define {{$result}} @__u{{.Name}}{{$mode}}3({{$t}} %a, {{$t}} %b) nounwind {
entry:
  br label %step
step:
  %bits = phi {{$t}} [%a, %entry], [%quotient, %step]
  %rest = phi {{$t}} [0, %entry], [%remainder, %step]
  %left = phi i32 [{{$top}}, %entry], [%fewer, %step]
  %next = lshr {{$t}} %bits, {{$top}}
  %room = shl {{$t}} %rest, 1
  %grown = or {{$t}} %room, %next
  %fits = icmp uge {{$t}} %grown, %b
  %taken = select i1 %fits, {{$t}} %b, {{$t}} 0
  %remainder = sub {{$t}} %grown, %taken
  %digit = zext i1 %fits to {{$t}}
  %shifted = shl {{$t}} %bits, 1
  %quotient = or {{$t}} %shifted, %digit
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %left, 0
  br i1 %done, label %return, label %step
return:
  ret {{$t}} %{{.Op}}
}

define signext {{$t}} @__{{.Name}}{{$mode}}3({{$t}} %a, {{$t}} %b) nounwind {
{{- range words "a b"}}
  %{{.}}.sign = ashr {{$t}} %{{.}}, {{$top}}
  %{{.}}.flipped = xor {{$t}} %{{.}}, %{{.}}.sign
  %{{.}}.size = sub {{$t}} %{{.}}.flipped, %{{.}}.sign
{{- end}}
  %size = call {{$t}} @__u{{.Name}}{{$mode}}3({{$t}} %a.size, {{$t}} %b.size)
  %sign = xor {{$t}} %a.sign, {{if eq .Name "div"}}%b.sign{{else}}0{{end}}
  %flipped = xor {{$t}} %size, %sign
  %signed = sub {{$t}} %flipped, %sign
  ret {{$t}} %signed
}
{{end}}

{{$bits := .Bits}}
{{range variants $t "clz:lshr ctz:shl popcount:lshr"}}
define {{$.Word}} @__{{.Name}}{{$mode}}2({{$t}} %a) nounwind {
entry:
  br label %step
step:
  %value = phi {{$t}} [%a, %entry], [%shifted, %step]
{{- if eq .Name "popcount"}}
  %count = phi {{$.Word}} [0, %entry], [%counted, %step]
  %odd = trunc {{$t}} %value to i1
  %change = zext i1 %odd to {{$.Word}}
  %counted = add {{$.Word}} %count, %change
{{- else}}
  %count = phi {{$.Word}} [{{$bits}}, %entry], [%counted, %step]
  %counted = sub {{$.Word}} %count, 1
{{- end}}
  %shifted = {{.Op}} {{$t}} %value, 1
  %done = icmp eq {{$t}} %value, 0
  br i1 %done, label %return, label %step
return:
  ret {{$.Word}} %count
}
{{end}}
{{end}}

{{if eq .Arch "arm"}}
@__aeabi_lmul = alias i64 (i64, i64), i64 (i64, i64)* @__muldi3
@__aeabi_idiv = alias i32 (i32, i32), i32 (i32, i32)* @__divsi3
@__aeabi_uidiv = alias i32 (i32, i32), i32 (i32, i32)* @__udivsi3
{{range variants "i64" "llsl:ashl llsr:lshr lasr:ashr"}}
@__aeabi_{{.Name}} = alias i64 (i64, i32), i64 (i64, i32)* @__{{.Op}}di3
{{end}}
{{range variants "i32" "idivmod:%ssi uidivmod:u%ssi"}}{{template "divmod" .}}{{end}}
{{range variants "i64" "ldivmod:%sdi uldivmod:u%sdi"}}{{template "divmod" .}}{{end}}
{{end}}

{{define "divmod"}}{{$t := .Type}}
define { {{$t}}, {{$t}} } @__aeabi_{{.Name}}({{$t}} %a, {{$t}} %b) nounwind {
  %quotient = call {{$t}} @__{{printf .Op "div"}}3({{$t}} %a, {{$t}} %b)
  %remainder = call {{$t}} @__{{printf .Op "mod"}}3({{$t}} %a, {{$t}} %b)
  %first = insertvalue { {{$t}}, {{$t}} } undef, {{$t}} %quotient, 0
  %both = insertvalue { {{$t}}, {{$t}} } %first, {{$t}} %remainder, 1
  ret { {{$t}}, {{$t}} } %both
}
{{end}}
