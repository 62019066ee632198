; A QEMU plugin that records what the guest does between two marks, and can play a second thread.
; It uses only functions that are the same in versions 1 to 6 of the plugin interface.
; A record is three 32-bit words and eight bytes: the address, the instruction's address, a description,
; and what a store has written.

@qemu_plugin_version = global i32 {{.Version}}

@first.traced = internal global i64 0
@tracing = internal global i1 false
@following = internal global i1 false
@last.instruction = internal global i8* null
@used = internal global i64 0
@records = internal global [{{.Buffer}} x i32] zeroinitializer

; A strike is an instruction, how often it runs first, two addresses, and a manner.
%strike = type { i64, i64, i64, i64, i64 }
@strikes = internal global i1 false
@strike = internal global %strike zeroinitializer
@flip.next = internal global i1 false
@guest.base = internal global i64 0

declare i64 @strtoull(i8*, i8**, i32)
declare i64 @write(i32, i8*, i64)
declare i8* @memcpy(i8*, i8*, i64)
declare void @qemu_plugin_register_vcpu_tb_trans_cb(i64, void (i64, i8*)*)
declare void @qemu_plugin_register_vcpu_tb_exec_cb(i8*, void (i32, i8*)*, i32, i8*)
declare void @qemu_plugin_register_vcpu_mem_cb(i8*, void (i32, i32, i64, i8*)*, i32, i32, i8*)
declare void @qemu_plugin_register_vcpu_insn_exec_cb(i8*, void (i32, i8*)*, i32, i8*)
declare i64 @qemu_plugin_insn_haddr(i8*)
declare i64 @qemu_plugin_tb_vaddr(i8*)
declare i64 @qemu_plugin_tb_n_insns(i8*)
declare i8* @qemu_plugin_tb_get_insn(i8*, i64)
declare i64 @qemu_plugin_insn_vaddr(i8*)
declare i32 @qemu_plugin_mem_size_shift(i32)
declare zeroext i1 @qemu_plugin_mem_is_store(i32)

; The first argument is from=ADDRESS: code below that address is not watched. A second one asks for strikes.
define i32 @qemu_plugin_install(i64 %id, i8* %info, i32 %argc, i8** %argv) nounwind {
  %argument = load i8*, i8** %argv
  %digits = getelementptr i8, i8* %argument, i64 5
  %address = call i64 @strtoull(i8* %digits, i8** null, i32 10)
  store i64 %address, i64* @first.traced
  %strikes = icmp ugt i32 %argc, 1
  store i1 %strikes, i1* @strikes
  call void @qemu_plugin_register_vcpu_tb_trans_cb(i64 %id, void (i64, i8*)* @translated)
  ret i32 0
}

define internal void @translated(i64 %id, i8* %block) nounwind {
entry:
  %start = call i64 @qemu_plugin_tb_vaddr(i8* %block)
  %first = load i64, i64* @first.traced
  %watched = icmp uge i64 %start, %first
  br i1 %watched, label %watch, label %return
watch:
  %count = call i64 @qemu_plugin_tb_n_insns(i8* %block)
  %strikes = load i1, i1* @strikes
  call void @locate.guest(i8* %block, i64 %start)
  br label %test
test:
  %i = phi i64 [0, %watch], [%next, %hook], [%next, %hook.strike]
  %last = phi i64 [%start, %watch], [%address, %hook], [%address, %hook.strike]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %hook, label %hook.block
hook:
  %instruction = call i8* @qemu_plugin_tb_get_insn(i8* %block, i64 %i)
  %address = call i64 @qemu_plugin_insn_vaddr(i8* %instruction)
  %data = inttoptr i64 %address to i8*
  call void @qemu_plugin_register_vcpu_mem_cb(i8* %instruction, void (i32, i32, i64, i8*)* @accessed, i32 0, i32 3, i8* %data)
  %next = add i64 %i, 1
  br i1 %strikes, label %hook.strike, label %test
hook.strike:
  call void @qemu_plugin_register_vcpu_insn_exec_cb(i8* %instruction, void (i32, i8*)* @executing, i32 0, i8* %data)
  br label %test
hook.block:
  %high = shl i64 %last, 32
  %both = or i64 %high, %start
  %bounds = inttoptr i64 %both to i8*
  call void @qemu_plugin_register_vcpu_tb_exec_cb(i8* %block, void (i32, i8*)* @entered, i32 0, i8* %bounds)
  br label %return
return:
  ret void
}

