; RUN: llc -mtriple=mips-linux-gnu -O2 < %s
;
; What: wrapping rmw is left unexpanded
; Kind: crash
; Bad: 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Good: none
; Origin: collected
; Message: Cannot select: AtomicLoadU
; Shape: atomicrmw wrap-sat

; INPUT @f: %m=m0+64 %o=m1+65 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 56
  %old = atomicrmw udec_wrap ptr %p, i32 %a acquire, align 4
  ret void
}
