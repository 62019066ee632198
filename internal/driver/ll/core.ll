{{/* The script comes in chunks, each led by its length. */}}
{{$w := .Word}}{{$widen := cast "zext" 32 .Layout.PtrBits}}
module asm ".section .arena,\22aw\22,%nobits"
module asm ".zero {{.ArenaSize}}"
module asm ".text"

@script = internal global [{{.MaxChunk}} x i8] zeroinitializer, align 16
@answers = internal global [{{.MaxChunk}} x i8] zeroinitializer, align 16
@script.end = internal global {{$w}} 0
; The command that follows the call in progress; 0 between calls.
@after.call = internal global {{$w}} 0
@first.stack = internal global i8* null
@stack.padding = internal global i8* null

{{/* The handler has a stack of its own, since the code under test may have wrecked the stack pointer. */}}
{{$handler := "void (i32, i8*, i8*)*"}}{{$room := 262144}}
@handler.stack = internal global [{{$room}} x i8] zeroinitializer, align 16
{{$stack := printf "{ [%d x i8]*, %s, %[2]s }" $room $w}}
@alternate = internal global {{$stack}} { [{{$room}} x i8]* @handler.stack,
  {{- if .IsMIPS}} {{$w}} {{$room}}, {{$w}} 0{{else}} {{$w}} 0, {{$w}} {{$room}}{{end}} }

{{/* It asks for SA_SIGINFO, SA_ONSTACK and, as it never returns, SA_NODEFER. x86-64 insists on SA_RESTORER too. */}}
{{$action := printf "{ %s, %s, [4 x i64] }" $handler $w}}
{{if .IsMIPS}}{{$action = printf "{ i32, %s, [4 x i64] }" $handler}}
@action = internal global {{$action}} { i32 u0x48000008, {{$handler}} @signalled, [4 x i64] zeroinitializer }
{{else}}
@action = internal global {{$action}} { {{$handler}} @signalled,
  {{$w}} u0x4{{if eq .Arch "x86_64"}}c{{else}}8{{end}}000004, [4 x i64] zeroinitializer }
{{end}}

declare i8* @llvm.stacksave()
declare void @llvm.stackrestore(i8*)
declare void @memfuzz.mark({{$w}})

{{with .System}}{{range ints .Read .Write .Exit .Protect .SigAction .SigAltStack}}
define internal {{$w}} @system.{{.}}({{$w}} %a, {{$w}} %b, {{$w}} %c, {{$w}} %d) nounwind {
  %result = call {{$w}} {{$.System.Callee .}}({{$w}} %a, {{$w}} %b, {{$w}} %c, {{$w}} %d)
  ret {{$w}} %result
}
{{end}}{{end}}

define internal void @exit({{$w}} %status) nounwind {
  call {{$w}} @system.{{.System.Exit}}({{$w}} %status, {{$w}} 0, {{$w}} 0, {{$w}} 0)
  unreachable
}

define void @memfuzz.lacking() nounwind {
  call void @resume(i64 {{.LackingEvent}}, i64 0, i64 0)
  unreachable
}

define void @memfuzz.abort() nounwind {
  call void @resume(i64 {{.AbortEvent}}, i64 0, i64 0)
  unreachable
}

; Reads or writes size bytes. The end of the script ends the program.
{{range ints .System.Read .System.Write}}
define internal void @transfer.{{.}}({{$w}} %file, {{$w}} %start, {{$w}} %size) nounwind {
entry:
  br label %test
test:
  %done = phi {{$w}} [0, %entry], [%next, %more]
  %left = sub {{$w}} %size, %done
  %all = icmp eq {{$w}} %left, 0
  br i1 %all, label %return, label %more
more:
  %at = add {{$w}} %start, %done
  %moved = call {{$w}} @system.{{.}}({{$w}} %file, {{$w}} %at, {{$w}} %left, {{$w}} 0)
  %next = add {{$w}} %done, %moved
  %some = icmp sgt {{$w}} %moved, 0
  br i1 %some, label %test, label %end
end:
  call void @exit({{$w}} 0)
  unreachable
return:
  ret void
}
{{end}}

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

