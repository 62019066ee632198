; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=1 < %s
;
; What: carry operation of the i128 loop is not selected
; Report: https://github.com/llvm/llvm-project/issues/59407
; Kind: crash
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6
; Good: 17.0.6 18.1.4 18.1.8 19.1.7 20.1.8 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Message: cannot select: G_U
; Shape: i128
; Varies: load

; INPUT @f: %m=m0+64 %o=m1+65 %a=0x584c40b4 %b=0xf02c2070 %c=0x8ed861d9 m0=1b..5a,80..ff m1=61..a1,c7..ff,00010203040506
define void @f(ptr %m, ptr %o, i32 %a, i32 %b, i32 %c) nounwind {
  %p = getelementptr i8, ptr %m, i32 48
  %v = zext i32 %a to i128
  %old = atomicrmw sub ptr %p, i128 %v acquire, align 16
  ret void
}
