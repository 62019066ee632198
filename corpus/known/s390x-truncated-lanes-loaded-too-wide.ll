; RUN: llc -mtriple=s390x-linux-gnu < %s
;
; What: the lanes of a <2 x i32> that is truncated to i24 are each loaded as 8 bytes
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Needs-IR: x i24>

; INPUT @f: %p=m0+0 m0=80..8b
define void @f(ptr %p) nounwind {
  %val = load <2 x i32>, ptr %p, align 4
  %narrow = trunc <2 x i32> %val to <2 x i24>
  store <2 x i24> %narrow, ptr %p, align 4
  ret void
}
