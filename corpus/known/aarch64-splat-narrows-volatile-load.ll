; RUN: llc -mtriple=aarch64-linux-gnu < %s
;
; What: a volatile vector of which one lane is splatted is narrowed to an ld1r of that lane
; Kind: access-trace
; Rule: volatile-changed
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6
; Pass: instruction selection
; Needs-IR: shufflevector

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = load volatile <2 x i32>, ptr %p, align 4
  %shuffle = shufflevector <2 x i32> %val, <2 x i32> splat (i32 1), <2 x i32> zeroinitializer
  store <2 x i32> %shuffle, ptr %p, align 4
  ret void
}
