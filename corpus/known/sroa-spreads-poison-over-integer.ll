; RUN: opt -mtriple=aarch64-linux-gnu -passes=sroa -S < %s
;
; What: a stored byte is joined with a poison one into an integer, which makes both poison
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Rule: poison-spread
; Pass: sroa
; Report: https://github.com/llvm/llvm-project/pull/141339
; Note: the report is of the general problem, that widening an access spreads poison

; INPUT @f: %p=m0+0 %x=0xff80 m0=00*16
define void @f(ptr %p, i64 %x) nounwind {
entry:
  %slot = alloca [4 x i32], align 16
  %narrow = trunc nuw i64 %x to i8
  call void @llvm.memset.p0.i64(ptr align 1 %slot, i8 %narrow, i64 16, i1 false)
  br i1 false, label %block, label %block.2

block:
  store i16 1, ptr %slot, align 2
  ret void

block.2:
  store i8 1, ptr %slot, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %p, ptr align 16 %slot, i64 16, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
