; The library that makes a fork server of a program, for x86-64 Linux with glibc. The program is loaded and its
; constructors run as usual. Then, in place of main, it forks for each request, and only the copies run main.
;
; A request is a message on descriptor 3: a folder and the arguments, each ended by a zero byte, with the
; copy's descriptors 0 to 3 attached. The answer is the copy's process id. server_linux.go is the other side.

%Main = type i32 (i32, i8**, i8**)
%Start = type i32 (%Main*, i32, i8**, i8*, i8*, i8*, i8*)
%Buffer = type { i8*, i64 }                                 ; struct iovec
%Rights = type { i64, i32, i32, [4 x i32] }                 ; struct cmsghdr, with the descriptors
%Message = type { i8*, i32, %Buffer*, i64, %Rights*, i64, i32 } ; struct msghdr

@main.of.program = internal global %Main* null
@request = internal global [65536 x i8] zeroinitializer ; maxRequest
@words = internal global [65537 x i8*] zeroinitializer

@holds.lines = internal global i1 false
@line = internal global [4096 x i8] zeroinitializer
@line.length = internal global i64 0

@start.name = private constant [18 x i8] c"__libc_start_main\00"
@variable = private constant [20 x i8] c"MEMFUZZ_FORK_SERVER\00"

declare i8* @dlsym(i8*, i8*)
declare i8* @getenv(i8*)
declare i32 @unsetenv(i8*)
declare i64 @recvmsg(i32, %Message*, i32)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare i64 @syscall(i64, ...)
declare i64 @strlen(i8*)
declare i8* @memchr(i8*, i32, i64)
declare i32 @setpgid(i32, i32)
declare i32 @chdir(i8*)
declare i32 @dup2(i32, i32)
declare i32 @close(i32)
declare void @_exit(i32)

; A script's interpreter has more than the two arguments that a server is started with, and so runs as usual.
define i32 @__libc_start_main(%Main* %main, i32 %argc, i8** %argv, i8* %init, i8* %fini, i8* %exit, i8* %stack) {
  store %Main* %main, %Main** @main.of.program
  %value = call i8* @getenv(i8* bitcast ([20 x i8]* @variable to i8*))
  %asked = icmp ne i8* %value, null
  %direct = icmp eq i32 %argc, 2
  %serves = and i1 %asked, %direct
  %chosen = select i1 %serves, %Main* @serve, %Main* %main
  %next = call i8* @dlsym(i8* inttoptr (i64 -1 to i8*), i8* bitcast ([18 x i8]* @start.name to i8*)) ; RTLD_NEXT
  %start = bitcast i8* %next to %Start*
  %status = call i32 %start(%Main* %chosen, i32 %argc, i8** %argv, i8* %init, i8* %fini, i8* %exit, i8* %stack)
  ret i32 %status
}

define internal i32 @serve(i32 %argc, i8** %argv, i8** %environment) {
entry:
  %answer = alloca i32
  %buffer = alloca %Buffer
  %rights = alloca %Rights
  %message = alloca %Message
  call i32 @unsetenv(i8* bitcast ([20 x i8]* @variable to i8*))
  store %Buffer { i8* bitcast ([65536 x i8]* @request to i8*), i64 65536 }, %Buffer* %buffer
  %with.buffer = insertvalue %Message { i8* null, i32 0, %Buffer* null, i64 1, %Rights* null, i64 32, i32 0 }, %Buffer* %buffer, 2
  %with.rights = insertvalue %Message %with.buffer, %Rights* %rights, 4
  br label %next
next:
  %last = phi i32 [ 0, %entry ], [ %pid, %forked ] ; the first answer tells that the server is ready
  store i32 %last, i32* %answer
  call i64 (i64, ...) @syscall(i64 1, i64 3, i32* %answer, i64 4)
  store %Message %with.rights, %Message* %message
  %size = call i64 @recvmsg(i32 3, %Message* %message, i32 0)
  %is.request = icmp sgt i64 %size, 0
  br i1 %is.request, label %fork, label %end
fork:
  ; clone(CLONE_PARENT | SIGCHLD): the copy is memfuzz's own child, to be waited for and timed like any other.
  %result = call i64 (i64, ...) @syscall(i64 56, i64 32785, i64 0, i64 0, i64 0, i64 0)
  %pid = trunc i64 %result to i32
  %is.copy = icmp eq i32 %pid, 0
  call void @take.descriptors(%Rights* %rights, i1 %is.copy)
  br i1 %is.copy, label %copy, label %forked
forked:
  br label %next
copy:
  store i1 true, i1* @holds.lines
  call i32 @setpgid(i32 0, i32 0)
  %count = call i32 @split(i64 %size)
  call i32 @chdir(i8* bitcast ([65536 x i8]* @request to i8*))
  %arguments = getelementptr [65537 x i8*], [65537 x i8*]* @words, i64 0, i64 1
  %name = load i8*, i8** %argv ; a request has that of the wrapper, if there is one
  store i8* %name, i8** %arguments
  %argument.count = sub i32 %count, 1
  %main = load %Main*, %Main** @main.of.program
  %status = call i32 %main(i32 %argument.count, i8** %arguments, i8** %environment)
  ret i32 %status
end:
  call void @_exit(i32 0)
  unreachable
}

