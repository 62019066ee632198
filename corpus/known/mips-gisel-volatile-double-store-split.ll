; RUN: llc -mtriple=mipsel-linux-gnu -global-isel -global-isel-abort=2 < %s
;
; What: an aligned volatile double whose value was loaded unaligned is stored with two sw, not with sdc1
; Kind: access-trace
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Rule: volatile-changed
; Message: a write of 4 bytes
; Needs-IR: store volatile double

; INPUT @f: %p=m0+0 m0=00*8
define void @f(ptr %p) nounwind {
  %val = load double, ptr %p, align 1
  store volatile double %val, ptr %p, align 8
  ret void
}
