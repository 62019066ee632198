{{if eq .Arch "aarch64"}}
{{range $order := words "relax acq rel acq_rel"}}
{{range $bytes := ints 1 2 4 8 16}}{{$t := printf "i%d" (mul $bytes 8)}}{{$result := $.Result (mul $bytes 8)}}
define {{$result}} @__aarch64_cas{{$bytes}}_{{$order}}({{$t}} %expected, {{$t}} %v, {{$t}}* %p) nounwind { {{template "swap" $t}} }
{{range variants $t "swp:xchg ldadd:add ldclr:clear ldeor:xor ldset:or"}}
define {{$result}} @__aarch64_{{.Name}}{{$bytes}}_{{$order}}({{$t}} %v, {{$t}}* %p) nounwind { {{template "update" .}} }
{{end}}
{{end}}
{{end}}
{{end}}
