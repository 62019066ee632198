; RUN: opt -mtriple=x86_64-linux-gnu -passes=dse -S < %s
;
; What: DSE moves the start of a memset by 8 bytes and leaves dereferenceable(40) on it
; Report: https://github.com/llvm/llvm-project/issues/115976
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8
; Good: 21.1.8 22.1.8 23.1.4 24.0.0
; Origin: collected
; Pass: dse
; Message: dereferenceable

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define void @f(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 8 dereferenceable(40) %p, i8 0, i64 40, i1 false)
  store i64 3, ptr %p, align 8
  ret void
}
