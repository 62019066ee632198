; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon < %s
;
; What: a bfloat lane that is taken as two bytes is stored as four
; Kind: wrong-code
; Bad: 24.0.0
; Good: none
; Shape: bfloat bitcast
; Varies: extractelement vector
; Needs-IR: bitcast bfloat .* to <2 x i8>

; INPUT @f: %p=m0+0 m0=90..93
define void @f(ptr %p) nounwind {
  %val = load <2 x bfloat>, ptr %p, align 2
  %lane = extractelement <2 x bfloat> %val, i32 1
  %cast = bitcast bfloat %lane to <2 x i8>
  store <2 x i8> %cast, ptr %p, align 1
  ret void
}
