; RUN: llc -mtriple=i686-linux-gnu -mcpu=core2 < %s
;
; What: an atomic load of an <8 x i8> is a movss, which reads only four bytes
; Kind: wrong-code
; Bad: 23.1.4 24.0.0
; Good: none
; Needs-IR: load atomic (volatile )?<

; INPUT @f: %p=m0+0 m0=80..87
define void @f(ptr %p) nounwind {
  %val = load atomic <8 x i8>, ptr %p monotonic, align 8
  store <8 x i8> %val, ptr %p, align 1
  ret void
}
