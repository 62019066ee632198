; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon < %s
;
; What: a bfloat lane that is taken as two bytes leaves an extension from a scalar to a vector
; Same-cause: arm-bfloat-lane-as-bytes-stored-too-wide
; Kind: crash
; Bad: 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: none
; Note: on 24.0.0 it compiles, and shows arm-bfloat-lane-as-bytes-stored-too-wide
; Message: Cannot select: any_extend
; Shape: bfloat
; Varies: extractelement vector

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load <2 x bfloat>, ptr %p, align 2
  %lane = extractelement <2 x bfloat> %val, i32 1
  %cast = bitcast bfloat %lane to <2 x i8>
  store <2 x i8> %cast, ptr %p, align 1
  ret void
}
