; RUN: llc -mtriple=powerpc64le-linux-gnu -O0 < %s
;
; What: the clamp on a variable extractelement is lost because the index is poison: wild load
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 24.0.0
; Form-of: extract-lane-poison-index-unclamped
; Report: https://github.com/llvm/llvm-project/issues/88959
; Rule: fault

; INPUT @f: %p=m0+0 %x=0x7 %y=0x0 m0=00*16
define i64 @f(ptr %p, i64 %x, i64 %y) nounwind {
  %val = load <2 x i64>, ptr %p, align 8
  %narrow = trunc i64 %x to i8
  %sub = sub nuw i8 1, %narrow
  %narrow.2 = trunc i64 %y to i1
  %lane = extractelement <2 x i64> %val, i8 %sub
  %select = select i1 %narrow.2, i64 %lane, i64 1
  ret i64 %select
}
