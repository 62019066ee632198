; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O3 < %s
;
; What: a half that is taken as <2 x i8> is loaded by vld1.32, which reads four bytes
; Kind: wrong-code
; Rule: fault
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8
; Form-of: arm-half-constant-as-bytes-repeats-low-byte
; Needs-IR: half

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load volatile half, ptr %p, align 2
  %cast = bitcast half %val to i16
  %cast.2 = bitcast i16 %cast to <2 x i8>
  %shuffle = shufflevector <2 x i8> %cast.2, <2 x i8> splat (i8 1), <2 x i32> zeroinitializer
  store <2 x i8> %shuffle, ptr %p, align 1
  ret void
}
