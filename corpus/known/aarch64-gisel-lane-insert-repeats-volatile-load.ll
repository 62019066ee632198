; RUN: llc -mtriple=aarch64-linux-gnu -O0 < %s
;
; What: a volatile load is folded into the ld1 of a lane, and also kept
; Kind: access-trace
; Rule: volatile-changed
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Form-of: x86-gisel-repeats-volatile-load
; Needs-IR: insertelement

; INPUT @f: %p=m0+0 m0=00000000
define i32 @f(ptr %p) nounwind {
  %val = load volatile i32, ptr %p, align 4
  %vec = insertelement <2 x i32> splat (i32 2), i32 %val, i32 0
  %lane = extractelement <2 x i32> %vec, i32 0
  ret i32 %lane
}
