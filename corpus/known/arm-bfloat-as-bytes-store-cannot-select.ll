; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O0 < %s
;
; What: the truncating store of arm-half-as-bytes-store-cannot-select, for a bfloat
; Kind: crash
; Bad: 24.0.0
; Good: 13.0.1 14.0.6
; Same-cause: arm-bfloat-lane-as-bytes-stored-too-wide
; Message: Cannot select: store

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load bfloat, ptr %p, align 1
  %cast = bitcast bfloat %val to <2 x i8>
  store volatile <2 x i8> %cast, ptr %p, align 2
  ret void
}