; Calls a function through its caller, with the stack pointer at an offset from a multiple of {{.StackPeriod}}.
define internal void @enter({{$w}} %caller.address, {{$w}} %function, {{$w}} %offset) nounwind noinline {
  %stack = call i8* @llvm.stacksave()
  %top = ptrtoint i8* %stack to {{$w}}
  %distance = sub {{$w}} %top, %offset
  %size = and {{$w}} %distance, {{add .StackPeriod -1}}
  %padding = alloca i8, {{$w}} %size, align 1
  store volatile i8* %padding, i8** @stack.padding
  %caller = inttoptr {{$w}} %caller.address to void ({{$w}}, i64*)*
  call void @call.watched(void ({{$w}}, i64*)* %caller, {{$w}} %function)
  ret void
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
  %stack.offset = call {{$w}} @field({{$w}} %at, {{$w}} 12)
  call void @enter({{$w}} %a, {{$w}} %b, {{$w}} %stack.offset)
  br label %test
mark:
  call void @memfuzz.mark({{$w}} %a)
  br label %test
reply:
  %answer.size = sub {{$w}} %out, %answers
  call void @transfer.{{.System.Write}}({{$w}} 1, {{$w}} %answers, {{$w}} %answer.size)
  store volatile {{$w}} 0, {{$w}}* @after.call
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
  call void @transfer.{{.System.Read}}({{$w}} 0, {{$w}} %script, {{$w}} 4)
  %size = call {{$w}} @field({{$w}} %script, {{$w}} 0)
  call void @transfer.{{.System.Read}}({{$w}} 0, {{$w}} %script, {{$w}} %size)
  %next.end = add {{$w}} %script, %size
  store volatile {{$w}} %next.end, {{$w}}* @script.end
  br label %chunk
}

; Notes why a call has stopped, and goes on as if it had returned: starting an
; emulator again would cost as much as compiling ten functions.
define internal void @resume(i64 %event, i64 %address, i64 %pc) nounwind noinline {
  %next = load volatile {{$w}}, {{$w}}* @after.call
  %between.calls = icmp eq {{$w}} %next, 0
  br i1 %between.calls, label %broken, label %note
broken:
  call void @exit({{$w}} {{.BrokenStatus}})
  unreachable
note:
  %interrupted = icmp eq i64 %event, {{.Interrupt}}
  br i1 %interrupted, label %give.up, label %go.on
give.up:
  call void @exit({{$w}} {{.InterruptedStatus}})
  unreachable
go.on:
  store volatile i64 %event, i64* inttoptr ({{$w}} {{.Mailbox}} to i64*)
  store volatile i64 %address, i64* inttoptr ({{$w}} {{add .Mailbox 8}} to i64*)
  store volatile i64 %pc, i64* inttoptr ({{$w}} {{add .Mailbox 16}} to i64*)
  %stack = load volatile i8*, i8** @first.stack
  call void @llvm.stackrestore(i8* %stack)
  %from = load volatile {{$w}}, {{$w}}* @after.call
  store volatile {{$w}} 0, {{$w}}* @after.call
  call void @serve({{$w}} %from)
  unreachable
}

{{$extend := cast "zext" .Layout.PtrBits 64}}
define internal void @signalled(i32 %signal, i8* %info, i8* %context) nounwind "stackrealign" {
  %event = zext i32 %signal to i64
  %address.bytes = getelementptr i8, i8* %info, i32 {{.AddressOffset}}
  %address.field = bitcast i8* %address.bytes to {{$w}}*
  %address.word = load {{$w}}, {{$w}}* %address.field
  %address = {{$extend}} {{$w}} %address.word to i64
{{- if .PCOffset}}{{$register := $w}}{{if .IsMIPS}}{{$register = "i64"}}{{$extend = "bitcast"}}{{end}}
  %pc.bytes = getelementptr i8, i8* %context, i32 {{.PCOffset}}
  %pc.field = bitcast i8* %pc.bytes to {{$register}}*
  %pc.word = load {{$register}}, {{$register}}* %pc.field
  %pc = {{$extend}} {{$register}} %pc.word to i64
{{- else}}
  %pc = bitcast i64 %address to i64
{{- end}}
  call void @resume(i64 %event, i64 %address, i64 %pc)
  unreachable
}

define void @_start() nounwind "stackrealign" {
  call void @set.thread.pointer()
{{- range .Guards}}
  call {{$w}} @system.{{$.System.Protect}}({{$w}} {{.Start}}, {{$w}} {{.Size}}, {{$w}} 0, {{$w}} 0)
{{- end}}
  %alternate = ptrtoint {{$stack}}* @alternate to {{$w}}
  call {{$w}} @system.{{.System.SigAltStack}}({{$w}} %alternate, {{$w}} 0, {{$w}} 0, {{$w}} 0)
  %action = ptrtoint {{$action}}* @action to {{$w}}
{{- range .Signals}}
  call {{$w}} @system.{{$.System.SigAction}}({{$w}} {{.}}, {{$w}} %action, {{$w}} 0, {{$w}} {{if $.IsMIPS}}16{{else}}8{{end}})
{{- end}}
  %stack = call i8* @llvm.stacksave()
  store volatile i8* %stack, i8** @first.stack
  call void @serve({{$w}} 0)
  unreachable
}
