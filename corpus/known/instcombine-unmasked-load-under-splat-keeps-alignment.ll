; RUN: opt -mtriple=aarch64-linux-gnu '-passes=instcombine<no-verify-fixpoint>' -S < %s
;
; What: a masked load under a splat becomes an ordinary one, with an alignment that only an active lane needs
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: fault
; Pass: instcombine
; Form-of: instcombine-unmasked-load-keeps-alignment

; INPUT @f: %p=m0+0 %q=m1+0 %x=0x0 m0=00000000 m1=00*60
define void @f(ptr %p, ptr dereferenceable(60) %q, i64 %x) nounwind {
  %narrow = trunc i64 %x to i1
  %vec = insertelement <2 x i1> splat (i1 true), i1 %narrow, i32 0
  %shuffle = shufflevector <2 x i1> %vec, <2 x i1> splat (i1 true), <2 x i32> zeroinitializer
  %val = call <2 x i64> @llvm.masked.load.v2i64.p0(ptr align 16 %q, <2 x i1> %shuffle, <2 x i64> zeroinitializer)
  %narrow.2 = trunc <2 x i64> %val to <2 x i8>
  store <2 x i8> %narrow.2, ptr %p, align 1
  ret void
}

declare <2 x i64> @llvm.masked.load.v2i64.p0(ptr, <2 x i1>, <2 x i64>)
