{{/* Bodies for atomic routines. There is one thread, so plain accesses will do. */}}
{{define "update"}}{{$t := .Type}}
  %old = load {{$t}}, {{$t}}* %p
{{- if eq .Op "xchg"}}
  %new = or {{$t}} %v, 0
{{- else if eq .Op "nand"}}
  %both = and {{$t}} %old, %v
  %new = xor {{$t}} %both, -1
{{- else if eq .Op "clear"}}
  %keep = xor {{$t}} %v, -1
  %new = and {{$t}} %old, %keep
{{- else if eq .Op "sgt" "slt" "ugt" "ult"}}
  %keep = icmp {{.Op}} {{$t}} %old, %v
  %new = select i1 %keep, {{$t}} %old, {{$t}} %v
{{- else}}
  %new = {{.Op}} {{$t}} %old, %v
{{- end}}
  store {{$t}} %new, {{$t}}* %p
  ret {{$t}} %old
{{end}}

{{define "swap"}}
  %old = load {{.}}, {{.}}* %p
  %equal = icmp eq {{.}} %old, %expected
  br i1 %equal, label %write, label %return
write:
  store {{.}} %v, {{.}}* %p
  br label %return
return:
  ret {{.}} %old
{{end}}
