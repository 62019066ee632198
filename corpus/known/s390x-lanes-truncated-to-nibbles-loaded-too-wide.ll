; RUN: llc -mtriple=s390x-linux-gnu < %s
;
; What: the lanes of a <2 x i32> that is truncated to i4 are each loaded as 8 bytes
; Kind: wrong-code
; Bad: 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4
; Form-of: s390x-truncated-lanes-loaded-too-wide

; INPUT @f: %p=m0+0 %q=m1+0 m0=00000000 m1=80..8b
define void @f(ptr %p, ptr %q) nounwind {
  %val = load <2 x i32>, ptr %q, align 4
  %narrow = trunc <2 x i32> %val to <2 x i4>
  %or = or <2 x i4> %narrow, splat (i4 1)
  store <2 x i4> %or, ptr %p, align 1
  ret void
}
