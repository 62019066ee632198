; RUN: opt -mtriple=x86_64-linux-gnu -passes=memcpyopt -S < %s
;
; What: the part of a memset that a memcpy leaves is addressed with a sign-extended i8 length
; Report: https://github.com/llvm/llvm-project/issues/47041
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Good: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: memcpyopt
; Needs-IR: @llvm\.memcpy\.[p0i8.]+\.i8\(

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)
define void @f(ptr noalias %p, ptr noalias %q, i8 %n) {
  call void @llvm.memset.p0.i8(ptr %p, i8 1, i8 200, i1 false)
  call void @llvm.memcpy.p0.p0.i8(ptr %p, ptr %q, i8 %n, i1 false)
  ret void
}
