; RUN: opt -mtriple=aarch64-linux-gnu '-passes=instcombine<no-verify-fixpoint>' -S < %s
;
; What: a store of undef is deleted, and the poison that it replaced stays
; Report: https://github.com/llvm/llvm-project/issues/86261
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: undef-to-poison
; Pass: instcombine

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = call <8 x i8> @llvm.vp.load.v8i8.p0(ptr align 1 %p, <8 x i1> zeroinitializer, i32 8)
  store <8 x i8> %val, ptr %p, align 1
  store i8 undef, ptr %p, align 1
  ret void
}

declare <8 x i8> @llvm.vp.load.v8i8.p0(ptr, <8 x i1>, i32)
