{{/* The part of the core that gives stack protectors their guard, on the targets that keep it beside the thread pointer. */}}
{{$w := .Word}}
@thread = internal global [8 x i64] [{{range ints 1 2 3 4 5 6 7}}i64 u0x5ca1ab1e0ddba1{{.}}0, {{end}}i64 0], align 16
{{if eq .Arch "i386"}}
@descriptor = internal global { i32, [8 x i64]*, i32, i32 } { i32 -1, [8 x i64]* @thread, i32 u0xfffff, i32 u0x51 }
{{end}}
define internal void @set.thread.pointer() nounwind {
  %thread = ptrtoint [8 x i64]* @thread to {{$w}}
{{- if eq .Arch "x86_64"}}
  call i64 {{.System.Callee 158}}(i64 u0x1002, i64 %thread, i64 0, i64 0) ; arch_prctl(ARCH_SET_FS)
{{- else if eq .Arch "i386"}}
  %descriptor = ptrtoint { i32, [8 x i64]*, i32, i32 }* @descriptor to i32
  call i32 {{.System.Callee 243}}(i32 %descriptor, i32 0, i32 0, i32 0) ; set_thread_area
  %entry = call i32 @field(i32 %descriptor, i32 0)
  %index = shl i32 %entry, 3
  %selector = or i32 %index, 3
  call void asm sideeffect "movl $0, %gs", "r"(i32 %selector)
{{- else if eq .Arch "ppc64" "ppc"}}
  %biased = add {{$w}} %thread, u0x7010
  call void asm sideeffect "mr {{if eq .Arch "ppc"}}2{{else}}13{{end}}, $0", "r"({{$w}} %biased)
{{- else if eq .Arch "s390x"}}
  call void asm sideeffect "sar %a0, $0\0Asar %a1, $1", "r,r"(i64 0, i64 %thread)
{{- end}}
  ret void
}
