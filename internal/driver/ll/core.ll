{{/* The script comes in chunks, each led by its length. */}}
{{$w := .Word}}{{$widen := cast "zext" 32 .Layout.PtrBits}}
module asm ".section .arena,\22aw\22,%nobits"
module asm ".zero {{.ArenaSize}}"
module asm ".text"

@script = internal global [{{.MaxChunk}} x i8] zeroinitializer, align 16
@answers = internal global [{{.MaxChunk}} x i8] zeroinitializer, align 16
@script.end = internal global {{$w}} 0
@after.call = internal global {{$w}} 0

{{/* The handler never returns, so it asks for SA_NODEFER. x86-64 insists on SA_RESTORER too. */}}
{{$mips := eq .Arch "mips" "mips64"}}
{{if $mips}}
@action = internal global { i32, void ()*, [4 x i64] } { i32 u0x40000000, void ()* @faulted, [4 x i64] zeroinitializer }
{{else}}
@action = internal global { void ()*, {{$w}}, [4 x i64] } { void ()* @faulted, {{$w}} u0x4{{if eq .Arch "x86_64"}}4{{else}}0{{end}}000000, [4 x i64] zeroinitializer }
{{end}}

declare void @memfuzz.mark({{$w}})

define internal {{$w}} @system({{$w}} %number, {{$w}} %a, {{$w}} %b, {{$w}} %c, {{$w}} %d) nounwind {
  %result = call {{$w}} asm sideeffect "{{.System.Asm}}", "{{.System.Constraints}},~{memory}"({{$w}} %number, {{$w}} %a, {{$w}} %b, {{$w}} %c, {{$w}} %d)
  ret {{$w}} %result
}

define internal void @exit({{$w}} %status) nounwind {
  call {{$w}} @system({{$w}} {{.System.Exit}}, {{$w}} %status, {{$w}} 0, {{$w}} 0, {{$w}} 0)
  unreachable
}

define void @memfuzz.lacking() nounwind {
  call void @exit({{$w}} {{.LackingStatus}})
  unreachable
}

; Reads or writes size bytes. The end of the script ends the program.
define internal void @transfer({{$w}} %number, {{$w}} %file, {{$w}} %start, {{$w}} %size) nounwind {
entry:
  br label %test
test:
  %done = phi {{$w}} [0, %entry], [%next, %more]
  %left = sub {{$w}} %size, %done
  %all = icmp eq {{$w}} %left, 0
  br i1 %all, label %return, label %more
more:
  %at = add {{$w}} %start, %done
  %moved = call {{$w}} @system({{$w}} %number, {{$w}} %file, {{$w}} %at, {{$w}} %left, {{$w}} 0)
  %next = add {{$w}} %done, %moved
  %some = icmp sgt {{$w}} %moved, 0
  br i1 %some, label %test, label %end
end:
  call void @exit({{$w}} 0)
  unreachable
return:
  ret void
}

{{range $bytes := ints 1 4 8}}{{$t := printf "i%d" (mul $bytes 8)}}
define internal void @copy.{{$t}}({{$w}} %to, {{$w}} %from, {{$w}} %size) nounwind {
entry:
  br label %test
test:
  %i = phi {{$w}} [0, %entry], [%next, %move]
  %more = icmp ult {{$w}} %i, %size
  br i1 %more, label %move, label %return
move:
  %from.i = add {{$w}} %from, %i
  %to.i = add {{$w}} %to, %i
  %source = inttoptr {{$w}} %from.i to {{$t}}*
  %destination = inttoptr {{$w}} %to.i to {{$t}}*
  %value = load volatile {{$t}}, {{$t}}* %source, align {{$bytes}}
  store volatile {{$t}} %value, {{$t}}* %destination, align {{$bytes}}
  %next = add {{$w}} %i, {{$bytes}}
  br label %test
return:
  ret void
}
{{end}}

define internal void @copy({{$w}} %to, {{$w}} %from, {{$w}} %size) nounwind {
  %both = or {{$w}} %to, %from
  %all = or {{$w}} %both, %size
  %low = and {{$w}} %all, 7
  %aligned = icmp eq {{$w}} %low, 0
  br i1 %aligned, label %words, label %bytes
words:
  call void @copy.{{$w}}({{$w}} %to, {{$w}} %from, {{$w}} %size)
  ret void
bytes:
  call void @copy.i8({{$w}} %to, {{$w}} %from, {{$w}} %size)
  ret void
}