; Code that QEMU only pretends to have, such as the kernel's helpers, has no address in the host.
define internal void @locate.guest(i8* %block, i64 %start) nounwind {
  %instruction = call i8* @qemu_plugin_tb_get_insn(i8* %block, i64 0)
  %host = call i64 @qemu_plugin_insn_haddr(i8* %instruction)
  %pretended = icmp eq i64 %host, 0
  br i1 %pretended, label %return, label %note
note:
  %base = sub i64 %host, %start
  store i64 %base, i64* @guest.base
  br label %return
return:
  ret void
}

; The low half of bounds is the block's first instruction, and the high half its last.
define internal void @entered(i32 %cpu, i8* %bounds) nounwind {
  ; This tells the turns of a loop from the pieces of one access.
  store i8* null, i8** @last.instruction
  %following = load i1, i1* @following
  br i1 %following, label %note, label %return
note:
  %both = ptrtoint i8* %bounds to i64
  %last = lshr i64 %both, 32
  call void @record(i64 %last, i8* %bounds, i32 {{.Block}})
  br label %return
return:
  ret void
}

; The second thread writes from here, between two instructions. A memory callback would not do:
; QEMU carries out even an atomic instruction as a read and then a write.
define internal void @executing(i32 %cpu, i8* %instruction) nounwind {
  %flip.now = load i1, i1* @flip.next
  br i1 %flip.now, label %late, label %compare
late:
  store i1 false, i1* @flip.next
  call void @flip()
  ret void
compare:
  %address = ptrtoint i8* %instruction to i64
  %wanted = load i64, i64* getelementptr (%strike, %strike* @strike, i32 0, i32 0)
  %here = icmp eq i64 %address, %wanted
  br i1 %here, label %count, label %return
count:
  %left = load i64, i64* getelementptr (%strike, %strike* @strike, i32 0, i32 1)
  %fewer = sub i64 %left, 1
  store i64 %fewer, i64* getelementptr (%strike, %strike* @strike, i32 0, i32 1)
  %now = icmp eq i64 %left, 0
  br i1 %now, label %strike, label %return
strike:
  call void @record(i64 %address, i8* %instruction, i32 {{.Struck}})
  %manner = load i64, i64* getelementptr (%strike, %strike* @strike, i32 0, i32 4)
  %after.bit = and i64 %manner, {{.After}}
  %after = icmp ne i64 %after.bit, 0
  store i1 %after, i1* @flip.next
  %before.bit = and i64 %manner, {{.Before}}
  %before = icmp ne i64 %before.bit, 0
  br i1 %before, label %early, label %return
early:
  call void @flip()
  br label %return
return:
  ret void
}

define internal void @flip() nounwind {
  %first = load i64, i64* getelementptr (%strike, %strike* @strike, i32 0, i32 2)
  %last = load i64, i64* getelementptr (%strike, %strike* @strike, i32 0, i32 3)
  call void @flip.byte(i64 %first)
  %one = icmp eq i64 %first, %last
  br i1 %one, label %return, label %second
second:
  call void @flip.byte(i64 %last)
  br label %return
return:
  ret void
}

define internal void @flip.byte(i64 %address) nounwind {
  %pointer = call i8* @in.host(i64 %address)
  %old = load volatile i8, i8* %pointer
  %new = xor i8 %old, {{.Flipped}}
  store volatile i8 %new, i8* %pointer
  ret void
}

define internal i8* @in.host(i64 %address) nounwind {
  %base = load i64, i64* @guest.base
  %sum = add i64 %base, %address
  %pointer = inttoptr i64 %sum to i8*
  ret i8* %pointer
}

