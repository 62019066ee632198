; RUN: opt -mtriple=x86_64-linux-gnu -passes=memcpyopt -S < %s
;
; What: a volatile memset that a memcpy overwrites is replaced by a shorter one that is not volatile
; Fix: https://github.com/llvm/llvm-project/pull/200100
; Kind: access-trace
; Rule: volatile-changed
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 23.1.4 24.0.0
; Pass: memcpyopt

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  call void @llvm.memset.p0.i16(ptr align 1 %p, i8 1, i16 1, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %p, ptr align 1 %p1, i64 1, i1 false)
  ret void
}

declare void @llvm.memset.p0.i16(ptr, i8, i16, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
