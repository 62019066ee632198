; RUN: opt -mtriple=aarch64-linux-gnu -passes=dse -S < %s
;
; What: the front of a memset is trimmed by an offset of its length's type, which getelementptr sign-extends: 142 becomes -114
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Pass: dse
; Shape: memset
; Varies: memcpy
; Needs-IR: @llvm\.memset\.p0(i8)?\.i8\(

; INPUT @f: %p=m0+0 m0=00*180
define void @f(ptr %p) nounwind {
  call void @llvm.memset.p0.i8(ptr align 1 %p, i8 0, i8 -77, i1 false)
  call void @llvm.memset.p0.i64(ptr align 1 %p, i8 0, i64 142, i1 false)
  ret void
}

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
