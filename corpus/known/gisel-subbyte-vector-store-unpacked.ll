; RUN: llc -mtriple=aarch64-linux-gnu -O2 -global-isel -global-isel-abort=0 < %s
;
; What: a <4 x i12> store is split at byte boundaries without packing the lanes
; Report: https://github.com/llvm/llvm-project/pull/136739
; Kind: wrong-code
; Bad: 20.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.4 18.1.8 19.1.7 21.1.8 22.1.0 22.1.8 23.1.4 24.0.0
; Origin: collected
; Shape: odd-width vector
; Shape: odd-width odd-lanes

; INPUT @f: %p=m0+64 %q=m1+64 %x=0xac5b1043584c40b4 %y=0x8f6faebff02c2070 m0=1b..5a,80..ff m1=62..a1,c7..ff,00..46
define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) nounwind {
  %v = load <4 x i32>, ptr %q, align 16
  %t = trunc <4 x i32> %v to <4 x i12>
  store <4 x i12> %t, ptr %p, align 8
  ret i64 0
}
