; RUN: llc -mtriple=aarch64_be-linux-gnu -O2 < %s
;
; What: ldxp/stxp loop adds into the high half
; Report: https://github.com/llvm/llvm-project/pull/205760
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8
; Good: 23.1.4 24.0.0
; Origin: collected
; Pass: instruction selection
; Shape: atomicrmw i128
; Shape: atomic i128
; Varies: load xchg bitwise min-max wrap-sat signed

; INPUT @f: %m=m0+64 %o=m1+65 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 32
  %v = zext i32 %a to i128
  %old = atomicrmw add ptr %p, i128 %v monotonic, align 16
  ret void
}
