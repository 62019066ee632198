; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: a bit that is shifted and masked out of an i128 gets a high half that is not zero (a value bug, not a memory one)
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Pass: aarch64-postlegalizer-combiner
; Needs-IR: lshr i128

; INPUT @f: %p=m0+0 m0=80..8f
define void @f(ptr %p) nounwind {
  %val = load i128, ptr %p, align 16
  %lshr = lshr i128 %val, 16
  %and = and i128 1, %lshr
  store i128 %and, ptr %p, align 16
  ret void
}