define internal void @accessed(i32 %cpu, i32 %info, i64 %address, i8* %instruction) nounwind {
entry:
  switch i64 %address, label %access [i64 {{.Begin}}, label %begin  i64 {{.Follow}}, label %follow  i64 {{.End}}, label %end]
follow:
  store i1 true, i1* @following
  br label %begin
begin:
  store i1 true, i1* @tracing
  %strikes = load i1, i1* @strikes
  br i1 %strikes, label %brief, label %return
brief:
  %briefing.bytes = call i8* @in.host(i64 {{.Briefing}})
  %briefing = bitcast i8* %briefing.bytes to %strike*
  %strike = load %strike, %strike* %briefing
  store %strike %strike, %strike* @strike
  ret void
end:
  store i1 false, i1* @tracing
  store i1 false, i1* @following
  call void @record(i64 0, i8* null, i32 0)
  call void @flush()
  ret void
access:
  %tracing = load i1, i1* @tracing
  %following = load i1, i1* @following
  %offset = sub i64 %address, {{.DataStart}}
  %in.data = icmp ult i64 %offset, {{.DataSize}}
  %traced = and i1 %tracing, %in.data
  %wanted = or i1 %traced, %following
  br i1 %wanted, label %describe, label %return
describe:
  %shift = call i32 @qemu_plugin_mem_size_shift(i32 %info)
  %is.store = call zeroext i1 @qemu_plugin_mem_is_store(i32 %info)
  %store = select i1 %is.store, i32 {{.Store}}, i32 0
  %last = load i8*, i8** @last.instruction
  store i8* %instruction, i8** @last.instruction
  %is.same = icmp eq i8* %last, %instruction
  %same = select i1 %is.same, i32 {{.Same}}, i32 0
  %kind = select i1 %in.data, i32 0, i32 {{.Stack}}
  %flags = or i32 %store, %same
  %stores.data = and i1 %is.store, %in.data
  br i1 %stores.data, label %with.value, label %without.value
with.value:
  call void @record.store(i64 %address, i8* %instruction, i32 %flags, i32 %shift)
  ret void
without.value:
  %sized = or i32 %flags, %shift
  %description = or i32 %sized, %kind
  ; The stack may lie beyond 32 bits, and an address of 0 ends a call.
  %where = select i1 %in.data, i64 %address, i64 1
  call void @record(i64 %where, i8* %instruction, i32 %description)
  br label %return
return:
  ret void
}

; QEMU reports a store once it is done, so its value is in memory. One that is too wide for a record takes two halves.
define internal void @record.store(i64 %address, i8* %instruction, i32 %flags, i32 %shift) nounwind {
  %size.32 = shl i32 1, %shift
  %size = zext i32 %size.32 to i64
  %fits = icmp ule i64 %size, 8
  br i1 %fits, label %whole, label %halves
whole:
  %used = load i64, i64* @used
  %value.at = add i64 %used, 3
  %value.word = getelementptr [{{.Buffer}} x i32], [{{.Buffer}} x i32]* @records, i64 0, i64 %value.at
  %value = bitcast i32* %value.word to i8*
  %stored = call i8* @in.host(i64 %address)
  call i8* @memcpy(i8* %value, i8* %stored, i64 %size)
  %description = or i32 %flags, %shift
  call void @record(i64 %address, i8* %instruction, i32 %description)
  ret void
halves:
  %half.shift = sub i32 %shift, 1
  %half = lshr i64 %size, 1
  %second = add i64 %address, %half
  %second.flags = or i32 %flags, {{.Same}}
  call void @record.store(i64 %address, i8* %instruction, i32 %flags, i32 %half.shift)
  call void @record.store(i64 %second, i8* %instruction, i32 %second.flags, i32 %half.shift)
  ret void
}

define internal void @record(i64 %address, i8* %instruction, i32 %description) nounwind {
  %used = load i64, i64* @used
  %first = getelementptr [{{.Buffer}} x i32], [{{.Buffer}} x i32]* @records, i64 0, i64 %used
  %second = getelementptr i32, i32* %first, i64 1
  %third = getelementptr i32, i32* %first, i64 2
  %where = trunc i64 %address to i32
  %who = ptrtoint i8* %instruction to i32
  store i32 %where, i32* %first
  store i32 %who, i32* %second
  store i32 %description, i32* %third
  %now = add i64 %used, 5
  store i64 %now, i64* @used
  %full = icmp eq i64 %now, {{.Buffer}}
  br i1 %full, label %flush, label %return
flush:
  call void @flush()
  br label %return
return:
  ret void
}

define internal void @flush() nounwind {
  %used = load i64, i64* @used
  %size = shl i64 %used, 2
  call i64 @write(i32 {{.File}}, i8* bitcast ([{{.Buffer}} x i32]* @records to i8*), i64 %size)
  store i64 0, i64* @used
  ret void
}
