; RUN: llc -mtriple=powerpc64le-linux-gnu < %s
;
; What: a 6-byte lane is read with an 8-byte splatting load, which faults at the end of a page
; Kind: wrong-code
; Bad: 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1
; Rule: fault
; Shape: extractelement odd-width
; Varies: odd-lanes
; Needs-IR: load .*<\d+ x

; INPUT @f: %p=m0+0 %q=m1+2 m0=00*8 m1=00*36
define void @f(ptr %p, ptr %q) nounwind {
  %q16 = getelementptr i8, ptr %q, i64 16
  %val = load <3 x i48>, ptr %q16, align 1
  %xor = xor <3 x i48> %val, splat (i48 1)
  %lane = extractelement <3 x i48> %xor, i32 2
  store i48 %lane, ptr %p, align 8
  ret void
}
