; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon < %s
;
; What: a scalar fminimum or fmaximum uses a NEON instruction, which flushes subnormal numbers to zero
; Kind: wrong-code
; Bad: 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Shape: atomicrmw float min-max
; Shape: atomicrmw bfloat min-max
; Needs-IR: \bf(min|max)imum\b
; C: float f(float a, float b) { return __builtin_elementwise_minimum(a, b); }
; C-flags: --target=armv7a-linux-gnueabihf -mfpu=neon

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %old = atomicrmw fminimum ptr %p, float 0xB6A0000000000000 monotonic, align 4
  ret void
}
