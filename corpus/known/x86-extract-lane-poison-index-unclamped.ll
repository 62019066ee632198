; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: the missing clamp of extract-lane-poison-index-unclamped, on x86
; Kind: wrong-code
; Bad: 19.1.7 20.1.8 21.1.8 22.1.8
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 23.1.4 24.0.0
; Form-of: extract-lane-poison-index-unclamped
; Rule: fault

; INPUT @f: %x=0xb
define i16 @f(i64 %x) nounwind {
  %narrow = trunc i64 %x to i16
  %sub = sub nuw i16 1, %narrow
  %cmp = icmp ult i16 %narrow, 2
  %lane = extractelement <3 x i16> splat (i16 1), i16 %sub
  %select = select i1 %cmp, i16 %lane, i16 3
  ret i16 %select
}
