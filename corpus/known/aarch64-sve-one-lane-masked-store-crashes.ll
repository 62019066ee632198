; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+sve -aarch64-sve-vector-bits-min=256 < %s
;
; What: a masked store of one lane cannot be made scalar, as in aarch64-sve-one-lane-masked-load-crashes
; Form-of: aarch64-sve-one-lane-masked-load-crashes
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 24.0.0
; Message: Do not know how to scalarize
; Shape: masked.store odd-lanes
; Feature: +sve
; Needs-IR: <1 x 

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load <1 x i8>, ptr %p, align 1
  %narrow = trunc <1 x i8> %val to <1 x i1>
  call void @llvm.masked.store.v1i64.p0(<1 x i64> splat (i64 1), ptr align 8 %p, <1 x i1> %narrow)
  ret void
}

declare void @llvm.masked.store.v1i64.p0(<1 x i64>, ptr, <1 x i1>)
