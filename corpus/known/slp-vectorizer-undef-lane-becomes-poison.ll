; RUN: opt -mtriple=aarch64-linux-gnu -passes=slp-vectorizer -S < %s
;
; What: three lanes that are inserted into an undef vector become a shuffle that makes the fourth poison
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Rule: undef-to-poison
; Pass: slp-vectorizer
; Shape: insertelement vector
; Needs-IR: insertelement <\d+ x \w+> undef

; INPUT @f: %p=m0+0 %x=0x0 m0=00000000
define void @f(ptr %p, i32 %x) nounwind {
  %vec = insertelement <5 x i32> undef, i32 %x, i32 0
  %vec.2 = insertelement <5 x i32> %vec, i32 %x, i32 1
  %vec.3 = insertelement <5 x i32> %vec.2, i32 %x, i32 2
  %lane = extractelement <5 x i32> %vec.3, i32 3
  store i32 %lane, ptr %p, align 4
  ret void
}
