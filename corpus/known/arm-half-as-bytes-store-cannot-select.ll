; RUN: llc -mtriple=armv8a-linux-gnueabihf -O3 < %s
;
; What: a half that is stored as two bytes leaves a truncating store from a scalar to a vector
; Kind: crash
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Same-cause: arm-bfloat-lane-as-bytes-stored-too-wide
; Message: Cannot select: store

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load half, ptr %p, align 1
  %cast = bitcast half %val to <2 x i8>
  store volatile <2 x i8> %cast, ptr %p, align 2
  ret void
}