; Closes the descriptors that came with a request. A copy first makes them its own 0 to 3.
define internal void @take.descriptors(%Rights* %rights, i1 %is.copy) nounwind {
entry:
  br label %next
next:
  %i = phi i32 [ 0, %entry ], [ %i.next, %next ]
  %place = getelementptr %Rights, %Rights* %rights, i64 0, i32 3, i32 %i
  %received = load i32, i32* %place
  %wanted = select i1 %is.copy, i32 %i, i32 %received
  call i32 @dup2(i32 %received, i32 %wanted)
  call i32 @close(i32 %received)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %next, label %return
return:
  ret void
}

; Lists the strings of a request in @words, and returns their number.
define internal i32 @split(i64 %size) nounwind {
entry:
  br label %next
next:
  %count = phi i32 [ 0, %entry ], [ %count.next, %next ]
  %offset = phi i64 [ 0, %entry ], [ %offset.next, %next ]
  %word = getelementptr [65536 x i8], [65536 x i8]* @request, i64 0, i64 %offset
  %place = getelementptr [65537 x i8*], [65537 x i8*]* @words, i64 0, i32 %count
  store i8* %word, i8** %place
  %length = call i64 @strlen(i8* %word)
  %end = add i64 %offset, %length
  %offset.next = add i64 %end, 1
  %count.next = add i32 %count, 1
  %more = icmp ult i64 %offset.next, %size
  br i1 %more, label %next, label %return
return:
  ret i32 %count.next
}

; LLVM gives each word of its standard error a system call, which doubles the time of an llc that prints its
; machine IR. A copy therefore holds an unfinished line back, and loses it if it never ends the line.
define i64 @write(i32 %descriptor, i8* %text, i64 %size) nounwind {
entry:
  %holds = load i1, i1* @holds.lines
  %is.error = icmp eq i32 %descriptor, 2
  %has.text = icmp ne i64 %size, 0
  %is.ours = and i1 %holds, %is.error
  %may.wait = and i1 %is.ours, %has.text
  br i1 %may.wait, label %measure, label %pass
measure:
  %held = load i64, i64* @line.length
  %total = add i64 %held, %size
  %fits = icmp ule i64 %total, 4096
  br i1 %fits, label %append, label %overflow
append:
  %end = getelementptr [4096 x i8], [4096 x i8]* @line, i64 0, i64 %held
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %end, i8* %text, i64 %size, i1 false)
  store i64 %total, i64* @line.length
  %newline = call i8* @memchr(i8* %text, i32 10, i64 %size)
  %ends.line = icmp ne i8* %newline, null
  br i1 %ends.line, label %flush, label %taken
flush:
  call void @flush.line()
  br label %taken
taken:
  ret i64 %size
overflow:
  call void @flush.line()
  br label %pass
pass:
  %wide = sext i32 %descriptor to i64
  %written = call i64 (i64, ...) @syscall(i64 1, i64 %wide, i8* %text, i64 %size)
  ret i64 %written
}

define internal void @flush.line() nounwind {
  %held = load i64, i64* @line.length
  store i64 0, i64* @line.length
  call i64 (i64, ...) @syscall(i64 1, i64 2, [4096 x i8]* @line, i64 %held)
  ret void
}
