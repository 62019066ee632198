; RUN: opt -mtriple=aarch64-linux-gnu -passes=memcpyopt -S < %s
;
; What: the part of a memset that a memcpy leaves is addressed with a sign-extended i8 length, which is a constant
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: memcpyopt
; Needs-IR: @llvm\.memcpy\.[p0i8.]+\.i8\(
; Same-cause: memcpyopt-memset-tail-offset-sign-extended

; INPUT @f: %p=m0+176 m0=00*320
define void @f(ptr %p) nounwind {
  %p.minus176 = getelementptr i8, ptr %p, i64 -176
  call void @llvm.memset.p0.i8(ptr align 1 %p, i8 1, i8 -114, i1 false)
  call void @llvm.memcpy.p0.p0.i8(ptr align 1 %p, ptr align 16 %p.minus176, i8 -115, i1 false)
  ret void
}

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)
