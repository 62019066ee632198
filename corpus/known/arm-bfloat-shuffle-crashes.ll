; RUN: llc -mtriple=thumbv7a-linux-gnueabihf -mattr=+neon < %s
;
; What: a shuffle that interleaves two <8 x bfloat> crashes type legalization
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Message: Do not know how to split this operator's operand
; Shape: bfloat shufflevector
; Architectures: arm thumb

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %shuffle = shufflevector <8 x bfloat> zeroinitializer, <8 x bfloat> zeroinitializer, <8 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11>
  store <8 x bfloat> %shuffle, ptr %p, align 2
  ret void
}
