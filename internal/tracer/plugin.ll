; A QEMU plugin that records the guest's memory accesses between two marks. It uses only
; functions that are the same in versions 1 to 6 of the plugin interface.
; A record is three 32-bit words: the address, the instruction's address, and a description.

@qemu_plugin_version = global i32 {{.Version}}

@first.traced = internal global i64 0
@tracing = internal global i1 false
@last.instruction = internal global i8* null
@used = internal global i64 0
@records = internal global [{{.Buffer}} x i32] zeroinitializer

declare i64 @strtoull(i8*, i8**, i32)
declare i64 @write(i32, i8*, i64)
declare void @qemu_plugin_register_vcpu_tb_trans_cb(i64, void (i64, i8*)*)
declare void @qemu_plugin_register_vcpu_tb_exec_cb(i8*, void (i32, i8*)*, i32, i8*)
declare void @qemu_plugin_register_vcpu_mem_cb(i8*, void (i32, i32, i64, i8*)*, i32, i32, i8*)
declare i64 @qemu_plugin_tb_vaddr(i8*)
declare i64 @qemu_plugin_tb_n_insns(i8*)
declare i8* @qemu_plugin_tb_get_insn(i8*, i64)
declare i64 @qemu_plugin_insn_vaddr(i8*)
declare i32 @qemu_plugin_mem_size_shift(i32)
declare zeroext i1 @qemu_plugin_mem_is_store(i32)

; The one argument is from=ADDRESS: code below that address is not watched.
define i32 @qemu_plugin_install(i64 %id, i8* %info, i32 %argc, i8** %argv) nounwind {
  %argument = load i8*, i8** %argv
  %digits = getelementptr i8, i8* %argument, i64 5
  %address = call i64 @strtoull(i8* %digits, i8** null, i32 10)
  store i64 %address, i64* @first.traced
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
  call void @qemu_plugin_register_vcpu_tb_exec_cb(i8* %block, void (i32, i8*)* @entered, i32 0, i8* null)
  %count = call i64 @qemu_plugin_tb_n_insns(i8* %block)
  br label %test
test:
  %i = phi i64 [0, %watch], [%next, %hook]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %hook, label %return
hook:
  %instruction = call i8* @qemu_plugin_tb_get_insn(i8* %block, i64 %i)
  %address = call i64 @qemu_plugin_insn_vaddr(i8* %instruction)
  %data = inttoptr i64 %address to i8*
  call void @qemu_plugin_register_vcpu_mem_cb(i8* %instruction, void (i32, i32, i64, i8*)* @accessed, i32 0, i32 3, i8* %data)
  %next = add i64 %i, 1
  br label %test
return:
  ret void
}

; Tells the turns of a loop from the pieces of one access.
define internal void @entered(i32 %cpu, i8* %data) nounwind {
  store i8* null, i8** @last.instruction
  ret void
}

define internal void @accessed(i32 %cpu, i32 %info, i64 %address, i8* %instruction) nounwind {
  switch i64 %address, label %access [i64 {{.Begin}}, label %begin  i64 {{.End}}, label %end]
begin:
  store i1 true, i1* @tracing
  ret void
end:
  store i1 false, i1* @tracing
  call void @record(i64 0, i8* null, i32 0)
  call void @flush()
  ret void
access:
  %tracing = load i1, i1* @tracing
  %offset = sub i64 %address, {{.DataStart}}
  %in.data = icmp ult i64 %offset, {{.DataSize}}
  %wanted = and i1 %tracing, %in.data
  br i1 %wanted, label %describe, label %return
describe:
  %shift = call i32 @qemu_plugin_mem_size_shift(i32 %info)
  %is.store = call zeroext i1 @qemu_plugin_mem_is_store(i32 %info)
  %store = select i1 %is.store, i32 {{.Store}}, i32 0
  %last = load i8*, i8** @last.instruction
  store i8* %instruction, i8** @last.instruction
  %is.same = icmp eq i8* %last, %instruction
  %same = select i1 %is.same, i32 {{.Same}}, i32 0
  %flags = or i32 %store, %same
  %description = or i32 %flags, %shift
  call void @record(i64 %address, i8* %instruction, i32 %description)
  br label %return
return:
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
  %now = add i64 %used, 3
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
