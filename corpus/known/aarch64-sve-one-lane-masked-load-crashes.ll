; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+sve -aarch64-sve-vector-bits-min=256 < %s
;
; What: a masked load of one lane cannot be made scalar
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 24.0.0
; Message: Do not know how to scalarize
; Shape: masked.load
; Feature: +sve
; Needs-IR: <1 x 

; INPUT @f: %p=m0+4 %q=m1+0 m0=00000000 m1=00*8
define void @f(ptr %p, ptr %q) nounwind {
  %val = load <1 x i8>, ptr %q, align 1
  %narrow = trunc <1 x i8> %val to <1 x i1>
  %val.2 = call <1 x i64> @llvm.masked.load.v1i64.p0(ptr align 8 %p, <1 x i1> %narrow, <1 x i64> zeroinitializer)
  store <1 x i64> %val.2, ptr %q, align 8
  ret void
}

declare <1 x i64> @llvm.masked.load.v1i64.p0(ptr, <1 x i1>, <1 x i64>)

; INPUT @half: %p=m0+2 m0=00000000
define void @half(ptr %p) nounwind {
  %val = load <1 x i8>, ptr %p, align 1
  %narrow = trunc <1 x i8> %val to <1 x i1>
  %val.2 = call <1 x half> @llvm.masked.load.v1f16.p0(ptr align 2 %p, <1 x i1> %narrow, <1 x half> zeroinitializer)
  store <1 x half> %val.2, ptr %p, align 2
  ret void
}

declare <1 x half> @llvm.masked.load.v1f16.p0(ptr, <1 x i1>, <1 x half>)
