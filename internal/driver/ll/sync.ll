{{range $bytes := ints 1 2 4 8 16}}{{$t := printf "i%d" (mul $bytes 8)}}{{$result := $.Result (mul $bytes 8)}}
define {{$result}} @__sync_val_compare_and_swap_{{$bytes}}({{$t}}* %p, {{$t}} %expected, {{$t}} %v) nounwind { {{template "swap" $t}} }
{{range variants $t "lock_test_and_set:xchg"}}
define {{$result}} @__sync_{{.Name}}_{{$bytes}}({{$t}}* %p, {{$t}} %v) nounwind { {{template "update" .}} }
{{end}}
{{range variants $t "add:add sub:sub and:and or:or xor:xor nand:nand max:sgt min:slt umax:ugt umin:ult"}}
define {{$result}} @__sync_fetch_and_{{.Name}}_{{$bytes}}({{$t}}* %p, {{$t}} %v) nounwind { {{template "update" .}} }
{{end}}
{{end}}

define void @__sync_synchronize() nounwind {
  ret void
}