define internal {{$w}} @field({{$w}} %base, {{$w}} %offset) nounwind {
  %address = add {{$w}} %base, %offset
  %pointer = inttoptr {{$w}} %address to i32*
  %value = load volatile i32, i32* %pointer, align 4
  %word = {{$widen}} i32 %value to {{$w}}
  ret {{$w}} %word
}

; Obeys the commands from start to end.
define internal void @obey({{$w}} %start, {{$w}} %end, {{$w}} %answers) nounwind {
entry:
  br label %test
test:
  %at = phi {{$w}} [%start, %entry], [%past.data, %put], [%past, %get], [%past, %call], [%past, %mark], [%past, %reply]
  %out = phi {{$w}} [%answers, %entry], [%out, %put], [%past.answer, %get], [%out, %call], [%out, %mark], [%answers, %reply]
  %more = icmp ult {{$w}} %at, %end
  br i1 %more, label %decode, label %return
decode:
  %command = call {{$w}} @field({{$w}} %at, {{$w}} 0)
  %a = call {{$w}} @field({{$w}} %at, {{$w}} 4)
  %b = call {{$w}} @field({{$w}} %at, {{$w}} 8)
  %past = add {{$w}} %at, 16
  %b.7 = add {{$w}} %b, 7
  %padded = and {{$w}} %b.7, -8
  switch {{$w}} %command, label %mark [{{$w}} {{.Put}}, label %put  {{$w}} {{.Get}}, label %get  {{$w}} {{.Call}}, label %call  {{$w}} {{.Reply}}, label %reply]
put:
  call void @copy({{$w}} %a, {{$w}} %past, {{$w}} %b)
  %past.data = add {{$w}} %past, %padded
  br label %test
get:
  call void @copy({{$w}} %out, {{$w}} %a, {{$w}} %b)
  %past.answer = add {{$w}} %out, %padded
  br label %test
call:
  store volatile {{$w}} %past, {{$w}}* @after.call
  %caller = inttoptr {{$w}} %a to void ({{$w}}, i64*)*
  call void %caller({{$w}} %b, i64* inttoptr ({{$w}} {{add .Mailbox 8}} to i64*))
  br label %test
mark:
  call void @memfuzz.mark({{$w}} %a)
  br label %test
reply:
  %answer.size = sub {{$w}} %out, %answers
  call void @transfer({{$w}} {{.System.Write}}, {{$w}} 1, {{$w}} %answers, {{$w}} %answer.size)
  br label %test
return:
  ret void
}

; Obeys the script from start on.
define internal void @serve({{$w}} %start) nounwind {
entry:
  %script = ptrtoint [{{.MaxChunk}} x i8]* @script to {{$w}}
  %answers = ptrtoint [{{.MaxChunk}} x i8]* @answers to {{$w}}
  br label %chunk
chunk:
  %from = phi {{$w}} [%start, %entry], [%script, %chunk]
  %end = load volatile {{$w}}, {{$w}}* @script.end
  call void @obey({{$w}} %from, {{$w}} %end, {{$w}} %answers)
  call void @transfer({{$w}} {{.System.Read}}, {{$w}} 0, {{$w}} %script, {{$w}} 4)
  %size = call {{$w}} @field({{$w}} %script, {{$w}} 0)
  call void @transfer({{$w}} {{.System.Read}}, {{$w}} 0, {{$w}} %script, {{$w}} %size)
  %next.end = add {{$w}} %script, %size
  store volatile {{$w}} %next.end, {{$w}}* @script.end
  br label %chunk
}

; Notes a segmentation fault, and goes on as if the call had returned: starting an emulator
; again would cost as much as compiling ten functions. Any other signal ends the program.
define internal void @faulted() nounwind "stackrealign" {
  store volatile i64 1, i64* inttoptr ({{$w}} {{.Mailbox}} to i64*)
  %next = load volatile {{$w}}, {{$w}}* @after.call
  call void @serve({{$w}} %next)
  unreachable
}

define void @_start() nounwind "stackrealign" {
{{- range .Guards}}
  call {{$w}} @system({{$w}} {{$.System.Protect}}, {{$w}} {{.Start}}, {{$w}} {{.Size}}, {{$w}} 0, {{$w}} 0)
{{- end}}
  %action = ptrtoint { {{if $mips}}i32, void ()*{{else}}void ()*, {{$w}}{{end}}, [4 x i64] }* @action to {{$w}}
  call {{$w}} @system({{$w}} {{.System.SigAction}}, {{$w}} 11, {{$w}} %action, {{$w}} 0, {{$w}} {{if $mips}}16{{else}}8{{end}})
  call void @serve({{$w}} 0)
  unreachable
}
