; RUN: llc -mtriple=powerpc-linux-gnu -mcpu=7400 < %s
;
; What: with AltiVec alone, an unaligned volatile vector is read with two 16-byte lvx, which read it twice or read its neighbours
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Message: of 16 bytes
; Needs-IR: load volatile <.*align [1248]\b

; INPUT @f: %p=m0+0 m0=00*16
define void @f(ptr %p) nounwind {
  %val = load volatile <4 x i32>, ptr %p, align 4
  ret void
}
