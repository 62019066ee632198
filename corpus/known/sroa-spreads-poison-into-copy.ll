; RUN: opt -mtriple=x86_64-linux-gnu -passes=sroa -S < %s
;
; What: a poison byte of a slot spoils the bytes beside it in a copy
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Rule: poison-spread
; Pass: sroa
; Form-of: sroa-spreads-poison-over-integer

; INPUT @f: %p=m0+0 m0=00*24
define void @f(ptr %p) nounwind {
  %p16 = getelementptr i8, ptr %p, i64 16
  %slot = alloca [4 x i16], align 8
  %lshr = lshr i8 1, 16
  %addr = getelementptr i8, ptr %slot, i64 4
  store i8 %lshr, ptr %addr, align 1
  %addr.2 = getelementptr i8, ptr %slot, i64 7
  store i8 2, ptr %addr.2, align 1
  %val = load float, ptr %slot, align 4
  %val.2 = load i64, ptr %slot, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %p, ptr align 8 %slot, i64 8, i1 false)
  store float %val, ptr %p, align 4
  store i64 %val.2, ptr %p16, align 8
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
