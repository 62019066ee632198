; RUN: llc -mtriple=powerpc64le-linux-gnu -O2 -mcpu=pwr9 < %s
;
; What: llc segfaults
; Report: https://github.com/llvm/llvm-project/issues/68390
; Kind: crash
; Bad: 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Good: none
; Origin: collected
; Pass: Expand Atomic instructions
; Shape: atomicrmw i128 min-max
; Shape: atomicrmw i128 wrap-sat
; Varies: signed

; INPUT @f: %m=m0+64 %o=m1+65 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff,00..3f m1=61..a1,c7..ff,00010203040506
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 64
  %v = zext i32 %a to i128
  %old = atomicrmw umin ptr %p, i128 %v acquire, align 16
  ret void
}
