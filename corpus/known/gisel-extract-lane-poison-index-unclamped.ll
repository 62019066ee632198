; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: GlobalISel's combiner removes the clamp on a variable extractelement because the index is poison: wild load
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8
; Rule: fault
; Pass: aarch64-postlegalizer-combiner
; Shape: extractelement poison-flag variable-lane vector

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %cmp = icmp ult i32 135757296, 16
  %sub = sub nuw i32 15, 135757296
  %lane = extractelement <16 x i8> splat (i8 1), i32 %sub
  %select = select i1 %cmp, i8 %lane, i8 0
  store i8 %select, ptr %p, align 1
  ret void
}
